from .cell_set cimport Cells
from .terrain cimport Terrain


cdef int known_apart(Terrain terrain, Py_ssize_t start, const Cells* goals) except -1
cdef int cells_known_apart(Terrain terrain, Py_ssize_t a, Py_ssize_t b) except -1
