"""Where a search starts or ends: a set of cells, and boxes round them to aim at."""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free

from .lattice cimport spot_of
from .memory cimport copied, zeroed
from .terrain cimport Terrain


@cython.no_gc_clear
cdef class CellSet:
    """`members` is one cell, a sorted uint32 array of them, or a function of x and y.

    `blocked` says that there are members, and that all are walls.
    """

    def __cinit__(self, Terrain terrain not None, members):
        cdef Cells* cells = &self.cells
        cdef const uint32_t[::1] array
        cdef Py_ssize_t i
        cells.width = terrain.layers.width
        self.version = terrain.version
        if callable(members):
            self.function = members
            cells.function = <PyObject*>members
        elif isinstance(members, int):
            cells.sorted = <uint32_t*>zeroed(1, sizeof(uint32_t))
            cells.sorted[0] = members
            cells.count = 1
        elif len(members):
            array = members
            cells.sorted = <uint32_t*>copied(&array[0], len(array), sizeof(uint32_t))
            cells.count = len(array)

        cdef Py_ssize_t given = cells.count
        cdef uint32_t cell
        self.blocked, cells.count = given > 0, 0
        for i in range(given):
            cell = cells.sorted[i]
            terrain.check(cell)
            self.blocked &= terrain.layers.costs[cell] == INFINITY
            if i == 0 or cell != cells.sorted[cells.count - 1]:
                cells.sorted[cells.count] = cell
                enclose(cells, spot_of(&terrain.layers, cell))
        if not given:  # a goal that could be anywhere, so that no estimate says anything
            cells.boxes[0] = Box(0, 0, 2 * cells.width, 2 * terrain.layers.height)
            cells.box_count = 1

    def __dealloc__(self):
        free(self.cells.sorted)

    def __len__(self):
        return self.cells.count

    def tobytes(self):
        return (<char*>self.cells.sorted)[: self.cells.count * sizeof(uint32_t)]
