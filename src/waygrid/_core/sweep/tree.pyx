"""Reads parents and paths off the costs that sweeps leave, by the tight steps of tight.pxd.

A cell often has several tight steps, and any of them would do for its parent. We choose the one
that looks best: a straight step before a diagonal one and, of two straight ones, the one that can
go on for longer. So walkers do not zigzag, and do not all crowd into the row of their goal.

Among free cells, tight steps can go round in a circle. There a breadth-first search counts the
steps too, and a parent must be one step nearer. That also gives the fewest steps.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from ..base.memory cimport resized, uninitialized, zeroed
from ..geometry.straighten cimport straighten
from ..map.cell_set cimport adopt_cells, is_listed, position_in
from ..map.edges cimport LINK
from ..map.lattice cimport Point, cell_at, moved, point_of
from ..map.map cimport Box, Map, position
from ..map.move_tables cimport STRAIGHT_COUNT
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..relax.rounding cimport BELOW_ANY_TIE
from ..search.field_path cimport Lookup, bytes_for_ways, result_along, write_ways
from ..search.query cimport Query
from ..search.result cimport FOUND, LIMIT, UNREACHABLE, XY, Result, new_result
from .costs cimport area_of, cost_at
from .tight cimport TIGHT_TOLERANCE, has_flat_steps, next_tight_step, tight_steps_of

cdef enum:
    CELLS_BETWEEN_SIGNAL_CHECKS = 1 << 16


cdef struct Step:
    Py_ssize_t neighbor
    int direction
    double cost


@cython.final
cdef class ImplicitTree:
    """`costs` is a `Sweep` that has finished the query, or its whole array. The tree holds the
    terrain, and works out each parent when it is asked for it."""

    def __cinit__(self, Terrain terrain not None, Query query not None, costs not None):
        query.check_fits(terrain)
        self.terrain, self.overlay = terrain, query.overlay
        if isinstance(costs, Sweep):
            self.sweep = costs
            self.sweep.check_idle()
            if self.sweep.terrain is not terrain:
                raise ValueError("the sweep belongs to another terrain")
            self.field = self.sweep.field
        else:
            self.array = costs
            if len(self.array) != terrain.size:
                raise ValueError("each cell needs a cost")
            self.field.view = view_through(&terrain.map, self.overlay)
            self.field.backward, self.field.costs = query.backward, <double*>&self.array[0]
        self.find_roots(query.start, query.start_costs)
        self.is_flat = has_flat_steps(&terrain.map, self.overlay, self.largest_start)

    def __dealloc__(self):
        free(self.own_steps)

    cdef int find_roots(self, object starts, object start_costs) except -1:
        """A source is a root unless it is a wall, or another source reaches it for less than its
        starting cost."""
        if isinstance(starts, int):
            self.terrain.check(starts)
            is_reached = cost_at(&self.field, starts) < INFINITY
            self.roots = CellSet(self.terrain, starts if is_reached else ())
            return 0
        cdef const uint32_t[::1] cells = starts
        cdef const double[::1] costs = start_costs
        cdef Py_ssize_t count = 0, i
        cdef double cost
        if costs is not None and len(costs) != len(cells):
            raise ValueError("each start needs a cost")
        for i in range(len(cells)):
            self.terrain.check(cells[i])
            self.largest_start = max(self.largest_start, 0 if costs is None else fabs(costs[i]))
        cdef uint32_t* roots = <uint32_t*>uninitialized(len(cells), sizeof(uint32_t))
        for i in range(len(cells)):
            cost, roots[count] = 0 if costs is None else costs[i], cells[i]
            cost -= TIGHT_TOLERANCE * self.largest_start
            count += cost <= cost_at(&self.field, cells[i]) < INFINITY
        self.roots = adopt_cells(self.terrain, roots, count)
        return 0

    cdef int prepare(self) except -1:
        require_neighborhoods(self.terrain)
        if self.is_flat and self.steps == NULL:
            self.count_steps(self.roots.cells.sorted, self.roots.cells.count, False)
        return 0

    cdef int count_steps(self, const uint32_t* first, Py_ssize_t count, bint downhill) except -1:
        """A breadth-first search along tight steps, from some cells."""
        cdef Py_ssize_t room = self.terrain.size if self.sweep is None else self.sweep.reached
        cdef uint32_t* steps = blank_steps(self)
        cdef uint32_t* queue = <uint32_t*>uninitialized(room + count, sizeof(uint32_t))
        cdef Py_ssize_t done
        cdef TightSteps tight
        for done in range(count):
            queue[done], steps[first[done]] = first[done], 1
        done = 0
        while done < count:
            tight = tight_steps_of(&self.field, queue[done], downhill, self.largest_start)
            while next_tight_step(&tight):
                if not steps[tight.edges.neighbor]:
                    steps[tight.edges.neighbor] = steps[queue[done]] + 1
                    queue[count] = tight.edges.neighbor
                    count += 1
            done += 1
        free(queue)
        self.steps = steps
        return 0

    cdef bint leads_down(self, const TightSteps* steps) noexcept nogil:
        """Whether a tight step also leads towards the cells from which steps were counted."""
        if not self.is_flat:
            return True
        return 0 < self.steps[steps.edges.neighbor] < self.steps[steps.edges.cell]

    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil:
        """The cell itself at a root, and -1 if it was not reached. `ways` gets a bit for the
        direction of each tight step that could have led to the parent."""
        cdef double cost = cost_at(&self.field, cell)
        ways[0] = 0
        if cost == INFINITY:
            return -1
        if cost <= self.largest_start and is_listed(&self.roots.cells, cell):
            return cell
        cdef TightSteps tight = tight_steps_of(&self.field, cell, True, self.largest_start)
        cdef Step best = Step(cell, LINK, 0), step
        while next_tight_step(&tight):
            if not self.leads_down(&tight):
                continue
            step = Step(tight.edges.neighbor, tight.edges.direction, tight.edges.cost)
            if step.direction != LINK:
                ways[0] |= <uint64_t>1 << step.direction
            if best.neighbor == cell or looks_better(&self.field, cell, step, best):
                best = step
        return best.neighbor

    def read_parents(
        self, const uint32_t[::1] cells, int32_t[::1] parents not None, uint8_t[::1] ways=None
    ):
        """Write the parent of each of these cells, or of every cell, and perhaps its ways."""
        cdef Py_ssize_t count = self.terrain.size if cells is None else len(cells), i
        cdef int size = bytes_for_ways(&self.terrain.map)
        cdef uint64_t found
        if len(parents) != count or (ways is not None and len(ways) != count * size):
            raise ValueError("the arrays differ in length")
        self.prepare()
        for i in range(count):
            if i % CELLS_BETWEEN_SIGNAL_CHECKS == 0:
                PyErr_CheckSignals()
            if cells is not None:
                self.terrain.check(cells[i])
            parents[i] = self.parent_of(i if cells is None else cells[i], &found)
            if ways is not None:
                write_ways(&ways[i * size], size, found)

    def listed(self, CellSet reached=None):
        """For a small field, as bytes: the cells that were reached, in order, with the cost, the
        parent's position in that list and the ways of each. `reached` may give those cells."""
        self.prepare()
        if reached is None:
            reached = reached_cells(self.sweep)
        reached.check_fits(self.terrain)
        cdef Py_ssize_t count = reached.cells.count, i
        costs = PyBytes_FromStringAndSize(NULL, count * sizeof(double))
        parents = PyBytes_FromStringAndSize(NULL, count * sizeof(int32_t))
        cdef int size = bytes_for_ways(&self.terrain.map)
        ways = PyBytes_FromStringAndSize(NULL, count * size)
        cdef uint64_t found
        for i in range(count):
            (<double*>PyBytes_AS_STRING(costs))[i] = self.field.costs[reached.cells.sorted[i]]
            (<int32_t*>PyBytes_AS_STRING(parents))[i] = position_in(
                &reached.cells, self.parent_of(reached.cells.sorted[i], &found)
            )
            write_ways(<uint8_t*>PyBytes_AS_STRING(ways) + i * size, size, found)
        return reached.tobytes(), costs, parents, ways

    def path(self, Py_ssize_t cell, long long expanded, unsigned long long version):
        """The `Result` with the path between a cell that was reached and its root."""
        self.terrain.check(cell)
        self.prepare()
        if cost_at(&self.field, cell) == INFINITY:
            raise IndexError("that cell was not reached")
        cdef bytearray cells = bytearray()
        cdef uint32_t here = cell, child = here + 1
        cdef uint64_t ways
        while here != child:
            cells += (<char*>&here)[: sizeof(uint32_t)]
            here, child = self.parent_of(here, &ways), here
        cdef Lookup lookup = Lookup(<void*>self, cost_in_tree, ways_in_tree, self.field.backward)
        return result_along(&self.terrain.map, &lookup, cells, expanded, version)

    def route(self, long long expanded):
        """The `Result` of a sweep from one start that has goals."""
        cdef Sweep sweep = self.sweep
        cdef Result result = new_result(FOUND, "sweep", expanded, self.terrain.version)
        if sweep.best == INFINITY or sweep.best > sweep.max_cost:
            result.ending = LIMIT if sweep.apply_limit() else UNREACHABLE
            return result
        require_neighborhoods(self.terrain)

        # With flat steps, counting from the goals covers only the cells of the cheapest routes.
        # The path is then read from the start, and otherwise from a goal.
        cdef CellSet goals = cheapest_goals(sweep, self.is_flat)
        cdef Py_ssize_t cell = goals.cells.sorted[0], count = 0, i
        if self.is_flat:
            self.count_steps(goals.cells.sorted, goals.cells.count, True)
            cell = self.roots.cells.sorted[0]
        cdef Step* steps = NULL
        cdef XY* path = NULL
        cdef double* running_costs = NULL
        try:
            while True:
                if not count & (count - 1):  # at each power of two
                    steps = <Step*>resized(steps, 2 * count + 1, sizeof(Step))
                steps[count] = first_step(self, cell)
                if steps[count].neighbor == cell:
                    break
                cell, steps[count].neighbor, count = steps[count].neighbor, cell, count + 1
            result.make_room(count + 1, &path, &running_costs)
            running_costs[0] = 0
            for i in range(count + 1):
                cell = steps[i if self.is_flat else count - i].neighbor
                path[i].x, path[i].y = position(&self.terrain.map, cell)
                if i:
                    result.cost = steps[i - 1 if self.is_flat else count - i].cost
                    running_costs[i] = running_costs[i - 1] + result.cost
            straighten(self.field.view, path, running_costs, count + 1, sweep.query.preference())
            result.cost = running_costs[count]
        finally:
            free(steps)
        return result


cdef double cost_in_tree(void* tree, Py_ssize_t cell) noexcept nogil:
    return cost_at(&(<ImplicitTree>tree).field, cell)


cdef uint64_t ways_in_tree(void* tree, Py_ssize_t cell) noexcept nogil:
    cdef uint64_t ways
    (<ImplicitTree>tree).parent_of(cell, &ways)
    return ways


cdef inline Step first_step(ImplicitTree tree, Py_ssize_t cell) noexcept:
    """The first tight step on the way that `route` reads, or one that stays put at its end."""
    cdef TightSteps tight = tight_steps_of(&tree.field, cell, not tree.is_flat, 0)
    while next_tight_step(&tight):
        if tree.leads_down(&tight):
            return Step(tight.edges.neighbor, tight.edges.direction, tight.edges.cost)
    return Step(cell, LINK, 0)


cdef inline bint looks_better(
    const CostField* field, Py_ssize_t cell, Step step, Step rival
) noexcept nogil:
    cdef const Map* map = field.view.map
    cdef int rank = rank_of(map, step.direction), rival_rank = rank_of(map, rival.direction)
    if rank != rival_rank or step.direction == LINK:
        return rank < rival_rank
    # Try each for 2, 4, 8... steps. If they give out together, taking turns makes a staircase.
    cdef Point start = point_of(map, cell)
    cdef Py_ssize_t length = 2
    cdef bint goes_on, rival_goes_on
    while length < map.width + map.height:
        goes_on = stays_tight(field, cell, start, step, length)
        rival_goes_on = stays_tight(field, cell, start, rival, length)
        if goes_on != rival_goes_on:
            return goes_on
        if not goes_on:
            break
        length *= 2
    cdef Py_ssize_t x, y
    x, y = position(map, cell)
    return (x + y) & 1


cdef inline int rank_of(const Map* map, int direction) noexcept nogil:
    """0 for a straight step, 1 for a diagonal, and 2 for a link."""
    return 2 if direction == LINK else map.rules.plain and direction >= STRAIGHT_COUNT


cdef inline bint stays_tight(
    const CostField* field, Py_ssize_t cell, Point start, Step step, Py_ssize_t length
) noexcept nogil:
    """Whether the cost is as much lower, so many steps away, as it would be on even ground."""
    cdef const Map* map = field.view.map
    cdef Py_ssize_t times = length if field.backward else -length
    cdef int dx = map.rules.dx[step.direction], dy = map.rules.dy[step.direction]
    cdef Py_ssize_t end = cell_at(map, moved(&map.rules, start, times * dx, times * dy))
    if end < 0:
        return False
    return length * step.cost * BELOW_ANY_TIE <= field.costs[cell] - cost_at(field, end)


cdef uint32_t* blank_steps(ImplicitTree tree) except NULL:
    """An array that is 0 at every cell that was reached. A short search borrows one."""
    if tree.sweep is None:
        tree.own_steps = <uint32_t*>zeroed(tree.terrain.size, sizeof(uint32_t))
        return tree.own_steps
    if tree.sweep.memory.steps == NULL:
        tree.sweep.memory.steps = <uint32_t*>uninitialized(tree.terrain.size, sizeof(uint32_t))
    cdef uint32_t* steps = tree.sweep.memory.steps
    cdef Py_ssize_t i, x, y, width = tree.terrain.map.width
    cdef Box area
    for i in range(tree.sweep.touched_count):
        area = area_of(&tree.field, tree.sweep.memory.touched[i])
        for y in range(area.top, area.bottom + 1):
            for x in range(area.left, area.right + 1):
                steps[y * width + x] = 0
    return steps


cdef CellSet reached_cells(Sweep sweep):
    if sweep is None:
        raise ValueError("a whole array of costs is not listed")
    cdef uint32_t* cells = <uint32_t*>uninitialized(sweep.reached + 1, sizeof(uint32_t))
    cdef Py_ssize_t count = 0, width = sweep.terrain.map.width, i, x, y
    cdef Box area
    for i in range(sweep.touched_count):
        if not sweep.field.blocks[sweep.memory.touched[i]].filled:
            continue
        area = area_of(&sweep.field, sweep.memory.touched[i])
        for y in range(area.top, area.bottom + 1):
            for x in range(area.left, area.right + 1):
                cells[count] = y * width + x
                count += sweep.field.costs[y * width + x] < INFINITY
    return adopt_cells(sweep.terrain, cells, count)


cdef CellSet cheapest_goals(Sweep sweep, bint with_ties):
    cdef uint32_t* goals = <uint32_t*>uninitialized(sweep.goals.cells.count, sizeof(uint32_t))
    cdef double most = sweep.best * (1 + TIGHT_TOLERANCE) if with_ties else sweep.best
    cdef Py_ssize_t count = 0, i
    for i in range(sweep.goals.cells.count):
        goals[count] = sweep.goals.cells.sorted[i]
        count += cost_at(&sweep.field, goals[count]) <= most
    return adopt_cells(sweep.terrain, goals, count)
