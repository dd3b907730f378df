# The steps of a walker under gravity. It stands in an open cell with a wall below it, and fills
# `body_height` cells. A step goes to a neighbouring column, up to `climb` higher or `drop` lower.
# Both columns must be open from the walker's feet in each to its head at the higher end. A diagonal
# step also needs room for the body at that height in the two columns that it passes.
#
# The steps of one direction may end on several floors. They are listed a floor at a time: first the
# level ones, then downwards, and then upwards. A step that is legal one way has room the other way
# too, so a backward search only exchanges `climb` and `drop`.

from libc.stdlib cimport llabs

from .layers cimport ALL_OPEN, is_in_volume, layer_at
from .line cimport CLEAR, CORNER, WALL, Obstacle
from .map cimport OPEN_CENTRE, OPEN_NEIGHBORS, Map, legal_steps
from .move_tables cimport Rules
from .passages cimport find
from .view cimport View, is_column_open


cdef struct Landing:
    int rise  # from the cell whose edges are listed to their other ends
    unsigned falling  # the directions in which the walker has yet to land, on its way down


cdef inline Obstacle obstacle_to_walk(
    View view, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    """The definition, for a step between two cells in which the walker can stand."""
    cdef const Map* map = view.map
    cdef Py_ssize_t rise = (b - a - map.offset[direction]) // map.per_floor, side, i
    cdef Py_ssize_t dx = map.rules.dx[direction], dy = map.rules.dy[direction] * map.width
    if not is_column_open(view, a if rise > 0 else b, llabs(rise) + map.rules.body_height):
        return WALL
    if not (dx and dy):
        return CLEAR
    for i in range(2):
        side = a + (dy if i else dx) + max(rise, 0) * map.per_floor
        if not is_column_open(view, side, map.rules.body_height):
            return CORNER
        if find(&map.blocks, a, side) or find(&map.blocks, side, b):
            return CORNER
    return CLEAR


cdef inline bint next_rise(
    const Rules* rules, Py_ssize_t z, bint backward, Landing* landing
) noexcept nogil:
    """Come to the next floor on which a step from floor z may end. False at the end."""
    if landing.rise <= 0 and -landing.rise < min(most_down(rules, backward), z):
        landing.rise -= 1
        return True
    if max(landing.rise, 0) >= min(most_down(rules, not backward), rules.floor_count - 1 - z):
        return False
    landing.rise = max(landing.rise, 0) + 1
    return True


# The fast path, where no passage is near. A layer has a bit for each of the eight columns round the
# walker, so all the directions are tried at once.

cdef inline unsigned first_landings(
    View view, Py_ssize_t cell, bint backward, Landing* landing
) noexcept nogil:
    """The directions of the legal steps to the first floor that has any; 0 if none has."""
    landing[0] = Landing(0, ways_past(view, cell))
    return land(view, cell, landing) or next_landings(view, cell, backward, landing)


cdef inline unsigned next_landings(
    View view, Py_ssize_t cell, bint backward, Landing* landing
) noexcept nogil:
    """The same for the next floor."""
    cdef const Map* map = view.map
    cdef Py_ssize_t feet
    cdef unsigned found
    while landing.falling and -landing.rise < most_down(&map.rules, backward):
        landing.rise -= 1
        if found := land(view, cell + landing.rise * map.per_floor, landing):
            return found
    landing[0] = Landing(max(landing.rise, 0), 0)
    while landing.rise < most_down(&map.rules, not backward):
        landing.rise += 1
        feet = cell + landing.rise * map.per_floor
        if not is_in_volume(map, feet) or not has_head_room(view, feet):
            break
        if found := ~map.neighborhoods[feet - map.per_floor] & OPEN_NEIGHBORS:
            if found := found & ways_past(view, feet):
                return found
    return 0


cdef inline unsigned ways_past(View view, Py_ssize_t feet) noexcept nogil:
    """The directions in which the body has room, with its feet on the floor of this cell."""
    cdef const Map* map = view.map
    cdef unsigned room = layer_at(view, feet, 0)
    cdef int i
    for i in range(1, map.rules.body_height):
        room &= layer_at(view, feet + i * map.per_floor, ALL_OPEN)
    return legal_steps(map, room)


cdef inline unsigned land(View view, Py_ssize_t feet, Landing* landing) noexcept nogil:
    """Of the directions in which the walker is falling, those that have a wall below this floor.
    It falls on in those that have neither a wall nor an avoided cell there."""
    cdef Py_ssize_t below = feet - view.map.per_floor
    if below < 0:
        landing.falling = 0
        return 0
    cdef unsigned landed = landing.falling & ~view.map.neighborhoods[below]
    landing.falling &= layer_at(view, below, 0)
    return landed


cdef inline bint has_head_room(View view, Py_ssize_t feet) noexcept nogil:
    cdef Py_ssize_t head = feet + (view.map.rules.body_height - 1) * view.map.per_floor
    return layer_at(view, head, ALL_OPEN) & OPEN_CENTRE != 0


cdef inline int most_down(const Rules* rules, bint backward) noexcept nogil:
    return rules.climb if backward else rules.drop
