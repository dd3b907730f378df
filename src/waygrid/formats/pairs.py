"""Reads the table for `waygrid batch`, in which each row has the x and y of a start and a goal."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Generator
from functools import partial
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path

from ..errors import WaygridError, quote
from . import sheet
from .files import expecting, naming
from .numerals import GROUPED, number

Row = tuple[int, list[float] | str]  # a line's number, and its x, y, x, y or what is wrong

# The words that a heading may use. docs/command-line.md lists them.
_X, _Y = ("|".join(sorted(set().union(*words))) for words in zip(*sheet.AXES.values(), strict=True))
_START = "start|from|source|src|origin|begin|pickup|s|a"
_GOAL = "goal|to|target|destination|dest|dst|end|finish|dropoff|g|t|b"
# Two of them run together, as in sx. But "long" is one word, and not lon and g.
_JOINED = re.compile(f"^(?!long$)(?:({_START}|{_GOAL})({_X}|{_Y})|({_X}|{_Y})({_START}|{_GOAL}))$")
_HINT = "give --columns with the names or numbers of start x, start y, goal x and goal y"
_BRACKETS = "()[]' "


def read(path: Path, wanted: list[str], tell: Callable[[str], object]) -> Generator[Row]:
    """Yield a row at a time. `wanted` is --columns, and `tell` hears which columns are used."""
    csv.field_size_limit(1 << 24)  # another column may hold a long text, such as a geometry
    with naming(path), expecting("table"), path.open("rb") as file:
        lines = enumerate(TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "replace"), 1)
        separator, rows = sheet.split(lines, _is_number, is_heading=partial(_find, wanted))
        rows = (row for row in rows if any(row[1]))
        top = list(islice(rows, sheet.SAMPLE))
        first, columns, heading = _layout(top, wanted, separator)
        if not top[first:]:
            raise WaygridError("it has no rows of numbers: each needs a start and a goal")
        if heading:
            tell("Start: {}, {}. Goal: {}, {}.".format(*(quote(heading[i]) for i in columns)))
        for line, fields in chain(top[first:], rows):
            ends = [fields[i] for i in columns if i < len(fields)]
            if heading or not wanted:  # a number past the last column shows that they have slid
                ends += filter(_is_number, fields[len(heading) or max(columns) + 1 :])
            in_doubt = separator != ";" and any("," in e and GROUPED.fullmatch(e) for e in ends)
            found = [n for end in ends if (n := number(end.strip(_BRACKETS))) is not None]
            if len(found) == len(ends) == 4 and not in_doubt:
                yield line, found
            else:
                yield line, f"expected four numbers, x y x y, not {quote(separator.join(fields))}"


def _layout(top: list[sheet.Row], wanted: list[str], mark: str) -> tuple[int, list[int], list[str]]:
    """The place of the first row of data, the four columns, and the heading if there is one."""
    numeric = [tuple(i for i, field in enumerate(row) if _is_number(field)) for _, row in top]
    above = top[: next((i for i, places in enumerate(numeric) if len(places) > 3), None)]
    for i, (_, row) in enumerate(above):
        if columns := _find(wanted, row):
            return i + 1, columns, row
    if not all(re.fullmatch("[1-9][0-9]{0,5}", name) for name in wanted):
        raise WaygridError(f"no heading has the columns {quote(','.join(wanted))}")
    usual = Counter(places for places in numeric if len(places) > 3).most_common(1)
    columns = [int(name) - 1 for name in wanted] or list(usual[0][0] if usual else range(4))
    if len(columns) > 4:
        raise WaygridError(f"over four columns hold numbers, under no known heading: {_HINT}")
    for i, (line, row) in enumerate(above):
        names = list(filter(None, row))
        if len(numeric[i]) > 1 or _is_number(row[0]) or len(set(names)) == 1 < len(names):
            return i, columns, []  # a row of data, though a bad one
        fits = len(names) > 3 and (mark != " " or len(row) == len(top[-1][1]))
        if not wanted and len(names) > 1 and (fits or all(any(_name(n)[:2]) for n in names)):
            raise WaygridError(f"line {line} has an unknown heading, {quote(row)}: {_HINT}")
    return len(above), columns, []


def _find(wanted: list[str], heading: list[str]) -> list[int] | None:
    """The four columns, if the heading has those `wanted` or else names a start and a goal."""
    if wanted:
        keys, own = ([re.sub(r"[\W_]", "", n.casefold()) for n in ns] for ns in (wanted, heading))
        return list(map(own.index, keys)) if all(own.count(key) == 1 for key in keys) else None
    names = list(map(_name, heading))
    points = []  # (which end, the number in its name, its x column, its y column)
    for x, (axis, end, rest) in enumerate(names):
        ys = [y for y, name in enumerate(names) if name == ("y", end, rest)] if axis == "x" else []
        if ys and (repeats := names[:x].count(names[x])) < len(ys):  # as in x, y, x, y
            points.append((end, int(re.sub(r"\D", "", rest)[:9] or -1), x, ys[repeats]))
    points = sorted(points if len(points) == 2 else (point for point in points if point[0]))
    is_clear = len(points) == 2 and abs(points[0][0] + points[1][0]) < 2  # not two starts or goals
    return [*points[0][2:], *points[1][2:]] if is_clear else None


def _name(text: str) -> tuple[str, int, str]:
    """A column's axis or "", its end (-1 start, 1 goal, 0 neither), and its other words."""
    words = [part for word in sheet.words_in(text) for part in _JOINED.split(word) if part]
    x, y, start, goal = (set(words) & set(known.split("|")) for known in (_X, _Y, _START, _GOAL))
    rest = " ".join(word for word in words if word not in x | y)
    return "x" if x and not y else "y" if y and not x else "", bool(goal) - bool(start), rest


def _is_number(field: str) -> bool:
    return number(field.strip(_BRACKETS)) is not None
