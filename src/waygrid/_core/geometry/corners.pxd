# The places at which a shortest line may bend: just off the convex corners of the walls.
#
# A square turns at one point for each corner. A disc rolls round a quarter circle, which is stood
# in for by a few corners of a regular polygon that encloses the circle.

from libc.math cimport INFINITY, M_PI, ceil, cos, floor, sin
from libc.stdint cimport uint64_t

from ..base.bits cimport bits_from, larger, lowest_bit, smaller
from ..map.map cimport Map
from ..map.passages cimport find
from .free_space cimport FreeSpace, walls_in_row
from .plane cimport Vector, between, minus
from .shortcuts cimport Vertex, Vertices, append

cdef enum:
    ARC_POINTS = 4  # for each quarter circle; the polygon is then 1.3% longer than the arc


cdef struct Row:  # the points (x, y) of the lattice for x from `first` to `last`
    Py_ssize_t y
    Py_ssize_t first
    Py_ssize_t last


cdef struct Outline:  # the bends of a corner at the origin, whose wall is at its top left
    int count
    Vector offsets[ARC_POINTS]
    double overshoot  # how much farther out than the body's own outline they may be


cdef inline Outline square_outline(Vector half) noexcept:
    cdef Outline outline
    outline.count, outline.offsets[0], outline.overshoot = 1, half, 0
    return outline


cdef inline Outline round_outline(Vector half) noexcept:
    cdef Outline outline
    cdef double turn = M_PI / 2 / <int>ARC_POINTS, growth = 1 / cos(turn / 2)
    cdef int i
    outline.count, outline.overshoot = ARC_POINTS, (growth - 1) * larger(half.x, half.y)
    for i in range(ARC_POINTS):
        outline.offsets[i] = Vector(
            growth * half.x * cos((i + 0.5) * turn), growth * half.y * sin((i + 0.5) * turn)
        )
    return outline


cdef inline int add_corner(
    Vertices* found, const Outline* outline, double x, double y, bint points_right, bint points_down
) except -1:
    cdef Vector outward
    cdef int i
    for i in range(outline.count):
        outward.x = outline.offsets[i].x * (1 if points_right else -1)
        outward.y = outline.offsets[i].y * (1 if points_down else -1)
        append(found, Vertex(Vector(x + outward.x, y + outward.y), outward, INFINITY))
    return 0


cdef inline int find_corners(
    Vertices* found,
    FreeSpace space,
    const Outline* outline,
    Vector a,
    Vector v,
    Vector b,
    double reach,
) except -1:
    """List at least the bends within some reach of a triangle, for a line from a towards b. The
    corners are those of walls and of blocks."""
    cdef Vector margin = Vector(space.half.x + reach, space.half.y + reach)
    cdef double top = smaller(smaller(a.y, b.y), v.y), bottom = larger(larger(a.y, b.y), v.y)
    cdef double left, right
    cdef Py_ssize_t first, last, y
    cdef Row row
    found.count = 0
    first, last = inner_lines(top - margin.y, bottom + margin.y, space.height)
    for y in range(first, last + 1):
        left, right = widened(INFINITY, -INFINITY, a, v, y - margin.y, y + margin.y)
        if v.x != b.x or v.y != b.y:
            left, right = widened(left, right, v, b, y - margin.y, y + margin.y)
            left, right = widened(left, right, a, b, y - margin.y, y + margin.y)
        row.y = y
        row.first, row.last = inner_lines(left - margin.x, right + margin.x, space.width)
        add_wall_corners(found, space, outline, row)
        if space.map.blocks.count:
            add_block_ends(found, space.map, outline, row, minus(b, a))
    return 0


cdef inline (Py_ssize_t, Py_ssize_t) inner_lines(double low, double high, Py_ssize_t size) noexcept:
    """The first and last line of the lattice between two numbers, the map's edges aside."""
    low, high = smaller(larger(ceil(low), 1), size), larger(smaller(floor(high), size - 1), 0)
    return <Py_ssize_t>low, <Py_ssize_t>high


cdef inline (double, double) widened(
    double left, double right, Vector a, Vector b, double top, double bottom
) noexcept:
    """Widen a range of x to hold the part of a segment that lies between two values of y."""
    if a.y > b.y:
        a, b = b, a
    if b.y < top or a.y > bottom:
        return left, right
    cdef double first = between(a, b, (top - a.y) / (b.y - a.y)).x if a.y < top else a.x
    cdef double last = between(a, b, (bottom - a.y) / (b.y - a.y)).x if b.y > bottom else b.x
    return smaller(left, smaller(first, last)), larger(right, larger(first, last))


cdef inline int add_wall_corners(
    Vertices* found, FreeSpace space, const Outline* outline, Row row
) except -1:
    """Add the convex corners in a row: the points where just one of the four cells is a wall."""
    cdef const uint64_t* above = walls_in_row(space, row.y - 1)
    cdef const uint64_t* below = walls_in_row(space, row.y)
    cdef uint64_t up, down, up_left, down_left, corners, bit
    cdef Py_ssize_t word, x
    cdef bint is_left, is_above  # where the wall is
    if row.first > row.last:
        return 0
    for word in range(row.first // 64, row.last // 64 + 1):
        up, down = above[word], below[word]
        up_left = up << 1 | (above[word - 1] >> 63 if word else 0)
        down_left = down << 1 | (below[word - 1] >> 63 if word else 0)
        corners = (up ^ up_left ^ down ^ down_left) & ~(up & up_left | down & down_left)
        if word == row.first // 64:
            corners = bits_from(corners, row.first % 64)
        while corners and (x := 64 * word + lowest_bit(corners)) <= row.last:
            bit = corners & -corners
            corners ^= bit
            is_left, is_above = (up_left | down_left) & bit != 0, (up_left | up) & bit != 0
            add_corner(found, outline, x, row.y, is_left, is_above)
    return 0


cdef inline int add_block_ends(
    Vertices* found, const Map* map, const Outline* outline, Row row, Vector heading
) except -1:
    """The same for the ends of the blocks that are in the way of a heading."""
    cdef Py_ssize_t x, cell, width = map.width
    cdef bint up, down, leftward, rightward
    cdef int i
    for x in range(row.first, row.last + 1):
        cell = row.y * width + x
        up = bars(map, cell - width - 1, cell - width, heading.x)
        down = bars(map, cell - 1, cell, heading.x)
        leftward = bars(map, cell - width - 1, cell - 1, heading.y)
        rightward = bars(map, cell - width, cell, heading.y)
        for i in range(4 if up or down or leftward or rightward else 0):
            if not (rightward if i % 2 else leftward) and not (down if i // 2 else up):
                add_corner(found, outline, x, row.y, i % 2, i // 2)
    return 0


cdef inline bint bars(const Map* map, Py_ssize_t a, Py_ssize_t b, double heading) noexcept:
    """Whether the step from a to b is blocked or, if the heading is negative, the step back."""
    return find(&map.blocks, b, a) if heading < 0 else find(&map.blocks, a, b)
