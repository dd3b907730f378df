# Dijkstra's algorithm (1959), in its plainest form. Short ranges, the repair of a field and a
# crowd's tables use it, and tests/core/test_graph.py holds the faster engines equal to it.
#
#     search = dijkstra_over(view, backward, costs, frontier)
#     relax(&search, source, 0)
#     while (cell := next_cell(&search)) >= 0:
#         expand(&search, cell)

from libc.math cimport INFINITY, fabs

from ..base.array cimport try_reserve
from ..frontier.frontier cimport HEAP, Frontier, clear, pop_heap, push
from ..frontier.heap cimport Entry, entry_for, node_of, priority_of
from ..map.edges cimport Edges, cost_of, is_legal, list_edges, next_candidate
from ..map.view cimport View, leads_on


cdef struct Overwritten:
    Py_ssize_t cell
    double cost


cdef struct Log:  # a growable array
    Overwritten* entries
    Py_ssize_t count
    Py_ssize_t capacity


cdef struct Dijkstra:
    View view
    bint backward
    double* costs  # by cell: the cheapest way so far, or infinity
    Frontier* frontier  # its `out_of_memory` says that the costs are not to be trusted

    # The caller may set these before the first `relax`.
    double max_cost  # a cell just beyond it gets a cost too, which shows that the limit was hit
    double least  # no cost is below this. The heap's priorities cannot be negative
    Log* log  # gets each cost that is overwritten
    double (*weigh)(const void* context, const Edges* edges) noexcept nogil  # in place of its cost
    const void* context


cdef inline Dijkstra dijkstra_over(
    View view, bint backward, double* costs, Frontier* frontier
) noexcept nogil:
    clear(frontier, HEAP)
    return Dijkstra(view, backward, costs, frontier, INFINITY, 0, NULL, NULL, NULL)


cdef inline Py_ssize_t next_cell(Dijkstra* search) noexcept nogil:
    """Take the cheapest cell off the frontier, or give -1. Its cost is now final."""
    cdef Entry entry
    while search.frontier.end:
        entry = search.frontier.entries[0]
        pop_heap(search.frontier)
        if priority_of(entry) <= priority_at(search, node_of(entry)):  # or else it is stale
            return node_of(entry)
    return -1


cdef inline void expand(Dijkstra* search, Py_ssize_t cell) noexcept nogil:
    if not leads_on(search.view, cell):
        return
    cdef Edges edges
    list_edges(&edges, search.view, cell, search.backward)
    cdef double cost_so_far = search.costs[cell], cost
    while next_candidate(&edges):
        if search.costs[edges.neighbor] <= cost_so_far or not is_legal(&edges):
            continue  # no edge costs less than 0, so that one need not be priced
        cost = cost_of(&edges) if search.weigh == NULL else search.weigh(search.context, &edges)
        relax(search, edges.neighbor, cost_so_far + cost)


cdef inline void relax(Dijkstra* search, Py_ssize_t cell, double cost) noexcept nogil:
    if cost < search.costs[cell]:
        overwrite(search, cell, cost)
        if cost <= search.max_cost:
            push(search.frontier, entry_for(cell, priority_at(search, cell), 0))


cdef inline void overwrite(Dijkstra* search, Py_ssize_t cell, double cost) noexcept nogil:
    """Set a cost. If it cannot be logged it stays as it was, so the log can always undo all."""
    cdef Log* log = search.log
    if log != NULL:
        if not try_reserve(&log.entries, &log.capacity, log.count + 1, sizeof(Overwritten)):
            search.frontier.out_of_memory = True
            return
        log.entries[log.count] = Overwritten(cell, search.costs[cell])
        log.count += 1
    search.costs[cell] = cost


cdef inline double priority_at(const Dijkstra* search, Py_ssize_t cell) noexcept nogil:
    return fabs(search.costs[cell] - search.least)  # fabs turns -0 into 0
