# Expands a cell by jumps, on a map where all open cells cost the same.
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

from libc.stdlib cimport llabs

from .bits cimport gap_to_set_bit, lowest_bit
from .layers cimport Layers, Stops, stop_index
from .rules cimport FROM_NOWHERE, Rules, direction_of
from .state cimport State, distance_left, offer, parent_of, position
from .tracer cimport Tracer

cdef enum:
    MIN_SCAN = 1024  # a scan may go this far, plus twice the length of the route so far
    MIN_DETOUR = 2  # a sweep may lengthen the route by this much, plus a share of it


cdef struct Runner:
    Py_ssize_t cell
    Py_ssize_t x
    Py_ssize_t y
    double cost  # so far
    double distance  # to the goal, were there no walls


cdef inline void expand_by_jumps(State* s, Py_ssize_t cell, Tracer* tracer) noexcept nogil:
    cdef const Rules* rules = &s.layers.rules
    cdef Py_ssize_t x, y, parent_x, parent_y
    x, y = position(s, cell)
    parent_x, parent_y = position(s, parent_of(s, cell))
    cdef Runner here = Runner(cell, x, y, s.nodes[cell].cost, distance_left(s, x, y))
    cdef int d = last_heading(rules, x - parent_x, y - parent_y)
    cdef unsigned untried = rules.onward[d][s.layers.around[cell]]
    while untried:
        d = lowest_bit(untried)
        untried &= untried - 1
        if rules.branches[d]:
            sweep(s, here, d, tracer)
        else:
            scan(s, &here, d, cell, tracer)


cdef inline int last_heading(const Rules* rules, Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The direction of the last step in a sweep and a scan that together go (dx, dy)."""
    if dx == 0 and dy == 0:
        return FROM_NOWHERE
    if rules.count == 4:
        return direction_of(dx, 0 if dx else dy)
    return direction_of(dx if llabs(dx) >= llabs(dy) else 0, dy if llabs(dy) >= llabs(dx) else 0)


cdef inline void sweep(State* s, Runner at, int d, Tracer* tracer) noexcept nogil:
    """The first step is legal."""
    cdef const Layers* layers = s.layers
    cdef Py_ssize_t parent = at.cell
    cdef double too_long = (at.cost + at.distance) * 1.25 + MIN_DETOUR
    cdef unsigned ahead = 1 << d, branches = layers.rules.branches[d], onward = ahead, sides
    while onward & ahead:
        at.cell += layers.offset[d]
        at.x += layers.rules.dx[d]
        at.y += layers.rules.dy[d]
        at.cost += s.length[d]
        at.distance = distance_left(s, at.x, at.y)
        onward = layers.rules.onward[d][layers.around[at.cell]]
        s.work += 1
        if onward & ~(ahead | branches) or at.distance == 0 or at.cost + at.distance > too_long:
            offer(s, at.cell, at.x, at.y, parent, at.cost, tracer)
            return
        sides = onward & branches
        while sides:
            scan(s, &at, lowest_bit(sides), parent, tracer)
            sides &= sides - 1


cdef inline void scan(
    State* s, const Runner* at, int d, Py_ssize_t parent, Tracer* tracer
) noexcept nogil:
    """The first step is legal, and the last cell before any wall is a stop."""
    cdef const Layers* layers = s.layers
    cdef const Stops* stops = &layers.stops[d]
    cdef Py_ssize_t dx = layers.rules.dx[d], dy = layers.rules.dy[d]
    cdef Py_ssize_t enough = MIN_SCAN + 2 * <Py_ssize_t>(at.cost + at.distance)
    cdef Py_ssize_t steps = 1 + gap_to_set_bit(
        stops.bits, stop_index(stops, at.x, at.y) + 1, enough
    )

    # No goal is nearer than the estimate, so it is safe to skip that far between looks.
    cdef Py_ssize_t look = max(<Py_ssize_t>at.distance, 1)
    cdef double distance = 1
    while look <= steps:
        distance = distance_left(s, at.x + look * dx, at.y + look * dy)
        if distance == 0:
            steps = look
        look += max(<Py_ssize_t>distance, 1)

    cdef Py_ssize_t end = at.cell + steps * layers.offset[d]
    if distance == 0 or layers.rules.onward[d][layers.around[end]]:  # not a dead end
        offer(s, end, at.x + steps * dx, at.y + steps * dy, parent, at.cost + steps, tracer)
