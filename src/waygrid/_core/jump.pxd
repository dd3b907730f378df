# Expands a cell by jumps, over ground whose cells all cost the same.
#
# Open ground has many equally long routes between two cells. Jump point search follows
# only the one that goes diagonally first, and so needs to stop only where a wall forces
# a turn (Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps",
# 2011). There are two kinds of run:
#
#   a scan goes straight, and finds its end in a bit map, 64 cells at a time;
#   a sweep goes diagonally, and sends out a scan to each side from every cell.
#
# The cells of a sweep are not queued, so the way from a parent is a sweep and then a scan
# (the same authors, "Improving Jump Point Search", 2014). With four moves, vertical runs
# are the sweeps. Any run may stop early and queue its cell, to go on when that is taken:
# this keeps a short route from crossing the map.
#
# The case for skipping a neighbour looks only at the 3 x 3 cells round the runner. So a map
# may have mud, links and so on: runs stop at the ROUGH cells beside them, and the loop
# expands those by steps.

from libc.stdint cimport uint8_t
from libc.stdlib cimport llabs

from .bits cimport lowest_bit
from .cell_set cimport steps_to_box, steps_to_line_up
from .guide cimport distance_left
from .layers cimport OPEN_NEIGHBORS, ROUGH, Layers, onward_steps, position
from .rules cimport FROM_NOWHERE, Rules, direction_of
from .state cimport State, is_reached, offer, parent_of
from .stops cimport Cursor, cursor_at, next_stop
from .tracer cimport Tracer

cdef enum:
    # Runs are held to a few times the route's length, and always to what takes a moment.
    MIN_SCAN = 1 << 10
    MAX_SCAN = 1 << 14
    MIN_SWEEP = 2
    MAX_SWEEP = 1 << 10


cdef struct Runner:
    Py_ssize_t cell
    Py_ssize_t x
    Py_ssize_t y
    double cost  # so far
    double price  # of the ground that it runs over
    Py_ssize_t steps  # from the parent
    Py_ssize_t parent  # the cell that is being expanded
    Py_ssize_t max_scan
    Py_ssize_t max_sweep


cdef inline void expand_by_jumps(State* s, Py_ssize_t cell, Tracer* tracer) noexcept nogil:
    cdef const Rules* rules = &s.layers.rules
    cdef Py_ssize_t x, y, parent_x, parent_y
    x, y = position(s.layers, cell)
    parent_x, parent_y = position(s.layers, parent_of(s, cell))
    cdef double cost = s.nodes[cell].cost
    cdef double price = 1 if s.even else s.layers.costs[cell]
    cdef Py_ssize_t length = <Py_ssize_t>min(cost / price + distance_left(&s.guide, x, y), MAX_SCAN)
    cdef Py_ssize_t max_scan = min(MIN_SCAN + 2 * length, MAX_SCAN)
    cdef Py_ssize_t max_sweep = min(MIN_SWEEP + length // 2, MAX_SWEEP)
    cdef Runner here = Runner(cell, x, y, cost, price, 0, cell, max_scan, max_sweep)

    cdef int d = last_heading(rules, x - parent_x, y - parent_y)
    cdef unsigned untried = onward_steps(s.layers, s.layers.around[cell], d)
    while untried:
        d = lowest_bit(untried)
        untried &= untried - 1
        if rules.branches[d]:
            sweep(s, &here, d, tracer)
        elif not scan(s, &here, d, tracer):
            return


cdef inline int last_heading(const Rules* rules, Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The direction of the last step in a sweep and a scan that together go (dx, dy)."""
    if dx == 0 and dy == 0:
        return FROM_NOWHERE
    if rules.count == 4:
        return direction_of(dx, 0 if dx else dy)
    return direction_of(dx if llabs(dx) >= llabs(dy) else 0, dy if llabs(dy) >= llabs(dx) else 0)


cdef inline void sweep(State* s, const Runner* start, int d, Tracer* tracer) noexcept nogil:
    """The first step is legal. Most of the time goes here, on scans into dead ends."""
    cdef const Layers* layers = s.layers
    cdef const uint8_t* onward_from = layers.rules.onward[d]
    cdef int dx = layers.rules.dx[d], dy = layers.rules.dy[d]
    cdef unsigned ahead = 1 << d, branches = layers.rules.branches[d], onward = ahead, sides
    cdef int a = lowest_bit(branches), b = lowest_bit(branches & (branches - 1))
    cdef Cursor side_a = cursor_at(&layers.stops[a], start.x, start.y, dx, dy)
    cdef Cursor side_b = cursor_at(&layers.stops[b], start.x, start.y, dx, dy)
    cdef Runner at = start[0]
    cdef Py_ssize_t steps = 0
    cdef Py_ssize_t pause = min(steps_to_line_up(s.goal, at.x, at.y, dx, dy), at.max_sweep)
    while onward & ahead:
        steps += 1
        at.cell += layers.offset[d]
        side_a.number += side_a.stride
        side_b.number += side_b.stride
        onward = onward_from[layers.around[at.cell] & (OPEN_NEIGHBORS | ROUGH)]
        sides = 0  # on which a scan would lead somewhere
        if onward >> a & 1:
            sides |= next_stop(side_a, at.max_scan)[1] << a
        if onward >> b & 1:
            sides |= next_stop(side_b, at.max_scan)[1] << b
        if not (sides | onward & ~(ahead | branches)) and steps < pause:
            continue

        at.x, at.y = start.x + steps * dx, start.y + steps * dy
        at.cost, at.steps = start.cost + steps * s.lengths[d] * at.price, steps
        if onward & ~(ahead | branches) or steps == pause and (
            steps == at.max_sweep or distance_left(&s.guide, at.x, at.y) == 0
        ):
            offer(s, at.cell, at.x, at.y, at.parent, at.cost, steps, tracer)
            break
        if steps == pause:  # in line with a goal, which a dead end may hold
            sides = onward & branches
            pause = min(steps + steps_to_line_up(s.goal, at.x, at.y, dx, dy), at.max_sweep)
        while sides and scan(s, &at, lowest_bit(sides), tracer):
            sides &= sides - 1
        if sides:
            break
    s.work += steps


cdef inline bint scan(State* s, const Runner* at, int d, Tracer* tracer) noexcept nogil:
    """The first step is legal. Returns False if it finds a cheaper way to the runner's own
    cell, back from the far end. No cheapest route then follows the runner."""
    cdef const Layers* layers = s.layers
    cdef int dx = layers.rules.dx[d], dy = layers.rules.dy[d]
    cdef Py_ssize_t steps, to_goal = steps_to_box(s.goal, at.x, at.y, dx, dy)
    cdef bint leads_on
    steps, leads_on = next_stop(cursor_at(&layers.stops[d], at.x, at.y, 0, 0), at.max_scan)
    if to_goal <= steps:
        steps = to_goal
    elif not leads_on:
        return True
    cdef Py_ssize_t end = at.cell + steps * layers.offset[d]
    cdef Py_ssize_t x = at.x + steps * dx, y = at.y + steps * dy
    offer(s, end, x, y, at.parent, at.cost + steps * at.price, at.steps + steps, tracer)
    # The margin keeps rounding from passing for a cheaper way.
    return not (is_reached(s, end) and s.nodes[end].cost + (steps + 0.01) * at.price < at.cost)
