"""Where a search starts or ends: a set of cells, and boxes round them to aim at."""

cimport cython
from libc.stdlib cimport free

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

        self.blocked = cells.count > 0
        cdef Py_ssize_t distinct = 0
        for i in range(cells.count):
            terrain.check(cells.sorted[i])
            self.blocked &= terrain.layers.costs[cells.sorted[i]] == INFINITY
            cells.sorted[distinct] = cells.sorted[i]
            distinct += distinct == 0 or cells.sorted[distinct] != cells.sorted[distinct - 1]
        cells.count = distinct
        if cells.count:
            self.cover()
        else:  # a goal that could be anywhere, so that no estimate says anything
            cells.boxes[0] = Box(0, 0, cells.width - 1, terrain.layers.height - 1)
            cells.box_count = 1

    def __dealloc__(self):
        free(self.cells.sorted)

    def __len__(self):
        return self.cells.count

    def tobytes(self):
        return (<char*>self.cells.sorted)[: self.cells.count * sizeof(uint32_t)]

    cdef int cover(self) except -1:
        """Give each cell a box of its own or, if they are too many, all of them one."""
        cdef Cells* cells = &self.cells
        cdef Box* box = cells.boxes
        cdef Py_ssize_t i, x, y
        for i in range(cells.count):
            x, y = cells.sorted[i] % cells.width, cells.sorted[i] // cells.width
            if i == 0 or cells.count <= MAX_BOXES:
                cells.boxes[i] = Box(x, y, x, y)
                cells.box_count += 1
            else:
                box[0] = Box(min(box.left, x), box.top, max(box.right, x), y)
        return 0
