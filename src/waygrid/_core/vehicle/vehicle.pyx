"""One vehicle on one map: where it fits, what driving costs, and the curves that join two poses."""

cimport cython
from libc.math cimport INFINITY, ceil, fabs

import numpy as np

from ..base.bits cimport larger
from ..geometry.plane cimport Vector, norm
from ..map.map cimport has_slope, is_uniform
from .collision cimport fits_at, is_clear_along
from .curves cimport Word, Words, find_words
from .wall_edges cimport Edge, release_edges, set_up_edges
from .pricing cimport Totals, measure
from .segments cimport continues, driven, end_of, is_cusp

# A search pays three things on top of the cost, each as a share of the usual rate. They choose the
# simplest of paths that cost nearly the same: the shorter one over free ground, and the one with
# fewer joints and changes of direction.
cdef double PER_LENGTH = 1e-3
cdef double PER_JOINT = 1e-3  # for each unit of the turning radius, as the next is
cdef double PER_CUSP = 0.04

# A segment that neither goes nor turns this far comes from the rounding of a caller's poses.
cdef double ROUNDING = 1e-8


@cython.final
cdef class Vehicle(Owner):
    """Poses are `(x, y, yaw)`, and a path is an n x 5 array: see segments.pxd.

    Args:
        terrain: A flat map with square cells. Its blocks count both ways, and links not at all.
        cell_size: A cell's width and height on the plane.
        scales: See `Surface`.
        least_factor: The least that a slope multiplies a length by; 1 on a map with no heights.
        edges: Those of the body's polygon, as rows of x, y, x and y. A point has one, of length 0.
        radius: How far the body reaches beyond its polygon.
    """

    def __init__(
        self,
        Terrain terrain not None,
        cell_size,
        const double[:, ::1] scales not None,
        double least_factor,
        const double[:, ::1] edges not None,
        double radius,
        double turning_radius,
        double reverse_cost,
    ):
        if scales.shape[0] not in (1, terrain.map.height) or scales.shape[1] != 2:
            raise ValueError("the scales do not fit the map")
        if not (edges.shape[0] and edges.shape[1] == 4 and radius > 0 and turning_radius > 0):
            raise ValueError("a vehicle needs a body and a turning radius")
        cdef Vector size = Vector(cell_size[0], cell_size[1])
        cdef Py_ssize_t i
        self.terrain, self.edges, self.scales = terrain, edges, scales
        self.turning_radius, self.reverse_cost = turning_radius, reverse_cost
        self.body = Body(<const Edge*>&edges[0, 0], edges.shape[0], radius, 0)
        for i in range(self.body.count):
            self.body.reach = larger(self.body.reach, norm(self.body.edges[i].a) + radius)
        set_up_edges(&self.walls, self, &terrain.map, size)

        self.least_rate = terrain.map.cost_range.cheapest * least_factor * np.min(scales)
        self.usual_rate = self.least_rate or 1
        cdef const Vector* by_row = <const Vector*>&scales[0, 0]
        cdef bint are_even = np.ptp(scales) <= 1e-12 * scales[0, 0]
        self.surface = Surface(&terrain.map, size, by_row, len(scales) > 1, -1)
        if is_uniform(&terrain.map) and not has_slope(&terrain.map) and are_even:
            self.surface.even_rate = self.least_rate

    def __dealloc__(self):
        release_edges(&self.walls)

    @property
    def reach(self):
        """The distance from the pose to the body's furthest point."""
        return self.body.reach

    def fits(self, pose):
        """Whether the body is clear of the walls at a pose."""
        return fits_at(&self.walls, &self.body, as_pose(pose))

    def direct_curve(self, start, goal):
        """The cheapest curve, if the ground is even and the curve is clear; otherwise None. The
        body must fit at the start, and the goal may have no yaw."""
        cdef Words words
        cdef Curve curve
        if self.surface.even_rate < 0:
            return None
        cdef Pose first = as_pose(start), last = as_pose(goal)
        find_words(&words, first, last, len(goal) == 2, self.turning_radius, self.reverse_cost)
        lay_out(&words.best[0], first, self.turning_radius, &curve)
        return as_path(curve.segments, curve.count) if is_clear(self, &curve) else None

    def measure(self, const double[:, ::1] path not None):
        """The length on the ground and the cost of each segment of a path, as an n x 2 array."""
        cdef const Segment* segments = segments_of(path)
        cdef Totals totals
        cdef double[:, ::1] rows = np.empty((len(path), 2))
        for i in range(len(path)):
            totals = measure(&self.surface, segments[i], INFINITY)
            rows[i, 0], rows[i, 1] = totals.length, totals.cost * gear_factor(self, segments[i])
        return np.asarray(rows)

    cdef bint is_clear(self, Segment segment) except -1 nogil:
        """The body must fit at the segment's start."""
        return is_clear_along(&self.walls, &self.body, segment)

    cdef double price(self, Segment segment) noexcept nogil:
        """What a search pays for a segment; infinity if it is too steep."""
        cdef double max_grade = self.surface.map.lengths.slope.max_grade
        cdef double cost = measure(&self.surface, segment, max_grade).cost
        cost += PER_LENGTH * self.usual_rate * fabs(segment.length)
        return cost * gear_factor(self, segment)

    cdef double joint_price(self, Segment before, Segment after) noexcept nogil:
        """What a search pays to go on from one segment to the next. One of length 0 is an end."""
        if not before.length or not after.length or continues(before, after):
            return 0
        cdef double share = PER_CUSP if is_cusp(before, after) else PER_JOINT
        return share * self.usual_rate * self.turning_radius

    cdef double least_price(self, Pose start, Pose goal, bint any_yaw) noexcept nogil:
        """That of the cheapest curve, were there no walls and only the cheapest ground."""
        cdef Words words
        find_words(&words, start, goal, any_yaw, self.turning_radius, self.reverse_cost)
        return words.best[0].cost * self.turning_radius * self.least_rate

    cdef double connect(
        self, Pose start, Pose goal, bint any_yaw, double limit, Curve* found
    ) except -1 nogil:
        """Of the few shortest curves between two poses, find the cheapest that is clear and is
        priced below a limit. Returns its price, or infinity if there is none."""
        cdef Words words
        cdef Curve curve
        cdef double best = INFINITY, price
        cdef int i, k
        find_words(&words, start, goal, any_yaw, self.turning_radius, self.reverse_cost)
        for k in range(words.count):
            if words.best[k].cost * self.turning_radius * self.least_rate >= limit:
                break
            lay_out(&words.best[k], start, self.turning_radius, &curve)
            price = 0
            for i in range(curve.count):
                price += self.price(curve.segments[i])
                price += self.joint_price(curve.segments[i - 1], curve.segments[i]) if i else 0
                if price >= limit:
                    break
            if price < limit and is_clear(self, &curve):
                best = limit = price
                found[0] = curve
        return best


def divide(const double[:, ::1] path not None, double angle):
    """Cut a path's arcs into equal pieces that turn no more than an angle. Returns the pieces as a
    path, and the pose at the end of each."""
    cdef const Segment* segments = segments_of(path)
    cdef Segment whole, piece
    pieces, ends = [], []
    for i in range(len(path)):
        whole = piece = segments[i]
        if fabs(whole.length) * larger(fabs(whole.curvature), 1) < ROUNDING:
            continue
        count = max(<int>ceil(fabs(whole.length * whole.curvature) / angle), 1)
        piece.length /= count
        for k in range(1, count + 1):
            pieces.append(as_path(&piece, 1))
            piece.start = driven(whole.start, whole.curvature, k * piece.length)
            ends.append((piece.start.x, piece.start.y, piece.start.yaw))
    return np.reshape(pieces, (-1, 5)), np.reshape(ends, (-1, 3))


cdef inline double gear_factor(Vehicle vehicle, Segment segment) noexcept nogil:
    return vehicle.reverse_cost if segment.length < 0 else 1


cdef void lay_out(const Word* word, Pose start, double radius, Curve* curve) noexcept nogil:
    cdef int i
    curve.count = 0
    for i in range(word.count):
        if word.lengths[i]:
            curve.segments[curve.count] = Segment(
                start, word.steering[i] / radius, word.lengths[i] * radius
            )
            start = end_of(curve.segments[curve.count])
            curve.count += 1


cdef bint is_clear(Vehicle vehicle, const Curve* curve) except -1 nogil:
    cdef int i
    for i in range(curve.count):
        if not vehicle.is_clear(curve.segments[i]):
            return False
    return True


cdef Pose as_pose(pose) except *:
    return Pose(pose[0], pose[1], pose[2] if len(pose) > 2 else 0)


cdef const Segment* segments_of(const double[:, ::1] path) except? NULL:
    if path.shape[1] * sizeof(double) != sizeof(Segment):
        raise ValueError("a path has 5 numbers for each segment")
    return <const Segment*>&path[0, 0]


cdef object as_path(const Segment* segments, Py_ssize_t count):
    """A copy of some segments, as an array."""
    return np.frombuffer((<const char*>segments)[:count * sizeof(Segment)]).reshape(-1, 5)
