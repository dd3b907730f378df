from .cell_set cimport CellSet
from .scratch cimport Scratch
from .state cimport State
from .terrain cimport Terrain
from .tracer cimport Recorder


cdef class Run:
    cdef State state
    cdef Scratch scratch
    cdef CellSet goal
    cdef readonly bint busy
    cdef readonly unsigned long long version
    cdef readonly int result
    cdef readonly tuple walk

    cdef int measure(self, Terrain terrain, double max_cost) except -1
    cdef int take(self, Terrain terrain, long long count, Recorder* recorder) except -1
