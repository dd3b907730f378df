"""PIBT, priority inheritance with backtracking, which moves a whole crowd by one tick.

Units choose in order of priority, and each claims the best cell that is left. If a unit that has
not yet chosen stands there, it is pushed: it inherits the priority, and must choose another cell
at once. If it has none, it stays, and the pusher backtracks to its next choice. A unit's priority
is the time for which it has been away from its goal, so each in turn comes first and gets its way.

    Okumura, Machida, Defago and Tamura, "Priority Inheritance with Backtracking for Iterative
    Multi-agent Path Finding", 2022. The swap rule is from Okumura, "Improving LaCAM for Scalable
    Eventually Optimal Multi-Agent Pathfinding", 2023, and hindrance from Okumura and Nagai,
    "Lightweight and Effective Preference Construction in PIBT", 2025.

A tick is `begin`, any calls of `force`, `move_all`, and `end`.
"""

from libc.stdlib cimport free, qsort

from ..base.array cimport reserve
from ..map.crossings cimport Sides, find_sides
from ..map.edges cimport Edges, next_edge
from .distances cimport no_way
from .graph cimport NOBODY, NOWHERE, list_steps, weight_between, weight_of, weight_of_waiting
from .random cimport random_below, random_bits

cdef enum:
    LONGEST_CHAIN = 512  # of pushes, so that the recursion fits on any thread's stack
    LONGEST_CORRIDOR = 4096  # that the swap rule follows, as one-way steps can lead in circles
    FEW_CHOICES = 32  # more than this, at a hub of links, rule out methods that take n^2 time
    CARELESS_ODDS = 8  # a unit is careless at one push in this many
    DEAR_DETOUR = 8  # a loss of this many steps lowers a rank by one
    RANDOM_BITS = 24  # of a tie-break; the hindrance is above them


# The ranks of choices. They are coarse, because PIBT needs ties: chance breaks them, and without
# it a few units can repeat the same moves for ever.
cdef enum:
    RESTING  # at the goal, or with no way there
    BEST_STEP
    GOOD_STEP  # it loses less than waiting does
    WAITING
    STEP_BACK  # or more than this, if it is much dearer than most


cdef class Pibt(Owner):
    def __cinit__(self, Distances distances not None, uint64_t seed):
        distances.require_all()
        self.distances, self.graph, self.random = distances, &distances.graph, seed
        self.occupants = <Unit*>self.zeros(distances.terrain.size, sizeof(Unit))
        self.claimants = <Unit*>self.zeros(distances.terrain.size, sizeof(Unit))

    def __dealloc__(self):
        free(self.choices)

    cdef int begin(
        self, const Unit* order, Py_ssize_t count, const Cell* now, Cell* next
    ) except -1 nogil:
        """Start a tick for the units in `order`, the highest priority first."""
        cdef Py_ssize_t i, room = (LONGEST_CHAIN + 1) * (self.graph.map.rules.count + 1)
        room += self.graph.map.rules.count + self.graph.map.links.count
        reserve(&self.choices, &self.choice_capacity, room, sizeof(Choice))
        self.order, self.count, self.now, self.next = order, count, now, next
        for i in range(count):
            self.occupants[now[order[i]]], next[order[i]] = order[i] + 1, NOWHERE
        return 0

    cdef bint force(self, Unit unit, Cell cell) noexcept nogil:
        """Choose for a unit: its own cell, or one a step away. False if that would collide."""
        if self.collides(unit, cell):
            return False
        self.next[unit], self.claimants[cell] = cell, unit + 1
        return True

    cdef bint move_all(self) except -1 nogil:
        """Let all the other units choose. This fails only if one cannot make way for `force`."""
        cdef Py_ssize_t i
        for i in range(self.count):
            if self.next[self.order[i]] == NOWHERE:
                if not self.move(self.order[i], self.choices, 0):
                    return False
        return True

    cdef void end(self) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.count):
            self.occupants[self.now[self.order[i]]] = 0
            if self.next[self.order[i]] != NOWHERE:
                self.claimants[self.next[self.order[i]]] = 0

    cdef bint move(self, Unit unit, Choice* choices, int depth) except -1 nogil:
        """Claim the best cell that the unit can get. False if it was pushed, but has to stay."""
        cdef Cell here = self.now[unit]
        if self.distances.goals[unit] == here and self.force(unit, here):
            return True
        # Now and then a pushed unit is careless, and leaves more to chance. That ends repetition.
        cdef bint careless = depth > 0 and random_below(&self.random, CARELESS_ODDS) == 0
        if not careless and self.follow_route(unit, choices, depth):
            return True

        self.distances.prepare(unit, here)
        cdef Py_ssize_t count = self.rank_choices(unit, choices, careless), i
        cdef Unit partner = self.swap_partner(unit, choices, count)
        if partner != NOBODY:
            prefer_backing_away(choices, count, here)
        for i in range(count):
            if self.try_cell(unit, choices[i].cell, choices + count, depth):
                if partner != NOBODY and i == 0 and self.next[partner] == NOWHERE:
                    self.pull(partner, here)
                return True
        self.next[unit], self.claimants[here] = here, unit + 1
        return False

    cdef inline bint try_cell(self, Unit unit, Cell cell, Choice* room, int depth) except -1 nogil:
        """Claim a cell, and push whoever is there. If that one has to stay, it takes the claim."""
        cdef Unit other = unit_at(self.occupants, cell)
        if other == NOBODY or other == unit or self.next[other] != NOWHERE:
            return self.force(unit, cell)
        if depth == LONGEST_CHAIN:
            return False
        return self.force(unit, cell) and self.move(other, room, depth + 1)

    cdef inline bint follow_route(self, Unit unit, Choice* room, int depth) except -1 nogil:
        """A short cut for a unit that has a route: its next cell is a best choice, so try that
        before working out any distances. In a corridor, the swap rule may have to come first."""
        cdef Cell here = self.now[unit], way
        cdef Cell ahead = self.distances.next_on_route(unit, here)
        if ahead == NOWHERE or self.ways_on(here, ahead, &way) < 2:
            return False
        return self.try_cell(unit, ahead, room, depth)

    cdef inline bint collides(self, Unit unit, Cell cell) noexcept nogil:
        """Whether going to a cell would share it, swap with a unit or cross one's path."""
        cdef Cell here = self.now[unit]
        if unit_at(self.claimants, cell) != NOBODY:
            return True
        if cell == here:
            return False
        if self.steps_between(cell, here):
            return True
        cdef Sides sides
        cdef Cell a, b
        for i in range(find_sides(self.graph.map, here, cell, &sides)):
            a, b = sides.pairs[i][0], sides.pairs[i][1]
            if self.steps_between(a, b) or self.steps_between(b, a):
                return True
        return False

    cdef inline bint steps_between(self, Cell a, Cell b) noexcept nogil:
        """Whether some unit has chosen to go from a to b."""
        return self.occupants[a] and self.occupants[a] == self.claimants[b]

    # The order of a unit's choices.

    cdef Py_ssize_t rank_choices(self, Unit unit, Choice* choices, bint careless) noexcept nogil:
        """List the cells in which the unit may be next, the best first. Returns how many."""
        cdef Cell here = self.now[unit]
        cdef int64_t left = self.distances.to_goal(unit, here), distance, weight
        cdef int64_t best = 2 * no_way(), best_weight = 0
        cdef Py_ssize_t count = 0, i
        cdef Edges steps
        list_steps(&steps, self.graph, here)
        while next_edge(&steps):
            distance = self.distances.to_goal(unit, steps.neighbor)
            if distance == no_way() and left < no_way():
                continue  # a one-way step, after which it could never arrive
            weight = weight_of(self.graph, &steps)
            choices[count] = Choice(weight + distance, 0, steps.neighbor)  # ranked below
            count += 1
            if weight + distance < best:
                best, best_weight = weight + distance, weight

        for i in range(count):
            choices[i].rank = rank_of(self.graph, choices[i].rank - best, best_weight)
            if left == 0 or (careless and choices[i].rank != BEST_STEP):
                choices[i].rank = max(choices[i].rank, STEP_BACK)
        choices[count] = Choice(WAITING if 0 < left < no_way() else RESTING, 0, here)
        count += 1
        for i in range(count):
            choices[i].tie_break = random_bits(&self.random) >> (32 - RANDOM_BITS)
        if not careless and count <= FEW_CHOICES:
            self.add_hindrance(unit, choices, count - 1)
        sort_choices(choices, count)
        return count

    cdef inline void add_hindrance(self, Unit unit, Choice* steps, Py_ssize_t count) noexcept nogil:
        """Count against each step the units beside this one that would find it still in their
        way. This makes a pushed unit step aside, and not run on ahead of its pusher."""
        cdef Cell here = self.now[unit]
        cdef int64_t before, gain
        cdef Py_ssize_t i, j
        cdef Unit other
        for i in range(count):
            other = unit_at(self.occupants, steps[i].cell)
            if other == NOBODY or self.distances.goals[other] == steps[i].cell:
                continue
            before = self.distances.to_goal(other, here)
            if before >= self.distances.to_goal(other, steps[i].cell):
                continue  # it is not coming this way
            for j in range(count):
                gain = before - self.distances.to_goal(other, steps[j].cell)
                if j != i and gains_in_full(self.graph, here, steps[j].cell, gain):
                    steps[j].tie_break += 1 << RANDOM_BITS

    cdef inline bint wants_step(self, Unit unit, Cell a, Cell b) noexcept nogil:
        """Whether a best way from a to the unit's goal begins with the step to b."""
        cdef int64_t before = self.distances.to_goal(unit, a)
        return gains_in_full(self.graph, a, b, before - self.distances.to_goal(unit, b))

    # The swap rule. Pushing never changes the order of two units in a corridor. If they have to
    # pass, one backs away to a junction and pulls the other after it, and there they can.

    cdef Unit swap_partner(
        self, Unit unit, const Choice* choices, Py_ssize_t count
    ) except -2 nogil:
        """The unit that this one should back away from and pull along, or NOBODY."""
        cdef Cell here = self.now[unit], wanted = choices[0].cell
        cdef Cell way
        if wanted == here or self.ways_on(here, wanted, &way) > 1:
            return NOBODY
        cdef Unit other = unit_at(self.occupants, wanted)
        if other != NOBODY and self.next[other] == NOWHERE:
            self.distances.prepare(other, wanted)
            if self.must_swap(unit, other, here, wanted) and self.has_room_to_swap(wanted, here):
                return other

        # At the junction, let the other go first, if it would only have to pass again inside.
        cdef Py_ssize_t i
        for i in range(1, count):
            other = unit_at(self.occupants, choices[i].cell)
            if other == NOBODY or other == unit:
                continue
            self.distances.prepare(other, choices[i].cell)
            if self.must_swap(other, unit, here, wanted) and self.has_room_to_swap(wanted, here):
                return other
        return NOBODY

    cdef void pull(self, Unit unit, Cell cell) noexcept nogil:
        """Bring a unit into the cell that its partner leaves, if it can go there and on."""
        cdef bint has_way = self.distances.to_goal(unit, self.now[unit]) < no_way()
        if has_way and self.distances.to_goal(unit, cell) == no_way():
            return
        if weight_between(self.graph, self.now[unit], cell):
            self.force(unit, cell)

    cdef bint must_swap(self, Unit pusher, Unit pushed, Cell behind, Cell ahead) noexcept nogil:
        """Imagine one unit pushing another down a corridor. They must swap if there is nowhere
        to step aside before its end or the pusher's goal, and the other wants to come back."""
        cdef const Cell* goals = self.distances.goals
        cdef Cell way = NOWHERE
        cdef bint wants_on = self.wants_step(pusher, behind, ahead)
        cdef bint passes_its_goal = behind == goals[pushed]
        cdef int ways
        while wants_on:
            ways = self.ways_on(behind, ahead, &way)
            if ways > 1:
                return False
            if ways == 0:
                break
            behind, ahead = ahead, way
            wants_on = self.wants_far_step(pusher, behind, ahead)
            passes_its_goal |= behind == goals[pushed]
        if not wants_on and behind != goals[pusher]:
            return False
        if passes_its_goal or self.distances.to_goal_from_afar(pushed, ahead) == no_way():
            return True
        return self.wants_far_step(pushed, ahead, behind)

    cdef inline bint wants_far_step(self, Unit unit, Cell a, Cell b) noexcept nogil:
        cdef int64_t before = self.distances.to_goal_from_afar(unit, a)
        return gains_in_full(self.graph, a, b, before - self.distances.to_goal_from_afar(unit, b))

    cdef bint has_room_to_swap(self, Cell behind, Cell ahead) noexcept nogil:
        """Whether the corridor that leads from `behind` through `ahead` comes to a junction."""
        cdef Cell first = behind, way = NOWHERE
        cdef int ways
        for _ in range(LONGEST_CORRIDOR):
            ways = self.ways_on(behind, ahead, &way)
            if ways != 1 or way == first:
                return ways > 1
            behind, ahead = ahead, way
        return False

    cdef int ways_on(self, Cell behind, Cell ahead, Cell* way) noexcept nogil:
        """Count the ways on from `ahead`, up to 2. If there is just one, it is put in `way`."""
        cdef int ways = 0
        cdef Edges steps
        list_steps(&steps, self.graph, ahead)
        while ways < 2 and next_edge(&steps):
            if steps.neighbor != behind and not self.is_filled_dead_end(steps.neighbor):
                ways, way[0] = ways + 1, steps.neighbor
        return ways

    cdef inline bint is_filled_dead_end(self, Cell cell) noexcept nogil:
        """Whether a cell has one way out and a unit at rest in it, so that it is no use."""
        cdef Unit unit = unit_at(self.occupants, cell)
        if unit == NOBODY or self.distances.goals[unit] != cell:
            return False
        cdef Edges steps
        list_steps(&steps, self.graph, cell)
        return not (next_edge(&steps) and next_edge(&steps))


cdef inline bint gains_in_full(const Graph* graph, Cell a, Cell b, int64_t gain) noexcept nogil:
    """Whether a step that gets this much nearer to a goal wastes none of its weight."""
    return gain > 0 and (not graph.scale or gain >= weight_between(graph, a, b))


cdef inline int64_t rank_of(const Graph* graph, int64_t loss, int64_t best_weight) noexcept nogil:
    """The rank of a step that makes the unit's way heavier by `loss`. Waiting counts as losing
    the weight of the best step."""
    if loss <= best_weight:
        return BEST_STEP if loss == 0 else GOOD_STEP if loss < best_weight else WAITING
    return STEP_BACK + loss // (DEAR_DETOUR * max(best_weight, weight_of_waiting(graph)))


cdef inline void prefer_backing_away(Choice* choices, Py_ssize_t count, Cell here) noexcept nogil:
    """Turn the order round for a swap: steps back, other steps, waiting, and last the best step."""
    cdef Py_ssize_t i
    for i in range(1, count):
        choices[i].rank = 2 if choices[i].cell == here else 0 if choices[i].rank >= STEP_BACK else 1
    choices[0].rank = 3
    sort_choices(choices, count)


cdef inline void sort_choices(Choice* choices, Py_ssize_t count) noexcept nogil:
    if count > FEW_CHOICES:
        qsort(choices, count, sizeof(Choice), compare)
        return
    cdef Choice choice
    cdef Py_ssize_t i, hole
    for i in range(1, count):
        choice, hole = choices[i], i
        while hole and is_better(&choice, &choices[hole - 1]):
            choices[hole] = choices[hole - 1]
            hole -= 1
        choices[hole] = choice


cdef inline bint is_better(const Choice* a, const Choice* b) noexcept nogil:
    return a.rank < b.rank + (a.tie_break < b.tie_break)


cdef int compare(const void* a, const void* b) noexcept nogil:
    return is_better(<Choice*>b, <Choice*>a) - is_better(<Choice*>a, <Choice*>b)
