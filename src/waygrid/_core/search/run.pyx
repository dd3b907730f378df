"""One search as an object that can pause: it sets the loop up for a query, and runs it in slices.

The loop runs without the GIL for a bounded amount of work, and then returns here to check for
Ctrl-C. Pausing is the same return. A first, short slice keeps the GIL throughout.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.limits cimport LLONG_MAX

from ..base.memory cimport uninitialized
from ..frontier.buckets cimport MAX_STRIPS, head_count
from ..frontier.frontier cimport Frontier, release_frontier
from ..heuristic.distance cimport distance_to
from ..heuristic.heuristic cimport NEAR, aim_heuristic
from ..heuristic.line_bounds cimport read_line_bounds
from ..map.jump_maps cimport jump_maps_of
from ..map.map cimport position
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..relax.node cimport MAX_NODES, Node
from ..relax.node_pool cimport NodePool, allocate_pool
from ..relax.relax cimport look_ahead
from ..relax.rounding cimport REAL_GAIN
from ..relax.state cimport CHEAPEST, MOST_PROMISING, NEAREST, NEWEST, OLDEST, cell_of, heading_of
from .loop cimport search_recording, search_silently
from .path cimport path_length, write_path
from .query cimport Starts, starting_cost
from .result cimport FOUND, RUNNING, new_result
from .setup cimport add_source, reset, set_prices

# "field" and "tree" are Dijkstra with no goal: for the costs alone, and for the parents too.
cdef dict ORDERS = {
    "bfs": OLDEST,
    "dfs": NEWEST,
    "greedy": NEAREST,
    "dijkstra": CHEAPEST,
    "field": CHEAPEST,
    "tree": CHEAPEST,
    "astar": MOST_PROMISING,
    "jps": MOST_PROMISING,
    "jpsw": MOST_PROMISING,
    "sweep": MOST_PROMISING,
    "wavefront": MOST_PROMISING,
}


@cython.internal
cdef class SearchMemory(Pooled):
    """The arrays of one search, which the next uses again without clearing them. That works because
    of the generation numbers: see relax/node.pxd."""

    cdef Py_ssize_t size  # in nodes; 0 until its first search
    cdef uint32_t next_generation
    cdef Frontier frontier  # for its arrays

    # These are NULL until a search needs them.
    cdef Node* nodes
    cdef uint32_t* steps
    cdef uint32_t* reached
    cdef NodePool pool

    def __cinit__(self, terrain):
        self.frontier.buckets.heads = <uint32_t*>uninitialized(
            head_count(MAX_STRIPS), sizeof(uint32_t)
        )
        self.next_generation = 1

    def __dealloc__(self):
        release_frontier(&self.frontier)


@cython.final
@cython.no_gc_clear
@cython.freelist(4)
cdef class Run:
    """A paused run does not hold its terrain, as that would make the next edit copy it. Each
    call passes the terrain in. `result` is None until the search has ended."""

    def __cinit__(self, Terrain terrain not None, Query query not None):
        self.configure(terrain, query)
        self.borrow_memory(terrain)
        self.add_sources(terrain, query)

    def __dealloc__(self):
        cdef SearchMemory memory = <SearchMemory>self.memory
        if memory is not None:  # the search may have moved the frontier's arrays, as they grew
            memory.frontier = self.state.frontier
            memory.next_generation = self.state.next_generation
            memory.give_back()

    cdef int configure(self, Terrain terrain, Query query) except -1:
        cdef State* s = &self.state
        query.check_fits(terrain)
        require_neighborhoods(terrain)
        self.version, self.algorithm, self.goals = terrain.version, query.algorithm, query.goals
        self.overlay, self.may_reorder = query.overlay, query.may_reorder()
        self.prefer = query.preference()
        s.view, s.goals = view_through(&terrain.map, self.overlay), &self.goals.cells
        s.costs = terrain.map.costs
        if self.overlay is not None and self.overlay.penalizes_all:
            s.costs = s.view.raised_costs
        self.heuristic_memory = aim_heuristic(&s.heuristic, terrain, s.goals)

        s.order, s.max_expanded = ORDERS[query.algorithm], query.max_expanded
        s.backward, s.turn_cost = query.backward, query.turn_cost
        s.heading_bits = query.heading_bits(terrain)
        if terrain.size > MAX_NODES >> s.heading_bits:
            raise ValueError("too many nodes")
        if query.algorithm in ("jps", "jpsw"):
            if s.turn_cost or not terrain.map.rules.plain:
                raise ValueError("jumps need plain moves")
            s.jump_maps = jump_maps_of(terrain)
            if self.overlay is not None:
                s.extra_halts = self.overlay.extra_halts(&terrain.map)
        if s.order == MOST_PROMISING:
            self.landmarks = landmarks_for(terrain, query, s.jump_maps != NULL)
            s.fewest_steps = terrain.map.cost_range.cheapest == 0
            s.prunes = self.may_reorder and self.goals.cells.count and not s.fewest_steps
            s.prunes &= min(terrain.map.width, terrain.map.rules.floor_rows) >= 3
        set_prices(s, query.max_cost, self.overlay is None or self.overlay.only_avoids)

        if s.order == CHEAPEST and query.algorithm != "dijkstra":
            # With no heuristic, broken ties do no harm, so the costs can be exact to the last bit.
            s.lengths, s.reopen_below = terrain.map.lengths.exact, 1
            s.reached_capacity = terrain.size // 32 + 1024  # a small field is read from this list
            if query.algorithm == "tree" and terrain.map.cost_range.cheapest == 0:
                s.order, s.fewest_steps = MOST_PROMISING, True  # A* with a heuristic of 0
                s.reopen_below = REAL_GAIN
        return 0

    cdef int borrow_memory(self, Terrain terrain) except -1:
        """Point the state at the arrays that its settings call for."""
        cdef State* s = &self.state
        cdef Py_ssize_t size = terrain.size << s.heading_bits
        cdef SearchMemory memory = terrain.borrow(SearchMemory)
        while 0 < memory.size < size or not has_generations_left(memory.next_generation):
            memory = terrain.borrow(SearchMemory)  # a new one has no large array yet
        memory.size = size = memory.size or size
        if s.fewest_steps and memory.steps == NULL:
            memory.steps = <uint32_t*>memory.empty(size, sizeof(uint32_t))
        if s.reached_capacity and memory.reached == NULL:
            memory.reached = <uint32_t*>memory.empty(s.reached_capacity, sizeof(uint32_t))
        if s.in_unit_costs:
            if memory.pool.nodes == NULL:
                allocate_pool(&memory.pool, memory, size)
            s.pool, s.nodes = memory.pool, memory.pool.nodes
        else:
            if memory.nodes == NULL:
                memory.nodes = <Node*>memory.zeros(size, sizeof(Node))
            s.nodes = memory.nodes
        s.steps, s.reached, s.frontier = memory.steps, memory.reached, memory.frontier
        s.first_generation = s.next_generation = memory.next_generation
        self.memory = memory
        return 0

    cdef int add_sources(self, Terrain terrain, Query query) except -1:
        cdef State* s = &self.state
        cdef Starts starts
        query.read_starts(terrain, &starts)
        if query.heading >= terrain.map.rules.count:
            raise ValueError("no such heading")
        cdef Py_ssize_t first = starts.cells[0] if starts.count else 0, x, y, i
        x, y = position(s.view.map, first)
        # The bounds may have to be brought up to date, which a short search should not wait for.
        if s.order == MOST_PROMISING and not s.in_unit_costs:
            if distance_to(s.view.map, &s.goals.cover, x, y) > NEAR:
                read_line_bounds(terrain, &s.heuristic.columns, &s.heuristic.rows)
        reset(s, first, self.landmarks, self.may_reorder)
        if query.rounds is not None:
            self.expander_memory = query.rounds.take_over(self, terrain, query)
            return 0
        for i in range(starts.count):
            add_source(s, starts.cells[i], starting_cost(&starts, i), query.heading)
        return 0

    def advance(self, Terrain terrain not None, long long count):
        """Expand up to `count` nodes. Returns the result, or None if the search has not ended."""
        self.run(terrain, count, NULL)
        return self.result

    def finish(self, Terrain terrain not None):
        """Search to the end, and return the result."""
        self.run(terrain, LLONG_MAX, NULL)
        return self.result

    def trace(self, Terrain terrain not None):
        """Expand one cell. Returns it, its cost, and a (cell, verdict, cost) for each of its
        successors; or None if the search had no cell to expand."""
        cdef list events = []
        cdef Recorder recorder = Recorder(<PyObject*>events, False)
        cdef State* s = &self.state
        cdef long long before = s.expanded
        self.run(terrain, 1, &recorder)
        if recorder.out_of_memory:
            raise MemoryError("no memory for the trace")
        if s.expanded == before:
            return None
        events = [(cell, verdict, cost * s.cost_unit) for cell, verdict, cost in events]
        return cell_of(s, s.last_expanded), s.nodes[s.last_expanded].cost * s.cost_unit, events

    cdef int run(self, Terrain terrain, long long count, Recorder* recorder) except -1:
        self.check_terrain(terrain)
        cdef State* s = &self.state
        cdef long long until = s.expanded + min(max(count, 0), LLONG_MAX - s.expanded)
        cdef int ending
        cdef bint is_first_slice = True
        self.busy = True
        try:
            while self.result is None:
                if recorder != NULL:
                    ending = search_recording(s, until, recorder)
                elif is_first_slice:
                    ending, is_first_slice = search_silently(s, until, WORK_WITH_GIL), False
                elif s.goals.function != NULL:  # it would need the GIL back for every cell
                    ending = search_silently(s, until, WORK_PER_SLICE)
                else:
                    with nogil:
                        ending = search_silently(s, until, WORK_PER_SLICE)
                if s.frontier.out_of_memory:
                    raise MemoryError("no memory for the search's frontier")
                if ending != RUNNING:
                    self.result = self.result_for(ending)
                elif s.expanded == until:
                    break
                else:
                    PyErr_CheckSignals()
        finally:
            self.busy = False
        return 0

    cdef Result result_for(self, int ending):
        cdef Result result = new_result(ending, self.algorithm, self.state.expanded, self.version)
        if ending == FOUND:
            result.make_room(path_length(&self.state))
            write_path(&self.state, result.cells, result.costs, result.count, self.prefer)
        return result

    cdef int check_terrain(self, Terrain terrain) except -1:
        if self.busy:
            raise RuntimeError("the search is running")
        if terrain.version != self.version:
            raise ValueError("the search belongs to another terrain")
        return 0

    def resume(self, double max_cost):
        """Let a search that has found a goal go on to the next."""
        self.result = None
        self.state.max_cost = min(self.state.max_cost, max_cost)

    @property
    def expanded(self):
        return self.state.expanded

    @property
    def priority(self):
        """That of the node that A* expanded last: near to the least that a route can still cost."""
        cdef const State* s = &self.state
        cdef Py_ssize_t cell = cell_of(s, s.last_expanded), x, y
        x, y = position(s.view.map, cell)
        return (s.nodes[s.last_expanded].cost + look_ahead(s, cell, x, y).cost) * s.cost_unit

    @property
    def heading(self):
        """The direction in which the path ends, if turns cost."""
        return heading_of(&self.state, self.state.last_expanded)


cdef inline Landmarks landmarks_for(Terrain terrain, Query query, bint jumps):
    """Rounded ones are not consistent, and so reopen nodes, which a watcher should not see."""
    cdef Landmarks landmarks = terrain.tables.get(Landmarks)
    if landmarks is None or (query.is_watched and landmarks.slack):
        return None
    if query.rounds is not None and not query.rounds.gains_from_landmarks(terrain):
        return None
    return landmarks if landmarks.helps_jumps or not jumps else None
