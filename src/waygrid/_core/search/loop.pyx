"""The search loop. Breadth-first search, Dijkstra, A* and jump point search are all this loop:
take the next node off the frontier, stop if it is a goal, and otherwise expand it, which is to
relax the way to each of its successors.

They differ in which node is next (relax/relax.pxd), and in what its successors are (expand/).
"""

from libc.limits cimport LLONG_MAX

from ..expand.edges cimport expand_by_edges
from ..expand.jumps cimport expand_by_jumps
from ..expand.neighbors cimport expand_by_neighbors
from ..expand.turns cimport expand_with_turns
from ..expand.volume cimport expand_flyer, expand_walker
from ..frontier.frontier cimport BUCKETS, is_empty, peek, pop
from ..frontier.policy cimport restore_exact_order, review
from ..map.cell_set cimport Cells, contains
from ..map.lattice cimport Bounds
from ..map.layers cimport has_regular_layers
from ..map.map cimport IRREGULAR, ROUGH
from ..map.move_tables cimport FLYING, LEVEL
from ..map.view cimport DEAD_END, is_marked, neighborhood_in
from ..relax.node cimport CLOSED
from ..relax.state cimport MOST_PROMISING, cell_of, is_closed
from ..relax.tracer cimport Silent, Tracer
from .result cimport FOUND, LIMIT, RUNNING, UNREACHABLE

cdef enum:
    NO_JUMP = ROUGH | IRREGULAR | DEAD_END  # a search in unit costs meets no such cell

cdef enum Expansion:  # a constant in each compiled copy of the loop
    ON_FLAT_MAP
    IN_VOLUME  # with a flyer's or a walker's fast paths
    BY_EXPANDER


cdef inline int search(
    State* s, long long until, long long max_work, Tracer* tracer, Expansion expansion
) except -1 nogil:
    """Search until it ends, or pause once `until` nodes have been expanded or `max_work` is
    done. Returns an `Ending`."""
    cdef Py_ssize_t node
    cdef bint is_goal
    s.work = 0
    while not is_empty(&s.frontier):
        if s.expanded >= s.policy.next_review:
            review(&s.policy, &s.frontier, s.expanded, s.reopened)
        node = peek(&s.frontier)
        s.work += 1
        if is_closed(s, node):  # a stale entry: a better way to the node came up first
            pop(&s.frontier)
            continue
        if s.expanded == s.max_expanded:
            return LIMIT
        if s.expanded == until or s.work > max_work:
            return RUNNING

        is_goal = contains(s.goals, cell_of(s, node))  # it may raise, so nothing has changed yet
        if is_goal and s.frontier.discipline == BUCKETS:  # only exact order proves it the best
            restore_exact_order(&s.policy, &s.frontier)
            continue
        pop(&s.frontier)
        s.nodes[node].parent |= CLOSED
        s.expanded += 1
        s.last_expanded = node
        if is_goal:
            return FOUND
        if expansion == BY_EXPANDER:
            s.expander(s, node)
        elif expansion == IN_VOLUME:
            expand_in_volume(s, node)
        else:
            expand(s, node, tracer)
    return LIMIT if s.hit_max_cost else UNREACHABLE


cdef inline void expand(State* s, Py_ssize_t node, Tracer* tracer) noexcept nogil:
    """Take the fastest way that is right for this cell, so one portal or one puddle slows down
    only its own corner of the map."""
    cdef unsigned neighborhood = neighborhood_in(s.view, cell_of(s, node))
    if s.in_unit_costs or (s.jump_maps != NULL and not neighborhood & NO_JUMP):
        if s.extra_halts == NULL:  # each of these two is compiled on its own
            expand_by_jumps(s, node, neighborhood, NULL, tracer)
        else:
            expand_by_jumps(s, node, neighborhood, s.extra_halts, tracer)
    elif neighborhood & DEAD_END:
        return
    elif (neighborhood if s.heading_bits else s.view.map.neighborhoods[node]) & IRREGULAR:
        expand_by_edges(s, node, tracer, Tracer is Silent)  # a volume has a silent loop of its own
    elif s.heading_bits:
        expand_with_turns(s, node, neighborhood, tracer)
    else:
        expand_by_neighbors(s, node, neighborhood, tracer)


cdef inline void expand_in_volume(State* s, Py_ssize_t cell) noexcept nogil:
    if is_marked(s.view, cell, DEAD_END):
        return
    if not has_regular_layers(s.view.map, cell):
        expand_by_edges(s, cell, <Silent*>NULL, False)
    elif s.view.map.rules.motion == FLYING:
        expand_flyer(s, cell)
    else:
        expand_walker(s, cell)


cdef int search_silently(State* s, long long until, long long max_work) except -1 nogil:
    if is_plain_jump_search(s):
        return search_by_plain_jumps(s, until, max_work)
    if s.expander != NULL:
        return search_by_expander(s, until, max_work)
    if s.view.map.rules.motion != LEVEL:
        return search_volume(s, until, max_work)
    return search(s, until, max_work, <Silent*>NULL, ON_FLAT_MAP)


cdef int search_by_expander(State* s, long long until, long long max_work) except -1 nogil:
    return search(s, until, max_work, <Silent*>NULL, BY_EXPANDER)


cdef int search_volume(State* shared, long long until, long long max_work) except -1 nogil:
    """The same loop, compiled for a map that has z. As in `search_by_plain_jumps`, it runs on a
    copy of the state, so that the compiler leaves out what only flat maps need."""
    cdef State s = shared[0]
    s.heading_bits, s.pool.cells, s.heuristic.landmarks.distances = 0, NULL, NULL
    s.heuristic.octile_to_one_cell, s.heuristic.uses_line_bounds = False, False
    cdef int ending = search(&s, until, max_work, <Silent*>NULL, IN_VOLUME)
    shared[0] = s
    return ending


cdef int search_by_plain_jumps(State* shared, long long until, long long max_work) except -1 nogil:
    """The same loop, compiled once more for a plain jump search. It runs on a copy of the state,
    which is given the settings that it already has. The compiler then knows them, and leaves out
    what only other searches need."""
    cdef State s = shared[0]
    cdef Bounds box = s.goals.cover.boxes[0]
    cdef Cells goal
    goal.sorted, goal.count, goal.function, goal.cover.box_count = s.goals.sorted, 1, NULL, 1
    goal.cover.boxes[0] = Bounds(box.left, box.top, box.left, box.top, 0, 0)
    s.goals = s.heuristic.goals = &goal
    s.order, s.in_unit_costs, s.fewest_steps, s.heading_bits = MOST_PROMISING, True, False, 0
    s.view.overlay, s.extra_halts, s.reached_capacity = NULL, NULL, 0
    s.heuristic.octile_to_one_cell, s.heuristic.uses_line_bounds, s.heuristic.scale = True, False, 1
    s.heuristic.links = NULL
    cdef int ending = search(&s, until, max_work, <Silent*>NULL, ON_FLAT_MAP)
    s.goals = s.heuristic.goals = shared.goals
    shared[0] = s
    return ending


cdef int search_recording(State* s, long long until, Recorder* recorder) except -1:
    return search(s, until, LLONG_MAX, recorder, ON_FLAT_MAP)
