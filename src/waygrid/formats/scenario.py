"""Moving AI `.scen` files: questions about a map, each with its published answer."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from ..cells import Cell
from ..errors import WaygridError, quote
from .files import naming, read_lines

_WHOLE = re.compile(r"-?[0-9]{1,12}")
_LAYOUT = "bucket, map, width, height, start x, start y, goal x, goal y and length"


class Question(NamedTuple):
    line: int
    size: tuple[int, int] | None  # the map's width and height; old files do not give them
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
    with naming(path):
        for number, line in read_lines(path):
            fields = _split(line)
            if fields and (questions or not _is_heading(fields)):
                questions.append(_question(number, fields, line))
                if (questions[-1].size is None) != (questions[0].size is None):
                    raise WaygridError(
                        f"lines {questions[0].line} and {number} differ in their number of fields"
                    )
        if not questions:
            raise WaygridError(f"no scenario rows: each has {_LAYOUT}")
    return questions


def _split(line: str) -> list[str]:
    """A comma is a decimal mark where something else separates the fields."""
    return re.findall(r'[^\s,"]+' if line.count(",") > 3 else r'[^\s;|"]+', line)


def _is_heading(fields: list[str]) -> bool:
    """Above the first row there may be a version, a title or the names of the columns."""
    numbers = [_WHOLE.fullmatch(field) is not None for field in fields]
    return not numbers[0] and sum(numbers) < 4


def _question(number: int, fields: list[str], line: str) -> Question:
    # Read from the right, as the map's path may hold spaces.
    whole: list[int] = []
    for field in reversed(fields[2:-1]):
        if not _WHOLE.fullmatch(field) or len(whole) == 6:
            break
        whole.insert(0, int(field))
    try:
        length = float(fields[-1].replace(",", "."))
    except ValueError:
        length = math.nan
    if len(whole) not in (4, 6) or not math.isfinite(length):
        raise WaygridError(f"line {number} should have {_LAYOUT}, but is {quote(line.strip())}")
    size = None if len(whole) == 4 else (whole[0], whole[1])
    return Question(number, size, (whole[-4], whole[-3]), (whole[-2], whole[-1]), length)
