# A range, as in `within`, is counted in steps to the cells that touch, and ignores walls.

from libc.stdint cimport uint32_t

from ..base.memory cimport uninitialized
from .cell_set cimport CellSet, adopt_cells
from .map cimport Box, Map, box_round, position, wraps
from .terrain cimport Terrain


cdef inline Map with_touching_steps(const Map* map) noexcept nogil:
    """A copy whose only edges are those steps. It serves to list candidates, and not to price."""
    cdef Map copy = map[0]
    cdef int d
    copy.links.count, copy.rules.count = 0, map.rules.touching_count
    for d in range(copy.rules.count):
        copy.rules.dx[d], copy.rules.dy[d] = map.rules.touching[d][0], map.rules.touching[d][1]
    return copy


cdef inline bint has_plain_ranges(const Map* map) noexcept nogil:
    return map.rules.plain and not wraps(map)


cdef inline CellSet plain_range(Terrain terrain, Py_ssize_t centre, Py_ssize_t reach):
    """A square or a diamond, which needs no search."""
    cdef const Map* map = &terrain.map
    cdef Py_ssize_t centre_x, centre_y, x, y, half, count = 0
    reach = min(reach, map.width + map.height)
    cdef Box box = box_round(map, centre, reach)
    cdef size_t most = (box.right - box.left + 1) * (box.bottom - box.top + 1)
    cdef uint32_t* found = <uint32_t*>uninitialized(most, sizeof(uint32_t))
    centre_x, centre_y = position(map, centre)
    for y in range(box.top, box.bottom + 1):
        half = reach if map.rules.count == 8 else reach - abs(y - centre_y)
        for x in range(max(centre_x - half, 0), min(centre_x + half + 1, map.width)):
            found[count] = y * map.width + x
            count += 1
    return adopt_cells(terrain, found, count)
