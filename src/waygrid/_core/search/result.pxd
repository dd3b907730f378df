from ..map.map cimport XY

cpdef enum Ending:  # all but the first have the names of the public `Status`
    RUNNING
    FOUND
    PARTIAL
    UNREACHABLE
    START_BLOCKED
    GOAL_BLOCKED
    LIMIT


cdef class Result:
    cdef readonly int ending
    cdef readonly str algorithm
    cdef readonly long long expanded
    cdef readonly unsigned long long version
    cdef readonly bytes path
    cdef readonly bytes running_costs

    # For whoever has called `make_room`, to fill those two in.
    cdef Py_ssize_t count
    cdef XY* cells
    cdef double* costs
    cdef double known_cost  # or 0. A batch sets it, as its paths will have left the cache

    cdef int make_room(self, Py_ssize_t count) except -1
    cdef double total_cost(self) noexcept


cdef Result new_result(int ending, str algorithm, long long expanded, unsigned long long version)
