"""Finds a route in a hierarchy.

Thanks to the shortcuts, some cheapest route goes only up the hierarchy, perhaps across the core,
and then only down. So Dijkstra's algorithm climbs from both ends, by upward edges alone. The two
sides meet at a node that both have reached, or by the table between the nodes at which they enter
the core. The route is then checked against the map as it is now.
"""

cimport cython
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY
from libc.stdlib cimport free

from ..base.array cimport raise_out_of_memory, reserve
from ..base.bits cimport has_bit
from ..frontier.frontier cimport HEAP, clear, pop_heap, push, release_frontier
from ..frontier.heap cimport Entry, entry_for, node_of, priority_of
from ..geometry.straighten cimport lay_out
from ..map.edges cimport cost_between
from ..map.map cimport IRREGULAR, ROUGH, cell_index, legal_steps, position
from ..map.move_tables cimport opposite
from ..map.neighborhoods cimport require_neighborhoods
from ..map.overlay cimport view_through
from ..map.view cimport DEAD_END, cell_cost, is_open, neighborhood_in
from ..relax.rounding cimport BELOW_ANY_TIE, with_allowance
from ..search.result cimport FOUND, RUNNING, UNREACHABLE, new_result
from .hierarchy cimport NOT_IN_CORE, Edge, Node
from .subgoals cimport ALL_DIRECTIONS, direct_path, open_distance
from .trails cimport Trail, backwards, stretch_at, stretch_count

cdef enum:  # the sides
    FROM_START
    FROM_GOAL

cdef enum:
    NO_NODE = 0x7FFFFFFF


cpdef Result route_by_hierarchy(Terrain terrain, Query query):
    """The answer, or None if the terrain has no hierarchy or the query needs another method.

    This keeps the GIL, as it is over in microseconds and to get the GIL back may take far longer.
    """
    if terrain is None or query is None:
        raise TypeError("a route needs a terrain and a query")
    cdef Climb climb = climb_for(terrain, query)
    if climb is None:
        return None
    terrain.check(query.start)
    cdef View view = view_through(&terrain.map, query.overlay)
    cdef int ending = climb.find(view, query.start, &query.goals.cells, query.max_cost)
    cdef Result result = None
    if ending == FOUND:
        result = new_result(FOUND, "hierarchy", climb.expanded, terrain.version)
        result.make_room(climb.outline.steps + 1)
        lay_out(view, climb.outline, result.cells, result.costs, query.preference())
    elif ending == UNREACHABLE:  # it names the algorithm that a refusal with no search would
        result = new_result(UNREACHABLE, query.algorithm, climb.expanded, terrain.version)
    climb.put_away()
    return result


cdef Climb climb_for(Terrain terrain, Query query):
    """Borrow one for queries such as this. None if there is no hierarchy, or it cannot help."""
    cdef Hierarchy hierarchy = terrain.tables.get(Hierarchy)
    if hierarchy is None or not suits_hierarchy(query):
        return None
    query.check_fits(terrain)
    require_neighborhoods(terrain)
    cdef Climb climb = terrain.borrow(Climb)
    while climb.capacity < hierarchy.subgoals.count:  # it was made for another hierarchy
        climb = terrain.borrow(Climb)
    climb.hierarchy, climb.subgoals = hierarchy, hierarchy.subgoals
    return climb


cdef inline bint suits_hierarchy(Query query) noexcept:
    """An overlay only makes ways dearer, so it is no worse than an edit. But one that makes every
    cell dearer would spoil every route."""
    if query.requested != "auto" and query.requested != "hierarchy":
        return False
    if query.turn_cost or query.max_expanded != LLONG_MAX or query.is_watched or query.backward:
        return False
    if query.rounds is not None or (query.overlay is not None and query.overlay.penalizes_all):
        return False
    return query.goals.function is None and query.goals.cells.count <= MAX_GOALS


@cython.final
cdef class Climb(Pooled):
    """One query at a time, and the memory for it."""

    def __cinit__(self, Terrain terrain not None):
        cdef Hierarchy hierarchy = terrain.tables.get(Hierarchy)
        if hierarchy is None:
            raise ValueError("the terrain has no hierarchy")
        cdef Py_ssize_t count = hierarchy.subgoals.count, i
        self.labels = <Label*>self.empty(2 * count, sizeof(Label))
        self.reached = <uint32_t*>self.empty(2 * count, sizeof(uint32_t))
        self.joined = <uint32_t*>self.empty(hierarchy.subgoals.most_joined, sizeof(uint32_t))
        for i in range(2):
            self.sides[i].entrances = <uint32_t*>self.empty(count, sizeof(uint32_t))
        for i in range(2 * count):
            self.labels[i].distance = INFINITY
        self.capacity = count

    def __dealloc__(self):
        release_frontier(&self.frontier)
        free(self.stretches)

    cdef int find(
        self, View view, uint32_t start, const Cells* goals, double max_cost
    ) except -1 nogil:
        """Returns FOUND, with the route in `outline`; UNREACHABLE; or RUNNING if another engine has
        to answer."""
        set_ends(&self.sides[FROM_START], view, &start, 1)
        set_ends(&self.sides[FROM_GOAL], view, goals.sorted, goals.count)
        if not self.sides[FROM_START].end_count or not self.sides[FROM_GOAL].end_count:
            return RUNNING
        search(self)
        if self.best * self.hierarchy.cell_cost > with_allowance(max_cost):
            return RUNNING
        if self.best == INFINITY:
            return UNREACHABLE
        unpack(self)
        if view.overlay == NULL and self.hierarchy.is_current(view.map):
            return FOUND
        return FOUND if is_untouched(view, self.outline, self.hierarchy.cell_cost) else RUNNING

    cdef int put_away(self) except -1:
        self.hierarchy = self.subgoals = None  # or spare memory would keep them after an edit
        return self.give_back()


cdef void set_ends(Side* side, View view, const uint32_t* cells, Py_ssize_t count) noexcept nogil:
    """Give a side those of the cells that are open."""
    cdef Py_ssize_t x, y, i
    side.end_count, side.entrance_count, side.top = 0, 0, NO_NODE
    for i in range(count):
        if is_open(view, cells[i]):
            x, y = position(view.map, cells[i])
            side.ends[side.end_count] = XY(x, y)
            side.end_count += 1


# The search.

cdef int search(Climb self) except -1 nogil:
    cdef XY start = self.sides[FROM_START].ends[0]
    cdef Entry entry
    cdef uint32_t key
    for key in self.reached[:self.reached_count]:  # by the search before
        self.labels[key].distance = INFINITY
    self.reached_count = self.expanded = 0
    try_direct_paths(self, start)
    if not may_improve(self, FROM_START, start, 0):
        return 0
    clear(&self.frontier, HEAP)
    join_ends(self, FROM_START)
    join_ends(self, FROM_GOAL)
    while self.frontier.end:
        entry = self.frontier.entries[0]
        pop_heap(&self.frontier)
        if priority_of(entry) == self.labels[node_of(entry)].distance:  # or else it is stale
            expand(self, node_of(entry) % 2, node_of(entry) // 2)
    if self.frontier.out_of_memory:
        raise_out_of_memory()
    cross_core(self)
    return 0


cdef inline void try_direct_paths(Climb self, XY start) noexcept nogil:
    cdef const Side* goals = &self.sides[FROM_GOAL]
    cdef double length
    cdef int i
    self.best = INFINITY
    for i in range(goals.end_count):
        length = open_distance(self.subgoals, start, goals.ends[i])
        if length < self.best and self.subgoals.is_direct(start, goals.ends[i]):
            self.best, self.direct_goal = length, goals.ends[i]


cdef inline bint may_improve(Climb self, int side, XY at, double distance) noexcept nogil:
    """Whether a side's way to a cell could be part of a better route than the best."""
    cdef const Side* other = &self.sides[1 - side]
    cdef int i
    for i in range(other.end_count):
        if distance + open_distance(self.subgoals, at, other.ends[i]) < self.best:
            return True
    return False


cdef void join_ends(Climb self, int side) noexcept nogil:
    cdef Py_ssize_t end, i
    cdef double length
    cdef XY at
    for end in range(self.sides[side].end_count):
        at = self.sides[side].ends[end]
        for i in range(self.subgoals.list_joined(at, ALL_DIRECTIONS, self.joined)):
            length = open_distance(self.subgoals, at, self.subgoals.places[self.joined[i]])
            relax(self, side, self.joined[i], Label(length, NO_NODE, end))


cdef inline void expand(Climb self, int side, uint32_t node) noexcept nogil:
    cdef const Node* own = &self.hierarchy.nodes[node]
    cdef const Edge* edges = self.hierarchy.edges
    cdef double distance = self.labels[2 * node + side].distance
    cdef double surely_shorter = distance * BELOW_ANY_TIE
    cdef Py_ssize_t i
    if not may_improve(self, side, self.subgoals.places[node], distance):
        return
    # Stall on demand: if it is shorter to come down from above, no cheapest route climbs here.
    for i in range(own.first_edge, own[1].first_edge):
        if self.labels[2 * edges[i].to + side].distance + edges[i].length < surely_shorter:
            return
    self.expanded += 1
    for i in range(own.first_edge, own[1].first_edge):
        relax(self, side, edges[i].to, Label(distance + edges[i].length, node, edges[i].trail))


cdef inline void relax(Climb self, int side, uint32_t node, Label way) noexcept nogil:
    cdef Label* label = &self.labels[2 * node + side]
    if way.distance >= label.distance:
        return
    cdef Side* own = &self.sides[side]
    cdef int row = self.hierarchy.nodes[node].row
    if label.distance == INFINITY:
        self.reached[self.reached_count] = 2 * node + side
        self.reached_count += 1
        if row != NOT_IN_CORE:
            own.entrances[own.entrance_count] = node
            own.entrance_count += 1
    label[0] = way
    if row == NOT_IN_CORE:
        push(&self.frontier, entry_for(2 * node + side, way.distance, 0))
    meet(self, way.distance + self.labels[2 * node + 1 - side].distance, node, node)


cdef inline void meet(
    Climb self, double length, uint32_t start_top, uint32_t goal_top
) noexcept nogil:
    if length < self.best:
        self.best = length
        self.sides[FROM_START].top, self.sides[FROM_GOAL].top = start_top, goal_top


cdef void cross_core(Climb self) noexcept nogil:
    """Try each entrance of the start's with each of the goal's."""
    cdef const Side* starts = &self.sides[FROM_START]
    cdef const Side* goals = &self.sides[FROM_GOAL]
    cdef const Node* nodes = self.hierarchy.nodes
    cdef const double* row
    cdef double first, last
    cdef uint32_t a, b
    for a in starts.entrances[:starts.entrance_count]:
        first = self.labels[2 * a + FROM_START].distance
        if may_improve(self, FROM_START, self.subgoals.places[a], first):
            row = self.hierarchy.table + nodes[a].row * self.hierarchy.core_size
            for b in goals.entrances[:goals.entrance_count]:
                last = self.labels[2 * b + FROM_GOAL].distance
                meet(self, first + row[nodes[b].row] + last, a, b)


# Reading out the best route.

cdef int unpack(Climb self) except -1 nogil:
    cdef Outline* outline = &self.outline
    cdef Py_ssize_t i
    outline[0] = Outline(self.sides[FROM_START].ends[0], NULL, 0, 0)
    if self.sides[FROM_START].top == NO_NODE:
        add_direct_path(self, outline.start, self.direct_goal)
    else:
        descend(self, FROM_START)
        reverse(self.stretches, outline.stretch_count)
        walk_core(self, self.sides[FROM_START].top, self.sides[FROM_GOAL].top)
        descend(self, FROM_GOAL)
    outline.stretches = self.stretches
    for i in range(outline.stretch_count):
        outline.steps += self.stretches[i].count
    return 0


cdef int descend(Climb self, int side) except -1 nogil:
    """Add the steps from a side's top down to its end."""
    cdef uint32_t node = self.sides[side].top
    cdef Label label = self.labels[2 * node + side]
    while label.parent != NO_NODE:
        add_trail(self, backwards(label.trail))
        node, label = label.parent, self.labels[2 * label.parent + side]
    return add_direct_path(self, self.subgoals.places[node], self.sides[side].ends[label.trail])


cdef int walk_core(Climb self, uint32_t node, uint32_t last) except -1 nogil:
    """The table keeps no paths. From each node, take the edge that leaves the least in all."""
    if node == last:
        return 0
    cdef const Node* nodes = self.hierarchy.nodes
    cdef const Edge* edges = self.hierarchy.edges
    cdef const double* left = self.hierarchy.table + nodes[last].row * self.hierarchy.core_size
    cdef Py_ssize_t chosen = 0, i
    cdef double least, length
    while node != last:
        least = INFINITY
        for i in range(nodes[node].first_edge, nodes[node + 1].first_edge):
            length = edges[i].length + left[nodes[edges[i].to].row]
            chosen, least = i if length < least else chosen, min(length, least)
        add_trail(self, edges[chosen].trail)
        node = edges[chosen].to
    return 0


cdef int add_trail(Climb self, Trail trail) except -1 nogil:
    cdef Py_ssize_t count = stretch_count(&self.hierarchy.trails, trail), i
    cdef Stretch* room = room_for(self, count)
    for i in range(count):
        room[i] = stretch_at(&self.hierarchy.trails, trail, i, count)
    return 0


cdef int add_direct_path(Climb self, XY a, XY b) except -1 nogil:
    cdef Stretch path[2]
    cdef int i
    direct_path(self.subgoals, a, b, path)
    for i in range(2):
        if path[i].count:
            room_for(self, 1)[0] = path[i]
    return 0


cdef inline Stretch* room_for(Climb self, Py_ssize_t count) except NULL nogil:
    """Lengthen the outline by so many stretches, and return the first of them."""
    self.outline.stretch_count += count
    reserve(&self.stretches, &self.stretch_capacity, self.outline.stretch_count, sizeof(Stretch))
    return self.stretches + self.outline.stretch_count - count


cdef inline void reverse(Stretch* stretches, Py_ssize_t count) noexcept nogil:
    """Turn a path into the same one from its other end."""
    cdef Py_ssize_t i
    for i in range(count // 2):
        stretches[i], stretches[count - 1 - i] = stretches[count - 1 - i], stretches[i]
    for i in range(count):
        stretches[i].direction = opposite(stretches[i].direction)


cdef bint is_untouched(View view, Outline outline, double cost) noexcept nogil:
    """Whether each step of a path is still legal, and each of its cells still has this cost."""
    cdef Py_ssize_t cell = cell_index(view.map, outline.start), ahead, i, _step
    cdef unsigned neighborhood
    cdef int d
    for i in range(outline.stretch_count):
        d = outline.stretches[i].direction
        for _step in range(outline.stretches[i].count):
            neighborhood, ahead = neighborhood_in(view, cell), cell + view.map.offset[d]
            if neighborhood & (ROUGH | IRREGULAR | DEAD_END):  # elsewhere, the cost cannot change
                if cost_between(view, cell, ahead) == INFINITY or cell_cost(view, ahead) != cost:
                    return False
            elif not has_bit(legal_steps(view.map, neighborhood), d):
                return False
            cell = ahead
    return cell_cost(view, cell_index(view.map, outline.start)) == cost
