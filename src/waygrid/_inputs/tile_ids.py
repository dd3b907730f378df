"""Reads arrays of tile ids, which may be numbers, strings, enums or anything else hashable.

Each different id gets a code, its place in a list, so that the rest is arithmetic on arrays.
"""

import textwrap
from collections.abc import Hashable, Mapping, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote
from .costs import WALL, Costs, as_cost, check_size

Codes = NDArray[np.intp]


def encode_map(data: Any) -> tuple[list[Hashable], Codes]:
    """Return the different ids of a whole map, and each cell's code. Text has an id a character."""
    if isinstance(data, str):
        data = textwrap.dedent(data.replace("\r\n", "\n")).strip("\n").split("\n")
    first = data[0] if isinstance(data, (list, tuple)) and data else None
    if isinstance(first, Sized) and np.iterable(first):
        check_size(len(first), len(data))  # a list can repeat one long row
        if all(type(row) is str for row in data):
            data = [list(row) for row in data]
        elif any(hasattr(row, "mask") for row in data):
            data = [row.tolist() if hasattr(row, "mask") else row for row in data]
    elif getattr(data, "ndim", 0) == 2:
        check_size(data.shape[1], data.shape[0])
    ids, codes = encode(data)
    if codes.ndim != 2 or not codes.size:
        raise WaygridError(
            f"the tile ids must be a 2D array, [y, x], with a cell, not of shape {codes.shape}"
        )
    return ids, codes


def encode(data: Any) -> tuple[list[Hashable], Codes]:
    """Return the different ids in an array of any shape, and the code of each item.

    Masked items and NaN have the id None.
    """
    try:
        # Left to itself, NumPy would turn enums into numbers, and numbers among strings into text.
        array = np.asanyarray(data, None if hasattr(data, "dtype") else object)
        if array.dtype == object:
            items = array.ravel().tolist()
            place = {item: n for n, item in enumerate(dict.fromkeys(items))}
            distinct, which = list(place), np.fromiter(map(place.__getitem__, items), np.intp)
        else:
            values = np.asarray(array).ravel()
            used = np.unique(values)
            distinct, which = used.tolist(), np.searchsorted(used, values)
            if np.any(mask := getattr(array, "mask", False)):
                which[np.ravel(mask)] = len(distinct)
                kept, which = np.unique(which, return_inverse=True)  # less what was under the mask
                distinct = [distinct[n] if n < len(distinct) else None for n in kept]
        code_of: dict[Hashable, int] = {}
        codes = [code_of.setdefault(_plain(item), len(code_of)) for item in distinct]
    except (TypeError, ValueError):
        raise WaygridError(
            "tile ids must be numbers, strings or enums, in rows that are all of one length, "
            f"not {quote(data)}"
        ) from None
    return list(code_of), np.array(codes, np.intp)[which].reshape(array.shape)


def _plain(item: Any) -> Hashable:
    if isinstance(item, tuple):
        raise TypeError  # it could not be told from a row
    if isinstance(item, np.generic):
        item = item.item()
    return None if isinstance(item, float) and np.isnan(item) else item


class CostTable:
    """The cost of each tile id for one kind of walker. The id None, for no data, is a wall."""

    def __init__(self, table: Mapping[Any, float], default: object = None) -> None:
        if not isinstance(table, Mapping):
            raise WaygridError(f"the cost table must be a dict of {{id: cost}}, not {quote(table)}")
        self.costs = {tile: as_cost(cost, f"tile id {quote(tile)}") for tile, cost in table.items()}
        self.default = None if default is None else as_cost(default, "a tile that is not listed")

    def get(self, tile: Hashable) -> float | None:
        return self.costs.get(tile, WALL if tile is None else self.default)

    def lookup(self, ids: list[Hashable]) -> Costs:
        """Return the cost of each id, with NaN for those that have none."""
        return np.array([self.get(tile) for tile in ids], np.float64)

    def price(self, ids: list[Hashable], codes: Codes) -> Costs:
        """Return a whole map's costs. An id on it that has no cost is an error."""
        costs: Costs = self.lookup(ids)[codes]
        if (unpriced := np.isnan(costs)).any():
            y, x = divmod(int(unpriced.argmax()), codes.shape[1])
            raise WaygridError(
                f"tile id {quote(ids[codes[y, x]])} at cell {(x, y)} is not in the cost table, "
                f"which has {quote(list(self.costs))}"
            )
        return costs


def from_tiles(data: Any, table: Mapping[Any, float]) -> Costs:
    """Look up each tile id of a map in the table."""
    return CostTable(table).price(*encode_map(data))
