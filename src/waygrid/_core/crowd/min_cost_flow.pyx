"""Assigns goals to units by a minimum-cost flow over the map itself.

Each start supplies one unit of flow and each goal takes at most one. Edges have no capacity, so the
cheapest flow is the best assignment, with its routes. No distance between a start and a goal is
ever stored, so the memory is that of one search, however many units there are.

This is the primal-dual method. In each phase Dijkstra's algorithm goes back from all the free
goals, over the edges and against the flow so far, until it has reached every free start. Its
distances are added to the potentials, which keep weights from being negative and leave the best
ways with a weight of 0. Then depth-first searches send flow along as many of those as they can.

Units of each size have a layer, with their own graph. The layers meet only at the goals.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.array cimport raise_out_of_memory, reserve
from ..base.random cimport random_bits
from ..frontier.frontier cimport release_frontier
from ..graph.dijkstra cimport dijkstra_over, next_cell, overwrite, relax
from ..map.edges cimport Edges, list_edges, next_edge
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view
from ..search.result cimport FOUND, RUNNING, UNREACHABLE
from .graph cimport graph_over, weight_of

cdef enum:
    NO_NODE = -1
    VISITED = -1  # by the depth-first search, in place of a cost. Infinity marks a closed node


cdef struct Residuals:  # lists the edges into a node along which more flow could come
    Node node
    int32_t arc  # the next whose flow could be taken back
    Py_ssize_t layer  # the node's or, for a goal, the next to try
    Edges steps

    # The present edge.
    Node start
    bint is_reversed  # it takes flow back


cdef class MinCostFlow(Owner):
    """`starts` are nodes. `fits[layer, goal]` says whether that layer's units may take the goal."""

    def __cinit__(
        self,
        list terrains not None,
        const int64_t[::1] starts not None,
        const Cell[::1] goals not None,
        const uint8_t[:, ::1] fits not None,
        double scale,
        uint64_t seed,
    ):
        if not terrains or (fits.shape[0], fits.shape[1]) != (len(terrains), len(goals)):
            raise ValueError("there must be layers, each with an entry for each goal")
        cdef Terrain terrain
        self.terrains, self.size = terrains[:], terrains[0].size
        self.graphs = <Graph*>self.zeros(len(terrains), sizeof(Graph))
        for layer, terrain in enumerate(terrains):
            if terrain is None or terrain.size != self.size:
                raise ValueError("the layers must be of one size")
            for goal in goals:
                terrain.check(goal)
            require_neighborhoods(terrain)
            self.graphs[layer] = graph_over(&terrain.map, scale, 1)
        self.starts, self.goals, self.fits, self.random = starts, goals, fits, seed
        self.first_goal, self.unassigned, self.arc_count = len(terrains) * self.size, len(starts), 1

        cdef Node node, count = self.first_goal + len(goals)
        self.is_free = <uint8_t*>self.zeros(count, sizeof(uint8_t))
        self.potentials = <int64_t*>self.zeros(count, sizeof(int64_t))
        self.first_arcs = <int32_t*>self.zeros(count, sizeof(int32_t))
        self.dijkstra.costs = <double*>self.empty(count, sizeof(double))
        for node in range(count):
            self.dijkstra.costs[node] = INFINITY
        for node in range(self.first_goal, count):
            self.is_free[node] = True
        for node in starts:
            if not 0 <= node < self.first_goal or self.is_free[node]:
                raise ValueError("each unit needs a node of its own")
            self.is_free[node] = True

    def __dealloc__(self):
        free(self.arcs)
        free(self.visits)
        free(self.level)
        free(self.reached.entries)
        release_frontier(&self.frontier)

    def advance(self, Py_ssize_t nodes):
        """Expand up to so many nodes, or end the phase. Returns an `Ending`."""
        if not self.unassigned:
            return FOUND
        with nogil:
            if not self.reached.count:
                begin_phase(self)
            if search(self, nodes):
                if self.unreached:
                    with gil:
                        return UNREACHABLE
                end_phase(self)
        return RUNNING

    cdef int augment_from(self, Node goal) except -1 nogil:
        """Search back from a goal for a free start, over edges of weight 0, and send a unit of flow
        from it. Nodes that are sure to lead to no start are closed for the rest of the phase."""
        cdef double* marks = self.dijkstra.costs
        cdef Py_ssize_t here = NO_NODE, count = 0, i
        cdef Node node = goal
        while node != NO_NODE or here != NO_NODE:
            if node != NO_NODE:
                reserve(&self.visits, &self.visit_capacity, count + 1, sizeof(Visit))
                self.visits[count], marks[node] = Visit(node, here), VISITED
                here, count = count, count + 1
                if node < self.first_goal and self.is_free[node]:
                    break
            node = self.way_back(self.visits[here].node)
            if node == NO_NODE:
                here = self.visits[here].parent
        for i in range(count):
            if marks[self.visits[i].node] == VISITED:
                marks[self.visits[i].node] = INFINITY if node == NO_NODE else 0
        if node == NO_NODE:
            return 0
        self.is_free[node] = self.is_free[goal] = False
        self.unassigned -= 1
        while (i := self.visits[here].parent) != NO_NODE:
            self.add_flow(self.visits[here].node, self.visits[i].node)
            here = i
        return 0

    cdef Node way_back(self, Node node) noexcept nogil:
        """The start of an edge of weight 0 into a node, which is neither visited nor closed. Of
        several it is the least used, so that units spread over the room that there is. To take
        flow back is the last choice, as the search can wander far along it."""
        cdef double* marks = self.dijkstra.costs
        cdef Node best = NO_NODE
        cdef int64_t rank, least = INT64_MAX
        cdef bint is_dead_end = True
        cdef Residuals edges
        list_residuals(&edges, self, node)
        while next_residual(&edges, self):
            if marks[edges.start] < INFINITY and reduced_weight(&edges, self) == 0:
                is_dead_end = False
                if marks[edges.start] != VISITED:
                    rank = self.load_of(edges.start) << 32 | random_bits(&self.random)
                    rank |= <int64_t>edges.is_reversed << 62
                    if rank < least:
                        best, least = edges.start, rank
        if is_dead_end:
            marks[node] = INFINITY
        return best

    cdef int add_flow(self, Node start, Node end) except -1 nogil:
        cdef bint is_step = max(start, end) < self.first_goal
        cdef Arc* arc = self.arc_between(end, start)
        if arc != NULL and arc.amount:
            arc.amount -= 1
            self.steps -= is_step
            return 0
        arc = self.arc_between(start, end)
        if arc == NULL:
            reserve(&self.arcs, &self.arc_capacity, self.arc_count + 1, sizeof(Arc))
            arc = &self.arcs[self.arc_count]
            arc[0] = Arc(end, 0, self.first_arcs[start])
            self.first_arcs[start] = self.arc_count
            self.arc_count += 1
        arc.amount += 1
        self.steps += is_step
        return 0

    cdef Arc* arc_between(self, Node start, Node end) noexcept nogil:
        cdef int32_t arc = self.first_arcs[start]
        while arc and self.arcs[arc].end != end:
            arc = self.arcs[arc].next
        return &self.arcs[arc] if arc else NULL

    cdef int64_t load_of(self, Node node) noexcept nogil:
        """The flow out of a node."""
        cdef int32_t arc = self.first_arcs[node]
        cdef int64_t load = 0
        while arc:
            load, arc = load + self.arcs[arc].amount, self.arcs[arc].next
        return load


cdef void begin_phase(MinCostFlow flow) noexcept nogil:
    flow.dijkstra = dijkstra_over(
        plain_view(flow.graphs[0].map), True, flow.dijkstra.costs, &flow.frontier
    )
    flow.dijkstra.log, flow.unreached = &flow.reached, flow.unassigned
    cdef Node goal
    for goal in range(flow.first_goal, flow.first_goal + flow.goals.shape[0]):
        if flow.is_free[goal]:
            relax(&flow.dijkstra, goal, 0)


cdef bint search(MinCostFlow flow, Py_ssize_t nodes) except -1 nogil:
    """Go on with Dijkstra's algorithm. True once it has ended, or is beyond all the free starts.
    It does not stop at the last of them, as that would hide the ways that tie."""
    cdef Node node
    cdef int64_t weight
    cdef Residuals edges
    for _ in range(nodes):
        if flow.frontier.out_of_memory:
            raise_out_of_memory()
        if flow.level_count:
            flow.level_count -= 1
            node = flow.level[flow.level_count]
        elif (node := next_cell(&flow.dijkstra)) < 0:
            return True
        elif not flow.unreached and flow.dijkstra.costs[node] > flow.radius:
            return True
        flow.radius = flow.dijkstra.costs[node]
        if node < flow.first_goal and flow.is_free[node]:
            flow.unreached -= 1
        list_residuals(&edges, flow, node)
        while next_residual(&edges, flow):
            if flow.dijkstra.costs[edges.start] <= flow.radius:
                continue
            if weight := reduced_weight(&edges, flow):
                relax(&flow.dijkstra, edges.start, flow.radius + weight)
            else:
                overwrite(&flow.dijkstra, edges.start, flow.radius)
                reserve(&flow.level, &flow.level_capacity, flow.level_count + 1, sizeof(Node))
                flow.level[flow.level_count] = edges.start
                flow.level_count += 1
    return False


cdef int end_phase(MinCostFlow flow) except -1 nogil:
    """Nodes beyond the radius count as lying on it. Only differences of potential matter, so
    theirs can stay as they are."""
    cdef double* costs = flow.dijkstra.costs
    cdef Py_ssize_t i
    cdef Node node
    for i in range(flow.reached.count):
        node = flow.reached.entries[i].cell
        if costs[node] < flow.radius:
            flow.potentials[node] -= <int64_t>(flow.radius - costs[node])
            costs[node] = flow.radius
    for node in range(flow.first_goal, flow.first_goal + flow.goals.shape[0]):
        if flow.is_free[node] and flow.unassigned:
            flow.augment_from(node)
    for i in range(flow.reached.count):
        costs[flow.reached.entries[i].cell] = INFINITY
    flow.reached.count = 0
    return 0


cdef inline void list_residuals(Residuals* edges, MinCostFlow flow, Node node) noexcept nogil:
    edges.node, edges.arc, edges.layer = node, flow.first_arcs[node], 0
    if node >= flow.first_goal:
        memset(&edges.steps, 0, sizeof(Edges))
        return
    if node >= flow.size:  # as to divide is slow
        edges.layer = node // flow.size
    cdef Cell cell = node - edges.layer * flow.size
    list_edges(&edges.steps, plain_view(flow.graphs[edges.layer].map), cell, True)


cdef inline bint next_residual(Residuals* edges, MinCostFlow flow) noexcept nogil:
    cdef const Arc* arc
    while edges.arc:
        arc = &flow.arcs[edges.arc]
        edges.start, edges.is_reversed, edges.arc = arc.end, True, arc.next
        if arc.amount:
            return True
    edges.is_reversed = False
    if edges.node >= flow.first_goal:
        return next_layer(edges, flow, edges.node - flow.first_goal)
    if not next_edge(&edges.steps):
        return False
    edges.start = edges.layer * flow.size + edges.steps.neighbor
    return True


cdef inline int64_t reduced_weight(const Residuals* edges, MinCostFlow flow) noexcept nogil:
    """The present edge's weight, less the fall in potential. It is 0 wherever there is flow."""
    if edges.is_reversed:
        return 0
    cdef int64_t weight = flow.potentials[edges.node] - flow.potentials[edges.start]
    if edges.node < flow.first_goal:
        weight += weight_of(&flow.graphs[edges.layer], &edges.steps)
    return weight


cdef inline bint next_layer(Residuals* edges, MinCostFlow flow, Py_ssize_t goal) noexcept nogil:
    """Come to the next edge into a goal, from its cell in a layer."""
    cdef Cell cell = flow.goals[goal]
    cdef Py_ssize_t layer
    for layer in range(edges.layer, flow.fits.shape[0]):
        if flow.fits[layer, goal] and is_open(plain_view(flow.graphs[layer].map), cell):
            edges.start, edges.layer = layer * flow.size + cell, layer + 1
            return True
    return False
