"""Reads the tree of cheapest ways out of a search that has run out of nodes."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport realloc

from .run cimport Run
from .scratch cimport Node
from .state cimport State, is_reached, parent_of

cdef enum:
    PORTION = 1 << 22  # nodes; a search with more than this many gives up its memory


def roll_of(Run run not None):
    """The nodes that were reached, as uint32 in order of arrival; None if they are many."""
    cdef const State* s = &run.state
    cdef Py_ssize_t count = s.next_arrival - s.first_arrival
    return (<char*>s.roll)[: count * sizeof(uint32_t)] if count <= s.roll_length else None


def read_some(
    Run run not None,
    const uint32_t[::1] nodes not None,
    double[::1] costs not None,
    int32_t[::1] parents not None,
):
    cdef const State* s = &run.state
    if not len(nodes) == len(costs) == len(parents):
        raise ValueError("the arrays differ in length")
    for i in range(len(nodes)):
        if nodes[i] >= run.scratch.size:
            raise IndexError("no such node")
        costs[i], parents[i] = s.nodes[nodes[i]].cost, parent_of(s, nodes[i])


def read_all(Run run not None, double[::1] costs not None, int32_t[::1] parents not None):
    """A node that was not reached gets infinity and -1. The run is of no use afterwards.

    The nodes are read from the last, and a large search hands back its memory as it goes, so
    that it and the result never take their full room together.
    """
    cdef State* s = &run.state
    cdef Py_ssize_t end = len(costs), first, node
    cdef Node* fewer
    if run.busy or len(parents) != end or end > run.scratch.size:
        raise ValueError("the arrays do not fit the search")
    run.busy = True
    while end:
        first = max(end - PORTION, 0)
        with nogil:
            for node in range(first, end):
                costs[node] = s.nodes[node].cost if is_reached(s, node) else INFINITY
                parents[node] = parent_of(s, node) if is_reached(s, node) else -1
        end = first
        if end:
            fewer = <Node*>realloc(s.nodes, end * sizeof(Node))
            if fewer != NULL:
                s.nodes = run.scratch.nodes = fewer
                run.scratch.size, run.scratch.home = end, None


def chain(const int32_t[::1] parents not None, Py_ssize_t at):
    """The places from one to the root of its tree."""
    cdef list places = [at]
    while 0 <= at < len(parents) and parents[at] != at and len(places) <= len(parents):
        at = parents[at]
        places.append(at)
    return places


def spread_owners(const int32_t[::1] parents not None, int32_t[::1] owners not None):
    """Give each place the owner of its root. Only roots have an owner so far; the rest, -1."""
    cdef Py_ssize_t first, at
    cdef int32_t owner
    if len(owners) != len(parents):
        raise ValueError("the arrays differ in length")
    for first in range(len(parents)):
        if parents[first] < 0:
            continue
        at = first
        while owners[at] < 0 and parents[at] != at:
            at = parents[at]
        owner, at = owners[at], first
        while owners[at] < 0 and parents[at] != at:
            owners[at] = owner
            at = parents[at]
