# Chooses the bounds that hold for one search, and asks them about a node.

from libc.stdlib cimport abs

from ..base.bits cimport larger, smaller
from ..heuristic.distance cimport length_of
from ..heuristic.heuristic cimport Heuristic, distance_to_goal, heuristic_cost
from ..heuristic.line_bounds cimport Sums
from ..map.map cimport Map, position
from ..map.passages cimport most_cost
from ..map.step_cost cimport cost_over
from .bounds cimport (
    Label,
    Facet,
    Measure,
    Polygon,
    Span,
    bound_by,
    facet_across,
    later_of,
    measure_of,
    progress_over,
    span_to,
    wrap_polygon,
)
from .open_ground cimport Schedule, keeps_to, plan_schedule
from .points cimport Points, floored

cdef extern from *:
    # Outside these, in a label's points, a step is too small or too large for the bounds' sums.
    const double LEAST_STEP "1e-12"
    const double LARGEST_STEP "1e100"

cdef enum:
    # A round with far more steps than the route has is not worth the time to wrap its polygon.
    FEW_STEPS = 64
    ROUTES_PER_ROUND = 8


cdef struct RoundHeuristic:
    bint are_used
    Measure cost
    Measure steps  # not used if its `per_step` is 0
    double steps_per_length
    double steps_per_cost  # of the usual heuristic, which may know of detours
    Polygon polygon
    Schedule schedule


cdef struct Estimate:
    Label least
    double distance
    bint is_on_schedule


cdef inline Estimate estimate_at(
    const RoundHeuristic* bounds,
    const Points* points,
    const Heuristic* h,
    Py_ssize_t cell,
    Py_ssize_t x,
    Py_ssize_t y,
    Label at,
    bint ends_round,
) noexcept nogil:
    if not bounds.are_used:
        return Estimate(at, 0, False)
    cdef double distance = distance_to_goal(h, x, y), progress
    cdef double cost = heuristic_cost(h, cell, x, y, distance)
    cdef Label least = bound_by(points, &bounds.cost, at, ends_round, cost)
    cdef const Measure* measure = &bounds.steps
    cdef const Facet* facet
    cdef bint is_on_schedule = False
    cdef Span span
    if bounds.polygon.count:
        span = span_to(&h.goals.cover, x, y)
        facet = facet_across(&bounds.polygon, span)
        measure, progress = &facet.measure, progress_over(facet, span)
        is_on_schedule = keeps_to(&bounds.schedule, &bounds.polygon, points, at, span)
    else:
        progress = larger(distance * bounds.steps_per_length, cost * bounds.steps_per_cost)
        progress = floored(smaller(progress, 1e12) + 0.999)  # rounded up, but for noise
    if measure.per_step:
        least = later_of(least, bound_by(points, measure, at, ends_round, progress))
    return Estimate(least, distance, is_on_schedule)


cdef inline int choose_bounds(
    RoundHeuristic* bounds,
    const Points* points,
    const Heuristic* h,
    Py_ssize_t start,
    Label at,
    bint ends_round,
    double penalty,
    dict memo,
) except -1:
    """`penalty` is the query's largest, and `memo` the terrain's."""
    cdef const Map* map = h.map
    cdef double credit = cost_over(map.lengths.longest, map.cost_range.dearest + penalty)
    cdef double least = cost_over(map.lengths.shortest, map.cost_range.cheapest) * points.unit
    if map.links.count:
        credit = larger(credit, most_cost(&map.links) + penalty)
    if not credit * larger(points.unit, 1) < LARGEST_STEP:
        return 0
    if not map.links.count and h.landmarks.distances == NULL:
        credit = smaller(credit, most_credit(h, memo))
    bounds.are_used, bounds.cost = True, measure_of(points, False, points.unit, credit)
    if map.links.count or not least > LEAST_STEP:  # a link is one step, however far it goes
        return 0
    bounds.steps = measure_of(points, True, least, 1)
    bounds.steps_per_length, bounds.steps_per_cost = 1 / map.lengths.longest, 1 / credit

    if not (map.lengths.octile and map.rules.count == 8 and map.lengths.across > 0):
        return 0
    cdef Py_ssize_t x, y
    x, y = position(map, start)
    cdef Span span = span_to(&h.goals.cover, x, y)
    if points.per_round < least * (FEW_STEPS + ROUTES_PER_ROUND * span.steps):
        bounds.polygon.straight, bounds.polygon.extra = least, least * map.lengths.across
        wrap_polygon(&bounds.polygon, points)
        at = Label(at.rounds + 1, 0) if ends_round and span.steps else at
        plan_schedule(&bounds.schedule, &bounds.polygon, points, at, span)
    return 0


cdef inline double most_credit(const Heuristic* h, dict memo) except -1:
    """The most by which one step can lower the heuristic. A mountain may cost far more."""
    cdef const Map* map = h.map
    cdef double most = cost_over(map.lengths.longest, h.scale), column, row
    cdef int d
    if not h.uses_line_bounds:
        return most
    key = "dearest column and row"
    if key not in memo:
        memo[key] = dearest_line(h.columns, map.width), dearest_line(h.rows, map.height)
    column, row = memo[key]
    for d in range(map.rules.count):
        most = larger(
            most, length_of(&map.lengths, abs(map.rules.dx[d]) * column, abs(map.rules.dy[d]) * row)
        )
    return most


cdef inline double dearest_line(Sums sums, Py_ssize_t count) noexcept:
    cdef double most = 0
    cdef Py_ssize_t i
    for i in range(1, count):
        most = larger(most, sums.rising[i] - sums.rising[i - 1])
        most = larger(most, sums.falling[i] - sums.falling[i - 1])
    return most
