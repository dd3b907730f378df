"""Reads Moving AI `.scen` and `.3dscen` files: queries about a map, with published answers."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from .._inputs.cells import AnyCell
from ..errors import WaygridError, quote
from . import sheet
from .files import expecting, naming, read_lines
from .numerals import is_number

_WHOLE = " (-?[0-9]{1,12})"
_LENGTH = r" (-?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)"
# The map's path may hold spaces, and old files give no size.
_ROW = re.compile(rf"\S+ (?:.+{_WHOLE * 2}|.*[^\d ]\d*){_WHOLE * 4}{_LENGTH}")
_LAYOUT = "bucket, map, width, height, start x, start y, goal x, goal y and length"
_ROW_3D = re.compile(rf"{_WHOLE[1:]}{_WHOLE * 5}{_LENGTH}(?:{_LENGTH})?")
_LAYOUT_3D = "the start's x, y and z, the goal's x, y and z, the length and a ratio"

SUFFIXES = {2: ".scen", 3: ".3dscen"}  # by the number of the map's axes


class Question(NamedTuple):
    line: int
    size: tuple[int, ...] | None  # the map's width and height; None if left out, or 0 0
    start: AnyCell
    goal: AnyCell
    length: float

    def agrees_with(self, cost: float) -> bool:
        """Lengths are printed to 2 decimals or to 6 digits at worst."""
        if self.length <= 0 and self.start != self.goal:  # how a file says "no route"
            return cost == math.inf
        return abs(cost - self.length) <= max(0.01, 1e-5 * self.length)


def read(path: Path, axes: int = 2) -> list[Question]:
    """Read the questions about a flat map or, with 3 axes, a volume."""
    row, layout = (_ROW, _LAYOUT) if axes == 2 else (_ROW_3D, _LAYOUT_3D)
    questions: list[Question] = []
    field_counts = set()
    with naming(path), expecting("scenario"):
        if path.suffix.lower() in {*SUFFIXES.values()} - {SUFFIXES[axes]}:
            kinds = ("a 3D map", "flat") if axes == 2 else ("a flat map", "3D")
            raise WaygridError("this is a scenario for {}, and the map is {}".format(*kinds))
        for line, fields in sheet.split(read_lines(path), is_number)[1]:
            numbers = [is_number(field) for field in fields if field]
            if found := row.fullmatch(text := " ".join(" ".join(fields).split())):
                wholes = tuple(map(int, filter(None, found.groups()[:6])))
                size, start, goal = wholes[: -2 * axes], wholes[-2 * axes : -axes], wholes[-axes:]
                length = float(found[7].replace(",", "."))
                questions.append(Question(line, size if any(size) else None, start, goal, length))
                field_counts.add(sum(field is not None for field in found.groups()))
                if len(field_counts) > 1:
                    first = questions[0].line
                    raise WaygridError(f"lines {first} and {line} differ in their number of fields")
            elif text and (questions or numbers[0] or sum(numbers) > 3):  # so it is no title
                raise WaygridError(f"line {line} should have {layout}, but is {quote(text)}")
        if not questions:
            raise WaygridError(f"no scenario rows: each has {layout}")
    return questions
