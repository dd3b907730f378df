# The latest changes to a map's cells, links and blocks, so that whoever follows the map, as a
# navigator does, need look only at what changed. It is a ring, which forgets its oldest entries.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from ..base.bits cimport without_lowest_bit
from .map cimport Map, may_be_irregular, on_map
from .move_tables cimport (
    DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT, WALKING
)

cdef enum:
    JOURNAL_LENGTH = 4096


cdef enum Subject:  # of a change
    OF_CELL
    OF_LINK
    OF_BLOCK


cdef struct Change:
    Subject subject
    Py_ssize_t cell
    Py_ssize_t other  # where a link or a block leads
    double old  # this and the rest are only for a cell
    double new
    double saving  # roughly the most that this change alone could take off a route


cdef struct Journal:
    Change* changes  # change n is at n % JOURNAL_LENGTH
    int64_t count
    int64_t count_at_passage  # what it was after the last change to a link or a block


cdef inline bint reaches_back(const Journal* journal, int64_t count) noexcept:
    """Whether all the changes after the first `count` are still there."""
    return 0 <= journal.count - count <= JOURNAL_LENGTH


cdef inline void record_passage(
    Journal* journal, bint is_link, Py_ssize_t a, Py_ssize_t b
) noexcept:
    append(journal, Change(OF_LINK if is_link else OF_BLOCK, a, b, 0, 0, 0))
    journal.count_at_passage = journal.count


cdef inline void record_change(
    Journal* journal, const Map* map, Py_ssize_t x, Py_ssize_t y, double old
) noexcept:
    cdef Py_ssize_t cell = y * map.width + x
    cdef double new = map.costs[cell], saving = 0
    if new == old:
        return
    if new < old:
        saving = (old - new) * map.lengths.longest if old < INFINITY else detour_cost(map, x, y)
    elif new == INFINITY and map.rules.motion == WALKING:  # it may be a bridge
        saving = INFINITY
    append(journal, Change(OF_CELL, cell, cell, old, new, saving))


cdef inline void append(Journal* journal, Change change) noexcept:
    journal.changes[journal.count % JOURNAL_LENGTH] = change
    journal.count += 1


cdef inline double detour_cost(const Map* map, Py_ssize_t x, Py_ssize_t y) noexcept:
    """The extra cost of going round a wall here. It is infinity if the cell may be a door, which
    is so when its open neighbours fall into more than one group."""
    cdef int[8] clockwise = [UP, UP_RIGHT, RIGHT, DOWN_RIGHT, DOWN, DOWN_LEFT, LEFT, UP_LEFT]
    cdef Py_ssize_t cell = y * map.width + x
    cdef double dearest = 0, cost
    cdef unsigned ring = 0
    cdef int i, d
    if may_be_irregular(map, cell):
        return INFINITY
    for i in range(8):
        d = clockwise[i]
        if on_map(map, x + map.rules.dx[d], y + map.rules.dy[d]):
            cost = map.costs[cell + map.offset[d]]
            if cost < INFINITY:
                ring |= 1 << i
                dearest = max(dearest, cost)
    cdef unsigned follows_open = (ring << 1) | (ring >> 7)
    cdef unsigned group_starts = ring & ~follows_open
    return INFINITY if without_lowest_bit(group_starts) else 2 * dearest * map.lengths.shortest
