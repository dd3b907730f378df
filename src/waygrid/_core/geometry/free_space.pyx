"""Where a body may be and move: exact tests of a disc or a square against a map's walls.

The body is swept along a segment, and tested against the walls in each row that it covers. Walls
are read from a bit map, 64 cells at a time. The map's edge and two-way blocks are walls too. A
one-way block only stops the body's centre from crossing it in that direction.

Cells need not be square in the world, so on the lattice a disc is an ellipse, and a square is a
rectangle.
"""

from libc.math cimport INFINITY, ceil, fabs, floor, sqrt
from libc.stdint cimport uint8_t

from ..base.bits cimport larger, smaller, words_for
from ..map.map cimport Map
from ..map.passages cimport find, root_at
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view
from .plane cimport between, cell_in, cross, dot
from .wall_bits cimport WallBits, next_bit, wall_bits_of

# In cells: a body that overlaps a wall by less than this only touches it, but for rounding.
cdef double TOLERANCE = 1e-9
TOUCHING = TOLERANCE

cdef int[4][2] SIDES = [[1, 0], [0, 1], [-1, 0], [0, -1]]


cdef struct Rectangle:  # a wall or, with no width or no height, a thin wall
    double left
    double top
    double right
    double bottom


cdef class FreeSpace(Plane):
    """A plane on which a line is clear if one body can move along it. `half` is half the body's
    width and height, in cells. Only `can_move` is for maps that are not flat."""

    def __init__(self, Terrain terrain not None, half, bint is_round, metric):
        Plane.__init__(self, terrain, metric)
        if not (half[0] > TOLERANCE and half[1] > TOLERANCE):
            raise ValueError("the body needs a size")
        cdef WallBits table = wall_bits_of(terrain)
        self.wall_table, self.walls = table, table.words
        self.row_words = words_for(self.map.width)
        self.half, self.is_round = Vector(half[0], half[1]), is_round
        self.inner = Vector(self.half.x - TOLERANCE, self.half.y - TOLERANCE)

    def mark_fitting(self, origin, uint8_t[:, ::1] fits not None):
        """For the points that are whole cells from the origin, write whether the body fits there.

        Each run of walls in a row rules out one run of points in each row that is near it.
        """
        cdef Py_ssize_t columns = fits.shape[1], width = self.map.width, row, y, first, end, last
        cdef double centre, reach, left = origin[0], top = origin[1]
        cdef const uint64_t* bits
        for row in range(fits.shape[0]):
            centre = top + row
            fits[row, :] = self.inner.y <= centre <= self.map.height - self.inner.y
            if not columns or not fits[row, 0]:
                continue
            rule_out(&fits[row, 0], columns, -INFINITY, self.inner.x - left)
            rule_out(&fits[row, 0], columns, width - self.inner.x - left, INFINITY)
            last = <Py_ssize_t>smaller(left + columns + self.inner.x, width - 1)
            for y in range(
                <Py_ssize_t>(centre - self.inner.y), <Py_ssize_t>ceil(centre + self.inner.y)
            ):
                reach = reach_beside(self, larger(y - centre, centre - y - 1), False)
                bits, end = walls_in_row(self, y), <Py_ssize_t>larger(left - self.inner.x, 0)
                while (first := next_bit(bits, end, last, 0)) <= last:
                    end = next_bit(bits, first, last, ~<uint64_t>0)
                    rule_out(&fits[row, 0], columns, first - reach - left, end + reach - left)
        if self.map.blocks.count:
            rule_out_blocks(self, Vector(left, top), fits)

    def free_span(self, start, bint vertical):
        """The middle of the part of a segment, one cell long to the right or down, on which the
        body fits; or None if there is no such part."""
        cdef Vector a = Vector(start[0], start[1])
        cdef double span[2]
        if not find_span(self, a, vertical, span):
            return None
        cdef double along = (span[0] + span[1]) / 2
        return (a.x, along) if vertical else (along, a.y)

    def first_fit(self, double x, double y, double last_x):
        """The first x from a point towards `last_x`, at the same y, at which the body fits. It may
        be past `last_x` within the same cell. None if there is none."""
        cdef Py_ssize_t stride = 1 if last_x >= x else -1, width = self.map.width
        cdef Py_ssize_t column = <Py_ssize_t>smaller(larger(x, 0), width - 1)
        cdef Py_ssize_t end = <Py_ssize_t>smaller(larger(last_x, 0), width - 1) + stride
        cdef double span[2]
        cdef double inset, nearest
        while column != end:
            if find_span(self, Vector(column, y), False, span):
                inset = smaller(TOLERANCE, (span[1] - span[0]) / 2)  # so it fits despite rounding
                nearest = smaller(larger(x, span[0] + inset), span[1] - inset)
                if (nearest - x) * stride >= -TOLERANCE:
                    return nearest
            column += stride
        return None

    cdef bint is_clear(self, Vector a, Vector b) noexcept:
        """Rows are taken in order from `a`, so a wall near it is found soon."""
        cdef Vector inner = self.inner
        cdef double top = smaller(a.y, b.y) - inner.y, bottom = larger(a.y, b.y) + inner.y
        cdef double least = smaller(a.x, b.x), most = larger(a.x, b.x), left = least, right = most
        if not (top >= 0 and bottom <= self.height):
            return False
        if not (least >= inner.x and most + inner.x <= self.width):
            return False

        cdef Py_ssize_t first_row = <Py_ssize_t>top, last_row = <Py_ssize_t>ceil(bottom) - 1
        cdef Py_ssize_t y = first_row if a.y <= b.y else last_row, stride = 1 if a.y <= b.y else -1
        cdef bint is_level = fabs(b.y - a.y) < TOLERANCE
        cdef double slope = 0 if is_level else (b.x - a.x) / (b.y - a.y), enter, leave
        cdef Py_ssize_t x, last, _row
        for _row in range(last_row - first_row + 1):
            if not is_level:  # where the centre is while the body overlaps this row
                enter = a.x + slope * (y - inner.y - a.y)
                leave = a.x + slope * (y + 1 + inner.y - a.y)
                left = smaller(larger(smaller(enter, leave), least), most)
                right = larger(smaller(larger(enter, leave), most), least)
            x, last = <Py_ssize_t>(left - inner.x), <Py_ssize_t>ceil(right + inner.x) - 1
            while (x := next_wall(self, x, last, y)) <= last:
                if not self.is_round or hits(self, a, b, Rectangle(x, y, x + 1, y + 1)):
                    return False
                x += 1
            if self.map.blocks.count:
                if meets_block(self, a, b, y, left - inner.x, right + inner.x):
                    return False
            y += stride
        return True


cdef inline Py_ssize_t next_wall(
    FreeSpace space, Py_ssize_t x, Py_ssize_t last, Py_ssize_t y
) noexcept:
    """The first wall in a row of squares from x on, or something past `last`."""
    if space.is_flat:
        return next_bit(walls_in_row(space, y), x, last, 0)
    while x <= last and is_open(plain_view(space.map), cell_in(space, x, y)):
        x += 1
    return x


cdef bint meets_block(
    FreeSpace space, Vector a, Vector b, Py_ssize_t y, double left, double right
) noexcept:
    """Whether a block that begins in part of a row stops the move."""
    cdef const Map* map = space.map
    cdef Py_ssize_t x, cell, other
    cdef int side, dx, dy
    cdef bint is_against
    for x in range(<Py_ssize_t>left, <Py_ssize_t>ceil(right)):
        cell = y * map.width + x if space.is_flat else cell_in(space, x, y)
        for side in range(4 if cell >= 0 and root_at(&map.blocks, cell) else 0):
            dx, dy = SIDES[side][0], SIDES[side][1]
            other = cell_in(space, x + dx, y + dy)
            if other < 0 or not find(&map.blocks, cell, other):
                continue
            is_against = dx * (b.x - a.x) + dy * (b.y - a.y) > 0
            if find(&map.blocks, other, cell) or (space.ledges_stop_all and is_against):
                if hits(space, a, b, side_of(x, y, dx, dy)):
                    return True
            elif crosses(a, b, side_of(x, y, dx, dy), dx, dy):
                return True
    return False


cdef inline Rectangle side_of(Py_ssize_t x, Py_ssize_t y, int dx, int dy) noexcept:
    """The side of a cell that a straight step crosses."""
    return Rectangle(x + (dx > 0), y + (dy > 0), x + (dx >= 0), y + (dy >= 0))


cdef bint hits(FreeSpace space, Vector a, Vector b, Rectangle wall) noexcept:
    """Whether the body overlaps a rectangle anywhere on its way."""
    # In units of half the body, it is the unit disc or the unit square.
    cdef double x_scale = 1 / space.inner.x, y_scale = 1 / space.inner.y
    cdef Vector way = Vector((b.x - a.x) * x_scale, (b.y - a.y) * y_scale)
    cdef Rectangle box = Rectangle(
        (wall.left - a.x) * x_scale,
        (wall.top - a.y) * y_scale,
        (wall.right - a.x) * x_scale,
        (wall.bottom - a.y) * y_scale,
    )
    if not space.is_round:
        return overlaps(way, box, 1)
    if overlaps(way, box, 0) or is_near_box(Vector(0, 0), box) or is_near_box(way, box):
        return True
    return (
        is_near_segment(Vector(box.left, box.top), way)
        or is_near_segment(Vector(box.right, box.top), way)
        or is_near_segment(Vector(box.left, box.bottom), way)
        or is_near_segment(Vector(box.right, box.bottom), way)
    )


cdef double reach_beside(FreeSpace space, double gap, bint vertical) noexcept:
    """How far the body reaches along a line that passes `gap` from its centre."""
    cdef double along = space.inner.y if vertical else space.inner.x
    cdef double share = larger(gap, 0) / (space.inner.x if vertical else space.inner.y)
    if share >= 1:
        return -INFINITY
    return along * sqrt(1 - share * share) if space.is_round else along


cdef void rule_out_blocks(FreeSpace space, Vector origin, uint8_t[:, ::1] fits) noexcept:
    """Test each cell that has a block against the points of `mark_fitting` that may reach it."""
    cdef Py_ssize_t rows = fits.shape[0], columns = fits.shape[1], x, y, i, j
    cdef Py_ssize_t across = <Py_ssize_t>space.half.x + 2, down = <Py_ssize_t>space.half.y + 2
    cdef Py_ssize_t left = <Py_ssize_t>origin.x, top = <Py_ssize_t>origin.y
    cdef Vector at
    for y in range(max(top - down, 0), min(top + rows + down, space.map.height)):
        for x in range(max(left - across, 0), min(left + columns + across, space.map.width)):
            if not root_at(&space.map.blocks, y * space.map.width + x):
                continue
            for j in range(max(y - top - down, 0), min(y - top + down + 1, rows)):
                for i in range(max(x - left - across, 0), min(x - left + across + 1, columns)):
                    at = Vector(origin.x + i, origin.y + j)
                    fits[j, i] = fits[j, i] and not meets_block(space, at, at, y, x, x + 1)


cdef bint find_span(FreeSpace space, Vector a, bint vertical, double* span) noexcept:
    """Find where the body fits on a segment, one cell long to the right or down, if anywhere.

    Walls have their corners on the lattice, so each rules out one end of such a segment, and what
    is left is all of a piece.
    """
    cdef const Map* map = space.map
    cdef Vector inner = space.inner, b = Vector(a.x + (not vertical), a.y + vertical)
    cdef double along = a.y if vertical else a.x
    cdef Py_ssize_t width = map.width, height = map.height, x, y, cell, other
    cdef int side, dx, dy
    span[0] = larger(along, inner.y if vertical else inner.x)
    span[1] = smaller(along + 1, height - inner.y if vertical else width - inner.x)
    if vertical and not inner.x <= a.x <= width - inner.x:
        return False
    if not vertical and not inner.y <= a.y <= height - inner.y:
        return False
    for y in range(
        <Py_ssize_t>larger(a.y - inner.y, 0), <Py_ssize_t>smaller(ceil(b.y + inner.y), height)
    ):
        for x in range(
            <Py_ssize_t>larger(a.x - inner.x, 0), <Py_ssize_t>smaller(ceil(b.x + inner.x), width)
        ):
            cell = y * width + x
            if map.costs[cell] == INFINITY:
                narrow(space, span, a, vertical, Rectangle(x, y, x + 1, y + 1))
            elif root_at(&map.blocks, cell):
                for side in range(4):
                    dx, dy = SIDES[side][0], SIDES[side][1]
                    other = cell_in(space, x + dx, y + dy)
                    if other >= 0 and find(&map.blocks, cell, other):
                        narrow(space, span, a, vertical, side_of(x, y, dx, dy))
        if span[0] > span[1]:
            return False
    return True


cdef inline void rule_out(uint8_t* fits, Py_ssize_t count, double low, double high) noexcept:
    """Clear the entries whose positions are strictly between two numbers."""
    cdef Py_ssize_t i
    if low < high:
        low, high = smaller(larger(floor(low) + 1, 0), count), larger(smaller(ceil(high), count), 0)
        for i in range(<Py_ssize_t>low, <Py_ssize_t>high):
            fits[i] = 0


cdef inline void narrow(
    FreeSpace space, double* span, Vector start, bint vertical, Rectangle wall
) noexcept:
    """Take what a wall rules out from one end of a span."""
    if vertical:
        start = Vector(start.y, start.x)
        wall = Rectangle(wall.top, wall.left, wall.bottom, wall.right)
    cdef double gap = larger(wall.top - start.y, start.y - wall.bottom)
    cdef double reach = reach_beside(space, gap, vertical)
    if (wall.left + wall.right) / 2 <= start.x + 0.5:
        span[0] = larger(span[0], wall.right + reach)
    else:
        span[1] = smaller(span[1], wall.left - reach)


cdef inline bint overlaps(Vector way, Rectangle box, double margin) noexcept:
    """Whether the segment from the origin meets a box that has been grown by a margin. By the
    separating axis theorem, it does unless x, y or the segment's normal parts them."""
    if smaller(way.x, 0) > box.right + margin or larger(way.x, 0) < box.left - margin:
        return False
    if smaller(way.y, 0) > box.bottom + margin or larger(way.y, 0) < box.top - margin:
        return False
    cdef Vector centre = Vector((box.left + box.right) / 2, (box.top + box.bottom) / 2)
    cdef Vector half = Vector(box.right - centre.x + margin, box.bottom - centre.y + margin)
    return fabs(cross(way, centre)) <= fabs(way.x) * half.y + fabs(way.y) * half.x


cdef inline bint is_near_box(Vector point, Rectangle box) noexcept:
    """Whether they are less than 1 apart."""
    cdef double dx = larger(larger(box.left - point.x, point.x - box.right), 0)
    cdef double dy = larger(larger(box.top - point.y, point.y - box.bottom), 0)
    return dx * dx + dy * dy < 1


cdef inline bint is_near_segment(Vector point, Vector way) noexcept:
    """Whether a point is beside the segment from the origin, and less than 1 from it."""
    cdef double squared = dot(way, way), aside = cross(way, point)
    return 0 < dot(point, way) < squared and aside * aside < squared


cdef inline bint crosses(Vector a, Vector b, Rectangle side, int dx, int dy) noexcept:
    """Whether a segment goes over a cell's side in one direction. A point that is on the side
    belongs to the cell to its right, or below it."""
    if dy:
        a, b, dx = Vector(a.y, a.x), Vector(b.y, b.x), dy
        side = Rectangle(side.top, side.left, side.bottom, side.right)
    if not (a.x < side.left <= b.x if dx > 0 else b.x < side.left <= a.x):
        return False
    cdef double y = between(a, b, (side.left - a.x) / (b.x - a.x)).y
    return side.top - TOLERANCE <= y <= side.bottom + TOLERANCE
