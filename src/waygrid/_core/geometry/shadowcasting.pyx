"""Field of view by symmetric shadowcasting (Albert Ford, "Symmetric Shadowcasting", 2020).

The plane round the eye is cut into sectors: four on square cells, and six on hexagons. A sector is
scanned a row at a time, going away from the eye. A cell is at a `depth` and a `column`, and its
slope is column / depth. A *beam* is a range of slopes that nothing has stopped so far. Each wall
that a beam meets is seen, and takes its own width out of the beam.

An open cell is seen only if its very centre is in a beam. That is what makes sight symmetric: the
line between two centres is the same line from either end.

A wall stops only the rays that cross the middle of its row, so sight cuts its corners. That would
leave a gap where two walls touch at a corner, or where a thin wall ends at one. Such a gap is shut
as if by a line to each wall's centre, unless a diagonal step could go through it. Those lines are
the same from either end too.
"""

cimport cython
from libc.math cimport INFINITY, ceil, floor, sqrt
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from ..base.array cimport reserve
from ..base.bits cimport get_bit, words_for
from ..map.lattice cimport Point, cell_at, extent_of, moved, point_of
from ..map.map cimport Map, on_map, wraps
from ..map.passages cimport find, root_at
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view
from .wall_bits cimport next_bit, wall_bits_of

# In columns: a beam's edge that is this near a centre or a border is exactly on it.
cdef double ROUNDING = 1e-10
# In slope: a thin wall's shadow is wider by this, so that no ray slips between two of them.
cdef double OVERLAP = 2 * ROUNDING
# The sides of the eye's own cell are cut off at this depth, at which their slopes are finite.
cdef double LEAST_DEPTH = 0.25

# The steps across a cell's sides, in order round it, along the axes of the lattice.
cdef int[4][2] SQUARE_SIDES = [[1, 0], [0, 1], [-1, 0], [0, -1]]
cdef int[6][2] HEXAGON_SIDES = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]
# The same for a hexagon, in depth and column. For a square, SQUARE_SIDES serves as both.
cdef int[6][2] HEXAGON_SIDES_IN_SECTOR = [[1, 0], [1, 1], [0, 1], [-1, 0], [-1, -1], [0, -1]]


cdef struct Beam:
    Py_ssize_t depth  # of the next row that it meets
    double low
    double high


cdef struct Spot:  # any point of a sector
    double depth
    double column


def mark_visible(
    Terrain terrain not None, Py_ssize_t eye, double radius, uint8_t[::1] mask not None
):
    """Set `mask` to 1 for each cell that is in view and within the radius."""
    if len(mask) != terrain.size:
        raise ValueError("the mask does not fit the map")
    cdef Caster caster = Caster(terrain, eye, radius)
    caster.mask = &mask[0]
    caster.cast()


def list_visible(Terrain terrain not None, Py_ssize_t eye, double radius):
    """The same cells as uint32 indices, some twice, in time that does not grow with the map."""
    cdef Caster caster = Caster(terrain, eye, radius)
    caster.cast()
    return (<char*>caster.listed)[:caster.listed_count * sizeof(uint32_t)]


@cython.final
cdef class Caster:
    """The working state of one field of view."""

    cdef const Map* map
    cdef Terrain terrain  # which owns the map and the walls
    cdef const uint64_t* walls
    cdef Py_ssize_t eye
    cdef Point origin
    cdef double radius
    cdef bint is_flat  # square cells that do not wrap, so that a row is a stride through memory
    cdef bint shuts_gaps

    # The present sector: the steps to the next row, and to the next column.
    cdef Point ahead
    cdef Point across

    cdef Beam* beams  # a stack of those that are still to be followed
    cdef Py_ssize_t beam_count
    cdef Py_ssize_t beam_capacity

    cdef uint8_t* mask  # or NULL, to list the cells
    cdef uint32_t* listed
    cdef Py_ssize_t listed_count
    cdef Py_ssize_t listed_capacity

    def __init__(self, Terrain terrain not None, Py_ssize_t eye, double radius):
        terrain.check(eye)
        reserve(&self.beams, &self.beam_capacity, 40, sizeof(Beam))  # most views need no more
        self.map, self.eye, self.origin = &terrain.map, eye, point_of(&terrain.map, eye)
        self.terrain, self.walls = terrain, wall_bits_of(terrain).words
        self.radius = min(radius, 2.0 * (self.map.width + self.map.height))
        self.is_flat = not (wraps(self.map) or self.map.rules.double_x or self.map.rules.double_y)
        cdef bint has_diagonals = self.map.rules.touching_count == 8
        self.shuts_gaps = self.map.rules.sides_needed or not has_diagonals

    def __dealloc__(self):
        free(self.beams)
        free(self.listed)

    cdef int cast(self) except -1:
        cdef bint hexagons = self.map.rules.hexagons
        cdef const int* ahead
        cdef const int* across
        cdef Beam beam
        cdef int sector
        self.reveal(self.eye)
        for sector in range(6 if hexagons else 4):
            ahead = side_on_lattice(hexagons, sector)
            # On square cells, columns are always counted to the right or downwards.
            across = side_on_lattice(hexagons, sector + 2 if hexagons else 1 - sector % 2)
            self.ahead = moved(&self.map.rules, Point(0, 0, 0), ahead[0], ahead[1])
            self.across = moved(&self.map.rules, Point(0, 0, 0), across[0], across[1])
            self.push(1, 0 if hexagons else -1, 1)
            while self.beam_count:
                self.beam_count -= 1
                beam = self.beams[self.beam_count]
                if not (self.map.blocks.count and self.split_at_thin_wall(beam)):
                    self.scan_row(beam)
        return 0

    cdef inline int scan_row(self, Beam beam) except -1:
        """Reveal what a beam lights in its row, and pass on the parts that get between walls."""
        cdef double depth = beam.depth
        cdef double left = depth * beam.low, right = depth * beam.high
        cdef Py_ssize_t first_centre = <Py_ssize_t>ceil(left - ROUNDING)
        cdef Py_ssize_t last_centre = <Py_ssize_t>floor(right + ROUNDING)
        cdef Py_ssize_t first = <Py_ssize_t>floor(left + 0.5 + ROUNDING)
        cdef Py_ssize_t last = <Py_ssize_t>ceil(right - 0.5 - ROUNDING), column, end
        cdef bint is_wall

        # The radius takes in the columns that are near the middle of the row.
        cdef bint hexagons = self.map.rules.hexagons
        cdef double middle = depth / 2 if hexagons else 0
        cdef double spare = self.radius * self.radius - depth * depth * (0.75 if hexagons else 1)
        if spare < -ROUNDING:
            return 0
        cdef double reach = sqrt(max(spare, 0)) + ROUNDING
        cdef Py_ssize_t first_near = <Py_ssize_t>ceil(middle - reach)
        cdef Py_ssize_t last_near = <Py_ssize_t>floor(middle + reach)

        if self.is_flat:
            first, last = self.columns_on_map(beam.depth, first, last)
        column = first
        while column <= last:  # a run of walls, or of open cells
            is_wall = self.is_wall(beam.depth, column)
            end = self.end_of_run(beam.depth, column, last, is_wall)
            if is_wall:
                self.reveal_run(beam.depth, max(column, first_near), min(end, last_near))
            elif not (column == end and self.is_behind_gap(beam.depth, column)):
                self.reveal_run(
                    beam.depth,
                    max(column, first_near, first_centre),
                    min(end, last_near, last_centre),
                )
                self.push(
                    beam.depth + 1,
                    (column - 0.5) / depth if column > first else beam.low,
                    (end + 0.5) / depth if end < last else beam.high,
                )
            column = end + 1
        return 0

    cdef inline bint is_behind_gap(self, Py_ssize_t depth, Py_ssize_t column) noexcept:
        """Whether rays can come to a cell only between two walls that touch at a corner. They
        spread outwards, so they come from its own column or from the next one inwards."""
        if not self.shuts_gaps or self.map.rules.hexagons or column == 0:
            return False
        cdef Py_ssize_t inwards = column - 1 if column > 0 else column + 1
        return self.is_wall(depth - 1, column) and self.is_wall(depth, inwards)

    cdef inline (Py_ssize_t, Py_ssize_t) columns_on_map(
        self, Py_ssize_t depth, Py_ssize_t first, Py_ssize_t last
    ) noexcept:
        """Cut a range of columns down to those that a flat map has."""
        cdef Point at = self.place(depth, 0)
        if not on_map(self.map, at.x, at.y):
            return 0, -1
        cdef Py_ssize_t before = at.x if self.across.x else at.y
        cdef Py_ssize_t after = (self.map.width if self.across.x else self.map.height) - 1 - before
        return max(first, -before), min(last, after)

    cdef inline bint is_wall(self, Py_ssize_t depth, Py_ssize_t column) noexcept:
        cdef Point at = self.place(depth, column)
        if self.is_flat:
            return get_bit(self.walls + at.y * words_for(self.map.width), at.x)
        return not is_open(plain_view(self.map), self.cell_in_sector(depth, column))

    cdef inline Py_ssize_t end_of_run(
        self, Py_ssize_t depth, Py_ssize_t column, Py_ssize_t last, bint of_walls
    ) noexcept:
        cdef Point at = self.place(depth, column)
        cdef const uint64_t* row
        cdef Py_ssize_t shift
        if self.is_flat and self.across.x:
            row = self.walls + at.y * words_for(self.map.width)
            shift = at.x - column
            return next_bit(row, at.x, last + shift, -<uint64_t>of_walls) - shift - 1
        while column < last and self.is_wall(depth, column + 1) == of_walls:
            column += 1
        return column

    cdef inline int reveal_run(self, Py_ssize_t depth, Py_ssize_t first, Py_ssize_t last) except -1:
        cdef Py_ssize_t width = self.map.width, column, cell
        cdef uint8_t* mask = self.mask
        if first > last:
            return 0
        if self.is_flat and mask != NULL:
            mask += self.cell_in_sector(depth, first)
            if self.across.x:
                memset(mask, 1, last - first + 1)
            else:
                for column in range(last - first + 1):
                    mask[column * width] = 1
            return 0
        for column in range(first, last + 1):
            cell = self.cell_in_sector(depth, column)
            if cell >= 0 and self.is_nearest_copy(depth, column, 0):
                self.reveal(cell)
        return 0

    cdef int split_at_thin_wall(self, Beam beam) except -1:
        """If a thin wall shades the beam between the last row and this, put back the parts of
        the beam on either side of the shadow, and return True."""
        cdef bint hexagons = self.map.rules.hexagons
        cdef int side
        cdef Py_ssize_t depth, column, cell, other
        cdef const int* step
        for depth in range(beam.depth - 1, beam.depth + 1):
            for column in range(
                <Py_ssize_t>floor(depth * beam.low) - 1, <Py_ssize_t>ceil(depth * beam.high) + 2
            ):
                cell = cell_at(self.map, self.place(depth, column))
                if cell < 0 or not root_at(&self.map.blocks, cell):
                    continue
                for side in range(6 if hexagons else 4):
                    step = side_in_sector(hexagons, side)
                    other = cell_at(self.map, self.place(depth + step[0], column + step[1]))
                    if other < 0 or not find(&self.map.blocks, cell, other):
                        continue
                    if not find(&self.map.blocks, other, cell):  # one can see over a ledge
                        continue
                    if self.split_at_side(beam, depth, column, side):
                        return True
        return False

    cdef int split_at_side(
        self, Beam beam, Py_ssize_t depth, Py_ssize_t column, int side
    ) except -1:
        """The same for the thin wall on one side of a cell, and the gaps at its two ends."""
        cdef bint hexagons = self.map.rules.hexagons
        cdef int sides = 6 if hexagons else 4, end
        cdef double divisor = 3 if hexagons else 2  # a corner is this part of two adjacent steps
        cdef const int* step = side_in_sector(hexagons, side)
        cdef const int* beside
        cdef Spot corners[2]
        for end in range(2):
            beside = side_in_sector(hexagons, side + (1 if end else sides - 1))
            corners[end] = Spot(
                depth + (step[0] + beside[0]) / divisor, column + (step[1] + beside[1]) / divisor
            )
            if self.split_at_gap(beam, corners[end], depth + beside[0], column + beside[1]):
                return True
            if not hexagons and self.split_at_gap(
                beam, corners[end], depth + beside[0] + step[0], column + beside[1] + step[1]
            ):
                return True
        return self.split_at_line(beam, corners[0], corners[1])

    cdef int split_at_gap(
        self, Beam beam, Spot corner, Py_ssize_t depth, Py_ssize_t column
    ) except -1:
        """The same for the line from a thin wall's end to a cell's centre, if that is a wall."""
        if not self.shuts_gaps or depth == column == 0:
            return False
        if is_open(plain_view(self.map), cell_at(self.map, self.place(depth, column))):
            return False
        return self.split_at_line(beam, corner, Spot(depth, column))

    cdef int split_at_line(self, Beam beam, Spot a, Spot b) except -1:
        cdef double low, high
        low, high = shadow_of_line(a, b, beam.depth)
        if not (low < beam.high and beam.low < high):
            return False
        if beam.low <= low:
            self.push(beam.depth, beam.low, low)
        if high <= beam.high:
            self.push(beam.depth, high, beam.high)
        return True

    cdef inline Py_ssize_t cell_in_sector(self, Py_ssize_t depth, Py_ssize_t column) noexcept:
        """-1 if the place is off the map, or well past half way round a wrapped one."""
        cdef Point at = self.place(depth, column)
        if self.is_flat:
            return at.y * self.map.width + at.x if on_map(self.map, at.x, at.y) else -1
        return cell_at(self.map, at) if self.is_nearest_copy(depth, column, 2) else -1

    cdef inline Point place(self, Py_ssize_t depth, Py_ssize_t column) noexcept:
        return Point(
            self.origin.x + depth * self.ahead.x + column * self.across.x,
            self.origin.y + depth * self.ahead.y + column * self.across.y, 0
        )

    cdef inline bint is_nearest_copy(
        self, Py_ssize_t depth, Py_ssize_t column, Py_ssize_t margin
    ) noexcept:
        """On a wrapped map a cell is seen only by the short way round, give or take a margin."""
        cdef Point extent = extent_of(self.map)
        cdef Py_ssize_t dx = llabs(depth * self.ahead.x + column * self.across.x) - margin
        cdef Py_ssize_t dy = llabs(depth * self.ahead.y + column * self.across.y) - margin
        if self.map.rules.wrap_x and 2 * dx > extent.x:
            return False
        return not (self.map.rules.wrap_y and 2 * dy > extent.y)

    cdef inline int push(self, Py_ssize_t depth, double low, double high) except -1:
        reserve(&self.beams, &self.beam_capacity, self.beam_count + 1, sizeof(Beam))
        self.beams[self.beam_count] = Beam(depth, low, high)
        self.beam_count += 1
        return 0

    cdef inline int reveal(self, Py_ssize_t cell) except -1:
        if self.mask != NULL:
            self.mask[cell] = 1
            return 0
        reserve(&self.listed, &self.listed_capacity, self.listed_count + 1, sizeof(uint32_t))
        self.listed[self.listed_count] = cell
        self.listed_count += 1
        return 0


cdef inline const int* side_on_lattice(bint hexagons, int side) noexcept:
    return &HEXAGON_SIDES[side % 6][0] if hexagons else &SQUARE_SIDES[side % 4][0]


cdef inline const int* side_in_sector(bint hexagons, int side) noexcept:
    return &HEXAGON_SIDES_IN_SECTOR[side % 6][0] if hexagons else &SQUARE_SIDES[side % 4][0]


cdef (double, double) shadow_of_line(Spot a, Spot b, Py_ssize_t row) noexcept:
    """The slopes that a line hides, with the part of it that lies between `row` and the row
    before. If no part does, the range is empty."""
    cdef double near = max(row - 1.0, LEAST_DEPTH), far = row, low = INFINITY, high = -INFINITY
    cdef double at, slope
    cdef Spot end
    cdef int which
    if max(a.depth, b.depth) < near or min(a.depth, b.depth) > far:
        return low, high
    for which in range(2):
        end = b if which else a
        at, slope = min(max(end.depth, near), far), end.column
        if at != end.depth:
            slope += (at - end.depth) * (b.column - a.column) / (b.depth - a.depth)
        slope /= at
        low, high = min(low, slope), max(high, slope)
    return low - OVERLAP, high + OVERLAP
