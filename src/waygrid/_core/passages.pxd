# A table of pairs of cells, each with a cost: a map's links, or its blocks.
# The pairs that begin at one cell form a list, sorted so that its order has no history.

from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from .memory cimport copied, resized, zeroed


cdef struct Passage:
    double cost  # negative in a spare entry
    uint32_t cell
    uint32_t other
    uint32_t next  # 0 ends a list, so entry 0 is never used


cdef struct Passages:
    uint32_t* first  # for each cell; NULL until there is a pair
    Passage* entries
    uint32_t count  # of pairs
    uint32_t last  # the highest entry ever used
    uint32_t capacity
    uint32_t spare  # the list of entries that were given up


cdef inline uint32_t first_at(const Passages* table, Py_ssize_t cell) noexcept nogil:
    return table.first[cell] if table.count else 0


cdef inline uint32_t find(const Passages* table, Py_ssize_t cell, Py_ssize_t other) noexcept nogil:
    cdef uint32_t at = first_at(table, cell)
    while at and table.entries[at].other != other:
        at = table.entries[at].next
    return at


cdef inline int make_room(Passages* table, Py_ssize_t cells) except -1:
    """After this, two more pairs fit."""
    if table.first == NULL:
        table.first = <uint32_t*>zeroed(cells, sizeof(uint32_t))
    if table.last + 2 >= table.capacity:
        table.entries = <Passage*>resized(table.entries, 2 * table.capacity + 16, sizeof(Passage))
        table.capacity = 2 * table.capacity + 16
    return 0


cdef inline void put(Passages* table, Py_ssize_t cell, Py_ssize_t other, double cost) noexcept:
    """Add or reprice a pair, for which there is room. A negative cost removes it."""
    cdef uint32_t* slot = &table.first[cell]
    while slot[0] and table.entries[slot[0]].other < other:
        slot = &table.entries[slot[0]].next
    cdef uint32_t at = slot[0]
    if at and table.entries[at].other == other:
        table.entries[at].cost = cost
        if cost < 0:
            slot[0], table.entries[at].next, table.spare = table.entries[at].next, table.spare, at
            table.count -= 1
    elif cost >= 0:
        if table.spare:
            at, table.spare = table.spare, table.entries[table.spare].next
        else:
            at = table.last = table.last + 1
        table.entries[at] = Passage(cost, cell, other, slot[0])
        slot[0] = at
        table.count += 1


cdef inline int copy_into(Passages* empty, const Passages* table, Py_ssize_t cells) except -1:
    if table.count:
        empty.first = <uint32_t*>copied(table.first, cells, sizeof(uint32_t))
        empty.entries = <Passage*>copied(table.entries, table.capacity, sizeof(Passage))
        empty[0] = Passages(
            empty.first, empty.entries, table.count, table.last, table.capacity, table.spare
        )
    return 0


cdef inline void release(Passages* table) noexcept:
    free(table.first)
    free(table.entries)
