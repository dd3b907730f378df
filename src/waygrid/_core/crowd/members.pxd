# What a live crowd knows of each of its units: its pace, its part in a group, and its progress.

from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t

from ..base.random cimport mixed
from .distances cimport no_way
from .graph cimport Cell

cdef extern from *:
    const double SLACK "(1 + 1e-9)"  # so that ten ticks at a speed of 0.1 cover a cost of 1

cdef enum:
    LONG_REST = 16  # ticks. After a shorter one, a unit that is pushed off again is still stalled.
    FIRST_LOOK = 2  # setbacks before a unit is suspected of a deadlock
    STUCK = 32  # setbacks


cdef struct Progress:
    # A setback is a tick that the unit spends waiting, or a step that takes it no nearer. A long
    # way round has none.
    int64_t least_distance  # that it has ever had
    int32_t setbacks  # since then
    int32_t next_look  # at how many setbacks to look for a deadlock
    int32_t rested  # for how many ticks in a row
    int32_t waited  # likewise
    uint64_t visited  # a Bloom filter of the cells of those setbacks
    bint repeats  # it has had two of them on one cell


cdef struct Member:
    PyObject* group  # borrowed
    Progress progress
    double speed  # infinity if it has none
    double credit  # the cost that it has covered of its present step, or else carries to the next
    double step_cost  # of the present step
    bint has_place
    bint is_fixed  # it gives way to nobody
    bint is_delayed  # in this tick
    bint is_followed  # in this tick
    bint is_held_up  # it has been held up by a fixed unit or its queue, so others go first


cdef inline bint is_slower(const Member* member, const Member* other) noexcept nogil:
    """Whether it is so much slower that the other gains by going round it."""
    return 1.3 * member.speed < other.speed


cdef inline Progress no_progress() noexcept nogil:
    return Progress(no_way(), 0, FIRST_LOOK, 0, 0, 0, False)


cdef inline void note_rest(Progress* progress) noexcept nogil:
    progress.rested, progress.waited = progress.rested + 1, 0
    if progress.rested == LONG_REST:
        progress[0] = no_progress()


cdef inline void note_move(
    Progress* progress, Cell cell, int64_t before, int64_t after
) noexcept nogil:
    """Count a step to a cell, or a tick of waiting there, given the two distances."""
    cdef uint64_t bit = <uint64_t>1 << (mixed(cell) & 63)
    progress.rested, progress.least_distance = 0, min(progress.least_distance, before)
    if after < progress.least_distance:
        progress[0] = no_progress()
        progress.least_distance = after
    elif after >= before:
        progress.setbacks += 1
        progress.repeats |= progress.visited & bit != 0
        progress.visited |= bit
