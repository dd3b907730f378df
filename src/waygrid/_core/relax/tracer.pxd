# Reports what became of each successor of a node, for those who watch a search. The search loop is
# compiled once for each kind of tracer, so a search with the silent one pays nothing for tracing.

from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_InternFromString

from ..map.line cimport BLOCK, CORNER, Obstacle


cdef struct Silent:
    char unused


cdef struct Recorder:
    PyObject* events  # a list of (cell, verdict, cost)
    bint out_of_memory


ctypedef fused Tracer:
    Silent
    Recorder


cdef inline void trace(
    Tracer* tracer, Py_ssize_t cell, const char* verdict, double cost
) noexcept nogil:
    """The verdict is "added", or one of the reasons that `Step.skipped` lists."""
    if Tracer is Recorder:
        with gil:
            try:
                (<list>tracer.events).append((cell, PyUnicode_InternFromString(verdict), cost))
            except MemoryError:
                tracer.out_of_memory = True


cdef inline const char* name_of(Obstacle obstacle) noexcept nogil:
    if obstacle == BLOCK:
        return "blocked"
    if obstacle == CORNER:
        return "corner"
    return "wall"
