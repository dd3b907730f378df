from .journal cimport Journal
from .terrain cimport Terrain


cdef class Board:
    cdef readonly Terrain terrain
    cdef Journal journal

    cdef int prepare_to_write(
        self, Py_ssize_t left, Py_ssize_t top, Py_ssize_t right, Py_ssize_t bottom
    ) except -1
    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept
    cdef void mark_end(self, Py_ssize_t cell) noexcept
