"""Holds the costs of one query while an engine works them out: see costs.pxd."""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from libc.math cimport INFINITY
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.memory cimport advise_huge_pages, uninitialized
from ..frontier.frontier cimport release_frontier
from ..map.cell_set cimport adopt_cells
from ..map.overlay cimport view_through
from ..relax.rounding cimport with_allowance
from ..relax.state cimport State, is_reached
from ..search.run cimport Run, next_reached
from .costs cimport area_of, block_at, block_of, blocks_in, drop_above
from .rows cimport SIDE


cdef class CostArray:
    """A cost for each cell. As a buffer, it is their bytes."""

    def __cinit__(self, unsigned size):
        self.costs, self.size = <double*>uninitialized(size, sizeof(double)), size
        advise_huge_pages(self.costs, size * sizeof(double))

    def __dealloc__(self):
        free(self.costs)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.costs, self.size * sizeof(double), True, flags)


cdef class StoreMemory(Pooled):
    def __cinit__(self, Terrain terrain):
        cdef size_t count = blocks_in(terrain.map.width) * blocks_in(terrain.map.height)
        self.blocks = <BlockState*>self.zeros(count, sizeof(BlockState))
        self.touched = <uint32_t*>self.empty(count, sizeof(uint32_t))

    def __dealloc__(self):
        release_frontier(&self.frontier)


@cython.no_gc_clear
cdef class CostStore:
    """Turns must be free. `reached` is the number of cells that have a cost."""

    def __cinit__(self, Terrain terrain not None, Query query not None):
        if query.turn_cost:
            raise ValueError("one cost for each cell says nothing of headings")
        query.check_fits(terrain)
        self.terrain, self.query, self.overlay = terrain, query, query.overlay
        self.max_cost, self.best = with_allowance(query.max_cost), INFINITY

        cdef StoreMemory memory = terrain.borrow(StoreMemory)
        if memory.array is None:
            memory.array = CostArray(terrain.size)
        self.memory = memory
        self.field.view = view_through(&terrain.map, self.overlay)
        self.field.backward = query.backward
        self.field.has_dead_ends = self.overlay is not None and self.overlay.dead_ends is not None
        self.field.costs, self.field.blocks = memory.array.costs, memory.blocks
        self.field.blocks_across = blocks_in(terrain.map.width)
        self.field.blocks_down = blocks_in(terrain.map.height)

    def __dealloc__(self):
        cdef Py_ssize_t i
        if self.memory is not None:
            for i in range(self.touched_count):
                memset(&self.memory.blocks[self.memory.touched[i]], 0, sizeof(BlockState))
            self.memory.give_back()

    cdef int check_idle(self) except -1:
        if self.workers or self.memory.array is None:
            raise RuntimeError("the search is running, or is over")
        return 0

    cdef void touch(self, Py_ssize_t block) noexcept nogil:
        if not self.field.blocks[block].listed:
            self.field.blocks[block].listed = True
            self.memory.touched[self.touched_count] = block
            self.touched_count += 1

    cdef void fill(self, Py_ssize_t block) noexcept nogil:
        if not self.field.blocks[block].filled:
            fill_run(self, block, block)

    cdef void fill_box(self, Box area) noexcept nogil:
        cdef Py_ssize_t x, y
        for y in range(area.top // SIDE, area.bottom // SIDE + 1):
            for x in range(area.left // SIDE, area.right // SIDE + 1):
                self.fill(block_at(&self.field, x * SIDE, y * SIDE))

    cdef void fill_all(self) noexcept nogil:
        """Blocks that lie side by side are filled together, as long rows are quicker to write."""
        cdef Py_ssize_t across = self.field.blocks_across, first = 0, block
        for block in range(across * self.field.blocks_down):
            if self.field.blocks[block].filled:
                first = block + 1
            elif block % across == across - 1 or self.field.blocks[block + 1].filled:
                fill_run(self, first, block)
                first = block + 1

    def fill_rest(self):
        """Fill all the blocks that are not, as a whole field needs."""
        self.check_idle()
        self.workers = 1
        with nogil:
            self.fill_all()
        self.workers = 0

    def take_over_from(self, Run run not None, double shift):
        """Replace the costs by those of a search loop that has run to its end, plus `shift`."""
        self.check_idle()
        run.check_terrain(self.terrain)
        cdef const State* s = &run.state
        cdef double* costs = self.field.costs
        cdef Py_ssize_t place = 0, reached = 0, cell, block
        self.reached, self.hit_max_cost = 0, s.hit_max_cost
        if s.next_generation - s.first_generation <= s.reached_capacity:  # they are few
            while (cell := next_reached(s, &place)) >= 0:
                self.fill(block_of(&self.field, cell))
                costs[cell] = s.nodes[cell].cost + shift
            return
        for block in range(self.field.blocks_across * self.field.blocks_down):
            self.touch(block)
            self.field.blocks[block].filled = True
        for cell in range(self.terrain.size):
            costs[cell] = s.nodes[cell].cost + shift if is_reached(s, cell) else INFINITY
            reached += is_reached(s, cell)
        self.reached = reached

    def apply_limit(self):
        """Once the work is done, drop the costs that are above `max_cost`, and count the rest.
        Returns whether the limit has cut anything off."""
        self.check_idle()
        if self.max_cost == INFINITY and self.reached:
            return False
        self.reached = drop_all_above_limit(self, NULL)
        return self.hit_max_cost

    def reached_cells(self):
        """The set of the cells that have a cost, after `apply_limit`."""
        self.check_idle()
        cdef uint32_t* cells = <uint32_t*>uninitialized(self.reached + 1, sizeof(uint32_t))
        return adopt_cells(self.terrain, cells, drop_all_above_limit(self, cells))

    cdef uint32_t* blank_steps(self) except NULL:
        """An array that is 0 at every cell that was reached, in time for those alone."""
        if self.memory.steps == NULL:
            self.memory.steps = <uint32_t*>self.memory.zeros(self.terrain.size, sizeof(uint32_t))
        cdef Py_ssize_t i, x, y
        cdef Box area
        for i in range(self.touched_count):
            area = area_of(&self.field, self.memory.touched[i])
            for y in range(area.top, area.bottom + 1):
                for x in range(area.left, area.right + 1):
                    self.memory.steps[y * self.terrain.map.width + x] = 0
        return self.memory.steps

    def keep_costs(self):
        """Hand over the whole array of costs. The store is of no more use."""
        self.fill_rest()
        array, self.memory.array = self.memory.array, None
        return array


cdef inline void fill_run(CostStore store, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """Fill the blocks of one row from the first to the last."""
    cdef Box area = area_of(&store.field, first)
    cdef Py_ssize_t right = area_of(&store.field, last).right, block, x, y
    cdef double* row
    for y in range(area.top, area.bottom + 1):
        row = store.field.costs + y * store.field.view.map.width
        for x in range(area.left, right + 1):
            row[x] = INFINITY
    for block in range(first, last + 1):
        store.touch(block)
        store.field.blocks[block].filled = True


cdef inline Py_ssize_t drop_all_above_limit(CostStore store, uint32_t* kept) noexcept:
    """Call `drop_above` for each block that is filled."""
    cdef Py_ssize_t count = 0, block
    for block in store.memory.touched[: store.touched_count]:
        if store.field.blocks[block].filled:
            count += drop_above(
                &store.field, area_of(&store.field, block), store.max_cost, &store.hit_max_cost,
                kept + count if kept != NULL else kept,
            )
    return count
