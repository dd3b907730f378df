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

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport llabs

from .bits cimport lowest_bit, smaller
from .cell_set cimport steps_to_box, steps_to_line_up
from .directory cimport node_for
from .guide cimport distance_left, expect
from .layers cimport OPEN_NEIGHBORS, ROUGH, Layers, onward_steps, position
from .rules cimport Rules, direction_of
from .state cimport State, cell_of, is_reached, offer, parent_of
from .stops cimport Cursor, Stops, cursor_at, leads_on, next_stop, number_of
from .tracer cimport Recorder, Tracer

cdef enum:
    # Runs are held to a few times the route's length, and always to what takes a moment.
    MIN_SCAN = 1 << 10
    MAX_SCAN = 1 << 14
    MIN_SWEEP = 2
    MAX_SWEEP = 1 << 10
    MAX_ENDS = 16


cdef struct Runner:
    Py_ssize_t cell
    Py_ssize_t x
    Py_ssize_t y
    double cost  # so far
    Py_ssize_t steps  # from the parent


cdef struct Trip:
    Py_ssize_t parent  # the node that is being expanded
    double price  # of the ground that its runs go over
    Py_ssize_t max_scan
    Py_ssize_t max_sweep
    # Ends are offered together, so that the waits for their memory overlap.
    int end_count
    Runner ends[MAX_ENDS]
    Py_ssize_t end_nodes[MAX_ENDS]


cdef inline void expand_by_jumps(State* s, Py_ssize_t node, Tracer* tracer) noexcept nogil:
    cdef const Rules* rules = &s.layers.rules
    cdef Py_ssize_t cell = cell_of(s, node), x, y, parent_x, parent_y
    x, y = position(s.layers, cell)
    parent_x, parent_y = position(s.layers, cell_of(s, parent_of(s, node)))
    cdef Runner here = Runner(cell, x, y, s.nodes[node].cost, 0)
    cdef Trip trip
    trip.parent, trip.end_count, trip.price = node, 0, 1 if s.even else s.layers.costs[cell]
    cdef double length = here.cost if s.even else here.cost / trip.price
    length += distance_left(&s.guide, x, y)
    cdef Py_ssize_t reach = <Py_ssize_t>smaller(length, MAX_SCAN)
    trip.max_scan = min(MIN_SCAN + 2 * reach, MAX_SCAN)
    trip.max_sweep = min(MIN_SWEEP + reach // 2, MAX_SWEEP)

    cdef int d = last_heading(rules, x - parent_x, y - parent_y)
    cdef unsigned untried = onward_steps(s.layers, s.layers.around[cell], d)
    while untried:
        d = lowest_bit(untried)
        untried &= untried - 1
        if rules.branches[d]:
            sweep(s, &trip, &here, d, tracer)
        elif not scan(s, &trip, &here, d, tracer):
            break
    offer_ends(s, &trip, tracer)


cdef inline double end_run(State* s, Trip* trip, Runner end, Tracer* tracer) noexcept nogil:
    """Returns what the end cost before, if it had been reached."""
    cdef Py_ssize_t node = node_for(&s.directory, end.cell)
    cdef double before = s.nodes[node].cost if is_reached(s, node) else INFINITY
    expect(&s.guide, end.cell)
    trip.ends[trip.end_count], trip.end_nodes[trip.end_count] = end, node
    trip.end_count += end.cost * (1 - 1e-9) <= before or Tracer is Recorder
    if trip.end_count == MAX_ENDS:
        offer_ends(s, trip, tracer)
    return before


cdef inline void offer_ends(State* s, Trip* trip, Tracer* tracer) noexcept nogil:
    cdef const Runner* end
    for i in range(trip.end_count):
        end = &trip.ends[i]
        offer(s, trip.end_nodes[i], end.x, end.y, trip.parent, end.cost, end.steps, tracer)
    trip.end_count = 0


cdef inline int last_heading(const Rules* rules, Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The direction of the last step in a sweep and a scan that together go (dx, dy)."""
    if rules.count == 4:
        return direction_of(dx, dy * (dx == 0))
    return direction_of(dx * (llabs(dx) >= llabs(dy)), dy * (llabs(dy) >= llabs(dx)))


cdef inline void sweep(
    State* s, Trip* trip, const Runner* start, int d, Tracer* tracer
) noexcept nogil:
    """The first step is legal. Most scans would run into dead ends, and are not made."""
    cdef const Layers* layers = s.layers
    cdef const uint8_t* onward_from = layers.rules.onward[d]
    cdef int dx = layers.rules.dx[d], dy = layers.rules.dy[d]
    cdef unsigned ahead = 1 << d, branches = layers.rules.branches[d], onward = ahead, sides
    cdef int a = lowest_bit(branches), b = lowest_bit(branches & (branches - 1))
    cdef Cursor side_a = cursor_at(&layers.stops[a], start.x, start.y, dx, dy)
    cdef Cursor side_b = cursor_at(&layers.stops[b], start.x, start.y, dx, dy)
    cdef Runner at = start[0]
    cdef Py_ssize_t steps = 0
    cdef Py_ssize_t pause = min(steps_to_line_up(s.goal, at.x, at.y, dx, dy), trip.max_sweep)
    while onward & ahead:
        steps += 1
        at.cell += layers.offset[d]
        side_a.number += side_a.stride
        side_b.number += side_b.stride
        if steps > 1 and layers.clear[at.cell >> 6] >> (at.cell & 63) & 1:
            onward = ahead | branches
        else:
            onward = onward_from[layers.around[at.cell] & (OPEN_NEIGHBORS | ROUGH)]
        sides = onward & (leads_on(side_a) << a | leads_on(side_b) << b)  # worth a scan
        if not (sides | onward & ~(ahead | branches)) and steps < pause:
            continue

        at.x, at.y = start.x + steps * dx, start.y + steps * dy
        at.cost, at.steps = start.cost + steps * s.lengths[d] * trip.price, steps
        if onward & ~(ahead | branches) or steps == pause and (
            steps == trip.max_sweep or distance_left(&s.guide, at.x, at.y) == 0
        ):
            end_run(s, trip, at, tracer)
            break
        if steps == pause:  # in line with a goal, which a dead end may hold
            sides = onward & branches
            pause = min(steps + steps_to_line_up(s.goal, at.x, at.y, dx, dy), trip.max_sweep)
        while sides and scan(s, trip, &at, lowest_bit(sides), tracer):
            sides &= sides - 1
        if sides:
            break
    s.work += steps


cdef inline bint scan(
    State* s, Trip* trip, const Runner* at, int d, Tracer* tracer
) noexcept nogil:
    """The first step is legal. Returns False if it finds a cheaper way to the runner's own
    cell, back from the far end. No cheapest route then follows the runner."""
    cdef const Layers* layers = s.layers
    cdef int dx = layers.rules.dx[d], dy = layers.rules.dy[d]
    cdef Py_ssize_t steps, to_goal = steps_to_box(s.goal, at.x, at.y, dx, dy)
    cdef const Stops* stops = &layers.stops[d]
    cdef bint turns
    steps, turns = next_stop(stops, number_of(stops, at.x, at.y), trip.max_scan)
    if to_goal <= steps:
        steps = to_goal
    elif not turns:
        return True
    cdef Runner end = Runner(
        at.cell + steps * layers.offset[d],
        at.x + steps * dx,
        at.y + steps * dy,
        at.cost + steps * trip.price,
        at.steps + steps,
    )
    # The margin keeps rounding from passing for a cheaper way.
    return not end_run(s, trip, end, tracer) + (steps + 0.01) * trip.price < at.cost
