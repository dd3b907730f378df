"""Links and blocks: the steps that a map adds to its moves, and those that it takes from them.

No local name here may hold the terrain while the editor writes, or the edit would copy the map.
"""

from .._core.graph.flood import in_range
from .._core.map import queries
from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._inputs.cells import Cell, CellLike, cell_at, index_of
from .._inputs.scalars import finite_amount, switch
from ..errors import WaygridError
from .editing import Writer

Pair = tuple[Cell, Cell]


def link(editor: Writer, a: CellLike, b: CellLike, cost: object, both_ways: object) -> None:
    set_passage(editor, a, b, True, finite_amount(cost, "a link's cost"), both_ways)


def unlink(editor: Writer, a: CellLike, b: CellLike, both_ways: object) -> None:
    set_passage(editor, a, b, True, None, both_ways)


def block(editor: Writer, a: CellLike, b: CellLike, both_ways: object) -> None:
    first, second = _pair(editor.terrain, a, b)
    if not _are_joined(editor.terrain, first, second):
        raise WaygridError(
            f"there is no step to block between {cell_at(first, editor.terrain.width)} and "
            f"{cell_at(second, editor.terrain.width)}: they are not neighbours, and not linked"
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
    found, width = queries.passages(terrain, links), terrain.width
    return {(cell_at(a, width), cell_at(b, width)): found[a, b] for a, b in sorted(found)}


def _pair(terrain: Terrain, a: CellLike, b: CellLike) -> tuple[int, int]:
    first, second = index_of(a, terrain), index_of(b, terrain)
    if first == second:
        raise WaygridError(
            f"a link or block needs two cells, not {cell_at(first, terrain.width)} twice"
        )
    return first, second


def _are_joined(terrain: Terrain, a: int, b: int) -> bool:
    """Cells that merely touch count too, as a long step may cross the border between them."""
    touching = in_range(terrain, CellSet(terrain, a), 1)
    return b in touching or queries.has_edge(terrain, a, b) or queries.has_edge(terrain, b, a)
