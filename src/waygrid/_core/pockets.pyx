"""Reads and writes the labels of regions.pyx."""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from .cell_set cimport CellSet
from .frontier cimport QUEUE, Frontier, cell_of
from .loop cimport EXHAUSTED
from .regions cimport Regions
from .run cimport Run
from .terrain cimport Terrain


def label(Terrain terrain not None, Run flood not None):
    """Give a new label to the cells of a breadth-first search that ran out of cells."""
    cdef const Frontier* queue = &flood.state.frontier
    if flood.version != terrain.version or flood.result != EXHAUSTED or queue.discipline != QUEUE:
        raise ValueError("not a finished flood of this terrain")
    if terrain.regions is None:
        terrain.regions = Regions(terrain.size)
    cdef Regions regions = terrain.regions
    cdef Py_ssize_t i
    regions.last_label += 1
    for i in range(queue.end):
        regions.labels[cell_of(queue.entries[i])] = regions.last_label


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
