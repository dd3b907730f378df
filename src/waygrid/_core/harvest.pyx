"""Reads the tree of cheapest ways out of a search that has run out of nodes."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport INFINITY, fabs
from libc.stdint cimport UINT16_MAX, int32_t, uint16_t, uint32_t
from libc.stdlib cimport realloc

from .run cimport Run
from .scratch cimport Node
from .state cimport State, is_reached, parent_of
from .walk cimport Point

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


def farthest(Run run not None, Py_ssize_t size):
    """The dearest of the nodes that were reached at a finite cost, and that cost."""
    cdef const State* s = &run.state
    cdef Py_ssize_t best = -1, node
    cdef double most = -1
    for node in range(min(size, run.scratch.size)):
        if is_reached(s, node) and most < s.nodes[node].cost < INFINITY:
            best, most = node, s.nodes[node].cost
    return best, most


def read_rounded(Run run not None, uint16_t[:] column not None, double unit, uint16_t[::1] least):
    """Write each cost in whole units, held to 16 bits, and lower `least` to it, or to 0 where
    the run did not reach. Returns whether none had to be rounded."""
    cdef const State* s = &run.state
    cdef bint exact = True, lowers = least is not None
    cdef Py_ssize_t node
    cdef double units
    if len(column) > run.scratch.size or lowers and len(least) != len(column) or not unit > 0:
        raise ValueError("the arrays do not fit the search")
    with nogil:
        for node in range(column.shape[0]):
            units = min(s.nodes[node].cost / unit if is_reached(s, node) else INFINITY, UINT16_MAX)
            column[node] = <uint16_t>units
            exact &= <uint16_t>units == units
            if lowers:
                least[node] = min(least[node], <uint16_t>units) if is_reached(s, node) else 0
    return exact


def trace_back(
    const int32_t[::1] parents not None,
    const double[::1] costs not None,
    const uint32_t[::1] cells,
    Py_ssize_t at,
    uint32_t width,
    bint to_root,
):
    """The walk between a place and the root of its tree, and its running costs, as bytes.
    `cells` has the cell at each place, or is None if each is at its own index."""
    if not 0 <= at < len(parents) == len(costs) or parents[at] < 0:
        raise IndexError("that place was not reached")
    cdef Py_ssize_t count = 1, root = at, n, i
    while parents[root] != root:
        root, count = parents[root], count + 1
    walk = PyBytes_FromStringAndSize(NULL, count * sizeof(Point))
    running_costs = PyBytes_FromStringAndSize(NULL, count * sizeof(double))
    cdef Point* points = <Point*>PyBytes_AS_STRING(walk)
    cdef double* running = <double*>PyBytes_AS_STRING(running_costs)
    cdef double first = costs[at if to_root else root]
    cdef uint32_t cell
    for n in range(count):
        i, cell = n if to_root else count - 1 - n, at if cells is None else cells[at]
        points[i], running[i] = Point(cell % width, cell // width), fabs(costs[at] - first)
        at = parents[at]
    return walk, running_costs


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
