"""Repairs a field's costs after some cells, links or blocks of its map have changed, in time that
follows the number of costs that change. It is the two passes of Ramalingam and Reps (1996).

A cost is *supported* if it is a source's starting cost, or if one step from a cheaper neighbour
still gives it. The first pass erases each cost that the edit has left without support, which may
take the support of others in turn. What remains is the cost of some real path. The second pass is
Dijkstra's algorithm, from the erased cells and those beside the edit.

Both compare sums exactly, so the result has the very bits that a new sweep would give.
"""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..base.array cimport raise_out_of_memory
from ..frontier.frontier cimport QUEUE, Frontier, clear, is_empty, peek, pop, push, release_frontier
from ..frontier.heap cimport entry_for, node_of
from ..graph.dijkstra cimport Dijkstra, Log, dijkstra_over, expand, next_cell, overwrite, relax
from ..map.cell_set cimport index_in
from ..map.edges cimport Edges, cost_of, list_all_edges, list_edges, next_candidate, next_edge
from ..map.editor cimport Editor, is_shared
from ..map.lattice cimport Nearby, nearby_cells, next_nearby
from ..map.map cimport Map
from ..map.move_tables cimport WALKING, has_neighbor_steps, reach_of, z_reach_of
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport checked_view
from ..map.passages cimport Passages, find
from ..map.terrain cimport Terrain
from ..map.view cimport View, is_open, leads_on
from ..relax.rounding cimport with_allowance
from ..search.query cimport Query, Starts, starting_cost
from .store cimport CostArray
from .tight cimport TIGHT_TOLERANCE

cdef enum:
    # A repair that writes more than one cost for this many cells is slower than a new field.
    CELLS_PER_WRITE = 8
    LEAST_WRITES = 256  # on any map, so few take less time than to set up a new field
    # A repair does without the table of neighbourhoods, which takes time for the whole map, until
    # it has written one cost for this many of the map's cells.
    CELLS_PER_WRITE_WITHOUT_TABLE = 1024


@cython.final
@cython.trashcan(True)  # so that freeing a long chain does not overflow the stack
cdef class UndoLog:
    """What one repair has overwritten. A new log is empty, and undoes nothing."""

    cdef public UndoLog next  # that of the repair after it, or None
    cdef dict ground  # the map's costs, by cell
    cdef dict passages  # the cost of each (is_link, from, to), or None if it was not there
    cdef Log costs  # the field's, in order
    cdef Py_ssize_t gained  # how many more cells had a cost afterwards

    def __cinit__(self):
        self.ground, self.passages = {}, {}

    def __dealloc__(self):
        free(self.costs.entries)

    def __len__(self):
        return len(self.ground) + len(self.passages) + self.costs.count


@cython.final
cdef class RepairableCosts:
    """A field's costs, with the map that they are for. `reached` cells have a cost.

    Both are changed by copy on write, as in map/editor.pyx: whoever else holds the array or the
    terrain never sees it change. Only one thread at a time may call the methods.
    """

    cdef Editor editor
    cdef readonly CostArray array
    cdef readonly Py_ssize_t reached
    cdef Query sources  # None until the first repair
    cdef Starts starts  # it points into that

    def __cinit__(self, Terrain terrain not None, CostArray array not None, Py_ssize_t reached):
        if array.size != terrain.size:
            raise ValueError("each cell needs a cost")
        self.editor, self.array, self.reached = Editor(terrain), array, reached

    @property
    def terrain(self):
        return self.editor.terrain

    def copy(self):
        """It takes no time: the two share their memory until one of them is changed."""
        cdef RepairableCosts twin = RepairableCosts(self.editor.terrain, self.array, self.reached)
        twin.sources, twin.starts = self.sources, self.starts
        return twin

    def repair(
        self, Terrain later not None, cells, passages, Query query not None, UndoLog log not None
    ):
        """Copy some cells, links and blocks from a later map, mend the costs, and fill in an empty
        log. `passages` are as a `Follower` lists them.

        Returns False if a new field would be quicker. Then, or if it raises, nothing has changed.
        The query is that of the field, and `can_be_repaired` must allow it.
        """
        cdef bint is_done = False
        if len(log):
            raise ValueError("the log is in use")
        if self.sources is None:
            sources = with_rising_starts(query)
            sources.read_starts(self.editor.terrain, &self.starts)
            self.sources = sources
        self.prepare_to_write()
        try:
            for cell in cells:
                old, new = self.editor.terrain.cost_at(cell), later.cost_at(cell)
                if new != old:
                    log.ground[cell] = old
                    self.set_ground(cell, new)
            for is_link, a, b in passages:
                old = cost_of_passage(self.editor.terrain, is_link, a, b)
                new = cost_of_passage(later, is_link, a, b)
                if new != old:
                    log.passages[is_link, a, b] = old
                    self.editor.set_passage(is_link, a, b, new, False)
            is_done = Repair(self, query, log).run()
            self.reached += log.gained
        finally:
            if not is_done:
                self.undo(log)
                log.ground.clear()
                log.passages.clear()
                log.costs.count = 0
        return is_done

    def undo(self, UndoLog log not None):
        """Take back a repair of these costs, or of their original. Later ones must go first."""
        cdef Py_ssize_t i
        if log.costs.count:
            self.prepare_to_write()
        for i in reversed(range(log.costs.count)):
            self.editor.terrain.check(log.costs.entries[i].cell)
            self.array.costs[log.costs.entries[i].cell] = log.costs.entries[i].cost
        for cell, cost in log.ground.items():
            self.set_ground(cell, cost)
        for (is_link, a, b), cost in reversed(log.passages.items()):  # so that there is room
            self.editor.set_passage(is_link, a, b, cost, False)
        self.reached -= log.gained

    cdef int set_ground(self, Py_ssize_t cell, double cost) except -1:
        cdef Py_ssize_t width = self.editor.terrain.map.width
        self.editor.set_cell(cell % width, cell // width, cost)
        return 0

    cdef int prepare_to_write(self) except -1:
        cdef CostArray twin
        if is_shared(<PyObject*>self.array):
            twin = CostArray(self.array.size)
            memcpy(twin.costs, self.array.costs, twin.size * sizeof(double))
            self.array = twin
        return 0


cdef object cost_of_passage(Terrain terrain, bint is_link, Py_ssize_t a, Py_ssize_t b):
    """None if there is no such link or block."""
    cdef const Passages* table = &terrain.map.links if is_link else &terrain.map.blocks
    terrain.check(a)
    cdef uint32_t entry = find(table, a, b)
    return table.entries[entry].cost if entry else None


cdef Query with_rising_starts(Query query):
    """Its starts in rising order, so that the starting cost of a cell can be looked up."""
    cells, costs = query.start, query.start_costs
    if not isinstance(cells, int) and not (cells[1:] > cells[: len(cells) - 1]).all():
        if costs is not None:  # where a cell is repeated, its least cost must come first
            order = costs.argsort()
            cells, costs = cells[order], costs[order]
        order = cells.argsort(kind="stable")
        cells, costs = cells[order], None if costs is None else costs[order]
    query = Query(cells, query.goals, query.requested)
    query.start_costs = costs
    return query


@cython.final
@cython.internal
cdef class Repair:
    """The two passes. `terrain` is the map after the edit, and the log has what was edited."""

    cdef Terrain terrain
    cdef Starts starts
    cdef UndoLog undo
    cdef Dijkstra search
    cdef Frontier suspects  # a queue of the cells whose support has to be checked
    cdef Frontier frontier

    def __cinit__(self, RepairableCosts field, Query query, UndoLog log):
        self.terrain, self.starts, self.undo = field.editor.terrain, field.starts, log
        cdef View view = checked_view(self.terrain, query.overlay)
        self.search = dijkstra_over(view, query.backward, field.array.costs, &self.frontier)
        self.search.max_cost = with_allowance(query.max_cost)
        self.search.least, self.search.log = self.starts.least, &log.costs
        clear(&self.suspects, QUEUE)

    def __dealloc__(self):
        release_frontier(&self.suspects)
        release_frontier(&self.frontier)

    cdef bint run(self) except -1:
        """Returns False, with the costs half done, if it would take too many writes."""
        cdef Py_ssize_t most_writes = max(self.terrain.size // CELLS_PER_WRITE, LEAST_WRITES)
        cdef Py_ssize_t cell, i
        for cell in self.undo.ground:
            self.suspect_all_round(cell)
        for is_link, a, b in self.undo.passages:
            for cell in (a, b):
                if is_link:
                    push(&self.suspects, entry_for(cell, 0, 0))
                else:  # it also bars the diagonal steps that pass it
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
        self.may_write(most_writes)  # in case memory ran out at the very end
        self.apply_limit(erased)
        return True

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
        if not has_neighbor_steps(&self.terrain.map.rules):
            self.suspect_within_reach(cell)

    cdef void suspect_within_reach(self, Py_ssize_t cell) noexcept:
        """The ends of a step that crosses a cell need not be a step away from that cell."""
        cdef const Map* map = &self.terrain.map
        cdef Nearby nearby = nearby_cells(map, cell, reach_of(&map.rules), z_reach_of(&map.rules))
        while (cell := next_nearby(map, &nearby)) >= 0:
            push(&self.suspects, entry_for(cell, 0, 0))

    cdef void erase_if_unsupported(self, Py_ssize_t cell) noexcept:
        cdef double cost = self.search.costs[cell], other, slack
        if cost == INFINITY or self.best_offer(cell, cost) <= cost:
            return
        overwrite(&self.search, cell, INFINITY)
        if not leads_on(self.search.view, cell):  # a new wall's neighbours are suspects already
            if self.terrain.map.rules.motion == WALKING:  # but the edit may be above or below it
                self.suspect_all_round(cell)
            return
        cdef Edges edges
        list_edges(&edges, self.search.view, cell, self.search.backward)
        while next_edge(&edges):
            # Costs from the search loop may be a few bits from these sums.
            other = self.search.costs[edges.neighbor]
            slack = 2 * TIGHT_TOLERANCE * (fabs(other) + self.starts.largest)
            if other < INFINITY and cost + cost_of(&edges) <= other + slack:
                push(&self.suspects, entry_for(edges.neighbor, 0, 0))

    cdef double best_offer(self, Py_ssize_t cell, double below) noexcept:
        """The least cost that a cell has as a source, or by a step from a neighbour whose cost is
        below a bound. That bound keeps free cells from supporting each other in a circle."""
        if not is_open(self.search.view, cell):
            return INFINITY
        cdef Py_ssize_t source = index_in(self.starts.cells, self.starts.count, cell)
        cdef double best = INFINITY if source < 0 else starting_cost(&self.starts, source), other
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
        self.undo.gained = -erased
        for i in range(erased, self.search.log.count):
            if self.search.log.entries[i].cost == INFINITY:  # once for each cell that had no cost
                cell = self.search.log.entries[i].cell
                if self.search.costs[cell] > self.search.max_cost:
                    self.search.costs[cell] = INFINITY
                else:
                    self.undo.gained += 1
