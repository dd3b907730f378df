"""A crowd that runs PIBT one tick at a time, while units come and go and the map changes.

This module moves the units, and reports those that need something. Finding routes, and choosing
places for units that share a goal, is left to waygrid/crowd/.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove, memset

from cpython.object cimport PyObject

from ..base.memory cimport resized
from ..map.cell_set cimport is_listed
from ..map.edges cimport cost_between
from ..map.view cimport plain_view
from .bodies cimport area_of, overlap, part_of
from .claims cimport Claims, Mover, collides, fill, first_other, replace, unit_at
from .distances cimport graph_of, no_way
from .graph cimport NOBODY, NOWHERE, Graph, weight_between
from .guides cimport Guide
from .members cimport STUCK, Progress, no_progress, note_move, note_rest

cdef extern from *:
    const double SLACK "(1 + 1e-9)"  # so that ten ticks at a speed of 0.1 cover a cost of 1

cdef enum:
    PATIENCE = 3  # setbacks before a unit pushes a larger one that is at rest
    LONG_PATIENCE = 12  # and before it pushes its own party aside

cdef enum:  # ranks, the first to choose first
    SCRIPTED
    FOLLOWED
    LARGEST
    SMALLEST = LARGEST + 3
    QUEUING
    AT_REST
    RANK_COUNT


cdef class Group:
    """The units of one layer that have one order.

    A member with no place is reported when it comes to a `near` cell. Groups with one order have
    one `party`. The `near` cells of a queue are its stations, and those of a group that `is_moving`
    are the ones in range of the unit that it follows. A member on either has arrived.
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
        member.progress, member.is_queuing = no_progress(), False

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

    def is_queuing(self, Unit unit):
        self.check_unit(unit)
        return self.members[unit].is_queuing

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
            mask[unit] = self.members[unit].progress.setbacks >= STUCK and not self.has_arrived(unit)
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
        if cell != self.ends[unit] and not group_of(self, unit).is_moving:
            return False
        if self.members[unit].has_place:
            return cell == self.guides.goals[unit]
        cdef Group group = group_of(self, unit)
        if group.near is not None and (group.is_queue or group.is_moving):
            return is_listed(&group.near.cells, cell)
        return cell == self.goals[unit]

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
        self.brief_movers()
        for unit, cell in scripted:
            self.check_unit(unit)
            self.guides.prepare(unit, self.ends[unit])  # so that it drags its route along
            is_step = weight_between(graph_of(self.guides, unit), self.ends[unit], cell)
            movers[unit].wish = cell if is_step else self.ends[unit]
        self.rank_units()
        for i in range(self.count if goals_are_shared else 0):
            self.exchange_places(self.order[i])
        self.pibt.move_all()

        self.lost, self.near, self.blocked, self.jammed = [], [], [], []
        self.tick += 1
        for i in range(self.count):
            self.take_step(self.order[i])
        for i in range(self.count if self.pibt.has_slow_units else 0):
            self.start_next_step(self.order[i])
        self.update_ages()

    cdef void brief_movers(self) noexcept:
        """Tell PIBT of each unit, and settle the moves of those that have no choice."""
        cdef Member* member
        cdef Mover* mover
        cdef Py_ssize_t i
        cdef Unit unit
        for i in range(self.count):
            unit = self.order[i]
            member, mover = &self.members[unit], &self.pibt.claims.movers[unit]
            mover.wish, mover.party = NOWHERE, 0
            mover.allowance = 0 if member.is_delayed else (member.credit + member.speed) * SLACK
            mover.spares_larger = member.progress.setbacks < PATIENCE
            if mover.spares_larger and not self.pibt.claims.is_plain:
                mover.spares_larger = self.guides.guides[unit].flow == NULL
            if mover.leader != NOBODY:
                self.members[mover.leader].is_followed = True
            if not member.has_place and member.progress.setbacks < LONG_PATIENCE:
                mover.party = 2 * group_of(self, unit).party + self.is_station_taken(unit)
            if self.ends[unit] != self.cells[unit] or member.is_fixed or member.is_delayed:
                self.pibt.claim(unit, self.ends[unit])

    cdef bint is_station_taken(self, Unit unit) noexcept:
        """Whether a unit is on its way to a station at which another is being served."""
        if not group_of(self, unit).is_queue or self.guides.goals[unit] == NOWHERE:
            return False
        cdef const Claims* claims = &self.pibt.claims
        cdef const Graph* graph = graph_of(self.guides, unit)
        cdef Unit other
        for i in range(area_of(graph)):
            other = unit_at(claims.occupants, part_of(graph, self.guides.goals[unit], i))
            if other != NOBODY and self.members[other].is_fixed and group_of(self, other).is_queue:
                return True
        return False

    cdef void rank_units(self) noexcept:
        """A counting sort by rank, which keeps the order of age within each."""
        cdef Py_ssize_t firsts[RANK_COUNT + 1]
        cdef Py_ssize_t i
        cdef int rank
        memset(firsts, 0, sizeof(firsts))
        for i in range(self.count):
            firsts[self.rank_of(self.by_age[i]) + 1] += 1
        for rank in range(RANK_COUNT):
            firsts[rank + 1] += firsts[rank]
        for i in range(self.count):
            rank = self.rank_of(self.by_age[i])
            self.order[firsts[rank]], firsts[rank] = self.by_age[i], firsts[rank] + 1

    cdef inline int rank_of(self, Unit unit) noexcept:
        """A large unit chooses before a small one, for which it is easier to go round."""
        if self.pibt.claims.movers[unit].wish != NOWHERE:
            return SCRIPTED
        if not self.is_walking(unit):
            return AT_REST
        if self.members[unit].is_followed:
            return FOLLOWED
        if self.members[unit].is_queuing:
            return QUEUING
        return max(SMALLEST + 1 - graph_of(self.guides, unit).size, <int>LARGEST)

    cdef int exchange_places(self, Unit unit) except -1:
        """A unit need not get past one of its group that rests in its way. It takes that place, and
        the other goes on to its own. A whole line can shift like this in a tick. Two that meet head
        on exchange places too.

        The idea is from Okumura and Defago, "Solving Simultaneous Target Assignment and Path
        Planning Efficiently with Time-Independent Execution", 2022.
        """
        cdef Guides guides = self.guides
        cdef const Graph* graph = graph_of(guides, unit)
        cdef Member* members = self.members
        cdef Cell ahead
        cdef Unit other
        cdef bint rests = True
        while rests and may_exchange(self, unit):
            ahead = guides.next_on_route(unit, self.cells[unit])
            if ahead == NOWHERE:
                break
            other = first_other(&self.pibt.claims, self.pibt.claims.occupants, unit, ahead)
            if other == NOBODY or members[other].group != members[unit].group:
                break
            if not may_exchange(self, other):
                break
            rests, ahead = not self.is_walking(other), guides.next_on_route(other, self.cells[other])
            if not rests and (ahead == NOWHERE or not overlap(graph, ahead, graph, self.cells[unit])):
                break
            guides.exchange(unit, other)
            members[unit].progress, members[other].progress = (
                members[other].progress, members[unit].progress
            )
            guides.prepare(unit, self.cells[unit])
            guides.prepare(other, self.cells[other])
            unit = other
        return 0

    cdef int take_step(self, Unit unit) except -1:
        """Carry out what PIBT has chosen."""
        cdef Member* member = &self.members[unit]
        cdef Cell here = self.cells[unit], there = self.next[unit]
        if member.is_delayed:
            return 0
        if there == here:
            member.credit = 0
            self.note_wait(unit)
            return self.note_cell(unit)
        if self.ends[unit] == here:
            self.ends[unit] = there
            self.note_step(unit, here, there)
        if member.speed < INFINITY:
            member.step_cost = cost_between(plain_view(graph_of(self.guides, unit).map), here, there)
            member.credit += member.speed
            if self.pibt.claims.movers[unit].lingers:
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
        if claims.movers[unit].wish != NOWHERE or member.speed == INFINITY:
            return 0
        cdef Cell there = self.guides.next_on_route(unit, here)
        if there == NOWHERE or (group_of(self, unit).is_queue and self.has_arrived(unit)):
            return 0
        cdef double cost = cost_between(plain_view(graph_of(self.guides, unit).map), here, there)
        if not max(member.speed, member.credit * SLACK) <= cost < INFINITY:
            return 0
        # From here on, PIBT's tables have the unit on its new cell.
        replace(claims, claims.occupants, unit, before, unit, NOBODY)
        self.now[unit] = here
        if not collides(claims, unit, there):
            fill(claims, claims.occupants, unit, here, unit)
            claims.movers[unit].allowance = 0
            self.pibt.claim(unit, there)
            self.ends[unit], member.step_cost = there, cost
            self.note_step(unit, here, there)
        return 0

    # What each move means for its unit.

    cdef int note_step(self, Unit unit, Cell start, Cell end) except -1:
        cdef Progress* progress = &self.members[unit].progress
        cdef const Guide* guide = &self.guides.guides[unit]
        cdef int64_t after
        self.pibt.claims.movers[unit].came_from, progress.waited, progress.rested = start, 0, 0
        # Most units just follow their routes, and to look up a distance would miss the cache.
        if progress.setbacks or guide.window.size or guide.flow != NULL:
            after = self.guides.untolled(unit, end)
            note_move(progress, end, self.guides.untolled(unit, start), after)
            if not progress.setbacks and not group_of(self, unit).is_queue:
                self.members[unit].is_queuing = False
        return self.note_cell(unit)

    cdef int note_wait(self, Unit unit) except -1:
        cdef Member* member = &self.members[unit]
        if not self.is_walking(unit):
            note_rest(&member.progress)
            return 0
        cdef const Claims* claims = &self.pibt.claims
        cdef const Mover* mover = &claims.movers[unit]
        cdef const Graph* graph = graph_of(self.guides, unit)
        cdef Group group = group_of(self, unit)
        cdef Cell here = self.cells[unit], wanted = self.guides.next_on_route(unit, here)
        cdef bint is_blocked = False, is_behind_party = False, is_behind_mover = False
        cdef Unit other
        for i in range(area_of(graph) if wanted != NOWHERE else 0):
            other = unit_at(claims.claimants, part_of(graph, wanted, i))
            if other in (NOBODY, unit):
                continue
            is_behind_party |= group_of(self, other).party == group.party or other == mover.leader
            is_behind_mover |= claims.movers[other].lingers or self.members[other].is_delayed
            if self.members[other].is_fixed:
                is_blocked = member.is_queuing = True
            elif not self.is_walking(other):
                is_blocked |= other == mover.leader
                is_blocked |= mover.spares_larger and graph_of(self.guides, other).size > graph.size
            elif self.members[other].is_queuing:
                member.is_queuing = True

        if self.is_station_taken(unit) and (is_behind_party or is_blocked and is_near(group, wanted)):
            member.is_queuing = True
            return 0
        if group.is_moving and is_behind_party:
            return 0
        member.progress.waited += 1
        if not is_behind_mover:
            note_move(&member.progress, here, self.guides.untolled(unit, here), no_way())
        if is_blocked:
            self.blocked.append(unit)
        elif not member.has_place:
            self.jammed.append(unit)
            self.jams[here] = Jam(waits_at(self, here) + 1, self.tick)
        return 0

    cdef inline int note_cell(self, Unit unit) except -1:
        """Report a unit that needs a place or a route, now that it is at the end of its step."""
        cdef Cell cell = self.ends[unit]
        cdef const Guide* guide = &self.guides.guides[unit]
        cdef bint has_place = self.members[unit].has_place
        if not has_place and is_near(group_of(self, unit), cell):
            if not group_of(self, unit).is_moving:
                self.near.append(unit)
        elif not has_place and self.guides.goals[unit] == cell:
            self.lost.append(unit)
        elif (guide.window.size or guide.flow != NULL) and self.guides.is_lost(unit, cell):
            self.lost.append(unit)
        return 0

    cdef void update_ages(self) noexcept:
        """Units at rest go to the back, so the rest are in order of how long they have walked."""
        cdef Py_ssize_t walking = 0, resting = 0, i
        cdef Unit unit
        self.pibt.end()
        self.pibt.count = 0
        for i in range(self.count):
            unit = self.by_age[i]
            self.members[unit].is_delayed = self.members[unit].is_followed = False
            if self.is_walking(unit):
                self.by_age[walking], walking = unit, walking + 1
            else:
                self.order[resting], resting = unit, resting + 1
        if resting:
            memcpy(self.by_age + walking, self.order, resting * sizeof(Unit))


cdef inline bint is_near(Group group, Cell cell) noexcept:
    return group.near is not None and is_listed(&group.near.cells, cell)


cdef inline bint may_exchange(LiveCrowd crowd, Unit unit) noexcept:
    cdef const Guide* guide = &crowd.guides.guides[unit]
    if not crowd.members[unit].has_place or not guide.length or guide.flow != NULL:
        return False
    return crowd.next[unit] == NOWHERE == crowd.pibt.claims.movers[unit].wish
