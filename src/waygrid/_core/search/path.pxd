# Path reconstruction: follows the parents from the goal back to the start. Where the search
# jumped, it fills in the cells between. The search used rounded step lengths, so each step is
# priced afresh with its exact one.

from libc.stdlib cimport abs, llabs

from ..geometry.straighten cimport Outline, Stretch, lay_out, straighten
from ..map.edges cimport cheapest_edge, cost_between
from ..map.map cimport IRREGULAR, ROUGH, XY, Map, position
from ..map.move_tables cimport LEFT, UP, UP_LEFT, direction_of
from ..map.step_cost cimport cost_of_step
from ..map.view cimport neighborhood_in
from ..relax.state cimport State, cell_of, parent_of


cdef struct Segment:  # equal steps in a row
    Py_ssize_t count
    Py_ssize_t dx
    Py_ssize_t dy


cdef inline Py_ssize_t path_length(const State* s) noexcept nogil:
    """The number of cells on the way to the node that was expanded last."""
    cdef const Map* map = s.view.map
    cdef Py_ssize_t node = s.last_expanded, count = 1, parent, x, y, from_x, from_y, dx, dy
    x, y = position(map, cell_of(s, node))
    while parent_of(s, node) != node:
        parent = parent_of(s, node)
        from_x, from_y = position(map, cell_of(s, parent))
        dx, dy = llabs(x - from_x), llabs(y - from_y)
        if jumped_from(s, parent):
            count += dx + dy if map.rules.count == 4 else max(dx, dy)
        else:
            count += 1
        node, x, y = parent, from_x, from_y
    return count


cdef inline void write_path(
    const State* s, XY* path, double* running_costs, Py_ssize_t count, int prefer
) noexcept nogil:
    """Write that way's `count` cells, straightened as `prefer` says, and the cost at each."""
    if s.in_unit_costs:  # then the ground has one cost, and the way is all jumps
        lay_out(s.view, outline_of(s, <Stretch*>running_costs, count), path, running_costs, prefer)
        return
    if s.backward:
        write_way_from_goal(s, path, running_costs, count)
    else:
        write_way_from_start(s, path, running_costs, count)
    cdef Py_ssize_t i
    cdef double cost = 0
    running_costs[0] = 0
    for i in range(1, count):
        cost += running_costs[i]
        running_costs[i] = cost
    straighten(s.view, path, running_costs, count, prefer)


cdef inline void write_way_from_start(
    const State* s, XY* path, double* step_costs, Py_ssize_t count
) noexcept nogil:
    """Write the cells, and the cost of the step into each but the first."""
    cdef const Map* map = s.view.map
    cdef Py_ssize_t node = s.last_expanded, at = count - 1, parent, x, y, from_x, from_y, i
    cdef double cost
    cdef Segment segment
    x, y = position(map, cell_of(s, node))
    while at:
        parent = parent_of(s, node)
        from_x, from_y = position(map, cell_of(s, parent))
        while x != from_x or y != from_y:
            segment = Segment(1, x - from_x, y - from_y)
            if jumped_from(s, parent):
                segment = last_segment(map, segment.dx, segment.dy)
            cost = cost_of_each_step(s, parent, node, segment)
            for i in range(segment.count):
                path[at - i] = XY(x - i * segment.dx, y - i * segment.dy)
                step_costs[at - i] = cost
            x, y = x - segment.count * segment.dx, y - segment.count * segment.dy
            at -= segment.count
        node = parent
    path[0] = XY(x, y)


cdef inline void write_way_from_goal(
    const State* s, XY* path, double* step_costs, Py_ssize_t count
) noexcept nogil:
    """The same for a backward search with no jumps or turns, whose parents lead to the goal."""
    cdef Py_ssize_t cell = s.last_expanded, i
    path[0].x, path[0].y = position(s.view.map, cell)
    for i in range(1, count):
        step_costs[i], cell = cost_between(s.view, cell, parent_of(s, cell)), parent_of(s, cell)
        path[i].x, path[i].y = position(s.view.map, cell)


cdef inline Outline outline_of(const State* s, Stretch* room, Py_ssize_t count) noexcept nogil:
    """The stretches of a way that is all jumps. They go at the end of `room`, which has a place for
    each of the way's `count` cells."""
    cdef const Map* map = s.view.map
    cdef Py_ssize_t node = s.last_expanded, at = count, x, y, from_x, from_y
    cdef Stretch run, scan
    x, y = position(map, cell_of(s, node))
    while parent_of(s, node) != node:
        node = parent_of(s, node)
        from_x, from_y = position(map, cell_of(s, node))
        run, scan = stretches_of_jump(map, x - from_x, y - from_y)
        room[at - 1] = scan
        at -= scan.count != 0
        room[at - 1] = run
        at -= run.count != 0
        x, y = from_x, from_y
    return Outline(XY(x, y), room + at, count - at, count - 1)


cdef inline bint jumped_from(const State* s, Py_ssize_t parent) noexcept nogil:
    if s.in_unit_costs:
        return True
    return s.jump_maps != NULL and not neighborhood_in(s.view, parent) & ROUGH


cdef inline (Stretch, Stretch) stretches_of_jump(const Map* map, int dx, int dy) noexcept nogil:
    """The run and then the scan of a jump that goes (dx, dy). Either may be empty."""
    cdef int sideways = LEFT + (dx > 0), upright = UP + (dy > 0), wider = abs(dx) - abs(dy)
    if map.rules.count == 4:
        return Stretch(upright, abs(dy)), Stretch(sideways, abs(dx))
    return (
        Stretch(UP_LEFT + (dx > 0) + 2 * (dy > 0), min(abs(dx), abs(dy))),
        Stretch(sideways if wider > 0 else upright, abs(wider)),
    )


cdef inline Segment last_segment(const Map* map, Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The scan of a jump that goes (dx, dy) or, if it has none, its run."""
    cdef Stretch run, scan
    run, scan = stretches_of_jump(map, dx, dy)
    cdef Stretch last = scan if scan.count else run
    return Segment(last.count, map.rules.dx[last.direction], map.rules.dy[last.direction])


cdef inline double cost_of_each_step(
    const State* s, Py_ssize_t parent, Py_ssize_t node, Segment segment
) noexcept nogil:
    """All the cells of a jump cost what its two ends do."""
    cdef const Map* map = s.view.map
    cdef int d = direction_of(segment.dx, segment.dy)
    if s.heading_bits:  # this includes the turn
        return s.nodes[node].cost - s.nodes[parent].cost
    if map.neighborhoods[parent] & IRREGULAR:
        return cheapest_edge(s.view, parent, node)
    return cost_of_step(s.view, map.lengths.exact, parent, node, d)
