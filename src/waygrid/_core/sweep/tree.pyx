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
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from ..base.memory cimport uninitialized
from ..geometry.straighten cimport straighten
from ..graph.breadth_first cimport Flood, flood_over, spread, visit
from ..map.cell_set cimport CellSet, adopt_cells, count_below, is_listed
from ..map.edges cimport LINK, Edges, cost_between, cost_of, ends_of
from ..map.lattice cimport Ray, cell_along, is_black, longest_run, ray_from
from ..map.map cimport Map, cell_index
from ..map.move_tables cimport STRAIGHT_COUNT
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport Overlay, view_through
from ..map.terrain cimport Terrain
from ..relax.rounding cimport BELOW_ANY_TIE
from ..search.query cimport Query, Starts, starting_cost
from ..search.result cimport FOUND, LIMIT, UNREACHABLE, Result, new_result
from ..search.tree cimport Tree, bytes_for_ways, way_bit
from .costs cimport CostField, cost_at
from .store cimport CostStore
from .tight cimport TIGHT_TOLERANCE, has_flat_steps, is_tight, list_towards, next_tight_edge

cdef enum:
    CELLS_BETWEEN_SIGNAL_CHECKS = 1 << 16


cdef struct Step:
    Py_ssize_t neighbor
    int direction
    double cost


@cython.final
cdef class ImplicitTree(Tree):
    """`costs` is the `CostStore` of a finished query, or its whole array. The tree holds the
    terrain, and works out each parent when it is asked for it."""

    cdef CostField field
    # These own what the field points at.
    cdef readonly Terrain terrain
    cdef Overlay overlay
    cdef const double[::1] array
    cdef CostStore store

    cdef CellSet roots
    cdef bint is_flat
    cdef uint32_t* steps  # with flat steps: 1 more than the fewest from a root; NULL until needed
    cdef bint for_route  # a parent is just the next cell that `route` reads

    def __cinit__(self, Terrain terrain not None, Query query not None, costs not None):
        query.check_fits(terrain)
        self.terrain, self.overlay, self.map = terrain, query.overlay, &terrain.map
        self.to_root, self.knows_ways = query.backward, True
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
            steps = <uint32_t*>self.zeros(self.terrain.size, sizeof(uint32_t))
        cdef uint32_t* queue = <uint32_t*>uninitialized(reached + 1, sizeof(uint32_t))
        cdef Flood flood = flood_over(self.field.view, downhill != self.field.backward, queue)
        flood.admits, flood.context = is_tight_in, &self.field
        for i in range(first.cells.count):
            visit(&flood, steps, first.cells.sorted[i], 1)
        spread(&flood, steps, reached)
        free(queue)
        self.steps = steps
        return 0

    cdef double cost_in(self, Py_ssize_t cell) noexcept nogil:
        return cost_at(&self.field, cell)

    cdef Py_ssize_t parent_of(self, Py_ssize_t cell, uint64_t* ways) noexcept nogil:
        return next_on_route(self, cell) if self.for_route else best_parent(self, cell, ways)

    def read_parents(
        self, const uint32_t[::1] cells, int32_t[::1] parents not None, bint with_ways
    ):
        """Write the parent of each of these cells, or of every cell. It may return their ways."""
        cdef Py_ssize_t count = self.terrain.size if cells is None else len(cells), i
        cdef int size = bytes_for_ways(self.map) if with_ways else 0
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
            parents[i] = best_parent(self, i if cells is None else cells[i], &found)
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
        cdef int size = bytes_for_ways(self.map)
        ways = PyBytes_FromStringAndSize(NULL, count * size)
        cdef uint64_t found
        for i in range(count):
            (<double*>PyBytes_AS_STRING(costs))[i] = self.field.costs[reached.cells.sorted[i]]
            (<int32_t*>PyBytes_AS_STRING(parents))[i] = count_below(
                reached.cells.sorted, count, best_parent(self, reached.cells.sorted[i], &found)
            )
            write_ways(<uint8_t*>PyBytes_AS_STRING(ways) + i * size, size, found)
        return reached.tobytes(), costs, parents, ways

    def route(self, long long expanded):
        """The `Result` of a sweep from one start that has goals. The tree is of no more use."""
        cdef CostStore sweep = <CostStore?>self.store
        cdef Result result = new_result(FOUND, "sweep", expanded, self.terrain.version)
        if sweep.best == INFINITY or sweep.best > sweep.max_cost:
            result.ending = LIMIT if sweep.apply_limit() else UNREACHABLE
            return result
        require_neighborhoods(self.terrain)

        # With flat steps, counting from the goals covers only the cells of the cheapest routes.
        # The path is then read from the start, and otherwise from a goal.
        cdef CellSet goals = cheapest_goals(sweep, self.is_flat)
        if self.is_flat:
            self.count_steps(goals, True)
        self.for_route = True
        self.follow((self.roots if self.is_flat else goals).cells.sorted[0], self.is_flat, result)
        cdef Py_ssize_t a, b, i
        result.costs[0] = 0
        for i in range(1, result.count):
            a, b = cell_index(self.map, result.cells[i - 1]), cell_index(self.map, result.cells[i])
            result.costs[i] = result.costs[i - 1] + cost_between(self.field.view, a, b)
        cdef int prefer = sweep.query.preference()
        straighten(self.field.view, result.cells, result.costs, result.count, prefer)
        return result


cdef inline void write_ways(uint8_t* listed, int size, uint64_t ways) noexcept:
    cdef int i
    for i in range(size):
        listed[i] = <uint8_t>(ways >> 8 * i)


cdef bint is_tight_in(const void* field, const Edges* edges) noexcept nogil:
    return is_tight(<const CostField*>field, edges)


cdef inline bint next_way_down(ImplicitTree tree, Edges* edges) noexcept nogil:
    """Come to the next tight edge that leads towards the cells from which steps were counted."""
    while next_tight_edge(&tree.field, edges):
        if not tree.is_flat or 0 < tree.steps[edges.neighbor] < tree.steps[edges.cell]:
            return True
    return False


cdef inline Py_ssize_t best_parent(
    ImplicitTree tree, Py_ssize_t cell, uint64_t* ways
) noexcept nogil:
    cdef double cost = cost_at(&tree.field, cell)
    ways[0] = 0
    if cost == INFINITY:
        return -1
    if cost <= tree.field.largest_start and is_listed(&tree.roots.cells, cell):
        return cell
    cdef Edges edges
    cdef Step best = Step(cell, LINK, 0), step
    cdef Py_ssize_t a, b
    list_towards(&edges, &tree.field, cell, True)
    while next_way_down(tree, &edges):
        step = Step(edges.neighbor, edges.direction, cost_of(&edges))
        if step.direction != LINK:
            a, b = ends_of(&edges)
            ways[0] |= way_bit(tree.map, a, b, step.direction)
        if best.neighbor == cell or looks_better(&tree.field, cell, step, best):
            best = step
    return best.neighbor


cdef Py_ssize_t next_on_route(ImplicitTree tree, Py_ssize_t cell) noexcept nogil:
    """Any tight step will do, as the route is straightened afterwards. The last cell stays put."""
    cdef Edges edges
    list_towards(&edges, &tree.field, cell, not tree.is_flat)
    return edges.neighbor if next_way_down(tree, &edges) else cell


cdef inline bint looks_better(
    const CostField* field, Py_ssize_t cell, Step step, Step rival
) noexcept nogil:
    cdef const Map* map = field.view.map
    cdef int rank = rank_of(map, step.direction), rival_rank = rank_of(map, rival.direction)
    if rank != rival_rank or step.direction == LINK:
        return rank < rival_rank
    # Try each for 2, 4, 8... steps. If they give out together, taking turns makes a staircase.
    cdef Ray ray = ray_from(map, cell, step.direction)
    cdef Ray rival_ray = ray_from(map, cell, rival.direction)
    cdef Py_ssize_t length = 2
    cdef bint goes_on, rival_goes_on
    while length < longest_run(map):
        goes_on = stays_tight(field, cell, ray, step.cost, length)
        rival_goes_on = stays_tight(field, cell, rival_ray, rival.cost, length)
        if goes_on != rival_goes_on:
            return goes_on
        if not goes_on:
            break
        length *= 2
    return is_black(map, cell)


cdef inline int rank_of(const Map* map, int direction) noexcept nogil:
    """0 for a straight step, 1 for a diagonal, and 2 for a link."""
    return 2 if direction == LINK else map.rules.plain and direction >= STRAIGHT_COUNT


cdef inline bint stays_tight(
    const CostField* field, Py_ssize_t cell, Ray ray, double step_cost, Py_ssize_t length
) noexcept nogil:
    """Whether the cost is as much lower, so many steps away, as it would be on even ground."""
    cdef Py_ssize_t end = cell_along(field.view.map, ray, length if field.backward else -length)
    if end < 0:
        return False
    return length * step_cost * BELOW_ANY_TIE <= field.costs[cell] - cost_at(field, end)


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


cdef CellSet cheapest_goals(CostStore sweep, bint with_ties):
    cdef CellSet ends = sweep.query.goals
    cdef uint32_t* goals = <uint32_t*>uninitialized(ends.cells.count, sizeof(uint32_t))
    cdef double most = sweep.best * (1 + TIGHT_TOLERANCE) if with_ties else sweep.best
    cdef Py_ssize_t count = 0, i
    for i in range(ends.cells.count):
        goals[count] = ends.cells.sorted[i]
        count += cost_at(&sweep.field, goals[count]) <= most
    return adopt_cells(sweep.terrain, goals, count)
