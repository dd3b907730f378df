cimport cython

from ..map.cell_set cimport CellSet
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from .result cimport Result

cpdef enum:
    ANY_HEADING = -1


@cython.final
cdef class Query:
    cdef public object start
    cdef public object start_costs
    cdef public CellSet goals
    cdef public str requested
    cdef public str algorithm
    cdef public double max_cost
    cdef public long long max_expanded
    cdef public Overlay overlay
    cdef public double turn_cost
    cdef public int heading
    cdef public int prefer
    cdef public bint forward
    cdef public bint backward
    cdef public bint is_watched

    cdef public CellSet targets
    cdef public Py_ssize_t within
    cdef public Py_ssize_t at_least
    cdef public tuple via
    cdef public Py_ssize_t snap
    cdef public bint closest

    cdef int check_fits(self, Terrain terrain) except -1
    cdef int heading_bits(self, Terrain terrain) noexcept
    cpdef Result refusal(self, Terrain terrain)
    cdef bint may_reorder(self) noexcept
    cdef int preference(self) noexcept
