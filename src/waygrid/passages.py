"""Links and blocks: steps that a map adds to its moves, or takes from them."""

import numpy as np

from . import lattice
from ._core import survey
from ._core.board import Board
from ._core.cell_set import CellSet
from ._core.terrain import Terrain
from .cells import Cell, CellLike, cell_at, index_of
from .errors import WaygridError
from .moves import Moves
from .scalars import finite_amount, switch

Pair = tuple[Cell, Cell]

REMOVE = -1.0


def link(board: Board, a: CellLike, b: CellLike, cost: object, both_ways: object) -> None:
    put(board, True, a, b, finite_amount(cost, "a link's cost"), both_ways)


def block(board: Board, moves: Moves, a: CellLike, b: CellLike, both_ways: object) -> None:
    first, second = _pair(board.terrain, a, b)
    if not _joined(board.terrain, moves, first, second):
        raise WaygridError(
            f"there is no step to block between {cell_at(first, board.terrain.width)} and "
            f"{cell_at(second, board.terrain.width)}: they are not neighbours, and not linked"
        )
    put(board, False, a, b, 0, both_ways)


def put(
    board: Board, is_link: bool, a: CellLike, b: CellLike, cost: float, both_ways: object
) -> None:
    # No local name may hold the terrain here, or the edit would copy the whole map.
    board.set_passage(is_link, *_pair(board.terrain, a, b), cost, switch(both_ways, "both_ways"))


def listed(terrain: Terrain, links: bool) -> dict[Pair, float]:
    found, width = survey.passages(terrain, links), terrain.width
    return {(cell_at(a, width), cell_at(b, width)): found[a, b] for a, b in sorted(found)}


def _pair(terrain: Terrain, a: CellLike, b: CellLike) -> tuple[int, int]:
    first, second = index_of(a, terrain), index_of(b, terrain)
    if first == second:
        raise WaygridError(
            f"a link or block needs two cells, not {cell_at(first, terrain.width)} twice"
        )
    return first, second


def _joined(terrain: Terrain, moves: Moves, a: int, b: int) -> bool:
    for here, there in ((a, b), (b, a)):
        if any(step[0] == there for step in survey.steps_from(terrain, here, legal=False)):
            return True
    touching = survey.in_range(terrain, CellSet(terrain, a), 1, lattice.unit_steps(moves))
    return b in np.frombuffer(touching, np.uint32)  # a long step crosses their borders
