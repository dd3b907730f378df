"""Path smoothing, or string pulling: replaces runs of steps by straight lines at any angle,
wherever the line is clear and costs nothing extra.

On a grid for a large walker, an open cell only says that the walker fits at its centre. But no wall
is nearer to the square between four centres than to one of those, so the walker fits all over that
square if all four are open. Hence a *wide* line, which is the sweep of one whole cell, keeps any
walker clear of the real walls.
"""

from array import array

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, hypot
from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.stdlib cimport free

from ..base.memory cimport zeroed
from ..map.edges cimport cost_between
from ..map.lattice cimport Point, cell_at, nearest_copy, point_of
from ..map.line cimport CLEAR, Line, advance, beside, cross, follow, has_ended, share_at_exit
from ..map.map cimport Map, position
from ..map.passages cimport find
from ..map.step_cost cimport cost_over
from ..map.terrain cimport Terrain
from ..map.view cimport AVOIDED, View, is_open, plain_view
from .sight cimport line_between

# A line along a path's own steps may come out dearer than they are by this factor, in rounding.
cdef double ROUNDING_ALLOWANCE = 1 + 1e-12


cdef struct Paid:  # for the path so far
    double as_steps
    double as_lines  # had each step been priced as a line


cdef struct Pricing:
    View view
    bint is_wide


def smooth(
    Terrain terrain not None,
    const uint32_t[::1] path not None,
    list stops not None,
    const uint32_t[::1] avoided not None,
    const double[:, ::1] sides not None,
    bint is_wide,
):
    """The cells of a legal path that remain once lines have replaced what they can.

    `stops` are positions that must remain, and no line enters an `avoided` cell. `sides` gives
    a cell's width and height, for each row of the map or once for all. If the lines are wide, a
    step that cuts a corner is taken round it, and the result is None if it cannot be.
    """
    cdef Py_ssize_t count = len(path), i
    if len(sides) not in (1, terrain.map.height) or sides.shape[1] != 2 or not count:
        raise ValueError("the arrays do not fit")
    for i in range(count):
        terrain.check(path[i])
    for i in range(len(avoided)):
        terrain.check(avoided[i])
    if not all([0 <= stop < count for stop in stops]):
        raise IndexError("a stop is not in the path")

    cdef Paid* paid = NULL
    cdef uint16_t* overlay = NULL
    cdef Pricing pricing = Pricing(plain_view(&terrain.map), is_wide)
    try:
        if len(avoided):
            overlay = <uint16_t*>zeroed(terrain.size, sizeof(uint16_t))
            for i in range(len(avoided)):
                overlay[avoided[i]] = AVOIDED
        pricing.view.overlay = overlay
        if is_wide:
            cells, places = [path[0]], [0]
            for i in range(1, count):
                if not add_wide_step(pricing.view, path[i - 1], path[i], cells):
                    return None
                places.append(len(cells) - 1)
            path, stops = array("I", cells), [places[stop] for stop in stops]
        paid = <Paid*>zeroed(len(path), sizeof(Paid))
        fixed = add_up_costs(pricing, path, sides, paid)
        ends = sorted([*fixed, *stops, len(path) - 1])
        return pull_taut(pricing, path, sides, paid, ends)
    finally:
        free(paid)
        free(overlay)


cdef int add_wide_step(View view, Py_ssize_t a, Py_ssize_t b, list cells) except -1:
    """Add a step's end or, if the step cuts a corner, a way to it across the sides of cells.
    Returns whether there is one."""
    cdef const Map* map = view.map
    cdef Line line = line_between(map, a, b), trial = line
    cdef Point start
    cdef Py_ssize_t side, end
    cdef int stride
    if (
        map.rules.leaps
        or find(&map.links, a, b)
        or is_wide_clear(map, &line)
        or follow(view, &trial) != CLEAR
    ):
        cells.append(b)
        return True
    while not has_ended(&line):
        start, through_corner = line.at, line.error == 0
        advance(&line)
        end = cell_at(map, line.at)
        if through_corner:
            for stride in range(2):
                side = cell_at(map, beside(start, &line, stride))
                if side >= 0 and is_open(view, side):
                    if not (find(&map.blocks, cells[len(cells) - 1], side)
                            or find(&map.blocks, side, end)):
                        cells.append(side)
                        break
            else:
                return False
        cells.append(end)
    return True


cdef bint is_wide_clear(const Map* map, const Line* line) noexcept:
    """Whether a cell that is swept along a line, from its start, meets no wall and no block."""
    cdef int64_t columns = line.needed[0], rows = line.needed[1], i, j, first = 0
    cdef int64_t width = columns + rows  # of the sweep to each side, times the line's length
    cdef Py_ssize_t cell
    cdef Point at
    for i in range(columns + 1):
        while first < rows and i * rows - first * columns >= width:
            first += 1
        j = first
        while j <= rows and j * columns - i * rows < width:
            at = Point(
                line.at.x + i * line.strides[0].x + j * line.strides[1].x,
                line.at.y + i * line.strides[0].y + j * line.strides[1].y,
            )
            cell = cell_at(map, at)
            if cell < 0 or map.costs[cell] == INFINITY:
                return False
            if i < columns and j * columns - (i + 1) * rows > -width:
                if find(&map.blocks, cell, cell_at(map, beside(at, line, 0))):
                    return False
            if j < rows and (j + 1) * columns - i * rows < width:
                if find(&map.blocks, cell, cell_at(map, beside(at, line, 1))):
                    return False
            j += 1
    return True


cdef list add_up_costs(
    Pricing pricing, const uint32_t[::1] path, const double[:, ::1] sides, Paid* paid
):
    """Fill in `paid`. Returns the ends of the steps that no line may replace: links, leaps and
    those across a wrapped edge."""
    cdef list fixed = []
    cdef const Map* map = pricing.view.map
    cdef double cost, step
    cdef Py_ssize_t i
    for i in range(1, len(path)):
        cost = line_cost(pricing, sides, path[i - 1], path[i])
        if cost == INFINITY or find(&map.links, path[i - 1], path[i]):
            fixed += [i - 1, i]
            cost = 0
        paid[i].as_lines = paid[i - 1].as_lines + cost
        # A way round a corner may need a step that the movement rule lacks.
        step = cost_between(plain_view(map), path[i - 1], path[i])
        paid[i].as_steps = paid[i - 1].as_steps + (cost if step == INFINITY else step)
    return fixed


cdef list pull_taut(
    Pricing pricing,
    const uint32_t[::1] path,
    const double[:, ::1] sides,
    const Paid* paid,
    list ends,
):
    cdef list kept = [path[0]]
    cdef Py_ssize_t anchor = 0, end, good, bad, stride, i
    cdef double budget
    for end in ends:
        while anchor < end:
            PyErr_CheckSignals()
            # An exponential search: a long line is tested a few times, not once for each cell.
            good, bad, stride = end_of_straight(pricing.view.map, path, anchor, end), end + 1, 1
            while bad - good > 1:
                i = min(good + stride, end) if bad > end else (good + bad) // 2
                budget = min(
                    paid[i].as_steps - paid[anchor].as_steps,
                    paid[i].as_lines - paid[anchor].as_lines,
                )
                if line_cost(pricing, sides, path[anchor], path[i]) <= budget * ROUNDING_ALLOWANCE:
                    good, stride = i, 2 * stride
                else:
                    bad = i
            anchor = good
            kept.append(path[anchor])
    return kept


cdef Py_ssize_t end_of_straight(
    const Map* map, const uint32_t[::1] path, Py_ssize_t at, Py_ssize_t end
) noexcept:
    """How far the path goes on from a position without turning."""
    cdef Point a = point_of(map, path[at]), b = point_of(map, path[at + 1])
    cdef Py_ssize_t dx = b.x - a.x, dy = b.y - a.y
    at += 1
    while at < end:
        a, b = b, point_of(map, path[at + 1])
        if b.x - a.x != dx or b.y - a.y != dy:
            break
        at += 1
    return at


cdef double line_cost(
    Pricing pricing, const double[:, ::1] sides, Py_ssize_t a, Py_ssize_t b
) noexcept:
    """The length of the line in each cell, times that cell's cost. It is infinity if the line
    is not clear, or would cross a wrapped edge."""
    cdef const Map* map = pricing.view.map
    cdef Point end = point_of(map, b), nearest = nearest_copy(map, end, point_of(map, a))
    if nearest.x != end.x or nearest.y != end.y:
        return INFINITY
    cdef Line line = line_between(map, a, b)
    if pricing.is_wide and not is_wide_clear(map, &line):
        return INFINITY
    cdef double total = 0, entered = 0, left, length = 0
    cdef Py_ssize_t cell, row = -1
    while True:
        cell, left = cell_at(map, line.at), share_at_exit(&line)
        if row < 0 or len(sides) > 1:
            row = position(map, cell)[1] if len(sides) > 1 else 0
            length = hypot(line.needed[0] * sides[row, 0], line.needed[1] * sides[row, 1])
        total += cost_over((left - entered) * length, map.costs[cell])
        entered = left
        if has_ended(&line):
            return total
        if cross(pricing.view, &line) != CLEAR:
            return INFINITY
