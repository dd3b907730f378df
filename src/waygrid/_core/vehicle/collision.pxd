# Exact tests of a body against the outline of the walls. Nothing is sampled.
#
# A body is all that lies within a radius of a polygon, which may be a single point. If it is clear
# at the start of a move, then its first contact is between a corner of the polygon and an edge of
# the walls, or between a corner of the walls and an edge of the polygon. Seen from the other, each
# corner moves along an arc or a straight line. So one test serves: does such a trace come within
# the radius of an edge?

from libc.math cimport INFINITY, M_PI, ceil, cos, fabs, floor, sin, sqrt

from ..base.bits cimport larger, smaller
from ..geometry.plane cimport Vector, between, cross, dot, minus, norm
from .wall_edges cimport TILE, Edge, WallEdges, Tile, is_open_at, tile_at
from .segments cimport Pose, Segment, driven, heading_of, position_of, seen_from


cdef struct Body:  # in its own frame. Each corner of the polygon is the start of one edge
    const Edge* edges
    Py_ssize_t count
    double radius  # above 0
    double reach  # from the pose to its furthest point


cdef struct Move:  # in the body's frame at its start
    bint is_straight
    double length
    double centre  # the y of the point that it turns about
    Vector turn  # the cosine and the sine of its angle


cdef struct Box:
    Vector low
    Vector high


cdef inline bint fits_at(WallEdges* walls, const Body* body, Pose pose) except -1 nogil:
    """Whether the body is clear of the walls at a pose."""
    cdef Vector heading = heading_of(pose), size = walls.cell_size, corner
    cdef Py_ssize_t i
    for i in range(body.count):
        corner = on_map(position_of(pose), heading, body.edges[i].a)
        if not is_open_at(
            walls.map, <Py_ssize_t>floor(corner.x / size.x), <Py_ssize_t>floor(corner.y / size.y)
        ):
            return False
    return not meets_walls(walls, body, pose, Move(True, 0, 0, Vector(1, 0)))


cdef inline bint is_clear_along(WallEdges* walls, const Body* body, Segment way) except -1 nogil:
    """Whether the body stays clear along a segment, given that it is clear at one end. The segment
    is taken in short moves, so that few edges are near each."""
    cdef double length = fabs(way.length), angle = length * fabs(way.curvature)
    cdef double count = ceil(larger(length / larger(body.reach, TILE), angle * (7.99 / M_PI)))
    cdef Move move = Move(way.curvature == 0, way.length / count, 0, Vector(1, 0))
    cdef Py_ssize_t i
    if not move.is_straight:
        angle = way.curvature * move.length
        move.centre, move.turn = 1 / way.curvature, Vector(cos(angle), sin(angle))
    for i in range(<Py_ssize_t>count):
        if meets_walls(walls, body, driven(way.start, way.curvature, i * move.length), move):
            return False
    return True


cdef inline bint meets_walls(
    WallEdges* walls, const Body* body, Pose pose, Move move
) except -1 nogil:
    """Test the edges that are near a move. With a length of 0, it tests the pose itself."""
    cdef Vector origin = position_of(pose), heading = heading_of(pose)
    cdef Box swept = box_round(body, move), tiles = tiles_under(walls, origin, heading, swept)
    cdef const Tile* tile
    cdef Edge wall
    cdef Py_ssize_t column, row, i
    for row in range(<Py_ssize_t>tiles.low.y, <Py_ssize_t>tiles.high.y):
        for column in range(<Py_ssize_t>tiles.low.x, <Py_ssize_t>tiles.high.x):
            tile = tile_at(walls, column, row)
            for i in range(tile.first, tile.first + tile.count):
                wall.a = seen_from(origin, heading, walls.edges[i].a)
                wall.b = seen_from(origin, heading, walls.edges[i].b)
                if is_outside(wall, swept):
                    continue
                if runs_into(body, move, wall) if move.length else overlaps(body, wall):
                    return True
    return False


cdef inline Box box_round(const Body* body, Move move) noexcept nogil:
    """A box that holds the body all through a move."""
    cdef Box box = Box(Vector(INFINITY, INFINITY), Vector(-INFINITY, -INFINITY))
    cdef Vector a, b
    cdef double margin
    cdef Py_ssize_t i
    for i in range(body.count):
        a = body.edges[i].a
        b = moved(move, a)
        # An arc of up to a quarter circle strays from its chord by less than this.
        margin = body.radius + norm(minus(b, a)) * fabs(move.turn.y) / 4
        box.low.x = smaller(box.low.x, smaller(a.x, b.x) - margin)
        box.low.y = smaller(box.low.y, smaller(a.y, b.y) - margin)
        box.high.x = larger(box.high.x, larger(a.x, b.x) + margin)
        box.high.y = larger(box.high.y, larger(a.y, b.y) + margin)
    return box


cdef inline Box tiles_under(
    const WallEdges* walls, Vector origin, Vector heading, Box box
) noexcept nogil:
    """The columns and the rows of the tiles that a box in a pose's frame may touch, as ranges."""
    cdef Vector middle = on_map(origin, heading, between(box.low, box.high, 0.5))
    cdef Vector size = minus(box.high, box.low)
    cdef double across = (fabs(heading.x) * size.x + fabs(heading.y) * size.y) / 2
    cdef double down = (fabs(heading.y) * size.x + fabs(heading.x) * size.y) / 2
    cdef double width = TILE * walls.cell_size.x, height = TILE * walls.cell_size.y
    return Box(
        Vector(larger((middle.x - across) / width, 0), larger((middle.y - down) / height, 0)),
        Vector(
            smaller((middle.x + across) / width + 1, walls.columns),
            smaller((middle.y + down) / height + 1, walls.rows),
        ),
    )


cdef inline bint is_outside(Edge edge, Box box) noexcept nogil:
    """Whether both ends are beyond one side of the box."""
    if larger(edge.a.x, edge.b.x) < box.low.x or smaller(edge.a.x, edge.b.x) > box.high.x:
        return True
    return larger(edge.a.y, edge.b.y) < box.low.y or smaller(edge.a.y, edge.b.y) > box.high.y


cdef inline bint overlaps(const Body* body, Edge wall) noexcept nogil:
    """Whether an edge of the walls is near the polygon's walls, crosses it, or lies inside it."""
    cdef bint is_inside = False
    cdef Edge own
    cdef Py_ssize_t i
    for i in range(body.count):
        own = body.edges[i]
        if is_near(own.a, wall, body.radius) or (straddles(own, wall) and straddles(wall, own)):
            return True
        if is_near(wall.a, own, body.radius) or is_near(wall.b, own, body.radius):
            return True
        if (own.a.y > wall.a.y) != (own.b.y > wall.a.y):  # count the edges to its right
            is_inside ^= (side_of(own, wall.a) > 0) == (own.b.y > own.a.y)
    return is_inside


cdef inline bint runs_into(const Body* body, Move move, Edge wall) noexcept nogil:
    cdef Move back = Move(
        move.is_straight, -move.length, move.centre, Vector(move.turn.x, -move.turn.y)
    )
    cdef Py_ssize_t i
    for i in range(body.count):
        if passes_near(move, body.edges[i].a, wall, body.radius):
            return True
    for i in range(body.count if body.count > 1 else 0):  # a disc has no edge to be met
        if passes_near(back, wall.a, body.edges[i], body.radius):
            return True
        if passes_near(back, wall.b, body.edges[i], body.radius):
            return True
    return False


cdef inline bint passes_near(Move move, Vector start, Edge edge, double radius) noexcept nogil:
    """Whether a point that starts clear of an edge comes within a radius of it.

    It is enough to test the end of the trace, and the points of the edge that are nearest to the
    trace's whole line or circle. If another point is near and those are not beside the trace, then
    the edge between them passes near one of its ends.
    """
    cdef Vector end = moved(move, start), way = minus(edge.b, edge.a), point
    if is_near(end, edge, radius):
        return True
    if move.is_straight:
        point = point_on(edge, (start.y - edge.a.y) / way.y if way.y else 0)
        return fabs(point.y - start.y) < radius and (point.x - start.x) * (point.x - end.x) <= 0

    start.y, end.y = start.y - move.centre, end.y - move.centre
    edge.a.y, edge.b.y = edge.a.y - move.centre, edge.b.y - move.centre
    cdef double circle = norm(start), length = larger(norm(way), 1e-300)
    cdef double along = -dot(edge.a, way) / length, aside = cross(edge.a, way) / length
    cdef double half_chord = sqrt(larger((circle - aside) * (circle + aside), 0))
    cdef int sign
    for sign in range(1, -2, -2):
        point = point_on(edge, (along + sign * half_chord) / length)
        if fabs(norm(point) - circle) < radius and dot(start, point) >= 0:
            if cross(start, point) * cross(point, end) >= 0:  # it is within the arc's angle
                return True
    return False


cdef inline Vector moved(Move move, Vector point) noexcept nogil:
    """Where a point of the body is after a move."""
    if move.is_straight:
        return Vector(point.x + move.length, point.y)
    return on_map(Vector(0, move.centre), move.turn, Vector(point.x, point.y - move.centre))


cdef inline Vector on_map(Vector origin, Vector heading, Vector point) noexcept nogil:
    """The opposite of `seen_from`."""
    return Vector(
        origin.x + heading.x * point.x - heading.y * point.y,
        origin.y + heading.y * point.x + heading.x * point.y,
    )


cdef inline bint is_near(Vector point, Edge edge, double radius) noexcept nogil:
    cdef Vector way = minus(edge.b, edge.a)
    cdef double share = dot(minus(point, edge.a), way) / larger(dot(way, way), 1e-300)
    cdef Vector gap = minus(point, point_on(edge, share))
    return dot(gap, gap) < radius * radius


cdef inline Vector point_on(Edge edge, double share) noexcept nogil:
    """The point that is a share of the way along an edge, or the end that is nearest to that."""
    return between(edge.a, edge.b, smaller(larger(share, 0), 1))


cdef inline bint straddles(Edge edge, Edge line) noexcept nogil:
    return side_of(line, edge.a) * side_of(line, edge.b) < 0


cdef inline double side_of(Edge line, Vector point) noexcept nogil:
    """Above 0 if the point is to the left."""
    return cross(minus(line.b, line.a), minus(point, line.a))
