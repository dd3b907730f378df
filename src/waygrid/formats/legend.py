"""Merges the options costs, walls and walkable into one table from a file's values to costs.

Like the legend of a printed map, it says what each number, colour or name in the file stands for.
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.costs import WALL, Costs
from .._inputs.scalars import real, whole
from ..errors import WaygridError, quote
from . import cost_table
from .wording import first_cell, listing, unsettled

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s*(?:\.\.|-)\s*({_NUMBER})")
_LOOKUP_SPAN = 1 << 16  # integers within this span are priced once each, and then looked up


class Legend:
    """Costs by number, by range of numbers and by name, and a cost for the `rest`."""

    def __init__(
        self, costs: Any, walls: Any, walkable: Any, find: Callable[[str], Path] = Path
    ) -> None:
        self.numbers: dict[float, float] = {}
        self.ranges: dict[tuple[float, float], float] = {}
        self.names: dict[str, float] = {}  # case-folded
        self.rest = WALL if walkable is not None else 1.0 if walls is not None else None
        for key, cost in _entries(costs, find):
            self._add(key, cost_table.cost_of(cost, key))
        for key in _keys(walls):
            self._add(key, WALL)
        for key in _keys(walkable):
            self._add(key, 1.0, unless_priced=True)

    def check_names(self, known: Iterable[str]) -> None:
        """Refuse a name that the file does not have, as it is likely a slip."""
        known = list(dict.fromkeys(known))
        folded = {name.casefold() for name in known}
        for name in self.names:
            if name not in folded:
                has = f"the names {listing(known, 40)}" if known else "only numbers"
                raise WaygridError(f"nothing is called {quote(name)} in this map, which has {has}")

    def named(self, *names: str) -> float:
        """The dearest cost among these names; NaN if none has one."""
        folded = (name.casefold() for name in names)
        return max((self.names[name] for name in folded if name in self.names), default=math.nan)

    def listed(self, values: NDArray[Any]) -> Costs:
        """The cost of each number that the table lists, and NaN for the others."""
        if values.dtype.kind in "iu" and values.size > _LOOKUP_SPAN:
            low, high = min(int(values.min()), 0), int(values.max())
            if high - low < _LOOKUP_SPAN:  # negative values index from the end
                looked_up: Costs = self.listed(np.r_[0 : max(high, 0) + 1, low:0])[values]
                return looked_up
        # A key of 0.1 has to match a float32 0.1.
        precision = values.dtype if values.dtype.kind == "f" else np.dtype(np.float64)
        costs = np.full(values.shape, np.nan)
        with np.errstate(over="ignore"):
            for span, cost in self.ranges.items():
                least, most = np.array(span).astype(precision)
                costs[(values >= least) & (values <= most)] = cost
            if self.numbers:
                keys, prices = np.array(sorted(self.numbers.items())).T
                keys = keys.astype(precision)
                nearest = np.searchsorted(keys, values).clip(max=len(keys) - 1)
                np.copyto(costs, prices[nearest], where=keys[nearest] == values)
        return costs

    def complete(self, costs: Costs, describe: Callable[[NDArray[np.bool_]], str]) -> Costs:
        """Price the cells that are still NaN as the rest. `describe` says what they hold."""
        unlisted = np.isnan(costs)
        if self.rest is not None:
            np.copyto(costs, self.rest, where=unlisted)
        elif unlisted.any():
            cell = first_cell(unlisted)
            raise unsettled(
                f"the cost table lacks {describe(unlisted)}, first met at cell {cell}",
                "costs with each of them, or with *=COST for all the rest",
            )
        return costs

    def _add(self, key: object, cost: float, *, unless_priced: bool = False) -> None:
        table, entry = self._slot(key)
        if entry == "*":
            self.rest = cost
        elif table.setdefault(entry, cost) != cost and not (unless_priced and table[entry] < WALL):
            raise WaygridError(f"{quote(key)} is given two costs, {table[entry]:g} and {cost:g}")

    def _slot(self, key: object) -> tuple[dict[Any, float], object]:
        """Which of the three tables a key belongs in, and its form there."""
        if isinstance(key, str):
            name = key.strip().casefold()
            if span := _RANGE.fullmatch(name):
                return self.ranges, tuple(sorted((float(span[1]), float(span[2]))))
            if name in ("true", "false"):
                return self.numbers, float(name == "true")
            return (
                (self.numbers, float(name)) if re.fullmatch(_NUMBER, name) else (self.names, name)
            )
        if isinstance(key, range) and key and key.step == 1:
            return self.ranges, (key[0], key[-1])
        if isinstance(key, tuple) and len(key) == 3 and all(whole(c) in range(256) for c in key):
            return self.names, f"#{bytes(map(int, key)).hex()}"
        number = float(key) if isinstance(key, (bool, np.bool_)) else real(key)
        if number is None or math.isnan(number):
            raise WaygridError(
                f"{quote(key)} cannot be priced: give a number, a range, a name or (r, g, b)"
            )
        return self.numbers, number


def _entries(costs: Any, find: Callable[[str], Path]) -> Iterator[tuple[object, object]]:
    if isinstance(costs, Mapping):
        yield from costs.items()
    elif isinstance(costs, str) and "=" in costs:
        yield from cost_table.from_text(costs)
    elif isinstance(costs, (str, os.PathLike)):
        yield from cost_table.from_file(find(os.fspath(costs)))
    elif isinstance(costs, (list, tuple)):
        for part in costs:
            yield from _entries(part, find)
    elif costs is not None:
        raise WaygridError(f"costs must be a dict, '1=wall,2=5' or a file, not {quote(costs)}")


def _keys(given: Any) -> Iterator[object]:
    """The keys in one value, a collection, or text such as "1,2,water"."""
    several = isinstance(given, (list, tuple, set, frozenset, np.ndarray))
    for item in given if several else [] if given is None else [given]:
        yield from filter(str.strip, re.split("[,;]", item)) if isinstance(item, str) else [item]
