from .state cimport State
from .tracer cimport Recorder

cdef enum Result:
    RUNNING
    FOUND
    EXHAUSTED
    LIMIT


cdef int run_silently(State* s, long long until, long long max_work) except -1 nogil
cdef int run_recording(State* s, long long until, Recorder* recorder) except -1
