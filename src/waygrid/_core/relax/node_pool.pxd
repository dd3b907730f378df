# A node pool: gives each cell that a search meets the next unused node, and finds it again.
#
# Jumps land on few cells, far apart. With a node for every cell, each landing would wait for a
# page of memory of its own. Numbered in turn, the nodes lie side by side.

from libc.stdint cimport uint32_t
from libc.string cimport memset

from ..base.owner cimport Owner
from .node cimport Node

cdef enum:
    FIRST_BITS = 10


cdef struct NodePool:
    uint32_t* cells  # of each node; NULL if there is no pool, and every cell has its own node
    Node* nodes
    uint32_t count
    uint32_t* table  # a hash table with linear probing. A slot holds a node plus 1, or 0
    int bits  # 2 ** bits slots are in use
    int max_bits


cdef inline int allocate_pool(NodePool* pool, Owner owner, size_t size) except -1:
    """Its three arrays are one block, of which only the part that a search uses takes memory."""
    pool.max_bits = int(size + size // 2 + 2).bit_length()  # so it is at most two thirds full
    cdef size_t words = size * (sizeof(Node) // sizeof(uint32_t) + 1) + (<size_t>1 << pool.max_bits)
    pool.nodes = <Node*>owner.empty(words, sizeof(uint32_t))
    pool.cells = <uint32_t*>(pool.nodes + size)
    pool.table = pool.cells + size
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
    cdef bint quarter_full = pool.count >> (pool.bits - 2)
    if quarter_full and pool.bits < pool.max_bits:
        grow_table(pool)
    return pool.count - 1


cdef inline uint32_t* slot_of(const NodePool* pool, uint32_t cell) noexcept nogil:
    """The slot that holds the cell's node, or the empty one where it belongs."""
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
    pool.bits = min(bits, pool.max_bits)
    memset(pool.table, 0, sizeof(uint32_t) << pool.bits)
