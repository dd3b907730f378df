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
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from ..base.array cimport reserve
from ..base.memory cimport uninitialized, zeroed
from ..geometry.straighten cimport straighten
from ..graph.breadth_first cimport Flood, flood_over, spread, visit
from ..map.cell_set cimport adopt_cells, is_listed, position_in
from ..map.edges cimport LINK, Edges, cost_of
from ..map.lattice cimport Point, cell_at, moved, point_of
from ..map.map cimport XY, Map, position
from ..map.move_tables cimport STRAIGHT_COUNT
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..relax.rounding cimport BELOW_ANY_TIE
from ..search.field_path cimport Lookup, bytes_for_ways, result_along, write_ways
from ..search.query cimport Query, Starts, starting_cost
from ..search.result cimport FOUND, LIMIT, UNREACHABLE, Result, new_result
from .costs cimport cost_at
from .sweep cimport Sweep
from .tight cimport TIGHT_TOLERANCE, has_flat_steps, is_tight, list_towards, next_tight_edge

cdef enum:
    CELLS_BETWEEN_SIGNAL_CHECKS = 1 << 16


cdef struct Step:
    Py_ssize_t neighbor
    int direction
    double cost


@cython.final
cdef class ImplicitTree:
    """`costs` is the `CostStore` of a finished query, or its whole array. The tree holds the
    terrain, and works out each parent when it is asked for it."""

    def __cinit__(self, Terrain terrain not None, Query query not None, costs not None):
        query.check_fits(terrain)
        self.terrain, self.overlay = terrain, query.overlay
        if isinstance(costs, CostStore):
            self.store = costs
            self.store.check_idle()
            if self.store.terrain is not terrain:
                raise ValueError("the costs belong to another terrain")
            self.field = self.store.field
        else:
            self.array = costs
            if len(self.array) != terrain.size:
                raise ValueError("each cell needs a cost")
            self.field.view = view_through(&terrain.map, self.overlay)
            self.field.backward, self.field.costs = query.backward, <double*>&self.array[0]
        cdef Starts starts
        query.read_starts(terrain, &starts)
        self.field.largest_start = starts.largest
        self.roots = roots_among(self, &starts)
        self.is_flat = has_flat_steps(&terrain.map, self.overlay, starts.largest)

    def __dealloc__(self):
        free(self.own_steps)

    cdef int prepare(self) except -1:
        require_neighborhoods(self.terrain)
        if self.is_flat and self.steps == NULL:
            self.count_steps(self.roots, False)
        return 0

    cdef int count_steps(self, CellSet first, bint downhill) except -1:
        """Search breadth-first along tight steps, from some cells."""
        cdef Py_ssize_t reached = self.terrain.size if self.store is None else self.store.reached, i
        cdef uint32_t* steps
        if self.store is not None:
            steps = self.store.blank_steps()
        else:
            steps = self.own_steps = <uint32_t*>zeroed(self.terrain.size, sizeof(uint32_t))
        cdef uint32_t* queue = <uint32_t*>uninitialized(reached + 1, sizeof(uint32_t))
        cdef Flood flood = flood_over(self.field.view, downhill != self.field.backward, queue)
        flood.admits, flood.context = is_tight_in, &self.field
        for i in range(first.cells.count):
            visit(&flood, steps, first.cells.sorted[i], 1)
        spread(&flood, steps, reached)
        free(queue)
        self.steps = steps
        return 0

    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil:
        """The cell itself at a root, and -1 if it was not reached. `ways` gets a bit for the
        direction of each tight step that could have led to the parent."""
        cdef double cost = cost_at(&self.field, cell)
        ways[0] = 0
        if cost == INFINITY:
            return -1
        if cost <= self.field.largest_start and is_listed(&self.roots.cells, cell):
            return cell
        cdef Edges edges
        cdef Step best = Step(cell, LINK, 0), step
        list_towards(&edges, &self.field, cell, True)
        while next_way_down(self, &edges):
            step = Step(edges.neighbor, edges.direction, cost_of(&edges))
            if step.direction != LINK:
                ways[0] |= <uint64_t>1 << step.direction
            if best.neighbor == cell or looks_better(&self.field, cell, step, best):
                best = step
        return best.neighbor

    def read_parents(
        self, const uint32_t[::1] cells, int32_t[::1] parents not None, bint with_ways
    ):
        """Write the parent of each of these cells, or of every cell. It may return their ways."""
        cdef Py_ssize_t count = self.terrain.size if cells is None else len(cells), i
        cdef int size = bytes_for_ways(&self.terrain.map) if with_ways else 0
        cdef uint64_t found
        if len(parents) != count:
            raise ValueError("the arrays differ in length")
        ways = PyBytes_FromStringAndSize(NULL, count * size)
        self.prepare()
        for i in range(count):
            if i % CELLS_BETWEEN_SIGNAL_CHECKS == 0:
                PyErr_CheckSignals()
            if cells is not None:
                self.terrain.check(cells[i])
            parents[i] = self.parent_of(i if cells is None else cells[i], &found)
            write_ways(<uint8_t*>PyBytes_AS_STRING(ways) + i * size, size, found)
        return ways

    def listed(self, CellSet reached not None):
        """For a small field, as bytes: the cells that were reached, in order, with the cost, the
        parent's position in that list and the ways of each."""
        self.prepare()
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
        cdef Sweep sweep = <Sweep?>self.store
        cdef Result result = new_result(FOUND, "sweep", expanded, self.terrain.version)
        if sweep.best == INFINITY or sweep.best > sweep.max_cost:
            result.ending = LIMIT if sweep.apply_limit() else UNREACHABLE
            return result
        require_neighborhoods(self.terrain)

        # With flat steps, counting from the goals covers only the cells of the cheapest routes.
        # The path is then read from the start, and otherwise from a goal.
        cdef CellSet goals = cheapest_goals(sweep, self.is_flat)
        cdef Py_ssize_t cell = goals.cells.sorted[0], count = 0, capacity = 0, i
        if self.is_flat:
            self.count_steps(goals, True)
            cell = self.roots.cells.sorted[0]
        cdef Step* steps = NULL
        cdef XY* path = NULL
        cdef double* running_costs = NULL
        try:
            while True:
                reserve(&steps, &capacity, count + 1, sizeof(Step))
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


cdef bint is_tight_in(const void* field, const Edges* edges) noexcept nogil:
    return is_tight(<const CostField*>field, edges)


cdef double cost_in_tree(void* tree, Py_ssize_t cell) noexcept nogil:
    return cost_at(&(<ImplicitTree>tree).field, cell)


cdef uint64_t ways_in_tree(void* tree, Py_ssize_t cell) noexcept nogil:
    cdef uint64_t ways
    (<ImplicitTree>tree).parent_of(cell, &ways)
    return ways


cdef inline bint next_way_down(ImplicitTree tree, Edges* edges) noexcept nogil:
    """Come to the next tight edge that leads towards the cells from which steps were counted."""
    while next_tight_edge(&tree.field, edges):
        if not tree.is_flat or 0 < tree.steps[edges.neighbor] < tree.steps[edges.cell]:
            return True
    return False


cdef inline Step first_step(ImplicitTree tree, Py_ssize_t cell) noexcept:
    """The first tight step on the way that `route` reads, or one that stays put at its end."""
    cdef Edges edges
    list_towards(&edges, &tree.field, cell, not tree.is_flat)
    if next_way_down(tree, &edges):
        return Step(edges.neighbor, edges.direction, cost_of(&edges))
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


cdef CellSet roots_among(ImplicitTree tree, const Starts* starts):
    """A source is a root unless it is a wall, or another source reaches it for less than its
    starting cost."""
    cdef uint32_t* roots = <uint32_t*>uninitialized(starts.count, sizeof(uint32_t))
    cdef double slack = TIGHT_TOLERANCE * starts.largest
    cdef Py_ssize_t count = 0, i
    for i in range(starts.count):
        roots[count] = starts.cells[i]
        count += starting_cost(starts, i) - slack <= cost_at(&tree.field, roots[count]) < INFINITY
    return adopt_cells(tree.terrain, roots, count)


cdef CellSet cheapest_goals(Sweep sweep, bint with_ties):
    cdef uint32_t* goals = <uint32_t*>uninitialized(sweep.goals.cells.count, sizeof(uint32_t))
    cdef double most = sweep.best * (1 + TIGHT_TOLERANCE) if with_ties else sweep.best
    cdef Py_ssize_t count = 0, i
    for i in range(sweep.goals.cells.count):
        goals[count] = sweep.goals.cells.sorted[i]
        count += cost_at(&sweep.field, goals[count]) <= most
    return adopt_cells(sweep.terrain, goals, count)
