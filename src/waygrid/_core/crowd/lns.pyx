"""Large neighbourhood search, which improves a plan for as long as it is given.

Each iteration takes the paths of a few units out of the plan, and plans them again one after
another, round all the rest. If the new paths are no worse in sum, they are kept. The art is in
choosing units that are in each other's way.

    Li, Chen, Harabor, Stuckey and Koenig, "Anytime Multi-Agent Path Finding via Large
    Neighborhood Search", 2021.

A path's weight is that of its steps and its waits. A change must add neither weight nor ticks,
so that no unit saves time by wading through dear ground.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from ..base.array cimport reserve
from ..base.owner cimport Owner
from ..base.random cimport mixed, random_below
from ..frontier.frontier cimport release_frontier
from ..map.edges cimport Edges, next_edge
from .bodies cimport area_of, part_of
from .distances cimport graph_of
from .graph cimport NOBODY, Cell, Graph, Unit, list_steps, weight_between, weight_of_waiting
from .reservations cimport Path, Tick, Timeline, release_path, reserve_path, visitor_at
from .sipp cimport Block, Merged, Sipp, search
from .tables cimport Tables, look_up

cdef enum:
    LARGEST_GROUP = 5  # larger groups gain more each, but less in a second
    CANDIDATES = 2  # for the first unit of a group, of which the most delayed is taken
    WALKS = 10  # in search of the units for one group


cdef struct Member:  # a unit, and its part in the plan
    Path path
    int64_t weight
    int64_t least_weight  # with no other unit in its way


@cython.final
cdef class Lns(Owner):
    """`plan` is a legal plan: [tick, unit] cells. Without `following`, no unit enters a cell in
    the tick in which another leaves it."""

    cdef Tables tables
    cdef Sipp sipp
    cdef uint64_t random
    cdef Py_ssize_t count  # of units
    cdef Py_ssize_t cell_count
    cdef Member* members
    cdef Timeline* reservations
    cdef readonly int64_t ticks  # the sum of costs
    cdef readonly int64_t delay  # how much more the plan weighs than it would with no collisions

    # The units that are being planned again, and their new paths.
    cdef Unit group[LARGEST_GROUP]
    cdef Member proposals[LARGEST_GROUP]
    cdef int group_size

    def __cinit__(
        self,
        Tables tables not None,
        const Cell[:, ::1] plan not None,
        least_weights,
        uint64_t seed,
        bint following,
    ):
        if not len(plan) or not 0 < plan.shape[1] == tables.count:
            raise ValueError("the plan must have a cell for each unit")
        for tick in range(len(plan)):
            tables.check_cells(plan[tick])
        self.tables, self.random = tables, mixed(seed)
        self.members = <Member*>self.zeros(tables.count, sizeof(Member))
        self.reservations = <Timeline*>self.zeros(tables.cell_count, sizeof(Timeline))
        self.sipp.blocks = <Block*>self.zeros(tables.cell_count, sizeof(Block))
        self.sipp.merged = <Merged*>self.zeros(tables.cell_count, sizeof(Merged))
        self.sipp.reservations, self.sipp.gap = self.reservations, not following
        self.sipp.random = seed
        self.count, self.cell_count = tables.count, tables.cell_count
        for unit in range(self.count):
            self.members[unit].least_weight = least_weights[unit]
            self.read_path(unit, plan[:, unit])

    def __dealloc__(self):
        for i in range(self.count):
            free(self.members[i].path.cells)
        for i in range(LARGEST_GROUP):
            free(self.proposals[i].path.cells)
        for i in range(self.cell_count):
            free(self.reservations[i].visits)
            free(self.sipp.merged[i].line.visits)
        free(self.sipp.nodes)
        release_frontier(&self.sipp.frontier)

    cdef int read_path(self, Unit unit, const Cell[:] cells) except -1:
        cdef Member* member = &self.members[unit]
        cdef Path* path = &member.path
        path.arrival = len(cells) - 1
        while path.arrival and cells[path.arrival - 1] == cells[path.arrival]:
            path.arrival -= 1
        reserve(&path.cells, &path.capacity, path.arrival + 1, sizeof(Cell))
        for tick in range(path.arrival + 1):
            path.cells[tick] = cells[tick]
        member.weight = weight_of_path(graph_of(self.tables, unit), path)
        self.ticks += path.arrival
        self.delay += member.weight - member.least_weight
        return self.reserve_for(unit, path)

    cdef inline int reserve_for(self, Unit unit, const Path* path) except -1 nogil:
        return reserve_path(self.reservations, graph_of(self.tables, unit), path, unit)

    cdef inline void release_for(self, Unit unit, const Path* path) noexcept nogil:
        release_path(self.reservations, graph_of(self.tables, unit), path)

    @property
    def makespan(self):
        return max([self.members[unit].path.arrival for unit in range(self.count)])

    def write_plan(self, Cell[:, ::1] plan not None):
        """Fill [tick, unit] cells."""
        cdef const Path* path
        cdef Py_ssize_t unit, tick
        for unit in range(min(self.count, plan.shape[1])):
            path = &self.members[unit].path
            for tick in range(len(plan)):
                plan[tick, unit] = path.cells[min(tick, path.arrival)]

    def advance(self, int64_t work):
        """Iterate until about so many nodes have been expanded, or no unit is delayed."""
        cdef int64_t until = self.sipp.expanded + work
        with nogil:
            while self.sipp.expanded < until and self.delay > 0:
                self.choose_group()
                self.replan_group()
                self.sipp.expanded += 1  # so that time passes even if no search does

    cdef int replan_group(self) except -1 nogil:
        cdef int64_t spare = 0  # how much delay the units that are still to come may have
        cdef int64_t ticks_saved = 0, limit
        cdef Unit unit
        cdef int planned = 0, i
        cdef Member* old
        cdef Member* new
        for i in range(self.group_size):
            old = &self.members[self.group[i]]
            self.release_for(self.group[i], &old.path)
            spare += old.weight - old.least_weight

        while planned < self.group_size:
            old, new = &self.members[self.group[planned]], &self.proposals[planned]
            unit, limit = self.group[planned], old.least_weight + spare
            if not search(&self.sipp, self.tables, unit, old.path.cells[0], limit, &new.path):
                break
            self.reserve_for(unit, &new.path)
            new.weight = weight_of_path(graph_of(self.tables, unit), &new.path)
            new.least_weight = old.least_weight
            spare -= new.weight - new.least_weight
            ticks_saved += old.path.arrival - new.path.arrival
            planned += 1

        if planned == self.group_size and spare >= 0 and ticks_saved >= 0:
            for i in range(planned):
                old, new = &self.members[self.group[i]], &self.proposals[i]
                old[0], new[0] = new[0], old[0]
            self.ticks -= ticks_saved
            self.delay -= spare
            return 0
        for i in range(planned):
            self.release_for(self.group[i], &self.proposals[i].path)
        for i in range(self.group_size):
            self.reserve_for(self.group[i], &self.members[self.group[i]].path)
        return 0

    cdef int choose_group(self) except -1 nogil:
        """Choose a delayed unit and some that are in its way, in the order in which to plan."""
        cdef int size = 1 + random_below(&self.random, LARGEST_GROUP), i, j
        self.group[0], self.group_size = self.delayed_unit(), 1
        if random_below(&self.random, 2):
            self.add_goal_visitors(self.group[0], size)
        for _ in range(WALKS):
            if self.group_size < size:
                self.add_blockers(self.group[random_below(&self.random, self.group_size)], size)
        for i in range(1, self.group_size):  # shuffle all but the first
            j = 1 + random_below(&self.random, i)
            self.group[i], self.group[j] = self.group[j], self.group[i]
        return 0

    cdef Unit delayed_unit(self) noexcept nogil:
        """A random unit with some delay. The more it has, the likelier it is."""
        cdef Unit chosen = NOBODY, unit
        cdef int64_t most = 0, delay
        cdef int drawn = 0
        while drawn < CANDIDATES or chosen == NOBODY:
            unit, drawn = random_below(&self.random, self.count), drawn + 1
            delay = self.members[unit].weight - self.members[unit].least_weight
            if delay > most:
                chosen, most = unit, delay
        return chosen

    cdef void add_goal_visitors(self, Unit unit, int size) noexcept nogil:
        """Add the last units to pass over this one's goal, as it cannot finish before them."""
        cdef const Graph* graph = graph_of(self.tables, unit)
        cdef int64_t waiting = weight_of_waiting(graph), least = self.members[unit].least_weight
        cdef const Timeline* line
        cdef Py_ssize_t i
        for part in range(area_of(graph)):
            line = &self.reservations[part_of(graph, self.tables.goals[unit], part)]
            i = line.count - 2
            while i >= 0 and self.group_size < size:
                if (line.visits[i].last + self.sipp.gap) * waiting >= least:
                    self.add_to_group(line.visits[i].unit)
                i -= 1

    cdef int add_blockers(self, Unit unit, int size) except -1 nogil:
        """Walk at random from some point of a unit's path, by steps that could still bring it in
        sooner, and add the units that it runs into."""
        cdef const Member* member = &self.members[unit]
        cdef const Graph* graph = graph_of(self.tables, unit)
        cdef const char* table = self.tables.table_of(unit)
        cdef Tick tick = random_below(&self.random, member.path.arrival + 1)
        cdef Cell cell = member.path.cells[tick]
        cdef int64_t waiting = weight_of_waiting(graph), left
        cdef int options = 1
        cdef Edges steps
        while options and self.group_size < size:
            tick += 1
            left, options = (member.path.arrival - tick) * waiting, 0
            list_steps(&steps, graph, cell)
            while next_edge(&steps):
                if look_up(table, self.tables.narrow, steps.neighbor) < left:
                    options += 1
                    if random_below(&self.random, options) == 0:  # reservoir sampling
                        cell = steps.neighbor
            if options:
                self.add_visitors(graph, cell, tick, size)
        return 0

    cdef void add_visitors(self, const Graph* graph, Cell cell, Tick tick, int size) noexcept nogil:
        """Add the units that would keep a body from being at a cell at that tick."""
        cdef const Timeline* line
        cdef Tick near
        for part in range(area_of(graph)):
            line = &self.reservations[part_of(graph, cell, part)]
            for near in range(tick - self.sipp.gap, tick + self.sipp.gap + 1):
                if self.group_size < size:
                    self.add_to_group(visitor_at(line, near))

    cdef void add_to_group(self, Unit unit) noexcept nogil:
        for i in range(self.group_size):
            if self.group[i] == unit:
                return
        if unit != NOBODY:
            self.group[self.group_size] = unit
            self.group_size += 1


cdef int64_t weight_of_path(const Graph* graph, const Path* path) noexcept nogil:
    if not graph.scale:
        return path.arrival
    cdef int64_t weight = 0
    cdef Tick tick
    for tick in range(path.arrival):
        if path.cells[tick] == path.cells[tick + 1]:
            weight += weight_of_waiting(graph)
        else:
            weight += weight_between(graph, path.cells[tick], path.cells[tick + 1])
    return weight
