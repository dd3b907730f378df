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
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from ..base.array cimport raise_out_of_memory
from ..base.bits cimport smaller
from ..base.hand_over cimport (
    WORK_ON_SLOPES,
    WORK_WITH_BUCKETS,
    WORK_WITHOUT_BUCKETS,
    Budget,
    budget_for_sweeps,
    is_spent,
    no_budget,
)
from ..base.owner cimport Pooled
from ..frontier.frontier cimport HEAP, Frontier, clear, is_empty, peek, pop, push
from ..frontier.heap cimport entry_for, priority_of
from ..heuristic.heuristic cimport Heuristic, aim_heuristic, set_up_heuristic
from ..heuristic.landmarks cimport Landmarks
from ..heuristic.line_bounds cimport read_line_bounds
from ..map.cell_set cimport CellSet
from ..map.map cimport Box, Map, has_passages, has_slope, wraps
from ..map.move_tables cimport reach_of
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport is_open
from ..relax.rounding cimport BELOW_ANY_TIE
from ..search.query cimport Query, Starts, starting_cost
from .block cimport INSIDE, Claim, Offer, Visit, Workspace, begin_work, set_up_workspace, visit
from .costs cimport BlockState, CostField, area_of, block_of, least_cost_in
from .rows cimport MAX_REACH
from .store cimport CostStore
from .tight cimport has_flat_steps

cdef enum:
    MAX_GROUP = 16  # blocks that a thread takes at once, so that threads seldom meet at the lock
    SPINS = 2000  # tries at the lock before a thread sleeps, which would take longer than the wait
    BUCKET_CONTRAST = 256  # the ring of buckets holds steps up to about this many times the least

cdef double NO_REAL_GAIN = 1 - 1e-11  # see `bound`
cdef double MAX_TIE_BREAK = 1e9


cpdef enum Progress:
    UNFINISHED
    FINISHED
    TOO_SLOW  # the budget is spent, so the search loop would be faster


@cython.final
@cython.internal
cdef class Worker(Pooled):
    """What one thread needs: room to sweep a block, and the group of blocks that it has taken."""

    cdef Workspace workspace
    cdef Claim claims[MAX_GROUP]
    cdef Visit visits[MAX_GROUP]
    cdef int count

    def __cinit__(self, Terrain terrain not None):
        set_up_workspace(&self.workspace, &terrain.map, self)

    def __dealloc__(self):
        free(self.workspace.offers.items)


cdef Worker borrow_worker(Terrain terrain):
    """A workspace takes 50 kB, and 14 kB more for each step. That is far more than a small map
    does, so all the maps that have the same move tables share theirs."""
    cdef list spare = terrain.move_tables.spare_workers
    cdef Worker worker = spare.pop() if spare else Worker(terrain)
    worker.home = spare
    return worker


@cython.final
@cython.no_gc_clear
cdef class Sweep(CostStore):
    """For a rule that `sweeps_take`. `visits` is the number of blocks swept."""

    # These own what the heuristic points at.
    cdef CellSet goals
    cdef Landmarks landmarks
    cdef object heuristic_memory

    cdef Heuristic heuristic
    cdef double floor  # the least starting cost
    cdef bint settles_ties
    cdef bint has_passages
    cdef Budget budget
    cdef PyThread_type_lock lock  # guards the queue; NULL while there is one thread
    cdef int busy_count  # of blocks
    cdef readonly long long visits
    cdef readonly long long work_done

    def __cinit__(self, Terrain terrain not None, Query query not None):
        cdef const Map* map = &terrain.map
        if (map.rules.double_x or map.rules.double_y) and not map.rules.hexagons:
            raise ValueError("sweeps do not know the steps of a staggered map")
        if reach_of(&map.rules) > MAX_REACH:
            raise ValueError("a step reaches beyond a block's halo")
        self.has_passages = has_passages(map) or wraps(map)
        if self.has_passages:
            require_neighborhoods(terrain)
        self.goals, self.budget = query.goals, budget_of(terrain, query)
        clear(&self.memory.frontier, HEAP)

        cdef Starts starts
        cdef Py_ssize_t i
        query.read_starts(terrain, &starts)
        self.floor = starts.least
        if self.goals.cells.count:
            self.landmarks = terrain.tables.get(Landmarks)
            self.settles_ties = has_flat_steps(map, self.overlay, 0)
            self.heuristic_memory = aim_heuristic(&self.heuristic, terrain, &self.goals.cells)
            read_line_bounds(terrain, &self.heuristic.columns, &self.heuristic.rows)
            set_up_heuristic(&self.heuristic, self.landmarks, query.start, 1)
        for i in range(starts.count):
            add_source(self, starts.cells[i], starting_cost(&starts, i))

    def __dealloc__(self):
        if self.lock != NULL:
            PyThread_free_lock(self.lock)

    def work(self, long long max_visits):
        """Visit up to so many blocks, without the GIL. Returns a `Progress`."""
        self.check_idle()
        return run(self, max_visits, 1)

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
        return run(self, max_visits, MAX_GROUP)


cdef int run(Sweep sweep, long long max_visits, int group) except -1:
    """Take a group of blocks from the queue, visit them, report what they offer to their
    neighbours, and repeat. Only the visits, which are nearly all the work, need no lock."""
    cdef Worker worker = borrow_worker(sweep.terrain)
    cdef Workspace* w = &worker.workspace
    cdef int progress, i
    begin_work(w, &sweep.field, &sweep.heuristic if sweep.goals.cells.count else NULL)
    sweep.workers += 1
    with nogil:
        while True:
            acquire(sweep.lock)
            report_visits(sweep, worker)
            progress = take_group(sweep, worker, min(group, max_visits))
            release(sweep.lock)
            if not worker.count:
                break
            max_visits -= worker.count
            for i in range(worker.count):
                worker.visits[i] = visit(w, worker.claims[i])
    sweep.workers -= 1
    if w.offers.out_of_memory or sweep.memory.frontier.out_of_memory:
        raise_out_of_memory()
    worker.give_back()
    return progress


cdef inline int take_group(Sweep sweep, Worker worker, long long most) noexcept nogil:
    """Claim the best blocks. Returns the sweep's `Progress`."""
    cdef Frontier* queue = &sweep.memory.frontier
    cdef Py_ssize_t block
    worker.count = 0
    if is_spent(sweep.budget, sweep.work_done, sweep.reached):
        return TOO_SLOW
    while worker.count < most:
        block = take_block(sweep)
        if block < 0 and not sweep.busy_count:
            sweep.hit_max_cost |= not is_empty(queue)
            return FINISHED
        if block < 0:
            break
        if sweep.has_passages:
            sweep.fill(block)
        worker.claims[worker.count] = claim(&sweep.field, block)
        worker.claims[worker.count].next = best_block(sweep)
        worker.count += 1
    return UNFINISHED


cdef inline void report_visits(Sweep sweep, Worker worker) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(worker.count):
        finish_visit(sweep, worker.claims[i].block, worker.visits[i])
    for i in range(worker.workspace.offers.count):
        accept(sweep, worker.workspace.offers.items[i])
    worker.workspace.offers.count = 0


cdef inline Py_ssize_t take_block(Sweep sweep) noexcept nogil:
    """The queued block with the least key, or -1 if none that is free could still matter."""
    cdef Py_ssize_t block = best_block(sweep)
    if block < 0 or sweep.field.blocks[block].key > bound(sweep) - sweep.floor:
        return -1
    pop(&sweep.memory.frontier)
    sweep.field.blocks[block].busy, sweep.busy_count = True, sweep.busy_count + 1
    return block


cdef inline Py_ssize_t best_block(Sweep sweep) noexcept nogil:
    """The free block at the head of the queue, or -1."""
    cdef Frontier* queue = &sweep.memory.frontier
    cdef BlockState* state
    while not is_empty(queue):
        state = &sweep.field.blocks[peek(queue)]
        # A stale entry is dropped. So is that of a busy block, which `finish_visit` restores.
        if state.sides and not state.busy and state.key == priority_of(queue.entries[0]):
            return peek(queue)
        pop(queue)
    return -1


cdef inline double bound(Sweep sweep) noexcept nogil:
    """A block with a key above this cannot change the answer."""
    # Where the fewest steps are wanted, each of the equally cheap ways has to be known.
    # Otherwise a way that could gain only a rounding error is not worth the work.
    if sweep.settles_ties:
        return smaller(sweep.best / BELOW_ANY_TIE, sweep.max_cost)
    return smaller(sweep.best * NO_REAL_GAIN, sweep.max_cost)


cdef inline void accept(Sweep sweep, Offer offer) noexcept nogil:
    cdef BlockState* state = &sweep.field.blocks[offer.block]
    cdef double key = offer.key - sweep.floor  # the heap's priorities cannot be negative
    cdef uint32_t tie_break = <uint32_t>smaller(offer.distance, MAX_TIE_BREAK)
    sweep.touch(offer.block)
    if not state.sides or key < state.key:
        state.key = key
        push(&sweep.memory.frontier, entry_for(offer.block, key, tie_break))
    state.sides |= offer.sides


cdef inline void add_source(Sweep sweep, Py_ssize_t cell, double cost) noexcept:
    cdef Py_ssize_t block = block_of(&sweep.field, cell)
    if is_open(sweep.field.view, cell):
        if cost > sweep.max_cost:
            sweep.hit_max_cost = True
            return
        sweep.fill(block)
        accept(sweep, Offer(block, cost, 0, INSIDE))
        sweep.field.costs[cell] = smaller(sweep.field.costs[cell], cost)


cdef inline Claim claim(CostField* field, Py_ssize_t block) noexcept nogil:
    cdef Claim made = Claim(block, -1, field.blocks[block].sides, 0)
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
    cdef Box area
    sweep.visits, sweep.busy_count = sweep.visits + 1, sweep.busy_count - 1
    sweep.work_done += done.work
    sweep.reached += done.reached - state.reached
    state.reached, state.busy, state.filled = done.reached, False, True
    if state.sides:  # another thread has made it an offer meanwhile
        push(&sweep.memory.frontier, entry_for(block, state.key, 0))
    if sweep.goals.cells.count:
        area = area_of(&sweep.field, block)
        sweep.best = smaller(sweep.best, least_cost_in(&sweep.field, &sweep.goals.cells, area))


cdef Budget budget_of(Terrain terrain, Query query) except *:
    cdef int loop_work = WORK_WITH_BUCKETS
    if query.requested == "sweep":
        return no_budget()
    if has_slope(&terrain.map):
        loop_work = WORK_ON_SLOPES
    elif not terrain.map.rules.plain or query.overlay is not None:
        loop_work = WORK_WITHOUT_BUCKETS
    elif terrain.contrast > BUCKET_CONTRAST:
        loop_work = WORK_WITHOUT_BUCKETS
    cdef Budget budget = budget_for_sweeps(terrain.map.cost_range.open_count, loop_work)
    # More steps make both a visit and the loop slower. The loop loses less where it matters, in
    # narrow passages, as most steps there end at a wall.
    cdef double steps = terrain.map.rules.count
    return Budget(budget.fixed * max(steps / 8, 1), budget.per_cell * max(steps / 14, 1))


cdef inline void acquire(PyThread_type_lock lock) noexcept nogil:
    cdef int _try
    if lock == NULL:
        return
    for _try in range(SPINS):
        if PyThread_acquire_lock(lock, NOWAIT_LOCK):
            return
    PyThread_acquire_lock(lock, WAIT_LOCK)


cdef inline void release(PyThread_type_lock lock) noexcept nogil:
    if lock != NULL:
        PyThread_release_lock(lock)
