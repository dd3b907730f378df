# What each move in a live crowd means for its unit's progress, and whether the unit now needs
# something: a route (`lost`), a place (`near`), or a way round other units (`blocked`, `jammed`).

from libc.stdint cimport int64_t

from ..graph.breadth_first cimport Flood
from ..map.cell_set cimport is_listed
from .bodies cimport area_of, part_of
from .claims cimport Claims, Mover, share_order, unit_at
from .distances cimport graph_of, no_way
from .graph cimport NOBODY, NOWHERE, Cell, Graph, Unit
from .guides cimport Guide
from .live cimport Group, Jam, LiveCrowd, group_of, waits_at
from .members cimport Member, Progress, is_slower, note_move, note_rest
from .priorities cimport is_station_taken

cdef enum:
    LONG_WAIT = 16  # ticks in line behind a unit with its order, that count as one setback
    BESIDE = 16  # cells round a unit, in which `is_beside_queue` looks


cdef inline int note_step(LiveCrowd crowd, Unit unit, Cell start, Cell end) except -1:
    cdef Progress* progress = &crowd.members[unit].progress
    cdef Mover* mover = &crowd.pibt.claims.movers[unit]
    cdef int64_t before = no_way(), after = 0
    mover.came_from, progress.waited, progress.rested = start, 0, 0
    # Most units just follow their routes, and to look up a distance would miss the cache.
    if end != mover.wanted:
        before = crowd.guides.untolled(unit, start)
    if end != mover.wanted or progress.setbacks:
        after = crowd.guides.untolled(unit, end)
        note_move(progress, end, before, after)
    if not group_of(crowd, unit).is_queue:
        crowd.members[unit].is_held_up &= progress.setbacks > 0
    elif not crowd.members[unit].is_held_up:  # it must not slip in before those that wait
        crowd.members[unit].is_held_up = is_beside_queue(crowd, unit)
    return note_cell(crowd, unit, after == no_way())


cdef inline int note_wait(LiveCrowd crowd, Unit unit) except -1:
    cdef Member* member = &crowd.members[unit]
    if not crowd.is_walking(unit):
        note_rest(&member.progress)
        return 0
    cdef const Claims* claims = &crowd.pibt.claims
    cdef const Mover* mover = &claims.movers[unit]
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    cdef Group group = group_of(crowd, unit)
    cdef Cell here = crowd.cells[unit], wanted = mover.wanted
    cdef bint is_blocked = False, is_behind_peer = False, is_behind_mover = False
    cdef bint is_in_line = False, has_same_order
    cdef int64_t left
    cdef Unit other
    for i in range(area_of(graph) if wanted != NOWHERE else 0):
        other = unit_at(claims.claimants, part_of(graph, wanted, i))
        if other in (NOBODY, unit):
            continue
        has_same_order = group_of(crowd, other).order_id == group.order_id
        is_behind_peer |= has_same_order or other == mover.leader
        is_behind_mover |= claims.movers[other].is_mid_step or crowd.members[other].is_delayed
        if share_order(claims, unit, other):
            is_in_line |= crowd.members[other].progress.setbacks <= member.progress.setbacks
        if crowd.members[other].is_fixed:
            is_blocked = member.is_held_up = True
        elif not crowd.is_walking(other):
            is_blocked |= other == mover.leader
            is_blocked |= mover.avoids_larger and graph_of(crowd.guides, other).size > graph.size
        elif crowd.members[other].is_held_up:
            # One that is on its way out from a station must be able to push the queue back.
            if has_same_order or not group_of(crowd, other).is_queue:
                member.is_held_up = True
        elif is_slower(&crowd.members[other], member) and not member.progress.waited:
            is_blocked = True

    if is_station_taken(crowd, unit) and (is_behind_peer or is_blocked and is_near(group, wanted)):
        member.is_held_up = True
        return 0
    if group.target_moves and is_behind_peer:
        return 0
    member.progress.waited += 1
    if not is_behind_mover and not (is_in_line and member.progress.waited % LONG_WAIT):
        left = no_way() if member.progress.setbacks else crowd.guides.untolled(unit, here)
        note_move(&member.progress, here, left, no_way())
    if is_blocked:
        crowd.blocked.append(unit)
    elif not member.has_place:
        crowd.jammed.append(unit)
        crowd.jams[here] = Jam(waits_at(crowd, here) + 1, crowd.tick)
    return 0


cdef inline int note_cell(LiveCrowd crowd, Unit unit, bint may_be_lost) except -1:
    """Report a unit that needs a place or a route, now that it is at the end of its step."""
    cdef Cell cell = crowd.ends[unit]
    cdef const Guide* guide = &crowd.guides.guides[unit]
    cdef bint has_place = crowd.members[unit].has_place
    if not has_place and is_near(group_of(crowd, unit), cell):
        if not group_of(crowd, unit).target_moves:
            crowd.near.append(unit)
    elif not has_place and crowd.guides.goals[unit] == cell:
        crowd.lost.append(unit)
    elif (may_be_lost or guide.flow != NULL) and crowd.guides.is_lost(unit, cell):
        crowd.lost.append(unit)
    return 0


cdef inline bint is_near(Group group, Cell cell) noexcept:
    return group.near is not None and is_listed(&group.near.cells, cell)


cdef inline bint is_beside_queue(LiveCrowd crowd, Unit unit) noexcept:
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    cdef Flood near = crowd.guides.nearest_cells(graph, crowd.ends[unit], BESIDE * area_of(graph))
    cdef Py_ssize_t i
    cdef Unit other
    for i in range(near.tail):
        other = unit_at(crowd.pibt.claims.occupants, near.queue[i])
        if other != NOBODY and crowd.members[other].is_held_up:
            if group_of(crowd, other).order_id == group_of(crowd, unit).order_id:
                return True
    return False
