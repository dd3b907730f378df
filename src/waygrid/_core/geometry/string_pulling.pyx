"""Pulls a body's path taut, so that it bends only at corners or where the cost changes.

It starts from a path that is clear, and takes a change only once that is shown to be clear and no
dearer. So the result is safe whatever the stages below overlook.

1. `skip_vertices` replaces runs of steps by straight lines.
2. `weave` tries the other side of small obstacles, which a search on the grid chooses poorly.
3. `tighten` replaces each bend by the convex hull of the corners inside it, as a string would.
4. `follow_geodesics` curves the line, on maps whose scale differs by row.
5. `add_kinks` and `refract` bend it as light bends, on maps whose costs differ.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from ..base.bits cimport larger, smaller
from ..base.memory cimport resized
from ..map.map cimport is_uniform
from .bends cimport (
    Bend,
    Bends,
    Outline,
    add_block_ends,
    add_dear_corners,
    add_wall_corners,
    append,
    inner_lines,
    loose,
    round_outline,
    square_outline,
)
from .free_space cimport FreeSpace, Vector, between, cross, dot, length_in_row, minus, norm

# A line along a path's own segments may come out dearer than they are by this factor.
cdef double ROUNDING_ALLOWANCE = 1 + 1e-12
# In cells: a point that is nearer than this to a line is on it.
cdef double ON_LINE = 1e-9
# In cells: how far the centre keeps from the corner of dearer ground.
cdef double OFF_DEAR_GROUND = 1e-6
# A length costs this share of the cheapest paid cell as well, so lines are short on free ground.
cdef double LENGTH_SHARE = 1e-9
# A change that adds or moves vertices must save this share of the cost of what it replaces.
cdef double LEAST_SAVING = 1e-9
cdef double LEAST_LOOSE_SAVING = 1e-3  # if no corner holds the new vertices
cdef double LEAST_MOVE_SAVING = 1e-5
# In cells: the smallest step by which `refract` moves a vertex.
cdef double FINEST_MOVE = 0.05
# Where the scale changes by a share s within a segment's length, the geodesic is shorter than the
# segment by about s * s / 24. Below this share, the segment stays straight.
cdef double LEAST_SCALE_CHANGE = 0.05
cdef int[4][2] STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]]

cdef enum:
    HALVINGS = 5  # how many ever smaller cuts are tried across a bend that cannot be replaced
    # `weave` looks this many cells to each side of the segments that are at most so long, and
    # tries to reach each corner there from so many of the last ones.
    WEAVE_WIDTH = 2
    WEAVE_SEGMENT = 24
    WEAVE_WINDOW = 12
    REFRACTIONS = 2  # rounds of `add_kinks` and `refract`
    KINK_SEGMENT = 1  # in cells: a shorter segment gets no kink
    KINK_SAMPLES = 16
    CURVE_HALVINGS = 6  # rounds of `halve_curves`, at most
    CURVE_SWEEPS = 16  # of `refract` after each, at most


cdef struct Reached:  # a vertex of `weave`
    Bend bend
    double cost
    Py_ssize_t parent


def pull_taut(
    FreeSpace space not None,
    list before not None,
    const int32_t[:, ::1] cells,
    offset,
    list after not None,
):
    """The vertices of a taut line. The path that it starts from must be clear. It is the points
    `before`, then `cells` (if any) each moved by the offset, then the points `after`."""
    cdef String string = String(space)
    cdef Vector shift = Vector(offset[0], offset[1])
    cdef Py_ssize_t i, last = -1 if cells is None else cells.shape[0] - 1
    if cells is not None and cells.shape[1] != 2:
        raise ValueError("cells are pairs of x and y")
    for x, y in before:
        string.extend(Vector(x, y))
    for i in range(last + 1):
        string.extend(Vector(cells[i, 0] + shift.x, cells[i, 1] + shift.y))
    for x, y in after:
        string.extend(Vector(x, y))
    if string.path.count > 1:
        string.pull()
    cdef const Bend* path = string.path.items
    return [(path[i].at.x, path[i].at.y) for i in range(string.path.count)]


@cython.final
cdef class String:
    """A path that is being pulled taut, and the working arrays for that."""

    cdef FreeSpace space
    cdef Outline outline
    cdef bint is_even  # whether all open cells cost the same
    cdef double per_length
    cdef Bends path
    cdef Bends pending  # for `tighten`: the rest of the path, last vertex first
    cdef Bends corners
    cdef Bends chain
    cdef Reached* reached
    cdef Py_ssize_t reached_count
    cdef Py_ssize_t reached_room

    def __init__(self, FreeSpace space not None):
        self.space, self.is_even = space, is_uniform(space.map)
        self.outline = round_outline(space.half) if space.is_round else square_outline(space.half)
        self.per_length = 1 if self.is_even else LENGTH_SHARE * space.map.cost_range.cheapest_paid

    def __dealloc__(self):
        free(self.path.items)
        free(self.pending.items)
        free(self.corners.items)
        free(self.chain.items)
        free(self.reached)

    cdef int pull(self) except -1:
        self.skip_vertices()
        if self.is_even:
            self.weave()
        self.tighten()
        if self.space.metric.shape[0] > 1:
            self.follow_geodesics()
        for _ in range(0 if self.is_even else REFRACTIONS):
            self.add_kinks()
            self.refract()
            self.tighten()
        return 0

    cdef int follow_geodesics(self) except -1:
        """From coarse to fine: the few vertices of each round settle before there are more."""
        cdef int halving, _sweep
        for halving in range(CURVE_HALVINGS):
            if not self.halve_curves():
                return self.tighten() if halving else 0
            for _sweep in range(CURVE_SWEEPS):
                if not self.refract():
                    break
        return self.tighten()

    cdef inline int extend(self, Vector to) except -1:
        """Add a vertex. If it goes straight on, it replaces the last one."""
        cdef Vector end, last, step
        if not (0 <= to.x < self.space.map.width and 0 <= to.y < self.space.map.height):
            raise IndexError("a point is off the map")
        if self.path.count > 1:
            end = self.path.items[self.path.count - 1].at
            last, step = minus(end, self.path.items[self.path.count - 2].at), minus(to, end)
            if cross(last, step) == 0 and dot(last, step) >= 0:
                self.path.count -= 1
        return append(&self.path, loose(to))

    cdef inline double cost(self, Vector a, Vector b) noexcept:
        """What is minimised, for a segment between two points on the map."""
        if self.is_even and self.space.metric.shape[0] == 1:
            return length_in_row(self.space, minus(b, a), 0)
        return self.space.integral(a, b, self.per_length, not self.is_even)

    cdef inline bint is_within(self, Vector a, Vector b, double budget) noexcept:
        """Whether a segment is clear, and costs no more than a budget."""
        return self.space.is_clear(a, b) and self.cost(a, b) <= budget * ROUNDING_ALLOWANCE

    cdef int skip_vertices(self) except -1:
        """Go from each kept vertex straight to a far one. The search for that is exponential, so
        a long line is tested a few times, and not once for each vertex."""
        cdef Bend* path = self.path.items
        cdef Py_ssize_t last = self.path.count - 1, anchor = 0, kept = 1, good, bad, stride, i, j
        cdef double paid, more
        if self.is_even and self.space.is_clear(path[0].at, path[last].at):
            if self.space.metric.shape[0] == 1:
                path[1], self.path.count = path[last], 2
                return 0
        while anchor < last:
            PyErr_CheckSignals()
            good, bad, stride = anchor + 1, last + 1, 1
            paid = self.cost(path[anchor].at, path[good].at)
            while bad - good > 1:
                i = min(good + stride, last) if bad > last else (good + bad) // 2
                more = 0
                for j in range(good, i):
                    more += self.cost(path[j].at, path[j + 1].at)
                if self.is_within(path[anchor].at, path[i].at, paid + more):
                    good, stride, paid = i, 2 * stride, paid + more
                else:
                    bad = i
            anchor, path[kept] = good, path[good]
            kept += 1
        self.path.count = kept
        return 0

    cdef int weave(self) except -1:
        """Find the shortest path through the vertices and the corners near them.

        They are taken in order along the path, and each is reached from one a little before it,
        so this is dynamic programming and needs no queue.
        """
        cdef Py_ssize_t i, j, anchor = 0
        cdef Vector a, b
        self.reached_count = 0
        self.add_reached(self.path.items[0], 0, -1)
        for i in range(1, self.path.count):
            PyErr_CheckSignals()
            a, b = self.path.items[i - 1].at, self.path.items[i].at
            if norm(minus(b, a)) <= <int>WEAVE_SEGMENT:
                self.find_corners_beside(a, b)
                for j in range(self.corners.count):
                    self.reach(self.corners.items[j], INFINITY, -1)
            self.reach(self.path.items[i], self.reached[anchor].cost + self.cost(a, b), anchor)
            anchor = self.reached_count - 1

        self.pending.count = self.path.count = 0
        while anchor >= 0:
            append(&self.pending, self.reached[anchor].bend)
            anchor = self.reached[anchor].parent
        for i in range(self.pending.count - 1, -1, -1):
            append(&self.path, loose(self.pending.items[i].at))
        return 0

    cdef int find_corners_beside(self, Vector a, Vector b) except -1:
        """Fill `corners` with those that a line near a segment may graze, in order along it."""
        cdef Vector way = minus(b, a), half = self.space.half, offset
        cdef Outline outline = square_outline(half)
        cdef Vector margin = Vector(half.x + <int>WEAVE_WIDTH, half.y + <int>WEAVE_WIDTH)
        cdef Py_ssize_t first, last, y, i, j, kept = 0
        cdef double left, right, widest = <int>WEAVE_WIDTH * norm(way)
        cdef Bend bend
        self.corners.count = 0
        first, last = inner_lines(
            smaller(a.y, b.y) - margin.y, larger(a.y, b.y) + margin.y, self.space.map.height
        )
        for y in range(first, last + 1):
            left, right = widened(INFINITY, -INFINITY, a, b, y - margin.y, y + margin.y)
            left, right = left - margin.x, right + margin.x
            add_wall_corners(&self.corners, self.space, &outline, y, left, right)
        cdef Bend* corners = self.corners.items
        for i in range(self.corners.count):
            bend, offset = corners[i], minus(corners[i].at, a)
            if not (0 < dot(offset, way) <= dot(way, way) and fabs(cross(way, offset)) <= widest):
                continue
            if not grazes(bend, way):
                continue
            j, kept = kept, kept + 1  # an insertion sort
            while j and dot(minus(corners[j - 1].at, bend.at), way) > 0:
                corners[j], j = corners[j - 1], j - 1
            corners[j] = bend
        self.corners.count = kept
        return 0

    cdef int reach(self, Bend bend, double cost, Py_ssize_t parent) except -1:
        """Add a vertex with its cheapest way, if there is one. `cost` and `parent` give a way
        that is known. As in Theta*, it may also go straight from the parent of its parent."""
        cdef Py_ssize_t i, count = self.reached_count
        cdef double offered
        for i in range(count - 1, max(count - <int>WEAVE_WINDOW, 0) - 1, -1):
            offered = self.cost_through(i, bend, cost)
            if offered < cost:
                cost, parent = offered, i
        if parent < 0:
            return 0
        i = self.reached[parent].parent
        if i >= 0 and (offered := self.cost_through(i, bend, cost)) < cost:
            cost, parent = offered, i
        return self.add_reached(bend, cost, parent)

    cdef inline double cost_through(self, Py_ssize_t last, Bend bend, double to_beat) noexcept:
        """The cost of reaching a bend straight from an earlier one; infinity if it is no use."""
        cdef const Reached* before = &self.reached[last]
        cdef Vector way = minus(bend.at, before.bend.at)
        if not (grazes(bend, way) and grazes(before.bend, way)):
            return INFINITY
        cdef double length = length_in_row(self.space, way, <Py_ssize_t>before.bend.at.y)
        if before.cost + length >= to_beat or not self.space.is_clear(before.bend.at, bend.at):
            return INFINITY
        return before.cost + self.cost(before.bend.at, bend.at)

    cdef inline int add_reached(self, Bend bend, double cost, Py_ssize_t parent) except -1:
        if self.reached_count == self.reached_room:
            self.reached_room = 2 * self.reached_room + 64
            self.reached = <Reached*>resized(self.reached, self.reached_room, sizeof(Reached))
        self.reached[self.reached_count] = Reached(bend, cost, parent)
        self.reached_count += 1
        return 0

    cdef int tighten(self) except -1:
        """Improve each bend in turn. A change may loosen the bend before, which is tried again."""
        cdef Bends* path = &self.path
        cdef Bends* pending = &self.pending
        cdef Py_ssize_t i
        cdef Bend bend
        pending.count = 0
        for i in range(path.count - 1, 0, -1):
            append(pending, path.items[i])
        path.count = 1
        while pending.count > 1:
            PyErr_CheckSignals()
            pending.count -= 1
            bend = pending.items[pending.count]
            if not self.improve(
                path.items[path.count - 1].at, bend, pending.items[pending.count - 1].at
            ):
                append(path, bend)
                continue
            for i in range(self.chain.count - 1, -1, -1):
                append(pending, self.chain.items[i])
            if path.count > 1:
                path.count -= 1
                append(pending, path.items[path.count])
        return append(path, pending.items[0])

    cdef int improve(self, Vector a, Bend bend, Vector b) except -1:
        """Look for a cheaper way from a to b than through a bend, and leave it in `chain`."""
        cdef Vector v = bend.at, near_a = a, near_b = b
        cdef double old, saving
        cdef int halving
        self.chain.count = 0
        if is_held(a, bend, b):
            return False
        old = self.cost(a, v) + self.cost(v, b)
        if self.is_within(a, b, old):
            return True
        # Where the hull is not clear or is dearer, that of a smaller triangle may do.
        for halving in range(HALVINGS + 1):
            self.chain.count = 0
            if halving:
                near_a, near_b = between(near_a, v, 0.5), between(near_b, v, 0.5)
                append(&self.chain, loose(near_a))
            self.find_corners_inside(near_a, v, near_b)
            self.add_hull(near_a, near_b, side_of_line(near_a, near_b, v), 0, self.corners.count)
            if halving:
                append(&self.chain, loose(near_b))
            saving = LEAST_LOOSE_SAVING if halving else LEAST_SAVING
            if self.chain_cost(a, b) < old * (1 - saving):
                return True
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
        """Fill `corners` with the bends that lie in a triangle."""
        cdef FreeSpace space = self.space
        cdef Vector half = space.half
        cdef double slack = self.outline.overshoot + ON_LINE, left, right
        cdef Vector margin = Vector(half.x + 2 * slack, half.y + 2 * slack)
        cdef double top = smaller(smaller(a.y, b.y), v.y), bottom = larger(larger(a.y, b.y), v.y)
        cdef Outline point = square_outline(Vector(OFF_DEAR_GROUND, OFF_DEAR_GROUND))
        cdef double ground = space.map.costs[<Py_ssize_t>v.y * space.map.width + <Py_ssize_t>v.x]
        cdef Py_ssize_t first, last, y, i, kept = 0
        cdef Bends* corners = &self.corners
        corners.count = 0
        first, last = inner_lines(top - margin.y, bottom + margin.y, space.map.height)
        for y in range(first, last + 1):
            left, right = widened(INFINITY, -INFINITY, a, v, y - margin.y, y + margin.y)
            left, right = widened(left, right, v, b, y - margin.y, y + margin.y)
            left, right = widened(left, right, a, b, y - margin.y, y + margin.y)
            left, right = left - margin.x, right + margin.x
            add_wall_corners(corners, space, &self.outline, y, left, right)
            if space.map.blocks.count:
                add_block_ends(corners, space.map, &self.outline, y, left, right, minus(b, a))
            if not self.is_even:
                add_dear_corners(corners, space.map, &point, y, left, right, ground)

        cdef double side = side_of_line(a, b, v)
        cdef Vector out_of_first = unit_normal(a, v, side), out_of_second = unit_normal(v, b, side)
        cdef Bend bend
        for i in range(corners.count):
            bend = corners.items[i]
            if is_behind(bend, v, out_of_first, slack) and is_behind(bend, v, out_of_second, slack):
                corners.items[kept] = bend
                kept += 1
        corners.count = kept
        return 0

    cdef int add_hull(
        self, Vector a, Vector b, double side, Py_ssize_t first, Py_ssize_t end
    ) except -1:
        """Add to `chain` the convex hull of some `corners` on one side of a to b, by Quickhull."""
        cdef Bend* corners = self.corners.items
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
        cdef Bend apex = corners[farthest]
        corners[farthest], corners[outside - 1] = corners[outside - 1], apex
        self.add_hull(a, apex.at, side, first, outside - 1)
        append(&self.chain, apex)
        return self.add_hull(apex.at, b, side, first, outside - 1)

    cdef int add_kinks(self) except -1:
        """Put a vertex on each segment that crosses uneven ground, where the cost changes most:
        where the cost so far is farthest from an even share of the whole."""
        cdef Py_ssize_t i
        cdef Vector a, b, kink, at, before
        cdef double whole, so_far, most
        cdef int sample
        self.pending.count = 0
        append(&self.pending, self.path.items[0])
        for i in range(1, self.path.count):
            a, b = self.path.items[i - 1].at, self.path.items[i].at
            if norm(minus(b, a)) > <int>KINK_SEGMENT:
                whole, so_far, at, kink = self.cost(a, b), 0, a, a
                most = LEAST_LOOSE_SAVING * whole
                for sample in range(1, KINK_SAMPLES):
                    before, at = at, between(a, b, <double>sample / <int>KINK_SAMPLES)
                    so_far += self.cost(before, at)
                    if fabs(so_far - whole * sample / <int>KINK_SAMPLES) > most:
                        most, kink = fabs(so_far - whole * sample / <int>KINK_SAMPLES), at
                if most > LEAST_LOOSE_SAVING * whole:
                    append(&self.pending, loose(kink))
            append(&self.pending, self.path.items[i])
        self.path, self.pending = self.pending, self.path
        return 0

    cdef int halve_curves(self) except -1:
        """Put a vertex in the middle of each segment round which the map's scale changes. Returns
        whether there was one."""
        cdef Py_ssize_t i, count = self.path.count
        cdef Vector a, b
        self.pending.count = 0
        append(&self.pending, self.path.items[0])
        for i in range(1, count):
            a, b = self.path.items[i - 1].at, self.path.items[i].at
            if norm(minus(b, a)) > 1 and scale_change(self.space, a, b) > LEAST_SCALE_CHANGE:
                append(&self.pending, loose(between(a, b, 0.5)))
            append(&self.pending, self.path.items[i])
        self.path, self.pending = self.pending, self.path
        return self.path.count > count

    cdef int refract(self) except -1:
        """Move each vertex by a pattern search: along the axes, in ever smaller steps. Returns
        whether any moved."""
        cdef bint moved = False
        cdef Bend* path = self.path.items
        cdef double step, best, cost
        cdef Vector a, b, at, to
        cdef Py_ssize_t i
        cdef int d
        for i in range(1, self.path.count - 1):
            PyErr_CheckSignals()
            a, at, b = path[i - 1].at, path[i].at, path[i + 1].at
            best, step = self.cost(a, at) + self.cost(at, b), norm(minus(b, a)) / 8
            while step > FINEST_MOVE:
                for d in range(4):
                    to = loose(Vector(at.x + step * STEPS[d][0], at.y + step * STEPS[d][1])).at
                    if not self.space.is_clear(to, to):
                        continue
                    cost = self.cost(a, to) + self.cost(to, b)
                    if cost < best * (1 - LEAST_MOVE_SAVING):
                        if self.space.is_clear(a, to) and self.space.is_clear(to, b):
                            path[i], at, best, moved = loose(to), to, cost, True
                            break
                else:
                    step /= 2
        return moved


cdef inline double scale_change(FreeSpace space, Vector a, Vector b) noexcept:
    """The share by which a cell's sides change within a segment's length of its middle."""
    cdef double middle = (a.y + b.y) / 2, reach = norm(minus(b, a)), most = 0, here, there
    cdef Py_ssize_t top = <Py_ssize_t>larger(middle - reach, 0)
    cdef Py_ssize_t bottom = <Py_ssize_t>smaller(middle + reach, space.map.height - 1)
    cdef Vector side
    cdef int i
    for i in range(4):
        side = Vector(i // 2, 1 - i // 2)
        here = length_in_row(space, side, <Py_ssize_t>middle)
        there = length_in_row(space, side, top if i % 2 else bottom)
        most = larger(most, fabs(there / here - 1))
    return most


cdef inline bint grazes(Bend bend, Vector way) noexcept:
    """Whether a line through a bend passes its corner, and does not point into or out of it."""
    return way.x * way.y * bend.outward.x * bend.outward.y <= 0


cdef inline bint is_held(Vector a, Bend bend, Vector b) noexcept:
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


cdef inline bint is_behind(Bend bend, Vector on_line, Vector normal, double slack) noexcept:
    """Whether a bend's corner is behind a line that the body can follow. The bend itself may
    stick out by the slack, or be just behind the line with its corner in front."""
    cdef double height = dot(minus(bend.at, on_line), normal)
    return height < -slack or (height <= slack and dot(bend.outward, normal) > 0)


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
