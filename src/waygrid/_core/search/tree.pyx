"""Shortest-path trees, and the routes that they give. A `ListedTree` has each cell's parent in an
array, and sweep/tree.pyx works them out from the costs.

A cell's chain of parents is one of the cheapest paths, and is then straightened like any route. A
field may have outlived its map, so the steps to choose from are the tight ones that the tree knows.
"""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free

from ..base.array cimport reserve
from ..geometry.straighten cimport LINE, straighten_along_tight_steps
from ..map.cell_set cimport index_in
from ..map.map cimport XY, cell_index, position, set_shape
from ..map.move_tables cimport MoveTables
from .result cimport FOUND, new_result


cdef class Tree(Owner):
    cdef int prepare(self) except -1:
        """Get ready for `parent_of`."""
        return 0

    cdef double cost_in(self, Py_ssize_t cell) noexcept nogil:
        return INFINITY

    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil:
        """The cell itself at a root, and -1 if it was not reached. With `knows_ways`, `ways` gets
        the `way_bit` of each tight step, as it is walked, between it and a cell nearer the root."""
        return -1

    def path(self, Py_ssize_t cell, long long expanded, unsigned long long version):
        """The `Result` with the path between a cell that was reached and its root."""
        if self.map == NULL or not 0 <= cell < self.map.width * self.map.height:
            raise IndexError(f"no cell has the index {cell}")
        cdef Result result = new_result(FOUND, "dijkstra", expanded, version)
        self.prepare()
        self.follow(cell, self.to_root, result)
        if self.knows_ways:
            straighten_along_tight_steps(
                self.map, is_tight, <void*>self, result.cells, result.count, LINE
            )
        cdef double first = self.cost_in(cell_index(self.map, result.cells[0]))
        for i in range(result.count):
            result.costs[i] = fabs(self.cost_in(cell_index(self.map, result.cells[i])) - first)
        return result

    cdef int follow(self, Py_ssize_t cell, bint forwards, Result result) except -1:
        """Give a result the cells from this one to its root or, if not `forwards`, back."""
        cdef XY* chain = NULL
        cdef Py_ssize_t count = 0, capacity = 0, child = -1, i
        cdef uint64_t ways
        try:
            while cell != child:
                if cell < 0:
                    raise IndexError("that cell was not reached")
                reserve(&chain, &capacity, count + 1, sizeof(XY))
                chain[count].x, chain[count].y = position(self.map, cell)
                cell, child, count = self.parent_of(cell, &ways), cell, count + 1
            result.make_room(count)
            for i in range(count):
                result.cells[i] = chain[i if forwards else count - 1 - i]
        finally:
            free(chain)
        return 0


cdef bint is_tight(void* tree, Py_ssize_t a, Py_ssize_t b, int direction) noexcept nogil:
    cdef uint64_t ways = 0
    (<Tree>tree).parent_of(a if (<Tree>tree).to_root else b, &ways)
    return ways & way_bit((<Tree>tree).map, a, b, direction) != 0


@cython.final
cdef class ListedTree(Tree):
    """The arrays have an entry for each "slot", and the parents are slots too. Without `nodes`, a
    cell's slot is its index. Otherwise it is the cell's position in that rising list."""

    cdef Map shape
    cdef const uint32_t[::1] nodes
    cdef const double[::1] costs
    cdef const int32_t[::1] parents
    cdef const uint8_t[::1] ways

    def __cinit__(self, MoveTables tables not None, size, to_root, nodes, costs, parents, ways):
        set_shape(&self.shape, tables, size[0], size[1])
        self.nodes, self.costs, self.parents, self.ways = nodes, costs, parents, ways
        self.map, self.to_root = &self.shape, to_root
        self.knows_ways = ways is not None and len(ways) == len(costs) * bytes_for_ways(self.map)
        if not len(parents) == len(costs) == (size[0] * size[1] if nodes is None else len(nodes)):
            raise ValueError("the arrays do not fit the map")

    cdef inline Py_ssize_t slot_of(self, Py_ssize_t cell) noexcept nogil:
        return cell if self.nodes is None else index_in(&self.nodes[0], self.nodes.shape[0], cell)

    cdef double cost_in(self, Py_ssize_t cell) noexcept nogil:
        cdef Py_ssize_t slot = self.slot_of(cell)
        return INFINITY if slot < 0 else self.costs[slot]

    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil:
        cdef Py_ssize_t slot = self.slot_of(cell), size = bytes_for_ways(self.map), i
        ways[0] = 0
        if slot < 0 or not 0 <= self.parents[slot] < self.parents.shape[0]:
            return -1
        for i in range(size if self.knows_ways else 0):
            ways[0] |= <uint64_t>self.ways[slot * size + i] << 8 * i
        return self.parents[slot] if self.nodes is None else self.nodes[self.parents[slot]]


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
