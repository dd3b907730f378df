from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from .lattice cimport Spot

cdef enum:
    MAX_BOXES = 16
    NEVER = 1 << 30  # more steps than any map has room for


cdef struct Box:  # of spots: see lattice.pxd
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
    cdef readonly object function
    cdef unsigned long long version
    cdef public bint blocked


cdef inline void enclose(Cells* cells, Spot at) noexcept nogil:
    """Give each cell a box of its own or, once they are too many, all of them one."""
    cdef Box* box = cells.boxes
    cdef int i
    cells.count += 1
    if cells.count <= MAX_BOXES:
        box[cells.box_count] = Box(at.x, at.y, at.x, at.y)
        cells.box_count += 1
        return
    for i in range(1, cells.box_count):
        widen(box, Spot(box[i].left, box[i].top))
    widen(box, at)
    cells.box_count = 1


cdef inline void widen(Box* box, Spot at) noexcept nogil:
    box.left, box.right = min(box.left, at.x), max(box.right, at.x)
    box.top, box.bottom = min(box.top, at.y), max(box.bottom, at.y)


cdef inline Py_ssize_t steps_into(
    Py_ssize_t low, Py_ssize_t high, Py_ssize_t at, int heading
) noexcept nogil:
    """The fewest steps, one or more, that lead into a range. `heading` is -1, 0 or 1."""
    cdef Py_ssize_t a = (low - at) * heading, b = (high - at) * heading
    return max(min(a, b), 1) | NEVER * (max(a, b) < 1)  # these run often, so they do not branch


cdef inline Py_ssize_t steps_to_box(
    const Cells* cells, Py_ssize_t x, Py_ssize_t y, int dx, int dy
) noexcept nogil:
    """How far a straight run from (x, y) goes before it is in a box."""
    cdef Py_ssize_t steps = NEVER, i
    cdef const Box* box
    for i in range(cells.box_count):
        box = &cells.boxes[i]
        if <size_t>(y - box.top) <= <size_t>(box.bottom - box.top) and dx:
            steps = min(steps, steps_into(box.left, box.right, x, dx))
        if <size_t>(x - box.left) <= <size_t>(box.right - box.left) and dy:
            steps = min(steps, steps_into(box.top, box.bottom, y, dy))
    return steps


cdef inline Py_ssize_t steps_to_line_up(
    const Cells* cells, Py_ssize_t x, Py_ssize_t y, int dx, int dy
) noexcept nogil:
    """How far a diagonal or vertical run goes before a box is to one side of it, or under it."""
    cdef Py_ssize_t steps = NEVER, i
    for i in range(cells.box_count):
        steps = min(steps, steps_into(cells.boxes[i].top, cells.boxes[i].bottom, y, dy))
        steps = min(steps, steps_into(cells.boxes[i].left, cells.boxes[i].right, x, dx))
    return steps


cdef inline int ask(const Cells* cells, Py_ssize_t cell) except -1:
    return bool((<object>cells.function)(cell % cells.width, cell // cells.width))


cdef inline int contains(const Cells* cells, Py_ssize_t cell) except -1 nogil:
    if cells.count == 1:
        return cells.sorted[0] == cell
    if cells.function != NULL:
        with gil:
            return ask(cells, cell)
    cdef Py_ssize_t low = 0, count = cells.count, half
    while count > 1:
        half = count >> 1
        low += half if cells.sorted[low + half] <= cell else 0
        count -= half
    return count == 1 and cells.sorted[low] == cell
