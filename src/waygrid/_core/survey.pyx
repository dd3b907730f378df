"""Questions about a terrain that need no search."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free

from .cell_set cimport CellSet
from .edges cimport Edges, edges_of, next_edge, price_between
from .lattice cimport Spot, cell_at, moved, spot_of
from .layers cimport Layers, on_map
from .line cimport View
from .memory cimport zeroed
from .passages cimport Passage, Passages, first_at
from .terrain cimport Terrain
from .tracer cimport ADDED


def cost_of(Terrain terrain not None, const int32_t[:, ::1] walk not None):
    """What a walk of x and y pairs costs; infinity if it is empty or illegal."""
    cdef const Layers* layers = &terrain.layers
    cdef Py_ssize_t i, cell, last = 0
    cdef double total = 0 if len(walk) else INFINITY
    if walk.shape[1] != 2:
        raise ValueError("a walk is pairs of x and y")
    for i in range(len(walk)):
        cell = walk[i, 1] * layers.width + walk[i, 0]
        if not on_map(layers, walk[i, 0], walk[i, 1]) or layers.costs[cell] == INFINITY:
            return INFINITY
        total += price_between(View(layers, NULL), last, cell) if i else 0
        last = cell
    return total


def steps_from(Terrain terrain not None, Py_ssize_t cell, bint legal=True):
    """A (cell, direction, price) for each legal step or, if asked, for each step at all."""
    cdef list steps = []
    if terrain.cost_at(cell) == INFINITY and legal:
        return steps
    cdef Edges edges = edges_of(
        View(&terrain.layers, NULL), terrain.layers.ruler.lengths, cell, False
    )
    while next_edge(&edges):
        if edges.outcome == ADDED or not legal:
            steps.append((edges.neighbor, edges.direction, edges.price))
    return steps


def passages(Terrain terrain not None, bint links, const uint32_t[::1] cells=None):
    """{(from, to): cost} for the links or the blocks: all, or those from some cells."""
    cdef const Passages* table = &terrain.layers.links if links else &terrain.layers.blocks
    cdef const Passage* entry
    cdef dict found = {}
    cdef Py_ssize_t i, at
    if cells is None:
        for at in range(1, table.last + 1):
            entry = &table.entries[at]
            if entry.cost >= 0:
                found[entry.cell, entry.other] = entry.cost
        return found
    for i in range(len(cells) if table.count else 0):
        terrain.check(cells[i])
        at = first_at(table, cells[i])
        while at:
            found[cells[i], table.entries[at].other] = table.entries[at].cost
            at = table.entries[at].next
    return found


def in_range(Terrain terrain not None, CellSet cells not None, Py_ssize_t reach, units):
    """The cells at most `reach` of the steps `units` from these, walls or no, in any order."""
    if cells.version != terrain.version:
        raise ValueError("the cells belong to another terrain")
    cdef const Layers* layers = &terrain.layers
    cdef int[8][2] steps = [*units, *[(0, 0)] * (8 - len(units))]
    cdef int step_count = len(units), d
    cdef uint8_t* met = <uint8_t*>zeroed(terrain.size // 8 + 1, 1)
    cdef uint32_t* queue = NULL
    cdef Py_ssize_t count = cells.cells.count, done = 0, i, cell
    cdef Spot at
    try:
        reach = min(reach, layers.width + layers.height + max(layers.width, layers.height))
        queue = <uint32_t*>zeroed(
            <size_t>min(count * (2.0 * reach + 1) ** 2, terrain.size), sizeof(uint32_t)
        )
        for i in range(count):
            cell = queue[i] = cells.cells.sorted[i]
            met[cell >> 3] |= 1 << (cell & 7)
        while reach > 0 and done < count:
            i, done, reach = done, count, reach - 1
            for i in range(i, done):
                at = spot_of(layers, queue[i])
                for d in range(step_count):
                    cell = cell_at(layers, moved(&layers.rules, at, steps[d][0], steps[d][1]))
                    if cell >= 0 and not met[cell >> 3] >> (cell & 7) & 1:
                        met[cell >> 3] |= 1 << (cell & 7)
                        queue[count], count = cell, count + 1
        return (<char*>queue)[: count * sizeof(uint32_t)]
    finally:
        free(met)
        free(queue)
