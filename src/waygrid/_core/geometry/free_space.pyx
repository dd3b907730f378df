"""Where a body may be and move: exact tests of a disc or a square against a map's walls.

The body is swept along a segment, and tested against the walls in each row that it covers. Walls
are read from a bit map, 64 cells at a time. The map's edge and two-way blocks are walls too. A
one-way block only stops the body's centre from crossing it in that direction.

Cells need not be square in the world, so on the lattice a disc is an ellipse, and a square is a
rectangle.
"""

from libc.math cimport INFINITY, ceil, fabs, floor
from libc.stdint cimport uint8_t

from ..base.bits cimport larger, smaller, words_for
from ..map.map cimport is_uniform, on_map
from ..map.passages cimport find, root_at
from .wall_bits cimport WallBits, next_bit, wall_bits_of

# In cells: a body that overlaps a wall by less than this only touches it, but for rounding.
cdef double TOLERANCE = 1e-9
TOUCHING = TOLERANCE

cdef int[4][2] SIDES = [[1, 0], [0, 1], [-1, 0], [0, -1]]


cdef class FreeSpace:
    """One body on one version of a map.

    `half` is half the body's width and height, in cells. `metric` has three terms, for each row
    or once for all: a step's squared length is their sum, times dx * dx, dx * dy and dy * dy.
    """

    def __init__(
        self,
        Terrain terrain not None,
        half,
        bint is_round,
        const double[:, ::1] metric not None,
    ):
        if metric.shape[0] not in (1, terrain.map.height) or metric.shape[1] != 3:
            raise ValueError("the metric does not fit the map")
        if not (half[0] > TOLERANCE and half[1] > TOLERANCE):
            raise ValueError("the body needs a size")
        cdef WallBits table = wall_bits_of(terrain)
        self.terrain, self.map, self.metric = terrain, &terrain.map, metric
        self.wall_table, self.walls = table, table.words
        self.row_words = words_for(self.map.width)
        self.half, self.is_round = Vector(half[0], half[1]), is_round
        self.inner = Vector(self.half.x - TOLERANCE, self.half.y - TOLERANCE)

    @property
    def is_even(self):
        """Whether a length costs the same everywhere, so that no way beats a straight one."""
        return is_uniform(self.map) and self.metric.shape[0] == 1

    def can_move(self, a, b):
        """Whether the body can go straight from one point to another, which may be the same."""
        return self.is_clear(Vector(a[0], a[1]), Vector(b[0], b[1]))

    def measure(self, list points not None):
        """The length on the ground, and the cost, up to each of some points on the map."""
        cdef list lengths = [0.0], costs = [0.0]
        cdef double length = 0, cost = 0
        cdef Vector a, b
        cdef Py_ssize_t i
        for i in range(len(points)):
            b.x, b.y = points[i]
            if not (0 <= b.x < self.map.width and 0 <= b.y < self.map.height):
                raise IndexError("a point is off the map")
            if i:
                length += self.integral(a, b, 1, 0)
                cost += self.integral(a, b, 0, 1)
                lengths.append(length)
                costs.append(cost)
            a = b
        return lengths, costs

    def mark_fitting(self, origin, uint8_t[:, ::1] fits not None):
        """For the points that are whole cells from the origin, write whether the body is on the
        map and clear of its walls there. Blocks are left out.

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
                reach = self.reach_beside(larger(y - centre, centre - y - 1), False)
                bits, end = walls_in_row(self, y), <Py_ssize_t>larger(left - self.inner.x, 0)
                while (first := next_bit(bits, end, last, 0)) <= last:
                    end = next_bit(bits, first, last, ~<uint64_t>0)
                    rule_out(&fits[row, 0], columns, first - reach - left, end + reach - left)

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
        if not (top >= 0 and bottom <= self.map.height):
            return False
        if not (least >= inner.x and most + inner.x <= self.map.width):
            return False

        cdef Py_ssize_t first_row = <Py_ssize_t>top, last_row = <Py_ssize_t>ceil(bottom) - 1
        cdef Py_ssize_t y = first_row if a.y <= b.y else last_row, stride = 1 if a.y <= b.y else -1
        cdef bint is_level = fabs(b.y - a.y) < TOLERANCE
        cdef double slope = 0 if is_level else (b.x - a.x) / (b.y - a.y), enter, leave
        cdef Py_ssize_t x, last, _row
        cdef const uint64_t* bits
        for _row in range(last_row - first_row + 1):
            if not is_level:  # where the centre is while the body overlaps this row
                enter = a.x + slope * (y - inner.y - a.y)
                leave = a.x + slope * (y + 1 + inner.y - a.y)
                left = smaller(larger(smaller(enter, leave), least), most)
                right = larger(smaller(larger(enter, leave), most), least)
            x, last = <Py_ssize_t>(left - inner.x), <Py_ssize_t>ceil(right + inner.x) - 1
            bits = walls_in_row(self, y)
            while (x := next_bit(bits, x, last, 0)) <= last:
                if not self.is_round or self.hits(a, b, Rectangle(x, y, x + 1, y + 1)):
                    return False
                x += 1
            if self.map.blocks.count and self.meets_block(a, b, y, left - inner.x, right + inner.x):
                return False
            y += stride
        return True

    cdef bint meets_block(
        self, Vector a, Vector b, Py_ssize_t y, double left, double right
    ) noexcept:
        """Whether a block that begins in part of a row stops the move."""
        cdef const Map* map = self.map
        cdef Py_ssize_t x, cell, other
        cdef int side, dx, dy
        for x in range(<Py_ssize_t>left, <Py_ssize_t>ceil(right)):
            cell = y * map.width + x
            for side in range(4 if root_at(&map.blocks, cell) else 0):
                dx, dy = SIDES[side][0], SIDES[side][1]
                other = cell + dy * map.width + dx
                if not on_map(map, x + dx, y + dy) or not find(&map.blocks, cell, other):
                    continue
                if find(&map.blocks, other, cell):
                    if self.hits(a, b, side_of(x, y, dx, dy)):
                        return True
                elif crosses(a, b, side_of(x, y, dx, dy), dx, dy):
                    return True
        return False

    cdef bint hits(self, Vector a, Vector b, Rectangle wall) noexcept:
        """Whether the body overlaps a rectangle anywhere on its way."""
        # In units of half the body, it is the unit disc or the unit square.
        cdef double x_scale = 1 / self.inner.x, y_scale = 1 / self.inner.y
        cdef Vector way = Vector((b.x - a.x) * x_scale, (b.y - a.y) * y_scale)
        cdef Rectangle box = Rectangle(
            (wall.left - a.x) * x_scale,
            (wall.top - a.y) * y_scale,
            (wall.right - a.x) * x_scale,
            (wall.bottom - a.y) * y_scale,
        )
        if not self.is_round:
            return overlaps(way, box, 1)
        if overlaps(way, box, 0) or is_near_box(Vector(0, 0), box) or is_near_box(way, box):
            return True
        return (
            is_near_segment(Vector(box.left, box.top), way)
            or is_near_segment(Vector(box.right, box.top), way)
            or is_near_segment(Vector(box.left, box.bottom), way)
            or is_near_segment(Vector(box.right, box.bottom), way)
        )

    cdef double reach_beside(self, double gap, bint vertical) noexcept:
        """How far the body reaches along a line that passes `gap` from its centre."""
        cdef double along = self.inner.y if vertical else self.inner.x
        cdef double share = larger(gap, 0) / (self.inner.x if vertical else self.inner.y)
        if share >= 1:
            return -INFINITY
        return along * sqrt(1 - share * share) if self.is_round else along

    cdef double integral(self, Vector a, Vector b, double per_length, double per_cost) noexcept:
        """The sum over the cells on a segment of its length in each, times `per_length` plus
        `per_cost` times the cell's cost. It is the traversal of Amanatides and Woo."""
        cdef const Map* map = self.map
        cdef Vector way = minus(b, a)
        cdef Py_ssize_t x = <Py_ssize_t>a.x, y = <Py_ssize_t>a.y
        cdef double length = length_in_row(self, way, y)
        cdef bint rows_differ = self.metric.shape[0] > 1
        if not rows_differ and (per_cost == 0 or is_uniform(map)):
            return length * (per_length + per_cost * map.cost_range.cheapest)

        # The shares of the way at which it next enters a new column, and a new row.
        cdef Py_ssize_t last_x = <Py_ssize_t>b.x, last_y = <Py_ssize_t>b.y
        cdef double per_x = 1 / way.x, per_y = 1 / way.y
        cdef double done = 0, total = 0, next_x, next_y, until, cost, in_row, here
        cdef double growth = growth_in_row(self, way, y, length) if rows_differ else 0
        while True:
            next_x = (x + (way.x > 0) - a.x) * per_x if x != last_x else INFINITY
            next_y = (y + (way.y > 0) - a.y) * per_y if y != last_y else INFINITY
            until, cost = smaller(smaller(next_x, next_y), 1), map.costs[y * map.width + x]
            if cost < INFINITY:  # a point may squeeze through the very corner of a wall
                here = length
                if rows_differ:
                    in_row = a.y + way.y * (done + until) / 2 - y
                    here += growth * (in_row - 0.5)
                total += (until - done) * here * (per_length + per_cost * cost)
            if x == last_x and y == last_y:
                return total
            done = until
            if y == last_y or (x != last_x and next_x < next_y):
                x += 1 if way.x > 0 else -1
            else:
                y += 1 if way.y > 0 else -1
                if rows_differ:
                    length = length_in_row(self, way, y)
                    growth = growth_in_row(self, way, y, length)


cdef bint find_span(FreeSpace space, Vector a, bint vertical, double* span) noexcept:
    """Find where the body fits on a segment, one cell long to the right or down, if anywhere.

    Walls have their corners on the lattice, so each rules out one end of such a segment, and what
    is left is all of a piece.
    """
    cdef const Map* map = space.map
    cdef Vector inner = space.inner, b = Vector(a.x + (not vertical), a.y + vertical)
    cdef double along = a.y if vertical else a.x
    cdef Py_ssize_t width = map.width, height = map.height, x, y, cell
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
                    if on_map(map, x + dx, y + dy):
                        if find(&map.blocks, cell, cell + dy * width + dx):
                            narrow(space, span, a, vertical, side_of(x, y, dx, dy))
        if span[0] > span[1]:
            return False
    return True


cdef inline double growth_in_row(
    FreeSpace space, Vector step, Py_ssize_t row, double length
) noexcept:
    """How much a step's length grows from a row's top to its bottom. Were the scale the same all
    across a row, a line could cheat by running along its edge."""
    cdef Py_ssize_t above = max(row - 1, 0), below = min(row + 1, space.map.height - 1)
    cdef double change = length_in_row(space, step, below) - length_in_row(space, step, above)
    return smaller(larger(change / (below - above), -2 * length), 2 * length)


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
    cdef double reach = space.reach_beside(gap, vertical)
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
