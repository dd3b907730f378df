"""Reads and writes the labels of regions.pyx."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t

from .cell_set cimport CellSet
from .edges cimport Edges, edges_of, next_edge
from .frontier cimport QUEUE, Frontier
from .heap cimport node_of
from .layers cimport SPECIAL, Layers, legal_steps
from .line cimport View
from .loop cimport EXHAUSTED
from .regions cimport Regions
from .run cimport Run
from .terrain cimport Terrain
from .tracer cimport ADDED


def label(Terrain terrain not None, Run flood not None):
    """Give a new label to the cells of a breadth-first search, both ways, that ran out."""
    cdef const Frontier* queue = &flood.state.frontier
    if flood.version != terrain.version or flood.result != EXHAUSTED or queue.discipline != QUEUE:
        raise ValueError("not a finished flood of this terrain")
    if terrain.regions is None:
        terrain.regions = Regions(terrain.size)
    cdef Regions regions = terrain.regions
    cdef Py_ssize_t i
    regions.last_label += 1
    for i in range(queue.end):
        regions.labels[node_of(queue.entries[i])] = regions.last_label


def known_apart(Terrain terrain not None, Py_ssize_t start, CellSet goal not None):
    """Whether the labels prove that no listed goal can be reached from an open cell."""
    if terrain.regions is None:
        return False
    terrain.check(start)
    if goal.version != terrain.version:
        raise ValueError("the cells belong to another terrain")
    cdef const uint32_t* labels = terrain.regions.labels
    cdef Py_ssize_t i, cell
    for i in range(goal.cells.count):
        cell = goal.cells.sorted[i]
        if labels[cell] == labels[start] and terrain.layers.costs[cell] < INFINITY:
            return False
    return True


def label_all(Terrain terrain not None, int32_t[::1] labels not None):
    """Fill `labels` with each cell's region, from 1 in reading order, and 0 for a wall. The
    terrain remembers them too.

    It is union-find: each cell points to an earlier one of its region, and the first to itself.
    """
    if len(labels) != terrain.size:
        raise ValueError("each cell needs a label")
    cdef const Layers* layers = &terrain.layers
    cdef Regions regions = Regions(terrain.size)
    cdef int32_t* earlier = &labels[0]
    cdef Py_ssize_t cell, d
    cdef Edges edges
    for cell in range(terrain.size):
        earlier[cell] = cell
    for cell in range(terrain.size):
        if not cell & 0xFFFF:
            PyErr_CheckSignals()
        if layers.costs[cell] == INFINITY:
            continue
        if layers.around[cell] & SPECIAL:
            edges = edges_of(View(layers, NULL), layers.ruler.lengths, cell, False)
            while next_edge(&edges):
                if edges.outcome == ADDED:
                    join(earlier, cell, edges.neighbor)
            continue
        for d in range(layers.rules.count):  # these steps go both ways, so half are enough
            if layers.offset[d] < 0 and legal_steps(layers, cell) >> d & 1:
                join(earlier, cell, cell + layers.offset[d])

    for cell in range(terrain.size):
        if layers.costs[cell] == INFINITY:
            labels[cell] = 0
        elif earlier[cell] == cell:
            labels[cell] = regions.last_label = regions.last_label + 1
        else:
            labels[cell] = labels[earlier[cell]]
        regions.labels[cell] = labels[cell]
    terrain.regions = regions


cdef inline void join(int32_t* earlier, int32_t a, int32_t b) noexcept:
    a, b = first_of(earlier, a), first_of(earlier, b)
    earlier[max(a, b)] = min(a, b)


cdef inline int32_t first_of(int32_t* earlier, int32_t cell) noexcept:
    while earlier[cell] != cell:
        earlier[cell] = earlier[earlier[cell]]
        cell = earlier[cell]
    return cell
