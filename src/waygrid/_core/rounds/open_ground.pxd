# The best label that 8 moves could reach if there were no walls, and a schedule that reaches it.
#
# The heuristic may fall short of that by part of a step. On open ground, A* would then expand
# every cell of every route that is equally good, which is a whole parallelogram. So nodes that
# keep to the schedule go first. That is safe, as no route can beat one that keeps to it all the
# way, and a node that is closed too soon is reopened.
#
# Every whole point of k times a lattice polygon is a sum of k of the polygon's own. So the facets
# say exactly what k full rounds can cover, and only the first and the last have to be tried out.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from ..base.array cimport reserve
from ..base.bits cimport smaller
from .bounds cimport (
    Allowance,
    Label,
    Facet,
    Polygon,
    Span,
    allowance_in,
    facet_across,
    most_diagonals,
    most_steps,
    progress_over,
    widest,
)
from .points cimport Points


cdef struct Schedule:
    Label best
    Span* left  # a growable array: how far the goal may be with 0, 1, 2... rounds still to begin
    Py_ssize_t count  # 0 if there is no schedule
    Py_ssize_t capacity


cdef struct Finish:  # a way to cover a span: so many full rounds, and then a last
    int64_t full_rounds
    double spent
    Span last


cdef inline bint keeps_to(
    const Schedule* schedule, const Polygon* polygon, const Points* points, Label at, Span span
) noexcept nogil:
    """Whether a node can be where it should at the end of this round or, by waiting, the next."""
    if is_in_time(schedule, polygon, points, at, span):
        return True
    return is_in_time(schedule, polygon, points, Label(at.rounds + 1, 0), span)


cdef inline bint is_in_time(
    const Schedule* schedule, const Polygon* polygon, const Points* points, Label at, Span span
) noexcept nogil:
    cdef Py_ssize_t later = <Py_ssize_t>(schedule.best.rounds - at.rounds)
    if not 0 <= later < schedule.count:
        return False
    cdef Span rest = minus(span, schedule.left[later])
    if not later and at.spent + points_to_cover(polygon, rest) > schedule.best.spent * (1 + 1e-11):
        if schedule.best.spent < points.per_round:
            return False
    return pays_for(polygon, allowance_in(polygon, points, at.spent), rest)


cdef inline int plan_schedule(
    Schedule* schedule, const Polygon* polygon, const Points* points, Label at, Span span
) except -1:
    """Find the best label at the goal, and how far away that may be as each round begins.

    `full_rounds` counts those between the present round and the last. It is -1 if the present one
    is the last. A present round that is fresh is shared out with the full ones.
    """
    cdef Allowance first = allowance_in(polygon, points, at.spent)
    cdef Finish best = Finish(-1, at.spent + points_to_cover(polygon, span), span), other
    cdef Span rest = span, after, later
    cdef int64_t steps, i
    if not pays_for(polygon, first, span):
        best.spent = INFINITY
        for steps in range(most_diagonals(polygon, first), most_steps(polygon, first) + 1):
            # A fresh round is one more full one, and needs no trying out.
            after = minus(span, widest(polygon, first, steps)) if at.spent else span
            other = finish_of(polygon, points, after)
            other.full_rounds -= at.spent == 0
            if best.spent == INFINITY or is_sooner(other, best):
                best, rest = other, after
            if at.spent == 0:
                break
    if best.spent == INFINITY:
        return 0
    schedule.best = Label(at.rounds + best.full_rounds + 1, smaller(best.spent, points.per_round))
    reserve(&schedule.left, &schedule.capacity, best.full_rounds + 3, sizeof(Span))
    schedule.left[0], schedule.left[1] = Span(0, 0), cheapest_cover(best.last)
    for i in range(best.full_rounds):
        later = schedule.left[i + 1]
        after = share_of(polygon, points, minus(rest, later), best.full_rounds + (not at.spent) - i)
        schedule.left[i + 2] = Span(later.steps + after.steps, later.manhattan + after.manhattan)
    schedule.count = best.full_rounds + 2
    return 0


cdef inline Finish finish_of(const Polygon* polygon, const Points* points, Span span) noexcept:
    """The best way to cover a span from a fresh round, by trying each number of last steps."""
    cdef Allowance fresh = allowance_in(polygon, points, 0)
    cdef const Facet* facet = facet_across(polygon, span)
    cdef int64_t full = (<int64_t>progress_over(facet, span) - 1) // capacity_of(facet)
    cdef int64_t most = most_steps(polygon, fresh), steps, spare
    cdef Finish best = Finish(full, INFINITY, span)
    cdef Span last
    cdef int i
    for steps in range(max(span.steps - full * most, 0), min(most, span.steps) + 1):
        last = Span(steps, 0)
        for i in range(1, polygon.count):  # the first facet is the limit on steps
            facet = &polygon.facets[i]
            spare = full * capacity_of(facet) - facet.weights.steps * (span.steps - steps)
            last.manhattan = max(last.manhattan, span.manhattan - spare // facet.weights.manhattan)
        if points_to_cover(polygon, last) < best.spent and pays_for(polygon, fresh, last):
            best.spent, best.last = points_to_cover(polygon, last), last
        if last.manhattan <= steps:  # more steps could only cost more
            break
    return best


cdef inline Span share_of(
    const Polygon* polygon, const Points* points, Span span, int64_t rounds
) noexcept:
    """What one of so many full rounds should cover, for the others to manage the rest. Of those
    that would do, it is the nearest to an even share, which keeps the route straight."""
    cdef Allowance fresh = allowance_in(polygon, points, 0)
    cdef Span best = Span(0, 0), own, rest
    cdef const Facet* facet
    cdef int64_t steps
    for steps in range(most_diagonals(polygon, fresh), most_steps(polygon, fresh) + 1):
        if best.steps and llabs(steps * rounds - span.steps) >= (
            llabs(best.steps * rounds - span.steps)
        ):
            break
        own = widest(polygon, fresh, steps)
        rest = minus(span, own)
        facet = facet_across(polygon, rest)
        if progress_over(facet, rest) <= (rounds - 1) * facet.measure.per_round:
            best = own
    return best


cdef inline bint is_sooner(Finish a, Finish b) noexcept:
    return a.spent < b.spent if a.full_rounds == b.full_rounds else a.full_rounds < b.full_rounds


cdef inline int64_t capacity_of(const Facet* facet) noexcept:
    return <int64_t>facet.measure.per_round


cdef inline Span minus(Span a, Span b) noexcept nogil:
    return Span(max(a.steps - b.steps, 0), max(a.manhattan - b.manhattan, 0))


cdef inline Span cheapest_cover(Span span) noexcept nogil:
    """What is covered by the cheapest steps that cover at least a span."""
    cdef int64_t steps = max(span.steps, (span.manhattan + 1) >> 1)
    return Span(steps, max(span.manhattan, steps))


cdef inline double points_to_cover(const Polygon* polygon, Span span) noexcept nogil:
    span = cheapest_cover(span)
    return span.steps * polygon.straight + (span.manhattan - span.steps) * polygon.extra


cdef inline bint pays_for(const Polygon* polygon, Allowance allowance, Span span) noexcept nogil:
    cdef int64_t free = <int64_t>allowance.free_steps
    return points_to_cover(polygon, minus(span, Span(free, 2 * free))) <= allowance.points
