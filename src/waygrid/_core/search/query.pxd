cimport cython
from libc.stdint cimport uint32_t

from ..map.cell_set cimport CellSet
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from .result cimport Result

cpdef enum:
    ANY_HEADING = -1


cdef struct Starts:  # it points into a query, and holds until that is changed
    const uint32_t* cells
    const double* costs  # NULL if all are 0
    Py_ssize_t count
    double least  # of the costs, or 0 if that is less
    double largest  # in size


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
    cdef public bint backward
    cdef public bint is_watched
    cdef public object rounds

    cdef public CellSet targets
    cdef public Py_ssize_t within
    cdef public Py_ssize_t at_least
    cdef public tuple via
    cdef public bint best_order
    cdef public bint ends_at_stop
    cdef public Py_ssize_t snap
    cdef public bint closest

    cdef uint32_t only_start  # for `Starts` to point at

    cdef int read_starts(self, Terrain terrain, Starts* starts) except -1
    cdef int check_fits(self, Terrain terrain) except -1
    cdef int heading_bits(self, Terrain terrain) noexcept
    cpdef Result refusal(self, Terrain terrain)
    cpdef bint may_reorder(self) noexcept
    cdef int preference(self) noexcept


cdef inline double starting_cost(const Starts* starts, Py_ssize_t i) noexcept nogil:
    return 0 if starts.costs == NULL else starts.costs[i] + 0.0  # the sum turns -0 into 0
