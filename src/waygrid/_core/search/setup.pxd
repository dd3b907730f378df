# Turns a query into the state of a search that is ready for the loop.

from libc.math cimport ldexp

from ..frontier.frontier cimport HEAP, QUEUE, STACK, clear
from ..frontier.policy cimport allow_buckets, keep_exact_order
from ..heuristic.heuristic cimport set_up_heuristic
from ..heuristic.landmarks cimport Landmarks
from ..map.map cimport Map, has_passages, is_smooth, is_uniform, position
from ..map.move_tables cimport LEVEL, STRAIGHT_COUNT, UP_LEFT
from ..map.step_cost cimport charge_of, cost_over
from ..map.view cimport is_open
from ..relax.node_pool cimport empty_pool, node_for
from ..relax.relax cimport Outlook, Way, look_ahead, relax
from ..relax.rounding cimport MAX_COST_ALLOWANCE, REAL_GAIN
from ..relax.state cimport MOST_PROMISING, NEAREST, NEWEST, OLDEST, State, compares_costs
from ..relax.tracer cimport Silent
from .query cimport ANY_HEADING


cdef inline void set_prices(State* s, double max_cost, bint only_avoids) noexcept:
    """Set what steps cost, and the scale of the heuristic that goes with that.
    `only_avoids` says that the overlay, if there is one, does no more than add walls."""
    cdef const Map* map = s.view.map
    s.charge = charge_of(&map.rules, s.backward)
    s.lengths, s.cost_unit, s.max_cost = map.lengths.rounded, 1, max_cost * MAX_COST_ALLOWANCE
    if s.order == NEAREST:
        s.heuristic.scale = 0
    if s.order != MOST_PROMISING:
        s.heuristic.links = NULL
    s.reopen_below = REAL_GAIN
    if s.jump_maps != NULL and is_smooth(map) and only_avoids:
        count_in_unit_costs(s)
    elif s.prunes and map.rules.motion != LEVEL and is_uniform(map) and only_avoids:
        if not has_passages(map):  # so that sums are exact, and equal routes tie
            s.heuristic.scale, s.cost_unit = 1, map.cost_range.cheapest
            s.max_cost /= s.cost_unit


cdef inline void count_in_unit_costs(State* s) noexcept:
    cdef double cost = s.view.map.cost_range.cheapest, margin = ldexp(1, -32)
    s.in_unit_costs, s.heuristic.scale, s.cost_unit = True, 1, cost
    s.max_cost /= cost
    if s.view.map.rules.count == 4:
        return
    # Pruning needs a diagonal that is strictly between one straight step and two.
    cdef double diagonal = min(max(s.lengths[UP_LEFT], 1 + margin), 2 - margin)
    s.max_cost *= max(diagonal / s.lengths[UP_LEFT], 1)
    s.heuristic.across = diagonal - 1
    for d in range(8):
        s.jump_lengths[d] = 1 if d < STRAIGHT_COUNT else diagonal
    s.lengths = s.jump_lengths


cdef inline void reset(
    State* s, Py_ssize_t start, Landmarks landmarks, bint may_reorder
) noexcept nogil:
    """Forget any earlier search, and suit the heuristic and the frontier to one from `start`."""
    s.first_generation, s.expanded, s.reopened, s.hit_max_cost = s.next_generation, 0, 0, False
    if s.in_unit_costs:
        empty_pool(&s.pool)
    clear(&s.frontier, QUEUE if s.order == OLDEST else STACK if s.order == NEWEST else HEAP)
    set_up_heuristic(&s.heuristic, landmarks, start, s.cost_unit)

    # Rounded landmarks leave many ways within an error of the best. Expanded newest first, they
    # would overturn one another again and again.
    s.frontier.buckets.in_rounds = (
        s.heuristic.landmarks.distances != NULL
        and s.heuristic.landmarks.slack
        and s.jump_maps == NULL
    )
    s.policy.rows, s.policy.nodes_per_row = s.view.map.height, s.view.map.width << s.heading_bits
    if may_reorder and compares_costs(s):
        allow_buckets(&s.policy, bucket_width(s, start))
    else:
        keep_exact_order(&s.policy)


cdef inline double bucket_width(const State* s, Py_ssize_t start) noexcept nogil:
    cdef const Map* map = s.view.map
    if s.frontier.buckets.in_rounds:
        return 3 * s.heuristic.landmarks.unit
    cdef double cheapest_paid = map.cost_range.cheapest_paid / s.cost_unit
    cdef Py_ssize_t x, y
    x, y = position(map, start)
    cdef Outlook left = look_ahead(s, start, x, y)
    if s.order == MOST_PROMISING and left.cost and left.distance:
        if s.heuristic.links != NULL:  # the way may be far longer than the distance
            left.cost = min(left.cost, left.distance * map.cost_range.dearest)
        # A quarter of a typical step, since a step towards the goal hardly changes the priority.
        return cost_over(map.lengths.shortest, max(left.cost / left.distance, cheapest_paid)) / 4
    # With no heuristic, no step is cheaper than a bucket is wide, so no node comes too soon.
    return cost_over(map.lengths.shortest, cheapest_paid)


cdef inline void add_source(State* s, Py_ssize_t cell, double cost, int heading) noexcept nogil:
    """Put a start on the frontier, unless it is a wall."""
    cdef Py_ssize_t x, y, node
    cdef int d
    if not is_open(s.view, cell):
        return
    x, y = position(s.view.map, cell)
    for d in range(s.view.map.rules.count if s.heading_bits else 1):
        if heading == ANY_HEADING or d == heading or not s.heading_bits:
            node = (node_for(&s.pool, cell) << s.heading_bits) + d
            relax(s, Way(node, x, y, node, cost, 0), <Silent*>NULL)
