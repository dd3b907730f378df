"""Reads a table of sites, in which each row has the coordinates of a point, and maybe a name."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import WaygridError, quote
from ..placement import Point
from . import sheet
from .files import expecting, read_lines
from .numerals import Numerals, is_number
from .sheet import AXES, Axes

SUFFIXES = (".csv", ".tsv")
NAME_COLUMNS = ("name", "label", "site", "id")  # the first that there is names the sites
_WHOLE = re.compile(r"0|[1-9]\d{0,17}")  # 007 is a name, and not the number 7
_TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?:?|sum:?", re.IGNORECASE)


class Table(NamedTuple):
    points: list[Point]
    columns: dict[str, list[Any]]
    axes: Axes  # what the heading says of the coordinates


def read(file: Path) -> Table:
    """Read the table. Titles above its heading, empty rows and a total are passed over."""
    with expecting("table"):
        separator, split = sheet.split(read_lines(file), is_number, is_heading=_coordinates_in)
        rows = [(line, fields) for line, fields in split if any(fields)]
    for place, (_, heading) in enumerate(rows):
        if found := _coordinates_in(heading):
            return _body(rows[place + 1 :], heading, *found, separator)
    raise WaygridError(
        "it needs a heading that names one column for each coordinate, as in name,x,y or "
        "name,lon,lat"
    )


def _body(
    rows: list[sheet.Row], heading: list[str], axes: Axes, x: int, y: int, separator: str
) -> Table:
    numerals = Numerals(comma_is_decimal=separator == ";")
    points: list[Point] = []
    columns: dict[str, list[Any]] = {name: [] for name in heading}
    for line, fields in rows:
        fields = fields + [""] * (len(heading) - len(fields))
        if any(fields[len(heading) :]):
            raise WaygridError(
                f"line {line} has more fields than the heading: {quote(separator.join(fields))}"
            )
        point, words = numerals.row(line, [fields[x], fields[y]])
        # Only the last row is suspect, as a site may well be called Total.
        if points and line == rows[-1][0] and any(map(_TOTAL.fullmatch, fields)):
            if (np.isnan(point) | np.isclose(point, np.sum(points, axis=0), rtol=1e-7)).all():
                break
            raise WaygridError(
                f"line {line} may be a row of totals, {quote(separator.join(fields))}: "
                "delete it, or if it is a site move it up or rename it"
            )
        if words:
            raise WaygridError(f"{quote(min(words.items())[1])} on line {line} is not a coordinate")
        points.append((float(point[0]), float(point[1])))
        for name, text in dict(zip(heading, fields, strict=False)).items():
            columns[name].append(int(text) if _WHOLE.fullmatch(text) else " ".join(text.split()))
    if axes != "degrees":  # which never reach a thousand
        numerals.check()
    return Table(points, columns, axes)


def _coordinates_in(heading: list[str]) -> tuple[Axes, int, int] | None:
    """Return the kind of coordinates, and the columns of x and y, if there is one of each."""
    words = [set(sheet.words_in(name)) for name in heading]
    for axes, known in AXES.items():
        xs, ys = ([i for i, own in enumerate(words) if own & axis] for axis in known)
        if len(xs) == len(ys) == 1 and xs != ys:
            return axes, xs[0], ys[0]
    return None
