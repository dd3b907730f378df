"""Runs block sweeps for one query: keeps the queue of blocks, and says when the search is over.

It is Dijkstra's algorithm, or A*, on blocks. A block's key is the least cost that it has been
offered, plus the heuristic there. Unlike a cell, a block is seldom final when it is first taken, so
it is queued again whenever a neighbour can lower it: the method is label correcting. That makes it
exact in any order. The order only saves work, so several threads can take blocks at once.

A route is known once no key is below the cost of a goal. A field is done when the queue is empty.
Each cell then holds the least sum of step costs over all paths, to the last bit, however the
threads took their turns.
"""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from libc.math cimport INFINITY
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.bits cimport smaller
from ..base.memory cimport advise_huge_pages, uninitialized, zeroed
from ..frontier.frontier cimport HEAP, clear, is_empty, peek, pop, push, release_frontier
from ..frontier.heap cimport entry_for, priority_of
from ..heuristic.heuristic cimport set_up_heuristic
from ..heuristic.line_bounds cimport read_line_bounds
from ..map.cell_set cimport Cells, position_in
from ..map.map cimport Box, Map, has_passages, has_slope, wraps
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..map.pool cimport lend, take_spare
from ..map.view cimport is_open
from ..relax.rounding cimport BELOW_ANY_TIE, MAX_COST_ALLOWANCE
from ..relax.state cimport State, is_reached
from ..search.run cimport Run
from .block cimport INSIDE, Claim, Visit, begin_work, prefetch_block, visit
from .costs cimport area_of, block_of, blocks_in
from .tight cimport has_flat_steps

cdef enum:
    MAX_GROUP = 16  # blocks that a thread takes at once, so that threads seldom meet at the lock
    SPINS = 2000  # tries at the lock before a thread sleeps, which would take longer than the wait

cdef double NO_REAL_GAIN = 1 - 1e-11  # see `bound`
cdef double MAX_TIE_BREAK = 1e9

# What the two engines cost, in the time that it takes to relax one row of 4 moves.
cdef enum:
    WORK_PER_VISIT = 110  # to copy a block in and out
    WORK_WITH_BUCKETS = 4  # for the search loop to expand a cell, at its best
    WORK_WITHOUT_BUCKETS = 12  # and where it needs the heap, or lists the edges
    WORK_ON_SLOPES = 32  # and where each edge needs its slope worked out too
    BUCKET_CONTRAST = 256  # the ring of buckets holds steps up to about this many times the least
    # The first blocks reach few cells for their work, so they are allowed this much more.
    HEAD_START = 4000
    CELLS_PER_HEAD_START = 16


cdef class CostArray:
    """A cost for each cell. As a buffer, it is their bytes."""

    def __cinit__(self, unsigned size):
        self.costs, self.size = <double*>uninitialized(size, sizeof(double)), size
        advise_huge_pages(self.costs, size * sizeof(double))

    def __dealloc__(self):
        free(self.costs)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.costs, self.size * sizeof(double), True, flags)


cdef class SweepMemory(Pooled):
    def __cinit__(self, unsigned block_count):
        self.blocks = <BlockState*>zeroed(block_count, sizeof(BlockState))
        self.touched = <uint32_t*>uninitialized(block_count, sizeof(uint32_t))
        self.workspace = new_workspace()

    def __dealloc__(self):
        free(self.blocks)
        free(self.touched)
        free(self.steps)
        release_frontier(&self.frontier)
        release_workspace(self.workspace)


cdef Workspace* new_workspace() except NULL:
    return <Workspace*>zeroed(1, sizeof(Workspace))


cdef void release_workspace(Workspace* w) noexcept:
    if w != NULL:
        free(w.offers.items)
        free(w)


@cython.final
@cython.no_gc_clear
cdef class Sweep:
    """Turns must be free. Under any rule but the usual 4 or 8 moves or hexagons it gives up at
    once, and can only `take_over_from` the search loop.

    `reached` is the number of cells that have a cost, and `visits` that of blocks swept.
    """

    def __cinit__(self, Terrain terrain not None, Query query not None):
        cdef const Map* map = &terrain.map
        if query.turn_cost:
            raise ValueError("sweeps know nothing of headings")
        query.check_fits(terrain)
        self.has_passages = has_passages(map) or wraps(map)
        if self.has_passages:
            require_neighborhoods(terrain)
        self.terrain, self.query = terrain, query
        self.goals, self.overlay = query.goals, query.overlay
        self.best, self.max_cost = INFINITY, with_allowance(query.max_cost)

        cdef Py_ssize_t across = blocks_in(map.width), down = blocks_in(map.height)
        cdef SweepMemory memory = take_spare(terrain, SweepMemory)
        if memory is None:
            memory = SweepMemory(across * down)
        lend(terrain, memory)
        if memory.array is None:
            memory.array = CostArray(terrain.size)
        self.memory = memory
        self.field.view, self.field.backward = view_through(map, self.overlay), query.backward
        self.field.has_dead_ends = self.overlay is not None and self.overlay.dead_ends is not None
        self.field.costs, self.field.blocks = memory.array.costs, memory.blocks
        self.field.blocks_across, self.field.blocks_down = across, down
        self.head_start = HEAD_START + map.cost_range.open_count // CELLS_PER_HEAD_START
        self.loop_work_per_cell = WORK_WITH_BUCKETS
        if map.rules.hexagons or self.overlay is not None or terrain.contrast > BUCKET_CONTRAST:
            self.loop_work_per_cell = WORK_WITHOUT_BUCKETS
        if has_slope(map):
            self.loop_work_per_cell = WORK_ON_SLOPES
        clear(&memory.frontier, HEAP)

        if self.goals.cells.count:
            self.landmarks = terrain.tables.get(Landmarks)
            self.settles_ties = has_flat_steps(map, self.overlay, 0)
            self.heuristic.map, self.heuristic.goals = map, &self.goals.cells
            self.heuristic.along, self.heuristic.across = map.lengths.along, map.lengths.across
            self.heuristic.scale = map.cost_range.cheapest
            read_line_bounds(terrain, &self.heuristic.columns, &self.heuristic.rows)
            terrain.check(query.start)
            set_up_heuristic(&self.heuristic, self.landmarks, query.start, 1)
        self.add_sources()

    def __dealloc__(self):
        cdef Py_ssize_t i
        if self.lock != NULL:
            PyThread_free_lock(self.lock)
        if self.memory is not None:
            for i in range(self.touched_count):
                memset(&self.memory.blocks[self.memory.touched[i]], 0, sizeof(BlockState))
            self.memory.give_back()

    cdef int add_sources(self) except -1:
        cdef const uint32_t[::1] cells
        cdef const double[::1] costs
        cdef Py_ssize_t i
        if isinstance(self.query.start, int):
            self.terrain.check(self.query.start)
            add_source(self, self.query.start, 0)
            return 0
        cells, costs = self.query.start, self.query.start_costs
        if costs is not None and len(costs) != len(cells):
            raise ValueError("each start needs a cost")
        for i in range(len(cells)):
            self.terrain.check(cells[i])
            self.floor = smaller(self.floor, 0 if costs is None else costs[i])
        for i in range(len(cells)):
            add_source(self, cells[i], 0 if costs is None else costs[i])
        return 0

    def work(self, long long max_visits):
        """Visit up to so many blocks, without the GIL. Returns a `Progress`."""
        self.check_idle()
        cdef int progress
        self.workers = 1
        with nogil:
            progress = self.run(self.memory.workspace, max_visits, 1)
        self.workers = 0
        return checked(self, self.memory.workspace, progress)

    def share(self):
        """Get ready for several threads."""
        self.check_idle()
        if self.has_passages:  # a link may read any block, with no lock
            self.fill_rest()
        if self.lock == NULL:
            self.lock = PyThread_allocate_lock()
            if self.lock == NULL:
                raise MemoryError("no memory for a lock")

    def work_with_others(self, long long max_visits):
        """The same, for any number of threads at once, after `share`. It also returns,
        UNFINISHED, if the others have all the blocks that there are for now."""
        if self.lock == NULL or self.memory.array is None:
            raise RuntimeError("the sweep is not shared")
        cdef Workspace* workspace = new_workspace()
        cdef int progress
        self.workers += 1
        try:
            with nogil:
                progress = self.run(workspace, max_visits, MAX_GROUP)
            return checked(self, workspace, progress)
        finally:
            self.workers -= 1
            release_workspace(workspace)

    cdef int run(self, Workspace* w, long long max_visits, int group) noexcept nogil:
        """Take a group of blocks from the queue, visit them, accept their offers, and repeat."""
        cdef Claim claims[MAX_GROUP]
        cdef Visit visits[MAX_GROUP]
        cdef Py_ssize_t block, i
        cdef int count = 0, progress = UNFINISHED
        if not (self.field.view.map.rules.plain or self.field.view.map.rules.hexagons):
            return TOO_SLOW
        begin_work(w, &self.field, &self.heuristic if self.goals.cells.count else NULL)
        while True:
            acquire(self.lock)
            for i in range(count):
                finish_visit(self, claims[i].block, visits[i])
            for i in range(w.offers.count):
                self.accept(w.offers.items[i])
            max_visits, count, w.offers.count = max_visits - count, 0, 0

            if self.work_done > self.loop_work_per_cell * self.reached + self.head_start:
                progress = TOO_SLOW
            while progress == UNFINISHED and count < min(group, max_visits):
                block = self.take_block()
                if block < 0:
                    progress = UNFINISHED if self.busy_count else FINISHED
                    break
                if self.has_passages:
                    self.fill(block)
                claims[count] = claim(&self.field, block)
                count += 1
            block = -1 if is_empty(&self.memory.frontier) else peek(&self.memory.frontier)
            if self.lock != NULL:
                PyThread_release_lock(self.lock)
            if not count:
                return progress

            for i in range(count):
                if i + 1 < count or (group == 1 and block >= 0):
                    prefetch_block(&self.field, claims[i + 1].block if i + 1 < count else block)
                visits[i] = visit(w, claims[i])

    cdef Py_ssize_t take_block(self) noexcept nogil:
        """The queued block with the least key, or -1 if none that is free could still matter."""
        cdef Frontier* frontier = &self.memory.frontier
        cdef BlockState* state
        cdef Py_ssize_t block
        while not is_empty(frontier):
            block = peek(frontier)
            state = &self.field.blocks[block]
            # A stale entry is dropped. So is that of a busy block, which `finish_visit` restores.
            if state.sides and not state.busy and state.key == priority_of(frontier.entries[0]):
                if state.key > self.bound() - self.floor:
                    return -1
                pop(frontier)
                state.busy, self.busy_count = True, self.busy_count + 1
                return block
            pop(frontier)
        return -1

    cdef double bound(self) noexcept nogil:
        """A block with a key above this cannot change the answer."""
        # Where the fewest steps are wanted, each of the equally cheap ways has to be known.
        # Otherwise a way that could gain only a rounding error is not worth the work.
        if self.settles_ties:
            return smaller(self.best / BELOW_ANY_TIE, self.max_cost)
        return smaller(self.best * NO_REAL_GAIN, self.max_cost)

    cdef void accept(self, Offer offer) noexcept nogil:
        cdef BlockState* state = &self.field.blocks[offer.block]
        cdef double key = offer.key - self.floor  # the heap's priorities cannot be negative
        cdef uint32_t tie_break = <uint32_t>smaller(offer.distance, MAX_TIE_BREAK)
        self.touch(offer.block)
        if not state.sides or key < state.key:
            state.key = key
            push(&self.memory.frontier, entry_for(offer.block, key, tie_break))
        state.sides |= offer.sides

    cdef void touch(self, Py_ssize_t block) noexcept nogil:
        if not self.field.blocks[block].listed:
            self.field.blocks[block].listed = True
            self.memory.touched[self.touched_count] = block
            self.touched_count += 1

    cdef void fill(self, Py_ssize_t block) noexcept nogil:
        if not self.field.blocks[block].filled:
            self.touch(block)
            fill_block(&self.field, block)

    cdef void look_for_goals(self, Py_ssize_t block) noexcept nogil:
        cdef const Cells* goals = &self.goals.cells
        cdef Box area = area_of(&self.field, block)
        cdef Py_ssize_t y, i, first
        for y in range(area.top, area.bottom + 1):
            first = y * goals.width + area.left
            i = position_in(goals, first)
            while i < goals.count and goals.sorted[i] <= first + area.right - area.left:
                self.best = smaller(self.best, self.field.costs[goals.sorted[i]])
                i += 1

    cdef int check_idle(self) except -1:
        if self.workers or self.memory.array is None:
            raise RuntimeError("the sweep is running, or is over")
        return 0

    def fill_rest(self):
        """Fill all the blocks that are not, as a whole field needs."""
        self.check_idle()
        cdef Py_ssize_t block
        self.workers = 1
        with nogil:
            for block in range(self.field.blocks_across * self.field.blocks_down):
                self.fill(block)
        self.workers = 0

    def take_over_from(self, Run run not None, double shift):
        """Replace the costs by those of a search loop that has run to its end, plus `shift`."""
        self.check_idle()
        run.check_terrain(self.terrain)
        cdef const State* s = &run.state
        cdef Py_ssize_t count = s.next_generation - s.first_generation, i, cell
        cdef bint is_listed = count <= s.reached_capacity
        if not is_listed:
            self.fill_rest()
        self.reached = 0
        for i in range(count if is_listed else self.terrain.size):
            cell = s.reached[i] if is_listed else i
            if is_listed:
                self.fill(block_of(&self.field, cell))
            if is_reached(s, cell):
                self.field.costs[cell] = s.nodes[cell].cost + shift
        self.hit_max_cost = s.hit_max_cost
        clear(&self.memory.frontier, HEAP)

    def apply_limit(self):
        """Once the work is done, drop the costs that are above `max_cost`, and count the rest.
        Returns whether the limit has cut anything off."""
        self.check_idle()
        cdef Py_ssize_t i, x, y
        cdef double* cost
        cdef const BlockState* state
        cdef Box area
        if self.max_cost == INFINITY and self.reached:
            return False
        self.reached = 0
        for i in range(self.touched_count):
            state = &self.field.blocks[self.memory.touched[i]]
            if not state.filled:
                continue
            area = area_of(&self.field, self.memory.touched[i])
            for y in range(area.top, area.bottom + 1):
                cost = self.field.costs + y * self.terrain.map.width
                for x in range(area.left, area.right + 1):
                    self.hit_max_cost |= self.max_cost < cost[x] < INFINITY
                    cost[x] = cost[x] if cost[x] <= self.max_cost else INFINITY
                    self.reached += cost[x] < INFINITY
        self.max_cost = INFINITY
        return self.hit_max_cost or self.take_block() >= 0

    def keep_costs(self):
        """Hand over the whole array of costs. The sweep is of no more use."""
        self.fill_rest()
        array, self.memory.array = self.memory.array, None
        return array


cdef inline double with_allowance(double max_cost) noexcept:
    return max_cost * MAX_COST_ALLOWANCE if max_cost > 0 else max_cost / MAX_COST_ALLOWANCE


cdef inline void add_source(Sweep sweep, Py_ssize_t cell, double cost) noexcept:
    cdef Py_ssize_t block = block_of(&sweep.field, cell)
    if is_open(sweep.field.view, cell):
        if cost > sweep.max_cost:
            sweep.hit_max_cost = True
            return
        sweep.fill(block)
        sweep.accept(Offer(block, cost, 0, INSIDE))
        sweep.field.costs[cell] = smaller(sweep.field.costs[cell], cost + 0.0)


cdef inline Claim claim(CostField* field, Py_ssize_t block) noexcept nogil:
    cdef Claim made = Claim(block, field.blocks[block].sides, 0)
    cdef Py_ssize_t across = field.blocks_across, row = <unsigned>block // <unsigned>across, x, y
    cdef Py_ssize_t column = block - row * across
    field.blocks[block].sides = 0
    for y in range(max(row - 1, 0), min(row + 2, field.blocks_down)):
        for x in range(max(column - 1, 0), min(column + 2, across)):
            if not field.blocks[y * across + x].filled:
                made.unfilled |= 1 << (3 * (y - row + 1) + (x - column + 1))
    return made


cdef inline void finish_visit(Sweep sweep, Py_ssize_t block, Visit done) noexcept nogil:
    cdef BlockState* state = &sweep.field.blocks[block]
    cdef int row_work = 2 if sweep.field.view.map.rules.count > 4 else 1
    sweep.visits, sweep.busy_count = sweep.visits + 1, sweep.busy_count - 1
    sweep.work_done += WORK_PER_VISIT + row_work * done.work
    sweep.reached += done.reached - state.reached
    state.reached, state.busy, state.filled = done.reached, False, True
    if state.sides:  # another thread has made it an offer meanwhile
        push(&sweep.memory.frontier, entry_for(block, state.key, 0))
    if sweep.goals.cells.count:
        sweep.look_for_goals(block)


cdef void fill_block(const CostField* field, Py_ssize_t block) noexcept nogil:
    cdef Box area = area_of(field, block)
    cdef Py_ssize_t x, y
    cdef double* row
    for y in range(area.top, area.bottom + 1):
        row = field.costs + y * field.view.map.width
        for x in range(area.left, area.right + 1):
            row[x] = INFINITY
    field.blocks[block].filled = True


cdef inline void acquire(PyThread_type_lock lock) noexcept nogil:
    cdef int _try
    if lock == NULL:
        return
    for _try in range(SPINS):
        if PyThread_acquire_lock(lock, NOWAIT_LOCK):
            return
    PyThread_acquire_lock(lock, WAIT_LOCK)


cdef int checked(Sweep sweep, const Workspace* w, int progress) except -1:
    if w.offers.out_of_memory or sweep.memory.frontier.out_of_memory:
        raise MemoryError("no memory for the queue of blocks")
    return progress
