# The latest edits of a map, so that a navigator need look only at the cells that changed.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from .layers cimport SPECIAL, Layers, on_map

cdef enum:
    JOURNAL_LENGTH = 4096


cdef struct Change:
    Py_ssize_t cell
    double old
    double new
    double saving  # roughly the most that this alone could take off a route


cdef struct Journal:
    Change* changes  # change n is at n % JOURNAL_LENGTH
    int64_t count


cdef inline bint reaches_back(const Journal* journal, int64_t count) noexcept:
    """Whether all the changes after the first `count` are still there."""
    return 0 <= journal.count - count <= JOURNAL_LENGTH


cdef inline void lose_track(Journal* journal) noexcept:
    """For an edit that is too large or too odd to list."""
    journal.count += JOURNAL_LENGTH + 1


cdef inline void write_down(
    Journal* journal, const Layers* layers, Py_ssize_t x, Py_ssize_t y, double old
) noexcept:
    cdef Py_ssize_t cell = y * layers.width + x
    cdef double new = layers.costs[cell], saving = 0
    if new == old:
        return
    if new < old:
        saving = (old - new) * layers.ruler.longest if old < INFINITY else way_round(layers, x, y)
    journal.changes[journal.count % JOURNAL_LENGTH] = Change(cell, old, new, saving)
    journal.count += 1


cdef inline double way_round(const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept:
    """The extra cost of going round a wall here; infinity if it may be a door."""
    cdef int[8] ring = [0, 5, 3, 7, 1, 6, 2, 4]  # the directions, clockwise
    cdef Py_ssize_t cell = y * layers.width + x
    cdef double dearest = 0, cost
    cdef unsigned is_open = 0, turned
    cdef int i, d
    if layers.around[cell] & SPECIAL:
        return INFINITY
    for i in range(8):
        d = ring[i]
        if on_map(layers, x + layers.rules.dx[d], y + layers.rules.dy[d]):
            cost = layers.costs[cell + layers.offset[d]]
            if cost < INFINITY:
                is_open |= 1 << i
                dearest = max(dearest, cost)
    turned = (is_open << 1 | is_open >> 7) & 255
    is_open &= ~turned  # now one bit for each stretch of open cells
    return INFINITY if is_open & (is_open - 1) else 2 * dearest * layers.ruler.shortest
