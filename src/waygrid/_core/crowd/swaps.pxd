# PIBT's swap rule. Pushing never changes the order of two units in a corridor. If they have to
# pass, one backs away to a junction and pulls the other after it, and there they can.
#
#     Okumura, "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023.

from libc.stdint cimport int64_t

from ..base.bits cimport count_bits
from ..map.edges cimport Edges, next_edge
from ..map.map cimport has_slope
from .choices cimport Choice
from .claims cimport Claims, Mover, share_order, graph_in, unit_at
from .distances cimport no_way
from .graph cimport NOBODY, NOWHERE, Cell, Graph, Unit, list_steps, weight_between
from .pibt cimport Pibt

cdef enum:
    LONGEST_CORRIDOR = 4096  # that the rule follows, as one-way steps can lead in circles


cdef inline bint might_swap(Pibt pibt, Unit unit, Cell ahead) noexcept nogil:
    """A quick test that rules out most steps: those into open ground, or with no unit beside."""
    cdef const Graph* graph = graph_in(&pibt.claims, unit)
    cdef Cell here = pibt.claims.now[unit], way
    cdef Edges steps
    list_steps(&steps, graph, ahead)
    if steps.by_table and count_bits(steps.untried) >= 4 and not has_slope(graph.map):
        return False
    list_steps(&steps, graph, here)
    while next_edge(&steps):
        if unit_at(pibt.claims.occupants, steps.neighbor) != NOBODY:
            return ways_on(pibt, graph, here, ahead, &way) < 2
    return False


cdef inline Unit swap_partner(
    Pibt pibt, Unit unit, const Choice* choices, Py_ssize_t count
) except -2 nogil:
    """The unit that this one should back away from and pull along, or NOBODY."""
    cdef const Claims* claims = &pibt.claims
    cdef const Graph* graph = graph_in(claims, unit)
    cdef Cell here = claims.now[unit], wanted = choices[0].cell, way
    if wanted == here or ways_on(pibt, graph, here, wanted, &way) > 1:
        return NOBODY
    cdef Unit other = unit_at(claims.occupants, wanted)
    if may_swap(pibt, unit, other) and claims.next[other] == NOWHERE:
        pibt.distances.prepare(other, wanted)
        if must_swap(pibt, unit, other, here, wanted):
            if has_room_to_swap(pibt, graph, wanted, here):
                return other

    # At the junction, let the other go first, if it would only have to pass again inside.
    cdef Py_ssize_t i
    for i in range(1, count):
        other = unit_at(claims.occupants, choices[i].cell)
        if not may_swap(pibt, unit, other):
            continue
        pibt.distances.prepare(other, choices[i].cell)
        if must_swap(pibt, other, unit, here, wanted):
            if has_room_to_swap(pibt, graph, wanted, here):
                return other
    return NOBODY


cdef inline bint may_swap(Pibt pibt, Unit unit, Unit other) noexcept nogil:
    if other in (NOBODY, unit) or share_order(&pibt.claims, unit, other):
        return False
    cdef const Mover* mover = &pibt.claims.movers[other]
    if mover.group != NULL and mover.group == pibt.claims.movers[unit].group:
        return False
    if mover.forced != NOWHERE or mover.guards or mover.is_mid_step:
        return False
    return graph_in(&pibt.claims, other).size == 1


cdef inline bint must_swap(
    Pibt pibt, Unit pusher, Unit pushed, Cell behind, Cell ahead
) noexcept nogil:
    """Imagine one unit pushing another down a corridor. They must swap if there is nowhere
    to step aside before its end or the pusher's goal, and the other wants to come back."""
    cdef const Cell* goals = pibt.distances.goals
    cdef Cell way = NOWHERE
    cdef bint wants_on = wants_step(pibt, pusher, behind, ahead)
    cdef bint passes_its_goal = behind == goals[pushed]
    cdef int ways
    while wants_on:
        ways = ways_on(pibt, graph_in(&pibt.claims, pusher), behind, ahead, &way)
        if ways > 1:
            return False
        if ways == 0:
            break
        behind, ahead = ahead, way
        wants_on = wants_far_step(pibt, pusher, behind, ahead)
        passes_its_goal |= behind == goals[pushed]
    if not wants_on and behind != goals[pusher]:
        return False
    if passes_its_goal or pibt.distances.to_goal_from_afar(pushed, ahead) == no_way():
        return True
    return wants_far_step(pibt, pushed, ahead, behind)


cdef inline bint wants_step(Pibt pibt, Unit unit, Cell a, Cell b) noexcept nogil:
    """Whether a best way from a to the unit's goal begins with the step to b."""
    cdef int64_t before = pibt.distances.to_goal(unit, a)
    return gains_in_full(pibt, unit, a, b, before - pibt.distances.to_goal(unit, b))


cdef inline bint wants_far_step(Pibt pibt, Unit unit, Cell a, Cell b) noexcept nogil:
    cdef int64_t before = pibt.distances.to_goal_from_afar(unit, a)
    return gains_in_full(pibt, unit, a, b, before - pibt.distances.to_goal_from_afar(unit, b))


cdef inline bint gains_in_full(Pibt pibt, Unit unit, Cell a, Cell b, int64_t gain) noexcept nogil:
    """Whether a step that gets this much nearer to a goal wastes none of its weight."""
    cdef const Graph* graph = graph_in(&pibt.claims, unit)
    if graph.uniform_weight and graph.tolls == NULL:
        return gain >= graph.uniform_weight
    return gain > 0 and gain >= weight_between(graph, a, b)


cdef inline bint has_room_to_swap(
    Pibt pibt, const Graph* graph, Cell behind, Cell ahead
) noexcept nogil:
    """Whether the corridor that leads from `behind` through `ahead` comes to a junction."""
    cdef Cell first = behind, way = NOWHERE
    cdef int ways
    for _ in range(LONGEST_CORRIDOR):
        ways = ways_on(pibt, graph, behind, ahead, &way)
        if ways != 1 or way == first:
            return ways > 1
        behind, ahead = ahead, way
    return False


cdef inline int ways_on(
    Pibt pibt, const Graph* graph, Cell behind, Cell ahead, Cell* way
) noexcept nogil:
    """Count the ways on from `ahead`, up to 2. If there is just one, it is put in `way`."""
    cdef int ways = 0
    cdef Edges steps
    list_steps(&steps, graph, ahead)
    while ways < 2 and next_edge(&steps):
        if steps.neighbor != behind and not is_filled_dead_end(pibt, graph, steps.neighbor):
            ways, way[0] = ways + 1, steps.neighbor
    return ways


cdef inline bint is_filled_dead_end(Pibt pibt, const Graph* graph, Cell cell) noexcept nogil:
    """Whether a cell has one way out and a unit at rest in it, so that it is no use."""
    cdef Unit unit = unit_at(pibt.claims.occupants, cell)
    if unit == NOBODY or pibt.distances.goals[unit] != cell:
        return False
    cdef Edges steps
    list_steps(&steps, graph, cell)
    return not (next_edge(&steps) and next_edge(&steps))
