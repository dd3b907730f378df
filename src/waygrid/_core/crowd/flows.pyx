"""Flow fields, which steer units round a jam or a unit that will not move, or after a target.

Units that each take a best route all pass a corner by the same cell. So there is a toll where
they are or have lately waited, and Dijkstra's algorithm finds the best ways with those tolls from
all the cells round them. An army then spreads over a gap, or goes by another.

A field covers only so many cells, so its cost does not depend on the size of the map. It leads to
the cells at which the units' routes leave it, and there a unit is given a route again.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from ..base.array cimport raise_out_of_memory
from ..base.memory cimport uninitialized, zeroed
from ..graph.breadth_first cimport Flood
from ..graph.dijkstra cimport Dijkstra, dijkstra_over, expand, next_cell, relax
from ..map.view cimport is_open, plain_view
from .bodies cimport area_of, part_of
from .claims cimport unit_at
from .distances cimport graph_of, no_way
from .flow cimport Flow, release_flow, untolled_distance
from .graph cimport NOBODY, NOWHERE, TYPICAL_WEIGHT, Cell, Graph, Unit, weigh
from .guides cimport Guide, Guides
from .live cimport LiveCrowd, group_of, waits_at
from .members cimport is_slower
from .window cimport Slot, add_slot, clear_window, find_slot

cdef extern from *:
    const int64_t BARRED "((int64_t)1 << 36)"  # the toll for a unit that will not move

cdef enum:
    IN_THE_WAY = 4 * TYPICAL_WEIGHT  # for a step into a larger unit at rest, or a slower one
    # Much more than these two makes units dither.
    WAIT_TOLL = 36  # for each recent wait on a cell
    TRAFFIC_TOLL = 24  # for a walking unit on it, so that a lane which is full draws no more
    NO_PARENT = 0xFFFFFFFF


def steer_by_flow(
    LiveCrowd crowd not None,
    const Unit[::1] units not None,
    const Cell[::1] around not None,
    Py_ssize_t reach,
    bint to_those,
):
    """Make a field of the `reach` cells that are nearest to some, and give it to those of some
    units that stand in it. They have one layer, and are bound for one place or one goal. It leads
    `to_those` cells, or else along the routes of the units that have no field.

    Returns how many cells it covered.
    """
    crowd.check_attached()
    cdef Guides guides = crowd.guides
    cdef Py_ssize_t i
    for i in range(len(units)):
        guides.check_unit(units[i])
    guides.check_cells(around)
    if not len(units):
        return 0
    cdef const Graph* graph = graph_of(guides, units[0])
    cdef Flow* flow = <Flow*>zeroed(1, sizeof(Flow))
    cdef Flood region = guides.flood_from_all(graph, around, to_those, reach)
    cdef Dijkstra search = dijkstra_over(
        plain_view(graph.map), True, guides.costs, &guides.frontier
    )
    flow.users, flow.reach, flow.is_whole = 1, reach, region.head == region.tail
    flow.releases = crowd.releases
    try:
        # As in a window, no way can improve on the cost of 0 outside. A mark is now a parent.
        for i in range(region.tail):
            guides.costs[region.queue[i]], guides.marks[region.queue[i]] = INFINITY, NO_PARENT
        for i in range(len(around) if to_those else 0):
            if is_open(search.view, around[i]):
                relax(&search, around[i], 0)
        for i in range(0 if to_those else len(units)):
            add_exits(&search, guides.marks, &guides.guides[units[i]])
        clear_window(&flow.window, region.tail)
        flow.untolled = <int64_t*>uninitialized(flow.window.size, sizeof(int64_t))
        fill_flow(flow, &search, crowd, units[0])
        for i in range(len(units)):
            join(crowd, units[i], flow, to_those)
    finally:
        for i in range(region.tail):
            guides.costs[region.queue[i]] = guides.marks[region.queue[i]] = 0
        release_flow(flow)
    return region.tail


def reach_needed(LiveCrowd crowd not None, Unit unit):
    """How many cells are known to hold no way round the unit that has blocked this one.

    That is 0 unless its field shows none. It is None if no field of any size would help.
    """
    crowd.check_unit(unit)
    cdef const Flow* flow = crowd.guides.guides[unit].flow
    cdef const Slot* slot = NULL if flow == NULL else find_slot(&flow.window, crowd.ends[unit])
    if slot == NULL or slot.distance - untolled_distance(flow, slot) < BARRED:
        return 0
    if flow.is_whole:
        return None if flow.releases == crowd.releases else 0
    return flow.reach


def with_flows(LiveCrowd crowd not None, list units not None, bint outdated):
    """Those of some units that have a field that is outdated, or else one that is not."""
    found = []
    cdef const Flow* flow
    cdef Unit unit
    for unit in units:
        crowd.check_unit(unit)
        flow = crowd.guides.guides[unit].flow
        if flow != NULL and flow.is_outdated == outdated:
            found.append(unit)
    return found


cdef void add_exits(Dijkstra* search, const uint32_t* marks, const Guide* guide) noexcept:
    """The cells at which a route leaves the region, or ends in it. The route of a unit that has
    been following a field lies where that unit once was, so it is of no use."""
    cdef Py_ssize_t i
    for i in range(guide.length if guide.flow == NULL else 0):
        if marks[guide.cells[i]] and (i == 0 or not marks[guide.cells[i - 1]]):
            relax(search, guide.cells[i], guide.distances[i])


cdef int fill_flow(Flow* flow, Dijkstra* search, LiveCrowd crowd, Unit unit) except -1:
    """Dijkstra's algorithm, backwards. A cell's toll is paid by each step into it."""
    cdef Guides guides = crowd.guides
    cdef Py_ssize_t cell, i
    cdef const Slot* parent
    cdef Slot* slot
    cdef double cost
    search.weigh, search.context, search.log = weigh, graph_of(guides, unit), &guides.improved
    while (cell := next_cell(search)) >= 0:
        cost, slot = search.costs[cell], add_slot(&flow.window, cell, True)
        flow.untolled[slot - flow.window.slots] = <int64_t>cost
        if guides.marks[cell] != <uint32_t>NO_PARENT:
            slot.next, parent = guides.marks[cell], find_slot(&flow.window, guides.marks[cell])
            flow.untolled[slot - flow.window.slots] += untolled_distance(flow, parent)
            flow.untolled[slot - flow.window.slots] -= parent.distance
        slot.distance = <int64_t>cost + toll_at(crowd, unit, cell, cost > 0)

        search.costs[cell], guides.improved.count = slot.distance, 0
        expand(search, cell)
        search.costs[cell] = cost
        for i in range(guides.improved.count):
            guides.marks[guides.improved.entries[i].cell] = cell
    return raise_out_of_memory() if search.frontier.out_of_memory else 0


cdef inline int64_t toll_at(LiveCrowd crowd, Unit unit, Cell cell, bint for_jams) noexcept:
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    cdef int64_t toll = 0, waiting
    cdef Cell part
    cdef Unit leader = crowd.pibt.claims.movers[unit].leader, other
    for i in range(area_of(graph)):
        part = part_of(graph, cell, i)
        other = unit_at(crowd.pibt.claims.occupants, part)
        waiting = <int64_t>(WAIT_TOLL * waits_at(crowd, part))
        toll = max(toll, waiting)
        if other == NOBODY:
            continue
        if crowd.members[other].is_fixed:
            return BARRED
        if crowd.is_walking(other):
            toll = max(toll, waiting + TRAFFIC_TOLL)
            if is_slower(&crowd.members[other], &crowd.members[unit]):
                toll = max(toll, <int64_t>IN_THE_WAY)
        elif other == leader and not group_of(crowd, unit).target_moves:
            return BARRED
        elif graph_of(crowd.guides, other).size > graph.size:
            toll = max(toll, <int64_t>IN_THE_WAY)
    return toll if for_jams else 0


cdef void join(LiveCrowd crowd, Unit unit, Flow* flow, bint goals_have_moved) noexcept:
    """Give a unit the field, if it leads on from the unit's cell."""
    cdef Guide* guide = &crowd.guides.guides[unit]
    cdef const Slot* slot = find_slot(&flow.window, crowd.ends[unit])
    cdef int64_t* least = &crowd.members[unit].progress.least_distance
    if goals_have_moved and guide.flow != NULL:
        guide.flow.is_outdated = True
    if slot == NULL or (slot.next == NOWHERE and slot.distance):
        return
    if goals_have_moved:
        least[0], guide.length, crowd.guides.goals[unit] = no_way(), 0, NOWHERE
    if guide.flow != NULL:
        release_flow(guide.flow)
    guide.flow, guide.window.size, flow.users = flow, 0, flow.users + 1
