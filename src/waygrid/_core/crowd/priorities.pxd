# What a live crowd tells PIBT before a tick: the order in which its units choose, and what each may
# do.

from libc.string cimport memcpy, memset

from .bodies cimport area_of, part_of
from .claims cimport Claims, Mover, first_other, graph_in, unit_at
from .distances cimport graph_of
from .graph cimport NOBODY, NOWHERE, Cell, Graph, Unit
from .live cimport LiveCrowd, group_of
from .members cimport SLACK, Member

cdef enum:
    PATIENCE = 12  # setbacks before a unit pushes aside one with its order, or a larger one at rest

cdef enum:  # ranks, the first to choose first
    SCRIPTED
    FOLLOWED
    LARGEST
    SMALLEST = LARGEST + 3
    HELD_UP
    AT_REST
    RANK_COUNT


cdef inline bint prepare_movers(LiveCrowd crowd) noexcept:
    """Tell PIBT of each unit, and settle the moves of those that have no choice. Returns whether
    any is followed or is held up."""
    cdef bint has_ranks = False
    cdef Member* member
    cdef Mover* mover
    cdef Py_ssize_t i
    cdef Unit unit
    for i in range(crowd.count):
        unit = crowd.order[i]
        member, mover = &crowd.members[unit], &crowd.pibt.claims.movers[unit]
        mover.forced, mover.wanted, mover.order_id = NOWHERE, NOWHERE, 0
        mover.group = member.group if member.has_place else NULL
        # Not even a free step ends while its unit is delayed.
        mover.allowance = -1 if member.is_delayed else (member.credit + member.speed) * SLACK
        if not crowd.pibt.claims.is_plain:
            mover.avoids_larger = member.progress.setbacks < PATIENCE and has_way_round(crowd, unit)
        if mover.leader != NOBODY:
            crowd.members[mover.leader].is_followed = True
        if not member.has_place and member.progress.setbacks < PATIENCE:
            # Units that wait for a busy station do not line up with those bound for a free one.
            mover.order_id = 2 * group_of(crowd, unit).order_id + is_station_taken(crowd, unit)
        if crowd.ends[unit] != crowd.cells[unit] or member.is_fixed or member.is_delayed:
            crowd.pibt.claim(unit, crowd.ends[unit])
        has_ranks |= member.is_held_up or mover.leader != NOBODY
    return has_ranks


cdef inline bint has_way_round(LiveCrowd crowd, Unit unit) noexcept:
    """False if the unit's flow field leads it into a larger unit, in spite of the toll for that."""
    if crowd.guides.guides[unit].flow == NULL:
        return True
    cdef const Claims* claims = &crowd.pibt.claims
    cdef Cell ahead = crowd.guides.next_on_route(unit, crowd.ends[unit])
    cdef Unit other = NOBODY if ahead < 0 else first_other(claims, claims.occupants, unit, ahead)
    return other == NOBODY or graph_in(claims, other).size <= graph_in(claims, unit).size


cdef inline int keep_way_clear(LiveCrowd crowd, Unit unit) except -1:
    """A large unit in a slow step reserves the empty cells of its next one. Otherwise the small
    units round it would cut in, and it would have to stop and push them."""
    cdef Claims* claims = &crowd.pibt.claims
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    if graph.size == 1 or crowd.ends[unit] == crowd.cells[unit] or crowd.members[unit].is_delayed:
        return 0
    cdef Cell ahead = crowd.guides.next_on_route(unit, crowd.ends[unit]), part
    claims.movers[unit].reserved = ahead
    for i in range(area_of(graph) if ahead != NOWHERE else 0):
        part = part_of(graph, ahead, i)
        if unit_at(claims.occupants, part) == NOBODY == unit_at(claims.claimants, part):
            claims.claimants[part] = unit + 1
    return 0


cdef inline bint is_station_taken(LiveCrowd crowd, Unit unit) noexcept:
    """Whether a unit is on its way to a station at which another is being served."""
    if not group_of(crowd, unit).is_queue or crowd.guides.goals[unit] == NOWHERE:
        return False
    cdef const Claims* claims = &crowd.pibt.claims
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    cdef Unit other
    for i in range(area_of(graph)):
        other = unit_at(claims.occupants, part_of(graph, crowd.guides.goals[unit], i))
        if other != NOBODY and crowd.members[other].is_fixed and group_of(crowd, other).is_queue:
            return True
    return False


cdef inline void rank_units(LiveCrowd crowd) noexcept:
    """A counting sort by rank, which keeps the order of age within each."""
    cdef Py_ssize_t firsts[RANK_COUNT + 1]
    cdef Py_ssize_t i
    cdef int rank
    memset(firsts, 0, sizeof(firsts))
    for i in range(crowd.count):
        firsts[rank_of(crowd, crowd.by_age[i]) + 1] += 1
    for rank in range(RANK_COUNT):
        firsts[rank + 1] += firsts[rank]
    for i in range(crowd.count):
        rank = rank_of(crowd, crowd.by_age[i])
        crowd.order[firsts[rank]], firsts[rank] = crowd.by_age[i], firsts[rank] + 1


cdef inline int rank_of(LiveCrowd crowd, Unit unit) noexcept:
    """A large unit chooses before a small one, for which it is easier to go round."""
    if crowd.pibt.claims.movers[unit].forced != NOWHERE:
        return SCRIPTED
    if not crowd.is_walking(unit):
        return AT_REST
    if crowd.members[unit].is_followed:
        return FOLLOWED
    if crowd.members[unit].is_held_up:
        return HELD_UP
    return max(SMALLEST + 1 - graph_of(crowd.guides, unit).size, <int>LARGEST)


cdef inline void update_ages(LiveCrowd crowd) noexcept:
    """Units at rest go to the back, so the rest are in order of how long they have walked.
    This overwrites `order`, and clears the flags that last for one tick."""
    cdef Py_ssize_t walking = 0, resting = 0, i
    cdef Unit unit
    for i in range(crowd.count):
        unit = crowd.by_age[i]
        crowd.members[unit].is_delayed = crowd.members[unit].is_followed = False
        if crowd.is_walking(unit):
            crowd.by_age[walking], walking = unit, walking + 1
        else:
            crowd.order[resting], resting = unit, resting + 1
    if resting:
        memcpy(crowd.by_age + walking, crowd.order, resting * sizeof(Unit))
