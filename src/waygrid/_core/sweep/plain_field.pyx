"""Works out a whole field by plain Dijkstra, for sources with negative starting costs.

The search loop would need those raised to 0 and lowered again, which changes the last bits of the
sums. A repair would then break ties differently from a new field.
"""

from cpython.exc cimport PyErr_CheckSignals

from ..base.array cimport raise_out_of_memory
from ..graph.dijkstra cimport Dijkstra, dijkstra_over, expand, next_cell, relax
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport is_open
from ..search.query cimport Query, Starts, starting_cost
from .store cimport CostStore

cdef enum:
    CELLS_PER_SLICE = 1 << 16  # between checks for Ctrl-C


def search_plainly(Terrain terrain not None, Query query not None):
    """Return the `CostStore` of a query with no goal. Its `apply_limit` counts the cells."""
    cdef Starts starts
    cdef Py_ssize_t cell = 0, i, _count
    query.read_starts(terrain, &starts)
    require_neighborhoods(terrain)
    cdef CostStore store = CostStore.__new__(CostStore, terrain, query)
    store.fill_rest()
    cdef Dijkstra search = dijkstra_over(
        store.field.view, query.backward, store.field.costs, &store.memory.frontier
    )
    search.max_cost, search.least = store.max_cost, starts.least
    for i in range(starts.count):
        if is_open(search.view, starts.cells[i]):
            relax(&search, starts.cells[i], starting_cost(&starts, i))
    while cell >= 0:
        PyErr_CheckSignals()
        with nogil:
            for _count in range(CELLS_PER_SLICE):
                if (cell := next_cell(&search)) < 0:
                    break
                expand(&search, cell)
    if search.frontier.out_of_memory:
        raise_out_of_memory()
    return store
