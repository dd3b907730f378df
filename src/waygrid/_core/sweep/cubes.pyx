"""Works out a flyer's field, or its long route over rough costs, by sweeps over cubes of voxels.

It is the method of sweep.pyx in three dimensions. A queue holds the cubes, by the least cost that
each has been offered, plus the heuristic. A visit copies a cube and its halo out of the map
(cube_copy.pxd), relaxes its planes in all six directions until nothing changes (cube_planes.pxd),
writes it back, and queues each neighbour that it can now lower. In a field, each voxel ends with
the least sum of step costs, to the last bit.

Planes know nothing of links and blocks. So they take no step from a voxel that is near one, and the
visit relaxes the edges of that voxel one by one.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from ..base.array cimport raise_out_of_memory
from ..base.bits cimport lowest_bit, smaller
from ..base.hand_over cimport Budget, budget_for_cubes, is_spent
from ..base.owner cimport Pooled
from ..frontier.frontier cimport HEAP, Frontier, clear, is_empty, peek, pop, push
from ..frontier.heap cimport entry_for, priority_of
from ..heuristic.distance cimport distance_between
from ..map.cell_set cimport Cells, Cover
from ..map.edges cimport Edges, cost_of, list_edges, next_edge
from ..map.lattice cimport Bounds, Nearby, Point, extent_of, next_nearby, point_of
from ..map.layers cimport has_regular_layers
from ..map.map cimport Box, Map, has_passages, is_uniform
from ..map.move_tables cimport FLYING
from ..map.neighborhoods cimport require_neighborhoods
from ..map.terrain cimport Terrain
from ..map.view cimport View, is_open, leads_on
from ..relax.rounding cimport BELOW_ANY_TIE
from ..search.query cimport Query, Starts, starting_cost
from .costs cimport block_of, least_cost_in
from .cube_copy cimport CubeCopy, blank, copy_in, copy_out
from .cube_planes cimport (
    DIRECTIONS, SIDE, Arrays, Axes, Changes, Kernel, Lengths, axes_of, best_offer, inner_of,
    outer_of, place_of, read_lengths, sweep_along,
)
from .store cimport CostStore

from ..heuristic.links import has_short_cuts
from .sweep import Progress

cdef enum:
    INSIDE = 1 << DIRECTIONS  # in a set of those: a cost has fallen at a source, or by a link
    IN_CUBE = ((1 << SIDE) - 1) << 1  # in a set of planes, whose first is that of the halo

cdef enum:  # in the time to relax one plane
    PLANES_PER_VISIT = 24  # to copy a cube in and out
    PLANES_PER_IRREGULAR_VOXEL = 8


cdef struct CubeState:
    double key  # while it is queued
    uint8_t directions  # those in which it has been offered lower costs; 0 if it is not queued


@cython.internal
cdef class CubeMemory(Pooled):
    cdef CubeState* cubes
    cdef Point count  # of cubes, along each axis
    cdef CubeCopy copy

    def __cinit__(self, Terrain terrain):
        cdef Point size = extent_of(&terrain.map)
        self.count = Point(cubes_in(size.x), cubes_in(size.y), cubes_in(size.z))
        self.cubes = <CubeState*>self.zeros(
            self.count.x * self.count.y * self.count.z, sizeof(CubeState)
        )
        blank(&self.copy)


@cython.final
@cython.no_gc_clear
cdef class CubeSweep(CostStore):
    """For a map whose corner rule is "never" or "always"."""

    cdef CubeMemory own
    cdef const Cells* goals
    cdef double scale  # the least that a unit of distance can cost
    cdef Lengths lengths[3]  # by the axis across the planes
    cdef double least  # of the starting costs
    cdef Budget budget
    cdef long long work_done  # in planes relaxed
    cdef Bounds cube  # the one that is being visited

    def __cinit__(self, Terrain terrain not None, Query query not None):
        cdef const Map* map = &terrain.map
        if map.rules.motion != FLYING or (map.rules.sides_needed == 1 and map.rules.count > 6):
            raise ValueError("planes do not know the steps of this rule")
        if has_passages(map):
            require_neighborhoods(terrain)
        self.own, self.goals = terrain.borrow(CubeMemory), &query.goals.cells
        self.budget = budget_for_cubes(terrain.size, is_uniform(map) and query.overlay is None)
        self.scale = 0 if has_short_cuts(terrain) else map.cost_range.cheapest
        read_lengths(map, self.lengths)
        clear(&self.memory.frontier, HEAP)
        cdef Starts starts
        cdef Py_ssize_t i
        query.read_starts(terrain, &starts)
        self.least = starts.least
        for i in range(starts.count):
            if is_open(self.field.view, starts.cells[i]):
                lower(self, starts.cells[i], starting_cost(&starts, i))

    def work(self, long long max_visits):
        """Visit up to so many cubes, without the GIL. Returns a `Progress`."""
        self.check_idle()
        cdef Frontier* queue = &self.memory.frontier
        cdef bint is_slow = False
        self.workers = 1
        with nogil:
            while max_visits and not is_empty(queue) and not is_slow:
                max_visits -= visit_next(self)
                is_slow = is_spent(self.budget, self.work_done, self.reached)
        self.workers = 0
        if queue.out_of_memory:
            raise_out_of_memory()
        if not is_empty(queue):
            return Progress.TOO_SLOW if is_slow else Progress.UNFINISHED
        if self.own is not None:  # only now is no cube marked as queued
            self.own.give_back()
            self.own = None
        return Progress.FINISHED


cdef inline Py_ssize_t cubes_in(Py_ssize_t cells) noexcept nogil:
    return (cells + SIDE - 1) // SIDE


# The queue.

cdef inline bint visit_next(CubeSweep sweep) noexcept nogil:
    """Returns False if the queue's first entry was stale, or could not lower a goal's cost."""
    cdef Frontier* queue = &sweep.memory.frontier
    cdef Py_ssize_t index = peek(queue)
    cdef CubeState* state = &sweep.own.cubes[index]
    cdef unsigned directions = state.directions if state.key == priority_of(queue.entries[0]) else 0
    pop(queue)
    if not directions:
        return False
    state.directions = 0
    if state.key > sweep.best / BELOW_ANY_TIE:
        return False
    sweep.cube = bounds_of(sweep, index)
    visit(sweep, directions)
    if sweep.goals.count and distance_to_goals(sweep, sweep.cube) == 0:
        look_for_goals(sweep)
    return True


cdef inline Bounds bounds_of(CubeSweep sweep, Py_ssize_t index) noexcept nogil:
    cdef Point count = sweep.own.count, size = extent_of(sweep.field.view.map)
    cdef Point at = Point(index % count.x, index // count.x % count.y, index // count.x // count.y)
    return Bounds(
        at.x * SIDE, at.y * SIDE, min(at.x * SIDE + SIDE, size.x) - 1,
        min(at.y * SIDE + SIDE, size.y) - 1, at.z * SIDE, min(at.z * SIDE + SIDE, size.z) - 1,
    )


cdef double distance_to_goals(CubeSweep sweep, Bounds cube) noexcept nogil:
    cdef double least = INFINITY
    cdef const Cover* cover = &sweep.goals.cover
    cdef int i
    for i in range(cover.box_count):
        least = smaller(least, distance_between(sweep.field.view.map, cube, cover.boxes[i]))
    return least


cdef void look_for_goals(CubeSweep sweep) noexcept nogil:
    cdef Bounds cube = sweep.cube
    cdef Py_ssize_t pitch = sweep.field.view.map.rules.floor_pitch, z
    cdef Box area
    for z in range(cube.lowest, cube.highest + 1):
        area = Box(cube.left, z * pitch + cube.top, cube.right, z * pitch + cube.bottom)
        sweep.best = smaller(sweep.best, least_cost_in(&sweep.field, sweep.goals, area))


cdef inline void offer_to(CubeSweep sweep, Point at, double cost, int directions) noexcept nogil:
    """Queue the cube of a voxel that can have this cost."""
    if cost > sweep.max_cost:
        sweep.hit_max_cost = True
        return
    cdef Point count = sweep.own.count
    cdef Py_ssize_t index = (at.z // SIDE * count.y + at.y // SIDE) * count.x + at.x // SIDE
    cdef CubeState* state = &sweep.own.cubes[index]
    cdef double key = cost - sweep.least + 0.0  # the heap's priorities cannot be negative
    if sweep.goals.count:
        key += sweep.scale * distance_to_goals(sweep, bounds_of(sweep, index))
    if not state.directions or key < state.key:
        state.key = key
        push(&sweep.memory.frontier, entry_for(index, key, 0))
    state.directions |= directions


cdef void lower(CubeSweep sweep, Py_ssize_t cell, double cost) noexcept nogil:
    """Offer a cost to any voxel of the map, outside a visit's sweeps."""
    sweep.fill(block_of(&sweep.field, cell))
    if cost < sweep.field.costs[cell]:
        sweep.reached += sweep.field.costs[cell] == INFINITY
        sweep.field.costs[cell] = cost
        offer_to(sweep, point_of(sweep.field.view.map, cell), cost, INSIDE)


# One visit.

cdef void visit(CubeSweep sweep, unsigned directions) noexcept nogil:
    cdef const Map* map = sweep.field.view.map
    cdef Kernel kernel = copy_in(&sweep.own.copy, sweep, sweep.cube)
    # Each call gets its own compiled copy of the loops.
    if kernel.count == 6:
        settle(sweep, directions, Kernel(6, True, False))
    elif kernel.count == 18:
        settle(sweep, directions, Kernel(18, True, True))
    elif kernel.has_corners and kernel.pays_to_leave:
        settle(sweep, directions, Kernel(26, True, True))
    elif kernel.has_corners:
        settle(sweep, directions, Kernel(26, False, True))
    elif kernel.pays_to_leave:
        settle(sweep, directions, Kernel(26, True, False))
    else:
        settle(sweep, directions, Kernel(26, False, False))
    if has_passages(map):
        relax_irregular_voxels(sweep)


cdef inline void settle(CubeSweep sweep, unsigned directions, Kernel kernel) noexcept nogil:
    """Sweep the cube until it is stable, write it back, and make offers to its neighbours."""
    cdef CubeCopy* copy = &sweep.own.copy
    cdef Arrays arrays = Arrays(&copy.so_far[0], &copy.leave[0], &copy.enter[0], &copy.walls[0])
    cdef Kernel straight_only = Kernel(6, kernel.pays_to_leave, False)
    cdef Changes changes
    cdef int d
    for d in range(DIRECTIONS):
        changes.unswept[d] = (directions >> d & 1) << (SIDE + 1 if d & 1 else 0)
        changes.unswept[d] |= IN_CUBE if directions & INSIDE else 0
        changes.ever[d // 2] = IN_CUBE if directions & INSIDE else 0
    changes.planes = PLANES_PER_VISIT
    d = lowest_bit(directions) % DIRECTIONS
    cdef int idle = 0
    while idle < DIRECTIONS:
        idle = 0 if changes.unswept[d] else idle + 1
        if not idle and d < 2 and not changes.unswept[d] & ~IN_CUBE:
            # The planes across x are the slowest, as their voxels are not side by side. From within
            # the cube, the sweeps along y and z take every step but the straight one.
            sweep_along(arrays, 0, d & 1, sweep.lengths[0], straight_only, &changes)
        elif not idle and d < 2:
            sweep_along(arrays, 0, d & 1, sweep.lengths[0], kernel, &changes)
        elif not idle and d < 4:
            sweep_along(arrays, 1, d & 1, sweep.lengths[1], kernel, &changes)
        elif not idle:
            sweep_along(arrays, 2, d & 1, sweep.lengths[2], kernel, &changes)
        d = (d + 2) % DIRECTIONS ^ (d >= 4)  # up each axis, and then down each
    sweep.work_done += changes.planes
    if not changes.ever[0]:
        return
    copy_out(copy, sweep, sweep.cube)
    for d in range(2):
        offer_across(sweep, arrays, 0, d, kernel, changes.ever[0])
        offer_across(sweep, arrays, 1, d, kernel, changes.ever[1])
        offer_across(sweep, arrays, 2, d, kernel, changes.ever[2])


cdef inline void offer_across(
    CubeSweep sweep, Arrays arrays, int axis, bint down, Kernel kernel, unsigned changed
) noexcept nogil:
    """Queue the cubes whose voxels in one plane of the halo can be lowered."""
    if not changed >> (1 if down else SIDE) & 1:
        return
    cdef Axes axes = axes_of(axis, down)
    cdef Py_ssize_t at[3]
    cdef double least[3][SIDE + 2]  # by the third of the plane, and by lane
    cdef double best
    cdef Py_ssize_t i, j, row, part
    at[axis], at[outer_of(axis)], at[inner_of(axis)] = -1 if down else SIDE, -1, -1
    for j in range(3):
        for i in range(SIDE + 2):
            least[j][i] = INFINITY
    for j in range(SIDE + 2):
        row, part = place_of(at[0], at[1], at[2]) + j * axes.outer, (j + SIDE - 1) // SIDE
        for i in range(SIDE + 2):
            best = best_offer(arrays, row + i * axes.inner, axes, sweep.lengths[axis], kernel)
            best = best if best < arrays.cost_so_far[row + i * axes.inner] else INFINITY
            least[part][i] = smaller(least[part][i], best)
    for j in range(3):
        for i in range(2, SIDE + 1):
            least[j][1] = smaller(least[j][1], least[j][i])
        least[j][2] = least[j][SIDE + 1]
        for i in range(3):
            if least[j][i] < INFINITY:
                at[outer_of(axis)], at[inner_of(axis)] = (j - 1) * SIDE, (i - 1) * SIDE
                offer_to(sweep, voxel_at(sweep, at), least[j][i], 1 << (2 * axis + down))


cdef inline Point voxel_at(CubeSweep sweep, const Py_ssize_t* at) noexcept nogil:
    return Point(sweep.cube.left + at[0], sweep.cube.top + at[1], sweep.cube.lowest + at[2])


cdef void relax_irregular_voxels(CubeSweep sweep) noexcept nogil:
    cdef View view = sweep.field.view
    cdef Bounds cube = sweep.cube
    cdef Nearby voxels = Nearby(cube, Point(cube.left, cube.top, cube.lowest))
    cdef Py_ssize_t cell
    cdef Edges edges
    while (cell := next_nearby(view.map, &voxels)) >= 0:
        if has_regular_layers(view.map, cell) or sweep.field.costs[cell] == INFINITY:
            continue
        if leads_on(view, cell):
            list_edges(&edges, view, cell, sweep.field.backward)
            while next_edge(&edges):
                lower(sweep, edges.neighbor, sweep.field.costs[cell] + cost_of(&edges))
            sweep.work_done += PLANES_PER_IRREGULAR_VOXEL
