"""One request for a route or a field, once its arguments have been checked. It is the only type
for that, from `Grid.route` down to the search loop."""

cimport cython
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY, fabs

from ..base.memory cimport uninitialized
from ..geometry.straighten cimport AS_FOUND, LINE
from ..map.cell_set cimport adopt_cells
from ..map.components cimport known_apart
from ..map.overlay cimport checked_view, view_through
from ..map.ranges cimport nearest_open
from ..map.view cimport is_open
from .result cimport GOAL_BLOCKED, START_BLOCKED, UNREACHABLE, new_result

# A key of a terrain's memo: each (start, goals.tobytes()) that is known to have no route.
FAILURES = "failures"


@cython.final
@cython.freelist(8)
cdef class Query:
    """What a search reads:

    start: one cell or, for a field, a uint32 array of them, each perhaps at one of `start_costs`.
    goals: where the search ends. With none it goes on until it has reached all that it can.
    requested, algorithm: the algorithm that the caller named, perhaps "auto", and the one to run.
    max_cost, max_expanded: the limits.
    overlay: the cells to avoid, to penalize and to stop at, or None.
    turn_cost, heading: the price of a change of direction, and the first direction.
    prefer: which of the cheapest paths to give, as a `Preference`.
    backward: whether to follow steps against their direction.
    is_watched: whether the caller can see each expansion.
    rounds: a `RoundRule` if it seeks the fewest rounds, which `max_cost` then counts; or None.

    What only the planner reads, to turn a query into several legs: `targets`, the goals as the
    caller gave them, and the options `via`, `snap`, `closest` and `within`, which is a ring if
    `at_least` is above 0. With `best_order` the stops may be reordered, and with `ends_at_stop`
    the last of them takes the goal's place.
    """

    def __cinit__(self, start, CellSet goals not None, str requested not None):
        self.start, self.goals, self.targets = start, goals, goals
        self.requested = self.algorithm = requested
        self.max_cost, self.max_expanded = INFINITY, LLONG_MAX
        self.heading, self.via, self.prefer = ANY_HEADING, (), LINE

    def leg(self, start, CellSet goals not None):
        """A query between other ends, under the same rules, that takes one search."""
        cdef Query leg = Query(start, goals, self.requested)
        leg.max_cost, leg.max_expanded = self.max_cost, self.max_expanded
        leg.overlay, leg.turn_cost, leg.heading = self.overlay, self.turn_cost, self.heading
        leg.prefer, leg.rounds = self.prefer, self.rounds
        return leg

    cdef int preference(self) noexcept:
        """How to straighten the path. A named algorithm should show its own, and where turns cost
        another order of the same steps has another price."""
        return self.prefer if self.requested == "auto" and not self.turn_cost else AS_FOUND

    cdef int read_starts(self, Terrain terrain, Starts* starts) except -1:
        """Check `start` and `start_costs`, and give them in one form."""
        cdef const uint32_t[::1] cells
        cdef const double[::1] costs
        cdef Py_ssize_t i
        starts[0] = Starts(&self.only_start, NULL, 1, 0, 0)
        if isinstance(self.start, int):
            terrain.check(self.start)
            self.only_start = self.start
            return 0
        cells, costs = self.start, self.start_costs
        starts.cells, starts.count = &cells[0], len(cells)
        if costs is not None:
            if len(costs) != len(cells):
                raise ValueError("each start needs a cost")
            starts.costs = &costs[0]
        for i in range(starts.count):
            terrain.check(cells[i])
            starts.least = min(starts.least, starting_cost(starts, i))
            starts.largest = max(starts.largest, fabs(starting_cost(starts, i)))
        return 0

    cdef int check_fits(self, Terrain terrain) except -1:
        checked_view(terrain, self.overlay)
        return self.goals.check_fits(terrain)

    cdef int heading_bits(self, Terrain terrain) noexcept:
        """Where turns cost, a cell has a node for each heading, rounded up to a power of two."""
        cdef int bits = 0
        while self.turn_cost and (1 << bits) < max(terrain.map.rules.count, 2):
            bits += 1
        return bits

    def nodes_per_cell(self, Terrain terrain not None):
        return 1 << self.heading_bits(terrain)

    cpdef bint may_reorder(self) noexcept:
        """Whether nodes may be expanded a little out of order, which is faster and as exact.
        A named algorithm should show its own work. A watcher and a goal function see the order."""
        return self.goals.function is None and self.requested == "auto" and not self.is_watched

    @property
    def may_take_short_cuts(self):
        """Whether what earlier searches have learnt may answer it. A limit rules that out, as
        whether it is hit should not depend on history."""
        return self.may_reorder() and self.max_cost == INFINITY and self.max_expanded == LLONG_MAX

    def blocked_end(self, Terrain terrain not None):
        """START_BLOCKED if the start cannot be entered, GOAL_BLOCKED if no goal can, or None."""
        cdef int ending = find_blocked_end(self, terrain)
        return ending if ending else None

    def has_blocked_cell(self, Terrain terrain not None):
        """Whether the start, or any one of the targets, cannot be entered."""
        terrain.check(self.start)
        is_any_blocked = len(self.open_cells(terrain, self.targets)) < len(self.targets)
        return is_any_blocked or not can_enter(self, terrain, self.start)

    def open_cells(self, Terrain terrain not None, CellSet cells not None):
        """The set of those cells that are neither walls nor avoided."""
        self.check_fits(terrain)
        cells.check_fits(terrain)
        cdef uint32_t* kept = <uint32_t*>uninitialized(cells.cells.count, sizeof(uint32_t))
        cdef Py_ssize_t count = 0, i
        for i in range(cells.cells.count):
            kept[count] = cells.cells.sorted[i]
            count += can_enter(self, terrain, kept[count])
        return adopt_cells(terrain, kept, count)

    def nearest_open(self, Terrain terrain not None, Py_ssize_t cell, Py_ssize_t reach):
        """The same as in map/ranges.pxd, but for the cells that the query avoids."""
        terrain.check(cell)
        return nearest_open(checked_view(terrain, self.overlay), cell, reach)

    cpdef Result refusal(self, Terrain terrain):
        """The result, if it is known without a search that there is no route; otherwise None."""
        if terrain is None:
            raise TypeError("a query needs a terrain")
        cdef int ending = find_blocked_end(self, terrain)
        if not ending and is_known_to_fail(self, terrain) and self.may_take_short_cuts:
            ending = UNREACHABLE
        return new_result(ending, self.algorithm, 0, terrain.version) if ending else None


cdef int find_blocked_end(Query query, Terrain terrain) except -1:
    """An `Ending`, or 0."""
    cdef Py_ssize_t i
    terrain.check(query.start)
    query.check_fits(terrain)
    if not can_enter(query, terrain, query.start):
        return START_BLOCKED
    for i in range(query.goals.cells.count):
        if can_enter(query, terrain, query.goals.cells.sorted[i]):
            return 0
    return GOAL_BLOCKED if query.goals.cells.count else 0


cdef inline bint can_enter(Query query, Terrain terrain, Py_ssize_t cell) noexcept:
    return is_open(view_through(&terrain.map, query.overlay), cell)


cdef int is_known_to_fail(Query query, Terrain terrain) except -1:
    if not query.goals.cells.count or known_apart(terrain, query.start, &query.goals.cells):
        return True
    failures = terrain.memo.get(FAILURES)
    return failures is not None and (query.start, query.goals.tobytes()) in failures
