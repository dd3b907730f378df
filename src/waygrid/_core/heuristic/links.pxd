from cpython.object cimport PyObject

from ..map.cell_set cimport Cells
from ..map.terrain cimport Terrain
from .line_bounds cimport Sums


cdef object new_link_bound(Terrain terrain)
cdef void set_up_link_bound(
    PyObject* owner, const Cells* goals, Py_ssize_t start, const Sums* columns, const Sums* rows
) noexcept nogil
cdef double link_bound(PyObject* owner, Py_ssize_t x, Py_ssize_t y) noexcept nogil
