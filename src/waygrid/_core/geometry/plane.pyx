"""The map as a plane of unit squares, and the one price of a straight line on it.

A line pays, in each cell that it crosses, that cell's cost times its length there. Smoothing and
routes at any angle differ only in which lines are clear, so each has a subclass that says so.
"""

from libc.math cimport INFINITY, fabs

from ..base.bits cimport larger, smaller
from ..map.lattice cimport point_of
from ..map.line cimport advance, has_ended
from ..map.map cimport is_uniform, position, wraps


cdef class Plane:
    """One version of a map that has square cells, or staggered diamonds.

    `metric` has three terms, for each row or once for all: a step's squared length is their sum,
    times dx * dx, dx * dy and dy * dy.
    """

    def __init__(self, Terrain terrain not None, const double[:, ::1] metric not None):
        cdef const Map* map = &terrain.map
        if metric.shape[0] not in (1, map.height) or metric.shape[1] != 3 or map.rules.hexagons:
            raise ValueError("the metric does not fit the map")
        self.terrain, self.map, self.metric = terrain, map, metric
        self.is_flat = not (wraps(map) or map.rules.double_x or map.rules.double_y)
        # A staggered map lies aslant, and a wrapped one repeats. Either is put in the middle of a
        # larger plane, so that no coordinate is negative.
        cdef Py_ssize_t border = 0 if self.is_flat else 2 * (map.width + map.height)
        self.origin = moved(&map.rules, point_of(map, 0), -border, -border)
        self.width, self.height = map.width + 2 * border, map.height + 2 * border

    @property
    def is_even(self):
        """Whether a length costs the same everywhere, so that no way beats a straight one."""
        return is_uniform(self.map) and not rows_differ(self)

    def can_move(self, a, b):
        """Whether the line from one point to another is clear. They may be the same."""
        return self.is_clear(Vector(a[0], a[1]), Vector(b[0], b[1]))

    def measure(self, list points not None):
        """The length on the ground, and the cost, up to each of some points on a flat map."""
        cdef list lengths = [0.0], costs = [0.0]
        cdef double length = 0, cost = 0
        cdef Vector a, b
        cdef Py_ssize_t i
        for i in range(len(points)):
            b.x, b.y = points[i]
            if not (self.is_flat and 0 <= b.x < self.width and 0 <= b.y < self.height):
                raise IndexError("a point is off the map")
            if i:
                length += self.price(a, b, 1, 0)
                cost += self.price(a, b, 0, 1)
                lengths.append(length)
                costs.append(cost)
            a = b
        return lengths, costs

    cdef bint is_clear(self, Vector a, Vector b) noexcept:
        """Each subclass has a rule of its own."""
        return False

    cdef double price(self, Vector a, Vector b, double per_length, double per_cost) noexcept:
        """The sum, over the cells on a line, of its length in each times `per_length` plus
        `per_cost` times that cell's cost. The line must stay on the map."""
        cdef const Map* map = self.map
        cdef Vector way = minus(b, a)
        cdef double length = length_in_row(self, way, 0)
        if not rows_differ(self) and (per_cost == 0 or is_uniform(map)):
            return length * (per_length + per_cost * map.cost_range.cheapest)

        cdef Line line = line_between(self, a, b)
        cdef double entered = 0, left, total = 0, next_column, next_row, growth = 0, depth = 0
        cdef Py_ssize_t cell, row = -1
        while True:
            cell = cell_at(map, line.at)
            next_column = share_at_border(&line, 0, a.x, way.x)
            next_row = share_at_border(&line, 1, a.y, way.y)
            left = smaller(smaller(next_column, next_row), 1)
            if rows_differ(self):
                if row != position(map, cell)[1]:
                    row = position(map, cell)[1]
                    length = length_in_row(self, way, row)
                    growth = growth_in_row(self, way, row, length)
                depth = a.y + way.y * (entered + left) / 2 - (line.at.y - self.origin.y + 0.5)
            if map.costs[cell] < INFINITY:  # a point may squeeze through the very corner of a wall
                total += (
                    (left - entered)
                    * (length + growth * depth)
                    * (per_length + per_cost * map.costs[cell])
                )
            if has_ended(&line):
                return total
            # The walk's own sums say which border is next only for a line between centres.
            entered, line.error = left, (next_column > next_row) - (next_column < next_row)
            advance(&line)


cdef inline double share_at_border(const Line* line, int axis, double start, double way) noexcept:
    """How much of a line lies before its next border along one axis; infinity if none is left."""
    if line.done[axis] == line.needed[axis]:
        return INFINITY
    cdef double inside = start - <Py_ssize_t>start
    return (line.done[axis] + (1 - inside if way > 0 else inside)) / fabs(way)


cdef inline double length_in_row(Plane plane, Vector step, Py_ssize_t row) noexcept:
    """The length of a step on the ground, in the middle of a row."""
    cdef const double* terms = &plane.metric[row, 0]
    return sqrt((terms[0] * step.x + terms[1] * step.y) * step.x + terms[2] * step.y * step.y)


cdef inline double growth_in_row(Plane plane, Vector step, Py_ssize_t row, double length) noexcept:
    """How much a step's length grows from a row's top to its bottom. Were the scale the same all
    across a row, a line could cheat by running along its edge."""
    cdef Py_ssize_t above = max(row - 1, 0), below = min(row + 1, plane.map.height - 1)
    cdef double change = length_in_row(plane, step, below) - length_in_row(plane, step, above)
    return smaller(larger(change / (below - above), -2 * length), 2 * length)
