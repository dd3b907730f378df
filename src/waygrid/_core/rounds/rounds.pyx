"""Makes the search loop seek the fewest rounds, and counts the rounds of a path.

A `RoundRule` takes over a `Run` that has been set up as A* or Dijkstra. The loop, the nodes and the
frontier stay as they are. But each node's cost is a label (points.pxd), and `expand` here works
out its successors' labels and priorities.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free

from ..base.bits cimport has_bit, pop_lowest_bit, smaller
from ..frontier.frontier cimport push
from ..frontier.heap cimport entry_for
from ..frontier.policy cimport allow_buckets
from ..geometry.straighten cimport AS_FOUND
from ..heuristic.heuristic cimport distance_to_goal
from ..map.edges cimport Edges, cheapest_edge, cost_of, is_legal, list_edges, next_candidate
from ..map.map cimport (
    IRREGULAR, XY, Map, cell_index, is_uniform, legal_steps, may_be_irregular, position,
)
from ..map.move_tables cimport direction_of
from ..map.overlay cimport checked_view
from ..map.step_cost cimport cost_of_step, lengths_from, step_cost
from ..map.terrain cimport Terrain
from ..map.view cimport DEAD_END, View, cell_cost, is_marked, is_open, neighborhood_in
from ..relax.node cimport Node
from ..relax.relax cimport MAX_TIE_BREAK, Way, record
from ..relax.rounding cimport REAL_GAIN
from ..relax.state cimport MOST_PROMISING, State, is_closed, is_reached
from ..search.query cimport Query, Starts
from ..search.result cimport Result
from ..search.run cimport WORK_PER_SLICE, Run
from .bounds cimport Label
from .heuristic cimport RoundHeuristic, Estimate, choose_bounds, estimate_at
from .points cimport (
    Budget,
    Points,
    after_step,
    budget_at,
    floored,
    most_needed,
    points_for,
    rounds_of,
)


cdef struct Context:
    Points points
    RoundHeuristic bounds
    double max_rounds
    double most_needed  # see `rounds_of`
    double stride  # what a round adds to a priority. Little more than its points leaves no gaps


@cython.final
@cython.internal
@cython.freelist(2)
cdef class ContextMemory:
    cdef Context context

    def __dealloc__(self):
        free(self.context.bounds.schedule.left)


@cython.final
@cython.freelist(4)
cdef class RoundRule:
    """A walker's movement points. `label` is the one with which it sets out."""

    cdef Points points
    cdef readonly double label

    def __cinit__(self, double per_round, double left, bint overdraw):
        if not (1e-300 <= per_round < INFINITY and 0 <= left <= per_round):
            raise ValueError("the points are out of range")
        self.points = points_for(per_round, overdraw)
        self.label = (per_round - left) * self.points.unit

    def resumed(self, double label):
        """The rule for a walker that has come so far already."""
        cdef RoundRule rule = RoundRule.__new__(RoundRule, 1, 1, False)
        rule.points, rule.label = self.points, label
        return rule

    def gains_from_landmarks(self, Terrain terrain not None):
        """Landmarks know costs. Where one dear step can take up a round, those say little of the
        rounds, and the bounds on steps do better alone."""
        cdef const Map* map = &terrain.map
        cdef double dearest = map.lengths.longest * map.cost_range.dearest * self.points.unit
        return is_uniform(map) or self.points.per_round >= 2 * dearest

    def take_over(self, Run run not None, Terrain terrain not None, Query query not None):
        """Put the run's sources on its frontier. Returns what it has to hold until it ends."""
        cdef State* s = &run.state
        cdef ContextMemory memory = ContextMemory.__new__(ContextMemory)
        cdef Context* c = &memory.context
        cdef Starts starts
        cdef Py_ssize_t i, cell, x, y
        if s.heading_bits or s.jump_maps != NULL:
            raise ValueError("rounds are counted a cell at a time")
        query.read_starts(terrain, &starts)
        s.expander, s.context, s.fewest_steps = expand, c, False
        c.points, c.max_rounds = self.points, query.max_cost
        c.points.backward = query.backward
        c.most_needed = most_needed(&c.points, self.label)
        if not has_equal_steps(s.view.map, query):  # in another order they might take more rounds
            run.prefer = AS_FOUND
        if s.policy.next_review == 0:
            allow_buckets(
                &s.policy, smaller(s.policy.bucket_width * c.points.unit, c.points.per_round / 2)
            )
        if s.order == MOST_PROMISING and s.goals.count and starts.count:
            set_up_bounds(s, c, starts.cells[0], self.label, terrain, query)
        c.stride = c.points.per_round * (1.0625 if c.bounds.are_used else 2.0625)

        s.hit_max_cost = c.max_rounds < 0
        for i in range(0 if s.hit_max_cost else starts.count):
            cell = starts.cells[i]
            if is_open(s.view, cell) and not is_reached(s, cell):
                x, y = position(s.view.map, cell)
                record(s, Way(cell, x, y, cell, 0 if query.backward else self.label, 0))
                push(&s.frontier, entry_for(cell, 0, 0))
        return memory

    def count_along(self, Terrain terrain not None, Query query not None, Result result not None):
        """After how many steps of a path each round but the last ends, and the label at its end."""
        cdef View view = checked_view(terrain, query.overlay)
        cdef const XY* cells = <const XY*>PyBytes_AS_STRING(result.path)
        cdef Py_ssize_t steps = len(result.path) // <Py_ssize_t>sizeof(XY) - 1, i
        cdef bint stops
        cdef double label = self.label
        cdef list ends = []
        if result.version != terrain.version:
            raise ValueError("the path belongs to another terrain")
        for i in range(steps):
            stops = is_marked(view, cell_index(view.map, cells[i]), DEAD_END)
            if waits(&self.points, &label, price_of(view, cells[i], cells[i + 1]), stops):
                ends.append(i)
        return ends, label

    def count_steps(self, const double[::1] costs not None, const uint8_t[::1] stops not None):
        """Those ends again, from each step's cost and whether the cell before ends a round."""
        cdef double label = self.label
        cdef Py_ssize_t i, count = min(len(costs), len(stops))
        return [i for i in range(count) if waits(&self.points, &label, costs[i], stops[i])]

    def read_tree(
        self,
        Terrain terrain not None,
        Query query not None,
        const uint32_t[::1] cells not None,
        const uint32_t[::1] parents not None,
        double[::1] labels not None,
        double[::1] costs not None,
    ):
        """Turn each of a field's labels into its rounds, and price the step to its parent."""
        cdef View view = checked_view(terrain, query.overlay)
        cdef Points points = self.points
        cdef Py_ssize_t i, a, b
        cdef XY first, second
        if not len(cells) == len(parents) == len(labels) == len(costs):
            raise ValueError("the arrays differ in length")
        points.backward = query.backward
        cdef double most = most_needed(&points, self.label)
        for i in range(len(cells)):
            a, b = parents[i], cells[i]
            if points.backward:
                a, b = b, a
            terrain.check(max(a, b))
            labels[i] = 0 if a == b else rounds_of(labels[i], most)
            first.x, first.y = position(view.map, a)
            second.x, second.y = position(view.map, b)
            costs[i] = 0 if a == b else price_of(view, first, second)
            if i % WORK_PER_SLICE == 0:
                PyErr_CheckSignals()


cdef int set_up_bounds(
    State* s, Context* c, Py_ssize_t start, double label, Terrain terrain, Query query
) except -1:
    cdef double penalty = 0 if query.overlay is None else query.overlay.largest_penalty
    cdef bint ends_round = is_marked(s.view, start, DEAD_END)
    cdef Label at = split_label(label)
    choose_bounds(&c.bounds, &c.points, &s.heuristic, start, at, ends_round, penalty, terrain.memo)
    # Buckets take ties in any order, so a route over open ground would wander.
    cdef Py_ssize_t x, y
    x, y = position(s.view.map, start)
    cdef double steps = distance_to_goal(&s.heuristic, x, y) / s.view.map.lengths.shortest
    s.policy.next_review = max(s.policy.next_review, <long long>smaller(2 * steps, MAX_TIE_BREAK))
    return 0


cdef inline bint has_equal_steps(const Map* map, Query query) noexcept:
    if map.links.count or not (query.overlay is None or query.overlay.only_avoids):
        return False
    return is_uniform(map) and map.lengths.shortest == map.lengths.longest


cdef inline Label split_label(double label) noexcept nogil:
    return Label(floored(label), label - floored(label))


cdef inline double price_of(View view, XY a, XY b) noexcept:
    """The exact cost of a step that is known to be legal."""
    cdef Py_ssize_t left = cell_index(view.map, a), entered = cell_index(view.map, b)
    if may_be_irregular(view.map, left):
        return cheapest_edge(view, left, entered)
    cdef int direction = direction_of(b.x - a.x, b.y - a.y)
    return cost_of_step(view, view.map.lengths.exact, left, entered, direction)


cdef inline bint waits(const Points* points, double* label, double cost, bint ends_round) noexcept:
    """Take a step, and say whether it had to wait for the next round."""
    cdef Budget budget = budget_at(points, label[0], ends_round)
    label[0] = after_step(points, budget, cost)
    return floored(label[0]) > budget.rounds


cdef void expand(State* s, Py_ssize_t cell) noexcept nogil:
    cdef const Context* c = <const Context*>s.context
    cdef double label = s.nodes[cell].cost, after
    cdef Budget budget = budget_at(&c.points, label, is_marked(s.view, cell, DEAD_END))
    if not s.view.map.neighborhoods[cell] & IRREGULAR:
        expand_by_neighbors(s, c, cell, budget)
        return
    cdef Edges edges
    cdef Py_ssize_t x, y
    list_edges(&edges, s.view, cell, s.backward)
    edges.lengths = s.lengths
    while next_candidate(&edges):
        s.work += 1
        if is_reached(s, edges.neighbor) and s.nodes[edges.neighbor].cost <= label:
            continue
        if is_legal(&edges):
            x, y = position(s.view.map, edges.neighbor)
            after = after_step(&c.points, budget, cost_of(&edges))
            offer(s, c, Way(edges.neighbor, x, y, cell, after, 0))


cdef inline void expand_by_neighbors(
    State* s, const Context* c, Py_ssize_t cell, Budget budget
) noexcept nogil:
    """As in expand/neighbors.pxd, the steps are all priced first, with no branch."""
    cdef const Map* map = s.view.map
    cdef unsigned legal = legal_steps(map, neighborhood_in(s.view, cell)), promising = 0, is_better
    cdef Py_ssize_t x, y, to
    cdef const Node* node
    cdef double labels[8]
    cdef double own_cost = cell_cost(s.view, cell), cost
    cdef int d
    x, y = position(map, cell)
    cdef const double* lengths = lengths_from(map, s.lengths, y)
    for d in range(map.rules.count):
        to = cell + (map.offset[d] & -<Py_ssize_t>has_bit(legal, d))
        cost = step_cost(lengths[d], s.charge, own_cost, cell_cost(s.view, to))
        node, labels[d] = &s.nodes[to], after_step(&c.points, budget, cost)
        is_better = (node.generation < s.first_generation) | (labels[d] < node.cost)
        promising |= is_better << d
    promising &= legal
    while promising:
        d = pop_lowest_bit(&promising)
        to = cell + map.offset[d]
        offer(s, c, Way(to, x + map.rules.dx[d], y + map.rules.dy[d], cell, labels[d], 0))


cdef inline void offer(State* s, const Context* c, Way way) noexcept nogil:
    """Relax a way. Several labels may have one priority, so even a closed node can be improved."""
    if is_reached(s, way.node):
        if not way.cost < s.nodes[way.node].cost * (REAL_GAIN if is_closed(s, way.node) else 1):
            return
    cdef Estimate ahead = estimate_at(
        &c.bounds, &c.points, &s.heuristic, way.node, way.x, way.y, split_label(way.cost),
        is_marked(s.view, way.node, DEAD_END),
    )
    if ahead.least.rounds + 1 + (ahead.least.spent > c.most_needed) > c.max_rounds:
        s.hit_max_cost = True
        return
    record(s, way)
    cdef double priority = ahead.least.rounds * c.stride + ahead.least.spent
    cdef uint32_t tie_break = <uint32_t>smaller(ahead.distance, MAX_TIE_BREAK)
    push(&s.frontier, entry_for(way.node, 0 if ahead.is_on_schedule else priority, tie_break))
