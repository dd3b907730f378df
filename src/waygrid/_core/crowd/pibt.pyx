"""PIBT, priority inheritance with backtracking, which moves a whole crowd by one tick.

Units choose in order of priority, and each claims the best cell that is left. If a unit that has
not yet chosen stands there, it is pushed: it inherits the priority, and must choose another cell
at once. If it has none, it stays, and the pusher backtracks to its next choice. A unit's priority
is the time for which it has been away from its goal, so each in turn comes first and gets its way.

    Okumura, Machida, Defago and Tamura, "Priority Inheritance with Backtracking for Iterative
    Multi-agent Path Finding", 2022. Hindrance is from Okumura and Nagai, "Lightweight and
    Effective Preference Construction in PIBT", 2025.

The paper's units are one cell, and leave it in the tick in which they are pushed. A large or a slow
unit may need several ticks to clear a cell. Its pusher then waits, and reserves the cell.

A tick is `begin`, any calls of `force`, `move_all`, and `end`.
"""

from libc.stdlib cimport free

from ..base.array cimport reserve
from ..base.random cimport random_below, random_bits
from ..map.edges cimport Edges, next_edge
from ..map.lattice cimport Point, nearest_copy, point_of
from ..map.map cimport Map
from ..map.move_tables cimport FLYING
from .bodies cimport area_of, overlap, part_of
from .choices cimport (
    BEST_STEP,
    FEW_CHOICES,
    RESTING,
    STEP_BACK,
    WAITING,
    prefer_backing_away,
    rank_of,
    sort_choices,
)
from .claims cimport (
    NO_LIMIT,
    Mover,
    collides,
    fill,
    graph_in,
    has_other,
    meets,
    plain_mover,
    replace,
    share_order,
    unit_at,
)
from .distances cimport no_way
from .graph cimport NOBODY, NOWHERE, edge_cost, list_steps, weight_between, weight_of
from .making_way cimport way_out
from .swaps cimport gains_in_full, might_swap, swap_partner

cdef enum:
    LONGEST_CHAIN = 512  # of pushes, so that the recursion fits on any thread's stack
    CARELESS_ODDS = 8  # a unit is careless at one push in this many
    RANDOM_BITS = 24  # of a tie-break; the hindrance is above them


cdef class Pibt(Owner):
    """Unless it `rotates`, no ring of units enters each other's cells in one tick. Such a tick can
    be carried out one unit at a time."""

    def __cinit__(self, Distances distances not None, uint64_t seed, bint rotates=True):
        distances.require_all()
        self.distances, self.random, self.rotates = distances, seed, rotates
        self.claims.occupants = <Unit*>self.zeros(distances.cell_count, sizeof(Unit))
        self.claims.claimants = <Unit*>self.zeros(distances.cell_count, sizeof(Unit))
        self.marks = <uint32_t*>self.zeros(distances.cell_count, sizeof(uint32_t))
        self.queue = <uint32_t*>self.empty(distances.cell_count + 1, sizeof(uint32_t))
        for unit in range(distances.count):
            self.reset_mover(unit)

    def __dealloc__(self):
        free(self.choices)
        free(self.claims.movers)

    cdef int reset_mover(self, Unit unit) except -1:
        reserve(&self.claims.movers, &self.mover_capacity, unit + 1, sizeof(Mover))
        self.claims.movers[unit] = plain_mover()
        return 0

    cdef int begin(
        self, const Unit* order, Py_ssize_t count, const Cell* now, Cell* next
    ) except -1 nogil:
        """Start a tick for the units in `order`, the highest priority first."""
        cdef Claims* claims = &self.claims
        cdef const Graph* graph
        cdef Py_ssize_t room = 0, most_steps, i
        claims.graphs, claims.layers = self.distances.graphs, self.distances.layers
        claims.is_plain = self.rotates and not self.has_slow_units
        for i in range(self.distances.layer_count):
            graph = &claims.graphs[i]
            # In each direction a walker has one way on or down, and may have several up.
            most_steps = graph.map.rules.count * (1 + graph.map.rules.climb)
            room += (LONGEST_CHAIN + 2) * (most_steps + 1) + graph.map.links.count
            claims.is_plain &= graph.size == 1
        reserve(&self.choices, &self.choice_capacity, room, sizeof(Choice))
        self.order, self.count, claims.now, claims.next = order, count, now, next
        self.has_failed = False
        for i in range(count):
            fill(claims, claims.occupants, order[i], now[order[i]], order[i])
            next[order[i]] = NOWHERE
        return 0

    cdef bint force(self, Unit unit, Cell cell) noexcept nogil:
        """Choose for a unit: its own cell, or one a step away. False if that would collide."""
        if not self.rotates and has_other(&self.claims, self.claims.occupants, unit, cell):
            return False  # whoever is there might close a ring
        return self.claim(unit, cell)

    cdef bint move_all(self) except -1 nogil:
        """Let all the other units choose. This fails only if one cannot make way for `force`."""
        cdef Py_ssize_t i
        for i in range(self.count):
            if self.claims.next[self.order[i]] == NOWHERE:
                self.first_pusher = self.order[i]
                self.move(self.order[i], NOBODY, self.choices, 0)
                if self.has_failed:
                    return False
        return True

    cdef void end(self) noexcept nogil:
        cdef Claims* claims = &self.claims
        cdef Py_ssize_t i
        cdef Unit unit
        for i in range(self.count):
            unit = self.order[i]
            fill(claims, claims.occupants, unit, claims.now[unit], NOBODY)
            if claims.next[unit] != NOWHERE:
                fill(claims, claims.claimants, unit, claims.next[unit], NOBODY)
            if not claims.is_plain:
                fill(claims, claims.claimants, unit, claims.now[unit], NOBODY)
                if claims.movers[unit].reserved != NOWHERE:
                    fill(claims, claims.claimants, unit, claims.movers[unit].reserved, NOBODY)
                claims.movers[unit].reserved, claims.movers[unit].is_mid_step = NOWHERE, False

    # A unit's choice.

    cdef bint move(self, Unit unit, Unit pusher, Choice* choices, int depth) except -1 nogil:
        """Claim the best cell that the unit can get. False if it was pushed, but has to stay."""
        cdef Mover* movers = self.claims.movers
        cdef Unit leader = movers[unit].leader
        cdef bint has_chosen
        if leader != NOBODY:
            movers[leader].guards += 1
        if movers[unit].forced != NOWHERE:
            has_chosen = self.try_cell(unit, movers[unit].forced, choices, depth)
        else:
            has_chosen = self.choose(unit, pusher, choices, depth)
        if leader != NOBODY:
            movers[leader].guards -= 1
        if not has_chosen:
            self.claims.next[unit] = self.claims.now[unit]
            self.keep_cells(unit, depth)
        return has_chosen

    cdef inline bint choose(
        self, Unit unit, Unit pusher, Choice* choices, int depth
    ) except -1 nogil:
        cdef Claims* claims = &self.claims
        cdef Cell here = claims.now[unit]
        if self.distances.goals[unit] == here and self.claim(unit, here):
            return True
        # Now and then a pushed unit is careless, and leaves more to chance. That ends repetition.
        cdef bint careless = depth > 0 and random_below(&self.random, CARELESS_ODDS) == 0
        careless = careless and not share_order(&self.claims, unit, pusher)
        claims.movers[unit].wanted = self.distances.next_on_route(unit, here)
        if not careless and self.follow_route(unit, choices, depth):
            return True

        self.distances.prepare(unit, here)
        cdef Py_ssize_t count = self.rank_choices(unit, choices, careless), i
        cdef Unit partner = NOBODY
        if pusher != NOBODY and self.keeps_its_turn(unit, pusher, choices[0].cell):
            return self.try_steps_forward(unit, choices, count, depth)
        if pusher != NOBODY and not claims.is_plain:
            if self.make_way(unit, pusher, choices, count, depth):
                return True
        if graph_in(claims, unit).size == 1:
            partner = swap_partner(self, unit, choices, count)
        if partner != NOBODY:
            prefer_backing_away(choices, count, here)
        for i in range(count):
            if i and choices[i].cell == here and not depth and graph_in(claims, unit).size > 1:
                if self.try_step(unit, choices[0].cell, choices + count, depth, PATIENTLY):
                    return True
            if self.try_cell(unit, choices[i].cell, choices + count, depth):
                if partner != NOBODY and i == 0 and claims.next[partner] == NOWHERE:
                    self.pull(partner, here)
                return True
        return False

    cdef inline bint follow_route(self, Unit unit, Choice* room, int depth) except -1 nogil:
        """A short cut for a unit that has a route: its next cell is a best choice, so try that
        before working out any distances. In a corridor, the swap rule may have to come first."""
        cdef Cell ahead = self.claims.movers[unit].wanted
        if ahead == NOWHERE or might_swap(self, unit, ahead):
            return False
        if depth and self.claims.movers[unit].allowance < NO_LIMIT:
            return False  # see `make_way`
        return self.try_cell(unit, ahead, room, depth)

    cdef inline bint keeps_its_turn(self, Unit unit, Unit pusher, Cell wanted) noexcept nogil:
        """Whether a unit is merely ahead of one that is going to the same goal. To push it aside
        would bring the goal no nearer to either, and makes a crowd at a gap jitter."""
        cdef const Graph* graph = graph_in(&self.claims, unit)
        cdef const Graph* theirs = graph_in(&self.claims, pusher)
        if not share_order(&self.claims, unit, pusher) or theirs.size > graph.size:
            return False
        return not overlap(graph, wanted, theirs, self.claims.now[pusher])

    cdef bint try_steps_forward(
        self, Unit unit, Choice* choices, Py_ssize_t count, int depth
    ) except -1 nogil:
        for i in range(count):
            if RESTING < choices[i].rank < WAITING:
                if self.try_cell(unit, choices[i].cell, choices + count, depth):
                    return True
        return False

    cdef bint make_way(
        self, Unit unit, Unit pusher, Choice* choices, Py_ssize_t count, int depth
    ) except -1 nogil:
        """What a pushed unit tries first, where it or its pusher is large or slow."""
        cdef Claims* claims = &self.claims
        cdef Cell cell
        cdef Py_ssize_t i
        if graph_in(claims, unit).size > 1 or graph_in(claims, pusher).size > 1:
            if self.try_steps_forward(unit, choices, count, depth):
                return True
            cell = way_out(claims, self.distances, unit, pusher, self.marks, self.queue)
            if cell != NOWHERE and self.may_return_from(unit, cell):
                if self.try_step(unit, cell, choices + count, depth, INTRUDING):
                    return True
        if claims.movers[unit].allowance < NO_LIMIT:  # each further push would cost a slow step
            for i in range(count):
                cell = choices[i].cell
                if not has_other(claims, claims.occupants, unit, cell):
                    if self.try_cell(unit, cell, choices + count, depth):
                        return True
        return False

    cdef void pull(self, Unit unit, Cell cell) noexcept nogil:
        """Bring a unit into the cell that its partner leaves, if it can go there and on."""
        if self.may_return_from(unit, cell):
            if weight_between(graph_in(&self.claims, unit), self.claims.now[unit], cell):
                self.claim(unit, cell)

    cdef inline bint may_return_from(self, Unit unit, Cell cell) noexcept nogil:
        """False of a one-way step after which the unit could never arrive."""
        cdef bint has_way = self.distances.to_goal(unit, self.claims.now[unit]) < no_way()
        return not has_way or self.distances.to_goal(unit, cell) < no_way()

    # Claiming a cell.

    cdef inline bint claim(self, Unit unit, Cell cell) noexcept nogil:
        """Take a cell, whoever is there now. False if that would collide."""
        cdef Claims* claims = &self.claims
        if collides(claims, unit, cell):
            return False
        claims.next[unit] = cell
        fill(claims, claims.claimants, unit, cell, unit)
        if not claims.is_plain and self.is_slow(unit, cell):
            self.hold_both_cells(unit)
        return True

    cdef inline bint is_slow(self, Unit unit, Cell cell) noexcept nogil:
        cdef double allowance = self.claims.movers[unit].allowance
        cdef Cell here = self.claims.now[unit]
        if allowance == NO_LIMIT or cell == here:
            return False
        return edge_cost(graph_in(&self.claims, unit), here, cell) > allowance

    cdef inline void hold_both_cells(self, Unit unit) noexcept nogil:
        self.claims.movers[unit].is_mid_step = True
        self.keep_cells(unit, 0)

    cdef void keep_cells(self, Unit unit, int depth) noexcept nogil:
        """Claim the cells that a unit stands on, which its pushers then lose."""
        cdef Claims* claims = &self.claims
        cdef const Graph* graph = graph_in(claims, unit)
        cdef Unit other
        cdef bint is_pusher
        for i in range(area_of(graph)):
            other = unit_at(claims.claimants, part_of(graph, claims.now[unit], i))
            if other not in (NOBODY, unit):
                is_pusher = depth > 0 if claims.is_plain else claims.movers[other].is_pending
                self.has_failed |= not is_pusher
        fill(claims, claims.claimants, unit, claims.now[unit], unit)

    cdef inline bint try_cell(self, Unit unit, Cell cell, Choice* room, int depth) except -1 nogil:
        """Claim a cell, and push whoever is there. If that one has to stay, it takes the claim."""
        cdef Claims* claims = &self.claims
        if not claims.is_plain and cell != claims.now[unit]:
            return self.try_step(unit, cell, room, depth, AT_ONCE)
        cdef Unit other = unit_at(claims.occupants, cell)
        if other == NOBODY or other == unit or claims.next[other] != NOWHERE:
            return self.claim(unit, cell)
        if depth == LONGEST_CHAIN or claims.movers[other].guards:
            return False
        return self.claim(unit, cell) and self.move(other, unit, room, depth + 1)

    cdef bint try_step(
        self, Unit unit, Cell cell, Choice* room, int depth, Manner manner
    ) except -1 nogil:
        """The same in general. If all those in the way are leaving, but some are not gone in this
        tick, the unit waits for them, and that counts as success."""
        cdef Claims* claims = &self.claims
        cdef const Graph* graph = graph_in(claims, unit)
        cdef Mover* mover = &claims.movers[unit]
        cdef bint is_slow = self.is_slow(unit, cell), all_leave = True
        cdef bint is_uncertain = is_slow or graph.size > 1 or manner != AT_ONCE
        cdef Unit other
        if not self.may_push_into(unit, cell, depth, manner, is_uncertain):
            return False

        claims.next[unit], mover.is_pending = cell, True
        self.uncertain_steps += is_uncertain
        if manner == PATIENTLY:
            replace(claims, claims.claimants, unit, cell, NOBODY, unit)
        else:
            fill(claims, claims.claimants, unit, cell, unit)
        for i in range(area_of(graph)):
            other = unit_at(claims.occupants, part_of(graph, cell, i))
            if all_leave and other != NOBODY and claims.next[other] == NOWHERE:
                all_leave = self.move(other, unit, room, depth + 1)
        mover.is_pending = False
        self.uncertain_steps -= is_uncertain

        if not all_leave:
            replace(claims, claims.claimants, unit, cell, unit, NOBODY)
            claims.next[unit] = NOWHERE
            return False
        replace(claims, claims.claimants, unit, cell, NOBODY, unit)
        if has_other(claims, claims.claimants, unit, cell):
            claims.next[unit], mover.reserved = claims.now[unit], cell
            self.keep_cells(unit, depth)
        elif is_slow:
            self.hold_both_cells(unit)
        return True

    cdef inline bint may_push_into(
        self, Unit unit, Cell cell, int depth, Manner manner, bint is_uncertain
    ) noexcept nogil:
        cdef Claims* claims = &self.claims
        cdef const Graph* graph = graph_in(claims, unit)
        cdef const Mover* first = &claims.movers[self.first_pusher]
        cdef const Mover* other
        cdef Unit occupant
        cdef Cell part
        # To enter a pusher's cell closes a ring, which needs every step in it to end in this tick.
        cdef bint may_rotate = self.rotates and not (is_uncertain or self.uncertain_steps)
        for i in range(area_of(graph)):
            part = part_of(graph, cell, i)
            if unit_at(claims.claimants, part) not in (NOBODY, unit):
                other = &claims.movers[unit_at(claims.claimants, part)]
                if not (other.is_pending if manner == INTRUDING else manner and other.is_mid_step):
                    return False
            occupant = unit_at(claims.occupants, part)
            if occupant in (NOBODY, unit):
                continue
            if claims.movers[occupant].is_pending and not may_rotate:
                return False
            if claims.next[occupant] != NOWHERE:
                continue
            if claims.movers[occupant].guards or depth == LONGEST_CHAIN:
                return False
            if first.avoids_larger and first.forced == NOWHERE:
                if graph_in(claims, occupant).size > graph_in(claims, self.first_pusher).size:
                    if self.distances.goals[occupant] == claims.now[occupant]:
                        return False
        return not meets(claims, unit, cell)

    # The order of a unit's choices.

    cdef Py_ssize_t rank_choices(self, Unit unit, Choice* choices, bint careless) noexcept nogil:
        """List the cells in which the unit may be next, the best first. Returns how many."""
        cdef const Graph* graph = graph_in(&self.claims, unit)
        cdef Cell here = self.claims.now[unit]
        cdef int64_t left = self.distances.to_goal(unit, here), distance, weight
        cdef int64_t best = 2 * no_way(), best_weight = 0
        cdef Py_ssize_t count = 0, i
        cdef Edges steps
        list_steps(&steps, graph, here)
        while next_edge(&steps):
            distance = self.distances.to_goal(unit, steps.neighbor)
            if distance == no_way() and left < no_way():
                continue  # a one-way step, after which it could never arrive
            weight = weight_of(graph, &steps)
            choices[count] = Choice(weight + distance, 0, steps.neighbor)  # ranked below
            count += 1
            if weight + distance < best:
                best, best_weight = weight + distance, weight

        for i in range(count):
            choices[i].rank = rank_of(graph, choices[i].rank - best, best_weight)
            if left == 0 or (careless and choices[i].rank != BEST_STEP):
                choices[i].rank = max(choices[i].rank, STEP_BACK)
            elif choices[i].rank != BEST_STEP and self.would_dither(unit, choices[i].cell):
                choices[i].rank = max(choices[i].rank, STEP_BACK)
        choices[count] = Choice(WAITING if 0 < left < no_way() else RESTING, 0, here)
        count += 1
        for i in range(count):
            choices[i].tie_break = random_bits(&self.random) >> (32 - RANDOM_BITS)
        if not careless and count <= FEW_CHOICES:
            self.add_hindrance(unit, choices, count - 1)
        sort_choices(choices, count)
        return count

    cdef inline bint would_dither(self, Unit unit, Cell cell) noexcept nogil:
        """Whether a step turns a unit with an `order_id` by more than a right angle."""
        cdef const Mover* mover = &self.claims.movers[unit]
        if not mover.order_id or mover.came_from == NOWHERE:
            return False
        cdef const Map* map = self.claims.graphs.map
        cdef Point here = point_of(map, self.claims.now[unit])
        cdef Point a = nearest_copy(map, point_of(map, mover.came_from), here)
        cdef Point b = nearest_copy(map, point_of(map, cell), here)
        cdef Py_ssize_t onward = (here.x - a.x) * (b.x - here.x) + (here.y - a.y) * (b.y - here.y)
        if map.rules.motion == FLYING:  # a walker that goes over a bump has not turned
            onward += (here.z - a.z) * (b.z - here.z)
        return onward < 0

    cdef inline void add_hindrance(self, Unit unit, Choice* steps, Py_ssize_t count) noexcept nogil:
        """Count against each step the units beside this one that would find it still in their
        way. This makes a pushed unit step aside, and not run on ahead of its pusher."""
        cdef Cell here = self.claims.now[unit]
        cdef int64_t before, gain
        cdef Py_ssize_t i, j
        cdef Unit other
        for i in range(count):
            other = unit_at(self.claims.occupants, steps[i].cell)
            if other == NOBODY or self.distances.goals[other] == steps[i].cell:
                continue
            if self.claims.layers[other] != self.claims.layers[unit]:
                continue
            before = self.distances.to_goal(other, here)
            if before >= self.distances.to_goal(other, steps[i].cell):
                continue  # it is not coming this way
            for j in range(count):
                gain = before - self.distances.to_goal(other, steps[j].cell)
                if j != i and gains_in_full(self, unit, here, steps[j].cell, gain):
                    steps[j].tie_break += 1 << RANDOM_BITS
