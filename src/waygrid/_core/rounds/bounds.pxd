# The heuristic of a search in rounds: a label that no route from a node can beat.
#
# The cost that is left is no such bound, as a round may overdraw its points. It is also weak, as a
# round may waste some. So each bound here is on a measure of progress: the route has to make so
# much, a point buys at most so much, and so does one step. Rounds are then filled one after
# another with as much as they can hold. There are up to two measures:
#
#   what the search's usual heuristic credits;
#   the number of steps, which is whole, so that waste is allowed for exactly on uniform ground.
#
# With 8 moves, a round's waste depends on how it mixes straight and diagonal steps. Its reach in
# Chebyshev and in Manhattan distance is a convex polygon, and each facet of that is a whole
# measure. The one that is most in the way takes the place of the number of steps.

from libc.stdint cimport int64_t

from ..base.bits cimport larger, smaller
from ..heuristic.distance cimport gap
from ..map.cell_set cimport Cover
from ..map.lattice cimport Bounds
from .points cimport Points, floored

cdef enum:
    MAX_FACETS = 24  # their number grows as the logarithm of a round's steps

cdef extern from *:
    const double TIE_SCALE "68719476736.0"  # 2 ** 36: bounds that agree this closely are equal


cdef struct Allowance:  # what a round can still pay for
    double points
    double free_steps  # 1 if it allows a step at any price, or else 0


cdef struct Measure:
    bint is_whole
    double per_point  # these three are the most progress that each can make
    double per_step
    double per_round
    double points_for_one  # the inverses of the first and the last
    double rounds_for_one
    double step_price  # in points: what a step of `per_step` costs at the least


cdef struct Span:  # a distance with 8 moves, or what some steps cover
    int64_t steps  # the Chebyshev distance
    int64_t manhattan  # the distance to which a diagonal step adds 2


cdef struct Facet:
    Span weights
    Measure measure


cdef struct Polygon:  # what a round can cover with 8 moves
    double straight  # the least that a step costs, in points
    double extra  # and what a diagonal one adds, which is above 0 and no more than that
    int count  # 0 if it is not used
    Facet facets[MAX_FACETS]


cdef struct Label:  # a label, taken apart
    double rounds
    double spent


cdef inline Allowance allowance_at(
    const Points* points, double spent, double step_price
) noexcept nogil:
    cdef double left = points.per_round - spent
    if points.overdraw:
        left -= points.tolerance
        return Allowance(larger(left, 0), left > 0)
    left += points.tolerance
    return Allowance(0, 1) if spent == 0 and left < step_price else Allowance(larger(left, 0), 0)


cdef inline double progress_in(const Measure* measure, Allowance allowance) noexcept nogil:
    cdef double paid = allowance.points * measure.per_point
    return (floored(paid) if measure.is_whole else paid) + allowance.free_steps * measure.per_step


cdef inline Measure measure_of(
    const Points* points, bint is_whole, double points_for_one, double per_step
) noexcept nogil:
    cdef double price = per_step * points_for_one
    cdef Measure measure = Measure(
        is_whole, 1 / points_for_one, per_step, 0, points_for_one, 0, price
    )
    set_per_round(&measure, progress_in(&measure, allowance_at(points, 0, price)))
    return measure


cdef inline void set_per_round(Measure* measure, double progress) noexcept nogil:
    measure.per_round, measure.rounds_for_one = progress, 1 / progress


cdef inline Label bound_by(
    const Points* points, const Measure* measure, Label at, bint ends_round, double progress
) noexcept nogil:
    """The least label at which so much more progress can have been made, less any overdraft."""
    cdef double now = 0, whole_rounds
    if not ends_round:
        now = progress_in(measure, allowance_at(points, at.spent, measure.step_price))
        now = smaller(now, measure.per_round)
    # A round that is just full must not pass, by rounding, for the start of another.
    cdef double later = progress * (1 - 1e-11) - now
    if later <= 0:
        at.spent += progress * measure.points_for_one
    else:
        whole_rounds = floored(smaller(later * measure.rounds_for_one, 1e12))
        progress -= now + whole_rounds * measure.per_round
        at = Label(at.rounds + 1 + whole_rounds, progress * measure.points_for_one)
        if not (measure.is_whole or points.overdraw) and measure.step_price <= points.per_round:
            # Each round was credited with the tolerance, so cells far from the goal would win every
            # tie. This takes that back, and so may be over by the tolerance for each round.
            at.spent += (whole_rounds + (not ends_round)) * points.tolerance
            at.spent = floored(at.spent * TIE_SCALE + 0.5) / TIE_SCALE
    return Label(at.rounds, smaller(at.spent, points.per_round))


cdef inline Label later_of(Label a, Label b) noexcept nogil:
    return b if b.rounds > a.rounds or (b.rounds == a.rounds and b.spent > a.spent) else a


cdef inline Span span_to(const Cover* goals, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Each distance is to whichever goal is nearest by it."""
    cdef Span least = Span(<int64_t>1 << 40, <int64_t>1 << 40)
    cdef const Bounds* box
    cdef int64_t dx, dy
    cdef int i
    for i in range(goals.box_count):
        box = &goals.boxes[i]
        dx, dy = gap(x, box.left, box.right, 0), gap(y, box.top, box.bottom, 0)
        least = Span(min(least.steps, max(dx, dy)), min(least.manhattan, dx + dy))
    return least


cdef inline double progress_over(const Facet* facet, Span span) noexcept nogil:
    return facet.weights.steps * span.steps + facet.weights.manhattan * span.manhattan


cdef inline const Facet* facet_across(const Polygon* polygon, Span span) noexcept nogil:
    """The facet by which a span takes the most rounds."""
    cdef double most = -1, rounds
    cdef int best = 0, i
    for i in range(polygon.count):
        rounds = progress_over(&polygon.facets[i], span) * polygon.facets[i].measure.rounds_for_one
        best, most = i if rounds > most else best, larger(rounds, most)
    return &polygon.facets[best]


cdef inline Allowance allowance_in(
    const Polygon* polygon, const Points* points, double spent
) noexcept nogil:
    return allowance_at(points, spent, polygon.straight + polygon.extra)


cdef inline int64_t most_steps(const Polygon* polygon, Allowance allowance) noexcept nogil:
    return <int64_t>(allowance.points / polygon.straight + allowance.free_steps)


cdef inline int64_t most_diagonals(const Polygon* polygon, Allowance allowance) noexcept nogil:
    return <int64_t>(allowance.points / (polygon.straight + polygon.extra) + allowance.free_steps)


cdef inline Span widest(const Polygon* polygon, Allowance allowance, int64_t steps) noexcept nogil:
    """What so many steps cover, if as many are diagonal as the allowance pays for."""
    cdef double spare = allowance.points - (steps - allowance.free_steps) * polygon.straight
    cdef double diagonals = larger(spare, 0) / polygon.extra + allowance.free_steps
    return Span(steps, steps + <int64_t>smaller(diagonals, steps))


cdef inline void wrap_polygon(Polygon* polygon, const Points* points) noexcept nogil:
    """Find the facets by gift wrapping, from a round of diagonal steps to one of straight steps."""
    cdef Allowance fresh = allowance_in(polygon, points, 0)
    cdef int64_t last = most_steps(polygon, fresh), first = most_diagonals(polygon, fresh), steps
    cdef Span corner = widest(polygon, fresh, first), best, other, normal
    if first < last and widest(polygon, fresh, first + 1).manhattan > corner.manhattan:
        corner = widest(polygon, fresh, first + 1)
    add_facet(polygon, Span(1, 0), Span(last, 0))
    add_facet(polygon, Span(0, 1), corner)
    while corner.steps < last and polygon.count < MAX_FACETS:
        best = widest(polygon, fresh, corner.steps + 1)
        for steps in range(corner.steps + 2, last + 1):
            other = widest(polygon, fresh, steps)
            if (corner.manhattan - other.manhattan) * (best.steps - corner.steps) <= (
                (corner.manhattan - best.manhattan) * (other.steps - corner.steps)
            ):
                best = other
        if best.manhattan < corner.manhattan:
            normal = Span(corner.manhattan - best.manhattan, best.steps - corner.steps)
            add_facet(polygon, normal, corner)
        corner = best


cdef inline void add_facet(Polygon* polygon, Span weights, Span corner) noexcept nogil:
    cdef Facet* facet = &polygon.facets[polygon.count]
    cdef int64_t divisor = weights.steps, rest = weights.manhattan
    while rest:
        divisor, rest = rest, divisor % rest
    facet.weights = Span(weights.steps // divisor, weights.manhattan // divisor)
    cdef double price = polygon.straight + polygon.extra, step = progress_over(facet, Span(1, 2))
    cdef double rate = larger(progress_over(facet, Span(1, 1)) / polygon.straight, step / price)
    facet.measure = Measure(True, rate, step, 0, 1 / rate, 0, price)
    set_per_round(&facet.measure, progress_over(facet, corner))
    polygon.count += 1
