# A pose, and the segment that a vehicle drives from it while its steering stays as it is.

from libc.math cimport M_PI, cos, floor, sin

from ..geometry.plane cimport Vector

cdef extern from *:
    const double FULL_TURN "6.283185307179586"


cdef struct Pose:
    double x
    double y
    double yaw  # from the x axis towards the y axis, which is to the left. It is not wrapped


cdef struct Segment:  # Python sees a path as an n x 5 array of these
    Pose start
    double curvature  # above 0 to the left, and 0 on a straight line
    double length  # below 0 in reverse


cdef inline Pose driven(Pose start, double curvature, double length) noexcept nogil:
    """The pose after some length. It goes along the chord, which loses no digits on a wide arc."""
    cdef double half = curvature * length / 2
    cdef double chord = length * sin(half) / half if half else length, bearing = start.yaw + half
    return Pose(start.x + chord * cos(bearing), start.y + chord * sin(bearing), bearing + half)


cdef inline Pose end_of(Segment segment) noexcept nogil:
    return driven(segment.start, segment.curvature, segment.length)


cdef inline bint is_cusp(Segment before, Segment after) noexcept nogil:
    """Whether the vehicle changes between forwards and reverse."""
    return (before.length < 0) != (after.length < 0)


cdef inline bint continues(Segment before, Segment after) noexcept nogil:
    """Whether two segments in a row could be one."""
    return before.curvature == after.curvature and not is_cusp(before, after)


cdef inline Vector position_of(Pose pose) noexcept nogil:
    return Vector(pose.x, pose.y)


cdef inline Vector heading_of(Pose pose) noexcept nogil:
    return Vector(cos(pose.yaw), sin(pose.yaw))


cdef inline Vector seen_from(Vector origin, Vector heading, Vector point) noexcept nogil:
    """A point in the frame of a pose: how far it is ahead, and how far to the left."""
    cdef double dx = point.x - origin.x, dy = point.y - origin.y
    return Vector(heading.x * dx + heading.y * dy, heading.x * dy - heading.y * dx)


cdef inline double within_one_turn(double angle) noexcept nogil:
    """The same angle, from 0 to 2 pi."""
    return angle - FULL_TURN * floor(angle * (0.5 / M_PI))
