"""The search loop. Every algorithm is this loop: take a node from the frontier, stop if it
is the goal, and offer its neighbours to the frontier.

state.pxd decides which node is next. step.pxd and jump.pxd find the neighbours.
"""

from libc.limits cimport LLONG_MAX

from .cell_set cimport contains
from .frontier cimport LOOSE, is_empty, peek, pop, tighten
from .jump cimport expand_by_jumps
from .layers cimport ROUGH, SPECIAL
from .pace cimport review_frontier
from .scratch cimport TAKEN
from .state cimport BACKWARD, FORWARD, cell_of, is_taken
from .step cimport expand_by_edges, expand_by_steps
from .tracer cimport Silent, Tracer


cdef int run(State* s, long long until, long long max_work, Tracer* tracer) except -1 nogil:
    """Search until it ends, `until` nodes have been taken, or `max_work` is done."""
    cdef Py_ssize_t node
    cdef bint arrived
    s.work = 0
    while not is_empty(&s.frontier):
        if s.expanded >= s.next_review:
            review_frontier(s)
        node = peek(&s.frontier)
        s.work += 1
        if is_taken(s, node):  # an old entry: a better way to the node came up first
            pop(&s.frontier)
            continue
        if s.expanded == s.max_expanded:
            return LIMIT
        if s.expanded == until or s.work > max_work:
            return RUNNING

        # This may raise, so it comes before any change.
        arrived = contains(s.goal, cell_of(s, node))
        if arrived and s.frontier.discipline == LOOSE:  # only exact order proves it the best
            tighten(&s.frontier)
            s.next_review = LLONG_MAX
            continue
        pop(&s.frontier)
        s.nodes[node].parent |= TAKEN
        s.expanded += 1
        s.last_taken = node
        if arrived:
            return FOUND
        expand(s, node, tracer)
    return LIMIT if s.hit_max_cost else EXHAUSTED


cdef inline void expand(State* s, Py_ssize_t node, Tracer* tracer) noexcept nogil:
    cdef Py_ssize_t cell = cell_of(s, node)
    if s.heading_bits or s.layers.around[cell] & SPECIAL or s.marks != NULL and s.marks[cell]:
        if s.ways & FORWARD:
            expand_by_edges(s, node, False, tracer)
        if s.ways & BACKWARD:
            expand_by_edges(s, node, True, tracer)
    elif s.jumps and not s.layers.around[cell] & ROUGH:
        expand_by_jumps(s, node, tracer)
    else:
        expand_by_steps(s, cell, tracer)


cdef int run_silently(State* s, long long until, long long max_work) except -1 nogil:
    return run(s, until, max_work, <Silent*>NULL)


cdef int run_recording(State* s, long long until, Recorder* recorder) except -1:
    return run(s, until, LLONG_MAX, recorder)
