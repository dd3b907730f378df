# A table of ordered pairs of cells, each with a cost. It holds a map's links, or its blocks.
#
# The pairs that begin at one cell form a treap: a binary search tree on the second cell, kept
# balanced by being a heap on that cell's hash (Aragon and Seidel, "Randomized Search Trees",
# 1989). So a hub with thousands of links is quick to edit, and its links are always listed in
# the same order, whichever was added first.
#
# The table also counts its costs by their binary exponent. That bounds the least and the greatest
# to within a factor of two, and unlike a running minimum it can forget a pair that is removed.

from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport reserve
from ..base.memory cimport copied, zeroed

cdef enum:
    EXPONENTS = 2048  # that a double can have


cdef struct Passage:
    double cost  # negative in an entry that is not in use
    uint32_t cell
    uint32_t other
    uint32_t children[2]  # with a lower and a higher `other`


cdef struct Passages:
    uint32_t* roots  # for each cell; NULL until there is a pair
    Passage* entries  # 0 stands for "none", so entry 0 is never used
    uint32_t count  # of pairs
    uint32_t last  # the highest entry ever used
    Py_ssize_t capacity
    uint32_t unused  # a list of the entries that were given up, linked by their first child
    uint32_t* by_exponent  # how many of the costs have each
    int lowest_exponent  # these two are set only if there is a pair
    int highest_exponent


cdef inline uint32_t root_at(const Passages* table, Py_ssize_t cell) noexcept nogil:
    """0 if no pair begins at the cell."""
    return table.roots[cell] if table.count else 0


cdef inline uint32_t find(const Passages* table, Py_ssize_t cell, Py_ssize_t other) noexcept nogil:
    """The entry for a pair, or 0."""
    cdef uint32_t at = root_at(table, cell)
    while at and table.entries[at].other != other:
        at = table.entries[at].children[other > table.entries[at].other]
    return at


cdef inline uint32_t find_after(
    const Passages* table, Py_ssize_t cell, Py_ssize_t other
) noexcept nogil:
    """The entry for the cell's next pair in order, or 0. After -1 comes its first."""
    cdef uint32_t at = root_at(table, cell), found = 0
    cdef bint too_low
    while at:
        too_low = table.entries[at].other <= other
        if not too_low:
            found = at
        at = table.entries[at].children[too_low]
    return found


cdef inline double least_cost(const Passages* table) noexcept nogil:
    """No pair costs less than this. The table must have one."""
    return least_with_exponent(table.lowest_exponent)


cdef inline double most_cost(const Passages* table) noexcept nogil:
    """No pair costs more than this. The table must have one."""
    return least_with_exponent(table.highest_exponent + 1)


cdef inline int make_room(Passages* table, Py_ssize_t cell_count, Py_ssize_t count) except -1:
    """Make sure that `count` more pairs fit, so that adding them cannot fail half way."""
    if table.roots == NULL:
        table.roots = <uint32_t*>zeroed(cell_count, sizeof(uint32_t))
    if table.by_exponent == NULL:
        table.by_exponent = <uint32_t*>zeroed(EXPONENTS, sizeof(uint32_t))
    if count >= UINT32_MAX - table.count:
        raise MemoryError("no room for more links or blocks")
    return reserve(&table.entries, &table.capacity, table.count + count + 1, sizeof(Passage))


cdef inline void put(Passages* table, uint32_t cell, uint32_t other, double cost) noexcept:
    """Add a pair, for which there must be room, or change its cost."""
    cdef uint32_t new = find(table, cell, other)
    count_cost(table, cost)
    if new:
        forget_cost(table, table.entries[new].cost)
        table.entries[new].cost = cost
        return
    if table.unused:
        new, table.unused = table.unused, table.entries[table.unused].children[0]
    else:
        new = table.last = table.last + 1
    table.count += 1
    cdef Passage* entry = &table.entries[new]
    entry.cost, entry.cell, entry.other = cost, cell, other

    # Go down to the entry's rank, then split what hangs there between its two children.
    cdef uint32_t* slot = &table.roots[cell]
    while slot[0] and rank_of(table.entries[slot[0]].other) > rank_of(other):
        slot = &table.entries[slot[0]].children[other > table.entries[slot[0]].other]
    cdef uint32_t at = slot[0]
    cdef uint32_t* ends[2]
    cdef int side
    slot[0], ends[0], ends[1] = new, &entry.children[0], &entry.children[1]
    while at:
        side = table.entries[at].other > other
        ends[side][0] = at
        ends[side] = &table.entries[at].children[1 - side]
        at = ends[side][0]
    ends[0][0] = ends[1][0] = 0


cdef inline void remove(Passages* table, uint32_t cell, uint32_t other) noexcept:
    """Remove a pair, if it is there."""
    cdef uint32_t old = find(table, cell, other)
    if not old:
        return
    cdef uint32_t* slot = &table.roots[cell]
    while slot[0] != old:
        slot = &table.entries[slot[0]].children[other > table.entries[slot[0]].other]

    # Merge its two children in its place.
    cdef uint32_t* rest = table.entries[old].children
    cdef int side
    while rest[0] and rest[1]:
        side = rank_of(table.entries[rest[1]].other) > rank_of(table.entries[rest[0]].other)
        slot[0] = rest[side]
        slot = &table.entries[rest[side]].children[1 - side]
        rest[side] = slot[0]
    slot[0] = rest[0] or rest[1]
    table.count -= 1
    forget_cost(table, table.entries[old].cost)
    table.entries[old].cost = -1
    table.entries[old].children[0], table.unused = table.unused, old


cdef inline void count_cost(Passages* table, double cost) noexcept:
    cdef int exponent = exponent_of(cost)
    table.by_exponent[exponent] += 1
    table.lowest_exponent = min(table.lowest_exponent, exponent) if table.count else exponent
    table.highest_exponent = max(table.highest_exponent, exponent) if table.count else exponent


cdef inline void forget_cost(Passages* table, double cost) noexcept:
    table.by_exponent[exponent_of(cost)] -= 1
    while table.count and not table.by_exponent[table.lowest_exponent]:
        table.lowest_exponent += 1
    while table.count and not table.by_exponent[table.highest_exponent]:
        table.highest_exponent -= 1


cdef inline int exponent_of(double cost) noexcept nogil:
    """As it is stored: 0 for a cost of 0, and 1023 for a cost of 1."""
    cdef uint64_t bits
    memcpy(&bits, &cost, sizeof(double))
    return (bits >> 52) % EXPONENTS


cdef inline double least_with_exponent(uint64_t exponent) noexcept nogil:
    cdef uint64_t bits = exponent << 52
    cdef double cost
    memcpy(&cost, &bits, sizeof(double))
    return cost


cdef inline uint32_t rank_of(uint32_t cell) noexcept nogil:
    """Knuth's multiplicative hash, twice, as cells often come in arithmetic progressions."""
    cell *= 2654435769u
    return (cell ^ (cell >> 15)) * 2654435769u


cdef inline int copy_into(Passages* empty, const Passages* table, Py_ssize_t cell_count) except -1:
    if table.count:
        empty.roots = <uint32_t*>copied(table.roots, cell_count, sizeof(uint32_t))
        empty.entries = <Passage*>copied(table.entries, table.capacity, sizeof(Passage))
        empty.by_exponent = <uint32_t*>copied(table.by_exponent, EXPONENTS, sizeof(uint32_t))
        empty.lowest_exponent = table.lowest_exponent
        empty.highest_exponent = table.highest_exponent
        empty.count, empty.last = table.count, table.last
        empty.capacity, empty.unused = table.capacity, table.unused
    return 0


cdef inline void release(Passages* table) noexcept:
    free(table.roots)
    free(table.entries)
    free(table.by_exponent)
