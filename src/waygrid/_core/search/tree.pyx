"""Reads the shortest-path tree out of a search that has run out of nodes, and follows it.

A tree is two arrays, of costs and of parents, with an entry for each "slot". In a large tree a
node's slot is its index. A small one lists its nodes, and a slot is a position in that list.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from ..map.cell_set cimport Cells, is_listed, position_in
from ..map.map cimport Map
from ..map.move_tables cimport MoveTables
from ..relax.state cimport State, is_reached, parent_of
from .field_path cimport Lookup, bytes_for_ways, read_ways, result_along
from .run cimport Run


def reached_nodes(Run run not None):
    """The nodes that were reached, as uint32, perhaps with repeats."""
    cdef const State* s = &run.state
    cdef Py_ssize_t count = s.next_generation - s.first_generation, found = 0, node
    if run.busy:
        raise RuntimeError("the search is running")
    if count <= s.reached_capacity:
        return (<char*>s.reached)[: count * sizeof(uint32_t)]
    cdef bytearray nodes = bytearray((count + 1) * sizeof(uint32_t))
    for node in range(s.policy.rows * s.policy.nodes_per_row):
        (<uint32_t*><char*>nodes)[found] = node
        found += is_reached(s, node)
    del nodes[found * sizeof(uint32_t):]
    return nodes


def read_nodes(
    Run run not None,
    const uint32_t[::1] nodes not None,
    double[::1] costs not None,
    int32_t[::1] parents not None,
):
    """Write the cost and the parent of each of these nodes."""
    cdef const State* s = &run.state
    if run.busy or not len(nodes) == len(costs) == len(parents):
        raise ValueError("the arrays do not fit the search")
    for i in range(len(nodes)):
        if nodes[i] >= run.memory.size:
            raise IndexError("no such node")
        costs[i], parents[i] = s.nodes[nodes[i]].cost, parent_of(s, nodes[i])


cdef struct Slots:
    Cells nodes  # `sorted` is NULL if each is in the slot of its own index
    const double* costs
    const uint8_t* ways
    int bytes_for_ways


def follow_parents(
    MoveTables tables not None,
    size,
    const uint32_t[::1] nodes,
    const double[::1] costs not None,
    const int32_t[::1] parents not None,
    const uint8_t[::1] ways,
    Py_ssize_t slot,
    bint to_root,
    long long expanded,
    unsigned long long version,
):
    """The `Result` with the path from a slot to its root, or from the root to the slot."""
    cdef Map map
    map.width, map.height = size
    map.rules, map.lengths = tables.rules, tables.lengths
    if not 0 <= slot < len(parents) == len(costs) or parents[slot] < 0:
        raise IndexError("that slot was not reached")
    if len(costs) != (map.width * map.height if nodes is None else len(nodes)):
        raise ValueError("the arrays do not fit the map")

    cdef Slots slots
    slots.nodes.sorted = NULL if nodes is None else <uint32_t*>&nodes[0]
    slots.nodes.count, slots.costs = len(costs), &costs[0]
    cdef Lookup lookup = Lookup(&slots, cost_in_slots, NULL, to_root)
    slots.bytes_for_ways = bytes_for_ways(&map)
    if ways is not None and len(ways) == len(costs) * slots.bytes_for_ways:
        slots.ways, lookup.ways = &ways[0], ways_in_slots

    cdef bytearray chain = bytearray()
    cdef Py_ssize_t child = -1
    cdef uint32_t cell
    while slot != child:
        cell = slot if nodes is None else nodes[slot]
        chain += (<char*>&cell)[: sizeof(uint32_t)]
        slot, child = parents[slot], slot
    return result_along(&map, &lookup, chain, expanded, version)


cdef inline Py_ssize_t slot_of(const Slots* slots, Py_ssize_t cell) noexcept nogil:
    if slots.nodes.sorted == NULL:
        return cell
    return position_in(&slots.nodes, cell) if is_listed(&slots.nodes, cell) else -1


cdef double cost_in_slots(void* tree, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t slot = slot_of(<Slots*>tree, cell)
    return INFINITY if slot < 0 else (<Slots*>tree).costs[slot]


cdef uint64_t ways_in_slots(void* tree, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t slot = slot_of(<Slots*>tree, cell)
    cdef int size = (<Slots*>tree).bytes_for_ways
    return 0 if slot < 0 else read_ways((<Slots*>tree).ways + slot * size, size)


def spread_owners(const int32_t[::1] parents not None, int32_t[::1] owners not None):
    """Give each slot the owner of its root. So far only the roots have owners; the rest, -1."""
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
