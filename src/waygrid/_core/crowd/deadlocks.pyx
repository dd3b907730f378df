"""Finds the units of a live crowd that are in a deadlock, and a short plan for a few of them."""

from heapq import heappop, heappush

from libc.stdint cimport int64_t

from ..graph.breadth_first cimport Flood
from ..map.edges cimport Edges, next_edge
from .bodies cimport area_of, part_of
from .claims cimport unit_at
from .distances cimport graph_of, no_way
from .graph cimport NOBODY, TYPICAL_WEIGHT, Cell, Graph, Unit, list_steps, weight_of
from .guides cimport Guides
from .live cimport LiveCrowd
from .members cimport STUCK, Progress
from .pibt cimport Pibt

cpdef enum:
    FEW_UNITS = 4  # that `shortest_plan` takes

cdef enum:
    CLOSE_CELLS = 24
    MOST_MOVES = 16  # that it tries for each


def find_deadlock(LiveCrowd crowd not None, set busy not None, bint is_eager):
    """A unit that is likely to be in a deadlock, or None. Unless `is_eager`, it is stuck.

    Its state has repeated: it is back on a cell where it had a setback before, and has got no
    nearer since. In a jam that is usual, so one of three things must hold too. Only a few units are
    close to it; or none of those is making progress either; or it is stuck.
    """
    crowd.check_attached()
    cdef Progress* progress
    cdef Py_ssize_t i
    cdef Unit unit, other
    for i in range(crowd.count):
        unit = crowd.by_age[i]
        progress = &crowd.members[unit].progress
        if progress.setbacks < progress.next_look or not crowd.is_walking(unit):
            continue
        if not progress.repeats or unit in busy:
            continue
        if progress.setbacks < STUCK and (crowd.members[unit].is_queuing or not is_eager):
            continue
        progress.next_look = progress.setbacks + min(progress.setbacks, STUCK // 2)
        close = units_near(crowd, unit, CLOSE_CELLS)
        if progress.setbacks >= STUCK or len(close) <= FEW_UNITS:
            return unit
        for other in close:
            if crowd.is_walking(other) and not crowd.members[other].progress.repeats:
                break
        else:
            return unit
    return None


def is_stalled(LiveCrowd crowd not None, Unit unit):
    crowd.check_unit(unit)
    return crowd.members[unit].progress.repeats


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
    Unlike LaCAM's, its plan is nearly the shortest: the heuristic overestimates a little, so that
    the units that have time to spare do not try every way to spend it.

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
    cdef Moves moves[FEW_UNITS]
    cdef int digits[FEW_UNITS + 1]
    cdef const Cell* now
    cdef int64_t tried = 0, so_far, weight, most, total, left
    cdef bint is_legal
    for i in range(count):
        order[i] = i
        guides.prepare(i, starts[i])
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
            tried, is_legal, weight, most, total = tried + 1, True, TYPICAL_WEIGHT, 0, 0
            pibt.begin(order, count, now, next)
            for i in range(count):
                is_legal = is_legal and pibt.force(i, moves[i].cells[digits[i]])
                left, weight = moves[i].left[digits[i]], max(weight, moves[i].weights[digits[i]])
                most, total = max(most, left), total + left
            pibt.end()
            if is_legal:
                successor, weight = (<char*>next)[:count * sizeof(Cell)], so_far + weight
                if weight < best.get(successor, no_way()):
                    best[successor] = weight
                    heappush(frontier, (weight + (most + total) // 2, total, weight, successor, state))
            i = 0
            digits[0] += 1
            while i < count and digits[i] == moves[i].count:
                digits[i], i = 0, i + 1
                digits[i] += 1
    return None, tried


cdef struct Moves:  # of one unit: waiting, and then its steps
    int count
    Cell cells[MOST_MOVES]
    int64_t weights[MOST_MOVES]
    int64_t left[MOST_MOVES]


cdef void list_moves(Moves* moves, Guides guides, Unit unit, Cell cell, bint is_fixed) noexcept:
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
