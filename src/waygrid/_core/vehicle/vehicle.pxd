cimport cython

from ..base.owner cimport Owner
from ..map.terrain cimport Terrain
from .collision cimport Body
from .curves cimport MOST_LETTERS
from .wall_edges cimport WallEdges
from .pricing cimport Surface
from .segments cimport Pose, Segment


cdef struct Curve:
    int count
    Segment segments[MOST_LETTERS]


@cython.final
cdef class Vehicle(Owner):
    cdef Terrain terrain
    cdef const double[:, ::1] edges
    cdef const double[:, ::1] scales
    cdef Body body
    cdef WallEdges walls
    cdef Surface surface
    cdef readonly double turning_radius
    cdef readonly double reverse_cost  # infinity if it cannot reverse
    cdef readonly double least_rate  # no unit of length costs less, driven forwards
    cdef public double usual_rate  # the same on the way that it is expected to take; above 0

    cdef bint is_clear(self, Segment segment) except -1 nogil
    cdef double price(self, Segment segment) noexcept nogil
    cdef double joint_price(self, Segment before, Segment after) noexcept nogil
    cdef double least_price(self, Pose start, Pose goal, bint any_yaw) noexcept nogil
    cdef double connect(
        self, Pose start, Pose goal, bint any_yaw, double limit, Curve* found
    ) except -1 nogil


cdef object as_path(const Segment* segments, Py_ssize_t count)
cdef const Segment* segments_of(const double[:, ::1] path) except? NULL
cdef Pose as_pose(pose) except *
