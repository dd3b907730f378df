# A 4-ary heap, which is half as deep as a binary one and keeps siblings side by side.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy


cdef struct Entry:
    uint64_t priority  # the bits of a double that is not negative, which sort as it does
    uint64_t rest  # the tie-break in the high half, the node in the low


cdef inline Entry entry_for(Py_ssize_t node, double priority, uint32_t tie) noexcept nogil:
    cdef Entry entry
    memcpy(&entry.priority, &priority, sizeof(double))
    entry.rest = <uint64_t>tie << 32 | <uint64_t>node
    return entry


cdef inline Py_ssize_t node_of(Entry entry) noexcept nogil:
    return <uint32_t>entry.rest


cdef inline bint before(Entry a, Entry b) noexcept nogil:
    # One comparison with a carry, as the outcome is too random for a branch.
    return a.priority < b.priority + (a.rest < b.rest)


cdef inline double priority_of(Entry entry) noexcept nogil:
    cdef double priority
    memcpy(&priority, &entry.priority, sizeof(double))
    return priority


cdef inline void sift_up(Entry* heap, Py_ssize_t hole, Entry entry) noexcept nogil:
    while hole and before(entry, heap[(hole - 1) >> 2]):
        heap[hole] = heap[(hole - 1) >> 2]
        hole = (hole - 1) >> 2
    heap[hole] = entry


cdef inline void sift_down(Entry* heap, Py_ssize_t size, Entry entry) noexcept nogil:
    """Fill the root's place. The entry came from the bottom and will end near it, so the
    hole sinks all the way with no test, and the entry then rises."""
    cdef Py_ssize_t hole = 0, child = 1, left, right, best
    while child + 3 < size:
        left = child + before(heap[child + 1], heap[child])
        right = child + 2 + before(heap[child + 3], heap[child + 2])
        best = left + (right - left) * before(heap[right], heap[left])
        heap[hole] = heap[best]
        hole, child = best, 4 * best + 1
    if child < size:
        best = child
        for right in range(child + 1, size):
            best += (right - best) * before(heap[right], heap[best])
        heap[hole] = heap[best]
        hole = best
    sift_up(heap, hole, entry)
