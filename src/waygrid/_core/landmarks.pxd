from libc.stdint cimport uint16_t

cdef enum:
    READINGS = 64  # for each cell
    TOP_READING = 65535


cdef class Landmarks:
    cdef const uint16_t[:, ::1] readings
    cdef const double[::1] floors
    cdef double unit
    cdef int slack
    cdef int outward_end  # the readings before this give costs from their landmarks
    cdef int inward_start  # those from this on give costs to them


cdef struct Bearings:
    const uint16_t* readings  # NULL if there are no landmarks
    double unit
    int slack
    uint16_t low[READINGS]  # the goals' least readings, or 0 where that proves nothing
    uint16_t high[READINGS]  # their greatest, or the top


cdef inline double landmark_bound(const Bearings* bearings, Py_ssize_t cell) noexcept nogil:
    """The loop is written so that compilers turn it into vector instructions."""
    cdef const uint16_t* own = bearings.readings + cell * READINGS
    cdef uint16_t best = 0, held, gap
    cdef int i
    for i in range(READINGS):
        held = min(max(own[i], bearings.low[i]), bearings.high[i])
        gap = max(held, own[i]) - min(held, own[i])
        best = max(best, gap)
    return (best - bearings.slack) * bearings.unit
