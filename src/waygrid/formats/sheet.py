"""Splits a CSV file, or the like, into rows. The whole file has one separator."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, filterfalse, islice, tee
from typing import Literal

Line = tuple[int, str]  # a line's number in its file, and its text
Row = tuple[int, list[str]]  # the number of the line on which a row begins, and its fields
IsCell = Callable[[str], bool]
IsHeading = Callable[[list[str]], object]

MARKS = ";\t|, "  # the first wins a tie, as a comma beside a semicolon is a decimal mark
SAMPLE = 100  # rows that are enough to find the separator and the heading

Axes = Literal["degrees", "projected", "plain"]

# What a heading may call x and y. docs/gis.md and docs/command-line.md list them.
AXES: dict[Axes, tuple[set[str], set[str]]] = {
    "degrees": ({"lon", "lng", "long", "longitude"}, {"lat", "latitude"}),
    "projected": ({"east", "easting"}, {"north", "northing"}),
    "plain": ({"x", "col", "column"}, {"y", "row"}),
}


def words_in(name: str) -> list[str]:
    """The words and numbers of a column's name, such as startX or x_1, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:80])]


def split(
    lines: Iterable[Line], is_cell: IsCell, marks: str = MARKS, is_heading: IsHeading = bool
) -> tuple[str, Iterator[Row]]:
    """Choose the separator among `marks`. Return it, and the rows, which are read on demand."""
    head = list(islice(rest := iter(lines), SAMPLE))
    sample = [(number, text[:2000]) for number, text in head]  # a map's rows can be very long

    def fit(separator: str) -> tuple[bool, int, int, int]:
        """Best is a known heading, then many cells, then few separators left inside fields."""
        rows = [row for _, row in _rows(sample, separator)]
        fields = list(chain(*rows))
        other = "".join(filterfalse(is_cell, fields))
        left_over, spaces = sum(map(other.count, marks.strip(" "))), other.count(" ")
        cells = sum(map(is_cell, fields)) - left_over * (separator == " ")  # "tile 1,tile 2"
        return any(map(is_heading, rows)), cells, -left_over, -spaces

    separator = max(marks, key=fit)
    return separator, _rows(chain(head, rest), separator)


def _rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    blanks = " \r\n" if separator == "\t" else " \t\r\n"
    to_parse, parsed = tee((number, text.strip(blanks) + "\n") for number, text in lines)
    reader = parse((text for _, text in to_parse), strict=True)
    for first in parsed:
        rows, before = [], reader.line_num
        with suppress(csv.Error):
            rows = [next(reader)]
        used = [first, *islice(parsed, reader.line_num - before - 1)]  # quotes may span lines
        # A stray quote must not swallow the lines after it, so then each line is read alone.
        rows = rows or [next(parse([text])) for _, text in used]
        yield from ((n, list(map(str.strip, row))) for (n, _), row in zip(used, rows, strict=False))
