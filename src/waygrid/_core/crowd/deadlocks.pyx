"""Finds the units of a live crowd that are in a deadlock, and a short plan for a few of them."""

from heapq import heappop, heappush

from libc.stdint cimport int64_t

from ..graph.breadth_first cimport Flood
from ..map.edges cimport Edges, next_edge
from .bodies cimport area_of, part_of
from .claims cimport share_order, unit_at
from .distances cimport graph_of, no_way
from .graph cimport NOBODY, TYPICAL_WEIGHT, Cell, Graph, Unit, list_steps, weight_of
from .guides cimport Guides
from .live cimport LiveCrowd
from .members cimport STUCK, Progress
from .pibt cimport Pibt

cpdef enum:
    FEW_UNITS = 4  # that `shortest_plan` takes
    CLOSE_CELLS = 160  # in which there are only those
    MOST_UNITS = 24  # of any plan
    NEARBY_CELLS = 512

cdef enum:
    MOST_LOOKS = 2  # in one tick
    MOST_MOVES = 16  # that `shortest_plan` tries for each unit


def find_deadlock(LiveCrowd crowd not None, set busy not None):
    """A unit that has just got into a deadlock, or None.

    A unit's state repeats when it has a second setback on one cell, with no progress in between.
    In a busy crowd that is usual, and the traffic soon frees it. So it counts only where a few
    units are alone, or where no unit for some way round is getting anywhere. A few that have begun
    to push each other to and fro count too, as their state is about to repeat.
    """
    crowd.check_attached()
    cdef Progress* progress
    cdef Py_ssize_t looks = 0, i
    cdef Unit unit
    for i in range(crowd.count):
        unit = crowd.by_age[i]
        progress = &crowd.members[unit].progress
        if progress.setbacks < progress.next_look or not crowd.is_walking(unit) or unit in busy:
            continue
        progress.next_look = progress.setbacks + min(progress.setbacks // 2 + 1, STUCK // 2)
        if not crowd.members[unit].is_held_up and is_deadlocked(crowd, unit):
            return unit
        if (looks := looks + 1) == MOST_LOOKS:
            break
    return None


cdef bint is_deadlocked(LiveCrowd crowd, Unit unit) except -1:
    cdef list close = units_near(crowd, unit, CLOSE_CELLS // 8)  # which rules out most
    if len(close) <= FEW_UNITS:
        close = units_near(crowd, unit, CLOSE_CELLS)
    cdef Unit other
    if all([share_order(&crowd.pibt.claims, unit, other) for other in close]):
        return False
    if len(close) <= FEW_UNITS:
        if crowd.members[unit].progress.repeats:
            return len(close) > 1
        return sum([setbacks_of(crowd, other) > 0 for other in close]) > 1
    if not all_repeat(crowd, close):
        return False
    close = units_near(crowd, unit, NEARBY_CELLS)
    return len(close) <= MOST_UNITS and all_repeat(crowd, close)


cdef bint all_repeat(LiveCrowd crowd, list units) except -1:
    """Whether each is at rest, or has a state that repeats."""
    cdef Unit unit
    for unit in units:
        if crowd.is_walking(unit) and not crowd.members[unit].progress.repeats:
            return False
    return True


cpdef int setbacks_of(LiveCrowd crowd, Unit unit) except -1:
    crowd.check_unit(unit)
    return crowd.members[unit].progress.setbacks


def stuck_units(LiveCrowd crowd not None, int setbacks=STUCK):
    """The units that have had so many setbacks. Those that have walked longest come first."""
    return [
        crowd.by_age[i]
        for i in range(crowd.count)
        if crowd.members[crowd.by_age[i]].progress.setbacks >= setbacks
    ]


cpdef list units_near(LiveCrowd crowd, Unit unit, Py_ssize_t enough):
    """The units that are in the way on so many of the cells nearest to one, which comes first."""
    crowd.check_attached()
    crowd.check_unit(unit)
    cdef const Graph* graph = graph_of(crowd.guides, unit)
    cdef Flood near = crowd.guides.nearest_cells(graph, crowd.ends[unit], enough)
    cdef dict found = {unit: None}
    cdef Py_ssize_t i
    cdef Unit other
    for i in range(near.tail):
        for part in range(area_of(graph)):
            other = unit_at(crowd.pibt.claims.occupants, part_of(graph, near.queue[i], part))
            if other != NOBODY:
                found[other] = None
    return list(found)


def shortest_plan(
    Guides guides not None, const Cell[::1] starts not None, fixed, bint rotates, int64_t work
):
    """A* over the configurations of a few units, inside the windows that they have at the start.
    Unlike LaCAM's, its plan is nearly the shortest: the heuristic is the sum of their distances,
    which overestimates, so that those with time to spare do not try every way to spend it.

    Returns the plan as the bytes of its cells, or None, and how many successors it tried, which
    stops near `work`.
    """
    cdef Py_ssize_t count = len(starts), i
    if not 0 < count == guides.count <= FEW_UNITS:
        raise ValueError("there must be a few units, each with a start")
    guides.check_cells(starts)
    cdef Pibt pibt = Pibt(guides, 0, rotates)
    cdef Unit order[FEW_UNITS]
    cdef Cell next[FEW_UNITS]
    cdef UnitMoves moves[FEW_UNITS]
    cdef int digits[FEW_UNITS + 1]
    cdef const Cell* now
    cdef int64_t tried = 0, so_far, weight, total
    cdef bint is_legal
    cdef int64_t successors = 1, steps = 0
    for i in range(count):
        order[i] = i
        guides.prepare(i, starts[i])
        list_moves(&moves[i], guides, i, starts[i], i in fixed)
        successors, steps = successors * moves[i].count, max(steps, guides.guides[i].length - 1)
    if successors * steps > work:  # even a search that went straight there would run out
        return None, 0
    cdef bytes state = (<const char*>&starts[0])[:count * sizeof(Cell)], successor
    cdef dict parents = {}, best = {state: 0}
    cdef list frontier = [(0, 1, 0, state, None)]

    while frontier and tried < work:
        _, total, so_far, state, parent = heappop(frontier)
        if state in parents:
            continue
        parents[state] = parent
        if total == 0:
            plan = [state]
            while (state := parents[state]) is not None:
                plan.append(state)
            return b"".join(reversed(plan)), tried

        now = <const Cell*><const char*>state
        for i in range(count):
            list_moves(&moves[i], guides, i, now[i], i in fixed)
            digits[i] = 0
        digits[count] = 0
        while not digits[count]:  # the digits count through every choice of moves
            tried, is_legal, weight, total = tried + 1, True, TYPICAL_WEIGHT, 0
            pibt.begin(order, count, now, next)
            for i in range(count):
                is_legal = is_legal and pibt.force(i, moves[i].cells[digits[i]])
                weight = max(weight, moves[i].weights[digits[i]])
                total += moves[i].left[digits[i]]
            pibt.end()
            if is_legal:
                successor, weight = (<char*>next)[:count * sizeof(Cell)], so_far + weight
                if weight < best.get(successor, no_way()):
                    best[successor] = weight
                    heappush(frontier, (weight + total, total, weight, successor, state))
            i = 0
            digits[0] += 1
            while i < count and digits[i] == moves[i].count:
                digits[i], i = 0, i + 1
                digits[i] += 1
    return None, tried


cdef struct UnitMoves:  # of one unit: waiting, and then its steps
    int count
    Cell cells[MOST_MOVES]
    int64_t weights[MOST_MOVES]
    int64_t left[MOST_MOVES]


cdef void list_moves(UnitMoves* moves, Guides guides, Unit unit, Cell cell, bint is_fixed) noexcept:
    cdef const Graph* graph = graph_of(guides, unit)
    cdef Edges steps
    cdef int i = 1
    moves.cells[0], moves.weights[0] = cell, 0
    moves.left[0] = min(guides.to_goal(unit, cell), no_way() // 8)
    list_steps(&steps, graph, cell)
    while not is_fixed and i < MOST_MOVES and next_edge(&steps):
        moves.cells[i], moves.weights[i] = steps.neighbor, weight_of(graph, &steps)
        moves.left[i] = guides.to_goal(unit, steps.neighbor)
        i += moves.left[i] < no_way()
    moves.count = i
