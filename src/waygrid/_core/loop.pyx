"""The search loop. Every algorithm is this loop: take a cell from the frontier, stop if it
is the goal, and offer its neighbours to the frontier.

state.pxd decides which cell is next. step.pxd and jump.pxd find the neighbours.
"""

from libc.limits cimport LLONG_MAX

from .cell_set cimport contains
from .frontier cimport is_empty, peek, pop
from .jump cimport expand_by_jumps
from .scratch cimport TAKEN
from .state cimport is_taken
from .step cimport expand_by_steps
from .tracer cimport Silent, Tracer


cdef int run(State* s, long long until, long long max_work, Tracer* tracer) except -1 nogil:
    """Search until it ends, `until` cells have been taken, or `max_work` is done."""
    cdef Py_ssize_t cell
    cdef bint arrived
    s.work = 0
    while not is_empty(&s.frontier):
        cell = peek(&s.frontier)
        s.work += 1
        if is_taken(s, cell):  # an old entry: a better way to the cell came up first
            pop(&s.frontier)
            continue
        if s.expanded == s.max_expanded:
            return LIMIT
        if s.expanded == until or s.work > max_work:
            return RUNNING

        arrived = contains(s.goal, cell)  # may raise, so it comes before any change
        pop(&s.frontier)
        s.nodes[cell].parent |= TAKEN
        s.expanded += 1
        s.last_taken = cell
        if arrived:
            return FOUND

        if s.jumps:
            expand_by_jumps(s, cell, tracer)
        else:
            expand_by_steps(s, cell, tracer)
    return LIMIT if s.hit_max_cost else EXHAUSTED


cdef int run_silently(State* s, long long until, long long max_work) except -1 nogil:
    return run(s, until, max_work, <Silent*>NULL)


cdef int run_recording(State* s, long long until, Recorder* recorder) except -1:
    return run(s, until, LLONG_MAX, recorder)
