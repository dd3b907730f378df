# What a step costs: its length, times the cost of the ground that it pays for. On a map with
# heights, that is its effective length, which slope.pxd gives.
#
# This is the only definition. Every search, jump and bound, and the pricing of a finished path,
# calls one of these functions, so a new factor in the price belongs here.

from libc.math cimport INFINITY
from libc.stdlib cimport llabs

from .lattice cimport Point, cell_at, point_of
from .line cimport Line, advance, has_ended, line_from, share_at_exit
from .map cimport Map, has_slope, position
from .move_tables cimport TABULATED, Rules, Slope
from .passages cimport Passage, least_cost, most_cost
from .slope cimport BothWays, effective_lengths, interpolated_rise
from .view cimport View, cell_cost, penalty_at


cdef struct Charge:  # how a step's length is shared between the cells at its ends
    double leave
    double enter


cdef struct PieceEnd:  # a point on the line between two neighbouring centres
    Point first  # counted from the start of a long step
    Point second
    double share  # of the way from the first to the second


cdef inline Charge charge_of(const Rules* rules, bint backward) noexcept nogil:
    """A backward search takes each step from its far end, so its two shares change places."""
    if rules.mean:
        return Charge(0.5, 0.5)
    return Charge(1, 0) if backward else Charge(0, 1)


cdef inline double step_cost(
    double length, Charge charge, double cost_left, double cost_entered
) noexcept nogil:
    """The cost of a step between two open cells that touch."""
    return cost_over(length, charge.leave * cost_left + charge.enter * cost_entered)


cdef inline double cost_over(double length, double ground_cost) noexcept nogil:
    """The cost of going some length over cells that all cost the same, as a jump does."""
    return length * ground_cost


cdef inline const double* lengths_from(
    const Map* map, const double* lengths, Py_ssize_t y
) noexcept nogil:
    """The length of each step from row y, out of the map's exact or rounded lengths."""
    return lengths + y * map.lengths.row_stride


cdef inline double cost_of_step(
    View view, const double* lengths, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    """The cost of any step that no wall or block bars, from cell a to cell b. It is infinity if
    the step is too steep."""
    cdef const Map* map = view.map
    if map.lengths.row_stride:
        lengths = lengths_from(map, lengths, position(map, a)[1])
    cdef double length = lengths[direction]
    if has_slope(map):
        length = effective_length(map, length, a, b, direction)
        if length == INFINITY:  # even over free cells
            return INFINITY
    if crosses_cells(&map.rules, direction):
        return cost_over(length, mean_cost_crossed(view, a, direction))
    cdef Charge charge = charge_of(&map.rules, False)
    return step_cost(length, charge, cell_cost(view, a), cell_cost(view, b))


cdef inline double cost_of_link(View view, const Passage* link, bint is_reversed) noexcept nogil:
    """A link's own cost, and the penalties at its ends as a step of length 1 would pay them."""
    cdef Charge charge = charge_of(&view.map.rules, is_reversed)
    return link.cost + step_cost(
        1, charge, penalty_at(view, link.cell), penalty_at(view, link.other)
    )


cdef inline double effective_length(
    const Map* map, double length, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    cdef const Slope* slope = &map.lengths.slope
    if slope.formula == TABULATED:
        return length * slope.factors[direction * map.width * map.height + a]
    if crosses_cells(&map.rules, direction):
        return effective_length_in_pieces(map, length, a, b, direction)
    cdef double rise = slope.heights[b] - slope.heights[a]
    return effective_lengths(slope.formula, slope.max_grade, length, rise).there


cdef inline double effective_length_in_pieces(
    const Map* map, double length, Py_ssize_t a, Py_ssize_t b, int direction
) noexcept nogil:
    """A long step follows the ground. It is cut into equal pieces, one for each cell along its
    longer axis, and each has a grade of its own. `Elevation._grades` uses the same pieces."""
    cdef const Slope* slope = &map.lengths.slope
    cdef Point move = Point(map.rules.dx[direction], map.rules.dy[direction], 0)
    cdef bint from_end = is_cut_from_end(move)
    cdef int pieces = max(llabs(move.x), llabs(move.y)), piece
    cdef double total = 0, before = 0, after
    cdef BothWays ways
    if from_end:
        a, move = b, Point(-move.x, -move.y, 0)
    for piece in range(1, pieces + 1):
        after = rise_to(map, a, end_of_piece(move, piece, pieces))
        ways = effective_lengths(slope.formula, slope.max_grade, length / pieces, after - before)
        total += ways.back if from_end else ways.there
        before = after
    return total


cdef inline bint is_cut_from_end(Point move) noexcept nogil:
    """A step is cut into pieces from its upper end, or else its left one. So its opposite has the
    same pieces to the last bit, and sweeps work the two out together."""
    return move.y < 0 or (move.y == 0 and move.x < 0)


cdef inline PieceEnd end_of_piece(Point move, int piece, int pieces) noexcept nogil:
    cdef int x = move.x * piece, y = move.y * piece, past_x = x % pieces, past_y = y % pieces
    cdef Point first = Point(x // pieces, y // pieces, 0)  # rounded towards the start
    cdef Point second = Point(
        first.x + (past_x > 0) - (past_x < 0), first.y + (past_y > 0) - (past_y < 0), 0
    )
    return PieceEnd(first, second, llabs(past_x + past_y) / <double>pieces)


cdef inline double rise_to(const Map* map, Py_ssize_t start, PieceEnd end) noexcept nogil:
    """From a cell's centre. It is interpolated, so a plane has its true grade."""
    cdef const double* heights = map.lengths.slope.heights
    cdef Point origin = point_of(map, start)
    cdef Py_ssize_t first = cell_at(map, Point(origin.x + end.first.x, origin.y + end.first.y, 0))
    cdef Py_ssize_t second = cell_at(
        map, Point(origin.x + end.second.x, origin.y + end.second.y, 0)
    )
    return interpolated_rise(
        heights[first] - heights[start], heights[second] - heights[start], end.share
    )


cdef inline bint crosses_cells(const Rules* rules, int direction) noexcept nogil:
    """Whether a step goes through other cells on the way to its end, as (2, 1) does."""
    return not rules.leaps and max(llabs(rules.dx[direction]), llabs(rules.dy[direction])) > 1


cdef inline double mean_cost_crossed(View view, Py_ssize_t start, int direction) noexcept nogil:
    """The mean cost of the ground along a long step, by the length of its line in each cell.

    Where steps pay only for what they enter, the first cell's share goes to the last. So a step
    of (2, 0) costs what two steps of (1, 0) do, under either charge.
    """
    cdef const Map* map = view.map
    cdef Line line = line_from(
        map, point_of(map, start), map.rules.dx[direction], map.rules.dy[direction]
    )
    cdef double end_share = share_at_exit(&line), entered = end_share, left, total = 0
    advance(&line)
    while not has_ended(&line):
        left = share_at_exit(&line)
        total += cost_over(left - entered, cell_cost(view, cell_at(map, line.at)))
        entered = left
        advance(&line)
    cdef double last_cost = cell_cost(view, cell_at(map, line.at))
    cdef Charge charge = charge_of(&map.rules, False)
    return total + step_cost(2 * end_share, charge, cell_cost(view, start), last_cost)


cdef inline double least_for_a_step(const Map* map) noexcept nogil:
    """No step or link costs less than this."""
    cdef double least = cost_over(map.lengths.shortest, map.cost_range.cheapest)
    return min(least, least_cost(&map.links)) if map.links.count else least


cdef inline double most_for_a_path(const Map* map, double penalty) noexcept nogil:
    """No path without a loop costs more than this, even with that penalty at every cell."""
    cdef double most = cost_over(map.lengths.longest, map.cost_range.dearest + penalty)
    most *= map.width * map.height
    if map.links.count:
        most += map.links.count * (most_cost(&map.links) + penalty)
    return most
