# The length of the shortest path to a set of cells if there were no walls. Times the cost of the
# cheapest cell, this is the classic heuristic: Manhattan distance for 4 moves, octile distance
# for 8, and their like for any other steps.

from libc.math cimport INFINITY

from ..base.bits cimport larger, smaller
from ..map.cell_set cimport Cover
from ..map.lattice cimport Bounds, Point, extent_of, point_at
from ..map.map cimport Map
from ..map.move_tables cimport StepLengths


cdef inline double distance_to(
    const Map* map, const Cover* cover, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    """The distance from (x, y) to the nearest of some boxes."""
    cdef Point at = point_at(&map.rules, x, y), extent = extent_of(map)
    cdef const Bounds* box
    cdef Py_ssize_t dx, dy, dz, i
    cdef double nearest = INFINITY
    for i in range(cover.box_count):
        box = &cover.boxes[i]
        dx = gap(at.x, box.left, box.right, extent.x if map.rules.wrap_x else 0)
        dy = gap(at.y, box.top, box.bottom, extent.y if map.rules.wrap_y else 0)
        dz = gap(at.z, box.lowest, box.highest, 0) if map.rules.has_z else 0
        nearest = smaller(nearest, length_across(map, dx, dy, dz))
    return nearest


cdef inline double distance_between(const Map* map, Bounds a, Bounds b) noexcept nogil:
    """The distance between the nearest points of two boxes."""
    cdef Point extent = extent_of(map)
    b.right, b.bottom = b.right + (a.right - a.left), b.bottom + (a.bottom - a.top)
    return length_across(
        map,
        gap(a.right, b.left, b.right, extent.x if map.rules.wrap_x else 0),
        gap(a.bottom, b.top, b.bottom, extent.y if map.rules.wrap_y else 0),
        max(b.lowest - a.highest, a.lowest - b.highest, 0),
    )


cdef inline Py_ssize_t gap(
    Py_ssize_t at, Py_ssize_t low, Py_ssize_t high, Py_ssize_t period
) noexcept nogil:
    """How far a coordinate lies outside a range. `period` is 0 on an axis that does not wrap."""
    cdef Py_ssize_t direct = max(low - at, at - high, 0)
    return min(direct, period - (high - low) - direct) if period and direct else direct


cdef inline double length_across(const Map* map, double dx, double dy, double dz) noexcept nogil:
    """The same as `length_of`, but if the map `has_z`, each facet has a price for z too."""
    if not map.rules.has_z:
        return length_of(&map.lengths, dx, dy)
    cdef const double* prices
    cdef double length = 0
    cdef int i
    for i in range(map.lengths.facet_count):
        prices = map.lengths.facets[i]
        length = larger(length, dx * prices[0] + dy * prices[1] + dz * prices[2])
    return length


cdef inline double length_of(const StepLengths* lengths, double dx, double dy) noexcept nogil:
    """No path that goes (dx, dy) is shorter than this.

    For steps other than the usual ones, each facet is a price for x and one for y at which no
    step comes to more than its length. See `_facets` in _map/move_tables.py.
    """
    if lengths.octile:
        return octile(dx, dy, lengths.along, lengths.across)
    cdef double length = 0
    cdef int i
    for i in range(lengths.facet_count):
        length = larger(length, dx * lengths.facets[i][0] + dy * lengths.facets[i][1])
    return length


cdef inline double octile(double dx, double dy, double along, double across) noexcept nogil:
    """Each cell along the longer axis adds `along`, and along the shorter one `across`."""
    return larger(dx, dy) * along + smaller(dx, dy) * across
