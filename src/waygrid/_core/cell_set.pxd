from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

cdef enum:
    MAX_BOXES = 16


cdef struct Box:
    Py_ssize_t left
    Py_ssize_t top
    Py_ssize_t right
    Py_ssize_t bottom


cdef struct Cells:
    uint32_t* sorted
    Py_ssize_t count
    PyObject* function  # if not NULL, this decides in place of the list
    Py_ssize_t width
    int box_count
    Box boxes[MAX_BOXES]  # between them, they cover every cell


cdef class CellSet:
    cdef Cells cells
    cdef object function
    cdef unsigned long long version
    cdef readonly bint blocked

    cdef int cover(self) except -1


cdef inline double distance_to(
    const Cells* cells, Py_ssize_t x, Py_ssize_t y, double along, double across
) noexcept nogil:
    """The length of the way to the nearest box, were there no walls.

    Each cell along the longer axis adds `along`, and along the shorter one `across`.
    """
    cdef double nearest = INFINITY
    cdef Py_ssize_t dx, dy
    cdef const Box* box
    cdef int i
    for i in range(cells.box_count):
        box = &cells.boxes[i]
        dx = max(box.left - x, x - box.right, 0)
        dy = max(box.top - y, y - box.bottom, 0)
        nearest = min(nearest, max(dx, dy) * along + min(dx, dy) * across)
    return nearest


cdef inline int contains(const Cells* cells, Py_ssize_t cell) except -1 nogil:
    if cells.function != NULL:
        with gil:
            return bool((<object>cells.function)(cell % cells.width, cell // cells.width))
    cdef Py_ssize_t low = 0, count = cells.count, half
    while count > 1:
        half = count >> 1
        low += half if cells.sorted[low + half] <= cell else 0
        count -= half
    return count == 1 and cells.sorted[low] == cell
