from ..base.bits cimport larger
from ..map.terrain cimport Terrain


# Going from line i up to line j costs at least rising[j] - rising[i], and going back down from
# j to i at least falling[j] - falling[i].
cdef struct Sums:
    const double* rising
    const double* falling


cdef int read_line_bounds(Terrain terrain, Sums* columns, Sums* rows) except -1


cdef inline double cost_to_cross(
    Sums sums, Py_ssize_t at, Py_ssize_t low, Py_ssize_t high
) noexcept nogil:
    """The least that it costs to go from one line to any of a range of lines."""
    cdef double going_up = sums.rising[low] - sums.rising[at]
    return larger(larger(going_up, sums.falling[at] - sums.falling[high]), 0)
