"""Looks into a search that is paused or over: its heuristic, its nodes, and its fast paths."""

from libc.stdint cimport uint32_t

from ..frontier.buckets cimport Buckets, head_count
from ..frontier.heap cimport node_of
from ..map.map cimport position
from ..map.terrain cimport Terrain
from ..relax.relax cimport Outlook, look_ahead
from ..relax.state cimport MOST_PROMISING, NEAREST, State, cell_of, is_closed, parent_of
from .loop cimport is_plain_jump_search
from .run cimport Run, next_reached


cdef struct Reached:
    double cost
    uint32_t node
    uint32_t parent


def heuristic_at(Run run not None, Terrain terrain not None, Py_ssize_t cell):
    """The search's heuristic at a cell, or None if it has none."""
    run.check_terrain(terrain)
    terrain.check(cell)
    cdef State* s = &run.state
    cdef Py_ssize_t x, y
    x, y = position(s.view.map, cell)
    cdef Outlook left = look_ahead(s, cell, x, y)
    if s.order == MOST_PROMISING:
        return left.cost * s.cost_unit
    return left.distance if s.order == NEAREST else None


def frontier(Run run not None):
    """{cell: cost} for the nodes on the frontier, in the order in which they joined it."""
    if run.busy:
        raise RuntimeError("the search is running")
    cdef State* s = &run.state
    cdef Py_ssize_t i, node
    cdef const Buckets* buckets = &s.frontier.buckets
    cdef uint32_t at
    cdef list nodes = [], waiting
    run.busy = True  # making objects can let other threads run
    try:
        for i in range(s.frontier.first, s.frontier.end):
            nodes.append(node_of(s.frontier.entries[i]))
        for i in range(head_count(buckets.strip_count) if buckets.count else 0):
            at = buckets.heads[i]
            while at:
                nodes.append(node_of(buckets.slots[at].entry))
                at = buckets.slots[at].next
        waiting = [
            (s.nodes[node].generation, cell_of(s, node), s.nodes[node].cost * s.cost_unit)
            for node in nodes
            if not is_closed(s, node)
        ]
    finally:
        run.busy = False
    return {cell: cost for _, cell, cost in sorted(waiting)}


def reached_nodes(Run run not None):
    """The bytes of a `Reached` for each node that a field has reached, perhaps with repeats."""
    cdef const State* s = &run.state
    cdef Py_ssize_t count = 0, place = 0, node
    if run.busy or run.result is None:
        raise RuntimeError("the search is not over")
    cdef bytearray nodes = bytearray((s.next_generation - s.first_generation) * sizeof(Reached))
    while (node := next_reached(s, &place)) >= 0:
        (<Reached*><char*>nodes)[count] = Reached(s.nodes[node].cost, node, parent_of(s, node))
        count += 1
    del nodes[count * sizeof(Reached):]
    return nodes


def fast_paths(Run run not None):
    """The names of the speed-ups that the search has used. None of them changes an answer, so
    this is how a test knows that it has covered one."""
    cdef State* s = &run.state
    used = {
        "jumps": s.jump_maps != NULL,
        "node pool": s.pool.cells != NULL,
        "a slot for each cell": s.pool.cells != NULL and not s.pool.bits,
        "plain jumps": is_plain_jump_search(s),
        "buckets": s.policy.used_buckets,
        "strips": s.policy.used_strips,
        "line bounds": s.heuristic.uses_line_bounds,
        "landmarks": s.heuristic.landmarks.distances != NULL,
    }
    return {name for name in used if used[name]}
