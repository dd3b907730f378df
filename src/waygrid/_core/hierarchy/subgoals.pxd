cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport llabs

from ..base.bits cimport has_bit
from ..base.owner cimport Owner
from ..geometry.straighten cimport Stretch
from ..heuristic.distance cimport octile
from ..map.map cimport XY
from ..map.move_tables cimport DOWN, DOWN_LEFT, DOWN_RIGHT, RIGHT, direction_of

cdef enum:  # the two diagonals, as they look from left to right
    RISING
    FALLING

cdef enum:
    ALL_DIRECTIONS = 0xFF


cdef struct CellInfo:  # a cell, as it was when the map was prepared
    uint32_t subgoal  # its number, if it is one
    uint8_t diagonals  # a bit for each of which it is a subgoal
    uint8_t steps  # a bit for each legal direction
    uint8_t is_open


cdef struct ScanEntry:  # a cell, as a scan for the subgoals of one diagonal sees it
    # By straight direction: twice the steps that can be taken before a wall or such a subgoal,
    # plus 1 if it is a subgoal. MAX_CLEARANCE means "at least so much".
    uint8_t clearance[4]
    uint8_t steps
    uint8_t is_subgoal


@cython.final
cdef class Subgoals(Owner):
    cdef CellInfo* cells
    cdef ScanEntry* entries[2]  # by diagonal, in the order of `entry_at`
    cdef XY* places  # of the subgoals, which are numbered in reading order
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t most_joined  # no cell is joined to more subgoals
    cdef Py_ssize_t width
    cdef Py_ssize_t height
    cdef int dx[8]
    cdef int dy[8]
    cdef bint has_diagonal_steps
    cdef double across  # see `octile`

    cdef Py_ssize_t list_joined(self, XY at, unsigned directions, uint32_t* found) noexcept nogil
    cdef bint is_direct(self, XY a, XY b) noexcept nogil


cdef inline const CellInfo* info_at(Subgoals subgoals, XY at) noexcept nogil:
    return subgoals.cells + at.y * subgoals.width + at.x


cdef inline unsigned onward_directions(Subgoals subgoals, Py_ssize_t subgoal) noexcept nogil:
    """The directions of a subgoal's edges to those that come later in reading order."""
    cdef unsigned diagonals = info_at(subgoals, subgoals.places[subgoal]).diagonals
    cdef unsigned directions = 1 << DOWN | 1 << RIGHT
    directions |= has_bit(diagonals, RISING) << DOWN_LEFT
    return directions | has_bit(diagonals, FALLING) << DOWN_RIGHT


cdef inline double open_distance(Subgoals subgoals, XY a, XY b) noexcept nogil:
    """The length of a path between two cells if there were no walls."""
    return octile(llabs(a.x - b.x), llabs(a.y - b.y), 1, subgoals.across)


cdef inline void direct_path(Subgoals subgoals, XY a, XY b, Stretch* two) noexcept nogil:
    """Write one path of that length: diagonal or, with 4 moves, vertical, and then straight.
    Either stretch may have no steps, and then may have no direction."""
    cdef int dx = b.x - a.x, dy = b.y - a.y
    cdef int rows = min(llabs(dx), llabs(dy)) if subgoals.has_diagonal_steps else llabs(dy)
    cdef int columns = rows if subgoals.has_diagonal_steps else 0
    two[0] = Stretch(direction_of(dx if columns else 0, dy), rows)
    dx, dy = dx - (columns if dx > 0 else -columns), dy - (rows if dy > 0 else -rows)
    two[1] = Stretch(direction_of(dx, dy), llabs(dx + dy))
