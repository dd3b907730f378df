cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from .journal cimport Change, Journal
from .map cimport Box
from .terrain cimport Terrain


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject*)


cdef enum:
    NO_PASSAGE = -1  # as a cost: remove the link or the block


cdef class Editor:
    cdef readonly Terrain terrain
    cdef public object real_walls
    cdef readonly dict kept
    cdef object identity  # stands for the editor, without keeping it alive
    cdef Journal journal

    cdef int check_area(self, Box area) except -1
    cdef int open_journal(self) except -1
    cdef int prepare_to_write(self) except -1
    cdef int write_area(
        self, Box area, int x_step, int y_step, const double[:, :] costs, double* old
    ) except -1
    cdef int write_passage(
        self, bint is_link, Py_ssize_t a, Py_ssize_t b, double cost, bint both_ways
    ) except -1
    cdef void store(self, Py_ssize_t x, Py_ssize_t y, double cost) noexcept
    cdef int announce_passage(self, Py_ssize_t cell, Py_ssize_t other, bint opens) except -1


@cython.final
cdef class Follower:
    cdef object identity
    cdef int64_t count  # of the journal's changes that it has read

    cdef tuple read(self, Editor editor, set passages)
    cdef bint skip_if_lost(self, Editor editor, bint reads_passages) noexcept
    cdef bint next_change(self, Editor editor, Change* change) noexcept


cdef Box area_for(int left, int top, int x_step, int y_step, const double[:, :] costs) except *
cdef double* room_for(Box area) except NULL
cdef int reserve_passages(Terrain terrain, bint are_links, size_t count) except -1


cdef inline bint is_shared(PyObject* thing) noexcept:
    """Whether anyone but its editor holds it."""
    return Py_REFCNT(thing) > 1
