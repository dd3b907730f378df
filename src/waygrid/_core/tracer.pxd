# Tells what became of each neighbour. The loop is compiled once for each kind of tracer,
# so a search with the silent one holds no trace of tracing.

from cpython.object cimport PyObject

cdef enum Outcome:
    ADDED
    WALL
    CORNER
    CHEAPER  # the cell already has a cheaper way
    AS_CHEAP
    REACHED  # the cell already has a way, in a search that does not compare costs
    OVER_MAX_COST
    BLOCKED


cdef struct Silent:
    char unused


cdef struct Recorder:
    PyObject* events  # a list of (cell, outcome, cost)
    bint out_of_memory


ctypedef fused Tracer:
    Silent
    Recorder


cdef inline void note(Tracer* tracer, Py_ssize_t cell, Outcome outcome, double cost) noexcept nogil:
    if Tracer is Recorder:
        with gil:
            try:
                (<list>tracer.events).append((cell, <int>outcome, cost))
            except MemoryError:
                tracer.out_of_memory = True
