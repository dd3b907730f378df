"""The algorithms by name, and which of them "auto" picks."""

from typing import Literal, get_args

from ._core.terrain import Terrain
from .errors import WaygridError, quote
from .origin import Origin

Algorithm = Literal["auto", "astar", "jps", "jpsw", "dijkstra", "bfs", "dfs", "greedy"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)

# Past this, rounding in a long route's cost could hide which of two short ways is cheaper.
_MAX_CONTRAST = 4096
# Jumps pay while at most one open cell in this many stops them.
_ROUGHNESS = 5


def check_algorithm(algorithm: object) -> None:
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
        raise WaygridError(
            f"unknown algorithm {quote(algorithm)}: choose one of {', '.join(ALGORITHMS)}"
        )


def choose(algorithm: str, terrain: Terrain, origin: Origin, aimed: bool, extra: str = "") -> str:
    """The algorithm to run. It depends on the question alone, never on earlier ones.

    `aimed` says that the goal's place is known. `extra` names an option that jumps cannot obey.
    """
    check_algorithm(algorithm)
    if algorithm == "auto":
        if extra or _why_not_jumps(terrain, origin):
            return "astar"
        if not aimed:  # with nothing to aim at and every step alike, a queue is exact and quickest
            alike = origin.moves.count == 4 and not terrain.rough_count
            return "bfs" if alike and terrain.uniform else "astar"
        if terrain.rough_count * _ROUGHNESS > terrain.open_count:
            return "astar"
        return "jps" if terrain.uniform else "jpsw"
    if algorithm in ("jps", "jpsw"):
        reason = f"it cannot obey {extra}" if extra else _why_not_jumps(terrain, origin)
        if algorithm == "jps" and not terrain.uniform:
            reason = "it needs a uniform map, and the open cells of this one differ in cost"
        if reason:
            raise WaygridError(
                f"{algorithm} would not find the cheapest route: {reason}; use astar or auto"
            )
    return algorithm


def _why_not_jumps(terrain: Terrain, origin: Origin) -> str | None:
    moves = origin.moves
    if moves.kind != "square" or not origin.in_cells:
        return "it needs the usual 4 or 8 moves on square cells"
    # As in _core/measures.pxd. A link or a wrapped edge counts even if walls hide it.
    even = terrain.uniform and terrain.cheapest > 0 and not (moves.wrap or terrain.has_passages)
    if moves.count == 8:
        # Only on an even map are sums exact enough to tell a diagonal from a tie.
        low, high = (1, 2) if even or terrain.contrast == 0 else (1.1, 1.9)
        if not low <= moves.diagonal <= high:
            return f"it needs a diagonal length from {low} to {high}, not {moves.diagonal:g}"
    if not even and terrain.contrast > _MAX_CONTRAST:
        return f"it needs costs within a factor of {_MAX_CONTRAST}"
    return None
