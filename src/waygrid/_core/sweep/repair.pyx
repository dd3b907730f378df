"""Repairs a field's costs after some cells of its map have changed, in time that follows the
number of costs that change. The method is that of Ramalingam and Reps (1996), in two passes.

A cost is *supported* if it is a source's starting cost, or if one step from a cheaper neighbour
still gives it. The first pass erases each cost that the edit has left without support, which may
take the support of others in turn. What remains is the cost of some real path. The second pass is
Dijkstra's algorithm, from the erased cells and those beside the edit.

Both compare sums exactly, so the result has the very bits that a new sweep would give.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport raise_out_of_memory
from ..frontier.frontier cimport QUEUE, Frontier, clear, is_empty, peek, pop, push, release_frontier
from ..frontier.heap cimport entry_for, node_of
from ..graph.dijkstra cimport Dijkstra, Log, dijkstra_over, expand, next_cell, overwrite, relax
from ..map.cell_set cimport Cells, position_in
from ..map.edges cimport Edges, cost_of, list_all_edges, list_edges, next_candidate, next_edge
from ..map.editor cimport is_shared
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, leads_on
from ..relax.rounding cimport with_allowance
from ..search.query cimport Query
from .store cimport CostArray
from .tight cimport TIGHT_TOLERANCE

cdef enum:
    # A repair does without the table of neighbourhoods, which takes time for the whole map, until
    # it has written one cost for this many of the map's cells.
    CELLS_PER_WRITE_WITHOUT_TABLE = 1024


@cython.final
cdef class UndoLog:
    """The costs that one repair has overwritten, in order."""

    cdef Log log
    cdef Py_ssize_t size  # of the map

    def __dealloc__(self):
        free(self.log.entries)

    @property
    def count(self):
        return self.log.count


@cython.final
cdef class CostEditor:
    """Holds a field's costs, and changes them by copy on write, as map/editor.pyx does a map:
    whoever else holds the array never sees it change."""

    cdef readonly CostArray array

    def __cinit__(self, CostArray array not None):
        self.array = array

    def undo(self, UndoLog repair not None):
        """Take back a repair. Any later ones must have been taken back."""
        cdef const Log* log = &repair.log
        cdef Py_ssize_t i
        if log.count and repair.size != self.array.size:
            raise ValueError("the log belongs to a map of another size")
        self.prepare_to_write()
        for i in reversed(range(log.count)):
            self.array.costs[log.entries[i].cell] = log.entries[i].cost

    cdef int prepare_to_write(self) except -1:
        cdef CostArray twin
        if is_shared(<PyObject*>self.array):
            twin = CostArray(self.array.size)
            memcpy(twin.costs, self.array.costs, twin.size * sizeof(double))
            self.array = twin
        return 0


@cython.final
cdef class Sources:
    """A field's sources in rising order, with their starting costs or None. Where a cell is
    repeated, its least cost must come first."""

    cdef const uint32_t[::1] sorted
    cdef const double[::1] costs
    cdef Cells cells
    cdef double least  # or 0, if that is less
    cdef double largest  # in size

    def __cinit__(self, const uint32_t[::1] cells not None, const double[::1] costs):
        cdef Py_ssize_t i
        if costs is not None and len(costs) != len(cells):
            raise ValueError("each source needs a cost")
        self.sorted, self.costs = cells, costs
        self.cells.sorted, self.cells.count = <uint32_t*>&cells[0], len(cells)
        for i in range(0 if costs is None else len(costs)):
            self.least, self.largest = min(self.least, costs[i]), max(self.largest, fabs(costs[i]))

    cdef inline double cost_at(self, Py_ssize_t cell) noexcept:
        cdef Py_ssize_t at = position_in(&self.cells, cell)
        if at == self.cells.count or self.cells.sorted[at] != cell:
            return INFINITY
        return 0 if self.costs is None else self.costs[at] + 0.0


@cython.final
cdef class Repair:
    """One repair. `terrain` is the map after the edit, and its rule must be one that sweeps take.

    `gained` is how many more cells have a cost afterwards, which may be a negative number.
    """

    cdef Terrain terrain
    cdef Query query
    cdef Sources sources
    cdef UndoLog undo
    cdef Dijkstra search
    cdef Frontier suspects  # a queue of the cells whose support has to be checked
    cdef Frontier frontier
    cdef readonly Py_ssize_t gained

    def __cinit__(
        self,
        Terrain terrain not None,
        Query query not None,
        Sources sources not None,
        UndoLog log not None,
    ):
        query.check_fits(terrain)
        if log.count:
            raise ValueError("the log is in use")
        self.terrain, self.query, self.sources, self.undo = terrain, query, sources, log
        self.search = dijkstra_over(
            view_through(&terrain.map, query.overlay), query.backward, NULL, &self.frontier
        )
        self.search.max_cost, self.search.least = with_allowance(query.max_cost), sources.least
        self.search.log, log.size = &log.log, terrain.size
        clear(&self.suspects, QUEUE)

    def __dealloc__(self):
        release_frontier(&self.suspects)
        release_frontier(&self.frontier)

    def run(self, CostEditor editor not None, changed, Py_ssize_t most_writes):
        """Repair the costs for a change at these cells. Returns False, with the costs half done,
        if that would take more than so many writes."""
        cdef Py_ssize_t cell, i
        if editor.array.size != self.terrain.size:
            raise ValueError("each cell needs a cost")
        editor.prepare_to_write()
        self.search.costs = editor.array.costs
        for cell in changed:
            self.terrain.check(cell)
            self.suspect_all_round(cell)
        cdef Py_ssize_t beside_edit = self.suspects.end

        while not is_empty(&self.suspects):
            if not self.may_write(most_writes // 2):  # each erased cost has yet to be written again
                return False
            cell = peek(&self.suspects)
            pop(&self.suspects)
            self.erase_if_unsupported(cell)
        cdef Py_ssize_t erased = self.search.log.count

        for i in range(erased):
            self.reopen(self.search.log.entries[i].cell)
        for i in range(beside_edit):
            self.reopen(node_of(self.suspects.entries[i]))
        while (cell := next_cell(&self.search)) >= 0:
            if not self.may_write(most_writes):
                return False
            expand(&self.search, cell)
        self.apply_limit(erased)
        return self.may_write(PY_SSIZE_T_MAX)

    cdef int may_write(self, Py_ssize_t most_writes) except -1:
        cdef Py_ssize_t written = self.search.log.count
        if self.suspects.out_of_memory or self.frontier.out_of_memory:
            raise_out_of_memory()
        if self.terrain.map.neighborhoods == NULL:
            if written >= self.terrain.size // CELLS_PER_WRITE_WITHOUT_TABLE:
                require_neighborhoods(self.terrain)
        return written <= most_writes

    cdef void suspect_all_round(self, Py_ssize_t cell) noexcept:
        """Queue both ends of each edge that enters the cell, leaves it or passes its corner."""
        cdef Edges edges
        cdef int backward
        push(&self.suspects, entry_for(cell, 0, 0))
        for backward in range(1 + (self.terrain.map.reversed_links.count > 0)):
            list_all_edges(&edges, self.search.view, cell, backward)
            while next_candidate(&edges):
                push(&self.suspects, entry_for(edges.neighbor, 0, 0))

    cdef void erase_if_unsupported(self, Py_ssize_t cell) noexcept:
        cdef double cost = self.search.costs[cell], other, slack
        if cost == INFINITY or self.best_offer(cell, cost) <= cost:
            return
        overwrite(&self.search, cell, INFINITY)
        if not leads_on(self.search.view, cell):  # a new wall's neighbours are suspects already
            return
        cdef Edges edges
        list_edges(&edges, self.search.view, cell, self.search.backward)
        while next_edge(&edges):
            # Costs from the search loop may be a few bits from these sums.
            other = self.search.costs[edges.neighbor]
            slack = 2 * TIGHT_TOLERANCE * (fabs(other) + self.sources.largest)
            if other < INFINITY and cost + cost_of(&edges) <= other + slack:
                push(&self.suspects, entry_for(edges.neighbor, 0, 0))

    cdef double best_offer(self, Py_ssize_t cell, double below) noexcept:
        """The least cost that a cell has as a source, or by a step from a neighbour whose cost is
        below a bound. That bound keeps free cells from supporting each other in a circle."""
        if not is_open(self.search.view, cell):
            return INFINITY
        cdef double best = self.sources.cost_at(cell), other
        cdef Edges edges
        list_edges(&edges, self.search.view, cell, not self.search.backward)
        while next_edge(&edges):
            other = self.search.costs[edges.neighbor]
            if other < below and leads_on(self.search.view, edges.neighbor):
                best = min(best, other + cost_of(&edges))
        return best

    cdef inline void reopen(self, Py_ssize_t cell) noexcept:
        relax(&self.search, cell, self.best_offer(cell, INFINITY))

    cdef void apply_limit(self, Py_ssize_t erased) noexcept:
        """Drop the costs that are above `max_cost`, and count the cells that were gained. The
        log's first entries are those that were erased."""
        cdef Py_ssize_t i, cell
        self.gained = -erased
        for i in range(erased, self.search.log.count):
            if self.search.log.entries[i].cost == INFINITY:  # once for each cell that had no cost
                cell = self.search.log.entries[i].cell
                if self.search.costs[cell] > self.search.max_cost:
                    self.search.costs[cell] = INFINITY
                else:
                    self.gained += 1
