# Relaxation: what a search does when it finds a way to a node. This is the one place where the
# algorithms differ, and they differ in three things:
#
#   improves       whether the new way replaces the one that the node has;
#   priority_for   how soon the node is then expanded;
#   tie_break_for  which goes first, of nodes with the same priority.

from libc.stdint cimport uint32_t

from ..base.bits cimport smaller
from ..frontier.frontier cimport push
from ..frontier.heap cimport entry_for
from ..heuristic.heuristic cimport distance_to_goal, heuristic_cost, steps_to_goal
from .rounding cimport MAX_SURCHARGED_STEPS, with_step_surcharge
from .state cimport MOST_PROMISING, NEAREST, NEWEST, State, compares_costs, is_closed, is_reached
from .tracer cimport Tracer, trace

cdef enum:
    MAX_TIE_BREAK = 1000000000

cdef extern from *:
    # Past this, the generations that are left are kept for nodes that have none yet.
    const uint32_t LAST_SPARE_GENERATION "0xBFFFFFFFu"


cdef struct Way:  # to a node, which is at (x, y)
    Py_ssize_t node
    Py_ssize_t x
    Py_ssize_t y
    Py_ssize_t parent
    double cost  # from the start
    uint32_t steps  # from the start; they count only with `fewest_steps`


cdef struct Outlook:  # what is left from a node
    double distance
    double cost  # the heuristic
    uint32_t steps


cdef inline void relax(State* s, Way way, Tracer* tracer) noexcept nogil:
    """Put a node on the frontier, if this is the first way to it or a better one."""
    cdef Py_ssize_t cell = way.y * s.view.map.width + way.x
    if is_reached(s, way.node) and not improves(s, way):
        trace(tracer, cell, why_not(s, way), way.cost)
        return

    cdef Outlook left = look_ahead(s, cell, way.x, way.y)
    if way.cost + left.cost > s.max_cost:
        s.hit_max_cost = True
        trace(tracer, cell, "over max_cost", way.cost)
        return

    record(s, way)
    push(&s.frontier, entry_for(way.node, priority_for(s, way, left), tie_break_for(s, way, left)))
    trace(tracer, cell, "added", way.cost)


cdef inline bint improves(const State* s, Way way) noexcept nogil:
    """Whether a new way to a node that has been reached beats the one that it has."""
    if not compares_costs(s):  # only depth-first search changes its mind
        return s.order == NEWEST and not is_closed(s, way.node)

    cdef double new = way.cost, old = s.nodes[way.node].cost
    cdef bint shorter = False
    if s.fewest_steps:
        new, old = with_step_surcharge(new, way.steps), with_step_surcharge(old, s.steps[way.node])
        shorter = way.steps < s.steps[way.node]
    if shorter:
        return new <= old
    # In exact order and with a consistent heuristic, no closed node can be improved. Buckets or
    # rounded landmarks can close one too soon. It is then reopened, for any real gain.
    return new < old and (not is_closed(s, way.node) or new < old * s.reopen_below)


cdef inline double priority_for(const State* s, Way way, Outlook left) noexcept nogil:
    """For A* this is f = g + h. Dijkstra is the same with h = 0, and greedy search with g = 0.
    A queue and a stack ignore it."""
    if s.order == NEAREST:
        return left.distance
    if s.fewest_steps:
        return with_step_surcharge(way.cost + left.cost, way.steps + left.steps)
    return way.cost + left.cost


cdef inline uint32_t tie_break_for(const State* s, Way way, Outlook left) noexcept nogil:
    """A* prefers the node that is nearest the goal, and the others the one that came first."""
    if s.order != MOST_PROMISING:
        return s.nodes[way.node].generation
    cdef uint32_t distance = <uint32_t>smaller(left.distance, MAX_TIE_BREAK)
    if not s.fewest_steps:
        return distance
    # The surcharge cannot tell ways apart if they cost nothing, or are very long.
    cdef uint32_t steps = way.steps + left.steps
    if way.cost + left.cost == 0 or steps >= MAX_SURCHARGED_STEPS:
        return steps
    return min(distance, <uint32_t>MAX_SURCHARGED_STEPS - 1)


cdef inline Outlook look_ahead(
    const State* s, Py_ssize_t cell, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    if s.order != MOST_PROMISING and s.order != NEAREST:
        return Outlook(0, 0, 0)
    cdef double distance = distance_to_goal(&s.heuristic, x, y)
    cdef uint32_t steps = steps_to_goal(&s.heuristic, x, y) if s.fewest_steps else 0
    return Outlook(distance, heuristic_cost(&s.heuristic, cell, x, y, distance), steps)


cdef inline void record(State* s, Way way) noexcept nogil:
    """Make this the node's way. A node that is reopened joins the frontier afresh."""
    cdef bint is_new = not is_reached(s, way.node)
    cdef bint reopens = not is_new and is_closed(s, way.node)
    cdef uint32_t count = s.next_generation - s.first_generation
    s.reopened += reopens
    if is_new or (reopens and s.next_generation <= LAST_SPARE_GENERATION):
        if count < s.reached_capacity:
            s.reached[count] = way.node
        s.nodes[way.node].generation = s.next_generation
        s.next_generation += 1
    s.nodes[way.node].cost, s.nodes[way.node].parent = way.cost, way.parent
    if s.fewest_steps:
        s.steps[way.node] = way.steps


cdef inline uint32_t steps_so_far(const State* s, Py_ssize_t node) noexcept nogil:
    return s.steps[node] if s.fewest_steps else 0


cdef inline const char* why_not(const State* s, Way way) noexcept nogil:
    if not compares_costs(s):
        return "already reached"
    if s.nodes[way.node].cost < way.cost:
        return "already cheaper"
    return "already as cheap"
