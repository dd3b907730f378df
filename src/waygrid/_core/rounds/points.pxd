# The rules of movement points, as the effect of one step on a label.
#
# A label is the number of rounds that are over, and then the points spent in the present one. It
# is held as one double: points are scaled by a power of two, so that they are its fraction. Labels
# then sort as those pairs do, and take the place of a node's cost.
#
# One label for each cell is exact, because `after_step` is monotone: of two labels at a cell, the
# lower is no higher after any step. If they are in one round, the lower has room for each step
# that the higher has room for. That includes a fresh round's first step, since a round counts as
# fresh until a point is spent. If they are in different rounds, the lower can at worst wait for a
# fresh round, which no label of that round beats. A cell that ends the round does so for both.
#
# A backward search labels a cell with the rounds that are needed after the present one, and then
# the points that a walker must have there. With fewer, it needs just one more round, as it can
# wait. Without overdraw the steps of a round fit in either order, so the rule is the same. With
# it, a round's last step needs only some point. That step is then counted as a whole round's
# points, which keeps "some" apart from "none", and the round has room for twice as many.

from libc.math cimport INFINITY, frexp, ldexp
from libc.stdint cimport int64_t

from ..base.bits cimport larger, smaller

cdef extern from *:
    # The share of a round's points that rounding may lose, so that 0.1 and 0.2 fit in 0.3.
    const double POINTS_TOLERANCE "1e-9"


cdef struct Points:
    double unit  # a cost times this is in the points of a label
    double per_round  # from 1/8 to 1/4
    double tolerance
    bint overdraw
    bint backward


cdef struct Budget:  # a label, taken apart for the steps from its cell
    double rounds
    double spent  # it may pass a round's points, so that of two last steps the cheaper wins
    double room  # the dearest step that need not wait for the next round


cdef inline Points points_for(double per_round, bint overdraw) noexcept nogil:
    cdef int exponent = 0
    cdef double scaled = frexp(per_round, &exponent) / 4
    return Points(ldexp(1, -exponent - 2), scaled, scaled * POINTS_TOLERANCE, overdraw, False)


cdef inline double floored(double number) noexcept nogil:
    """For a number from 0 to 2^63. On older x86, `floor` would be a call. Of a label, it gives the
    rounds that are over."""
    return <double><int64_t>number


cdef inline Budget budget_at(const Points* points, double label, bint ends_round) noexcept nogil:
    cdef double rounds = floored(label), spent = label - rounds
    cdef double left = points.per_round - spent, room
    if ends_round:
        room = -1
    elif spent == 0:
        room = INFINITY
    elif not points.overdraw:
        room = larger(left + points.tolerance, 0)
    elif points.backward:
        room = larger(left + points.per_round - points.tolerance, 0)
    else:
        room = INFINITY if left > points.tolerance else 0
    return Budget(rounds, spent, room)


cdef inline double after_step(const Points* points, Budget budget, double cost) noexcept nogil:
    """The label after a step."""
    cost *= points.unit
    cdef double waits = cost > budget.room, spent = budget.spent * (1 - waits)
    if points.backward and points.overdraw and spent == 0 and cost > 0:
        cost = points.per_round
    return budget.rounds + waits + smaller(spent + cost, 2 * points.per_round)


cdef inline double most_needed(const Points* points, double spent) noexcept nogil:
    """The highest fraction of a backward label that a walker can meet, having spent so much."""
    if not points.backward or spent == 0:
        return INFINITY
    cdef double left = points.per_round - spent
    if not points.overdraw:
        return left + points.tolerance
    return points.per_round + left - points.tolerance if left > points.tolerance else 0


cdef inline double rounds_of(double label, double most) noexcept nogil:
    """How many rounds a way takes, if it has a step. `most` is from `most_needed`."""
    return floored(label) + 1 + (label - floored(label) > most)
