"""A crowd that runs PIBT one tick at a time, while units come and go and the map changes.

This module moves the units and notices which routes an edit has spoilt. Finding routes, and
choosing places for units that share a goal, is left to waygrid/crowd/.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove, memset

from ..base.array cimport reserve
from ..map.cell_set cimport Cells, CellSet, is_listed
from ..map.coarse_mask cimport CoarseMask, add_to_mask, may_overlap
from ..map.components cimport cells_known_apart
from ..map.map cimport Map
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view
from .claims cimport unit_at
from .distances cimport no_way
from .graph cimport NOBODY, NOWHERE, Cell, Unit, weight_between
from .guides cimport Guide, Guides
from .pibt cimport Pibt

cdef enum:
    LONG_REST = 16  # ticks. After a shorter one, a unit that is pushed off again is still stalled.
    CHECK_EVERY = 8  # ticks, since looking up a distance is likely to miss the cache
    FILTER_SIZE = 1 << 13


cdef struct Touched:  # the cells whose steps an edit may have changed
    const Cells* cells
    CoarseMask mask
    # Set at each cell's remainder. It rules out nearly all others, and stays in the fastest cache.
    uint8_t filter[FILTER_SIZE]


cdef struct Progress:
    int64_t least_distance  # from its place, that the unit has ever had
    int64_t stalled  # for how many ticks it has walked since
    int64_t rested  # for how many ticks in a row


@cython.final
cdef class LiveCrowd:
    """A unit is an index into the arrays here, which is used again once the unit is removed.

    Each unit has a goal, which others may share, and a place, which is its own: the cell where it
    will rest. `guides.goals` are the places. Calls that read the map must come between `attach`
    and `detach`, since a terrain that is held has to be copied at each edit.
    """

    cdef readonly Guides guides
    cdef Pibt pibt
    cdef Py_ssize_t cell_count
    cdef list unused
    # Units that the last tick found off their routes with no way back, as one-way steps allow.
    cdef readonly list lost
    cdef Cell* cells
    cdef Cell* next
    cdef Cell* goals
    cdef Progress* progress
    cdef Unit* order  # the units that are in the crowd, by priority
    cdef Py_ssize_t count  # of those
    cdef Py_ssize_t cell_capacity, next_capacity, goal_capacity, progress_capacity, order_capacity

    def __cinit__(self, Guides guides not None, uint64_t seed):
        if guides.count:
            raise ValueError("a crowd starts with no units")
        self.guides, self.pibt, self.unused = guides, Pibt(guides, seed), []
        self.lost = []
        self.cell_count = guides.cell_count
        self.detach()

    def __dealloc__(self):
        free(self.cells)
        free(self.next)
        free(self.goals)
        free(self.progress)
        free(self.order)

    def attach(self, Terrain terrain not None):
        self.guides.set_layer(0, terrain, 1, self.guides.graphs.scale)

    def detach(self):
        self.guides.terrains[0], self.guides.graphs.map = None, NULL

    @property
    def scale(self):
        return self.guides.graphs.scale

    def add(self, Cell cell):
        """Add a unit, with no goal, on a cell that no other has."""
        self.check_cell(cell)
        reserve(&self.cells, &self.cell_capacity, self.count + 1, sizeof(Cell))
        reserve(&self.next, &self.next_capacity, self.count + 1, sizeof(Cell))
        reserve(&self.goals, &self.goal_capacity, self.count + 1, sizeof(Cell))
        reserve(&self.progress, &self.progress_capacity, self.count + 1, sizeof(Progress))
        reserve(&self.order, &self.order_capacity, self.count + 1, sizeof(Unit))
        cdef Unit unit = self.unused.pop() if self.unused else self.guides.add_unit()
        self.cells[unit], self.goals[unit], self.order[self.count] = cell, NOWHERE, unit
        self.progress[unit] = Progress(no_way(), 0, 0)
        self.pibt.reset_mover(unit)
        self.count += 1
        return unit

    def remove(self, Unit unit):
        cdef Py_ssize_t i
        for i in range(self.count):
            if self.order[i] == unit:
                self.count -= 1
                memmove(self.order + i, self.order + i + 1, (self.count - i) * sizeof(Unit))
                self.guides.drop_route(unit, NOWHERE)
                self.unused.append(unit)
                return

    def send(self, Unit unit, Cell goal, Cell place):
        """Set a unit's goal and its place, which may be -1. It waits until it is given a route."""
        self.check_unit(unit)
        self.check_cell(goal)
        self.goals[unit], self.progress[unit] = goal, Progress(no_way(), 0, 0)
        self.guides.drop_route(unit, place)

    def cell_of(self, Unit unit):
        self.check_unit(unit)
        return self.cells[unit]

    def place_of(self, Unit unit):
        self.check_unit(unit)
        return self.guides.goals[unit]

    def all_cells(self):
        return (<char*>self.cells)[:self.guides.count * sizeof(Cell)] if self.count else b""

    def all_goals(self):
        return (<char*>self.goals)[:self.guides.count * sizeof(Cell)] if self.count else b""

    def all_places(self):
        return (<char*>self.guides.goals)[:self.guides.count * sizeof(Cell)]

    def step(self, list scripted not None, bint goals_are_shared):
        """Move the crowd by one tick, with some (unit, cell) moves forced. If those cannot be
        made, then nothing moves and this returns False."""
        self.check_attached()
        cdef bint legal = True
        self.lost = []
        self.pibt.begin(self.order, self.count, self.cells, self.next)
        try:
            for unit, cell in scripted:
                legal = legal and self.force(unit, cell)
            if legal:
                for i in range(self.count if goals_are_shared else 0):
                    self.exchange_places(self.order[i])
                legal = self.pibt.move_all()
        finally:
            self.pibt.end()
        if legal:
            for i in range(self.count):
                self.cells[self.order[i]] = self.next[self.order[i]]
                self.note_progress(self.order[i])
            self.update_priorities()
        return legal

    cdef bint force(self, Unit unit, Cell cell) except -1:
        self.check_unit(unit)
        self.guides.prepare(unit, self.cells[unit])  # so that it drags its route along
        if cell != self.cells[unit]:
            if not weight_between(self.guides.graphs, self.cells[unit], cell):
                return False
        return self.pibt.force(unit, cell)

    cdef int exchange_places(self, Unit unit) except -1:
        """A unit need not get past one that rests in its way, if they have the same goal. It takes
        that place, and the other goes on to its own. A whole line can shift like this in a tick.
        Two that meet head on exchange places too.

        The idea is from Okumura and Defago, "Solving Simultaneous Target Assignment and Path
        Planning Efficiently with Time-Independent Execution", 2022.
        """
        cdef Guides guides = self.guides
        cdef Cell here, ahead
        cdef Unit other
        cdef bint rests = True
        while rests and self.next[unit] == NOWHERE:
            here = self.cells[unit]
            ahead = guides.next_on_route(unit, here)
            other = NOBODY if ahead == NOWHERE else unit_at(self.pibt.claims.occupants, ahead)
            if other == NOBODY or self.goals[other] != self.goals[unit]:
                break
            if self.next[other] != NOWHERE or not guides.guides[other].length:
                break
            rests = guides.goals[other] == ahead
            if not rests and guides.next_on_route(other, ahead) != here:
                break
            guides.exchange(unit, other)
            self.progress[unit], self.progress[other] = self.progress[other], self.progress[unit]
            guides.prepare(unit, here)
            guides.prepare(other, ahead)
            unit = other
        return 0

    cdef int note_progress(self, Unit unit) except -1:
        cdef Progress* progress = &self.progress[unit]
        if self.guides.goals[unit] in (self.cells[unit], NOWHERE):
            progress.rested += 1
            if progress.rested == LONG_REST:
                progress.least_distance = progress.stalled = 0
            return 0
        progress.rested, progress.stalled = 0, progress.stalled + 1
        cdef int64_t distance
        if progress.stalled % CHECK_EVERY == 0:
            distance = self.guides.to_goal(unit, self.cells[unit])
            if distance < progress.least_distance:
                progress.least_distance, progress.stalled = distance, 0
            elif self.guides.is_lost(unit, self.cells[unit]):
                self.lost.append(unit)
        return 0

    def stalled_units(self, int64_t ticks):
        """The units that have walked for so many ticks and got no nearer to their places."""
        return [
            self.order[i] for i in range(self.count) if self.progress[self.order[i]].stalled > ticks
        ]

    def units_with_routes(self, list cells not None):
        """Those that stand on these cells, in the same order."""
        standing = {
            self.cells[self.order[i]]: self.order[i]
            for i in range(self.count)
            if self.guides.guides[self.order[i]].length
        }
        return [standing[cell] for cell in cells if cell in standing]

    cdef void update_priorities(self) noexcept:
        """Units at rest go to the back, so the rest are in order of how long they have walked."""
        cdef Py_ssize_t walking = 0, resting = 0, i
        cdef Unit* at_rest = self.next  # which is spare between ticks
        cdef Unit unit
        for i in range(self.count):
            unit = self.order[i]
            if self.guides.goals[unit] in (self.cells[unit], NOWHERE):
                at_rest[resting], resting = unit, resting + 1
            else:
                self.order[walking], walking = unit, walking + 1
        if resting:
            memcpy(self.order + walking, at_rest, resting * sizeof(Unit))

    def follow_edits(self, CellSet changed, double scale):
        """Bring routes and windows up to date. `changed` has every cell whose steps may have
        changed. If it is None then any may have, and there is a new `scale`.

        Returns the units whose routes are broken beyond a local repair, and those whose routes
        got heavier.
        """
        self.check_attached()
        cdef Touched touched
        cdef Py_ssize_t i
        if changed is None:
            self.guides.graphs.scale = scale
        else:
            changed.check_fits(self.guides.terrains[0])
            index_cells(&touched, self.guides.graphs.map, &changed.cells)

        broken, heavier = [], []
        cdef const Guide* guide
        for i in range(self.count):
            guide = &self.guides.guides[self.order[i]]
            if guide.length and (changed is None or is_touched(guide, &touched)):
                self.check_route(self.order[i], broken, heavier)
        return broken, heavier

    cdef int check_route(self, Unit unit, list broken, list heavier) except -1:
        cdef Guides guides = self.guides
        cdef Guide* guide = &guides.guides[unit]
        cdef bint is_whole = guides.follow_window(guide, self.cells[unit])
        cdef int64_t before = guide.distances[guide.length - 1]
        is_whole &= is_open(plain_view(guides.graphs.map), self.cells[unit])
        if not (is_whole and (guides.reprice(guide) or guides.repair(guide))):
            guides.drop_route(unit, guides.goals[unit])
            broken.append(unit)
        elif guide.distances[guide.length - 1] > before:
            heavier.append(unit)
        else:
            return 0
        self.progress[unit].least_distance = no_way()
        return 0

    def may_reach_goal(self, units):
        """Those of some units that are not known, without a search, to be cut off."""
        self.check_attached()
        cdef Cell cell, goal
        hopeful = []
        for unit in units:
            self.check_unit(unit)
            cell, goal = self.cells[unit], self.goals[unit]
            if is_open(plain_view(self.guides.graphs.map), cell):
                if is_open(plain_view(self.guides.graphs.map), goal):
                    if not cells_known_apart(self.guides.terrains[0], cell, goal):
                        hopeful.append(unit)
        return hopeful

    cdef int check_unit(self, Unit unit) except -1:
        if not 0 <= unit < self.guides.count:
            raise IndexError(f"there is no unit {unit}")
        return 0

    cdef int check_cell(self, Py_ssize_t cell) except -1:
        if not 0 <= cell < self.cell_count:
            raise IndexError(f"no cell has the index {cell}")
        return 0

    cdef int check_attached(self) except -1:
        if self.guides.terrains[0] is None:
            raise ValueError("the crowd has no terrain")
        return 0


cdef void index_cells(Touched* touched, const Map* map, const Cells* cells) noexcept:
    cdef Py_ssize_t i
    memset(touched, 0, sizeof(Touched))
    touched.cells = cells
    for i in range(cells.count):
        add_to_mask(&touched.mask, map, cells.sorted[i])
        touched.filter[cells.sorted[i] % FILTER_SIZE] = True


cdef bint is_touched(const Guide* guide, const Touched* touched) noexcept:
    if not may_overlap(&guide.mask, &touched.mask):
        return False
    cdef Py_ssize_t i
    for i in range(guide.length):
        if has_cell(touched, guide.cells[i]):
            return True
    for i in range(guide.window.size):
        if guide.window.slots[i].cell != NOWHERE and has_cell(touched, guide.window.slots[i].cell):
            return True
    return False


cdef inline bint has_cell(const Touched* touched, uint32_t cell) noexcept:
    return touched.filter[cell % FILTER_SIZE] and is_listed(touched.cells, cell)
