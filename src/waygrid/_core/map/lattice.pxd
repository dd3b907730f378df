# Where a step leads, on any layout and across wrapped edges.
#
# On a hexagonal or staggered map every other row is shoved half a cell, so what a step adds to
# x depends on the row. In "doubled coordinates", which count x in half cells, the centres form
# a regular lattice, and a step is the same from every cell. Likewise for shoved columns. A
# `Point` is in these coordinates. On square cells it is just (x, y).

from .map cimport Map, position
from .move_tables cimport Rules


cdef struct Point:
    Py_ssize_t x
    Py_ssize_t y


cdef struct Ray:  # the cells that one step leads to, when it is taken again and again
    Point start
    Point step


cdef inline Point point_at(const Rules* rules, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    if rules.double_x:
        return Point(2 * x + ((y & 1) == rules.shoved), y)
    if rules.double_y:
        return Point(x, 2 * y + ((x & 1) == rules.shoved))
    return Point(x, y)


cdef inline Point point_of(const Map* map, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t x, y
    x, y = position(map, cell)
    return point_at(&map.rules, x, y)


cdef inline Point extent_of(const Map* map) noexcept nogil:
    """The map's width and height in doubled coordinates."""
    return Point(map.width << map.rules.double_x, map.height << map.rules.double_y)


cdef inline Point moved(const Rules* rules, Point at, Py_ssize_t u, Py_ssize_t v) noexcept nogil:
    """Go `u` steps along the lattice's first axis, and `v` along its second."""
    return Point(
        at.x + u * rules.axes[0][0] + v * rules.axes[1][0],
        at.y + u * rules.axes[0][1] + v * rules.axes[1][1],
    )


cdef inline (Py_ssize_t, Py_ssize_t) steps_between(
    const Rules* rules, Point a, Point b
) noexcept nogil:
    """The `u` and `v` with which `moved` leads from a to b."""
    cdef Py_ssize_t dx = b.x - a.x, dy = b.y - a.y
    cdef Py_ssize_t area = rules.axes[0][0] * rules.axes[1][1] - rules.axes[0][1] * rules.axes[1][0]
    return (
        (dx * rules.axes[1][1] - dy * rules.axes[1][0]) // area,
        (dy * rules.axes[0][0] - dx * rules.axes[0][1]) // area,
    )


cdef inline Py_ssize_t cell_at(const Map* map, Point at) noexcept nogil:
    """The cell at a point, or -1 if the point is off the map."""
    cdef const Rules* rules = &map.rules
    cdef Point extent = extent_of(map)
    cdef Py_ssize_t x = wrapped(at.x, extent.x, rules.wrap_x)
    cdef Py_ssize_t y = wrapped(at.y, extent.y, rules.wrap_y)
    return -1 if x < 0 or y < 0 else (y >> rules.double_y) * map.width + (x >> rules.double_x)


cdef inline bint is_inner(const Map* map, Point at) noexcept nogil:
    """Whether a cell is on a map of squares, and no step from it leaves the map or wraps."""
    if map.rules.double_x or map.rules.double_y:
        return False
    return map.reach <= min(at.x, at.y, map.width - 1 - at.x, map.height - 1 - at.y)


cdef inline Ray ray_from(const Map* map, Py_ssize_t cell, int direction) noexcept nogil:
    cdef int u = map.rules.dx[direction], v = map.rules.dy[direction]
    return Ray(point_of(map, cell), moved(&map.rules, Point(0, 0), u, v))


cdef inline Py_ssize_t cell_along(const Map* map, Ray ray, Py_ssize_t steps) noexcept nogil:
    """The cell that is so many steps along, or -1."""
    return cell_at(map, Point(ray.start.x + steps * ray.step.x, ray.start.y + steps * ray.step.y))


cdef inline Py_ssize_t longest_run(const Map* map) noexcept nogil:
    """More steps than it takes to cross the map in any one direction."""
    return map.width + map.height


cdef inline bint is_black(const Map* map, Py_ssize_t cell) noexcept nogil:
    """Its colour on a chessboard."""
    cdef Py_ssize_t x, y
    x, y = position(map, cell)
    return (x + y) & 1


cdef inline Py_ssize_t wrapped(Py_ssize_t at, Py_ssize_t size, bint wraps) noexcept nogil:
    if 0 <= at < size:
        return at
    return (at % size + size) % size if wraps else -1


cdef inline Point nearest_copy(const Map* map, Point of, Point to) noexcept nogil:
    """On a wrapped map many points stand for one cell. This is the one nearest `to`."""
    cdef Point extent = extent_of(map)
    if map.rules.wrap_x:
        of.x += extent.x * ((2 * (to.x - of.x) > extent.x) - (2 * (of.x - to.x) > extent.x))
    if map.rules.wrap_y:
        of.y += extent.y * ((2 * (to.y - of.y) > extent.y) - (2 * (of.y - to.y) > extent.y))
    return of
