# A range, as in `within`, is counted in steps to the cells that touch, and ignores walls. Under
# a flat rule it stays on one floor.

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from ..base.memory cimport uninitialized
from .cell_set cimport CellSet, adopt_cells
from .lattice cimport Point, extent_of, point_at, point_of
from .map cimport Box, Map, box_round, on_map, position, wraps
from .move_tables cimport LEVEL, Rules, has_neighbor_steps
from .terrain cimport Terrain
from .view cimport View, is_open


cdef inline Map with_touching_steps(const Map* map) noexcept nogil:
    """A copy whose only edges are those steps. It serves to list candidates, and not to price."""
    cdef Map copy = map[0]
    cdef int d
    copy.links.count, copy.rules.count, copy.rules.motion = 0, map.rules.touching_count, LEVEL
    copy.rules.has_z = map.rules.floor_count > 0  # so that no step enters the rows between floors
    for d in range(copy.rules.count):
        copy.rules.dx[d], copy.rules.dy[d] = map.rules.touching[d][0], map.rules.touching[d][1]
        copy.rules.dz[d] = map.rules.touching[d][2]
        copy.offset[d] = copy.rules.dy[d] * map.width + copy.rules.dx[d]
    return copy


cdef inline bint has_plain_ranges(const Map* map) noexcept nogil:
    return (has_neighbor_steps(&map.rules) or map.rules.motion != LEVEL) and not wraps(map)


cdef inline Py_ssize_t steps_apart(const Rules* rules, Point a, Point b) noexcept nogil:
    """With plain ranges."""
    cdef Py_ssize_t dx = llabs(b.x - a.x), dy = llabs(b.y - a.y), dz = llabs(b.z - a.z)
    if rules.hexagons:  # a step goes 2 along the doubled axis, or 1 along each
        return max(dy if rules.double_x else dx, (dx + dy) // 2)
    if rules.touching_count == 18:  # a step goes along one axis or two
        return max(dx, dy, dz, (dx + dy + dz + 1) // 2)
    return max(dx, dy, dz) if rules.touching_count >= 8 else dx + dy + dz


cdef inline Box box_on_floor(const Map* map, Py_ssize_t cell, Py_ssize_t reach) noexcept nogil:
    """The same as `box_round`, but in a volume it ends with the cell's floor."""
    cdef Box box = box_round(map, cell, reach)
    cdef Py_ssize_t first_row
    if map.rules.floor_count:
        first_row = cell // map.per_floor * map.rules.floor_pitch
        box.top = max(box.top, first_row)
        box.bottom = min(box.bottom, first_row + map.rules.floor_rows - 1)
    return box


cdef inline CellSet plain_range(Terrain terrain, Py_ssize_t centre, Py_ssize_t reach):
    """A square, a diamond, a hexagon or their like in a volume, which needs no search."""
    cdef const Map* map = &terrain.map
    cdef Point middle = point_of(map, centre)
    cdef Box box = box_on_floor(map, centre, min(reach, map.width + map.height))
    cdef Py_ssize_t down = min(reach, middle.z), up = min(reach, extent_of(map).z - 1 - middle.z)
    cdef size_t most = (box.right - box.left + 1) * (box.bottom - box.top + 1) * (down + 1 + up)
    cdef uint32_t* found = <uint32_t*>uninitialized(most, sizeof(uint32_t))
    cdef Py_ssize_t count = 0, pitch = map.rules.floor_pitch, x, y, dz
    for dz in range(-down, up + 1):
        for y in range(box.top + dz * pitch, box.bottom + dz * pitch + 1):
            for x in range(box.left, box.right + 1):
                found[count] = y * map.width + x
                count += steps_apart(&map.rules, middle, point_at(&map.rules, x, y)) <= reach
    return adopt_cells(terrain, found, count)


cdef inline list nearest_open(View view, Py_ssize_t cell, Py_ssize_t reach):
    """Under a flat rule on squares that do not wrap, the nearest open cells in range."""
    cdef const Map* map = view.map
    cdef Py_ssize_t own_x, own_y, x, y, radius = 1, square, steps, least = PY_SSIZE_T_MAX
    cdef list nearest = []
    own_x, own_y = position(map, cell)
    reach = min(reach, map.width + map.height)
    cdef Box box = box_on_floor(map, cell, reach)
    # Each round looks at one more square ring, until none can be as near as what is found.
    while radius <= reach and radius * radius <= least:
        for y in range(max(own_y - radius, box.top), min(own_y + radius, box.bottom) + 1):
            x = own_x - radius
            while x <= own_x + radius:
                square = (x - own_x) * (x - own_x) + (y - own_y) * (y - own_y)
                steps = steps_apart(&map.rules, Point(own_x, own_y, 0), Point(x, y, 0))
                if square <= least and steps <= reach and on_map(map, x, y):
                    if is_open(view, y * map.width + x):
                        if square < least:
                            nearest, least = [], square
                        nearest.append(y * map.width + x)
                x += 1 if abs(y - own_y) == radius else 2 * radius
        radius += 1
    return sorted(nearest)
