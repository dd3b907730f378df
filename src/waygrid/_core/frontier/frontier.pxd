# The frontier: the nodes that wait to be expanded, behind `push`, `peek` and `pop`. It is a
# queue, a stack, a heap, or buckets in front of a heap.
#
# There is no decrease-key. A node whose priority improves is pushed again, and the search loop
# drops the old entry when it comes up.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.array cimport try_reserve
from .buckets cimport (
    BANDS_IN_RING,
    BUCKETS_PER_BAND,
    Buckets,
    add_entry,
    band_of,
    head_count,
    next_bucket,
    remove_entry,
)
from .heap cimport Entry, node_of, priority_of, sift_down, sift_up

cdef enum Discipline:
    QUEUE
    STACK
    HEAP
    BUCKETS  # they give a node that is only nearly the best; the heap holds what lies beyond them

cdef extern from *:
    const double MAX_BUCKET_NUMBER "1e15"  # past this, a double cannot count in ones for long


cdef struct Frontier:
    Entry* entries
    Py_ssize_t first  # only a queue moves this
    Py_ssize_t end
    Py_ssize_t capacity
    Discipline discipline
    bint out_of_memory  # an entry has been lost
    Buckets buckets


cdef inline void clear(Frontier* frontier, Discipline discipline) noexcept nogil:
    frontier.first = frontier.end = frontier.buckets.count = 0
    frontier.discipline, frontier.out_of_memory = discipline, False


cdef inline void release_frontier(Frontier* frontier) noexcept nogil:
    free(frontier.entries)
    free(frontier.buckets.slots)
    free(frontier.buckets.heads)


cdef inline bint is_empty(const Frontier* frontier) noexcept nogil:
    return frontier.first == frontier.end and frontier.buckets.count == 0


cdef inline Py_ssize_t peek(Frontier* frontier) noexcept nogil:
    """The node that is next. The frontier must not be empty."""
    cdef Buckets* buckets = &frontier.buckets
    while frontier.discipline == BUCKETS:
        if buckets.current[0] or next_bucket(buckets):
            return node_of(buckets.slots[buckets.current[0]].entry)
        begin_band(frontier, buckets.floor // BUCKETS_PER_BAND + 1)
    if frontier.discipline == STACK:
        return node_of(frontier.entries[frontier.end - 1])
    return node_of(frontier.entries[frontier.first])


cdef inline void pop(Frontier* frontier) noexcept nogil:
    """Remove the node that `peek` gave."""
    if frontier.discipline == BUCKETS:
        remove_entry(&frontier.buckets, frontier.buckets.current)
    elif frontier.discipline == HEAP:
        pop_heap(frontier)
    elif frontier.discipline == QUEUE:
        frontier.first += 1
    else:
        frontier.end -= 1


cdef inline void push(Frontier* frontier, Entry entry) noexcept nogil:
    cdef Buckets* buckets = &frontier.buckets
    cdef double number
    if frontier.discipline == BUCKETS:
        number = priority_of(entry) * buckets.per_priority
        if number < buckets.floor + (BANDS_IN_RING - 1) * BUCKETS_PER_BAND:
            if not add_entry(buckets, max(<int64_t>number, buckets.floor), entry):
                frontier.out_of_memory = True
            return
    if not try_reserve(&frontier.entries, &frontier.capacity, frontier.end + 1, sizeof(Entry)):
        frontier.out_of_memory = True
        return
    frontier.end += 1
    if frontier.discipline == HEAP or frontier.discipline == BUCKETS:
        sift_up(frontier.entries, frontier.end - 1, entry)
    else:
        frontier.entries[frontier.end - 1] = entry


cdef inline void use_buckets(
    Frontier* frontier, double bucket_width, int strip_count, int strip_shift
) noexcept nogil:
    """Put buckets in front of a heap that is not empty."""
    cdef Buckets* buckets = &frontier.buckets
    memset(buckets.heads, 0, head_count(strip_count) * sizeof(uint32_t))
    buckets.strip_count, buckets.strip_shift = strip_count, strip_shift
    buckets.last = buckets.unused = 0
    buckets.per_priority = 1 / bucket_width
    frontier.discipline = BUCKETS
    begin_band(frontier, 0)


cdef inline void use_heap(Frontier* frontier) noexcept nogil:
    """Empty the buckets into the heap, which restores exact order."""
    cdef Buckets* buckets = &frontier.buckets
    cdef uint32_t* head = buckets.heads
    frontier.discipline = HEAP
    while buckets.count:
        while head[0]:
            push(frontier, remove_entry(buckets, head))
        head += 1


cdef inline void begin_band(Frontier* frontier, int64_t band) noexcept nogil:
    """Move this band's entries from the heap to the buckets. The earlier bands are empty. If
    all are, it skips ahead to the band of the heap's first entry."""
    cdef Buckets* buckets = &frontier.buckets
    cdef double number
    while frontier.end:
        number = priority_of(frontier.entries[0]) * buckets.per_priority
        if not buckets.count:
            if not number < MAX_BUCKET_NUMBER:
                use_heap(frontier)
                return
            band = <int64_t>number // BUCKETS_PER_BAND
        if not number < (band + 1) * BUCKETS_PER_BAND:
            break
        if not add_entry(buckets, <int64_t>number, frontier.entries[0]):
            use_heap(frontier)
            return
        pop_heap(frontier)
    buckets.floor = band * BUCKETS_PER_BAND
    buckets.current, buckets.bucket = buckets.heads, band_of(buckets, buckets.floor)


cdef inline void pop_heap(Frontier* frontier) noexcept nogil:
    frontier.end -= 1
    sift_down(frontier.entries, frontier.end, frontier.entries[frontier.end])
