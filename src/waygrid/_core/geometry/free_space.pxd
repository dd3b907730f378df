from libc.stdint cimport uint64_t

from .plane cimport Plane, Vector


cdef class FreeSpace(Plane):
    cdef object wall_table
    cdef const uint64_t* walls  # a bit for each cell
    cdef Py_ssize_t row_words
    cdef Vector half  # of the body's width and height
    cdef Vector inner  # the same, less the tolerance within which it only touches a wall
    cdef bint is_round
    cdef bint ledges_stop_all  # whether a one-way block stops the whole body, or just its centre


cdef inline const uint64_t* walls_in_row(FreeSpace space, Py_ssize_t y) noexcept:
    return space.walls + y * space.row_words
