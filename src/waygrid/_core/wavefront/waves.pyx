"""Finds a route with the waves of wave.pxd: one that is aimed at the goal, or one from each end.

Among scattered walls a route is nearly straight, so the heuristic saves most of the work. In a maze
it says little. Two plain waves then do better, as each need go only part of the way, and the one
with fewer cells waiting can take the larger part (Pohl, "Bi-directional Search", 1971).

A wave keeps no parents. The path is read off the costs, by the steps that are tight.
"""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport llround
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from ..base.hand_over cimport Budget, budget_for_waves, is_spent, no_budget
from ..base.owner cimport Pooled
from ..heuristic.links cimport new_link_bound, set_up_link_bound
from ..map.cell_set cimport Cells
from ..map.lattice cimport point_of
from ..map.map cimport NEAR_PASSAGE, OPEN_NEIGHBORS, XY, Map, position
from ..map.passages cimport Passages
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, neighborhood_in
from ..search.query cimport Query
from ..search.result cimport FOUND, LIMIT, RUNNING, UNREACHABLE
from .links cimport across_tight_link, follow_links
from .route cimport GIVEN_UP, OUT_OF_MEMORY, TracedPath, Wavefront
from .successors cimport (
    AT_SOURCE,
    DIRECTIONS,
    NO_TIES,
    STEP_HEADINGS,
    Successors,
    class_of,
    row_for,
    successors_for,
)
from .wave cimport (
    ONE_STEP,
    ORIGIN,
    Aim,
    Wave,
    add_source,
    begin_wave,
    estimate,
    expand_batch,
    is_reached,
    next_round,
    release_wave,
    set_lengths,
)

cdef enum:
    ROUNDS_PER_TURN = 16  # after so many, two waves look whether they have met
    CELLS_PER_CLEARED = 8  # if more were reached, it is quicker to clear all than to find them


@cython.final
@cython.internal
cdef class Side(Pooled):
    """A wave from one end of a route. Its costs are all 0 between uses."""

    cdef Wave wave
    cdef const Successors* successors
    cdef const Passages* links  # in the direction in which the wave goes
    cdef int64_t* costs
    cdef Py_ssize_t size
    cdef int64_t lengths[STEP_HEADINGS]
    cdef int64_t settled  # each cell whose cost plus any heuristic is below this has been expanded
    cdef Py_ssize_t reached_before_turn  # how many cells it had when its last turn began

    def __cinit__(self, Terrain terrain):
        cdef const Map* map = &terrain.map
        cdef int64_t diagonal = ONE_STEP
        if map.rules.count == 8:  # pruning needs it to be strictly between one step and two
            diagonal = llround(map.lengths.exact[DIRECTIONS - 1] * ONE_STEP)
            diagonal = min(max(diagonal, ONE_STEP + 1), 2 * ONE_STEP - 1)
        set_lengths(&self.lengths[0], ONE_STEP, diagonal)
        self.successors, self.size = successors_for(&map.rules, NO_TIES), terrain.size
        self.costs = <int64_t*>self.zeros(self.size, sizeof(int64_t))
        self.wave.reached_cells = <uint32_t*>self.empty(self.size + 1, sizeof(uint32_t))

    def __dealloc__(self):
        release_wave(&self.wave)

    cdef int put_away(self) except -1:
        cdef int64_t* costs = self.costs
        cdef uint32_t cell
        if self.wave.reached > self.size // CELLS_PER_CLEARED:
            memset(costs, 0, self.size * sizeof(int64_t))
        else:
            for cell in self.wave.reached_cells[: self.wave.reached]:
                costs[cell] = 0
        return self.give_back()

    cdef XY* descend(self, Py_ssize_t cell, XY* path, int way) noexcept nogil:
        """Write the cells from one that was reached down to a source: forwards in the path if
        `way` is 1, and backwards if it is -1. Returns the source's place.

        The steps that a source could take are all the legal ones, and they are legal both ways.
        """
        cdef const Map* map = self.wave.view.map
        cdef const Passages* links_back = &map.reversed_links if way < 0 else &map.links
        cdef const uint8_t* steps
        cdef unsigned neighbors
        cdef Py_ssize_t row, x, y, before
        cdef int heading
        x, y = position(map, cell)
        path[0] = XY(x, y)
        while self.costs[cell] != ORIGIN:
            neighbors = neighborhood_in(self.wave.view, cell)
            if neighbors & NEAR_PASSAGE:
                if (before := across_tight_link(map, links_back, self.costs, cell)) >= 0:
                    cell, path = before, path + way
                    x, y = position(map, cell)
                    path[0] = XY(x, y)
                    continue
            row = row_for(AT_SOURCE + class_of(&map.rules, x, y), neighbors & OPEN_NEIGHBORS)
            steps = &self.successors.headings[row * DIRECTIONS]
            while not self.is_tight(cell, heading := steps[0]):
                steps += 1
            cell, path = cell + self.wave.offsets[heading], path + way
            x += self.successors.dx[heading % DIRECTIONS]
            y += self.successors.dy[heading % DIRECTIONS]
            path[0] = XY(x, y)
        return path

    cdef inline bint is_tight(self, Py_ssize_t cell, int heading) noexcept nogil:
        """A* may end before a neighbour's last gain, of the size of rounding, is passed on."""
        cdef Py_ssize_t neighbor = cell + self.wave.offsets[heading]
        return self.costs[neighbor] + self.lengths[heading] <= self.costs[cell]


@cython.final
@cython.no_gc_clear
cdef class Waves(Wavefront):
    """With `from_both_ends` there may be any number of goals, and otherwise there is one."""

    cdef Side forward
    cdef Side backward  # None unless it is from both ends
    cdef Aim aim
    cdef object link_bound  # it owns what the aim points at
    cdef Budget budget
    cdef Py_ssize_t meeting  # a cell of the best path so far, which each wave has reached
    cdef int64_t best  # that path's length, from both ends

    def __cinit__(self, Terrain terrain not None, Query query not None, bint from_both_ends):
        self.set_up(terrain, query)
        cdef const Cells* goals = &query.goals.cells
        cdef uint32_t goal
        self.budget = budget_for_waves()
        # Hexagons have no jumps, so on open ground too an aimed wave is faster than the loop.
        if query.requested == "wavefront" or (terrain.map.rules.hexagons and not from_both_ends):
            self.budget = no_budget()
        self.forward = self.new_side(&terrain.map.links)
        add_source(&self.forward.wave, self.forward.costs, self.start, ORIGIN)
        if from_both_ends:
            self.backward, self.best = self.new_side(&terrain.map.reversed_links), INT64_MAX
            for goal in goals.sorted[: goals.count]:
                if is_open(self.view, goal):
                    add_source(&self.backward.wave, self.backward.costs, goal, ORIGIN)
        elif goals.count == 1:
            self.meeting = goals.sorted[0]
            self.aim_at(goals)
            self.forward.settled += estimate(&self.aim, self.start)
        else:
            raise ValueError("a wave is aimed at one goal")

    def __dealloc__(self):
        if self.forward is not None:
            self.forward.put_away()
        if self.backward is not None:
            self.backward.put_away()

    cdef int aim_at(self, const Cells* goals) except -1:
        cdef const Map* map = self.view.map
        self.aim = Aim(map, point_of(map, self.meeting), NULL, ONE_STEP / map.cost_range.cheapest)
        self.link_bound = new_link_bound(self.terrain) if map.links.count else None
        if self.link_bound is not None:
            self.aim.links = <PyObject*>self.link_bound
            set_up_link_bound(self.aim.links, goals, self.start, NULL, NULL)
        return 0

    cdef Side new_side(self, const Passages* links):
        cdef Side side = self.terrain.borrow(Side)
        begin_wave(&side.wave, self.view, side.successors)
        side.links, side.settled, side.reached_before_turn = links, ORIGIN, 0
        return side

    cdef int search(self, Py_ssize_t work) noexcept nogil:
        if self.backward is None:
            return self.search_towards_goal(self.forward, work)
        return self.search_from_both_ends(self.forward, self.backward, work)

    cdef int search_towards_goal(self, Side side, Py_ssize_t work) noexcept nogil:
        cdef Wave* wave = &side.wave
        cdef Aim aim = self.aim
        cdef Py_ssize_t until = wave.expanded + work
        cdef int64_t width = side.lengths[DIRECTIONS - 1]  # of a round. Any would be exact
        while side.costs[self.meeting] > side.settled and not wave.out_of_memory:
            if wave.expanded > until:
                return RUNNING
            if is_spent(self.budget, wave.on_open_ground, wave.expanded):
                return GIVEN_UP
            if not wave.now.count:
                if side.settled - ORIGIN > self.max_length * ONE_STEP:
                    return LIMIT
                if not next_round(wave):
                    break
            if not follow_links(wave, side.links, side.costs, side.settled + width, &aim):
                return GIVEN_UP
            expand_batch(wave, side.costs, side.lengths, side.settled + width, &aim)
            if not wave.now.count:
                side.settled += width
        if wave.out_of_memory:
            return OUT_OF_MEMORY
        self.most_steps = (side.costs[self.meeting] - ORIGIN) // ONE_STEP
        return FOUND if is_reached(side.costs[self.meeting]) else UNREACHABLE

    cdef int search_from_both_ends(self, Side a, Side b, Py_ssize_t work) noexcept nogil:
        cdef Py_ssize_t until = a.wave.expanded + b.wave.expanded + work, expanded
        cdef int64_t covered
        cdef bint is_turn_of_a
        while (expanded := a.wave.expanded + b.wave.expanded) <= until:
            if is_spent(self.budget, a.wave.on_open_ground + b.wave.on_open_ground, expanded):
                return GIVEN_UP
            is_turn_of_a = a.wave.later.count <= b.wave.later.count
            if a.links.count and b.settled == ORIGIN:  # or a goal could improve many turns later
                is_turn_of_a = False
            if not (self.take_turn(a, b) if is_turn_of_a else self.take_turn(b, a)):
                return GIVEN_UP
            if a.wave.out_of_memory or b.wave.out_of_memory:
                return OUT_OF_MEMORY
            # A cheapest path has a cell that waits in the wave that has just moved, with its true
            # cost. If the path is shorter than this, the other wave has that cell's true cost too.
            covered = (a.settled - ORIGIN) + (b.settled - ORIGIN)
            if self.best < covered or not (a.wave.later.count and b.wave.later.count):
                self.most_steps = self.best // ONE_STEP
                return UNREACHABLE if self.best == INT64_MAX else FOUND
            if covered > self.max_length * ONE_STEP:
                return LIMIT
        return RUNNING

    cdef bint take_turn(self, Side side, Side other) noexcept nogil:
        """Move one wave on, and look where it has met the other. Returns False to give up.

        Once the other has had a turn, it is too wide to be crossed in one, and the cells that wait
        are enough to look at. Until then each cell is looked at, in two turns, as a diagonal step
        may improve it after the first.
        """
        cdef Wave* wave = &side.wave
        cdef Py_ssize_t first = side.reached_before_turn, i, _round
        side.reached_before_turn = wave.reached
        for _round in range(ROUNDS_PER_TURN):
            next_round(wave)
            side.settled += ONE_STEP
            while wave.now.count:
                if not follow_links(wave, side.links, side.costs, side.settled, NULL):
                    return False
                expand_batch(wave, side.costs, side.lengths, side.settled, NULL)
        if other.settled == ORIGIN:
            for i in range(first, wave.reached):
                self.meet_at(wave.reached_cells[i])
        else:
            for i in range(wave.later.count):
                self.meet_at(wave.later.items[i].cell)
        return True

    cdef inline void meet_at(self, Py_ssize_t cell) noexcept nogil:
        cdef int64_t there = self.forward.costs[cell], back = self.backward.costs[cell], length
        if is_reached(there) and is_reached(back):
            length = (there - ORIGIN) + (back - ORIGIN)
            if length < self.best:
                self.best, self.meeting = length, cell

    cdef TracedPath trace(self, XY* room) noexcept nogil:
        cdef XY* middle = room + (self.forward.costs[self.meeting] - ORIGIN) // ONE_STEP
        cdef XY* first = self.forward.descend(self.meeting, middle, -1)
        if self.backward is None:
            return TracedPath(first, middle)
        return TracedPath(first, self.backward.descend(self.meeting, middle, 1))

    cdef Py_ssize_t reached(self) noexcept:
        cdef Py_ssize_t from_goals = 0 if self.backward is None else self.backward.wave.reached
        return self.forward.wave.reached + from_goals
