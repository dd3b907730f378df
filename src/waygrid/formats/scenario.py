"""Reads Moving AI `.scen` files: queries about a map, each with its published answer."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from .._inputs.cells import Cell
from ..errors import WaygridError, quote
from . import sheet
from .files import expecting, naming, read_lines
from .numerals import is_number

_WHOLE = " (-?[0-9]{1,12})"
_LENGTH = r" (-?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)"
# The map's path may hold spaces, and old files give no size.
_ROW = re.compile(rf"\S+ (?:.+{_WHOLE * 2}|.*[^\d ]\d*){_WHOLE * 4}{_LENGTH}")
_LAYOUT = "bucket, map, width, height, start x, start y, goal x, goal y and length"


class Question(NamedTuple):
    line: int
    size: tuple[int, ...] | None  # the map's width and height; None if left out, or 0 0
    start: Cell
    goal: Cell
    length: float

    def agrees_with(self, cost: float) -> bool:
        """Lengths are printed to 2 decimals or to 6 digits at worst."""
        if self.length <= 0 and self.start != self.goal:  # how a file says "no route"
            return cost == math.inf
        return abs(cost - self.length) <= max(0.01, 1e-5 * self.length)


def read(path: Path) -> list[Question]:
    questions: list[Question] = []
    field_counts = set()
    with naming(path), expecting("scenario"):
        for line, fields in sheet.split(read_lines(path), is_number)[1]:
            numbers = [is_number(field) for field in fields if field]
            if found := _ROW.fullmatch(text := " ".join(" ".join(fields).split())):
                *size, x, y, u, v = map(int, filter(None, found.groups()[:-1]))
                length = float(found[7].replace(",", "."))
                given = tuple(size) if any(size) else None
                questions.append(Question(line, given, (x, y), (u, v), length))
                field_counts.add(len(size))
                if len(field_counts) > 1:
                    first = questions[0].line
                    raise WaygridError(f"lines {first} and {line} differ in their number of fields")
            elif text and (questions or numbers[0] or sum(numbers) > 3):  # so it is no title
                raise WaygridError(f"line {line} should have {_LAYOUT}, but is {quote(text)}")
        if not questions:
            raise WaygridError(f"no scenario rows: each has {_LAYOUT}")
    return questions
