from .cell_set cimport CellSet
from .guide cimport Sums
from .landmarks cimport Landmarks
from .scratch cimport Scratch
from .state cimport State
from .terrain cimport Terrain
from .tracer cimport Recorder

cdef enum:
    WORK_PER_SLICE = 1 << 18  # some tens of milliseconds between checks for Ctrl-C


cdef class Run:
    cdef State state
    cdef Scratch scratch
    cdef CellSet goal
    cdef CellSet avoided
    cdef Py_ssize_t height
    cdef Landmarks landmarks
    cdef bint loose
    cdef Sums columns
    cdef Sums rows
    cdef readonly bint busy
    cdef readonly unsigned long long version
    cdef readonly int result
    cdef readonly tuple walk

    cdef int give_back(self) except -1
    cdef int borrow_memory(self, Terrain terrain) except -1
    cdef void mark_avoided(self, bint on) noexcept
    cdef int read_profile(self, Terrain terrain) except -1
    cdef void aim(self, Py_ssize_t start) noexcept nogil
    cdef void sow(self, Py_ssize_t cell, double cost, int heading) noexcept nogil
    cdef int start_at(self, Terrain terrain, Py_ssize_t cell) except -1
    cdef int check_terrain(self, Terrain terrain) except -1
    cdef int take(self, Terrain terrain, long long count, Recorder* recorder) except -1
