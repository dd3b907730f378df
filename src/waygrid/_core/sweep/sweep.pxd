cimport cython
from cpython.pythread cimport PyThread_type_lock

from ..base.hand_over cimport Budget
from ..heuristic.heuristic cimport Heuristic
from ..heuristic.landmarks cimport Landmarks
from ..map.cell_set cimport CellSet
from .store cimport CostStore

cpdef enum Progress:
    UNFINISHED
    FINISHED
    TOO_SLOW  # the budget is spent, so the search loop would be faster


@cython.final
cdef class Sweep(CostStore):
    # These own what the heuristic points at.
    cdef CellSet goals
    cdef Landmarks landmarks

    cdef Heuristic heuristic
    cdef double floor  # the least starting cost
    cdef double best  # the cost of the cheapest goal so far
    cdef bint settles_ties
    cdef bint has_passages
    cdef Budget budget
    cdef PyThread_type_lock lock  # guards the queue; NULL while there is one thread
    cdef int busy_count  # of blocks
    cdef readonly long long visits
    cdef readonly long long work_done
