"""The algorithms by name, and which of them "auto" picks. docs/algorithms.md gives the reasons."""

from typing import Literal, get_args

from .._core.map.neighborhoods import rough_count
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._core.search.query import PLAIN_CHOICE, Query
from ..errors import WaygridError, quote

Algorithm = Literal["auto", "astar", "jps", "jpsw", "dijkstra", "bfs", "dfs", "greedy"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)

# Past this, rounding in a long route's cost could hide which of two short ways is cheaper.
_MAX_CONTRAST = 4096
# Jumps pay while at most one open cell in this many stops them.
_ROUGHNESS = 5
_CELLS_ROUND_A_MARK = 9  # jumps stop at all of these, for each cell that an overlay marks


def as_algorithm(algorithm: object) -> Algorithm:
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
        raise WaygridError(
            f"unknown algorithm {quote(algorithm)}: choose one of {', '.join(ALGORITHMS)}"
        )
    return ALGORITHMS[ALGORITHMS.index(algorithm)]


def choose_algorithm(terrain: Terrain, query: Query) -> str:
    """Return the algorithm to run. It depends on the map and the query, never on earlier ones."""
    if query.requested != "auto":
        _check_suitable(terrain, query)
        return query.requested
    if query.turn_cost:
        return "astar"
    overlay = query.overlay
    if query.goals.function is not None:
        # With nothing to aim at and every step alike, a queue is exact and quickest.
        is_plain = overlay is None and terrain.moves.count == 4 and terrain.smooth
        return "bfs" if is_plain and not _why_not_jumps(terrain) else "astar"
    if PLAIN_CHOICE not in terrain.memo:
        terrain.memo[PLAIN_CHOICE] = _best_for_map(terrain)
    choice: str = terrain.memo[PLAIN_CHOICE]
    if overlay is None or choice == "astar":
        return choice
    if overlay.count * _CELLS_ROUND_A_MARK * _ROUGHNESS > terrain.open_count:
        return "astar"
    if overlay.only_avoids:
        return choice
    return "astar" if _why_not_jumps(terrain, overlay) else "jpsw"


def _best_for_map(terrain: Terrain) -> str:
    if _why_not_jumps(terrain):
        return "astar"
    if not terrain.smooth and rough_count(terrain) * _ROUGHNESS > terrain.open_count:
        return "astar"
    return "jps" if terrain.uniform else "jpsw"


def _check_suitable(terrain: Terrain, query: Query) -> None:
    algorithm = query.requested
    if query.turn_cost and algorithm in ("bfs", "dfs", "greedy"):
        raise WaygridError(f"{algorithm} does not weigh costs, so it cannot obey turn_cost")
    if algorithm not in ("jps", "jpsw"):
        return
    reason = (
        "it cannot obey turn_cost" if query.turn_cost else _why_not_jumps(terrain, query.overlay)
    )
    is_penalized = query.overlay is not None and query.overlay.penalties is not None
    if algorithm == "jps" and (is_penalized or not terrain.uniform):
        cause = "a penalty makes its cells" if is_penalized else "the open cells of this one"
        reason = f"it needs a uniform map, and {cause} differ in cost"
    if reason:
        raise WaygridError(
            f"{algorithm} would not find the cheapest route: {reason}; use astar or auto"
        )


def _why_not_jumps(terrain: Terrain, overlay: Overlay | None = None) -> str | None:
    moves, only_walls = terrain.moves, overlay is None or overlay.only_avoids
    if terrain.elevation is not None:
        return "it needs level ground, and this map has heights"
    if moves.kind != "square":
        return f"it needs the usual 4 or 8 square moves, not {moves.count} {moves.kind} ones"
    if not terrain.move_tables.in_cells:
        return "it needs steps that are measured in cells, and this map's are on the ground"
    if moves.count == 8:
        # Only on a smooth map, or one with no costs at all, are sums exact enough to tell a
        # diagonal of 1 or 2 from a tie.
        is_exact = only_walls and (terrain.smooth or terrain.contrast == 0)
        low, high = (1, 2) if is_exact else (1.1, 1.9)
        if not low <= moves.diagonal <= high:
            return f"it needs a diagonal length from {low} to {high}, not {moves.diagonal:g}"
    penalty = 0 if overlay is None else overlay.largest_penalty
    if terrain.contrast > _MAX_CONTRAST or penalty > _MAX_CONTRAST * terrain.cheapest_paid:
        prices = "costs and penalties" if penalty else "costs"
        return f"it needs {prices} within a factor of {_MAX_CONTRAST}"
    return None
