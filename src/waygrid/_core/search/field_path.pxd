# Makes the route that a field gives for one cell, from that cell's chain of parents.
#
# The chain is one of the cheapest paths, and is then straightened like any route. A field may have
# outlived its map, so the steps to choose from are the tight ones that the field itself knows.

from libc.math cimport fabs
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from ..geometry.straighten cimport LINE, straighten_along_tight_steps
from ..map.map cimport XY, Map, position
from .result cimport FOUND, Result, new_result


cdef struct Lookup:  # into either kind of tree
    void* tree
    double (*cost)(void* tree, Py_ssize_t cell) noexcept nogil
    # The directions of the tight steps between a cell and the cells nearer its root, each as it is
    # walked. It is NULL for a tree that does not know them.
    uint64_t (*ways)(void* tree, Py_ssize_t cell) noexcept nogil
    bint to_root  # whether routes lead to the roots, and not from them


cdef inline int bytes_for_ways(const Map* map) noexcept nogil:
    """A tree that lists its ways has this many bytes for each cell, with a bit for each step."""
    return (map.rules.count + 7) // 8


cdef inline void write_ways(uint8_t* listed, int size, uint64_t ways) noexcept nogil:
    cdef int i
    for i in range(size):
        listed[i] = <uint8_t>(ways >> 8 * i)


cdef inline uint64_t read_ways(const uint8_t* listed, int size) noexcept nogil:
    cdef uint64_t ways = 0
    cdef int i
    for i in range(size):
        ways |= <uint64_t>listed[i] << 8 * i
    return ways


cdef inline Result result_along(
    const Map* map, Lookup* lookup, bytearray chain, long long expanded, unsigned long long version
):
    """`chain` is uint32 cells, the root last. Of the map, only the size and the rule are read."""
    cdef const uint32_t* cells = <uint32_t*><char*>chain
    cdef Py_ssize_t count = len(chain) // sizeof(uint32_t), i
    cdef Result result = new_result(FOUND, "dijkstra", expanded, version)
    cdef XY* path = NULL
    cdef double* running_costs = NULL
    result.make_room(count, &path, &running_costs)
    for i in range(count):
        path[i].x, path[i].y = position(map, cells[i if lookup.to_root else count - 1 - i])
    if lookup.ways != NULL:
        straighten_along_tight_steps(map, is_tight, lookup, path, count, LINE)

    cdef double first = lookup.cost(lookup.tree, path[0].y * map.width + path[0].x)
    for i in range(count):
        running_costs[i] = fabs(lookup.cost(lookup.tree, path[i].y * map.width + path[i].x) - first)
    result.cost = running_costs[count - 1]
    return result


cdef inline bint is_tight(
    void* context, Py_ssize_t from_cell, Py_ssize_t to_cell, int direction
) noexcept nogil:
    cdef const Lookup* lookup = <Lookup*>context
    return lookup.ways(lookup.tree, from_cell if lookup.to_root else to_cell) >> direction & 1
