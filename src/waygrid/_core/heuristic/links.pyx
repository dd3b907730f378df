"""The heuristic on a map whose links may be short cuts.

With no walls but those between floors, the cheapest way from a cell goes straight to a goal on its
floor, or straight to the entrance of a short cut. So the cost that is left is the least of some
*cones*: each is the distance to an apex, plus the cost from there on. Dijkstra's algorithm finds
them, back from the goals, on a graph whose nodes are the short cuts of short_cuts.pxd.

That search gets work in proportion to the route's distance, so a short route does not wait for it.
It stops at a *horizon*, a cost that every cone it has not found is known to reach. One wide cone at
that height then stands for all of those. The result is consistent wherever the search stops, and so
is the larger of it and the distance in the stack of floors.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from ..base.array cimport raise_out_of_memory
from ..base.bits cimport larger, smaller
from ..base.memory cimport copied, uninitialized
from ..frontier.frontier cimport Frontier, release_frontier
from ..map.cell_set cimport MAX_BOXES, Cover, add_to_cover, clear_cover
from ..map.lattice cimport Bounds, Point, bounds_at, extent_of, hull, point_at, point_of, shifted
from ..map.map cimport CostRange, Map, position
from ..map.passages cimport Passage, find, find_after
from ..map.terrain cimport DerivedTable, Edit
from .distance cimport distance_between, distance_to, gap, length_across, length_of
from .floors cimport allocate_floors, count_open_cells, floor_at, recount
from .line_bounds cimport cost_to_cross
from .link_tree cimport Bundle, LinkTree, add_link, remove_link
from .short_cuts cimport FloorInfo, ShortCut, ShortCuts, find_short_cuts, floor_of

cdef enum:
    LINKS_BETWEEN_SIGNAL_CHECKS = 1 << 14
    MAX_CONES = 32  # on one floor, as the heuristic may have to try them all at each cell
    # The search for cones may measure so many distances for each cell from the start to the goal.
    WORK_PER_CELL = 64
    WORK_PER_CELL_IF_STACKED = 1  # where the stack shows that no link shortens that distance
    CELLS_TO_ANOTHER_FLOOR = 256  # are added, as the way there may be long though the goal is near
    LITTLE_WORK = 64  # is allowed in any case

# A route seldom goes where the bound is over this many times the start's.
cdef double HIGH_ENOUGH = 1.5


@cython.final
@cython.internal
cdef class LinkTable(DerivedTable):
    """An edit updates the tree and the floors' counts. The next query finds the short cuts."""

    cdef LinkTree tree
    cdef ShortCuts cuts
    cdef Frontier heap
    cdef bint is_fresh
    cdef CostRange costs  # for which the short cuts were found

    def __dealloc__(self):
        free(self.tree.bundles)
        free(self.cuts.items)
        free(self.cuts.by_floor)
        release_frontier(&self.heap)

    cdef int fill(self, const Map* map) except -1:
        """It goes by cells, so that each link takes much the same way down the tree as the last."""
        cdef const Passage* link
        cdef Py_ssize_t cell, entry, added = 0
        self.cuts.map = map
        allocate_floors(&self.cuts.floors, self, map)
        count_open_cells(&self.cuts.floors, map)
        for cell in range(map.width * map.height):
            entry = find_after(&map.links, cell, -1)
            while entry:
                link, added = &map.links.entries[entry], added + 1
                if not add_link(&self.tree, map, cell, link.other, link.cost):
                    raise_out_of_memory()
                if added % LINKS_BETWEEN_SIGNAL_CHECKS == 0:
                    PyErr_CheckSignals()
                entry = find_after(&map.links, cell, link.other)
        return 0

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef CostRange now = map.cost_range  # the first table of a terrain has updated it
        if edit.old_costs != NULL:
            if recount(&self.cuts.floors, map, edit):
                self.is_fresh = False
            if now.cheapest != self.costs.cheapest or now.dearest != self.costs.dearest:
                self.is_fresh = False
            return True
        cdef Py_ssize_t cell = edit.area.top * map.width + edit.area.left
        cdef Py_ssize_t link = find(&map.links, cell, edit.other_end)
        self.is_fresh = False
        if link:
            return add_link(&self.tree, map, cell, edit.other_end, map.links.entries[link].cost)
        remove_link(&self.tree, map, cell, edit.other_end)
        return True

    cdef DerivedTable copy_for(self, Map* map):
        cdef LinkTable twin = LinkTable()
        cdef LinkTree tree = self.tree
        twin.cuts.map = map
        allocate_floors(&twin.cuts.floors, twin, map)
        tree.pool.capacity = tree.pool.last + 1
        tree.bundles = <Bundle*>copied(tree.bundles, tree.pool.capacity, sizeof(Bundle))
        twin.tree = tree
        return twin.filled_from(self)


cdef struct Cone:
    Bounds apex
    double base  # the least that is left from there
    Cone* next  # on its floor. They are in rising order of base


cdef struct Cones:  # of one floor
    Cone* first
    Cone* last
    Py_ssize_t count  # not counting those of goals


cdef struct Bound:
    const Map* map
    const ShortCuts* cuts
    Sums columns  # NULL without line bounds
    Sums rows
    Cones* floors
    double horizon
    double dead_end  # the bound on a floor that has no goal and no way out
    Cover stacked_goals
    Py_ssize_t lowest_level  # of a goal
    Py_ssize_t highest_level
    int plain_floor  # on which the stack shows that the bound is the usual one, or -1
    Point goal  # on that floor

    # The state of the search for cones.
    Cone* cones
    Py_ssize_t cone_count
    double* costs  # by short cut: the least from its entrance to a goal, so far
    Py_ssize_t* waiting  # the short cuts that have a cost, but not yet a final one
    Py_ssize_t waiting_count
    Bounds start
    int start_floor
    double at_start  # the least of the cones there, so far
    double work  # in distances measured
    double max_work


@cython.final
@cython.internal
cdef class LinkBound:
    """The memory of one search's bound, which may be set up for one set of goals after another."""

    cdef LinkTable table
    cdef Bound bound

    def __dealloc__(self):
        free(self.bound.floors)
        free(self.bound.cones)
        free(self.bound.costs)
        free(self.bound.waiting)


cdef object new_link_bound(Terrain terrain):
    """For a map that has links. Returns None if none of them is a short cut."""
    cdef LinkTable table = fresh_table(terrain)
    cdef Py_ssize_t count = table.cuts.count, floors = table.cuts.floors.count
    if not count:
        return None
    cdef LinkBound owner = LinkBound.__new__(LinkBound)
    cdef Bound* b = &owner.bound
    owner.table, b.map, b.cuts = table, &terrain.map, &table.cuts
    b.floors = <Cones*>uninitialized(floors, sizeof(Cones))
    b.cones = <Cone*>uninitialized(count + max(floors, <Py_ssize_t>MAX_BOXES), sizeof(Cone))
    b.costs = <double*>uninitialized(count, sizeof(double))
    b.waiting = <Py_ssize_t*>uninitialized(count, sizeof(Py_ssize_t))
    return owner


def has_short_cuts(Terrain terrain not None):
    """Whether any link is cheaper than the distance between its ends."""
    return terrain.map.links.count > 0 and fresh_table(terrain).cuts.count > 0


def least_through_links(Terrain terrain not None, Py_ssize_t start, Py_ssize_t goal):
    """No route that takes a link costs less. It is 0 where that would be hard to tell.

    Such a route walks to its first link, and from its last. It has no loop, so it does not come
    back by the stair by which it left, which the heuristic has to allow for.
    """
    cdef const Map* map = &terrain.map
    terrain.check(start)
    terrain.check(goal)
    if not map.links.count:
        return INFINITY
    cdef const ShortCuts* cuts = &fresh_table(terrain).cuts
    cdef Bounds first = bounds_at(point_of(map, start)), last = bounds_at(point_of(map, goal))
    cdef int floor = floor_of(cuts, first.left, first.top)
    cdef const FloorInfo* info = &cuts.by_floor[floor]
    if cuts.count < map.links.count or floor != floor_of(cuts, last.left, last.top):
        return 0
    cdef double least = INFINITY, walk, between, cost, cheapest = map.cost_range.cheapest
    cdef const ShortCut* out
    cdef const ShortCut* back
    for out in cuts.items[: cuts.count]:
        if out.from_floor != floor:
            continue
        cost = 2 * cuts.rise * (cuts.by_floor[out.to_floor].level != info.level)
        cost += distance_between(map, first, out.entrance) * cheapest
        if cost + distance_between(map, out.entrance, last) * cuts.stack_scale >= least:
            continue
        for back in (cuts.items + info.first_arrival)[: info.arrival_count]:
            if between := distance_between(map, out.entrance, back.exit):
                walk = distance_between(map, back.exit, last) * cheapest
                least = smaller(least, cost + between * cuts.stack_scale + walk)
    return least


cdef LinkTable fresh_table(Terrain terrain):
    cdef LinkTable table = terrain.tables.get(LinkTable)
    if table is None:
        table = LinkTable()
        table.fill(&terrain.map)
        terrain.tables[LinkTable] = table
    if not table.is_fresh:  # only an edit does that, so no other search can be reading it now
        find_short_cuts(&table.cuts, &table.tree, &table.heap)
        table.is_fresh, table.costs = True, terrain.map.cost_range
    return table


cdef double link_bound(PyObject* owner, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """No way from a cell to a goal costs less."""
    cdef const Bound* b = &(<LinkBound>owner).bound
    cdef int floor = floor_at(&b.cuts.floors, x, y)
    if floor == b.plain_floor:
        x, y = llabs(x - b.goal.x), llabs(y - b.goal.y)
        return length_of(&b.map.lengths, x, y) * b.map.cost_range.cheapest
    cdef const FloorInfo* info = &b.cuts.by_floor[floor]
    cdef Bounds here = bounds_at(point_at(&b.map.rules, x, y))
    cdef double in_stack = cost_in_stack(b, info, here)
    cdef double least = least_of_cones(b, floor, here, in_stack)
    if info.departure_count:
        if least > larger(b.horizon, in_stack):
            least = smaller(least, b.horizon + cost_between(b, here, info.entrances))
    elif b.floors[floor].first == NULL:
        least = b.dead_end
    return larger(least, in_stack)


cdef inline double least_of_cones(
    const Bound* b, int floor, Bounds here, double low_enough
) noexcept nogil:
    """It may stop at any cone that is low enough."""
    cdef const Cone* cone = b.floors[floor].first
    cdef double least = INFINITY
    while cone != NULL and least > larger(cone.base, low_enough):
        least = smaller(least, cone.base + cost_between(b, here, cone.apex))
        cone = cone.next
    return least


cdef inline double cost_in_stack(const Bound* b, const FloorInfo* info, Bounds here) noexcept nogil:
    cdef double distance = INFINITY
    cdef int i
    here = bounds_at(Point(here.left - info.origin.x, here.top - info.origin.y, here.lowest))
    for i in range(b.stacked_goals.box_count):
        distance = smaller(distance, distance_between(b.map, here, b.stacked_goals.boxes[i]))
    cdef Py_ssize_t levels = gap(info.level, b.lowest_level, b.highest_level, 0)
    return distance * b.cuts.stack_scale + levels * b.cuts.rise


cdef inline double cost_between(const Bound* b, Bounds start, Bounds end) noexcept nogil:
    """The least that it costs to walk from one box to another."""
    cdef double cost = distance_between(b.map, start, end) * b.map.cost_range.cheapest
    if b.columns.rising == NULL:
        return cost
    cdef double horizontal = cost_across(b.columns, start.left, start.right, end.left, end.right)
    cdef double vertical = cost_across(b.rows, start.top, start.bottom, end.top, end.bottom)
    return larger(cost, length_of(&b.map.lengths, horizontal, vertical))


cdef inline double cost_across(
    Sums sums, Py_ssize_t first, Py_ssize_t last, Py_ssize_t low, Py_ssize_t high
) noexcept nogil:
    """From the line of one range that is nearest to another range."""
    return cost_to_cross(sums, min(max(low, first), last), low, high)


cdef void set_up_link_bound(
    PyObject* owner, const Cells* goals, Py_ssize_t start, const Sums* columns, const Sums* rows
) noexcept nogil:
    """Find the cones for some goals. `columns` is NULL if line bounds are not to be used."""
    cdef Bound* b = &(<LinkBound>owner).bound
    cdef Point extent = extent_of(b.map)
    cdef Py_ssize_t i, x, y
    cdef double base = 0
    b.columns = b.rows = Sums(NULL, NULL)
    if columns != NULL:
        b.columns, b.rows = columns[0], rows[0]
    b.horizon, b.cone_count, b.waiting_count = INFINITY, 0, 0
    memset(b.floors, 0, b.cuts.floors.count * sizeof(Cones))
    add_goals(b, goals)
    b.plain_floor, b.goal = -1, Point(b.cones.apex.left, b.cones.apex.top, 0)
    if goals.count == 1 and columns == NULL and b.map.lengths.octile:
        if b.cuts.stack_scale == b.map.cost_range.cheapest:
            b.plain_floor = floor_of(b.cuts, b.goal.x, b.goal.y)

    x, y = position(b.map, start)
    b.start, b.start_floor = bounds_at(point_at(&b.map.rules, x, y)), floor_at(&b.cuts.floors, x, y)
    b.at_start = least_of_cones(b, b.start_floor, b.start, 0)
    b.work, b.max_work = 0, work_for(b, distance_to(b.map, &goals.cover, x, y), goals.count)
    for i in range(b.cuts.count):
        b.costs[i] = INFINITY
    for i in range(b.cone_count):
        relax_arrivals(b, &b.cones[i])
    while b.waiting_count:
        base = settle_next(b)

    # Infinity would be true, but a frontier needs finite priorities.
    cdef double far = length_across(b.map, extent.x, extent.y, extent.z) * b.map.cost_range.dearest
    b.horizon = smaller(b.horizon, base + far)
    b.dead_end = b.horizon + far


cdef inline double work_for(const Bound* b, double distance, Py_ssize_t goal_count) noexcept nogil:
    cdef double cells = distance / b.map.lengths.shortest + (goal_count - 1)
    if b.at_start == INFINITY:
        return WORK_PER_CELL * (cells + CELLS_TO_ANOTHER_FLOOR)
    if b.at_start <= cost_in_stack(b, &b.cuts.by_floor[b.start_floor], b.start):
        return WORK_PER_CELL_IF_STACKED * cells
    return WORK_PER_CELL * cells


cdef inline void add_goals(Bound* b, const Cells* goals) noexcept nogil:
    """Give each goal a cone or, if they are many, all those of a floor one wide cone."""
    cdef const FloorInfo* info
    cdef Cone* cone
    cdef Point at
    cdef Py_ssize_t i
    cdef int floor
    clear_cover(&b.stacked_goals)
    for i in range(goals.count):
        at = point_of(b.map, goals.sorted[i])
        floor = floor_of(b.cuts, at.x, at.y)
        cone, info = b.floors[floor].first, &b.cuts.by_floor[floor]
        if cone != NULL and goals.count > MAX_BOXES:
            cone.apex = hull(cone.apex, bounds_at(at))
        else:
            add_cone(b, floor, bounds_at(at), 0)
        add_to_cover(&b.stacked_goals, shifted(at, -info.origin.x, -info.origin.y, 0))
        b.lowest_level = min(b.lowest_level, info.level) if i else info.level
        b.highest_level = max(b.highest_level, info.level) if i else info.level


cdef inline Cone* add_cone(Bound* b, int floor, Bounds apex, double base) noexcept nogil:
    cdef Cones* cones = &b.floors[floor]
    cdef Cone* cone = &b.cones[b.cone_count]
    cone[0] = Cone(apex, base, NULL)
    b.cone_count += 1
    if cones.first == NULL:
        cones.first = cone
    else:
        cones.last.next = cone
    cones.last = cone
    return cone


cdef inline bint is_worth_finding(const Bound* b, double base, double work) noexcept nogil:
    """Whether to do so much more work for cones that are at least this high."""
    if base >= b.horizon:
        return False
    work += b.work
    return work <= LITTLE_WORK or (work <= b.max_work and base <= HIGH_ENOUGH * b.at_start)


cdef inline void relax_arrivals(Bound* b, const Cone* cone) noexcept nogil:
    """Offer a new cone to the short cuts that lead to its floor, or else lower the horizon."""
    cdef const FloorInfo* info = &b.cuts.by_floor[floor_of(b.cuts, cone.apex.left, cone.apex.top)]
    cdef const ShortCut* cut
    cdef Py_ssize_t i
    if not info.arrival_count:
        return
    cdef double cost = cone.base + info.least_cost + cost_between(b, info.exits, cone.apex)
    if not is_worth_finding(b, cost, info.arrival_count):
        b.horizon = smaller(cost, b.horizon)
        return
    b.work += info.arrival_count
    for i in range(info.first_arrival, info.first_arrival + info.arrival_count):
        cut = &b.cuts.items[i]
        if b.costs[i] <= cone.base:
            continue
        cost = cone.base + cut.cost + cost_between(b, cut.exit, cone.apex)
        if cost < smaller(b.costs[i], b.horizon):
            if b.costs[i] == INFINITY:
                b.waiting[b.waiting_count] = i
                b.waiting_count += 1
            b.costs[i] = cost


cdef inline double settle_next(Bound* b) noexcept nogil:
    """Give the cheapest short cut that waits its cone, or end the search. Returns its cost."""
    cdef Py_ssize_t index = take_cheapest(b)
    cdef const ShortCut* cut = &b.cuts.items[index]
    cdef Cones* cones = &b.floors[cut.from_floor]
    cdef double cost = b.costs[index]
    b.work += cones.count + b.waiting_count // 4  # a comparison is quicker than a distance
    if cones.count == MAX_CONES or not is_worth_finding(b, cost, 0):
        b.horizon, b.waiting_count = smaller(cost, b.horizon), 0
        return cost
    # A cone whose tip is not below the others lies above them everywhere, and is not needed.
    cdef Bounds apex = cut.entrance
    if apex.left == apex.right and apex.top == apex.bottom and apex.lowest == apex.highest:
        if least_of_cones(b, cut.from_floor, apex, cost) <= cost:
            return cost
    cones.count += 1
    if cut.from_floor == b.start_floor:
        b.at_start = smaller(b.at_start, cost + cost_between(b, b.start, apex))
    relax_arrivals(b, add_cone(b, cut.from_floor, apex, cost))
    return cost


cdef inline Py_ssize_t take_cheapest(Bound* b) noexcept nogil:
    """The graph is dense, so a scan is quicker than a heap."""
    cdef Py_ssize_t best = 0, i
    cdef double least = INFINITY, cost
    for i in range(b.waiting_count):
        cost = b.costs[b.waiting[i]]
        best, least = i if cost < least else best, smaller(cost, least)
    cdef Py_ssize_t index = b.waiting[best]
    b.waiting_count -= 1
    b.waiting[best] = b.waiting[b.waiting_count]
    return index
