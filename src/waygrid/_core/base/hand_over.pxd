# When one engine hands over to the next. _planning/algorithms.py says which ones a query may use.
#
# There is one rule. A query begins with the engine that has the least to set up. Each engine counts
# its own work, and hands over once that passes its budget: a fixed part, and a part for each cell
# of progress. Every engine is exact, so these numbers decide only speed and ties. The work is
# counted and never timed, so that the same question always gets the same route.

from libc.math cimport INFINITY


cdef struct Budget:
    double fixed
    double per_cell


cdef inline bint is_spent(Budget budget, double work, double cells) noexcept nogil:
    return work > budget.fixed + budget.per_cell * cells


# From the search loop to sweeps or, on hexagons, to a wavefront, in expansions. Both start afresh.
# In a volume, A* is then joined by a search from the other end.
cdef enum:
    ASTAR_EXPANSIONS = 128
    JPSW_EXPANSIONS = 1024

# From jumps to a wavefront, where that will pay. Until then they are as quick, and a batch runs
# them without the GIL.
cdef enum:
    BEFORE_WAVEFRONT = 64

# From plain Dijkstra to a wavefront or sweeps, in the steps that `max_cost` can pay for. That is
# known beforehand.
cdef enum:
    SHORT_RANGE_STEPS = 8

# From the heap to buckets, and from buckets to strips, in the entries that wait.
cdef enum:
    SMALL_HEAP = 24
    WIDE_FRONTIER = 600
    LONG_SEARCH = 20000  # expansions; before this, strips could waste more than they save


cdef inline Budget budget_for_buckets(bint in_rounds) noexcept nogil:
    """From buckets back to the heap, in nodes reopened for each that was expanded."""
    return Budget(1024, 0.75 if in_rounds else 0.25)


cdef enum:  # what the search loop takes for a cell, in the time to relax one row of 4 moves
    WORK_WITH_BUCKETS = 4
    WORK_WITHOUT_BUCKETS = 12  # where it needs the heap, or lists the edges
    WORK_ON_SLOPES = 32  # where each edge needs its slope worked out too


cdef inline Budget budget_for_sweeps(Py_ssize_t open_cells, int loop_work) noexcept nogil:
    """From sweeps back to the loop, in rows relaxed: what the loop would have taken. The first
    blocks reach few cells for their work, so they have a head start."""
    return Budget(4000 + open_cells // 16, loop_work)


cdef inline Budget budget_for_cubes(Py_ssize_t cells, bint is_uniform) noexcept nogil:
    """From the sweeps of a volume back to the loop, in planes relaxed. The loop is several times
    quicker on uniform ground."""
    return Budget(4000 + cells // 64, 1 if is_uniform else 3)


cdef inline Budget budget_for_waves() noexcept nogil:
    """From a wavefront back to the loop, in cells with no wall beside them for each that it has
    taken. The route has then left the narrow part of the map."""
    return Budget(1024, 0.9)


cdef inline Budget no_budget() noexcept nogil:
    """For an engine that was asked for by name."""
    return Budget(INFINITY, 0)
