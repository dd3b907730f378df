# What a segment costs: its length in each cell that the pose crosses, times that cell's cost. It is
# the price that geometry/plane.pyx gives a straight line, for arcs too.
#
# On a map with heights, those are interpolated between the cells' centres. Each quarter of a cell
# then lies on one smooth patch, and the way across it has a grade of its own, as in map/slope.pxd.

from libc.math cimport INFINITY, M_PI, M_PI_2, NAN, atan, fabs, floor, isnan, sqrt
from libc.stdlib cimport llabs

from ..base.bits cimport larger, smaller
from ..geometry.plane cimport Vector, norm
from ..map.map cimport Map, has_slope
from ..map.slope cimport effective_lengths
from .segments cimport Pose, Segment, driven, heading_of

cdef extern from *:
    const double TOO_SHORT_FOR_A_GRADE "1e-6"  # rounding would decide it
    const double ON_THE_BORDER "1e-13"


cdef struct Surface:
    const Map* map
    Vector cell_size
    # The length in the units of a cost, of one unit along x and of one along y: for each row, or
    # once for all.
    const Vector* scales
    bint rows_differ
    double even_rate  # the cost of a unit of length, if it is the same everywhere; or -1


cdef struct Totals:
    double length  # in the units of a cost
    double cost


cdef struct Crossings:  # of the borders along one axis, by an arc that does not turn back on it
    Py_ssize_t index  # of the present column or row
    int step
    double gap  # along the axis, from the arc's start to the next border
    double pitch  # between borders
    double ahead  # the parts of the start's heading and of its left, along the way that it goes
    double left
    double next  # along the arc, from its start to the next border


cdef inline Totals measure(const Surface* surface, Segment way, double max_grade) noexcept nogil:
    """The cost is infinity if the segment is too steep anywhere, and may be so off the map."""
    cdef double remaining = fabs(way.length), part, turned
    if surface.even_rate >= 0:
        return Totals(remaining * surface.scales[0].x, remaining * surface.even_rate)
    if way.length < 0:  # the same way, for a vehicle that faces along it
        way.start.yaw, way.curvature = way.start.yaw + M_PI, -way.curvature
    cdef Totals totals = Totals(0, 0)
    while remaining > 0 and totals.cost < INFINITY:
        part = remaining
        if way.curvature:  # as far as where it next heads along an axis
            turned = (way.start.yaw if way.curvature > 0 else -way.start.yaw) / M_PI_2
            part = smaller(part, (floor(turned + 1 + 1e-9) - turned) * M_PI_2 / fabs(way.curvature))
        add_monotone(surface, Segment(way.start, way.curvature, part), max_grade, &totals)
        way.start, remaining = driven(way.start, way.curvature, part), remaining - part
    return totals


cdef inline void add_monotone(
    const Surface* surface, Segment way, double max_grade, Totals* totals
) noexcept nogil:
    """Walk the cells of a forward segment that turns back on neither axis."""
    cdef const Map* map = surface.map
    cdef int split = 2 if has_slope(map) else 1
    cdef Vector size = surface.cell_size, ahead = heading_of(way.start), scale
    cdef Vector heading = heading_of(Pose(0, 0, way.start.yaw + way.curvature * way.length / 2))
    cdef Crossings columns = crossings(way.start.x, size.x / split, ahead.x, -ahead.y, heading.x)
    cdef Crossings rows = crossings(way.start.y, size.y / split, ahead.y, ahead.x, heading.y)
    cdef Py_ssize_t column, row
    cdef double entered = 0, left, length, cost, rise
    find_next(&columns, way.curvature)
    find_next(&rows, way.curvature)
    while entered < way.length:
        left = larger(smaller(smaller(columns.next, rows.next), way.length), entered)
        column = min(max(columns.index, 0), split * map.width - 1)
        row = min(max(rows.index, 0), split * map.height - 1)
        if llabs(column - columns.index) > 1 or llabs(row - rows.index) > 1:
            totals.cost = INFINITY
            return
        scale = surface.scales[row // split if surface.rows_differ else 0]
        length = (left - entered) * scale.x
        if scale.x != scale.y:
            heading = heading_of(Pose(0, 0, way.start.yaw + way.curvature * (entered + left) / 2))
            length = (left - entered) * norm(Vector(heading.x * scale.x, heading.y * scale.y))
        totals.length += length
        cost = map.costs[row // split * map.width + column // split]
        if cost == INFINITY:  # a pose on the body's outline may run along a wall's
            cost = map.cost_range.dearest
        elif has_slope(map) and left - entered > TOO_SHORT_FOR_A_GRADE:
            rise = rise_across(surface, column, row, way, entered, left)
            length = effective_lengths(map.lengths.slope.formula, max_grade, length, rise).there
        totals.cost += length * cost if length < INFINITY else INFINITY
        cross_border(&columns if columns.next <= rows.next else &rows, way.curvature)
        entered = left


cdef inline Crossings crossings(
    double start, double pitch, double ahead, double left, double heading
) noexcept nogil:
    """The sign of `heading` says which way the arc goes along the axis."""
    cdef Py_ssize_t index = <Py_ssize_t>floor(start / pitch)
    cdef int step = 1 if heading >= 0 else -1
    cdef double gap = step * ((index + (step > 0)) * pitch - start)
    return Crossings(index, step, gap, pitch, step * ahead, step * left, 0)


cdef inline void cross_border(Crossings* axis, double curvature) noexcept nogil:
    axis.index, axis.gap = axis.index + axis.step, axis.gap + axis.pitch
    find_next(axis, curvature)


cdef inline void find_next(Crossings* axis, double curvature) noexcept nogil:
    """The tangent of half the angle turned is the root of a quadratic. In this form it holds for a
    straight line too."""
    cdef double bend = curvature * axis.gap
    cdef double discriminant = axis.ahead * axis.ahead + bend * (2 * axis.left - bend)
    cdef double divisor = axis.ahead + sqrt(larger(discriminant, 0))
    if axis.gap < ON_THE_BORDER:
        axis.next = 0
    elif discriminant < 0 or divisor <= 0:
        axis.next = INFINITY
    else:
        axis.next = 2 * atan(bend / divisor) / curvature if curvature else 2 * axis.gap / divisor


cdef inline double rise_across(
    const Surface* surface,
    Py_ssize_t column,
    Py_ssize_t row,
    Segment way,
    double entered,
    double left,
) noexcept nogil:
    """The rise between two distances along a segment, both in one quarter of a cell."""
    cdef const Map* map = surface.map
    cdef Py_ssize_t x = column // 2, y = row // 2
    cdef int dx = 1 if column % 2 else -1, dy = 1 if row % 2 else -1  # to the nearer neighbours
    cdef double across = rise_to(map, x, y, dx, 0), down = rise_to(map, x, y, 0, dy)
    cdef double twist = rise_to(map, x, y, dx, dy) - across - down
    # Where the cell has no neighbour with a height, the slope on its other side goes on.
    if isnan(across):
        across = -rise_to(map, x, y, -dx, 0)
    if isnan(down):
        down = -rise_to(map, x, y, 0, -dy)
    across, down, twist = or_level(across), or_level(down), or_level(twist)

    cdef Pose a = driven(way.start, way.curvature, entered)
    cdef Pose b = driven(way.start, way.curvature, left)
    cdef Vector size = surface.cell_size
    cdef Vector p = Vector(dx * (a.x / size.x - x - 0.5), dy * (a.y / size.y - y - 0.5))
    cdef Vector q = Vector(dx * (b.x / size.x - x - 0.5), dy * (b.y / size.y - y - 0.5))
    return across * (q.x - p.x) + down * (q.y - p.y) + twist * (q.x * q.y - p.x * p.y)


cdef inline double rise_to(
    const Map* map, Py_ssize_t x, Py_ssize_t y, int dx, int dy
) noexcept nogil:
    """From a cell to a neighbour. NaN if that is off the map, or has no height."""
    if not (0 <= x + dx < map.width and 0 <= y + dy < map.height):
        return NAN
    cdef const double* height = map.lengths.slope.heights + y * map.width + x
    return height[dy * map.width + dx] - height[0]


cdef inline double or_level(double rise) noexcept nogil:
    return 0 if isnan(rise) else rise
