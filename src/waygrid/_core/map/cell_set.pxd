from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from .lattice cimport Bounds, Point, bounds_at, hull
from .map cimport Map
from .terrain cimport Terrain

cdef enum:
    MAX_BOXES = 16


cdef struct Cover:  # boxes, in doubled coordinates, that between them hold some cells
    Py_ssize_t cell_count
    int box_count
    Bounds boxes[MAX_BOXES]


cdef struct Cells:
    uint32_t* sorted
    Py_ssize_t count
    PyObject* function  # if not NULL, this decides in place of the list
    Py_ssize_t width
    Cover cover  # what a heuristic measures to, and where a jump stops to look


cdef class CellSet:
    cdef Cells cells
    cdef uint32_t only_cell
    cdef Py_ssize_t height
    cdef readonly object function

    cdef void finish(self, Terrain terrain) noexcept
    cdef int check_fits(self, Terrain terrain) except -1


cpdef CellSet read_cells(Terrain terrain, cells)
cdef Py_ssize_t usual_count(value) noexcept
cdef Py_ssize_t usual_cell(const Map* map, cell) noexcept
cdef CellSet single_cell(Terrain terrain, Py_ssize_t cell)
cdef CellSet adopt_cells(Terrain terrain, uint32_t* cells, Py_ssize_t count)


cdef inline void clear_cover(Cover* cover) noexcept nogil:
    cover.cell_count = cover.box_count = 0


cdef inline void add_to_cover(Cover* cover, Point at) noexcept nogil:
    """Give each cell a box of its own or, once they are too many, all of them one box."""
    cdef Bounds* boxes = cover.boxes
    cdef int i
    cover.cell_count += 1
    if cover.cell_count <= MAX_BOXES:
        boxes[cover.box_count] = bounds_at(at)
        cover.box_count += 1
        return
    for i in range(1, cover.box_count):
        boxes[0] = hull(boxes[0], boxes[i])
    boxes[0], cover.box_count = hull(boxes[0], bounds_at(at)), 1


cdef inline int contains(const Cells* cells, Py_ssize_t cell) except -1 nogil:
    """Whether a cell is in the set. This may call the caller's function, which may raise."""
    if cells.count == 1:
        return cells.sorted[0] == cell
    if cells.function != NULL:
        with gil:
            return ask_function(cells, cell)
    return is_listed(cells, cell)


cdef inline bint is_listed(const Cells* cells, Py_ssize_t cell) noexcept nogil:
    return index_in(cells.sorted, cells.count, cell) >= 0


cdef inline Py_ssize_t index_in(
    const uint32_t* sorted, Py_ssize_t count, Py_ssize_t cell
) noexcept nogil:
    """Where a cell first is in a rising list, or -1."""
    cdef Py_ssize_t at = count_below(sorted, count, cell)
    return at if at < count and sorted[at] == cell else -1


cdef inline Py_ssize_t count_below(
    const uint32_t* sorted, Py_ssize_t count, Py_ssize_t cell
) noexcept nogil:
    """How many of a rising list come before this cell. It is a binary search with no branch."""
    cdef Py_ssize_t low = 0, half
    while count > 1:
        half = count // 2
        low += half if sorted[low + half - 1] < cell else 0
        count -= half
    return low + (count == 1 and sorted[low] < cell)


cdef inline int ask_function(const Cells* cells, Py_ssize_t cell) except -1:
    return bool((<object>cells.function)(cell % cells.width, cell // cells.width))
