# The closed set of hybrid A*: which node has claimed each bin of poses. Bins have no bounds and
# come in several sizes, so this is a hash table with linear probing. A slot has the high bits of a
# bin's hash, and the node in its low bits. If two bins share those bits, one is never expanded.

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from ..base.array cimport raise_out_of_memory

cdef enum:
    NODE_BITS = 22
    MOST_NODES = (1 << NODE_BITS) - 1
    UNCLAIMED = -1
    FIRST_BITS = 12


cdef struct Bins:
    uint64_t* slots  # 0 where empty, as a slot holds its node plus 1
    int bits  # there are 2 ** bits slots; 0 before the first claim
    Py_ssize_t count


cdef inline Py_ssize_t owner_of(const Bins* bins, uint64_t hash) noexcept nogil:
    """The node that has claimed a bin, or UNCLAIMED."""
    return <Py_ssize_t>(slot_of(bins, hash)[0] & MOST_NODES) - 1 if bins.bits else UNCLAIMED


cdef inline int claim(Bins* bins, uint64_t hash, Py_ssize_t node) except -1 nogil:
    if 2 * (bins.count + 1) > <Py_ssize_t>1 << bins.bits:
        grow(bins)
    cdef uint64_t* slot = slot_of(bins, hash)
    bins.count += not slot[0]
    slot[0] = hash >> NODE_BITS << NODE_BITS | <uint64_t>(node + 1)
    return 0


cdef inline void release_bins(Bins* bins) noexcept nogil:
    free(bins.slots)


cdef inline uint64_t* slot_of(const Bins* bins, uint64_t hash) noexcept nogil:
    cdef size_t at = hash >> (64 - bins.bits)
    while bins.slots[at] and (bins.slots[at] ^ hash) >> NODE_BITS:
        at = (at + 1) & ((<size_t>1 << bins.bits) - 1)
    return &bins.slots[at]


cdef inline int grow(Bins* bins) except -1 nogil:
    cdef Bins larger = Bins(NULL, max(bins.bits + 1, FIRST_BITS), bins.count)
    cdef size_t i
    larger.slots = <uint64_t*>calloc(<size_t>1 << larger.bits, sizeof(uint64_t))
    if larger.slots == NULL:
        return raise_out_of_memory()
    for i in range(<size_t>1 << bins.bits if bins.bits else 0):
        if bins.slots[i]:
            slot_of(&larger, bins.slots[i])[0] = bins.slots[i]
    release_bins(bins)
    bins[0] = larger
    return 0
