"""Finds the cells in a CSV or TSV file, among its title, headings and empty rows."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from ..costs import check_size
from ..errors import WaygridError
from ..scalars import count
from .files import read_lines
from .request import Request
from .wording import unsettled

_SEPARATORS = ";\t|,"
_SAMPLE = 50  # rows that are enough to tell a heading from the cells


class Row(NamedTuple):
    line: int
    fields: list[str]


class Sheet:
    """`is_cell` tells the text of a cell from that of a heading."""

    def __init__(self, request: Request, is_cell: Callable[[str], bool]) -> None:
        self._max_side, self._is_cell = request.max_side, is_cell
        self._lines = read_lines(request.file, max_rows=request.max_side)
        if request.header is not None:
            del self._lines[: count(request.header, "header")]
        filled = (line for _, line in reversed(self._lines) if line.strip(f'{_SEPARATORS} "'))
        last = next(filled, None)
        if last is None:
            raise WaygridError("the table has no cells")
        self.separator = separator_of(last)
        self._last = self._split(last)
        self._first_column = 0
        if request.header is None:
            self._drop_headings()

    def __iter__(self) -> Iterator[Row]:
        for number, line in self._lines:
            yield Row(number, self._split(line)[self._first_column :])

    def _split(self, line: str) -> list[str]:
        if self.separator == " ":
            return line.split()
        columns = line.count(self.separator)
        if columns > self._max_side + 1:  # there may be a column of labels, and an empty one
            check_size(columns + 1, len(self._lines), self._max_side)
        if '"' not in line:
            return line.split(self.separator)
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))

    def _drop_headings(self) -> None:
        top, dropped = 0, 0
        for top, (_, line) in enumerate(self._lines):
            cells = _filled(self._split(line))
            if cells and not self._is_heading(cells, top):
                break
            if cells:
                dropped = top + 1
        first = self._split(self._lines[top][1])
        if top + 1 < len(self._lines) and self._counts_columns(first, top):
            dropped = top + 1
        if dropped:
            heading = self._split(self._lines[dropped - 1][1])
            # pandas and R leave the corner empty, above a column of row labels.
            if not heading[0].strip() and len(_filled(heading)) == len(_filled(self._last)) - 1:
                self._first_column = 1
            del self._lines[:dropped]

    def _is_heading(self, cells: list[str], index: int) -> bool:
        words = {cell for cell in cells if not self._is_cell(cell)}
        below = [self._split(line) for _, line in self._lines[index + 1 : index + _SAMPLE]]
        if not words or not below or words & set(_filled(list(chain(*below, self._last)))):
            return False
        if len(self._split(self._lines[index][1])) != len(self._last):
            return True
        # As wide as the cells: all different labels, or a title that was padded with blanks.
        if len(cells) == 1:
            return len(cells[0]) > 1 or len(self._last) == 1
        return len(words) == len(cells) or (
            len(cells) < len(_filled(self._last)) and len(max(words, key=len)) > 2
        )

    def _counts_columns(self, fields: list[str], index: int) -> bool:
        """Whether the row numbers the columns, as pandas does."""
        cells = [field.strip() for field in fields]
        below = [
            self._split(line)[0].strip() for _, line in self._lines[index + 1 : index + _SAMPLE]
        ]
        if not cells[0]:
            return any(_counts(cells[1:], n) and _counts(below, n) for n in (0, 1))
        stands_out = len(cells) > 3 or (len(cells) > 1 and all("." in cell for cell in self._last))
        if stands_out and _counts(cells, 0) and below[0] != str(len(cells)):
            raise unsettled(
                f"line {self._lines[index][0]} counts from 0 to {len(cells) - 1}, "
                "so it may be cells or the columns' numbers",
                f"header {index + 1} to skip it",
                f"header {index} to keep it",
            )
        return False


def separator_of(line: str) -> str:
    """A comma is a decimal mark where something else separates the fields."""
    bare = re.sub(r'"[^"]*"', "0", line[:10_000])
    for mark in _SEPARATORS[:-1]:
        if mark in bare.strip():
            return mark
    if re.search(r"\d +\d" if "," in bare else r"\S +\S", bare):
        return " "
    return "\t" if "\t" in bare and "," not in bare else ","


def _filled(fields: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, fields)))


def _counts(cells: list[str], first: int) -> bool:
    return all(cell == str(n) for n, cell in enumerate(cells, first))
