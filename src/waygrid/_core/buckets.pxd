# A ring of buckets, each for a narrow band of priorities and in no order within it (Dial,
# "Shortest-Path Forest with Topological Ordering", 1969). Adding and taking are a few
# instructions each, however many entries wait.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport realloc

from .heap cimport Entry

cdef enum:
    RING = 256


cdef struct Slot:
    Entry entry
    uint32_t next  # 0 ends a list, so slot 0 is never used


cdef struct Buckets:
    Slot* slots
    uint32_t capacity
    uint32_t last  # the highest slot used so far
    uint32_t spare  # the list of slots that were given up
    Py_ssize_t count
    double per_priority  # a priority times this, rounded down, is its bucket's number
    int64_t current  # no earlier bucket holds anything
    uint32_t heads[RING]


cdef inline uint32_t* head_of(Buckets* buckets, int64_t number) noexcept nogil:
    return &buckets.heads[number & (RING - 1)]


cdef inline bint add(Buckets* buckets, int64_t number, Entry entry) noexcept nogil:
    """The bucket is within the ring. False if memory has run out."""
    cdef uint32_t* head = head_of(buckets, number)
    cdef uint32_t at = buckets.spare
    cdef Slot* more
    if at:
        buckets.spare = buckets.slots[at].next
    else:
        if buckets.last + 1 >= buckets.capacity:
            more = <Slot*>realloc(buckets.slots, (2 * <size_t>buckets.last + 256) * sizeof(Slot))
            if more == NULL:
                return False
            buckets.slots, buckets.capacity = more, 2 * buckets.last + 256
        at = buckets.last = buckets.last + 1
    buckets.slots[at] = Slot(entry, head[0])
    head[0] = at
    buckets.count += 1
    return True


cdef inline Entry take(Buckets* buckets, int64_t number) noexcept nogil:
    """The bucket is not empty."""
    cdef uint32_t* head = head_of(buckets, number)
    cdef uint32_t at = head[0]
    head[0] = buckets.slots[at].next
    buckets.slots[at].next, buckets.spare = buckets.spare, at
    buckets.count -= 1
    return buckets.slots[at].entry
