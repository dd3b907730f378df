# Where a step leads, on any layout and across wrapped edges.
#
# On a hexagonal or staggered map every other row is shoved half a cell, so what a step adds to
# x depends on the row. In "doubled coordinates", which count x in half cells, the centres form
# a regular lattice, and a step is the same from every cell. Likewise for shoved columns. A
# `Point` is in these coordinates. On square cells it is just (x, y). Its z is 0 unless the map
# `has_z`.

from libc.stdint cimport uint32_t

from .map cimport Map, position
from .move_tables cimport Rules


cdef struct Point:
    Py_ssize_t x
    Py_ssize_t y
    Py_ssize_t z


cdef struct Bounds:  # a box of points, with its faces included
    Py_ssize_t left
    Py_ssize_t top
    Py_ssize_t right
    Py_ssize_t bottom
    Py_ssize_t lowest  # z
    Py_ssize_t highest


cdef struct Nearby:  # lists the cells of a box: see `nearby_cells`
    Bounds box
    Point at


cdef struct Ray:  # the cells that one step leads to, when it is taken again and again
    Point start
    Point step


cdef inline Point point_at(const Rules* rules, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """That of the cell in a column and a row of the map."""
    cdef Py_ssize_t z = 0
    if rules.has_z:
        z = <uint32_t>y // <uint32_t>rules.floor_pitch
        y -= z * rules.floor_pitch
    if rules.double_x:
        return Point(2 * x + ((y & 1) == rules.shoved), y, z)
    if rules.double_y:
        return Point(x, 2 * y + ((x & 1) == rules.shoved), z)
    return Point(x, y, z)


cdef inline Point point_of(const Map* map, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t x, y
    x, y = position(map, cell)
    return point_at(&map.rules, x, y)


cdef inline Point extent_of(const Map* map) noexcept nogil:
    """The map's size in doubled coordinates."""
    cdef const Rules* rules = &map.rules
    if rules.has_z:
        return Point(
            map.width << rules.double_x, rules.floor_rows << rules.double_y, rules.floor_count
        )
    return Point(map.width << rules.double_x, map.height << rules.double_y, 1)


cdef inline Point shifted(Point at, Py_ssize_t dx, Py_ssize_t dy, Py_ssize_t dz) noexcept nogil:
    return Point(at.x + dx, at.y + dy, at.z + dz)


cdef inline Bounds bounds_at(Point at) noexcept nogil:
    return Bounds(at.x, at.y, at.x, at.y, at.z, at.z)


cdef inline bint holds(const Bounds* box, Point at) noexcept nogil:
    cdef bint in_plan = box.left <= at.x <= box.right and box.top <= at.y <= box.bottom
    return in_plan and box.lowest <= at.z <= box.highest


cdef inline Bounds hull(Bounds a, Bounds b) noexcept nogil:
    return Bounds(
        min(a.left, b.left),
        min(a.top, b.top),
        max(a.right, b.right),
        max(a.bottom, b.bottom),
        min(a.lowest, b.lowest),
        max(a.highest, b.highest),
    )


cdef inline Point moved(const Rules* rules, Point at, Py_ssize_t u, Py_ssize_t v) noexcept nogil:
    """Go `u` steps along the lattice's first axis, and `v` along its second."""
    return Point(
        at.x + u * rules.axes[0][0] + v * rules.axes[1][0],
        at.y + u * rules.axes[0][1] + v * rules.axes[1][1],
        at.z,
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
    if x < 0 or y < 0 or <size_t>at.z >= <size_t>extent.z:
        return -1
    return at.z * map.per_floor + (y >> rules.double_y) * map.width + (x >> rules.double_x)


cdef inline bint is_inner(const Map* map, Point at) noexcept nogil:
    """Whether a cell is on a flat map of squares, and no step from it leaves the map or wraps."""
    if map.rules.double_x or map.rules.double_y or map.rules.has_z:
        return False
    return map.reach <= min(at.x, at.y, map.width - 1 - at.x, map.height - 1 - at.y)


cdef inline Nearby nearby_cells(
    const Map* map, Py_ssize_t cell, Py_ssize_t reach, Py_ssize_t z_reach
) noexcept nogil:
    """Begin to list the cells that are so near to one, across wrapped edges too. With a `reach`,
    the cells must be square."""
    cdef Point centre = point_of(map, cell), first = shifted(centre, -reach, -reach, -z_reach)
    return Nearby(hull(bounds_at(first), bounds_at(shifted(centre, reach, reach, z_reach))), first)


cdef inline Py_ssize_t next_nearby(const Map* map, Nearby* nearby) noexcept nogil:
    """The next of them, or -1 at the end."""
    cdef const Bounds* box = &nearby.box
    cdef Point* at = &nearby.at
    cdef Py_ssize_t cell = -1
    while cell < 0 and at.z <= box.highest:
        cell, at.x = cell_at(map, at[0]), at.x + 1
        if at.x > box.right:
            at.x, at.y = box.left, at.y + 1
        if at.y > box.bottom:
            at.y, at.z = box.top, at.z + 1
    return cell


cdef inline Ray ray_from(const Map* map, Py_ssize_t cell, int direction) noexcept nogil:
    cdef int u = map.rules.dx[direction], v = map.rules.dy[direction]
    return Ray(point_of(map, cell), moved(&map.rules, Point(0, 0, map.rules.dz[direction]), u, v))


cdef inline Py_ssize_t cell_along(const Map* map, Ray ray, Py_ssize_t steps) noexcept nogil:
    """The cell that is so many steps along, or -1."""
    cdef Point step = ray.step
    return cell_at(map, shifted(ray.start, steps * step.x, steps * step.y, steps * step.z))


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
