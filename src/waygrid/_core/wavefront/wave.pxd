# A wave is Dijkstra's algorithm on uniform ground, with no order in its queue.
#
# No step costs less than a straight one. So of the cells whose costs lie within one such step of
# the cheapest that waits, none can improve another, and they may be expanded in any order (Dinitz,
# 1978). That is a round. A cell that a diagonal step has put beyond the round's limit waits for the
# next. Where all steps are equal none does, and this is breadth-first search.
#
# With an `Aim` the limit is on cost plus heuristic, which makes it A*. A step towards the goal then
# stays within the round, and may improve a cell that was expanded. That is expanded again.
#
#     add_source(&wave, costs, cell, 0)
#     while next_round(&wave):
#         limit += step
#         while wave.now.count:
#             expand_batch(&wave, costs, lengths, limit, NULL)

from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, llabs
from libc.string cimport memcpy

from ..base.array cimport try_reserve
from ..base.bits cimport prefetch, smaller
from ..heuristic.distance cimport length_of
from ..heuristic.links cimport link_bound
from ..map.lattice cimport Point, point_at
from ..map.map cimport OPEN_NEIGHBORS, Map, position
from ..map.move_tables cimport STRAIGHT_COUNT
from ..map.view cimport View, neighborhood_in
from .successors cimport (
    AT_SOURCE,
    DIRECTIONS,
    HEADINGS,
    STEP_HEADINGS,
    Successors,
    class_of,
    row_for,
)

# A field's costs are the map's own, and infinity until they are reached. A route counts in fixed
# point, so that its sums are exact, and a crowd in whole weights. Those count up from ORIGIN, so
# that memory which is 0, and which the system need not supply until it is touched, stands for cells
# that are not reached.
ctypedef fused Cost:
    double
    int64_t

cdef extern from *:
    const int64_t ONE_STEP "((int64_t)1 << 31)"
    const int64_t ORIGIN "(-((int64_t)1 << 62))"

cdef enum:
    BATCH = 64  # cells
    MOST_STEPS = BATCH * DIRECTIONS


cdef struct Arrival:
    uint32_t cell
    uint32_t heading


cdef struct Arrivals:  # a growable array
    Arrival* items
    Py_ssize_t count
    Py_ssize_t capacity


cdef struct Steps:  # those of one batch
    uint32_t cells[MOST_STEPS]  # that they leave
    uint8_t headings[MOST_STEPS]
    Py_ssize_t count


cdef struct Wave:
    View view
    const Successors* successors
    Py_ssize_t offsets[HEADINGS]  # what the step with each heading adds to a cell's index
    Arrivals now
    Arrivals later
    bint out_of_memory  # the wave has ended early

    Py_ssize_t expanded
    Py_ssize_t on_open_ground  # about how many of those had no wall beside them
    Py_ssize_t reached
    uint32_t* reached_cells  # only with whole costs, and with room for one more than all


cdef struct Aim:
    const Map* map
    Point goal
    PyObject* links  # as in `Heuristic`
    double per_cost  # what a cost of 1 is in fixed point


cdef inline void begin_wave(Wave* wave, View view, const Successors* table) noexcept nogil:
    """The wave keeps its arrays. The overlay, if there is one, must only avoid cells."""
    cdef int heading, d
    wave.view, wave.successors = view, table
    for heading in range(STEP_HEADINGS):
        d = heading % DIRECTIONS
        wave.offsets[heading] = table.dy[d] * view.map.width + table.dx[d]
    wave.now.count = wave.later.count = wave.expanded = wave.on_open_ground = wave.reached = 0
    wave.out_of_memory = False


cdef inline void release_wave(Wave* wave) noexcept nogil:
    free(wave.now.items)
    free(wave.later.items)


cdef inline void set_lengths(Cost* lengths, Cost straight, Cost diagonal) noexcept:
    """Write the cost of the step with each heading. Without diagonals, the two must be equal."""
    cdef int heading
    for heading in range(STEP_HEADINGS):
        lengths[heading] = straight if heading % DIRECTIONS < STRAIGHT_COUNT else diagonal


cdef inline void add_source(Wave* wave, Cost* costs, Py_ssize_t cell, Cost cost) noexcept nogil:
    """Queue an open cell for the first round. All sources must have the same cost."""
    cdef Py_ssize_t x, y
    if is_reached(costs[cell]) or not has_room(wave, &wave.later, 1):
        return
    x, y = position(wave.view.map, cell)
    wave.later.items[wave.later.count] = Arrival(
        cell, AT_SOURCE + class_of(&wave.view.map.rules, x, y)
    )
    if Cost is not double:
        wave.reached_cells[wave.reached] = cell
    costs[cell], wave.later.count, wave.reached = cost, wave.later.count + 1, wave.reached + 1


cdef inline bint next_round(Wave* wave) noexcept nogil:
    """Take up the cells that have waited, once `now` is empty. False if there are none."""
    wave.now, wave.later = wave.later, wave.now
    return wave.now.count != 0


cdef inline void expand_batch(
    Wave* wave, Cost* costs, const Cost* lengths, Cost limit, const Aim* aim
) noexcept nogil:
    """Expand some of this round's cells. `lengths` has the cost of the step with each heading.

    Whether a cell is due, how many steps it has and whether each improves anything are all close to
    random. To need no branch on them, each is a loop of its own over the whole batch. What may not
    be wanted is always written, and is kept by counting it.
    """
    if not (has_room(wave, &wave.now, MOST_STEPS) and has_room(wave, &wave.later, MOST_STEPS + 1)):
        return
    cdef Py_ssize_t count = min(wave.now.count, <Py_ssize_t>BATCH)
    wave.now.count -= count
    cdef Arrival* batch = wave.now.items + wave.now.count  # the newest, so that A* dives
    cdef Arrivals* queue = &wave.later if aim == NULL else &wave.now
    cdef Arrival due[BATCH]
    cdef Steps steps
    cdef bint all_equal = lengths[0] == lengths[DIRECTIONS - 1] and not wave.view.map.links.count
    if aim == NULL and all_equal:  # all are due, at one cost
        list_steps(wave, batch, count, costs, &steps)
        relax_steps(wave, &steps, costs, lengths, limit, queue, True)
    else:
        count = find_due(wave, batch, count, costs, limit, aim, due)
        list_steps(wave, due + BATCH - count, count, costs, &steps)
        relax_steps(wave, &steps, costs, lengths, limit, queue, False)


cdef inline Py_ssize_t find_due(
    Wave* wave,
    const Arrival* batch,
    Py_ssize_t count,
    const Cost* costs,
    Cost limit,
    const Aim* aim,
    Arrival* due,
) noexcept nogil:
    """List the cells that are within the limit, and return how many. The others have to wait."""
    cdef Arrival* later = wave.later.items + wave.later.count
    cdef Py_ssize_t kept = 0, i
    cdef Arrival at
    for i in range(count):
        due[BATCH - 1 - kept] = later[i - kept] = at = batch[count - 1 - i]
        kept += costs[at.cell] < (limit if aim == NULL else limit - estimate(aim, at.cell))
    wave.later.count += count - kept
    return kept


cdef inline void list_steps(
    Wave* wave, const Arrival* batch, Py_ssize_t count, const Cost* costs, Steps* steps
) noexcept nogil:
    cdef const uint8_t* counts = &wave.successors.counts[0]
    cdef const uint8_t* headings = &wave.successors.headings[0]
    cdef const Py_ssize_t* offsets = wave.offsets
    cdef View view = wave.view
    cdef Py_ssize_t listed = 0, cell, row, ahead, i, j
    cdef unsigned is_open = 0
    for i in reversed(range(count)):
        cell = batch[i].cell
        ahead = cell + 2 * offsets[batch[i].heading]
        prefetch(costs + ahead)
        prefetch(view.map.neighborhoods + ahead)
        is_open = neighborhood_in(view, cell) & OPEN_NEIGHBORS
        row = row_for(batch[i].heading, is_open)
        memcpy(&steps.headings[listed], headings + row * DIRECTIONS, DIRECTIONS)
        for j in range(DIRECTIONS):
            steps.cells[listed + j] = cell
        listed += counts[row]
    steps.count, wave.expanded = listed, wave.expanded + count
    wave.on_open_ground += count * (is_open == OPEN_NEIGHBORS)  # the last cell is the sample


cdef inline void relax_steps(
    Wave* wave,
    const Steps* steps,
    Cost* costs,
    const Cost* lengths,
    Cost limit,
    Arrivals* queue,
    bint all_equal,
) noexcept nogil:
    """Relax the steps, and queue each cell that one of them improves."""
    cdef Arrival* improved = queue.items + queue.count
    cdef uint32_t* reached_cells = wave.reached_cells
    cdef const Py_ssize_t* offsets = wave.offsets
    cdef Py_ssize_t reached = wave.reached, heading, cell, i
    cdef Cost old, new
    # After a gain in the last bits, the cell's old heading lists all the steps that are needed, as
    # a field prunes no ties. The cell has yet to be expanded, so it need not be queued twice.
    cdef Cost rounding = lengths[0] / 1024 if Cost is double else 0
    for i in range(steps.count):
        heading = steps.headings[i]
        cell = steps.cells[i] + offsets[heading]
        old, new = costs[cell], limit if all_equal else costs[steps.cells[i]] + lengths[heading]
        if Cost is double:
            costs[cell] = smaller(old, new)
        else:
            costs[cell], reached_cells[reached] = min(old, new), cell
        reached += not is_reached(old)
        improved[0] = Arrival(cell, heading)
        improved += not is_reached(old) if all_equal else new + rounding < old
    queue.count, wave.reached = improved - queue.items, reached


cdef inline int64_t estimate(const Aim* aim, Py_ssize_t cell) noexcept nogil:
    """The heuristic: the distance to the goal if there were no walls."""
    cdef Py_ssize_t x, y
    x, y = position(aim.map, cell)
    if aim.links != NULL:
        return <int64_t>smaller(link_bound(aim.links, x, y) * aim.per_cost + 0.5, -ORIGIN // 4)
    cdef Point at = point_at(&aim.map.rules, x, y)
    cdef double dx = llabs(at.x - aim.goal.x), dy = llabs(at.y - aim.goal.y)
    return <int64_t>(length_of(&aim.map.lengths, dx, dy) * ONE_STEP)


cdef inline bint is_reached(Cost cost) noexcept nogil:
    if Cost is double:
        return cost < INFINITY
    else:
        return cost != 0


cdef inline bint has_room(Wave* wave, Arrivals* queue, Py_ssize_t more) noexcept nogil:
    """If there is no memory, it empties the queues, which ends the wave."""
    if try_reserve(&queue.items, &queue.capacity, queue.count + more, sizeof(Arrival)):
        return True
    wave.out_of_memory, wave.now.count, wave.later.count = True, 0, 0
    return False
