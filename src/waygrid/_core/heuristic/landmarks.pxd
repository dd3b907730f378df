from libc.stdint cimport uint16_t

from ..map.cell_set cimport Cells
from ..map.terrain cimport DerivedTable

cpdef enum:
    DISTANCES_PER_CELL = 64
    MAX_DISTANCE = 65535

cdef enum:
    MAX_GOALS = 256  # with more, setting the landmarks up would take longer than they save


cdef class Landmarks(DerivedTable):
    cdef const uint16_t[:, ::1] distances
    cdef const double[::1] floors
    cdef public bint helps_jumps  # or else only the other searches use them
    cdef double unit
    cdef int slack  # in units: 1 if the distances were rounded
    cdef int outward_end  # the distances before this position are from their landmarks
    cdef int inward_start  # those from this position on are to them


cdef struct LandmarkBound:  # the landmarks, set up for one set of goals
    const uint16_t* distances  # NULL if there are no landmarks
    double unit
    int slack
    uint16_t low[DISTANCES_PER_CELL]  # the goals' least distances, or 0 where that proves nothing
    uint16_t high[DISTANCES_PER_CELL]  # their greatest, or MAX_DISTANCE


cdef inline void set_up_landmarks(
    LandmarkBound* bound, Landmarks landmarks, const Cells* goals, double cost_unit
) noexcept nogil:
    cdef const uint16_t* own
    cdef Py_ssize_t i, k
    bound.distances = NULL
    if landmarks is None or not 0 < goals.count <= MAX_GOALS:
        return
    bound.distances = &landmarks.distances[0, 0]
    bound.unit, bound.slack = landmarks.unit / cost_unit, landmarks.slack
    for k in range(DISTANCES_PER_CELL):
        bound.low[k] = MAX_DISTANCE if k < landmarks.outward_end else 0
        bound.high[k] = 0 if k >= landmarks.inward_start else MAX_DISTANCE
    for i in range(goals.count):
        own = bound.distances + <Py_ssize_t>goals.sorted[i] * DISTANCES_PER_CELL
        for k in range(DISTANCES_PER_CELL):
            bound.low[k] = min(bound.low[k], own[k])
            bound.high[k] = max(bound.high[k], own[k])


cdef inline double landmark_bound(const LandmarkBound* bound, Py_ssize_t cell) noexcept nogil:
    """The most by which one of the cell's distances lies outside the goals' range. The loop is
    written so that compilers turn it into vector instructions."""
    cdef const uint16_t* own = bound.distances + cell * DISTANCES_PER_CELL
    cdef uint16_t best = 0, clamped, outside
    cdef int k
    for k in range(DISTANCES_PER_CELL):
        clamped = min(max(own[k], bound.low[k]), bound.high[k])
        outside = max(clamped, own[k]) - min(clamped, own[k])
        best = max(best, outside)
    return (best - bound.slack) * bound.unit
