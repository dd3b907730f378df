from ..map.map cimport XY
from ..map.terrain cimport Terrain
from ..map.view cimport View
from ..search.query cimport Query
from ..search.result cimport Result


cdef struct TracedPath:  # the cells of a path, from its start on
    XY* first
    XY* last


cdef class Wavefront:
    cdef Terrain terrain
    cdef Query query
    cdef View view
    cdef Py_ssize_t start
    cdef double max_length  # in straight steps, with room for rounding
    cdef Py_ssize_t most_steps  # on the path, once it is found
    cdef bint busy
    cdef readonly bint has_given_up
    cdef readonly Result result
    cdef public long long earlier_work

    cdef int set_up(self, Terrain terrain, Query query) except -1
    cdef int search(self, Py_ssize_t work) noexcept nogil
    cdef TracedPath trace(self, XY* room) noexcept nogil
    cdef Py_ssize_t reached(self) noexcept
    cdef Result result_for(self, int ending)


cdef enum:  # beside the values of `Ending`
    GIVEN_UP = -1
    OUT_OF_MEMORY = -2
