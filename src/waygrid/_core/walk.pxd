from libc.stdint cimport int32_t

from .state cimport State


cdef struct Point:
    int32_t x
    int32_t y


cdef tuple walk_back(const State* s)
cdef Py_ssize_t walk_length(const State* s) noexcept nogil
cdef void write_walk(const State* s, Point* points, double* running, Py_ssize_t n) noexcept nogil
