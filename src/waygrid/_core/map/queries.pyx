"""Questions about a map that need no search: its steps and its passages."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t

from .edges cimport Edges, cost_between, is_legal, list_all_edges, next_candidate
from .map cimport Map, on_map
from .overlay cimport Overlay, checked_view
from .passages cimport Passage, Passages, find, find_after
from .terrain cimport Terrain
from .view cimport is_open, plain_view


def cost_of(Terrain terrain not None, const int32_t[:, ::1] path not None):
    """What a path of x and y pairs costs; infinity if it is empty or illegal."""
    cdef const Map* map = &terrain.map
    cdef Py_ssize_t i, cell, previous = 0
    cdef double total = 0 if len(path) else INFINITY
    if path.shape[1] != 2:
        raise ValueError("a path is pairs of x and y")
    for i in range(len(path)):
        cell = <Py_ssize_t>path[i, 1] * map.width + path[i, 0]
        if not on_map(map, path[i, 0], path[i, 1]) or not is_open(plain_view(map), cell):
            return INFINITY
        if i:
            total += cost_between(plain_view(map), previous, cell)
        previous = cell
    return total


def mark_open(Terrain terrain not None, const uint32_t[:] cells not None, uint8_t[::1] marks):
    """Write whether each of the cells can be entered."""
    cdef Py_ssize_t i
    if marks is None or len(marks) != len(cells):
        raise ValueError("each cell needs a mark")
    for i in range(len(cells)):
        terrain.check(cells[i])
        marks[i] = is_open(plain_view(&terrain.map), cells[i])


def steps_from(Terrain terrain not None, Py_ssize_t cell, bint legal=True, Overlay overlay=None):
    """A (cell, direction, cost) for each legal step or link or, if asked, for each one at all. An
    illegal one costs infinity."""
    cdef list steps = []
    if not terrain.is_open(cell) and legal:
        return steps
    cdef Edges edges
    list_all_edges(&edges, checked_view(terrain, overlay), cell, False)
    while next_candidate(&edges):
        if is_legal(&edges) or not legal:
            steps.append((edges.neighbor, edges.direction, edges.cost))
    return steps


def has_edge(Terrain terrain not None, Py_ssize_t a, Py_ssize_t b):
    """Whether a step or a link leads from one cell to another, legal or not."""
    terrain.check(a)
    cdef Edges edges
    list_all_edges(&edges, plain_view(&terrain.map), a, False)
    while edges.untried and next_candidate(&edges):
        if edges.neighbor == b:
            return True
    return find(&terrain.map.links, a, b) != 0


def passages(Terrain terrain not None, bint links, const uint32_t[::1] cells=None):
    """{(from, to): cost} for the links or for the blocks: all, or those from some cells."""
    cdef const Passages* table = &terrain.map.links if links else &terrain.map.blocks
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
        at = find_after(table, cells[i], -1)
        while at:
            entry = &table.entries[at]
            found[entry.cell, entry.other] = entry.cost
            at = find_after(table, entry.cell, entry.other)
    return found
