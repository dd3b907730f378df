"""A set of cells, such as a search's goals or the cells that it avoids, with boxes round them."""

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow
from libc.stdlib cimport free, qsort

from ..base.memory cimport copied, uninitialized
from .lattice cimport extent_of, point_of
from .map cimport on_map
from .move_tables cimport Rules

cdef enum:
    FEW = 32  # up to this many cells are sorted by insertion


@cython.no_gc_clear
@cython.freelist(8)
cdef class CellSet:
    """`members` is one cell, a uint32 array of them in any order, or a function of x and y."""

    def __init__(self, Terrain terrain not None, members):
        cdef const uint32_t[::1] array
        cdef Py_ssize_t i
        if self.height:
            raise ValueError("the set has its members")
        if callable(members):
            self.function, self.cells.function = members, <PyObject*>members
        elif isinstance(members, int):
            terrain.check(members)
            self.only_cell, self.cells.sorted, self.cells.count = members, &self.only_cell, 1
        elif len(members):
            array = members
            for i in range(len(array)):
                terrain.check(array[i])
            self.cells.sorted = <uint32_t*>copied(&array[0], len(array), sizeof(uint32_t))
            self.cells.count = len(array)
        self.finish(terrain)

    def __dealloc__(self):
        if self.cells.sorted != &self.only_cell:
            free(self.cells.sorted)

    cdef void finish(self, Terrain terrain) noexcept:
        """Sort the cells, drop repeats, and cover them with boxes."""
        cdef Cells* cells = &self.cells
        cdef Py_ssize_t given = cells.count, i
        cells.width, self.height, cells.count = terrain.map.width, terrain.map.height, 0
        sort(cells.sorted, given)
        for i in range(given):
            if i == 0 or cells.sorted[i] != cells.sorted[cells.count - 1]:
                cells.sorted[cells.count] = cells.sorted[i]
                cells.count += 1
                add_to_cover(&cells.cover, point_of(&terrain.map, cells.sorted[i]))
        cdef Point extent = extent_of(&terrain.map)
        if not given:  # the goal could be anywhere, so every heuristic must say 0
            cells.cover.boxes[0] = Bounds(0, 0, extent.x, extent.y, 0, extent.z)
            cells.cover.box_count = 1

    cdef int check_fits(self, Terrain terrain) except -1:
        if self.cells.width != terrain.map.width or self.height != terrain.map.height:
            raise ValueError("the cells belong to a map of another size")
        return 0

    def __len__(self):
        return self.cells.count

    def __contains__(self, Py_ssize_t cell):
        return is_listed(&self.cells, cell)

    def without(self, Terrain terrain not None, CellSet others not None):
        """The set of these cells that are not among the others."""
        self.check_fits(terrain)
        cdef uint32_t* kept = <uint32_t*>uninitialized(self.cells.count, sizeof(uint32_t))
        cdef Py_ssize_t count = 0, i
        for i in range(self.cells.count):
            kept[count] = self.cells.sorted[i]
            count += not is_listed(&others.cells, kept[count])
        return adopt_cells(terrain, kept, count)

    def tolist(self):
        return [self.cells.sorted[i] for i in range(self.cells.count)]

    def tobytes(self):
        """The cells in rising order, as uint32."""
        return (<char*>self.cells.sorted)[: self.cells.count * sizeof(uint32_t)]


def joined_bytes(CellSet first, CellSet second, CellSet third):
    """The `tobytes` of one set after another. Any of them may be None."""
    cdef bytes joined = b""
    cdef CellSet each
    for each in first, second, third:
        if each is not None:
            joined += (<char*>each.cells.sorted)[: each.cells.count * sizeof(uint32_t)]
    return joined


cdef CellSet single_cell(Terrain terrain, Py_ssize_t cell):
    cdef CellSet made = CellSet.__new__(CellSet)
    made.only_cell, made.cells.sorted, made.cells.count = cell, &made.only_cell, 1
    made.finish(terrain)
    return made


cdef CellSet adopt_cells(Terrain terrain, uint32_t* cells, Py_ssize_t count):
    """A set that takes over an array from `malloc`."""
    cdef CellSet made
    try:
        made = CellSet.__new__(CellSet)
    except MemoryError:
        free(cells)
        raise
    made.cells.sorted, made.cells.count = cells, count
    made.finish(terrain)
    return made


def read_cell(Terrain terrain not None, cell):
    """The index of a cell that is written in the usual way, as a tuple of ints on the map.
    For anything else this gives None, and Python reads it or says what is wrong with it."""
    cdef Py_ssize_t index = usual_cell(&terrain.map, cell)
    return None if index < 0 else index


cpdef CellSet read_cells(Terrain terrain, cells):
    """The same for a set of cells: one usual cell, or a list, tuple or set of them."""
    if terrain is None:
        raise TypeError("cells need a terrain")
    cdef Py_ssize_t index = usual_cell(&terrain.map, cells), count = 0, room
    if index >= 0:
        return single_cell(terrain, index)
    if type(cells) not in (list, tuple, set, frozenset):
        return None
    room = len(cells)
    cdef uint32_t* indices = <uint32_t*>uninitialized(room, sizeof(uint32_t))
    for cell in cells:
        index = usual_cell(&terrain.map, cell)
        if index < 0 or count == room:
            free(indices)
            return None
        indices[count] = index
        count += 1
    return adopt_cells(terrain, indices, count)


cdef Py_ssize_t usual_cell(const Map* map, cell) noexcept:
    cdef const Rules* rules = &map.rules
    if type(cell) is not tuple or len(<tuple>cell) != (3 if rules.floor_count else 2):
        return -1
    cdef Py_ssize_t x = usual_count((<tuple>cell)[0]), y = usual_count((<tuple>cell)[1]), z
    if rules.floor_count:
        z = usual_count((<tuple>cell)[2])
        if not (0 <= y < rules.floor_rows and 0 <= z < rules.floor_count):
            return -1
        y += z * rules.floor_pitch
    return y * map.width + x if on_map(map, x, y) else -1


cdef Py_ssize_t usual_count(value) noexcept:
    """An int that C can hold. This is below 0 for anything else."""
    cdef int overflow
    return PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else -1


cdef void sort(uint32_t* cells, Py_ssize_t count) noexcept:
    """An insertion sort, which is quick for a few cells or for cells already in order."""
    cdef Py_ssize_t i, at
    cdef uint32_t cell
    for i in range(1, count):
        cell, at = cells[i], i
        if cell < cells[i - 1] and count > FEW:
            qsort(cells, count, sizeof(uint32_t), compare)
            return
        while at and cells[at - 1] > cell:
            cells[at] = cells[at - 1]
            at -= 1
        cells[at] = cell


cdef int compare(const void* a, const void* b) noexcept nogil:
    cdef uint32_t first = (<const uint32_t*>a)[0], second = (<const uint32_t*>b)[0]
    return (first > second) - (first < second)
