"""CSV and TSV files, as spreadsheets, pandas and NumPy save them."""

import csv
import math
import re

import numpy as np
from numpy.typing import NDArray

from .. import text
from ..costs import WALL
from ..errors import WaygridError, quote
from ..grid import Grid
from . import values
from .files import expecting
from .numerals import Numerals, number
from .request import Request
from .sheet import Sheet
from .wording import listing, unsettled

_WALLS = dict.fromkeys(("wall", "na", "n/a", "#n/a", "null"), WALL)
_USUAL = {symbol: cost for symbol, cost in text.LEGEND.items() if not symbol.isdigit()} | _WALLS
_NUMBER, _EMPTY = 0, 1  # the first two codes; each word of the table has its own


def read(request: Request) -> Grid:
    known = _USUAL.keys() | (request.legend.names if request.legend else ())
    with expecting("table", csv.Error):
        sheet = Sheet(request, lambda cell: number(cell) is not None or cell.casefold() in known)
        numbers, codes, words, lines = _cells(sheet, request)
    request.size(numbers.shape[1], numbers.shape[0])
    # One cost table may serve many maps, but some of its names should be in this one.
    if request.legend and request.legend.names.keys().isdisjoint(words):
        request.legend.check_names(words[1:])

    prices = np.array([0.0, *(_price(word, request) for word in words[1:])])[codes]
    if np.isnan(prices).any():
        y, x = divmod(int(np.isnan(prices).argmax()), codes.shape[1])
        unpriced = [words[code] for code in np.unique(codes[np.isnan(prices)])]
        raise unsettled(
            f"some cells are not numbers but {listing(unpriced)}, first on line {lines[y]}, "
            f"at cell {(x, y)}",
            "costs NAME=COST",
            "walls NAME",
        )
    costs = values.price(request, numbers)
    np.copyto(costs, prices, where=codes != _NUMBER)
    grid = request.grid(costs)
    for end, letter in (("start", "s"), ("goal", "g")):
        if letter in words and len(cells := np.argwhere(codes == words.index(letter))) == 1:
            setattr(grid, end, cells[0][::-1])
    return grid


def _cells(
    sheet: Sheet, request: Request
) -> tuple[NDArray[np.float64], NDArray[np.int32], list[str], list[int]]:
    """The numbers, each cell's code, the word for each code, and each row's line."""
    numerals = Numerals(comma_is_decimal=sheet.separator == ";")
    words = {"": _NUMBER, "empty": _EMPTY}
    rows = []
    for line, fields in sheet:
        if "\0" in "".join(fields):
            raise WaygridError("this is not a text file: save the table as CSV")
        numbers, found = numerals.row(line, fields or [""])
        codes = np.zeros(len(numbers), np.int32)
        for x, word in found.items():
            codes[x] = words.setdefault(word.casefold() or "empty", len(words))
        rows.append((line, numbers, codes))
    numerals.check()

    filled = [row for row in rows if (row[2] != _EMPTY).any()]
    spans = [np.flatnonzero(codes != _EMPTY)[[0, -1]] for _, _, codes in filled]
    left, right = min(span[0] for span in spans), max(span[1] for span in spans) + 1
    for line, numbers, _ in filled:
        if len(numbers) < right:
            widest = filled[int(np.argmax([span[1] for span in spans]))][0]
            raise WaygridError(
                f"the table is ragged: line {line} has {len(numbers)} cells, "
                f"but line {widest} has {right}"
            )
    # Where the map has empty cells, empty rows and columns are part of it too.
    named = request.legend is not None and "empty" in request.legend.names
    if named or any((codes[left:right] == _EMPTY).any() for _, _, codes in filled):
        left, right = 0, min(len(row[1]) for row in filled)
        filled = [row for row in rows if len(row[1]) >= right]
    lines, all_numbers, all_codes = zip(*filled, strict=True)
    numbers = np.array([row[left:right] for row in all_numbers])
    codes = np.array([row[left:right] for row in all_codes])
    return numbers, codes, list(words), list(lines)


def _price(word: str, request: Request) -> float:
    """NaN for a word that nothing prices."""
    legend = request.legend
    if legend is not None and word in legend.names:
        return legend.names[word]
    if word in _USUAL:
        return _USUAL[word]
    if legend is not None and legend.rest is not None:
        return legend.rest
    if re.fullmatch(r"[\d.,' ]+", word):
        raise WaygridError(f"{quote(word)} is not a number: leave out thousands separators")
    return math.nan
