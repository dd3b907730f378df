# Gives each cell that a search meets the next free node, and finds that node again.
#
# Jumps land on few cells, far apart. With a node for every cell, each landing would wait for a
# page of memory of its own. Numbered in turn, the nodes lie side by side.

from libc.stdint cimport uint32_t
from libc.string cimport memset

cdef enum:
    FIRST_BITS = 10


cdef struct Directory:
    uint32_t* cells  # of each node; NULL if every cell has its own node
    uint32_t count
    uint32_t* table  # a hash table of nodes, each plus 1, with linear probing
    int bits  # it has 2 ** bits places in use
    int max_bits


cdef inline void empty(Directory* directory, int bits) noexcept nogil:
    directory.bits = min(bits, directory.max_bits)
    memset(directory.table, 0, sizeof(uint32_t) << directory.bits)


cdef inline uint32_t* place_of(const Directory* directory, uint32_t cell) noexcept nogil:
    """The place that has the cell's node, or the free one where it belongs."""
    cdef uint32_t at = <uint32_t>(cell * 2654435769u) >> (32 - directory.bits)  # Knuth's hash
    while directory.table[at] and directory.cells[directory.table[at] - 1] != cell:
        at = (at + 1) & ((1u << directory.bits) - 1)
    return &directory.table[at]


cdef inline Py_ssize_t node_for(Directory* directory, Py_ssize_t cell) noexcept nogil:
    if directory.cells == NULL:
        return cell
    cdef uint32_t* place = place_of(directory, cell)
    cdef uint32_t node
    if place[0]:
        return place[0] - 1
    directory.cells[directory.count] = cell
    directory.count = place[0] = directory.count + 1
    if directory.count >> (directory.bits - 2) and directory.bits < directory.max_bits:
        empty(directory, directory.bits + 2)
        for node in range(directory.count):
            place_of(directory, directory.cells[node])[0] = node + 1
    return directory.count - 1
