"""A finished hierarchy, which never changes.

Each node keeps only its upward edges: those to the nodes that were contracted after it. The most
important nodes, the core, are not contracted. They keep their edges to each other, and a table
has the distance between each two. Lengths are in straight steps, whatever a cell costs.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free

from ..map.map cimport is_smooth
from ..map.terrain cimport Edit, Terrain


@cython.final
cdef class Hierarchy(DerivedTable):
    """contraction.pyx fills it in. It holds for as long as no way gets cheaper: its distances are
    then still lower bounds, so a route of its that has not got dearer is still the cheapest."""

    def __cinit__(self, Terrain terrain not None):
        self.subgoals = Subgoals(terrain)
        self.cell_cost, self.open_count = terrain.cheapest, terrain.open_count

    def __dealloc__(self):
        free(self.trails.bytes)

    def attach_to(self, Terrain terrain not None, landmarks):
        """Let the terrain for which they were made use it, and the landmarks that it falls back
        on. It is one call so that Ctrl-C cannot come between the two."""
        if (self.subgoals.width, self.subgoals.height) != (terrain.width, terrain.height):
            raise ValueError("the hierarchy belongs to another terrain")
        if not self.is_finished:
            raise ValueError("the hierarchy is not finished")
        landmarks.attach_to(terrain)
        terrain.tables[Hierarchy] = self

    def upward_edges(self):
        """For pictures: {(x, y): the far ends of its edges} for each node, and the set
        of those that are in the core."""
        cdef Py_ssize_t count = self.subgoals.count if self.is_finished else 0, node, i
        cells = [(at.x, at.y) for at in self.subgoals.places[:count]]
        ends = {cell: [] for cell in cells}
        for node in range(count):
            for i in range(self.nodes[node].first_edge, self.nodes[node + 1].first_edge):
                ends[cells[node]].append(cells[self.edges[i].to])
        return ends, {cells[node] for node in range(count) if self.nodes[node].row != NOT_IN_CORE}

    cdef bint is_current(self, const Map* map) noexcept nogil:
        """Whether a map that it holds for is just as it was. No wall can have gone, so it is enough
        to count the open cells."""
        if not is_smooth(map) or map.cost_range.cheapest != self.cell_cost:
            return False
        return map.cost_range.open_count == self.open_count

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Py_ssize_t x, y, cell
        for y in range(edit.area.top, edit.area.bottom + 1):
            for x in range(edit.area.left, edit.area.right + 1):
                cell = y * map.width + x
                if map.costs[cell] < (
                    self.cell_cost if self.subgoals.cells[cell].is_open else INFINITY
                ):
                    return False
        return not edit.opens_passage

    cdef DerivedTable copy_for(self, Map* map):
        return self
