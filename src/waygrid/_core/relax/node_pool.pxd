# A node pool: gives each cell that a search meets the next unused node, and finds it again.
#
# Jumps land on few cells, far apart. With a node for every cell, each landing would wait for a
# page of memory of its own. Numbered in turn, the nodes lie side by side.
#
# A hash table finds a cell's node. But a hash scatters cells that are near one another, so a table
# that has outgrown the cache waits for memory at each look-up. A search that lands on a fair share
# of the map therefore goes over to a slot for each cell.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from ..base.owner cimport Owner
from .node cimport Node

cdef enum:
    FIRST_BITS = 10
    BITS_IN_CACHE = 16
    CELLS_PER_SLOT = 16  # with more, to clear a slot for each would take longer than it saves


cdef struct NodePool:
    uint32_t* cells  # of each node; NULL if there is no pool, and every cell has its own node
    Node* nodes
    uint32_t count
    uint32_t* table  # a hash table with linear probing. A slot holds a node plus 1, or 0
    int bits  # 2 ** bits slots are in use; 0 if each cell has its own
    size_t size  # of the map, and so of each array


cdef inline int allocate_pool(NodePool* pool, Owner owner, size_t size) except -1:
    """Its three arrays are one block, of which only the part that a search uses takes memory."""
    pool.nodes = <Node*>owner.empty(size, sizeof(Node) + 2 * sizeof(uint32_t))
    pool.cells = <uint32_t*>(pool.nodes + size)
    pool.table, pool.size = pool.cells + size, size
    return 0


cdef inline void empty_pool(NodePool* pool) noexcept nogil:
    pool.count = 0
    clear_table(pool, FIRST_BITS)


cdef inline Py_ssize_t node_for(NodePool* pool, Py_ssize_t cell) noexcept nogil:
    if pool.cells == NULL:
        return cell
    cdef uint32_t* slot = slot_of(pool, cell)
    if slot[0]:
        return slot[0] - 1
    pool.cells[pool.count], pool.nodes[pool.count].generation = cell, 0
    pool.count = slot[0] = pool.count + 1
    if 4 * <size_t>pool.count == <size_t>1 << pool.bits:  # it is a quarter full
        grow_table(pool)
    return pool.count - 1


cdef inline uint32_t* slot_of(const NodePool* pool, uint32_t cell) noexcept nogil:
    """The slot that holds the cell's node, or the empty one where it belongs."""
    if not pool.bits:
        return &pool.table[cell]
    cdef uint32_t at = <uint32_t>(cell * 2654435769u) >> (32 - pool.bits)  # Knuth's hash
    while pool.table[at] and pool.cells[pool.table[at] - 1] != cell:
        at = (at + 1) & ((1u << pool.bits) - 1)
    return &pool.table[at]


cdef inline void grow_table(NodePool* pool) noexcept nogil:
    cdef uint32_t node
    clear_table(pool, pool.bits + 2)
    for node in range(pool.count):
        slot_of(pool, pool.cells[node])[0] = node + 1


cdef inline void clear_table(NodePool* pool, int bits) noexcept nogil:
    cdef size_t slots = <size_t>1 << bits
    if slots >= pool.size // (CELLS_PER_SLOT if bits > BITS_IN_CACHE else 1):
        bits, slots = 0, pool.size
    pool.bits = bits
    memset(pool.table, 0, slots * sizeof(uint32_t))
