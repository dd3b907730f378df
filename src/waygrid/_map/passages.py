"""Links and blocks: the steps that a map adds to its moves, and those that it takes from them.

No local name here may hold the terrain while the editor writes, or the edit would copy the map.
"""

from collections.abc import Iterator, ValuesView
from typing import Any

import numpy as np

from .._core.graph.flood import in_range
from .._core.map import queries
from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import as_index_pairs
from .._inputs.cells import AnyCell, CellLike, cell_in, index_of
from .._inputs.costs import numbers
from .._inputs.scalars import finite_amount, switch
from ..errors import WaygridError, quote
from .editing import Writer

Pair = tuple[AnyCell, AnyCell]


def link(editor: Writer, a: CellLike, b: CellLike, cost: object, both_ways: object) -> None:
    set_passage(editor, a, b, True, finite_amount(cost, "a link's cost"), both_ways)


def read_links(terrain: Terrain, pairs: Any, costs: Any) -> list[tuple[int, int, float]]:
    """Read and check the arguments of `link_many`. Returns the two cells and the cost of each."""
    ends = as_index_pairs(pairs, terrain, ("first cell", "second cell"))
    is_lazy = isinstance(costs, (Iterator, ValuesView))
    prices, missing = numbers(list(costs) if is_lazy else costs, "links' costs")
    if prices.shape not in ((), (len(ends),)) or prices.dtype == np.bool_:
        raise WaygridError(
            f"there are {len(ends):,} links, so give one cost or that many, not {quote(costs)}"
        )
    prices = np.where(False if missing is None else missing, np.nan, prices)
    for price in prices[~((prices >= 0) & (prices < np.inf))][:1].tolist():
        finite_amount(price, "a link's cost")
    for a, b in ends[ends[:, 0] == ends[:, 1]][:1].tolist():
        _pair(terrain, cell_in(terrain, a), cell_in(terrain, b))
    prices = np.broadcast_to(prices + 0.0, len(ends))  # the sum turns -0 into 0
    return list(zip(*ends.T.tolist(), prices.tolist(), strict=True))


def unlink(editor: Writer, a: CellLike, b: CellLike, both_ways: object) -> None:
    set_passage(editor, a, b, True, None, both_ways)


def block(editor: Writer, a: CellLike, b: CellLike, both_ways: object) -> None:
    first, second = _pair(editor.terrain, a, b)
    if not _are_joined(editor.terrain, first, second):
        raise WaygridError(
            f"there is no step to block between {cell_in(editor.terrain, first)} and "
            f"{cell_in(editor.terrain, second)}: they are not neighbours, and not linked"
        )
    set_passage(editor, a, b, False, 0, both_ways)


def unblock(editor: Writer, a: CellLike, b: CellLike, both_ways: object) -> None:
    set_passage(editor, a, b, False, None, both_ways)


def set_passage(
    editor: Writer, a: CellLike, b: CellLike, is_link: bool, cost: float | None, both_ways: object
) -> None:
    """Add a link or a block or, if `cost` is None, remove it. One that is copied from another map
    comes straight here: the step that a block barred may be gone by now."""
    editor.set_passage(is_link, *_pair(editor.terrain, a, b), cost, switch(both_ways, "both_ways"))


def listed(terrain: Terrain, links: bool) -> dict[Pair, float]:
    """Return the cost of each link, or each block with a cost of 0, in reading order."""
    found = queries.passages(terrain, links)
    return {(cell_in(terrain, a), cell_in(terrain, b)): found[a, b] for a, b in sorted(found)}


def _pair(terrain: Terrain, a: CellLike, b: CellLike) -> tuple[int, int]:
    first, second = index_of(a, terrain), index_of(b, terrain)
    if first == second:
        raise WaygridError(f"a link or block needs two cells, not {cell_in(terrain, first)} twice")
    return first, second


def _are_joined(terrain: Terrain, a: int, b: int) -> bool:
    """Cells that merely touch count too, as a long step may cross the border between them."""
    touching = in_range(terrain, CellSet(terrain, a), 1)
    return b in touching or queries.has_edge(terrain, a, b) or queries.has_edge(terrain, b, a)
