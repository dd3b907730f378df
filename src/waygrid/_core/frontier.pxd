# The cells that wait to be taken: a queue, a stack or a priority queue over one array.
#
# The priority queue is a 4-ary heap, which is half as deep as a binary one and keeps
# siblings side by side. A cell whose priority improves is pushed again; the loop drops
# the old entry when it comes up.

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

cdef enum Discipline:
    QUEUE
    STACK
    HEAP


cdef struct Entry:
    uint64_t priority  # the bits of a double that is not negative, which sort as it does
    uint64_t rest  # the tie-break in the high half, the cell in the low


cdef struct Frontier:
    Entry* entries
    Py_ssize_t first  # only a queue moves this, and so it still lists all that it has held
    Py_ssize_t end
    Py_ssize_t capacity
    Discipline discipline
    bint out_of_memory  # an entry has been lost


cdef inline Entry entry_for(Py_ssize_t cell, double priority, uint32_t tie) noexcept nogil:
    cdef Entry entry
    memcpy(&entry.priority, &priority, sizeof(double))
    entry.rest = <uint64_t>tie << 32 | <uint64_t>cell
    return entry


cdef inline Py_ssize_t cell_of(Entry entry) noexcept nogil:
    return <uint32_t>entry.rest


cdef inline bint before(Entry a, Entry b) noexcept nogil:
    # One comparison with a carry, as the outcome is too random for a branch.
    return a.priority < b.priority + (a.rest < b.rest)


cdef inline bint is_empty(const Frontier* frontier) noexcept nogil:
    return frontier.first == frontier.end


cdef inline Py_ssize_t peek(const Frontier* frontier) noexcept nogil:
    """The cell that is next. The frontier is not empty."""
    if frontier.discipline == STACK:
        return cell_of(frontier.entries[frontier.end - 1])
    return cell_of(frontier.entries[frontier.first])


cdef inline void push(Frontier* frontier, Entry entry) noexcept nogil:
    if frontier.end == frontier.capacity and not grow(frontier):
        return
    frontier.end += 1
    if frontier.discipline == HEAP:
        sift_up(frontier.entries, frontier.end - 1, entry)
    else:
        frontier.entries[frontier.end - 1] = entry


cdef inline void pop(Frontier* frontier) noexcept nogil:
    """Remove the cell that `peek` gives."""
    if frontier.discipline == QUEUE:
        frontier.first += 1
        return
    frontier.end -= 1
    if frontier.discipline == HEAP:
        sift_down(frontier.entries, frontier.end, frontier.entries[frontier.end])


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


cdef inline bint grow(Frontier* frontier) noexcept nogil:
    cdef Py_ssize_t capacity = 2 * frontier.capacity + 256
    cdef Entry* entries = <Entry*>realloc(frontier.entries, capacity * sizeof(Entry))
    if entries == NULL:
        frontier.out_of_memory = True
        return False
    frontier.entries = entries
    frontier.capacity = capacity
    return True
