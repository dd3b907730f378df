"""The algorithms by name, and which of them "auto" picks."""

from typing import Literal, get_args

from ._core.cell_set import CellSet
from ._core.terrain import Terrain
from .errors import WaygridError, quote
from .moves import Moves

Algorithm = Literal["auto", "astar", "jps", "dijkstra", "bfs", "dfs", "greedy"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)


def check_algorithm(algorithm: object) -> None:
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
        raise WaygridError(
            f"unknown algorithm {quote(algorithm)}: choose one of {', '.join(ALGORITHMS)}"
        )


def choose(algorithm: str, terrain: Terrain, moves: Moves, goal: CellSet) -> str:
    """The algorithm to run. It depends on the question alone, never on earlier ones."""
    check_algorithm(algorithm)
    if algorithm == "auto":
        # Only astar counts steps, which decide among routes over free cells.
        if _why_not_jumps(terrain, moves) or terrain.cheapest == 0:
            return "astar"
        # With nothing to aim at and every step alike, a plain queue is exact and quickest.
        return "bfs" if moves.count == 4 and not len(goal) else "jps"
    if algorithm == "jps" and (reason := _why_not_jumps(terrain, moves)):
        raise WaygridError(f"jps would not find the cheapest route: {reason}; use astar or auto")
    return algorithm


def _why_not_jumps(terrain: Terrain, moves: Moves) -> str | None:
    if not terrain.uniform:
        return "it needs a uniform map, and the open cells of this one differ in cost"
    if moves.count == 8 and not 1 <= moves.diagonal <= 2:
        return f"it needs a diagonal length from 1 to 2, not {moves.diagonal:g}"
    return None
