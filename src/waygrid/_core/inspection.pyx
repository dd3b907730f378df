"""Looks into a paused search, for those who want to watch."""

from libc.stdint cimport uint32_t

from .buckets cimport Buckets, head_count
from .guide cimport distance_left, estimate
from .heap cimport node_of
from .layers cimport position
from .run cimport Run
from .state cimport MOST_PROMISING, NEAREST, State, cell_of, is_taken
from .terrain cimport Terrain


def guess(Run run not None, Terrain terrain not None, Py_ssize_t cell):
    """What the search guesses is left from a cell, or None if it does not guess."""
    run.check_terrain(terrain)
    terrain.check(cell)
    cdef State* s = &run.state
    cdef Py_ssize_t x, y
    x, y = position(s.layers, cell)
    cdef double distance = distance_left(&s.guide, x, y)
    if s.order >= MOST_PROMISING:
        return estimate(&s.guide, cell, x, y, distance) * s.cost_unit
    return distance if s.order == NEAREST else None


def frontier(Run run not None):
    """The cost of each node on the frontier, in order of arrival."""
    if run.busy:
        raise RuntimeError("the search is running")
    cdef State* s = &run.state
    cdef Py_ssize_t i, node
    cdef const Buckets* buckets = &s.frontier.buckets
    cdef uint32_t at
    cdef list nodes = [], waiting
    run.busy = True  # making objects can run other threads
    try:
        for i in range(s.frontier.first, s.frontier.end):
            nodes.append(node_of(s.frontier.entries[i]))
        for i in range(head_count(buckets.strip_count) if buckets.count else 0):
            at = buckets.heads[i]
            while at:
                nodes.append(node_of(buckets.slots[at].entry))
                at = buckets.slots[at].next
        waiting = [
            (s.nodes[node].arrival, cell_of(s, node), s.nodes[node].cost * s.cost_unit)
            for node in nodes
            if not is_taken(s, node)
        ]
    finally:
        run.busy = False
    return {index: cost for _, index, cost in sorted(waiting)}
