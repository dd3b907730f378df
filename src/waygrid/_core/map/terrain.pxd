from libc.math cimport INFINITY

from ..base.owner cimport Owner, Pooled
from .map cimport Box, Map
from .move_tables cimport MoveTables


cdef struct Edit:  # it has already been made
    Box area
    const double* old_costs  # of the area, row by row; NULL if a link or a block has changed
    bint opens_passage  # whether that change may have made some way cheaper
    Py_ssize_t other_end  # of that link or block. Each end is the area of an edit of its own


cdef class DerivedTable(Owner):
    cdef bint follow(self, Map* map, const Edit* edit) noexcept
    cdef DerivedTable copy_for(self, Map* map)


cdef class Terrain:
    cdef Map map
    cdef readonly MoveTables move_tables
    cdef readonly object _volume  # that of its tables
    cdef readonly Py_ssize_t size
    cdef readonly unsigned long long version
    cdef dict tables
    cdef readonly dict memo
    cdef dict spare_memory
    cdef Py_ssize_t buffer_shape[2]
    cdef Py_ssize_t buffer_strides[2]
    cdef readonly object placement  # the core never reads it: it says where a geometry falls

    cdef int allocate(self, Py_ssize_t width, Py_ssize_t height, MoveTables move_tables) except -1
    cdef int check(self, Py_ssize_t cell) except -1
    cdef Pooled borrow(self, type kind)
    cdef int announce(self, const Edit* edit) except -1


cdef inline double old_cost(const Edit* edit, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    cdef Py_ssize_t width = edit.area.right - edit.area.left + 1
    return edit.old_costs[(y - edit.area.top) * width + (x - edit.area.left)]


cdef inline double as_stored(double cost) noexcept nogil:
    """NaN becomes a wall. Adding 0 turns -0.0 into 0.0, whose bits sort properly in a heap."""
    return (cost if cost < INFINITY else INFINITY) + 0.0
