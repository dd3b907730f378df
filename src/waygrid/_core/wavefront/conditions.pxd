# What a wavefront needs of a map and a query. _planning/algorithms.py has the same conditions with
# their reasons, for a caller who names the engine.

from libc.math cimport INFINITY

from ..map.map cimport Map, is_uniform, wraps
from ..map.move_tables cimport has_neighbor_steps
from ..map.step_cost cimport cost_over
from ..map.terrain cimport Terrain
from ..search.query cimport Query


cdef inline bint suits_wavefront(Terrain terrain) noexcept:
    """Whether the ground is uniform and level, with only the usual steps to cells that touch.
    Only the searches for a route take links too."""
    cdef const Map* map = &terrain.map
    if not has_neighbor_steps(&map.rules) or not terrain.move_tables.in_cells:
        return False
    if map.blocks.count or wraps(map):
        return False
    return is_uniform(map) and 0 < map.cost_range.cheapest < INFINITY


cdef inline int check_suits_wavefront(Terrain terrain, Query query) except -1:
    query.check_fits(terrain)
    if not suits_wavefront(terrain):
        raise ValueError("a wavefront needs uniform ground, and the usual steps")
    if query.turn_cost or not (query.overlay is None or query.overlay.only_avoids):
        raise ValueError("a wavefront cannot obey the query")
    return 0


cdef inline (double, double) step_prices(const Map* map) noexcept nogil:
    """The costs of a straight and of a diagonal step. With no diagonals, they are the same."""
    return (
        cost_over(map.lengths.exact[0], map.cost_range.cheapest),
        cost_over(map.lengths.exact[map.rules.count - 1], map.cost_range.cheapest),
    )
