"""One search as an object that can pause: sets the loop up, and runs it in slices."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.float cimport DBL_MAX
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY, frexp, ldexp, round
from libc.stdint cimport uint32_t

from .frontier cimport HEAP, QUEUE, STACK, Frontier, cell_of
from .loop cimport FOUND, RUNNING, run_recording, run_silently
from .memory cimport zeroed
from .rules cimport STRAIGHT
from .state cimport (
    CHEAPEST,
    CHEAPEST_THEN_SHORTEST,
    MOST_PROMISING,
    NEAREST,
    NEWEST,
    OLDEST,
    distance_left,
    is_taken,
    offer,
    position,
)
from .tracer cimport Silent
from .walk cimport walk_back

cdef enum:
    WORK_PER_SLICE = 1 << 18  # some tens of milliseconds between checks for Ctrl-C

cdef dict ORDERS = {
    "bfs": OLDEST,
    "dfs": NEWEST,
    "greedy": NEAREST,
    "dijkstra": CHEAPEST,
    "astar": MOST_PROMISING,
    "jps": MOST_PROMISING,
}


cdef double tidy(double length) noexcept:
    """Round to 40 bits. Sums of such lengths are exact, whatever their order, so equal
    routes tie. Otherwise A* would wander over open ground after rounding errors."""
    cdef int exponent
    cdef double fraction = frexp(length, &exponent)
    return min(ldexp(round(ldexp(fraction, 40)), exponent - 40), DBL_MAX)


@cython.no_gc_clear
cdef class Run:
    """A paused run does not hold its terrain, as that would make the next edit copy it.

    `result` is a `Result` of loop.pxd. Once it is FOUND, `walk` is what walk_back gave.
    """

    def __cinit__(
        self,
        Terrain terrain not None,
        CellSet starts not None,
        CellSet goal not None,
        str algorithm,
        double max_cost=INFINITY,
        long long max_expanded=LLONG_MAX,
    ):
        if not terrain.version == starts.version == goal.version:
            raise ValueError("the cells belong to another terrain")
        cdef State* s = &self.state
        self.version = terrain.version
        self.goal = goal
        s.goal = &goal.cells
        s.layers = &terrain.layers
        s.max_expanded = max_expanded
        s.order = ORDERS[algorithm]
        s.jumps = algorithm == "jps"
        if algorithm == "astar" and terrain.ranges[1].cheapest == 0:
            s.order = CHEAPEST_THEN_SHORTEST
        self.measure(terrain, max_cost)

        cdef Scratch scratch = Scratch.borrow(terrain)
        if s.order == CHEAPEST_THEN_SHORTEST and scratch.steps == NULL:
            scratch.steps = <uint32_t*>zeroed(terrain.size, sizeof(uint32_t))
        self.scratch = scratch
        s.nodes = scratch.nodes
        s.steps = scratch.steps
        s.first_arrival = s.next_arrival = scratch.next_arrival
        s.frontier = Frontier(scratch.entries, 0, 0, scratch.capacity, HEAP, False)
        if s.order == OLDEST or s.order == NEWEST:
            s.frontier.discipline = QUEUE if s.order == OLDEST else STACK
        scratch.entries = NULL

        cdef Py_ssize_t i, cell, x, y
        for i in range(starts.cells.count):
            cell = starts.cells.sorted[i]
            if terrain.layers.costs[cell] < INFINITY:
                x, y = position(s, cell)
                offer(s, cell, x, y, cell, 0, <Silent*>NULL)

    def __dealloc__(self):
        if self.scratch is not None:
            self.scratch.entries = self.state.frontier.entries
            self.scratch.capacity = self.state.frontier.capacity
            self.scratch.next_arrival = self.state.next_arrival
            self.scratch.give_back()

    cdef int measure(self, Terrain terrain, double max_cost) except -1:
        """Set the lengths of steps, and the estimate that suits them."""
        cdef State* s = &self.state
        cdef double true_diagonal = terrain.layers.rules.diagonal
        cdef double diagonal = tidy(true_diagonal), cheapest = terrain.ranges[1].cheapest
        s.estimate_scale, s.cost_unit = cheapest, 1
        if s.jumps:
            s.estimate_scale, s.cost_unit = 1, cheapest
            # Pruning needs a diagonal strictly between one straight step and two.
            diagonal = min(max(diagonal, 1 + ldexp(1, -32)), 2 - ldexp(1, -32))
        for d in range(8):
            s.length[d] = 1 if d < STRAIGHT else diagonal

        s.along, s.across = 1, 1
        s.max_cost = max_cost / s.cost_unit * (1 + 1e-12) if s.cost_unit else INFINITY
        if terrain.layers.rules.count == 8:
            s.along, s.across = min(diagonal, 1), min(max(diagonal - 1, 0), 1)
            s.max_cost *= max(diagonal / true_diagonal, 1)
        return 0

    @property
    def expanded(self):
        return self.state.expanded

    def advance(self, Terrain terrain not None, long long count=LLONG_MAX):
        """Take up to `count` cells. Returns whether the search has ended."""
        self.take(terrain, count, NULL)
        return self.result != RUNNING

    def trace(self, Terrain terrain not None):
        """Take one cell. Returns it, its cost and a (cell, outcome, cost) for each
        neighbour, or None if the search had no cell to take."""
        cdef list events = []
        cdef Recorder recorder = Recorder(<PyObject*>events, False)
        cdef State* s = &self.state
        cdef long long before = s.expanded
        self.take(terrain, 1, &recorder)
        if recorder.out_of_memory:
            raise MemoryError("no memory for the trace")
        if s.expanded == before:
            return None
        events = [(cell, outcome, cost * s.cost_unit) for cell, outcome, cost in events]
        return s.last_taken, s.nodes[s.last_taken].cost * s.cost_unit, events

    def estimate(self, Terrain terrain not None, Py_ssize_t cell):
        """What the search guesses is left from a cell, or None if it does not guess."""
        cdef State* s = &self.state
        cdef Py_ssize_t y = cell // terrain.layers.width
        cdef double distance = distance_left(s, cell - y * terrain.layers.width, y)
        if s.order == MOST_PROMISING or s.order == CHEAPEST_THEN_SHORTEST:
            return distance * s.estimate_scale * s.cost_unit
        return distance if s.order == NEAREST else None

    def frontier(self):
        """The cost of each cell on the frontier, in order of arrival."""
        if self.busy:
            raise RuntimeError("the search is running")
        cdef State* s = &self.state
        cdef Py_ssize_t i = s.frontier.first, cell
        cdef list waiting = []
        self.busy = True  # making objects can run other threads
        try:
            for i in range(s.frontier.first, s.frontier.end):
                cell = cell_of(s.frontier.entries[i])
                if not is_taken(s, cell):
                    waiting.append((s.nodes[cell].arrival, cell, s.nodes[cell].cost * s.cost_unit))
        finally:
            self.busy = False
        return {index: cost for _, index, cost in sorted(waiting)}

    cdef int take(self, Terrain terrain, long long count, Recorder* recorder) except -1:
        if self.busy:
            raise RuntimeError("the search is running")
        if terrain.version != self.version:
            raise ValueError("the search belongs to another terrain")
        cdef State* s = &self.state
        cdef long long until = s.expanded + min(max(count, 0), LLONG_MAX - s.expanded)
        cdef int result = self.result
        s.layers = &terrain.layers
        self.busy = True
        try:
            while result == RUNNING:
                PyErr_CheckSignals()
                if recorder != NULL:
                    result = run_recording(s, until, recorder)
                elif s.goal.function != NULL:  # it would need the GIL back for every cell
                    result = run_silently(s, until, WORK_PER_SLICE)
                else:
                    with nogil:
                        result = run_silently(s, until, WORK_PER_SLICE)
                if s.frontier.out_of_memory:
                    raise MemoryError("no memory for the search's frontier")
                if result == FOUND:
                    self.walk = walk_back(s, s.cost_unit if s.jumps else -1)
                self.result = result
                if s.expanded == until:
                    break
        finally:
            self.busy = False
        return 0
