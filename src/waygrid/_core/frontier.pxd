# The nodes that wait to be taken: a queue, a stack, a heap, or buckets in front of a heap.
#
# A node whose priority improves is pushed again; the loop drops the old entry when it
# comes up.

from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport realloc
from libc.string cimport memset

from .buckets cimport BAND, RING, Buckets, add, band_of, head_count, move_on, take
from .heap cimport Entry, node_of, priority_of, sift_down, sift_up

cdef enum Discipline:
    QUEUE
    STACK
    HEAP
    LOOSE  # buckets give a node that is nearly the best; the heap holds what lies beyond them


cdef struct Frontier:
    Entry* entries
    Py_ssize_t first  # only a queue moves this, and so it still lists all that it has held
    Py_ssize_t end
    Py_ssize_t capacity
    Discipline discipline
    bint out_of_memory  # an entry has been lost
    Buckets buckets


cdef inline void clear(Frontier* frontier, Discipline discipline) noexcept nogil:
    frontier.first = frontier.end = frontier.buckets.count = 0
    frontier.discipline, frontier.out_of_memory = discipline, False


cdef inline bint is_empty(const Frontier* frontier) noexcept nogil:
    return frontier.first == frontier.end and frontier.buckets.count == 0


cdef inline Py_ssize_t peek(Frontier* frontier) noexcept nogil:
    """The node that is next. The frontier is not empty."""
    cdef Buckets* buckets = &frontier.buckets
    while frontier.discipline == LOOSE:
        if buckets.current[0] or move_on(buckets):
            return node_of(buckets.slots[buckets.current[0]].entry)
        begin_band(frontier, buckets.floor // BAND + 1)
    if frontier.discipline == STACK:
        return node_of(frontier.entries[frontier.end - 1])
    return node_of(frontier.entries[frontier.first])


cdef inline void pop(Frontier* frontier) noexcept nogil:
    """Remove the node that `peek` gave."""
    if frontier.discipline == LOOSE:
        take(&frontier.buckets, frontier.buckets.current)
    elif frontier.discipline == HEAP:
        pop_heap(frontier)
    elif frontier.discipline == QUEUE:
        frontier.first += 1
    else:
        frontier.end -= 1


cdef inline void push(Frontier* frontier, Entry entry) noexcept nogil:
    cdef Buckets* buckets = &frontier.buckets
    cdef double number
    if frontier.discipline == LOOSE:
        number = priority_of(entry) * buckets.per_priority
        if number < buckets.floor + (RING - 1) * BAND:
            if not add(buckets, max(<int64_t>number, buckets.floor), entry):
                frontier.out_of_memory = True
            return
    if frontier.end == frontier.capacity and not grow(frontier):
        return
    frontier.end += 1
    if frontier.discipline >= HEAP:
        sift_up(frontier.entries, frontier.end - 1, entry)
    else:
        frontier.entries[frontier.end - 1] = entry


cdef inline void loosen(
    Frontier* frontier, double bucket_width, int strip_count, int strip_shift
) noexcept nogil:
    """Put buckets in front of a heap that is not empty."""
    cdef Buckets* buckets = &frontier.buckets
    memset(buckets.heads, 0, head_count(strip_count) * sizeof(uint32_t))
    buckets.strip_count, buckets.strip_shift = strip_count, strip_shift
    buckets.last = buckets.spare = 0
    buckets.per_priority = 1 / bucket_width
    frontier.discipline = LOOSE
    begin_band(frontier, 0)


cdef inline void tighten(Frontier* frontier) noexcept nogil:
    """Go back to exact order."""
    cdef Buckets* buckets = &frontier.buckets
    cdef uint32_t* head = buckets.heads
    frontier.discipline = HEAP
    while buckets.count:
        while head[0]:
            push(frontier, take(buckets, head))
        head += 1


cdef inline void begin_band(Frontier* frontier, int64_t band) noexcept nogil:
    """Earlier bands are empty. This one gets its share of the heap."""
    cdef Buckets* buckets = &frontier.buckets
    cdef double number
    while frontier.end:
        number = priority_of(frontier.entries[0]) * buckets.per_priority
        if not buckets.count:
            if not number < 1e15:  # too large to count in
                tighten(frontier)
                return
            band = <int64_t>number // BAND
        if not number < (band + 1) * BAND:
            break
        if not add(buckets, <int64_t>number, frontier.entries[0]):
            tighten(frontier)
            return
        pop_heap(frontier)
    buckets.floor = band * BAND
    buckets.current, buckets.bucket = buckets.heads, band_of(buckets, buckets.floor)


cdef inline void pop_heap(Frontier* frontier) noexcept nogil:
    frontier.end -= 1
    sift_down(frontier.entries, frontier.end, frontier.entries[frontier.end])


cdef inline bint grow(Frontier* frontier) noexcept nogil:
    cdef Py_ssize_t capacity = 2 * frontier.capacity + 256
    cdef Entry* entries = <Entry*>realloc(frontier.entries, capacity * sizeof(Entry))
    if entries == NULL:
        frontier.out_of_memory = True
        return False
    frontier.entries = entries
    frontier.capacity = capacity
    return True
