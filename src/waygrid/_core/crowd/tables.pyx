"""Exact distances: for each unit a table of the whole map, from a search back from its goal.

The tables may include tolls, which are learnt from a plan and steer the next one round its traffic.
Units that each take a shortest way meet head on in the same few corridors. A toll on going
against the flow turns those into one-way lanes, and a toll on the cells where units were held up
sends some of them another way. After a few plans the traffic has sorted itself out.

    The two tolls follow Chen, Harabor, Li and Stuckey, "Traffic Flow Optimisation for Lifelong
    Multi-Agent Path Finding", 2024. Here they come from whole plans, and not from single routes.
"""

from libc.math cimport INFINITY
from libc.stdint cimport UINT16_MAX, UINT32_MAX
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..base.array cimport raise_out_of_memory, reserve
from ..base.memory cimport try_resize
from ..frontier.frontier cimport Frontier, release_frontier
from ..graph.breadth_first cimport Flood, Mark, flood_over, spread, visit
from ..graph.dijkstra cimport Dijkstra, dijkstra_over, expand, next_cell, relax
from ..map.edges cimport LINK, Edges, list_edges, next_edge
from ..map.map cimport Map
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport View, plain_view
from ..wavefront.conditions cimport step_prices, suits_wavefront
from ..wavefront.successors cimport NO_TIES, successors_for
from ..wavefront.wave cimport (
    ORIGIN,
    Wave,
    add_source,
    begin_wave,
    expand_batch,
    next_round,
    release_wave,
    set_lengths,
)
from .distances cimport graph_of
from .graph cimport NOBODY, Graph, toll_index, weigh, weight_for


def bytes_per_table(Terrain terrain not None, double scale):
    """Where every step weighs 1, no distance is more than the number of open cells."""
    return terrain.size * (2 if not scale and terrain.open_count < UINT16_MAX else 4)


cdef class Tables(Distances):
    """There is room for `slots` tables. With fewer than one for each unit they are a cache, which
    one thread may use through `table_of`, but PIBT may not."""

    def __cinit__(
        self, Terrain terrain, goals, double scale, Py_ssize_t slots, const uint16_t[::1] tolls
    ):
        if tolls is not None:
            if not scale or len(tolls) != terrain.size * terrain.map.rules.count:
                raise ValueError("tolls need a scale, and one entry for each cell and direction")
        self.tolls = tolls
        self.table_bytes, self.slots = bytes_per_table(terrain, scale), max(slots, 1)
        self.narrow = self.table_bytes == 2 * terrain.size
        self.entries = <char*>self.empty(self.slots, self.table_bytes)
        self.owners = <Unit*>self.empty(self.slots, sizeof(Unit))
        for slot in range(self.slots):
            self.owners[slot] = NOBODY
        self.set_up_layer(0)

    def __dealloc__(self):
        free(self.waves)

    def set_layer(self, Py_ssize_t layer, Terrain terrain not None, int size, double scale):
        """The layers share the tolls and the size of a table, so the first must be the roomiest."""
        if bytes_per_table(terrain, scale) > self.table_bytes or (
            terrain.map.rules.count != self.graphs.map.rules.count
        ):
            raise ValueError("a layer must have the moves of the first, and no larger tables")
        Distances.set_layer(self, layer, terrain, size, scale)
        self.set_up_layer(layer)

    cdef int set_up_layer(self, Py_ssize_t layer) except -1:
        """A wave takes the place of a heap, or of listing each hexagon's edges. Equal steps on
        squares are left to breadth-first search, which is as fast and needs no array of costs."""
        cdef Graph* graph = &self.graphs[layer]
        reserve(&self.waves, &self.wave_capacity, layer + 1, sizeof(WaveRules))
        self.waves[layer].successors = NULL
        if self.tolls is not None:
            graph.tolls = &self.tolls[0]
            return 0
        if not suits_wavefront(self.terrains[layer]) or graph.map.links.count:
            return 0
        cdef (double, double) prices = step_prices(graph.map)
        cdef int64_t straight = weight_for(graph, prices[0])
        cdef int64_t diagonal = weight_for(graph, prices[1])
        if graph.map.rules.hexagons or straight < diagonal < 2 * straight:  # as pruning needs
            self.waves[layer].successors = successors_for(&graph.map.rules, NO_TIES)
            set_lengths(&self.waves[layer].step_weights[0], straight, diagonal)
        return 0

    @property
    def uses_wave(self):
        return self.waves.successors != NULL

    def fill(self, Py_ssize_t first, Py_ssize_t stop):
        """Fill the tables of a range of units. Threads may fill different ranges at once."""
        cdef Py_ssize_t unit
        with nogil:
            for unit in range(max(first, 0), min(stop, self.count)):
                self.table_of(unit)

    def from_cells(self, const Cell[::1] cells not None):
        """Each unit's distance from its cell, or None if it has no way to its goal."""
        self.check_cells(cells)
        distances = []
        for unit in range(min(len(cells), self.count)):
            distance = look_up(self.table_of(unit), self.narrow, cells[unit])
            distances.append(None if distance == no_way() else distance)
        return distances

    cdef int require_all(self) except -1:
        if self.slots < self.count:
            raise ValueError("PIBT needs a table for each unit")
        self.fill(0, self.count)
        return 0

    cdef int64_t to_goal(self, Unit unit, Cell cell) noexcept nogil:
        return look_up(self.entries + unit * self.table_bytes, self.narrow, cell)

    cdef const char* table_of(self, Unit unit) except NULL nogil:
        cdef Py_ssize_t slot = unit % self.slots
        cdef char* table = self.entries + slot * self.table_bytes
        if self.owners[slot] == unit:
            return table
        self.owners[slot] = NOBODY
        memset(table, 0, self.table_bytes)
        cdef const Graph* graph = graph_of(self, unit)
        if self.waves[self.layers[unit]].successors != NULL:
            spread_wave(self, unit, table)
        elif self.narrow:
            count_steps(plain_view(graph.map), self.goals[unit], <uint16_t*>table)
        elif not graph.scale:
            count_steps(plain_view(graph.map), self.goals[unit], <uint32_t*>table)
        else:
            add_up_weights(graph, self.cell_count, self.goals[unit], <uint32_t*>table)
        self.owners[slot] = unit
        return table


cdef int count_steps(View view, Cell goal, Mark* table) except -1 nogil:
    """Most of a first plan's time is spent here."""
    cdef Py_ssize_t open_count = view.map.cost_range.open_count
    cdef uint32_t* queue = <uint32_t*>try_resize(NULL, open_count + 2, sizeof(uint32_t))
    if queue == NULL:
        raise_out_of_memory()
    cdef Flood flood = flood_over(view, True, queue)
    visit(&flood, table, goal, 1)
    spread(&flood, table, open_count)
    free(queue)
    return 0


cdef int spread_wave(Tables tables, Unit unit, char* table) except -1 nogil:
    """On uniform ground a step weighs the same both ways, so the wave can start at the goal."""
    cdef const Map* map = graph_of(tables, unit).map
    cdef WaveRules* rules = &tables.waves[tables.layers[unit]]
    cdef Py_ssize_t size = map.width * map.height
    cdef int64_t limit = ORIGIN, entry
    cdef uint32_t cell
    cdef Wave wave
    memset(&wave, 0, sizeof(Wave))
    begin_wave(&wave, plain_view(map), rules.successors)
    cdef int64_t* costs = <int64_t*>calloc(size, sizeof(int64_t))
    wave.reached_cells = <uint32_t*>try_resize(NULL, size + 1, sizeof(uint32_t))
    wave.out_of_memory = costs == NULL or wave.reached_cells == NULL
    if not wave.out_of_memory:
        add_source(&wave, costs, tables.goals[unit], ORIGIN)
        while next_round(&wave):
            limit += rules.step_weights[0]
            while wave.now.count:
                expand_batch(&wave, costs, rules.step_weights, limit, NULL)
        for cell in wave.reached_cells[: wave.reached]:
            entry = min(costs[cell] - ORIGIN + 1, <int64_t>UINT32_MAX)
            if tables.narrow:
                (<uint16_t*>table)[cell] = entry
            else:
                (<uint32_t*>table)[cell] = entry
    free(costs)
    free(wave.reached_cells)
    release_wave(&wave)
    return raise_out_of_memory() if wave.out_of_memory else 0


cdef int add_up_weights(
    const Graph* graph, Py_ssize_t size, Cell goal, uint32_t* table
) except -1 nogil:
    """A distance that would not fit stops at the largest that does."""
    cdef double* costs = <double*>try_resize(NULL, size, sizeof(double))
    cdef Py_ssize_t cell
    if costs == NULL:
        raise_out_of_memory()
    for cell in range(size):
        costs[cell] = INFINITY
    cdef Frontier frontier
    memset(&frontier, 0, sizeof(Frontier))
    cdef Dijkstra search = dijkstra_over(plain_view(graph.map), True, costs, &frontier)
    search.weigh, search.context = weigh, graph
    relax(&search, goal, 0)
    while (cell := next_cell(&search)) >= 0:
        table[cell] = <uint32_t>min(costs[cell] + 1, <double>UINT32_MAX)
        expand(&search, cell)
    free(costs)
    release_frontier(&frontier)
    return raise_out_of_memory() if frontier.out_of_memory else 0


def count_traffic(
    Terrain terrain not None,
    const Cell[:, ::1] plan not None,
    float[::1] along not None,
    float[::1] against not None,
    float[::1] waits not None,
):
    """For each cell and direction, count the plan's steps that go that way, those that come the
    other way, and the ticks for which units that have yet to arrive wait at the step's end."""
    if not len(along) == len(against) == len(waits) == terrain.size * terrain.map.rules.count:
        raise ValueError("each cell and direction needs a count")
    cdef Py_ssize_t unit, tick, arrival
    for tick in range(len(plan)):
        for unit in range(plan.shape[1]):
            terrain.check(plan[tick, unit])
    require_neighborhoods(terrain)
    cdef View view = plain_view(&terrain.map)
    cdef Cell a, b
    with nogil:
        for unit in range(plan.shape[1]):
            arrival = plan.shape[0] - 1
            while arrival > 0 and plan[arrival - 1, unit] == plan[arrival, unit]:
                arrival -= 1
            for tick in range(arrival):
                a, b = plan[tick, unit], plan[tick + 1, unit]
                if a == b:
                    tally_steps_into(view, a, &waits[0])
                else:
                    tally_step(view, a, b, &along[0])
                    tally_step(view, b, a, &against[0])


cdef inline void tally_step(View view, Cell a, Cell b, float* counts) noexcept nogil:
    cdef Edges steps
    list_edges(&steps, view, a, False)
    while next_edge(&steps):
        if steps.neighbor == b and steps.direction != LINK:
            counts[toll_index(&steps)] += 1


cdef inline void tally_steps_into(View view, Cell cell, float* counts) noexcept nogil:
    cdef Edges steps
    list_edges(&steps, view, cell, True)
    while next_edge(&steps):
        if steps.direction != LINK:
            counts[toll_index(&steps)] += 1
