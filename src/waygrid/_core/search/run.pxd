cimport cython
from libc.stdint cimport uint32_t

from ..base.owner cimport Pooled
from ..heuristic.landmarks cimport Landmarks
from ..map.cell_set cimport CellSet
from ..map.overlay cimport Overlay
from ..map.terrain cimport Terrain
from ..relax.state cimport State, is_reached
from ..relax.tracer cimport Recorder
from .query cimport Query
from .result cimport Result

cdef enum:
    WORK_PER_SLICE = 1 << 18  # some tens of milliseconds between checks for Ctrl-C
    WORK_WITH_GIL = 128  # a few microseconds, for which no other thread is worth waking


@cython.final
cdef class Run:
    cdef State state
    cdef str algorithm
    cdef bint may_reorder
    cdef int prefer
    # These own what the state points at.
    cdef Pooled memory
    cdef CellSet goals
    cdef Overlay overlay
    cdef Landmarks landmarks
    cdef object heuristic_memory
    cdef object expander_memory

    cdef readonly bint busy
    cdef readonly unsigned long long version
    cdef readonly Result result

    cdef int configure(self, Terrain terrain, Query query) except -1
    cdef int borrow_memory(self, Terrain terrain) except -1
    cdef int add_sources(self, Terrain terrain, Query query) except -1
    cdef int check_terrain(self, Terrain terrain) except -1
    cdef int run(self, Terrain terrain, long long count, Recorder* recorder) except -1
    cdef Result result_for(self, int ending)


cdef inline bint has_generations_left(uint32_t next_generation) noexcept nogil:
    """Generations must not wrap round, so a search begins only in the lower half of them."""
    return next_generation < (<uint32_t>1 << 31)


cdef inline Py_ssize_t next_reached(const State* s, Py_ssize_t* place) noexcept nogil:
    """List the nodes of a field, from a `place` of 0 until this gives -1. Some may repeat."""
    cdef Py_ssize_t count = s.next_generation - s.first_generation
    cdef bint is_listed = count <= s.reached_capacity
    while place[0] < (count if is_listed else s.policy.rows * s.policy.nodes_per_row):
        place[0] += 1
        if is_listed or is_reached(s, place[0] - 1):
            return s.reached[place[0] - 1] if is_listed else place[0] - 1
    return -1
