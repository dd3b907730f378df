"""Flood fills that take time for the cells that they reach alone, however large the map is."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..base.memory cimport copied
from ..base.owner cimport Pooled
from ..map.cell_set cimport CellSet, adopt_cells
from ..map.map cimport Map
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport Overlay, checked_view
from ..map.ranges cimport has_plain_ranges, plain_range, with_touching_steps
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view
from .breadth_first cimport Flood, dequeue, expand, flood_over, spread, visit


@cython.internal
cdef class FloodMemory(Pooled):
    cdef uint8_t* seen  # all 0 between uses
    cdef uint32_t* queue

    def __cinit__(self, Terrain terrain):
        self.seen = <uint8_t*>self.zeros(terrain.size, sizeof(uint8_t))
        self.queue = <uint32_t*>self.empty(terrain.size + 1, sizeof(uint32_t))

    cdef int put_away(self, const Flood* flood) except -1:
        cdef Py_ssize_t i
        for i in range(flood.tail):
            self.seen[flood.queue[i]] = 0
        return self.give_back()


def is_cut_off(
    Terrain terrain not None,
    Overlay overlay,
    Py_ssize_t start,
    CellSet goals not None,
    Py_ssize_t budget,
):
    """Whether a flood back from the goals runs out of cells within its budget, short of the start.
    It passes through dead ends, so it can only prove that there is no route."""
    terrain.check(start)
    require_neighborhoods(terrain)
    cdef Flood flood = flood_over(checked_view(terrain, overlay), True, NULL)
    cdef FloodMemory memory = begin(terrain, &flood, goals)
    cdef bint is_apart = spread(&flood, memory.seen, budget) and not memory.seen[start]
    memory.put_away(&flood)
    return is_apart


def in_range(Terrain terrain not None, CellSet cells not None, Py_ssize_t reach):
    """The set of cells at most `reach` steps from any of these, walls or no. The steps are those
    to the cells that touch: 4, 6 or 8 of them, as the moves go."""
    cells.check_fits(terrain)
    if cells.cells.count == 1 and has_plain_ranges(&terrain.map):
        return plain_range(terrain, cells.cells.sorted[0], reach)
    cdef Map map = with_touching_steps(&terrain.map)
    cdef Flood flood = flood_over(plain_view(&map), False, NULL)
    flood.by_definition = flood.through_walls = True
    cdef FloodMemory memory = begin(terrain, &flood, cells)
    while reach > 0 and not spread(&flood, memory.seen, flood.tail):  # one ring at a time
        reach -= 1
    found = adopt_cells(
        terrain, <uint32_t*>copied(flood.queue, flood.tail, sizeof(uint32_t)), flood.tail
    )
    memory.put_away(&flood)
    return found


def label_components(Terrain terrain not None, Overlay overlay, int32_t[::1] labels not None):
    """The same as `components.label_all`, but for the map as a query sees it."""
    if len(labels) != terrain.size:
        raise ValueError("each cell needs a label")
    require_neighborhoods(terrain)
    cdef FloodMemory memory = terrain.borrow(FloodMemory)
    cdef Flood flood = flood_over(checked_view(terrain, overlay), False, memory.queue)
    cdef Py_ssize_t first, cell
    cdef int32_t count = 0
    with nogil:
        labels[:] = 0
        for first in range(terrain.size):
            if not memory.seen[first] and is_open(flood.view, first):
                count += 1
                visit(&flood, memory.seen, first, 1)
            while flood.head < flood.tail:
                cell = dequeue(&flood)
                labels[cell] = count
                for _ in range(2):
                    flood.backward = not flood.backward
                    expand(&flood, memory.seen, cell)
    memory.put_away(&flood)


cdef FloodMemory begin(Terrain terrain, Flood* flood, CellSet cells):
    """Borrow the arrays, and queue the cells."""
    cells.check_fits(terrain)
    cdef FloodMemory memory = terrain.borrow(FloodMemory)
    cdef Py_ssize_t i
    flood.queue = memory.queue
    for i in range(cells.cells.count):
        if flood.through_walls or is_open(flood.view, cells.cells.sorted[i]):
            visit(flood, memory.seen, cells.cells.sorted[i], 1)
    return memory
