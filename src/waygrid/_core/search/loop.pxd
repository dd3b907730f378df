from ..relax.state cimport State
from ..relax.tracer cimport Recorder


cdef int search_silently(State* s, long long until, long long max_work) except -1 nogil
cdef int search_recording(State* s, long long until, Recorder* recorder) except -1


cdef inline bint is_plain_jump_search(const State* s) noexcept nogil:
    """Whether it is the commonest search: by jumps, to one cell, on a smooth map as it stands."""
    return s.in_unit_costs and s.heuristic.octile_to_one_cell and s.view.overlay == NULL
