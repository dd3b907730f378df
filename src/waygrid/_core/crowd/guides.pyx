"""Distances that are worked out only near each unit, from a route of its own.

A table of the whole map for each unit takes too much time and memory on a large map, and every
edit spoils all of them. Here a unit has one route, from the ordinary search, and a window: the
cells within a few steps, each with the weight of the best way onto the route and along it. When
the unit comes to the window's rim, the route is bent to start where it now stands, and a new window
is filled. So a unit that is pushed about drags the end of its route along, and need not search.
A window is filled only when it is needed: a unit whose way is clear just follows its route.
"""

from libc.math cimport INFINITY
from libc.stdint cimport UINT32_MAX, int32_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..base.array cimport raise_out_of_memory, reserve
from ..base.memory cimport zeroed
from ..frontier.frontier cimport release_frontier
from ..graph.breadth_first cimport flood_over, spread, visit
from ..graph.dijkstra cimport Dijkstra, dijkstra_over, expand, next_cell, relax
from ..map.coarse_mask cimport add_to_mask, clear_mask
from ..map.edges cimport Edges, is_two_way, list_edges, next_edge
from ..map.view cimport is_open, plain_view
from .distances cimport graph_of, no_way
from .flow cimport next_in_flow, release_flow, untolled_distance
from .graph cimport MAX_WEIGHT, NOWHERE, list_steps, weigh, weight_between
from .window cimport OFF_ROUTE, Slot, add_slot, clear_window, find_slot

cdef enum:
    WINDOW_CELLS = 32
    NEAR_STEPS = 4  # of a route, that answer for a unit with no window
    REPAIR_CELLS = 128  # that a search for a way round a new wall may expand
    NO_LIMIT = 0x7FFFFFFF
    NOT_FOUND = -1


cdef class Guides(Distances):
    def __cinit__(self, *_):
        self.guides = <Guide*>zeroed(self.count, sizeof(Guide))
        self.guide_capacity = self.goal_capacity = self.layer_capacity = self.count
        self.window_cells = WINDOW_CELLS
        self.marks = <uint32_t*>self.zeros(self.cell_count, sizeof(uint32_t))
        self.queue = <uint32_t*>self.empty(self.cell_count + 1, sizeof(uint32_t))
        self.costs = <double*>self.zeros(self.cell_count, sizeof(double))

    def __dealloc__(self):
        for unit in range(self.count if self.guides != NULL else 0):
            if self.guides[unit].flow != NULL:
                release_flow(self.guides[unit].flow)
            free(self.guides[unit].cells)
            free(self.guides[unit].distances)
            free(self.guides[unit].window.slots)
        free(self.guides)
        free(self.improved.entries)
        release_frontier(&self.frontier)

    def set_route(self, Py_ssize_t unit, const Cell[::1] route not None):
        """Give a unit a legal route, from its cell to its goal. Returns the route's weight."""
        self.check_unit(unit)
        if not len(route):
            raise ValueError("a route needs a cell")
        self.check_cells(route)
        cdef Guide* guide = &self.guides[unit]
        cdef Py_ssize_t i
        self.drop_route(unit, route[len(route) - 1])
        resize_route(guide, len(route))
        for i in range(guide.length):
            guide.cells[i] = route[guide.length - 1 - i]
        if not self.reprice(guide):
            guide.length = 0
            raise ValueError("the route has an illegal step")
        return guide.distances[guide.length - 1]

    def route_of(self, Py_ssize_t unit):
        """The cells of a unit's route, which begins somewhere in its window. There are none while
        a field steers it."""
        self.check_unit(unit)
        cdef const Guide* guide = &self.guides[unit]
        return [] if guide.flow else [guide.cells[i] for i in range(guide.length - 1, -1, -1)]

    def rings_round(self, Py_ssize_t unit, const Cell[::1] cells not None, Py_ssize_t enough):
        """The cells from which a unit is the fewest steps from some, and those steps, as bytes.
        There are at least so many if the map has them, and then two more whole rings."""
        self.check_unit(unit)
        self.check_cells(cells)
        cdef Flood flood = self.flood_from_all(graph_of(self, unit), cells, True, enough)
        cdef Py_ssize_t cell, i
        for _ in range(3):  # the first may only finish a ring
            spread(&flood, self.marks, flood.tail)
        found = (<char*>flood.queue)[:flood.tail * sizeof(Cell)]
        for i in range(flood.tail):  # the queue is overwritten with the steps
            cell = flood.queue[i]
            flood.queue[i], self.marks[cell] = self.marks[cell] - 1, 0
        return found, (<char*>flood.queue)[:flood.tail * sizeof(Cell)]

    cdef int check_unit(self, Py_ssize_t unit) except -1:
        if not 0 <= unit < self.count or self.graphs.map == NULL:
            raise IndexError(f"there is no unit {unit}, or no map")
        return 0

    cdef inline const Graph* graph_for(self, const Guide* guide) noexcept nogil:
        return graph_of(self, guide - self.guides)

    cdef Unit add_unit(self) except -1:
        reserve(&self.layers, &self.layer_capacity, self.count + 1, sizeof(int32_t))
        reserve(&self.guides, &self.guide_capacity, self.count + 1, sizeof(Guide))
        reserve(&self.goals, &self.goal_capacity, self.count + 1, sizeof(Cell))
        memset(&self.guides[self.count], 0, sizeof(Guide))
        self.goals[self.count], self.layers[self.count] = NOWHERE, 0
        self.count += 1
        return self.count - 1

    cdef void drop_route(self, Unit unit, Cell goal) noexcept nogil:
        cdef Guide* guide = &self.guides[unit]
        if guide.flow != NULL:
            release_flow(guide.flow)
        guide.length, guide.window.size, guide.flow, self.goals[unit] = 0, 0, NULL, goal

    cdef void exchange(self, Unit a, Unit b) noexcept nogil:
        """Give each of two units the other's goal, with all that it knows of the way there."""
        self.guides[a], self.guides[b] = self.guides[b], self.guides[a]
        self.goals[a], self.goals[b] = self.goals[b], self.goals[a]

    # What PIBT asks.

    cdef Cell next_on_route(self, Unit unit, Cell cell) except -2 nogil:
        cdef Guide* guide = &self.guides[unit]
        cdef const Slot* slot = find_slot(window_of(guide), cell)
        if guide.flow != NULL:
            return next_in_flow(guide.flow, graph_of(self, unit), slot, self.goals[unit])
        if not guide.length or cell == self.goals[unit]:
            return NOWHERE
        if slot != NULL and slot.inner:
            return guide.cells[slot.route_index - 1] if slot.route_index > 0 else slot.next
        return guide.cells[guide.length - 2] if self.follow_window(guide, cell) else NOWHERE

    cdef int prepare(self, Unit unit, Cell cell) except -1 nogil:
        cdef Guide* guide = &self.guides[unit]
        if not guide.length or guide.flow != NULL:
            return 0
        cdef const Slot* slot = find_slot(&guide.window, cell)
        if slot == NULL or not slot.inner or not (knows_way(slot) or slot.checked):
            if self.follow_window(guide, cell) or self.rejoin(guide, cell, NO_LIMIT):
                self.fill_window(guide, cell)
            else:
                clear_window(&guide.window, 1)
                add_slot(&guide.window, cell, True).checked = True
        if not is_two_way(graph_of(self, unit).map):
            self.check_one_way_steps(guide, cell)
        return 0

    cdef int64_t to_goal(self, Unit unit, Cell cell) noexcept nogil:
        cdef const Guide* guide = &self.guides[unit]
        cdef const Slot* slot = find_slot(window_of(guide), cell)
        if window_of(guide).size:
            return no_way() if slot == NULL else slot.distance
        cdef Py_ssize_t i
        for i in range(max(guide.length - NEAR_STEPS, 0), guide.length):
            if guide.cells[i] == cell:
                return guide.distances[i]
        return no_way()

    cdef int64_t to_goal_from_afar(self, Unit unit, Cell cell) noexcept nogil:
        cdef Guide* guide = &self.guides[unit]
        cdef const Slot* slot = find_slot(window_of(guide), cell)
        if slot != NULL or guide.flow != NULL:
            return no_way() if slot == NULL else slot.distance
        # The swap rule asks for one cell after another, so go on from the last, and then wrap.
        cdef Py_ssize_t i = min(guide.last_found + 1, guide.length - 1)
        for _ in range(guide.length):
            if guide.cells[i] == cell:
                guide.last_found = i
                return guide.distances[i]
            i = (i if i else guide.length) - 1
        return no_way()

    # What a live crowd asks.

    cdef int64_t untolled(self, Unit unit, Cell cell) noexcept nogil:
        """The same as `to_goal`, but without the tolls of a field, which keep changing."""
        cdef const Flow* flow = self.guides[unit].flow
        if flow == NULL:
            return self.to_goal(unit, cell)
        cdef const Slot* slot = find_slot(&flow.window, cell)
        return no_way() if slot == NULL else untolled_distance(flow, slot)

    cdef bint is_lost(self, Unit unit, Cell cell) noexcept nogil:
        """Whether the unit's field leads no further from this cell, or a search has found no way
        from it back to the route."""
        cdef const Slot* slot = find_slot(window_of(&self.guides[unit]), cell)
        if self.guides[unit].flow != NULL:
            return slot == NULL or (slot.next == NOWHERE and slot.distance > 0)
        return slot != NULL and slot.checked

    # Keeping the route's end at the unit.

    cdef bint reprice(self, Guide* guide) noexcept nogil:
        """Work out the route's distances from the map. False if a step is not legal."""
        cdef const Graph* graph = self.graph_for(guide)
        cdef Py_ssize_t i
        cdef int64_t weight
        guide.distances[0] = 0
        clear_mask(&guide.mask)
        add_to_mask(&guide.mask, graph.map, guide.cells[0])
        for i in range(1, guide.length):
            add_to_mask(&guide.mask, graph.map, guide.cells[i])
            weight = weight_between(graph, guide.cells[i], guide.cells[i - 1])
            if not weight:
                return False
            guide.distances[i] = guide.distances[i - 1] + weight
        return True

    cdef bint repair(self, Guide* guide) except -1:
        """Replace the route's illegal steps by a short way round. False if there is none."""
        cdef const Graph* graph = self.graph_for(guide)
        cdef Py_ssize_t i
        illegal = [
            i for i in range(1, guide.length)
            if not weight_between(graph, guide.cells[i], guide.cells[i - 1])
        ]
        before = [guide.cells[i] for i in range(illegal[len(illegal) - 1], guide.length)]
        guide.length = illegal[0]
        if not self.rejoin(guide, before[0], REPAIR_CELLS):
            return False
        for cell in before[1:]:
            resize_route(guide, guide.length + 1)
            guide.cells[guide.length - 1] = cell
        return self.reprice(guide)

    cdef int follow_window(self, Guide* guide, Cell cell) except -1 nogil:
        """Make the route start at a cell, by the way that the window knows. False if it has none.
        The route gets no heavier from that cell, so an undisturbed unit never goes in circles."""
        cdef const Slot* first = find_slot(&guide.window, cell)
        if first == NULL or not knows_way(first):
            if guide.length > 1 and guide.cells[guide.length - 2] == cell:  # it took a step
                guide.length -= 1
            if guide.cells[guide.length - 1] != cell:
                return False
            guide.window.size = 0
            return True
        cdef const Slot* slot = first
        cdef Py_ssize_t steps = 0, i
        while slot.route_index == OFF_ROUTE:
            slot, steps = find_slot(&guide.window, slot.next), steps + 1
        resize_route(guide, slot.route_index + 1 + steps)
        slot = first
        for i in range(guide.length - 1, guide.length - 1 - steps, -1):
            guide.cells[i], guide.distances[i] = slot.cell, slot.distance
            slot = find_slot(&guide.window, slot.next)
        guide.window.size = 0  # it refers to the route as it was
        return True

    cdef int rejoin(self, Guide* guide, Cell cell, Py_ssize_t limit) except -1 nogil:
        """The same, for a unit outside its window, as when LaCAM backtracks: by the fewest steps
        to the route. False if there is no way among the `limit` nearest cells."""
        cdef const Graph* graph = self.graph_for(guide)
        cdef Flood flood = self.flood_from(graph, cell)
        cdef Py_ssize_t index = self.spread_to_route(&flood, guide, limit), i
        try:
            if index != NOT_FOUND:
                guide.window.size = 0
                resize_route(guide, index + self.marks[guide.cells[index]])
                for i in range(index + 1, guide.length):
                    guide.cells[i] = self.reached_from(graph, guide.cells[i - 1])
        finally:
            self.clear_marks(&flood)
        return index != NOT_FOUND and self.reprice(guide)

    cdef int check_one_way_steps(self, Guide* guide, Cell cell) except -1 nogil:
        """PIBT takes no step from which there is no way. So where the window shows none, find
        out whether there is a long way round. It is then known only to be a poor choice."""
        cdef const Graph* graph = self.graph_for(guide)
        cdef int64_t left = find_slot(&guide.window, cell).distance
        cdef Slot* slot
        cdef Flood flood
        cdef Edges steps
        list_steps(&steps, graph, cell)
        while left < no_way() and next_edge(&steps):
            slot = find_slot(&guide.window, steps.neighbor)
            # The far end of a link may have been opened since the window was filled.
            if slot != NULL and slot.distance == no_way() and not slot.checked:
                flood = self.flood_from(graph, steps.neighbor)
                if self.spread_to_route(&flood, guide, NO_LIMIT) == NOT_FOUND:
                    slot.checked = True
                else:
                    slot.distance = left + MAX_WEIGHT
                self.clear_marks(&flood)
        return 0

    # Windows.

    cdef int fill_window(self, Guide* guide, Cell cell) except -1 nogil:
        """Take the cells nearest to the route's end, and find the best way from each."""
        cdef const Graph* graph = self.graph_for(guide)
        cdef Flood near = self.nearest_cells(graph, cell, self.window_cells)
        cdef Py_ssize_t i
        clear_window(&guide.window, near.tail)
        for i in range(near.tail):
            add_slot(&guide.window, near.queue[i], i < near.head)
            add_to_mask(&guide.mask, graph.map, near.queue[i])
            self.costs[near.queue[i]] = INFINITY
        self.find_ways_to_route(guide)
        for i in range(near.tail):
            self.costs[near.queue[i]] = 0
        return raise_out_of_memory() if self.frontier.out_of_memory else 0

    cdef void find_ways_to_route(self, Guide* guide) noexcept nogil:
        """Dijkstra's algorithm, backwards from all the window's cells that are on the route. It
        stays inside the window, because no way can improve on the cost of 0 outside."""
        cdef const Graph* graph = self.graph_for(guide)
        cdef Dijkstra search = dijkstra_over(
            plain_view(graph.map), True, self.costs, &self.frontier
        )
        cdef Slot* slot
        cdef Py_ssize_t cell, i
        for i in range(guide.length - 1, -1, -1):
            slot = find_slot(&guide.window, guide.cells[i])
            if slot != NULL:
                slot.distance, slot.route_index = guide.distances[i], i
                relax(&search, slot.cell, slot.distance)
            elif guide.length - i > self.window_cells:
                break  # the route has left, and is not likely to come back

        search.weigh, search.context, search.log = weigh, graph, &self.improved
        while (cell := next_cell(&search)) >= 0:
            self.improved.count = 0
            expand(&search, cell)
            for i in range(self.improved.count):
                slot = find_slot(&guide.window, self.improved.entries[i].cell)
                slot.distance = <int64_t>self.costs[slot.cell]
                slot.next, slot.route_index = cell, OFF_ROUTE

    # Floods. A cell's mark is 1 more than the fewest steps to it.

    cdef Flood flood_from(self, const Graph* graph, Cell cell) noexcept nogil:
        cdef Flood flood = flood_over(plain_view(graph.map), False, self.queue)
        visit(&flood, self.marks, cell, 1)
        if not is_open(flood.view, cell):  # no step leaves a wall
            flood.head = flood.tail
        return flood

    cdef Flood flood_from_all(
        self, const Graph* graph, const Cell[::1] cells, bint backward, Py_ssize_t enough
    ) noexcept nogil:
        """A flood from the open ones of some cells, which has stopped with enough in its queue."""
        cdef Flood flood = flood_over(plain_view(graph.map), backward, self.queue)
        cdef Py_ssize_t i
        for i in range(len(cells)):
            if is_open(flood.view, cells[i]):
                visit(&flood, self.marks, cells[i], 1)
        while flood.head < flood.tail < enough:
            spread(&flood, self.marks, flood.head + 1 + (enough - flood.tail) // 8)
        return flood

    cdef Flood nearest_cells(self, const Graph* graph, Cell cell, Py_ssize_t enough) noexcept nogil:
        """A flood that has stopped with enough cells in its queue, and has left no marks."""
        cdef Flood flood = self.flood_from(graph, cell)
        while flood.head < flood.tail < enough:
            spread(&flood, self.marks, flood.head + 1)
        self.clear_marks(&flood)
        return flood

    cdef Py_ssize_t spread_to_route(
        self, Flood* flood, const Guide* guide, Py_ssize_t limit
    ) noexcept nogil:
        """Expand at most `limit` cells, and give the index of the route's nearest cell, or
        NOT_FOUND. The flood doubles between looks along the route, so there are few of those."""
        cdef Py_ssize_t nearest = NOT_FOUND, i
        cdef uint32_t least = UINT32_MAX
        cdef bint has_ended = False
        while nearest == NOT_FOUND and not has_ended:
            has_ended = spread(flood, self.marks, min(2 * flood.tail, limit)) or flood.head == limit
            for i in range(guide.length):
                if 0 < self.marks[guide.cells[i]] < least:
                    nearest, least = i, self.marks[guide.cells[i]]
        return nearest

    cdef Cell reached_from(self, const Graph* graph, Cell cell) noexcept nogil:
        """The cell before this one, on a way of the fewest steps from the flood's source."""
        cdef Edges steps
        list_edges(&steps, plain_view(graph.map), cell, True)
        while next_edge(&steps):
            if self.marks[steps.neighbor] == self.marks[cell] - 1:
                break
        return steps.neighbor

    cdef void clear_marks(self, const Flood* flood) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(flood.tail):
            self.marks[flood.queue[i]] = 0


cdef inline const Window* window_of(const Guide* guide) noexcept nogil:
    return &guide.window if guide.flow == NULL else &guide.flow.window


cdef inline bint knows_way(const Slot* slot) noexcept nogil:
    return slot.next != NOWHERE or slot.route_index != OFF_ROUTE


cdef int resize_route(Guide* guide, Py_ssize_t length) except -1 nogil:
    reserve(&guide.cells, &guide.cell_capacity, length, sizeof(Cell))
    reserve(&guide.distances, &guide.distance_capacity, length, sizeof(int64_t))
    guide.length = length
    return 0
