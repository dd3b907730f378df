# A field of costs to or from one end of a trip, read between its nodes. It knows the walls and the
# ground, but not that the vehicle has to turn.

from libc.math cimport INFINITY, fabs, floor

from ..geometry.plane cimport Vector


cdef struct Guide:
    const double* costs  # by row; infinity where the field does not reach
    Py_ssize_t width
    Py_ssize_t height
    Vector origin  # where its first node is on the plane
    Vector pitch  # between its nodes
    double factor  # turns its costs into the vehicle's


cdef inline double cost_at(const Guide* guide, Vector point) noexcept nogil:
    """Interpolate between those of the four nearest nodes that the field reaches; infinity if it
    reaches none."""
    cdef double u = (point.x - guide.origin.x) / guide.pitch.x
    cdef double v = (point.y - guide.origin.y) / guide.pitch.y
    cdef double total = 0, weights = 0, cost, weight
    cdef Py_ssize_t left = <Py_ssize_t>floor(u), top = <Py_ssize_t>floor(v), x, y
    for y in range(max(top, 0), min(top + 2, guide.height)):
        for x in range(max(left, 0), min(left + 2, guide.width)):
            cost = guide.costs[y * guide.width + x]
            if cost < INFINITY:
                weight = (1 - fabs(u - x)) * (1 - fabs(v - y)) + 1e-9
                total, weights = total + weight * cost, weights + weight
    return total / weights * guide.factor if weights else INFINITY
