"""Reads a map from a CSV or TSV file, as spreadsheets, pandas, R and NumPy save them."""

import math
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from .._inputs import text
from .._inputs.costs import WALL, Costs, check_size
from .._inputs.scalars import count
from ..errors import WaygridError, quote
from ..grid import Grid
from . import headings, sheet, values
from .files import expecting, read_lines
from .legend import Legend
from .numerals import Numerals, number
from .request import Request
from .wording import listing, unsettled

_WALLS = dict.fromkeys(("wall", "na", "n/a", "#n/a", "null"), WALL)
_USUAL = {symbol: cost for symbol, cost in text.LEGEND.items() if not symbol.isdigit()} | _WALLS
_NUMBER, _EMPTY = 0, 1  # the first two codes; each word of the table has its own


def read(request: Request) -> Grid:
    with expecting("table"):
        numbers, codes, words, lines = _cells(request)
    request.size(numbers.shape[1], numbers.shape[0])
    # One cost table may serve many maps, but some of its names should be in this one.
    if request.legend and request.legend.names.keys().isdisjoint(words):
        request.legend.check_names(words[1:])

    prices = np.array([0.0, *(_price(word, request.legend) for word in words[1:])])[codes]
    if np.isnan(prices).any():
        y, x = divmod(int(np.isnan(prices).argmax()), codes.shape[1])
        unpriced = [words[code] for code in np.unique(codes[np.isnan(prices)])]
        holds = f"some cells are not numbers but {listing(unpriced)}, first on line {lines[y]}"
        raise unsettled(f"{holds}, at cell {(x, y)}", "costs NAME=COST", "walls NAME", "header N")
    costs = values.price(request, numbers, values.holding_nodata(request, numbers), has_names=True)
    np.copyto(costs, prices, where=codes != _NUMBER)
    grid = request.grid(costs)
    for end, letter in (("start", "s"), ("goal", "g")):
        if letter in words and len(cells := np.argwhere(codes == words.index(letter))) == 1:
            setattr(grid, end, cells[0][::-1])
    return grid


def _rows(request: Request) -> tuple[str, Iterator[sheet.Row]]:
    """The separator, and the rows without titles, headings and row labels."""
    known = _USUAL | (request.legend.names if request.legend else {})

    def is_cell(field: str) -> bool:
        return number(field) is not None or field.casefold() in known

    lines = read_lines(request.file, max_rows=request.max_side)
    header = 0 if request.header is None else count(request.header, "header")
    separator, rows = sheet.split(lines[header:], is_cell)
    if separator != " ":  # refuse a wide row before it is split, allowing for a label and a blank
        check_size(max(1, *(text.count(separator) - 1 for _, text in lines)), 1, request.max_side)
    filled = (i for i, (_, text) in enumerate(lines[header:]) if text.strip(f'{separator}\t "'))
    if (first := next(filled, None)) is None:
        raise WaygridError("the table has no cells")
    top = list(islice(rows, first + sheet.SAMPLE))
    above = list(sheet.split(lines[:header], is_cell, separator)[1])
    if unsaid := request.header is None:
        header = headings.count_headings(top, is_cell, request.legend)
        above, top = top[:header], top[header:]
    skip = header and headings.has_labels(above[-1][1], top, header, ask=unsaid)
    return separator, ((line, fields[skip:]) for line, fields in chain(top, rows))


def _cells(request: Request) -> tuple[Costs, NDArray[np.int32], list[str], list[int]]:
    """The numbers, each cell's code, the word for each code, and each row's line."""
    separator, table = _rows(request)
    numerals = Numerals(comma_is_decimal=separator == ";")
    words, rows = {"": _NUMBER, "empty": _EMPTY}, []
    for line, fields in table:
        if "\0" in "".join(fields):
            raise WaygridError("this is not a text file: save the table as CSV")
        numbers, found = numerals.row(line, fields or [""])
        codes = np.zeros(len(numbers), np.int32)
        for x, word in found.items():
            codes[x] = words.setdefault(word.casefold() or "empty", len(words))
        rows.append((line, numbers, codes))
    numerals.check()

    filled = [row for row in rows if (row[2] != _EMPTY).any()]
    spans = np.array([np.flatnonzero(codes != _EMPTY)[[0, -1]] for _, _, codes in filled])
    left, right, widest = spans.min(), spans.max() + 1, filled[spans[:, 1].argmax()][0]
    for line, numbers, _ in filled:
        if len(numbers) < right:
            sizes = f"line {line} has {len(numbers)} cells, but line {widest} has {right}"
            raise WaygridError(f"the table is ragged: {sizes} (`header` skips lines at the top)")
    # Where the map has empty cells, empty rows and columns are part of it too.
    named = request.legend is not None and "empty" in request.legend.names
    if named or any((codes[left:right] == _EMPTY).any() for _, _, codes in filled):
        left, right = 0, min(len(row[1]) for row in filled)
        filled = [row for row in rows if len(row[1]) >= right]
    lines, *parts = zip(*filled, strict=True)
    all_numbers, all_codes = (np.array([row[left:right] for row in part]) for part in parts)
    return all_numbers, all_codes, list(words), list(lines)


def _price(word: str, legend: Legend | None) -> float:
    """NaN for a word that nothing prices."""
    names, rest = (legend.names, legend.rest) if legend else ({}, None)
    if word not in names and re.fullmatch(r"[.,' ]*\d[\d.,' ]*", word):
        raise WaygridError(f"{quote(word)} is not a number: leave out thousands separators")
    return names.get(word, _USUAL.get(word, math.nan if rest is None else rest))
