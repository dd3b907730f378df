"""One search as an object that can pause: sets the loop up, and runs it in slices."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t

from .directory cimport FIRST_BITS, empty, node_for
from .frontier cimport HEAP, QUEUE, STACK, clear
from .guide cimport Guide, distance_left, estimate, heed_landmarks, heed_links, outdone
from .layers cimport position
from .line cimport AVOIDED, BESIDE_AVOIDED, View, is_free
from .loop cimport FOUND, RUNNING, run_recording, run_silently
from .measures cimport measure
from .memory cimport zeroed
from .pace cimport set_pace
from .state cimport (
    BACKWARD,
    CHEAPEST,
    CHEAPEST_THEN_SHORTEST,
    FORWARD,
    MOST_PROMISING,
    NEAREST,
    NEWEST,
    OLDEST,
    cell_of,
    offer,
)
from .tracer cimport Silent
from .walk cimport walk_back

# A nearer goal is not worth the profile, which may have to be brought up to date.
cdef double FAR = 8

cdef dict ORDERS = {
    "bfs": OLDEST,
    "dfs": NEWEST,
    "greedy": NEAREST,
    "dijkstra": CHEAPEST,
    "field": CHEAPEST,
    "astar": MOST_PROMISING,
    "jps": MOST_PROMISING,
    "jpsw": MOST_PROMISING,
}
cdef dict WAYS = {"forward": FORWARD, "backward": BACKWARD, "both": FORWARD | BACKWARD}


@cython.no_gc_clear
cdef class Run:
    """A paused run does not hold its terrain, as that would make the next edit copy it.

    It has no start until `begin` is called. A `loose` run may take nodes a little out of
    order, which is faster and as exact. `result` is a `Result` of loop.pxd. Once it is FOUND,
    `walk` is what walk_back gave.
    """

    def __cinit__(
        self,
        Terrain terrain not None,
        CellSet goal not None,
        str algorithm,
        bint loose=False,
        double max_cost=INFINITY,
        long long max_expanded=LLONG_MAX,
        CellSet avoided=None,
        double turn_cost=0,
        str ways="forward",
    ):
        if goal.version != terrain.version or avoided and avoided.version != terrain.version:
            raise ValueError("the cells belong to another terrain")
        cdef State* s = &self.state
        self.version = terrain.version
        self.goal, self.loose, self.height = goal, loose, terrain.layers.height
        s.goal = s.guide.goal = &goal.cells
        s.layers = s.guide.layers = &terrain.layers
        s.max_expanded, s.turn_cost, s.ways = max_expanded, turn_cost, WAYS[ways]
        s.order = ORDERS[algorithm]
        s.jumps = algorithm == "jps" or algorithm == "jpsw"
        if s.jumps and (avoided or turn_cost or not terrain.layers.rules.plain):
            raise ValueError("jumps need plain moves")
        if terrain.ranges[1].cheapest == 0 and (s.order == MOST_PROMISING or algorithm == "field"):
            s.order = CHEAPEST_THEN_SHORTEST
        while turn_cost and 1 << s.heading_bits < max(terrain.layers.rules.count, 2):
            s.heading_bits += 1
        if s.order >= MOST_PROMISING:
            self.landmarks = terrain.landmarks

        measure(s, terrain.ranges[1], max_cost)
        if algorithm == "field":  # with no estimate, ties do no harm
            s.lengths = terrain.layers.ruler.lengths
        self.borrow_memory(terrain)
        if avoided:
            if self.scratch.marks == NULL:
                self.scratch.marks = <uint8_t*>zeroed(terrain.size, 1)
            s.marks, self.avoided = self.scratch.marks, avoided
            self.mark_avoided(True)

    def __dealloc__(self):
        self.give_back()

    def close(self):
        """Hand back the memory of a run that is of no more use."""
        if not self.busy:
            self.give_back()
            self.busy = True

    cdef int give_back(self) except -1:
        cdef Scratch scratch = self.scratch
        if scratch is not None:
            if self.avoided is not None:
                self.mark_avoided(False)
            scratch.entries = self.state.frontier.entries
            scratch.entry_capacity = self.state.frontier.capacity
            scratch.slots = self.state.frontier.buckets.slots
            scratch.slot_capacity = self.state.frontier.buckets.capacity
            scratch.next_arrival = self.state.next_arrival
            self.scratch = None
            scratch.give_back()
        return 0

    cdef int borrow_memory(self, Terrain terrain) except -1:
        cdef State* s = &self.state
        if terrain.size << s.heading_bits > 1 << 30:
            raise ValueError("too many nodes")
        cdef Scratch scratch = Scratch.borrow(terrain, terrain.size << s.heading_bits)
        if s.order == CHEAPEST_THEN_SHORTEST and scratch.steps == NULL:
            scratch.steps = <uint32_t*>zeroed(scratch.size, sizeof(uint32_t))
        if not self.goal.cells.count and self.goal.function is None:  # it is read cell by cell
            if scratch.roll == NULL:
                scratch.roll = <uint32_t*>zeroed(terrain.size // 32 + 1024, sizeof(uint32_t))
            s.roll, s.roll_length = scratch.roll, terrain.size // 32 + 1024
        if s.even:
            scratch.lend_directory(&s.directory)
        self.scratch = scratch
        s.nodes, s.steps = scratch.nodes, scratch.steps
        s.first_arrival = s.next_arrival = scratch.next_arrival
        s.frontier.entries, s.frontier.capacity = scratch.entries, scratch.entry_capacity
        s.frontier.buckets.slots, s.frontier.buckets.heads = scratch.slots, scratch.heads
        s.frontier.buckets.capacity = scratch.slot_capacity
        scratch.entries, scratch.slots = NULL, NULL
        return 0

    cdef void mark_avoided(self, bint on) noexcept:
        """The terrain may be gone by the time that the marks come off."""
        cdef Py_ssize_t width = self.avoided.cells.width, i, cell, x, y
        cdef uint8_t* marks = self.scratch.marks
        for i in range(self.avoided.cells.count):
            cell = self.avoided.cells.sorted[i]
            marks[cell] = AVOIDED
            for y in range(max(cell // width - 1, 0), min(cell // width + 2, self.height)):
                for x in range(max(cell % width - 1, 0), min(cell % width + 2, width)):
                    marks[y * width + x] = marks[y * width + x] | BESIDE_AVOIDED if on else 0

    def begin(self, Terrain terrain not None, starts, int heading=-1, costs=None):
        """Start from one cell or a uint32 array of them, each perhaps at a cost of its own,
        and facing one way or any."""
        self.check_terrain(terrain)
        if self.state.next_arrival != self.state.first_arrival:
            raise ValueError("the search has begun")
        if heading >= terrain.layers.rules.count:
            raise ValueError("no such heading")
        cdef const uint32_t[::1] cells
        cdef const double[::1] prices = costs
        cdef Py_ssize_t first, count = 1, i
        if isinstance(starts, int):
            first = starts
        else:
            cells = starts
            count = len(cells)
            first = cells[0] if count else 0
        if prices is not None and len(prices) != count:
            raise ValueError("each start needs a cost")
        self.start_at(terrain, first)
        for i in range(count):
            if i:
                terrain.check(cells[i])
            self.sow(cells[i] if i else first, 0 if prices is None else prices[i], heading)

    cdef int start_at(self, Terrain terrain, Py_ssize_t cell) except -1:
        cdef Py_ssize_t x, y
        terrain.check(cell)
        x, y = position(&terrain.layers, cell)
        if not self.state.even and distance_left(&self.state.guide, x, y) > FAR:
            self.read_profile(terrain)
        self.aim(cell)
        return 0

    cdef int read_profile(self, Terrain terrain) except -1:
        if self.state.order >= MOST_PROMISING and terrain.columns and not terrain.uniform:
            terrain.columns.refresh(&terrain.layers)
            terrain.rows.refresh(&terrain.layers)
            self.columns.rising, self.rows.rising = terrain.columns.rising, terrain.rows.rising
            self.columns.falling, self.rows.falling = terrain.columns.falling, terrain.rows.falling
        return 0

    cdef void aim(self, Py_ssize_t start) noexcept nogil:
        """Forget any earlier search, and suit the guide and the frontier to this one."""
        cdef State* s = &self.state
        cdef Guide* guide = &s.guide
        cdef Py_ssize_t x, y
        s.first_arrival, s.expanded, s.reopened, s.hit_max_cost = s.next_arrival, 0, 0, False
        if s.even:
            s.directory.count = 0
            empty(&s.directory, FIRST_BITS)
        clear(&s.frontier, QUEUE if s.order == OLDEST else STACK if s.order == NEWEST else HEAP)

        x, y = position(s.layers, start)
        guide.one_cell = s.goal.count == 1 and s.layers.ruler.octile
        cdef double distance = distance_left(guide, x, y)
        guide.columns, guide.rows = self.columns, self.rows
        if s.goal.count:
            heed_links(guide)
        heed_landmarks(guide, self.landmarks, s.cost_unit)
        if distance <= FAR or outdone(guide, start, x, y):
            guide.columns.rising = NULL
        cdef double left = estimate(guide, start, x, y, distance)
        set_pace(s, self.loose, distance and left / distance)

    cdef void sow(self, Py_ssize_t cell, double cost, int heading) noexcept nogil:
        cdef State* s = &self.state
        cdef Py_ssize_t x, y, node
        cdef int d
        if not is_free(View(s.layers, s.marks), cell):
            return
        x, y = position(s.layers, cell)
        for d in range(s.layers.rules.count if s.heading_bits else 1):
            if heading < 0 or d == heading or not s.heading_bits:
                node = (node_for(&s.directory, cell) << s.heading_bits) + d
                offer(s, node, x, y, node, cost, 0, <Silent*>NULL)

    @property
    def expanded(self):
        return self.state.expanded

    @property
    def headings(self):
        """How many nodes there are to a cell."""
        return 1 << self.state.heading_bits

    @property
    def heading(self):
        """The direction in which the walk ends, if turns cost."""
        return self.state.last_taken & ((1 << self.state.heading_bits) - 1)

    def advance(self, Terrain terrain not None, long long count=LLONG_MAX):
        """Take up to `count` nodes. Returns whether the search has ended."""
        self.take(terrain, count, NULL)
        return self.result != RUNNING

    def resume(self, double max_cost):
        """Let a search that has found a goal go on to the next."""
        self.result, self.walk = RUNNING, None
        self.state.max_cost = min(self.state.max_cost, max_cost)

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
        return cell_of(s, s.last_taken), s.nodes[s.last_taken].cost * s.cost_unit, events

    cdef int check_terrain(self, Terrain terrain) except -1:
        if self.busy:
            raise RuntimeError("the search is running")
        if terrain.version != self.version:
            raise ValueError("the search belongs to another terrain")
        return 0

    cdef int take(self, Terrain terrain, long long count, Recorder* recorder) except -1:
        self.check_terrain(terrain)
        cdef State* s = &self.state
        cdef long long until = s.expanded + min(max(count, 0), LLONG_MAX - s.expanded)
        cdef int result = self.result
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
                    self.walk = walk_back(s)
                self.result = result
                if s.expanded == until:
                    break
        finally:
            self.busy = False
        return 0
