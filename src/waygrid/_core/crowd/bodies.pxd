# A unit's body: a square of `graph.size` cells a side, which is placed by its top left cell. Its
# graph is that of `Grid.for_size`.
#
#     for i in range(area_of(graph)):
#         ... part_of(graph, cell, i) ...

from ..map.lattice cimport Point, cell_at, extent_of, point_of
from ..map.map cimport Map
from .graph cimport Cell, Graph


cdef inline int area_of(const Graph* graph) noexcept nogil:
    return graph.size * graph.size


cdef inline Cell part_of(const Graph* graph, Cell cell, int i) noexcept nogil:
    """One cell of a body, counting in reading order."""
    if i == 0:
        return cell
    cdef Point corner = point_of(graph.map, cell)
    cdef Point at = Point(corner.x + i % graph.size, corner.y + i // graph.size, corner.z)
    cdef Py_ssize_t part = cell_at(graph.map, at)
    return cell if part < 0 else part  # an edit of a grid from `for_size` can open its rim


cdef inline Cell shifted(const Map* map, Cell cell, Cell start, Cell end) noexcept nogil:
    """Where a square cell goes if it moves as from `start` to `end`; -1 if that is off the map."""
    cdef Point at = point_of(map, cell), a = point_of(map, start), b = point_of(map, end)
    return cell_at(map, Point(at.x + b.x - a.x, at.y + b.y - a.y, at.z + b.z - a.z))


cdef inline bint overlap(const Graph* first, Cell a, const Graph* second, Cell b) noexcept nogil:
    """Whether two bodies share a cell."""
    cdef const Map* map = first.map
    if first.size == 1 and second.size == 1:
        return a == b
    cdef Point p = point_of(map, a), q = point_of(map, b), extent = extent_of(map)
    return (
        p.z == q.z
        and spans_overlap(q.x - p.x, first.size, second.size, extent.x * map.rules.wrap_x)
        and spans_overlap(q.y - p.y, first.size, second.size, extent.y * map.rules.wrap_y)
    )


cdef inline bint spans_overlap(
    Py_ssize_t offset, int first, int second, Py_ssize_t period
) noexcept nogil:
    """The second span begins `offset` after the first. `period` is 0 on an axis that has ends."""
    if not period:
        return -second < offset < first
    offset = (offset + period) % period
    return offset < first or period - offset < second
