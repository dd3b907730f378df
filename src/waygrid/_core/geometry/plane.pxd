from libc.math cimport sqrt

from ..map.lattice cimport Point, cell_at, moved
from ..map.line cimport Line, line_from
from ..map.map cimport Map
from ..map.terrain cimport Terrain


cdef struct Vector:  # on the plane, where square (x, y) reaches from x to x + 1 and y to y + 1
    double x
    double y


cdef class Plane:
    cdef Terrain terrain
    cdef const Map* map
    cdef const double[:, ::1] metric
    cdef bint is_flat  # whether square (x, y) is cell (x, y), and there are no others
    cdef Point origin  # of square (0, 0)
    cdef Py_ssize_t width  # in squares
    cdef Py_ssize_t height

    cdef bint is_clear(self, Vector a, Vector b) noexcept
    cdef double price(self, Vector a, Vector b, double per_length, double per_cost) noexcept


cdef inline Point point_in(Plane plane, Py_ssize_t x, Py_ssize_t y) noexcept:
    return moved(&plane.map.rules, plane.origin, x, y)


cdef inline Py_ssize_t cell_in(Plane plane, Py_ssize_t x, Py_ssize_t y) noexcept:
    """The cell in a square, or -1 if that is off the map."""
    return cell_at(plane.map, point_in(plane, x, y))


cdef inline Py_ssize_t cell_under(Plane plane, Vector at) noexcept:
    return cell_in(plane, <Py_ssize_t>at.x, <Py_ssize_t>at.y)


cdef inline Line line_between(Plane plane, Vector a, Vector b) noexcept:
    """The line between the centres of the squares that hold two points."""
    cdef Py_ssize_t x = <Py_ssize_t>a.x, y = <Py_ssize_t>a.y
    return line_from(plane.map, point_in(plane, x, y), <Py_ssize_t>b.x - x, <Py_ssize_t>b.y - y)


cdef inline bint rows_differ(Plane plane) noexcept:
    """Whether a step's length on the ground depends on its row, as on a globe."""
    return plane.metric.shape[0] > 1


cdef inline Vector minus(Vector a, Vector b) noexcept nogil:
    return Vector(a.x - b.x, a.y - b.y)


cdef inline Vector between(Vector a, Vector b, double share) noexcept nogil:
    return Vector(a.x + share * (b.x - a.x), a.y + share * (b.y - a.y))


cdef inline double cross(Vector a, Vector b) noexcept nogil:
    return a.x * b.y - a.y * b.x


cdef inline double dot(Vector a, Vector b) noexcept nogil:
    return a.x * b.x + a.y * b.y


cdef inline double norm(Vector a) noexcept nogil:
    return sqrt(dot(a, a))
