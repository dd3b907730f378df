"""Chooses the method: a table from the map and the question to the engines that answer it.

docs/algorithms.md gives the reasons, and _core/base/hand_over.pxd says when one engine hands over
to the next. The choice depends on the map and the query, and never on earlier ones.
"""

import math
import sys
from typing import Literal

from .._core.heuristic.landmarks import Landmarks
from .._core.heuristic.links import has_short_cuts
from .._core.hierarchy.hierarchy import Hierarchy
from .._core.map.neighborhoods import Walls, corners_and_islands, kind_of_walls, rough_count
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._map.move_tables import sweeps_take
from ..errors import WaygridError
from ..moves import Moves

# The kinds of map, which are the table's columns. A rough cell is one that stops a jump.
_UNIT = 0  # every step costs the same
_UNIFORM = 1  # every open cell does
_EVEN = 2  # at most one open cell in _CELLS_PER_ROUGH_CELL is rough
_PATCHY = 3  # at most one in _LEAST_CELLS_PER_STOP is
_ROUGH = 4  # more are, or jumps would not be exact
_CELLS_PER_ROUGH_CELL = 50
_LEAST_CELLS_PER_STOP = 5

# What "auto" runs, unless a hierarchy answers first. A second engine takes over a route that turns
# out to be long. On uniform ground that may also be a wavefront: see `choose_wavefront`.
_BFS, _JPS, _JPSW, _ASTAR = ("bfs",), ("jps",), ("jpsw",), ("astar",)
_JPSW_SWEEP, _ASTAR_SWEEP = ("jpsw", "sweep"), ("astar", "sweep")
# fmt: off
_ENGINES: dict[str, tuple[tuple[str, ...], ...]] = {
    # the question   _UNIT         _UNIFORM      _EVEN         _PATCHY       _ROUGH
    "plain":         (_JPS,         _JPS,         _JPSW,        _JPSW_SWEEP,  _ASTAR_SWEEP),
    "a few marks":   (_JPSW,        _JPSW,        _JPSW,        _JPSW_SWEEP,  _ASTAR_SWEEP),
    "many marks":    (_ASTAR_SWEEP, _ASTAR_SWEEP, _ASTAR_SWEEP, _ASTAR_SWEEP, _ASTAR_SWEEP),
    "goal function": (_BFS,         _ASTAR,       _ASTAR,       _ASTAR,       _ASTAR),
    "cell by cell":  (_ASTAR,       _ASTAR,       _ASTAR,       _ASTAR,       _ASTAR),
}
# fmt: on

_SPARSE, _MAZE = Walls.SPARSE.value, Walls.MAZE.value  # looking up an enum's member is slow
# As a field grows, its wavefront outgrows the cache. Sweeps do not, but corners slow them down. So
# a field of up to so many cells goes by wavefront if it has a corner for every so many of them.
_CELLS_AND_CELLS_PER_CORNER = ((300_000, math.inf), (1_200_000, 1000), (math.inf, 12))
_STEPS_FOR_CUBES = 4  # a field that reaches fewer would use only a small part of each cube
# A backward search starts from every goal. With more goals, the forward one soon finds one anyway.
_MOST_GOALS_TO_SEARCH_BACK = 4096
_CELLS_PER_LINK_FOR_WAVES = 128  # with fewer, too many ends of links would wait in each round

WavefrontKind = Literal["aimed", "by detours", "from both ends"]
FieldEngine = Literal["wavefront", "sweep", "field", "tree"]

_FREE_CHOICE = ("auto", "hierarchy")  # a hierarchy leaves what it cannot answer to "auto"
_CELLS_ROUND_A_MARK = 9  # jumps stop at all of these, for each cell that an overlay marks
# Past this, rounding in a long route's cost could hide which of two short ways is cheaper.
_MAX_CONTRAST = 4096
_LARGEST_SUM = 1e300  # a cost that has overflowed could not be told from a cell not reached
_LEAST_COST = 1e-300  # below this, a float loses too many digits to tell a diagonal step
_NEEDS_FLAT_MAP = "it needs a flat map, or floors that do not wrap in y"
_UNIT_SPACING = "with a spacing of 1 in x and y"
_KIND, _PLAIN_FIELD = "kind of map", "engines of a plain field"  # keys of the terrain's memo


def choose_algorithm(terrain: Terrain, query: Query) -> str:
    """Return the engine with which a route begins."""
    if query.rounds is not None:
        return _choose_for_rounds(query.requested)
    if query.requested == "hierarchy" and (reason := _why_no_hierarchy(terrain)):
        raise WaygridError(f"this grid has no hierarchy: {reason}; use auto")
    if query.requested in _FREE_CHOICE:
        return _engines(terrain, query)[0]
    if reason := _why_not_named(terrain, query):
        raise WaygridError(
            f"{query.requested} would not find the cheapest route: {reason}; use astar or auto"
        )
    return query.requested


def _choose_for_rounds(requested: str) -> str:
    if requested not in ("auto", "astar", "dijkstra"):
        raise WaygridError(f"{requested} cannot obey points_per_round: use astar, dijkstra or auto")
    return "astar" if requested == "auto" else requested


def sweeps_would_pay(terrain: Terrain, query: Query) -> bool:
    """Return whether a route that has turned out to be long should go on by sweeps."""
    if query.requested not in _FREE_CHOICE:
        return query.requested == "sweep"
    if terrain.move_tables.has_z and not _is_rough_volume(terrain, query.overlay):
        return False
    is_listed = "sweep" in _engines(terrain, query) and bool(query.goals)
    return is_listed and not _why_not_sweeps(terrain, query)


def _is_rough_volume(terrain: Terrain, overlay: Overlay | None) -> bool:
    """Return whether over a fifth of the open voxels are rough or marked by the overlay. A* then
    has a weak heuristic, and can seldom prune."""
    marks = 0 if overlay is None or overlay.only_avoids else overlay.count
    return (rough_count(terrain) + marks) * _LEAST_CELLS_PER_STOP > terrain.open_count


def both_ends_would_pay(terrain: Terrain, query: Query) -> bool:
    """Return whether a route that has turned out to be long should be sought from both ends."""
    if not terrain.move_tables.has_z or not query.may_take_short_cuts or not terrain.cheapest:
        return False
    if has_short_cuts(terrain):  # their heuristic only leads forwards
        return False
    has_dead_ends = query.overlay is not None and query.overlay.dead_ends is not None
    has_many_goals = len(query.goals) > _MOST_GOALS_TO_SEARCH_BACK
    return not (has_dead_ends or has_many_goals or needs_parents(terrain, query))


def choose_wavefront(terrain: Terrain, query: Query) -> WavefrontKind | None:
    """Return the wavefront for a route that has turned out to be long, if one would pay."""
    is_named = query.requested == "wavefront"
    if not is_named and query.requested not in _FREE_CHOICE:
        return None
    if _why_not_wavefront(terrain, query, terrain.open_count // _CELLS_PER_LINK_FOR_WAVES):
        return None
    walls, has_one_goal = kind_of_walls(terrain), len(query.goals) == 1
    if walls == _MAZE or (is_named and not has_one_goal):
        return "from both ends"
    if not has_one_goal or (walls == _SPARSE and query.algorithm == "jps"):
        return None
    return "by detours" if terrain.moves.count == 4 else "aimed"


def choose_for_field(terrain: Terrain, query: Query) -> tuple[FieldEngine, ...]:
    """Return the engines for a search with no goal. Sweeps hand a winding map over to the next.

    "field" and "tree" are the search loop: for the costs alone, and for the parents too.
    """
    has_limit = query.max_cost < math.inf or query.max_expanded != sys.maxsize
    has_options = query.turn_cost or query.overlay or query.rounds
    if has_limit or has_options or query.start_costs is not None:
        return _field_engines(terrain, query)
    engines: tuple[FieldEngine, ...] | None = terrain.memo.get(_PLAIN_FIELD)
    if engines is None:  # to choose would be a fifth of the time of a field on a small map
        engines = terrain.memo[_PLAIN_FIELD] = _field_engines(terrain, query)
    return engines


def _field_engines(terrain: Terrain, query: Query) -> tuple[FieldEngine, ...]:
    if not can_be_repaired(terrain, query):
        return ("tree",) if needs_parents(terrain, query) else ("field",)
    if terrain.move_tables.has_z:
        return ("sweep", "field") if _cubes_would_pay(terrain, query) else ("field",)
    # Nearer to 1 or 2, rounding could hide which of two ways is the longer.
    diagonal = terrain.moves.diagonal
    is_clear = terrain.moves.count != 8 or diagonal == 1 or 1.1 <= diagonal <= 1.9
    is_plain = terrain.open_count and not _why_not_wavefront(terrain, query)
    if query.start_costs is not None or not is_clear or not is_plain:
        return "sweep", "field"
    steps = query.max_cost / terrain.cheapest
    cells, corners = min(terrain.open_count, 4 * steps * steps), corners_and_islands(terrain)[0]
    per_corner = next(each for most, each in _CELLS_AND_CELLS_PER_CORNER if cells <= most)
    is_narrow = (corners + 1) * per_corner > terrain.open_count
    return ("wavefront",) if is_narrow else ("sweep", "wavefront")


def _cubes_would_pay(terrain: Terrain, query: Query) -> bool:
    cheapest_step: float = terrain.cheapest * min(terrain._volume.spacing)
    return _cubes_take(terrain.moves) and query.max_cost >= _STEPS_FOR_CUBES * cheapest_step


def _cubes_take(moves: Moves) -> bool:
    return moves.kind == "flying" and (moves.corners != "one" or moves.count == 6)


def is_prepared(terrain: Terrain) -> bool:
    """Return whether the work of `prepare` holds. The same edits drop both of its tables."""
    return terrain.has_table(Landmarks)


def needs_parents(terrain: Terrain, query: Query) -> bool:
    """Return whether one cost for each cell is not enough to read a field's routes from."""
    return bool(query.turn_cost or query.rounds) or _may_overflow(terrain, query)


def can_be_repaired(terrain: Terrain, query: Query) -> bool:
    """Return whether a field has the costs of sweeps or a wavefront, which a repair can match."""
    return not needs_parents(terrain, query) and (sweeps_take(terrain) or terrain.move_tables.has_z)


def _engines(terrain: Terrain, query: Query) -> tuple[str, ...]:
    """`choice_for` in _core/call/front.pyx remembers the first, by what this reads of a query."""
    kind: int | None = terrain.memo.get(_KIND)
    if kind is None:  # each edit empties the memo
        kind = terrain.memo[_KIND] = _kind_of_map(terrain)

    overlay = query.overlay
    if query.turn_cost:
        question = "cell by cell"
    elif query.goals.function is not None:
        question = "goal function" if overlay is None else "cell by cell"
    elif overlay is None:
        question = "plain"
    elif overlay.count * _CELLS_ROUND_A_MARK * _LEAST_CELLS_PER_STOP > terrain.open_count:
        question = "many marks"
    elif overlay.only_avoids or kind == _ROUGH:
        question = "plain"
    else:
        question = "many marks" if _why_not_jumps(terrain, overlay) else "a few marks"
    return _ENGINES[question][kind]


def _kind_of_map(terrain: Terrain) -> int:
    if _why_not_jumps(terrain):
        return _ROUGH
    if terrain.smooth:
        return _UNIT if terrain.moves.count == 4 else _UNIFORM
    rough = rough_count(terrain)
    if rough * _LEAST_CELLS_PER_STOP > terrain.open_count:
        return _ROUGH
    if terrain.uniform:
        return _UNIFORM
    return _PATCHY if rough * _CELLS_PER_ROUGH_CELL > terrain.open_count else _EVEN


def _why_not_named(terrain: Terrain, query: Query) -> str | None:
    name = query.requested
    if name in ("astar", "dijkstra"):
        return None
    if query.turn_cost:
        return "it cannot obey turn_cost"
    if name == "sweep":
        return _why_not_sweeps(terrain, query)
    if name == "wavefront":
        return _why_not_wavefront(terrain, query)
    is_penalized = query.overlay is not None and query.overlay.penalties is not None
    if name == "jps" and (is_penalized or not terrain.uniform):
        cause = "a penalty makes its cells" if is_penalized else "the open cells of this one"
        return f"it needs a uniform map, and {cause} differ in cost"
    return _why_not_jumps(terrain, query.overlay) if name in ("jps", "jpsw") else None


def _why_not_sweeps(terrain: Terrain, query: Query) -> str | None:
    moves = terrain.moves
    if moves.kind == "flying" and not _cubes_take(moves):
        return 'in a volume it needs corners "never" or "always"'
    if moves.kind != "flying" and terrain.move_tables.has_z:
        return "it needs a flyer, a flat map, or floors that do not wrap in y"
    if moves.kind != "flying" and not sweeps_take(terrain):
        return f"it needs squares or hexagons, and steps of up to 4 cells, not {moves.kind} moves"
    return _why_not_many_at_once(terrain, query)


def _why_no_hierarchy(terrain: Terrain) -> str | None:
    if terrain.has_table(Hierarchy) or not terrain.open_count:
        return None
    if terrain._volume is not None:
        return "only a flat map can be prepared"
    if terrain.moves.kind == "hex":
        return "it needs square cells, not hexagons"
    if reason := _why_not_plain(terrain):
        return reason
    if is_prepared(terrain):
        return (
            "prepare() built none: it does so only if the ground is uniform at the time, and not "
            "where it would not pay, as among scattered walls"
        )
    return "it needs a call to prepare(), and another after an edit that may make a way cheaper"


def _why_not_wavefront(terrain: Terrain, query: Query, most_links: int = 0) -> str | None:
    """A wave gives up at some links, so only a route that can go back to the loop allows any."""
    if query.overlay is not None and not query.overlay.only_avoids:
        return "it cannot obey penalty or stop_at"
    return _why_not_plain(terrain, most_links) or _why_not_many_at_once(terrain, query)


def _why_not_plain(terrain: Terrain, most_links: int = 0) -> str | None:
    """What both the wavefront and the hierarchy ask of a map."""
    moves = terrain.moves
    if terrain.move_tables.has_z:
        return _NEEDS_FLAT_MAP
    if terrain.open_count and not (terrain.uniform and terrain.cheapest > _LEAST_COST):
        return "it needs open cells that all cost the same, and are not free"
    if terrain.link_count > most_links or terrain.block_count or moves.wrap:
        return "it cannot follow links, blocks or wrapped edges"
    if moves.kind not in ("square", "hex"):
        return f"it needs the usual 4 or 8 moves, or hexagons, not {moves.count} {moves.kind} ones"
    if not terrain.move_tables.in_cells:
        where = "not on the ground or over heights" if terrain._volume is None else _UNIT_SPACING
        return f"it needs steps that are measured in cells, {where}"
    if moves.count == 8 and not 1 <= moves.diagonal <= 2:
        return f"it needs a diagonal length from 1 to 2, not {moves.diagonal:g}"
    return None


def _why_not_many_at_once(terrain: Terrain, query: Query) -> str | None:
    if query.turn_cost or query.rounds:
        return f"it cannot obey {'turn_cost' if query.turn_cost else 'points_per_round'}"
    if query.goals.function is not None or query.max_expanded != sys.maxsize:
        needy = "max_expanded" if query.goals.function is None else "a goal function"
        return f"it relaxes many cells at once, and {needy} needs them one at a time"
    if _may_overflow(terrain, query):
        return f"it needs costs whose sum stays below {_LARGEST_SUM:g}"
    return None


def _may_overflow(terrain: Terrain, query: Query) -> bool:
    penalty = 0 if query.overlay is None else query.overlay.largest_penalty
    return not terrain.most_for_a_path(penalty) < _LARGEST_SUM


def _why_not_jumps(terrain: Terrain, overlay: Overlay | None = None) -> str | None:
    moves, only_walls = terrain.moves, overlay is None or overlay.only_avoids
    if terrain.move_tables.has_z:
        return _NEEDS_FLAT_MAP
    if terrain.elevation is not None:
        return "it needs level ground, and this map has heights"
    if moves.kind != "square":
        return f"it needs the usual 4 or 8 square moves, not {moves.count} {moves.kind} ones"
    if not terrain.move_tables.in_cells:
        where = "and this map's are on the ground" if terrain._volume is None else _UNIT_SPACING
        return f"it needs steps that are measured in cells, {where}"
    if moves.count == 8 and not 1.1 <= moves.diagonal <= 1.9:
        # Only on a smooth map, or one with no costs at all, are sums exact enough to tell a
        # diagonal of 1 or 2 from a tie.
        is_exact = only_walls and (terrain.smooth or terrain.contrast == 0)
        if not (is_exact and 1 <= moves.diagonal <= 2):
            lengths = "1 to 2" if is_exact else "1.1 to 1.9"
            return f"it needs a diagonal length from {lengths}, not {moves.diagonal:g}"
    penalty = 0 if overlay is None else overlay.largest_penalty
    if terrain.contrast > _MAX_CONTRAST or penalty > _MAX_CONTRAST * terrain.cheapest_paid:
        prices = "costs and penalties" if penalty else "costs"
        return f"it needs {prices} within a factor of {_MAX_CONTRAST}"
    return None
