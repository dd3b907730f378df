# What straightening has to know about single steps: their direction, and whether a path may take
# them in place of others. A route asks the map. A field, which may have outlived its map, gives a
# function that answers from its own distances.

from libc.math cimport INFINITY

from ..base.bits cimport has_bit
from ..map.edges cimport cost_between
from ..map.lattice cimport Point, moved, nearest_copy, point_at
from ..map.map cimport (
    XY, IRREGULAR, ROUGH, Map, cell_index, has_passages, has_slope, legal_steps, wraps
)
from ..map.move_tables cimport DOWN, LEFT, RIGHT, UP, WALKING, direction_of, has_neighbor_steps
from ..map.step_cost cimport cost_of_step, cost_over
from ..map.view cimport DEAD_END, View, is_open, neighborhood_in

# Whether a step, in walking order, lies on a cheapest path. Both cells are on the map.
ctypedef bint (*IsTight)(
    void* context, Py_ssize_t from_cell, Py_ssize_t to_cell, int direction
) noexcept nogil

cdef enum:
    NOT_A_STEP = -1  # in place of the direction of a link
    LISTED_RISES = 8  # a field knows whether a walker's step is tight for the rises from -4 to 3


cdef struct Ground:
    View view
    # Whether the view's neighbourhoods tell all: from a cell that is neither ROUGH nor
    # IRREGULAR, a legal step costs its length times that cell's cost.
    bint plain
    bint all_even  # whether every legal step costs its length times the map's one cost
    IsTight is_tight  # NULL if the map is to be asked
    void* context


cdef struct Stretch:  # equal steps in a row
    int direction
    int count


cdef struct Path:
    XY* cells
    Py_ssize_t count
    Py_ssize_t priced  # how many of its first cells still have the running costs that they had


cdef inline Ground ground_in(View view) noexcept nogil:
    cdef const Map* map = view.map
    cdef bint flat = not wraps(map) and not map.lengths.row_stride and not map.rules.has_z
    cdef bint regular = flat and not has_slope(map) and not has_passages(map)
    cdef bint one_cost = 0 < map.cost_range.cheapest == map.cost_range.dearest
    cdef bint all_even = regular and one_cost and view.raised_costs == NULL
    all_even = all_even and has_neighbor_steps(&map.rules)
    return Ground(view, flat and map.rules.plain, all_even, NULL, NULL)


cdef inline int direction_between(const Map* map, XY a, XY b) noexcept nogil:
    """The direction of the step from a to b, or NOT_A_STEP."""
    cdef int d
    if map.rules.plain and not wraps(map):
        d = direction_of(b.x - a.x, b.y - a.y)
        if d < map.rules.count and a.x + map.rules.dx[d] == b.x and a.y + map.rules.dy[d] == b.y:
            return d
        return NOT_A_STEP
    cdef Point start = point_at(&map.rules, a.x, a.y), there
    cdef Point end = nearest_copy(map, point_at(&map.rules, b.x, b.y), start)
    for d in range(map.rules.count):
        there = moved(&map.rules, start, map.rules.dx[d], map.rules.dy[d])
        if there.x == end.x and there.y == end.y:
            if there.z + map.rules.dz[d] == end.z or map.rules.motion == WALKING:
                return d
    return NOT_A_STEP


cdef inline unsigned ways_of(const Map* map, int direction) noexcept nogil:
    """The set of the one or two straight directions that make up a step."""
    cdef int dx = map.rules.dx[direction], dy = map.rules.dy[direction]
    return (dy < 0) << UP | (dy > 0) << DOWN | (dx < 0) << LEFT | (dx > 0) << RIGHT


cdef inline double price_along(const Ground* ground, const XY* step, int direction) noexcept nogil:
    """What a path pays from one of its cells to the next."""
    cdef const Map* map = ground.view.map
    if ground.all_even:
        return cost_over(map.lengths.exact[direction], map.cost_range.cheapest)
    return price_of(ground, cell_index(map, step[0]), cell_index(map, step[1]), direction)


cdef inline double price_of(
    const Ground* ground, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    """What a step costs, or infinity if it is illegal. A field's prices are not known: give 0."""
    if ground.is_tight != NULL:
        return 0
    cdef const Map* map = ground.view.map
    cdef unsigned neighborhood = neighborhood_in(ground.view, a)
    if map.rules.hexagons and not wraps(map) and not has_passages(map):  # no corners to pass
        if neighborhood & DEAD_END or not is_open(ground.view, a) or not is_open(ground.view, b):
            return INFINITY
        return cost_of_step(ground.view, map.lengths.exact, a, b, direction)
    if map.neighborhoods[a] & IRREGULAR:
        return cost_between(ground.view, a, b)
    if neighborhood & DEAD_END or not has_bit(legal_steps(map, neighborhood), direction):
        return INFINITY
    if neighborhood & ROUGH or map.lengths.row_stride:
        return cost_of_step(ground.view, map.lengths.exact, a, b, direction)
    return cost_over(map.lengths.exact[direction], map.costs[a])


cdef inline bint may_step(
    const Ground* ground, Py_ssize_t a, Py_ssize_t b, int direction, double price
) noexcept nogil:
    """Whether a step can stand in for one of that price. A cell off the map is -1."""
    if a < 0 or b < 0:
        return False
    if ground.is_tight != NULL:
        return ground.is_tight(ground.context, a, b, direction)
    return price_of(ground, a, b, direction) == price
