cimport cython
from libc.stdint cimport int32_t, int64_t

from ..base.owner cimport Owner
from ..map.cell_set cimport CellSet
from .graph cimport Cell, Unit
from .guides cimport Guides
from .members cimport Member
from .pibt cimport Pibt


cdef struct Jam:  # how long units have lately waited on a cell
    float waits  # as it stood at `tick`
    int32_t tick


cdef class Group:
    cdef public CellSet near
    cdef public int32_t order_id
    cdef public bint is_queue
    cdef public bint target_moves


@cython.final
cdef class LiveCrowd(Owner):
    cdef readonly Guides guides
    cdef Pibt pibt
    cdef readonly int32_t tick
    cdef bint is_attached
    cdef int64_t releases  # how often a unit has ceased to be fixed
    cdef list unused
    cdef list undo  # the slow steps that this tick has changed so far, as they were
    cdef list groups  # by unit
    cdef Jam* jams  # by cell

    # What the last tick found.
    cdef readonly bint steps_may_lag  # whether any unit was delayed, slow or large
    cdef readonly list lost
    cdef readonly list near
    cdef readonly list blocked
    cdef readonly list jammed

    cdef Py_ssize_t count  # of the units that are in the crowd
    cdef Py_ssize_t capacity
    cdef Member* members
    cdef Cell* cells
    cdef Cell* ends  # of each unit's step; its own cell between steps
    cdef Cell* goals
    cdef Cell* now  # PIBT's two
    cdef Cell* next
    cdef Unit* by_age  # those that have walked longest come first
    cdef Unit* order  # by priority

    cdef int grow(self) except -1
    cdef int check_unit(self, Py_ssize_t unit) except -1
    cdef int check_cell(self, Py_ssize_t cell) except -1
    cdef int check_attached(self) except -1
    cdef bint is_walking(self, Unit unit) noexcept
    cdef bint has_arrived(self, Unit unit) noexcept
    cdef bytes bytes_of(self, const Cell* cells)

    cdef int exchange_places(self, Unit unit) except -1
    cdef int take_step(self, Unit unit) except -1
    cdef int start_next_step(self, Unit unit) except -1


cdef inline Group group_of(LiveCrowd crowd, Unit unit):
    return <Group>crowd.members[unit].group


cdef inline float waits_at(LiveCrowd crowd, Cell cell) noexcept nogil:
    """Old waits fade."""
    cdef Jam jam = crowd.jams[cell]
    cdef int64_t age = crowd.tick - jam.tick
    return jam.waits * <float>0.9 ** <float>age if jam.waits and age < 128 else 0
