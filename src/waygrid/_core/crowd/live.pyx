"""A crowd that runs PIBT one tick at a time, while units come and go and the map changes.

This module moves the units, and reports those that need something. Finding routes, and choosing
places for units that share a goal, is left to waygrid/crowd/.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove, memset

from cpython.object cimport PyObject

from ..base.memory cimport resized
from ..map.cell_set cimport is_listed
from .bodies cimport overlap
from .claims cimport Claims, Mover, collides, fill, first_other, replace
from .distances cimport graph_of, no_way
from .graph cimport NOBODY, NOWHERE, Graph, edge_cost, weight_between
from .guides cimport Guide
from .members cimport SLACK, STUCK, no_progress
from .priorities cimport keep_way_clear, prepare_movers, rank_units, update_ages
from .reports cimport note_cell, note_step, note_wait

cdef enum:
    LONG_HALT = 4  # ticks for which a unit waits between two such exchanges: see `exchange_places`


cdef class Group:
    """The units of one layer that have one order.

    Groups with the same order, on different layers, have the same `order_id`. A member with no
    place is reported when it comes to a `near` cell. For a queue those are its stations, and for
    followers of a moving target the cells in range of it. A member on either has arrived.
    """


cdef class LiveCrowd(Owner):
    """A unit is an index into the arrays here, which is used again once the unit is removed.

    A unit has a goal, which others may share. It may have a place, which is its own: the cell where
    it will rest, and its route ends. Calls that read the map must come between `attach` and
    `detach`, since a terrain that is held has to be copied at each edit.
    """

    def __cinit__(self, Guides guides not None, uint64_t seed):
        if guides.count:
            raise ValueError("a crowd starts with no units")
        self.guides, self.pibt, self.unused, self.groups = guides, Pibt(guides, seed), [], []
        self.lost, self.near, self.blocked, self.jammed = [], [], [], []
        self.undo = []
        self.jams = <Jam*>self.zeros(guides.cell_count, sizeof(Jam))
        self.detach()

    def __dealloc__(self):
        free(self.members)
        free(self.cells)
        free(self.ends)
        free(self.goals)
        free(self.now)
        free(self.next)
        free(self.by_age)
        free(self.order)

    def attach(self, list layers not None):
        """Begin a tick, on the terrain, size and scale of each layer."""
        if self.is_attached or len(layers) < self.guides.layer_count:
            raise ValueError("a tick has begun already, or a layer is missing")
        for layer, (terrain, size, scale) in enumerate(layers):
            self.guides.set_layer(layer, terrain, size, scale)
        cdef Py_ssize_t i
        self.pibt.has_slow_units = False
        for i in range(self.count):
            if self.guides.layers[self.by_age[i]] >= len(layers):
                raise ValueError("a unit's layer is missing")
            self.order[i] = self.by_age[i]
            self.now[self.order[i]] = self.cells[self.order[i]]
            self.pibt.has_slow_units |= self.members[self.order[i]].speed < INFINITY
        self.pibt.begin(self.order, self.count, self.now, self.next)
        self.is_attached = True

    def detach(self):
        """End a tick. If `step` has not been called, every unit is as it was."""
        cdef Unit unit
        for unit, (end, credit, cost) in self.undo:
            self.ends[unit], self.members[unit].credit = end, credit
            self.members[unit].step_cost = cost
        self.undo = []
        if self.is_attached:
            self.pibt.end()
        self.is_attached = False
        for layer in range(self.guides.layer_count):
            self.guides.terrains[layer], self.guides.graphs[layer].map = None, NULL

    # Between ticks.

    def add(self, Cell cell, Py_ssize_t layer, double speed, Cell end, double credit, double cost):
        """Add a unit, whose body overlaps no other's, and which must then be sent somewhere.
        It has covered `credit` of the `cost` of a step to `end`. Its `layer` may be new."""
        self.check_cell(cell)
        self.check_cell(end)
        if self.is_attached or layer < 0:
            raise ValueError("a unit is added between ticks, to a layer")
        if self.count == self.capacity:
            self.grow()
        if not self.unused:
            self.groups.append(None)
        cdef Unit unit = self.unused.pop() if self.unused else self.guides.add_unit()
        self.pibt.reset_mover(unit)
        self.guides.layers[unit] = layer
        self.cells[unit], self.ends[unit], self.goals[unit] = cell, end, NOWHERE
        memset(&self.members[unit], 0, sizeof(Member))
        self.members[unit].speed, self.members[unit].credit = speed, credit
        self.members[unit].step_cost = cost
        self.by_age[self.count], self.count = unit, self.count + 1
        self.send(unit, Group(), NOWHERE, NOBODY)
        return unit

    cdef int grow(self) except -1:
        cdef Py_ssize_t count = 2 * self.capacity + 16
        self.members = <Member*>resized(self.members, count, sizeof(Member))
        self.cells = <Cell*>resized(self.cells, count, sizeof(Cell))
        self.ends = <Cell*>resized(self.ends, count, sizeof(Cell))
        self.goals = <Cell*>resized(self.goals, count, sizeof(Cell))
        self.now = <Cell*>resized(self.now, count, sizeof(Cell))
        self.next = <Cell*>resized(self.next, count, sizeof(Cell))
        self.by_age = <Unit*>resized(self.by_age, count, sizeof(Unit))
        self.order = <Unit*>resized(self.order, count, sizeof(Unit))
        self.capacity = count
        return 0

    def remove(self, Unit unit):
        cdef Py_ssize_t i
        if self.is_attached:
            raise ValueError("a unit is removed between ticks")
        for i in range(self.count):
            if self.by_age[i] == unit:
                self.count -= 1
                memmove(self.by_age + i, self.by_age + i + 1, (self.count - i) * sizeof(Unit))
                self.send(unit, Group(), NOWHERE, NOBODY)
                self.unused.append(unit)
                return

    def send(self, Unit unit, Group group not None, Cell goal, Unit leader):
        """Give a unit a new order. It waits until it is given a route."""
        self.check_unit(unit)
        if leader != NOBODY:
            self.check_unit(leader)
        cdef Member* member = &self.members[unit]
        self.groups[unit], member.group = group, <PyObject*>group
        self.goals[unit], self.pibt.claims.movers[unit].leader = goal, leader
        self.set_place(unit, NOWHERE, False)
        member.progress, member.is_held_up = no_progress(), False

    def set_place(self, Unit unit, Cell place, bint is_fixed):
        """Give a unit a place, or none if that is -1, and drop its route."""
        self.check_unit(unit)
        self.guides.drop_route(unit, place)
        self.releases += self.members[unit].is_fixed and not is_fixed
        self.members[unit].has_place, self.members[unit].is_fixed = place != NOWHERE, is_fixed
        self.members[unit].progress.least_distance = no_way()

    # Reading.

    def cell_of(self, Unit unit):
        self.check_unit(unit)
        return self.cells[unit]

    def end_of(self, Unit unit):
        """The cell at which a unit's step ends, and from which its route goes on."""
        self.check_unit(unit)
        return self.ends[unit]

    def step_of(self, Unit unit):
        """The `end`, `credit` and `cost` that `add` takes."""
        self.check_unit(unit)
        return self.ends[unit], self.members[unit].credit, self.members[unit].step_cost

    def place_of(self, Unit unit):
        """-1 if it has none."""
        self.check_unit(unit)
        return self.guides.goals[unit] if self.members[unit].has_place else NOWHERE

    def destination_of(self, Unit unit):
        """Where its route ends; -1 if it has none."""
        self.check_unit(unit)
        return self.guides.goals[unit]

    def has_route_to_walk(self, Unit unit):
        """Whether it is on its way, and is steered by its route and not by a field."""
        self.check_unit(unit)
        cdef const Guide* guide = &self.guides.guides[unit]
        return guide.length > 0 and guide.flow == NULL and self.is_walking(unit)

    def leader_of(self, Unit unit):
        self.check_unit(unit)
        return self.pibt.claims.movers[unit].leader

    def is_fixed(self, Unit unit):
        self.check_unit(unit)
        return self.members[unit].is_fixed

    def is_held_up(self, Unit unit):
        self.check_unit(unit)
        return self.members[unit].is_held_up

    def is_at_rest(self, Unit unit):
        self.check_unit(unit)
        return self.members[unit].progress.rested > 0

    def all_cells(self):
        return self.bytes_of(self.cells)

    def all_ends(self):
        return self.bytes_of(self.ends)

    def all_destinations(self):
        return self.bytes_of(self.guides.goals)

    def all_goals(self):
        return self.bytes_of(self.goals)

    cdef bytes bytes_of(self, const Cell* cells):
        return (<char*>cells)[:self.guides.count * sizeof(Cell)] if self.count else b""

    def all_shares(self):
        """How much of its step each unit has done, as doubles."""
        found = bytearray(self.guides.count * sizeof(double))
        cdef double* shares = <double*><char*>found
        for unit in range(self.guides.count):
            if self.cells[unit] != self.ends[unit]:
                shares[unit] = self.members[unit].credit / self.members[unit].step_cost
        return found

    def all_arrived(self):
        found = bytearray(self.guides.count)
        cdef char* mask = found
        for unit in range(self.guides.count):
            mask[unit] = self.has_arrived(unit)
        return found

    def all_stuck(self):
        found = bytearray(self.guides.count)
        cdef char* mask = found
        for unit in range(self.guides.count):
            if self.members[unit].progress.setbacks >= STUCK:
                mask[unit] = not self.has_arrived(unit)
        return found

    def by_seniority(self, Group group not None):
        """A group's units, those that have walked longest first."""
        return [
            self.by_age[i]
            for i in range(self.count)
            if self.members[self.by_age[i]].group == <PyObject*>group
        ]

    cdef bint has_arrived(self, Unit unit) noexcept:
        cdef Cell cell = self.cells[unit]
        if cell != self.ends[unit] and not group_of(self, unit).target_moves:
            return False
        if self.members[unit].has_place:
            return cell == self.guides.goals[unit]
        cdef Group group = group_of(self, unit)
        if group.near is not None and (group.is_queue or group.target_moves):
            return is_listed(&group.near.cells, cell)
        return cell in (self.goals[unit], self.guides.goals[unit])

    cdef inline bint is_walking(self, Unit unit) noexcept:
        if self.guides.guides[unit].flow != NULL:
            return self.guides.to_goal(unit, self.ends[unit]) > 0
        return self.guides.goals[unit] not in (self.ends[unit], NOWHERE)

    cdef int check_unit(self, Py_ssize_t unit) except -1:
        if not 0 <= unit < self.guides.count:
            raise IndexError(f"there is no unit {unit}")
        return 0

    cdef int check_cell(self, Py_ssize_t cell) except -1:
        if not 0 <= cell < self.guides.cell_count:
            raise IndexError(f"no cell has the index {cell}")
        return 0

    cdef int check_attached(self) except -1:
        if not self.is_attached:
            raise ValueError("the crowd has no terrain")
        return 0

    # A tick.

    def step(self, list delayed not None, list scripted not None, bint goals_are_shared):
        """Move the crowd. `scripted` has (unit, cell) for those that may take no other step."""
        self.check_attached()
        cdef Mover* movers = self.pibt.claims.movers
        cdef Py_ssize_t i
        cdef Unit unit
        cdef Cell cell
        for unit in delayed:
            self.check_unit(unit)
            self.members[unit].is_delayed = True
        cdef bint has_ranks = prepare_movers(self) or len(scripted) > 0
        for unit, cell in scripted:
            self.check_unit(unit)
            self.guides.prepare(unit, self.ends[unit])  # so that it drags its route along
            is_step = weight_between(graph_of(self.guides, unit), self.ends[unit], cell)
            movers[unit].forced = cell if is_step else self.ends[unit]
        if has_ranks or not self.pibt.claims.is_plain:
            rank_units(self)
        for i in range(self.count if self.pibt.has_slow_units else 0):
            keep_way_clear(self, self.order[i])
        for i in range(self.count if goals_are_shared else 0):
            self.exchange_places(self.order[i])
        self.pibt.move_all()

        self.lost, self.near, self.blocked, self.jammed = [], [], [], []
        self.steps_may_lag = len(delayed) > 0 or not self.pibt.claims.is_plain
        self.tick, self.undo = self.tick + 1, []
        for i in range(self.count):
            self.take_step(self.order[i])
        for i in range(self.count if self.pibt.has_slow_units else 0):
            self.start_next_step(self.order[i])
        self.pibt.end()  # now, as it reads `order`
        self.pibt.count = 0  # so that `detach` has nothing left to clear
        update_ages(self)

    cdef int exchange_places(self, Unit unit) except -1:
        """A unit need not get past one of its group that rests in its way. It takes that place, and
        the other goes on to its own. A whole line can shift like this in a tick. Two that meet head
        on exchange places too. So do two of which the one in front keeps waiting, since they may be
        in a ring that cannot rotate.

        The idea is from Okumura and Defago, "Solving Simultaneous Target Assignment and Path
        Planning Efficiently with Time-Independent Execution", 2022.
        """
        cdef Guides guides = self.guides
        cdef const Graph* graph = graph_of(guides, unit)
        cdef Member* members = self.members
        cdef Cell ahead
        cdef Unit other
        cdef bint rests = True, is_head_on
        while rests and may_exchange(self, unit):
            ahead = guides.next_on_route(unit, self.cells[unit])
            if ahead == NOWHERE:
                break
            other = first_other(&self.pibt.claims, self.pibt.claims.occupants, unit, ahead)
            if other == NOBODY or members[other].group != members[unit].group:
                break
            if not may_exchange(self, other):
                break
            rests = not self.is_walking(other)
            ahead = guides.next_on_route(other, self.cells[other])
            is_head_on = ahead != NOWHERE and overlap(graph, ahead, graph, self.cells[unit])
            if not (rests or is_head_on or (members[other].progress.waited + 1) % LONG_HALT == 0):
                break
            guides.exchange(unit, other)
            members[unit].progress, members[other].progress = (
                members[other].progress, members[unit].progress
            )
            guides.prepare(unit, self.cells[unit])
            guides.prepare(other, self.cells[other])
            unit = other
        return 0

    cdef inline int take_step(self, Unit unit) except -1:
        """Carry out what PIBT has chosen."""
        cdef Member* member = &self.members[unit]
        cdef Cell here = self.cells[unit], there = self.next[unit]
        if member.is_delayed:
            return 0
        if there == here:
            member.credit = 0
            note_wait(self, unit)
            return note_cell(self, unit, member.progress.waited % 4 == 1)
        if self.ends[unit] == here:
            self.ends[unit] = there
            note_step(self, unit, here, there)
        if member.speed < INFINITY:
            member.step_cost = edge_cost(graph_of(self.guides, unit), here, there)
            member.credit += member.speed
            if self.pibt.claims.movers[unit].is_mid_step:
                return 0
            member.credit = min(max(member.credit - member.step_cost, 0), member.speed)
        self.cells[unit] = there
        return 0

    cdef int start_next_step(self, Unit unit) except -1:
        """A slow unit whose step has ended early in the tick goes on at once if its way is clear,
        so that it moves at an even pace."""
        cdef Member* member = &self.members[unit]
        cdef Claims* claims = &self.pibt.claims
        cdef Cell here = self.cells[unit], before = self.now[unit]
        if here == before or member.credit <= member.speed * (SLACK - 1) or member.is_fixed:
            return 0
        if claims.movers[unit].forced != NOWHERE or member.speed == INFINITY:
            return 0
        cdef Cell there = self.guides.next_on_route(unit, here)
        if there == NOWHERE or (group_of(self, unit).is_queue and self.has_arrived(unit)):
            return 0
        cdef double cost = edge_cost(graph_of(self.guides, unit), here, there)
        if not max(member.speed, member.credit * SLACK) <= cost < INFINITY:
            return 0
        # From here on, PIBT's tables have the unit on its new cell.
        replace(claims, claims.occupants, unit, before, unit, NOBODY)
        self.now[unit] = here
        if collides(claims, unit, there):
            member.credit = 0  # it waits for the rest of the tick
            return 0
        fill(claims, claims.occupants, unit, here, unit)
        claims.movers[unit].allowance = 0
        self.pibt.claim(unit, there)
        self.ends[unit], member.step_cost, claims.movers[unit].wanted = there, cost, there
        return note_step(self, unit, here, there)


cdef inline bint may_exchange(LiveCrowd crowd, Unit unit) noexcept:
    cdef const Guide* guide = &crowd.guides.guides[unit]
    if not crowd.members[unit].has_place or not guide.length or guide.flow != NULL:
        return False
    return crowd.next[unit] == NOWHERE == crowd.pibt.claims.movers[unit].forced
