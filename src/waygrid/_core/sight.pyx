"""Straight lines between cells: what can be seen, and which short cuts cost nothing extra."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, hypot
from libc.stdint cimport uint8_t, uint32_t

from .edges cimport price_between
from .lattice cimport Spot, cell_at, nearest_copy, spot_of, steps_between
from .layers cimport Layers, position
from .line cimport Line, View, cross, follow, has_ended, line_from
from .passages cimport find
from .terrain cimport Terrain
from .tracer cimport ADDED, WALL, Outcome


def in_sight(Terrain terrain not None, Py_ssize_t eye, const uint32_t[::1] cells not None):
    """A byte for each cell: 1 if nothing stands between it and the eye. It may be a wall."""
    cdef View view = View(&terrain.layers, NULL)
    cdef bytearray seen = bytearray(len(cells))
    cdef Outcome outcome
    cdef Line line
    terrain.check(eye)
    for i in range(len(cells)):
        PyErr_CheckSignals()
        terrain.check(cells[i])
        line = line_between(view.layers, eye, cells[i])
        outcome = follow(view, &line)
        seen[i] = outcome == ADDED or outcome == WALL and has_ended(&line)
    return seen


def pull_taut(
    Terrain terrain not None,
    const uint32_t[::1] walk not None,
    const double[:, ::1] sizes not None,
    double[:, ::1] paid not None,
    const uint8_t[::1] marks,
):
    """The places in a legal walk that remain when straight lines replace what they can.

    `sizes` gives the lengths of a cell's two sides, for each row or for all. `paid` is room
    for two numbers a cell. `marks` are as in line.pxd.

    A line replaces part of the walk only if it costs no more than
    that part, both as its steps are charged and as lines are priced.
    """
    cdef View view = View(&terrain.layers, NULL)
    cdef Py_ssize_t count = len(walk), i, anchor = 0, end = 0, good, bad, stride
    if len(sizes) not in (1, view.layers.height) or len(paid) != count or not count:
        raise ValueError("the arrays do not fit")
    if marks is not None and len(marks) == terrain.size:
        view.marks = &marks[0]
    cdef list stops = []  # links, wraps and leaps, which no line may replace
    cdef double price
    paid[0, 0] = paid[0, 1] = 0
    for i in range(count):
        terrain.check(walk[i])
    for i in range(1, count):
        price = line_price(view, sizes, walk[i - 1], walk[i])
        if price == INFINITY or find(&view.layers.links, walk[i - 1], walk[i]):
            stops += [i - 1, i]
            price = 0
        paid[i, 0] = paid[i - 1, 0] + price_between(View(view.layers, NULL), walk[i - 1], walk[i])
        paid[i, 1] = paid[i - 1, 1] + price

    cdef list kept = [0]
    for end in [*stops, count - 1]:
        while anchor < end:
            PyErr_CheckSignals()
            # Gallop, then halve: a long line is tested a few times, not once for each cell.
            good, bad, stride = end_of_straight(view.layers, walk, anchor, end), end + 1, 1
            while bad - good > 1:
                i = min(good + stride, end) if bad > end else (good + bad) // 2
                price = min(paid[i, 0] - paid[anchor, 0], paid[i, 1] - paid[anchor, 1])
                if line_price(view, sizes, walk[anchor], walk[i]) <= price * (1 + 1e-12):
                    good, stride = i, 2 * stride
                else:
                    bad = i
            anchor = good
            kept.append(anchor)
    return kept


cdef Py_ssize_t end_of_straight(
    const Layers* layers, const uint32_t[::1] walk, Py_ssize_t at, Py_ssize_t end
) noexcept:
    cdef Spot a = spot_of(layers, walk[at]), b = spot_of(layers, walk[at + 1])
    cdef Py_ssize_t dx = b.x - a.x, dy = b.y - a.y
    at += 1
    while at < end:
        a, b = b, spot_of(layers, walk[at + 1])
        if b.x - a.x != dx or b.y - a.y != dy:
            break
        at += 1
    return at


cdef Line line_between(const Layers* layers, Py_ssize_t a, Py_ssize_t b) noexcept:
    cdef Spot start = spot_of(layers, a), end = nearest_copy(layers, spot_of(layers, b), start)
    cdef Py_ssize_t u, v
    u, v = steps_between(&layers.rules, start, end)
    return line_from(layers, start, u, v)


cdef double line_price(
    View view, const double[:, ::1] sizes, Py_ssize_t a, Py_ssize_t b
) noexcept:
    """The length of the line in each cell times that cell's cost. Infinity if it is not
    clear, or would cross a wrapped edge."""
    cdef const Layers* layers = view.layers
    cdef Spot end = spot_of(layers, b), copy = nearest_copy(layers, end, spot_of(layers, a))
    if copy.x != end.x or copy.y != end.y:
        return INFINITY
    cdef Line line = line_between(layers, a, b)
    cdef double total = 0, entered = 0, left, length = 0  # as shares of the line
    cdef Py_ssize_t cell, row = -1, i
    while True:
        cell, left = cell_at(layers, line.at), 1
        for i in range(2):
            if line.needed[i]:
                left = min(left, (line.done[i] + 0.5) / line.needed[i])
        if row < 0 or len(sizes) > 1:
            row = position(layers, cell)[1] if len(sizes) > 1 else 0
            length = hypot(line.needed[0] * sizes[row, 0], line.needed[1] * sizes[row, 1])
        total += (left - entered) * length * layers.costs[cell]
        entered = left
        if has_ended(&line):
            return total
        if cross(view, &line) != ADDED:
            return INFINITY
