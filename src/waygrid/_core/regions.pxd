from libc.stdint cimport uint32_t

from .layers cimport Layers


cdef class Regions:
    cdef uint32_t* labels
    cdef uint32_t last_label

    cdef bint admit(self, const Layers* layers, Py_ssize_t x, Py_ssize_t y) noexcept
