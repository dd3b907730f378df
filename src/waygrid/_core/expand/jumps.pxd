# Expands a cell by jumps, over ground whose cells all cost the same.
#
# Open ground has many equally long routes between two cells. Jump point search follows only the
# one that goes diagonally first, and so needs to stop only where a wall forces a turn (Harabor
# and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011). A jump has two parts:
#
#   a scan goes straight, and finds its end in a bit map, 64 cells at a time;
#   a diagonal run goes cell by cell, and sends out a scan to each side from every cell.
#
# The cells of a diagonal run are not put on the frontier, so the way from a parent is a diagonal
# run and then a scan (the same authors, "Improving Jump Point Search", 2014). With four moves,
# vertical runs take the part of the diagonal ones. Either kind may stop early and put its cell on
# the frontier, to go on when that is expanded: this keeps a short route from crossing the map.
#
# The runs from different nodes cover much of the same ground. So a run also ends where one of its
# scans shows that another way has been there at no greater cost: see `is_overtaken`.
#
# The case for pruning a neighbour looks only at the 3 x 3 cells round the jumper. So a map may
# have mud, links and so on: jumps stop at the ROUGH cells beside them, and the loop expands those
# the textbook way. Jumps also stop beside the cells that a query avoids, and go on from there as
# they would beside a wall.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport llabs

from ..base.bits cimport (
    distance_to_bit,
    has_bit,
    lowest_bit,
    pop_lowest_bit,
    prefetch,
    smaller,
    without_lowest_bit,
)
from ..heuristic.heuristic cimport distance_to_goal, prefetch_heuristic
from ..map.cell_set cimport Cover
from ..map.jump_bits cimport (
    Cursor,
    JumpBits,
    cursor_at,
    leads_to_turn,
    next_halt,
    number_of,
    read_next,
)
from ..map.lattice cimport Bounds
from ..map.map cimport OPEN_NEIGHBORS, ROUGH, Map, jump_successors, position
from ..map.move_tables cimport DOWN, LEFT, RIGHT, UP, Rules, direction_of
from ..map.overlay cimport ExtraHalts
from ..map.step_cost cimport cost_over
from ..relax.node_pool cimport node_for
from ..relax.relax cimport Way, relax, steps_so_far
from ..relax.rounding cimport BELOW_ANY_TIE
from ..relax.state cimport State, cell_of, is_reached, parent_of
from ..relax.tracer cimport Recorder, Tracer

cdef enum:
    # Jumps are held to a few times the route's length, and always to what takes a moment.
    MIN_SCAN = 1 << 10
    MAX_SCAN = 1 << 14
    MIN_DIAGONAL = 2
    MAX_DIAGONAL = 1 << 10
    CELLS_AT_A_TIME = 16  # of a diagonal run
    MAX_SUCCESSORS = 2 * CELLS_AT_A_TIME + 1  # room for their scans, and for the run's own end
    NO_NODE = -1
    NEVER = 1 << 30  # more steps than any map has room for

cdef enum:  # sets of directions
    VERTICAL = 1 << UP | 1 << DOWN
    HORIZONTAL = 1 << LEFT | 1 << RIGHT
    DIAGONAL = 0xFF & ~(VERTICAL | HORIZONTAL)

cdef extern from *:
    # A way must be shorter by this much of a step to count as shorter, and not as rounding.
    const double CLEAR_SAVING "0.01"


cdef struct Jumper:
    Py_ssize_t cell
    Py_ssize_t x
    Py_ssize_t y
    double cost  # so far
    Py_ssize_t steps  # so far


cdef struct SideScan:  # from a cell of a diagonal run
    int steps  # to that cell
    int direction


cdef struct Expansion:
    Py_ssize_t node
    double ground_cost
    Py_ssize_t max_scan
    Py_ssize_t max_diagonal
    # In unit costs no path between two cells is shorter than a jump. So once a jump has reached
    # the only goal, the node needs no other successor.
    bint is_at_goal
    # Successors are relaxed together, so that the waits for their memory overlap.
    int successor_count
    Way successors[MAX_SUCCESSORS]


cdef inline void expand_by_jumps(
    State* s, Py_ssize_t node, unsigned neighborhood, const ExtraHalts* extra, Tracer* tracer
) noexcept nogil:
    """`extra` is NULL unless the search has an overlay."""
    cdef const Map* map = s.view.map
    cdef Py_ssize_t cell = cell_of(s, node), x, y, parent_x, parent_y
    x, y = position(map, cell)
    parent_x, parent_y = position(map, cell_of(s, parent_of(s, node)))
    cdef Jumper here = Jumper(cell, x, y, s.nodes[node].cost, steps_so_far(s, node))
    cdef Expansion e
    begin_expansion(s, &e, node, &here)

    cdef int heading = last_heading(&map.rules, x - parent_x, y - parent_y)
    cdef unsigned successors = jump_successors(map, neighborhood, heading)
    cdef unsigned runs = successors & (VERTICAL if map.rules.count == 4 else DIAGONAL)
    cdef unsigned scans = successors & ~runs & worth_scanning(s, x, y, extra)
    while scans:
        if not scan(s, &e, &here, pop_lowest_bit(&scans), extra, tracer):
            runs = scans = 0
    while runs and not e.is_at_goal:
        run_diagonally(s, &e, &here, pop_lowest_bit(&runs), extra, tracer)
    relax_successors(s, &e, tracer)


cdef inline void begin_expansion(
    const State* s, Expansion* e, Py_ssize_t node, const Jumper* here
) noexcept nogil:
    e.node, e.successor_count, e.is_at_goal = node, 0, False
    e.ground_cost = 1 if s.in_unit_costs else s.view.map.costs[here.cell]
    cdef double length = here.cost if s.in_unit_costs else here.cost / e.ground_cost
    length += distance_to_goal(&s.heuristic, here.x, here.y)
    cdef Py_ssize_t route_length = <Py_ssize_t>smaller(length, MAX_SCAN)
    e.max_scan = min(MIN_SCAN + 2 * route_length, MAX_SCAN)
    e.max_diagonal = min(MIN_DIAGONAL + route_length // 2, MAX_DIAGONAL)


cdef inline int last_heading(const Rules* rules, Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The direction of the last step of a jump that goes (dx, dy)."""
    if rules.count == 4:
        return direction_of(dx, dy * (dx == 0))
    return direction_of(dx * (llabs(dx) >= llabs(dy)), dy * (llabs(dy) >= llabs(dx)))


cdef inline unsigned worth_scanning(
    const State* s, Py_ssize_t x, Py_ssize_t y, const ExtraHalts* extra
) noexcept nogil:
    """The directions in which a scan may find something. Most would run into dead ends."""
    cdef const JumpBits* scans = &s.jump_maps.scans[0]
    cdef unsigned directions = lines_to_boxes(&s.goals.cover, x, y)
    directions |= leads_to_turn(&scans[LEFT], x, y) << LEFT
    directions |= leads_to_turn(&scans[RIGHT], x, y) << RIGHT
    if s.view.map.rules.count == 8:
        directions |= leads_to_turn(&scans[UP], x, y) << UP
        directions |= leads_to_turn(&scans[DOWN], x, y) << DOWN
    return directions if extra == NULL else directions | lines_with_halts(extra, x, y)


cdef inline void run_diagonally(
    State* s, Expansion* e, const Jumper* start, int d, const ExtraHalts* extra, Tracer* tracer
) noexcept nogil:
    """The first step must be legal.

    Which cells have a scan that is worth making is close to random. So the run first lists the
    scans of several cells, which takes no branch, and then makes them.
    """
    cdef const Map* map = s.view.map
    cdef const uint8_t* successors_of = map.rules.successors[d]
    cdef int dx = map.rules.dx[d], dy = map.rules.dy[d]
    cdef unsigned ahead = 1 << d, both_sides = map.rules.branches[d], natural = ahead | both_sides
    cdef int side_a = lowest_bit(both_sides), side_b = lowest_bit(without_lowest_bit(both_sides))
    cdef Cursor leads_a = cursor_at(&s.jump_maps.scans[side_a], start.x, start.y, dx, dy)
    cdef Cursor leads_b = cursor_at(&s.jump_maps.scans[side_b], start.x, start.y, dx, dy)

    cdef SideScan listed[2 * CELLS_AT_A_TIME]
    cdef Jumper at
    cdef unsigned successors = ahead, sides, forced
    cdef bint ends_in_node = False
    cdef Py_ssize_t cell = start.cell, steps = 0, last_step, count, i
    cdef Py_ssize_t pause = min(steps_to_line_up(&s.goals.cover, start, dx, dy), e.max_diagonal)
    while successors & ahead:
        count, last_step = 0, steps + CELLS_AT_A_TIME
        while successors & ahead and steps < last_step:
            steps += 1
            cell += map.offset[d]
            prefetch(map.neighborhoods + cell + 8 * map.offset[d])
            successors = successors_of[map.neighborhoods[cell] & (OPEN_NEIGHBORS | ROUGH)]
            forced = successors & ~natural
            sides = read_next(&leads_a) << side_a | read_next(&leads_b) << side_b
            if extra != NULL:
                sides |= lines_with_halts(extra, start.x + steps * dx, start.y + steps * dy)
                forced |= s.view.overlay[cell]
            if forced or steps == pause:
                at = after_run(s, e, start, d, steps)
                if forced or steps == e.max_diagonal or is_in_goal_box(s, &at):
                    ends_in_node, successors = True, 0
                    break
                sides |= lines_to_boxes(&s.goals.cover, at.x, at.y)  # even into a dead end
                pause = min(steps + steps_to_line_up(&s.goals.cover, &at, dx, dy), e.max_diagonal)
            listed[count] = SideScan(steps, side_a)
            count += has_bit(sides & successors, side_a)
            listed[count] = SideScan(steps, side_b)
            count += has_bit(sides & successors, side_b)

        if e.successor_count + count >= MAX_SUCCESSORS:
            relax_successors(s, e, tracer)
        for i in range(count):
            at = after_run(s, e, start, d, listed[i].steps)
            if not scan(s, e, &at, listed[i].direction, extra, tracer):
                ends_in_node, successors = False, 0
                break
    if ends_in_node:
        add_successor(s, e, after_run(s, e, start, d, steps), tracer)
    s.work += steps


cdef inline Jumper after_run(
    const State* s, const Expansion* e, const Jumper* start, int d, Py_ssize_t steps
) noexcept nogil:
    cdef const Map* map = s.view.map
    return Jumper(
        start.cell + steps * map.offset[d],
        start.x + steps * map.rules.dx[d],
        start.y + steps * map.rules.dy[d],
        start.cost + cost_over(steps * s.lengths[d], e.ground_cost),
        start.steps + steps,
    )


cdef inline bint scan(
    State* s, Expansion* e, const Jumper* at, int d, const ExtraHalts* extra, Tracer* tracer
) noexcept nogil:
    """The first step must be legal. Returns False if the jumper need go no further."""
    cdef const Map* map = s.view.map
    cdef const JumpBits* bits = &s.jump_maps.scans[d]
    cdef int dx = map.rules.dx[d], dy = map.rules.dy[d]
    cdef Py_ssize_t steps, to_halt, to_goal = steps_to_box(&s.goals.cover, at, dx, dy)
    cdef bint is_turn
    steps, is_turn = next_halt(bits, number_of(&bits.numbering, at.x, at.y), e.max_scan)
    if extra != NULL and has_bit(lines_with_halts(extra, at.x, at.y), d):
        to_halt = distance_to_bit(extra.bits[d], number_of(&bits.numbering, at.x, at.y), steps)
        if to_halt <= steps:
            steps, is_turn = to_halt, True
    if to_goal <= steps:
        steps = to_goal
        e.is_at_goal = s.in_unit_costs and s.heuristic.octile_to_one_cell
    elif not is_turn:
        return True
    cdef Jumper end = Jumper(
        at.cell + steps * map.offset[d],
        at.x + steps * dx,
        at.y + steps * dy,
        at.cost + cost_over(steps, e.ground_cost),
        at.steps + steps,
    )
    cdef Py_ssize_t rival = add_successor(s, e, end, tracer)
    return not (e.is_at_goal or (rival != NO_NODE and is_overtaken(s, e, &end, rival, d, steps)))


cdef inline bint is_overtaken(
    const State* s, const Expansion* e, const Jumper* end, Py_ssize_t node, int d, Py_ssize_t steps
) noexcept nogil:
    """Whether the cell at which a scan began needs no successors. The scan has gone some steps,
    and ended at a node whose way is no dearer. That way may serve the first cell better too.

    It does if turning back along the scan is cheaper. It does too if it came through that cell
    itself, even at the same cost: each cell needs the successors of only one cheapest way to it
    (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016).
    """
    cdef const Map* map = s.view.map
    cdef Py_ssize_t shared = 0, x, y, along, across  # the steps that both take to the end
    if s.in_unit_costs:  # so that way ends with a jump, and the costs are exact
        x, y = position(map, cell_of(s, parent_of(s, node)))
        along = (end.x - x) * map.rules.dx[d] + (end.y - y) * map.rules.dy[d]
        across = llabs((end.x - x) * map.rules.dy[d] + (end.y - y) * map.rules.dx[d])
        shared = max(along - across if map.rules.count == 8 else along, 0)
    cdef double detour = cost_over(2 * (steps - shared) + CLEAR_SAVING, e.ground_cost)
    return shared > steps or s.nodes[node].cost + detour < end.cost


cdef inline unsigned lines_with_halts(
    const ExtraHalts* extra, Py_ssize_t x, Py_ssize_t y
) noexcept nogil:
    """The directions in which a scan from (x, y) may meet a cell that the overlay marks."""
    return extra.in_row[y] * HORIZONTAL | extra.in_column[x] * VERTICAL


cdef inline Py_ssize_t add_successor(
    State* s, Expansion* e, Jumper end, Tracer* tracer
) noexcept nogil:
    """Note the end of a jump. Returns its node if that has a way as cheap, or else NO_NODE."""
    cdef Py_ssize_t node = node_for(&s.pool, end.cell)
    cdef double known_cost = s.nodes[node].cost if is_reached(s, node) else INFINITY
    prefetch_heuristic(&s.heuristic, end.cell)
    # It is always written, and counted only if it may help, which takes no branch.
    e.successors[e.successor_count] = Way(node, end.x, end.y, e.node, end.cost, end.steps)
    e.successor_count += end.cost * BELOW_ANY_TIE <= known_cost or Tracer is Recorder
    return node if known_cost <= end.cost < INFINITY else NO_NODE


cdef inline void relax_successors(State* s, Expansion* e, Tracer* tracer) noexcept nogil:
    for i in range(e.successor_count):
        relax(s, e.successors[i], tracer)
    e.successor_count = 0


# A jump must not pass a goal by. The rest of this file tells it where to stop and look.

cdef inline bint is_in_goal_box(const State* s, const Jumper* at) noexcept nogil:
    return distance_to_goal(&s.heuristic, at.x, at.y) == 0


cdef inline unsigned lines_to_boxes(const Cover* cover, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """The directions in which a scan from (x, y) heads for one of the boxes."""
    cdef unsigned directions = 0
    cdef const Bounds* box
    for i in range(cover.box_count):
        box = &cover.boxes[i]
        if is_between(y, box.top, box.bottom):
            directions |= (x > box.left) << LEFT | (x < box.right) << RIGHT
        if is_between(x, box.left, box.right):
            directions |= (y > box.top) << UP | (y < box.bottom) << DOWN
    return directions


cdef inline Py_ssize_t steps_to_box(
    const Cover* cover, const Jumper* at, int dx, int dy
) noexcept nogil:
    """How far a scan goes before it is in one of the boxes."""
    cdef Py_ssize_t steps = NEVER, i
    cdef const Bounds* box
    for i in range(cover.box_count):
        box = &cover.boxes[i]
        if is_between(at.y, box.top, box.bottom) and dx:
            steps = min(steps, steps_into(box.left, box.right, at.x, dx))
        if is_between(at.x, box.left, box.right) and dy:
            steps = min(steps, steps_into(box.top, box.bottom, at.y, dy))
    return steps


cdef inline Py_ssize_t steps_to_line_up(
    const Cover* cover, const Jumper* at, int dx, int dy
) noexcept nogil:
    """How far a diagonal run goes before it shares a row or a column with one of the boxes."""
    cdef Py_ssize_t steps = NEVER, i
    for i in range(cover.box_count):
        steps = min(steps, steps_into(cover.boxes[i].top, cover.boxes[i].bottom, at.y, dy))
        steps = min(steps, steps_into(cover.boxes[i].left, cover.boxes[i].right, at.x, dx))
    return steps


cdef inline Py_ssize_t steps_into(
    Py_ssize_t low, Py_ssize_t high, Py_ssize_t at, int sign
) noexcept nogil:
    """The fewest steps of `sign`, one or more, that lead into a range; NEVER or more if none do."""
    cdef Py_ssize_t to_low = (low - at) * sign, to_high = (high - at) * sign
    cdef bint is_behind = max(to_low, to_high) < 1
    return max(min(to_low, to_high), 1) | (NEVER * is_behind)


cdef inline bint is_between(Py_ssize_t at, Py_ssize_t low, Py_ssize_t high) noexcept nogil:
    """One comparison does for two, as a negative difference is a huge unsigned one."""
    return <size_t>(at - low) <= <size_t>(high - low)
