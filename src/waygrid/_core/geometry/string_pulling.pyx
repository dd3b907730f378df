"""Pulls a body's path taut, so that it bends only at corners or where the cost changes.

It starts from a path that is clear, and takes a change only once that is shown to be clear and no
dearer. So the result is safe whatever the passes overlook.

1. `take_shortcuts` replaces runs of steps by straight lines, as it does for `smooth`.
2. `weave` tries the other side of small obstacles, which a search on the grid chooses poorly.
3. `tighten` replaces each bend by the convex hull of the corners inside it, as a string would.
4. Where the map's scale or the costs differ, `cut_segments` and `move_bends` bend the line as light
   bends. `tighten` then drops the vertices that stayed in line.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs, floor, sqrt
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from ..base.array cimport reserve
from ..base.bits cimport larger, smaller
from ..map.map cimport is_uniform
from .corners cimport Outline, find_corners, round_outline, square_outline
from .free_space cimport FreeSpace
from .plane cimport Vector, between, cell_under, cross, dot, minus, norm, rows_differ
from .shortcuts cimport (
    ROUNDING_ALLOWANCE,
    Vertex,
    Vertices,
    append,
    goes_straight_on,
    take_shortcuts,
)

# In cells: a point that is nearer than this to a line, or to a border, is off it only by rounding.
cdef double ON_LINE = 1e-9
cdef double ON_BORDER = 1e-11  # well within the tolerance of FreeSpace, so that it may be moved
# A share of a cost that is more than rounding, but no real saving.
cdef double NEGLIGIBLE = 1e-9
# Vertices that no corner holds could be added for ever, so they must save this share of the cost.
cdef double WORTHWHILE = 1e-3
# A bend is placed to within this share of the distance between its neighbours. A geodesic is so
# flat a minimum that many small savings add up, so it is refined while a round saves its share.
cdef double PRECISION = 1e-2
cdef double PRECISION_OF_GEODESIC = 1e-4
# In cells: the smallest step by which a bend is moved.
cdef double FINEST_MOVE = 0.05
# Where the scale changes by a share s within a segment's length, the geodesic is shorter than the
# segment by about s * s / 24. Below this share, the segment stays straight.
cdef double LEAST_SCALE_CHANGE = 0.05
cdef int[4][2] STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]]

cdef enum:
    HALVINGS = 3  # how many ever smaller cuts are tried across a bend that cannot be replaced
    # `weave` looks so many cells to each side of a segment, and tries to reach each corner there
    # from so many of the last ones. It passes over long segments, on which it has little to gain.
    WEAVE_WIDTH = 2
    WEAVE_WINDOW = 12
    WEAVE_SEGMENT = 24


cdef struct Reached:  # by `weave`
    Vertex vertex
    double cost
    Py_ssize_t parent


def pull_taut(
    FreeSpace space not None,
    list before not None,
    const int32_t[:, ::1] cells=None,
    offset=(0, 0),
    after=(),
):
    """The vertices of a taut line. The path that it starts from must be clear. It is the points
    `before`, then `cells` (if any) each moved by the offset, then the points `after`."""
    cdef String string = String(space)
    cdef Vector shift = Vector(offset[0], offset[1])
    cdef Py_ssize_t i
    if not space.is_flat or (cells is not None and cells.shape[1] != 2):
        raise ValueError("the map must be flat, and cells are pairs of x and y")
    for x, y in before:
        string.extend(Vector(x, y))
    for i in range(0 if cells is None else cells.shape[0]):
        string.extend(Vector(cells[i, 0] + shift.x, cells[i, 1] + shift.y))
    for x, y in after:
        string.extend(Vector(x, y))
    if string.path.count > 1:
        string.pull()
    cdef const Vertex* path = string.path.items
    return [(path[i].at.x, path[i].at.y) for i in range(string.path.count)]


@cython.final
@cython.internal
cdef class String:
    """A path that is being pulled taut, and the working arrays for that."""

    cdef FreeSpace space
    cdef Outline outline
    cdef bint is_uniform  # whether all open cells cost the same
    cdef double per_length
    cdef Vertices path
    cdef Vertices pending  # the rest of the path, last vertex first
    cdef Vertices corners
    cdef Vertices chain  # what `improve` would put in place of a bend
    cdef Reached* reached
    cdef Py_ssize_t reached_count
    cdef Py_ssize_t reached_capacity

    def __init__(self, FreeSpace space not None):
        self.space, self.is_uniform = space, is_uniform(space.map)
        self.outline = round_outline(space.half) if space.is_round else square_outline(space.half)
        # Length always counts for a little, so that lines are short on free ground too.
        self.per_length = 1 if self.is_uniform else NEGLIGIBLE * space.map.cost_range.cheapest_paid

    def __dealloc__(self):
        free(self.path.items)
        free(self.pending.items)
        free(self.corners.items)
        free(self.chain.items)
        free(self.reached)

    cdef int pull(self) except -1:
        take_shortcuts(self.space, &self.path, self.per_length, not self.is_uniform)
        if self.is_uniform:
            self.weave()
        self.tighten()
        if rows_differ(self.space):
            self.follow_geodesics()
        for _ in range(0 if self.is_uniform else 2):  # one bend for each bank of a river
            self.cut_segments(for_scale=False)
            self.move_bends(PRECISION)
            self.tighten()
        return 0

    cdef inline int extend(self, Vector to) except -1:
        """Add a vertex. If it goes straight on, it replaces the last one."""
        cdef Py_ssize_t count = self.path.count
        if not self.is_on_map(to):
            raise IndexError("a point is off the map")
        if count > 1:
            if goes_straight_on(self.path.items[count - 2].at, self.path.items[count - 1].at, to):
                self.path.count -= 1
        return append(&self.path, loose(to))

    cdef inline double cost(self, Vector a, Vector b) noexcept:
        """What is minimised, for a segment between two points on the map."""
        return self.space.price(a, b, self.per_length, not self.is_uniform)

    cdef int begin_again(self) except -1:
        """Move all of the path but its start to `pending`."""
        self.pending.count = 0
        while self.path.count > 1:
            append(&self.pending, pop(&self.path))
        return 0

    cdef int weave(self) except -1:
        """Find the shortest path through the vertices and the corners near them.

        They are taken in order along the path, and each is reached from one a little before it,
        so this is dynamic programming and needs no queue.
        """
        cdef Py_ssize_t i, j, last = 0
        cdef Vector a, b
        self.reach(self.path.items[0], 0, -1)
        for i in range(1, self.path.count):
            PyErr_CheckSignals()
            a, b = self.path.items[i - 1].at, self.path.items[i].at
            if norm(minus(b, a)) <= <int>WEAVE_SEGMENT:
                self.find_corners_beside(a, b)
                for j in range(self.corners.count):
                    self.reach(self.corners.items[j], INFINITY, -1)
            self.reach(self.path.items[i], self.reached[last].cost + self.cost(a, b), last)
            last = self.reached_count - 1

        self.pending.count, self.path.count = 0, 1
        while last > 0:
            append(&self.pending, loose(self.reached[last].vertex.at))
            last = self.reached[last].parent
        while self.pending.count:
            append(&self.path, pop(&self.pending))
        return 0

    cdef int find_corners_beside(self, Vector a, Vector b) except -1:
        """Fill `corners` with those that a line near a segment may graze, in order along it."""
        cdef Vector way = minus(b, a), offset
        cdef Outline outline = square_outline(self.space.half)
        cdef double widest = <int>WEAVE_WIDTH * norm(way)
        cdef Py_ssize_t i, j, kept = 0
        find_corners(&self.corners, self.space, &outline, a, b, b, WEAVE_WIDTH)
        cdef Vertex* corners = self.corners.items
        cdef Vertex corner
        for i in range(self.corners.count):
            corner, offset = corners[i], minus(corners[i].at, a)
            if 0 < dot(offset, way) <= dot(way, way) and fabs(cross(way, offset)) <= widest:
                if grazes(corner, way):
                    j, kept = kept, kept + 1  # an insertion sort
                    while j and dot(minus(corners[j - 1].at, corner.at), way) > 0:
                        corners[j], j = corners[j - 1], j - 1
                    corners[j] = corner
        self.corners.count = kept
        return 0

    cdef int reach(self, Vertex vertex, double cost, Py_ssize_t parent) except -1:
        """Add a vertex with its cheapest way, if it has one. `cost` and `parent` give a way that
        is known."""
        cdef Py_ssize_t i, count = self.reached_count
        cdef const Reached* before
        cdef Vector way
        cdef double offered
        for i in range(count - 1, max(count - <int>WEAVE_WINDOW, 0) - 1, -1):
            before = &self.reached[i]
            way = minus(vertex.at, before.vertex.at)
            if grazes(vertex, way) and grazes(before.vertex, way) and self.is_on_map(vertex.at):
                offered = before.cost + self.cost(before.vertex.at, vertex.at)
                if offered < cost and self.space.is_clear(before.vertex.at, vertex.at):
                    cost, parent = offered, i
        if parent >= 0 or count == 0:
            reserve(&self.reached, &self.reached_capacity, count + 1, sizeof(Reached))
            self.reached[count], self.reached_count = Reached(vertex, cost, parent), count + 1
        return 0

    cdef inline bint is_on_map(self, Vector at) noexcept:
        return 0 <= at.x < self.space.width and 0 <= at.y < self.space.height

    cdef int tighten(self) except -1:
        """Improve each bend in turn. A change may loosen the bend before, which is tried again."""
        cdef Vertex bend
        self.begin_again()
        while self.pending.count > 1:
            PyErr_CheckSignals()
            bend = pop(&self.pending)
            if not self.improve(last_of(&self.path), bend, last_of(&self.pending)):
                append(&self.path, bend)
                continue
            while self.chain.count:
                append(&self.pending, pop(&self.chain))
            if self.path.count > 1:
                append(&self.pending, pop(&self.path))
        return append(&self.path, pop(&self.pending))

    cdef int improve(self, Vector a, Vertex bend, Vector b) except -1:
        """Look for a cheaper way from a to b than through a bend, and leave it in `chain`."""
        cdef Vector v = bend.at, near_a = a, near_b = b
        cdef int halving
        self.chain.count = 0
        if is_held(a, bend, b):
            return False
        cdef double old = self.cost(a, v) + self.cost(v, b), new
        if self.space.is_clear(a, b) and self.cost(a, b) <= old * ROUNDING_ALLOWANCE:
            return True
        # Where the hull is not clear, or crosses dearer ground, that of a smaller triangle may do.
        for halving in range(HALVINGS + 1):
            self.chain.count = 0
            if halving:
                near_a, near_b = between(near_a, v, 0.5), between(near_b, v, 0.5)
                append(&self.chain, loose(near_a))
            self.find_corners_inside(near_a, v, near_b)
            self.add_hull(near_a, near_b, side_of_line(near_a, near_b, v), 0, self.corners.count)
            if halving:
                append(&self.chain, loose(near_b))
            new = self.chain_cost(a, b)
            if new < old * (1 - (WORTHWHILE if halving else NEGLIGIBLE)):
                return True
            if new < INFINITY and self.is_uniform:
                break
        return False

    cdef double chain_cost(self, Vector a, Vector b) noexcept:
        cdef double total = 0
        cdef Vector to
        cdef Py_ssize_t i
        for i in range(self.chain.count + 1):
            to = self.chain.items[i].at if i < self.chain.count else b
            if not self.space.is_clear(a, to):
                return INFINITY
            total, a = total + self.cost(a, to), to
        return total

    cdef int find_corners_inside(self, Vector a, Vector v, Vector b) except -1:
        """Fill `corners` with those that lie in a triangle."""
        cdef double slack = self.outline.overshoot + ON_LINE
        cdef Vertices* corners = &self.corners
        cdef Py_ssize_t i, kept = 0
        find_corners(corners, self.space, &self.outline, a, v, b, 2 * slack)
        cdef double side = side_of_line(a, b, v)
        cdef Vector out_of_first = unit_normal(a, v, side), out_of_second = unit_normal(v, b, side)
        for i in range(corners.count):
            if is_behind(corners.items[i], v, out_of_first, slack):
                if is_behind(corners.items[i], v, out_of_second, slack):
                    corners.items[kept] = corners.items[i]
                    kept += 1
        corners.count = kept
        return 0

    cdef int add_hull(
        self, Vector a, Vector b, double side, Py_ssize_t first, Py_ssize_t end
    ) except -1:
        """Add to `chain` the convex hull of some `corners` on one side of a to b, by Quickhull."""
        cdef Vertex* corners = self.corners.items
        cdef Vector normal = unit_normal(a, b, side)
        cdef Py_ssize_t outside = first, farthest = -1, i
        cdef double height, most = 0
        for i in range(first, end):
            height = dot(minus(corners[i].at, a), normal)
            if height > ON_LINE:
                corners[i], corners[outside] = corners[outside], corners[i]
                if height > most:
                    farthest, most = outside, height
                outside += 1
        if farthest < 0:
            return 0
        cdef Vertex apex = corners[farthest]
        corners[farthest], corners[outside - 1] = corners[outside - 1], apex
        self.add_hull(a, apex.at, side, first, outside - 1)
        append(&self.chain, apex)
        return self.add_hull(apex.at, b, side, first, outside - 1)

    cdef int follow_geodesics(self) except -1:
        """From coarse to fine: the few vertices of each round settle before there are more."""
        cdef double before = INFINITY, now = self.path_cost(), last
        while now < before * (1 - PRECISION_OF_GEODESIC) and self.cut_segments(for_scale=True):
            before, last = now, INFINITY
            while now < last * (1 - PRECISION_OF_GEODESIC):
                self.move_bends(PRECISION_OF_GEODESIC)
                last, now = now, self.path_cost()
            self.tighten()
            now = self.path_cost()
        return 0

    cdef int move_bends(self, double precision) except -1:
        cdef Vertex* path = self.path.items
        cdef Py_ssize_t i
        for i in range(1, self.path.count - 1):
            PyErr_CheckSignals()
            self.move(path + i, path[i - 1].at, path[i + 1].at, precision)
        return 0

    cdef int cut_segments(self, bint for_scale) except -1:
        """Cut a segment in three if the scale changes along it, which allows for an S-shaped curve,
        or else where its cost first changes. Returns whether any was cut."""
        cdef Py_ssize_t count = self.path.count
        cdef Vector a, b
        self.begin_again()
        while self.pending.count:
            a, b = last_of(&self.path), last_of(&self.pending)
            if norm(minus(b, a)) > 1:
                if for_scale and self.should_curve(a, b):
                    append(&self.path, loose(between(a, b, 1 / 3.0)))
                    append(&self.path, loose(between(a, b, 2 / 3.0)))
                elif not for_scale and self.crosses_costs(a, b):
                    append(&self.path, loose(self.first_change(a, b)))
            append(&self.path, pop(&self.pending))
        return self.path.count > count

    cdef double path_cost(self) noexcept:
        cdef double total = 0
        cdef Py_ssize_t i
        for i in range(1, self.path.count):
            total += self.cost(self.path.items[i - 1].at, self.path.items[i].at)
        return total

    cdef bint crosses_costs(self, Vector a, Vector b) noexcept:
        """Whether the cost changes along a segment."""
        cdef double cost_at_start = self.space.map.costs[cell_under(self.space, a)]
        cdef double as_at_start = self.space.price(a, b, self.per_length + cost_at_start, 0)
        return fabs(self.cost(a, b) / as_at_start - 1) > WORTHWHILE

    cdef Vector first_change(self, Vector a, Vector b) noexcept:
        """Where the cost first changes along a segment, by bisection."""
        cdef Vector same = a, middle
        while norm(minus(b, same)) > FINEST_MOVE:
            middle = between(same, b, 0.5)
            same, b = (same, middle) if self.crosses_costs(a, middle) else (middle, b)
        return same

    cdef bint should_curve(self, Vector a, Vector b) noexcept:
        """Whether the map's scale changes within a segment's length of its middle."""
        cdef double reach = norm(minus(b, a)), y = (a.y + b.y) / 2
        cdef const double[:, ::1] metric = self.space.metric
        cdef Py_ssize_t row
        for side in range(2 if rows_differ(self.space) else 0):
            row = <Py_ssize_t>smaller(larger(y + (reach if side else -reach), 0), len(metric) - 1)
            if fabs(sqrt(metric[row, 0] / metric[<Py_ssize_t>y, 0]) - 1) > LEAST_SCALE_CHANGE:
                return True
        return False

    cdef void move(self, Vertex* bend, Vector a, Vector b, double precision) noexcept:
        """Move a bend between two points by a pattern search: along the axes, in ever smaller
        steps, down to some share of the distance between them."""
        cdef double best = self.cost(a, bend.at) + self.cost(bend.at, b), cost
        cdef double step = norm(minus(b, a)) / 8
        cdef Vertex to
        cdef int d
        while step > larger(FINEST_MOVE, precision * norm(minus(b, a))):
            for d in range(4):
                to = loose(Vector(bend.at.x + step * STEPS[d][0], bend.at.y + step * STEPS[d][1]))
                if not self.space.is_clear(to.at, to.at):
                    continue
                cost = self.cost(a, to.at) + self.cost(to.at, b)
                if cost < best * (1 - NEGLIGIBLE):
                    if self.space.is_clear(a, to.at) and self.space.is_clear(to.at, b):
                        bend[0], best = to, cost
                        break
            else:
                step /= 2


cdef inline Vertex pop(Vertices* vertices) noexcept:
    vertices.count -= 1
    return vertices.items[vertices.count]


cdef inline Vector last_of(const Vertices* vertices) noexcept:
    return vertices.items[vertices.count - 1].at


cdef inline Vertex loose(Vector at) noexcept:
    """A vertex that no corner holds."""
    return Vertex(Vector(snapped(at.x), snapped(at.y)), Vector(0, 0), INFINITY)


cdef inline double snapped(double coordinate) noexcept:
    """Put a coordinate that only rounding has moved off a border back on it. A line along the
    border then pays for the cells that `to_cell` gives, and not for whichever side is cheaper."""
    cdef double border = floor(coordinate + 0.5)
    return border if fabs(coordinate - border) < ON_BORDER else coordinate


cdef inline bint grazes(Vertex bend, Vector way) noexcept:
    """Whether a line through a bend passes its corner, and does not point into or out of it."""
    return way.x * way.y * bend.outward.x * bend.outward.y <= 0


cdef inline bint is_held(Vector a, Vertex bend, Vector b) noexcept:
    """Whether a bend's corner is inside the turn, so that pulling cannot move it."""
    cdef Vector to_a = minus(a, bend.at), to_b = minus(b, bend.at)
    cdef double turn = cross(to_a, to_b)
    return turn * cross(bend.outward, to_a) > 0 and turn * cross(to_b, bend.outward) > 0


cdef inline double side_of_line(Vector a, Vector b, Vector point) noexcept:
    return 1 if cross(minus(b, a), minus(point, a)) > 0 else -1


cdef inline Vector unit_normal(Vector a, Vector b, double side) noexcept:
    cdef Vector way = minus(b, a)
    cdef double scale = side / larger(norm(way), ON_LINE)
    return Vector(-way.y * scale, way.x * scale)


cdef inline bint is_behind(Vertex bend, Vector on_line, Vector normal, double slack) noexcept:
    """Whether a bend's corner is behind a line that the body can follow. The bend itself may
    stick out by the slack, or be just behind the line with its corner in front."""
    cdef double height = dot(minus(bend.at, on_line), normal)
    return height < -slack or (height <= slack and dot(bend.outward, normal) > 0)
