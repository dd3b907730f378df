"""Turns a cheapest path into an equally cheap one that looks right.

A grid has very many cheapest paths, which differ only in the order of their steps, and a fast
search finds an extreme one: all the diagonals first, say. Breaking its ties towards the straight
line would slow it down, and jump point search cannot do so at all. So the steps are reordered
afterwards, a section at a time (section.pxd), to follow the taut line (taut.pxd) or to turn
seldom (few_turns.pxd). The path keeps its ends, its number of steps and, but for the
rounding of a sum in another order, its cost.

Each section begins with the last straight run of the one before. That run must touch an obstacle,
or cutting across would be cheaper, so sections that are each taut make a path that is taut.
"""

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from ..base.memory cimport try_resize
from ..map.map cimport is_smooth, wraps
from ..map.move_tables cimport LEFT, UP, UP_LEFT
from ..map.step_cost cimport cost_over
from ..map.view cimport plain_view
from .few_turns cimport OTHER_KIND, take_fewest_turns
from .ground cimport Ground, Path, direction_between, index_of, price_of
from .section cimport Section, last_turn, locate, write_section
from .section_readers cimport read_section, read_wide_section
from .split_diagonals cimport join_diagonals, split_diagonals
from .taut cimport pull_taut
from .weave cimport weave_along_line

cdef enum:
    CELLS_ON_STACK = 1024  # a path of no more than these needs no allocation


cdef void lay_out(
    View view, Outline outline, XY* cells, double* running_costs, int prefer
) noexcept nogil:
    """Write the cells of a cheapest path, straightened, and the cost so far at each."""
    cdef const Map* map = view.map
    cdef Py_ssize_t at = 0, i, _step
    cdef int d
    cdef double price
    cells[0], running_costs[0] = outline.start, 0
    for i in range(outline.stretch_count):
        d = outline.stretches[i].direction
        price = cost_over(map.lengths.exact[d], map.cost_range.cheapest)
        for _step in range(outline.stretches[i].count):
            cells[at + 1] = XY(cells[at].x + map.rules.dx[d], cells[at].y + map.rules.dy[d])
            running_costs[at + 1] = running_costs[at] + price
            at += 1
    straighten(view, cells, running_costs, at + 1, prefer)


cdef void straighten(
    View view, XY* cells, double* running_costs, Py_ssize_t count, int prefer
) noexcept nogil:
    """Reorder a cheapest path in place, with its running costs, as a `Preference` says.

    The map's neighbourhoods must have been made, and turns must be free. If there is no memory
    to work in, the path stays as it is.
    """
    cdef const Map* map = view.map
    cdef bint plain = map.rules.plain and not wraps(map) and not map.lengths.row_stride
    cdef bint all_even = plain and is_smooth(map) and view.raised_costs == NULL
    cdef Ground ground = Ground(view, plain, all_even, NULL, NULL)
    cdef Path path = Path(cells, count, count)
    reorder(&ground, &path, prefer, map.cost_range.cheapest == 0 and stalls(running_costs, count))
    if path.priced < count:
        add_up_costs(&ground, &path, running_costs)


cdef void straighten_along_tight_steps(
    const Map* map, IsTight is_tight, void* context, XY* cells, Py_ssize_t count, int prefer
) noexcept nogil:
    """The same for a path out of a field, whose new steps are all ones that `is_tight` accepts.
    Of the map, this reads only the width, the height, the rules and the step lengths."""
    cdef Ground ground = Ground(plain_view(map), False, False, is_tight, context)
    cdef Path path = Path(cells, count, count)
    reorder(&ground, &path, prefer, may_be_free=True)


cdef void reorder(const Ground* ground, Path* path, int prefer, bint may_be_free) noexcept nogil:
    """`may_be_free` says that the path may cross free ground, where a diagonal step of any length
    costs no more than a straight one."""
    if prefer == AS_FOUND or path.count < 3:
        return
    cdef const Map* map = ground.view.map
    cdef const double* lengths = map.lengths.exact
    cdef bint shoved = map.rules.double_x or map.rules.double_y
    if map.rules.count == 8 and (map.rules.plain or shoved):
        if lengths[UP_LEFT] <= lengths[UP] or may_be_free:
            reorder_sections(ground, path, LINE, wide=True)
        if lengths[UP_LEFT] == lengths[UP] + lengths[LEFT]:
            if reorder_as_four_moves(ground, path, prefer):
                return
    reorder_sections(ground, path, prefer, wide=False)


cdef bint stalls(const double* running_costs, Py_ssize_t count) noexcept nogil:
    """Whether two steps in a row cost nothing."""
    cdef Py_ssize_t i
    for i in range(2, count):
        if running_costs[i] == running_costs[i - 2]:
            return True
    return False


cdef void add_up_costs(
    const Ground* ground, const Path* path, double* running_costs
) noexcept nogil:
    """Sum the steps in their new order, so that the total rounds just as `Grid.cost_of` has it."""
    cdef const Map* map = ground.view.map
    cdef const XY* cells = path.cells
    cdef double cost = running_costs[path.priced - 1]
    cdef double prices[2]  # of a straight step and a diagonal one
    cdef Py_ssize_t i, a, b
    if ground.all_even and map.lengths.exact[UP] == map.lengths.exact[LEFT]:
        prices[0] = cost_over(map.lengths.exact[UP], map.cost_range.cheapest)
        prices[1] = cost_over(map.lengths.exact[map.rules.count - 1], map.cost_range.cheapest)
        for i in range(path.priced, path.count):
            cost += prices[(cells[i].x != cells[i - 1].x) & (cells[i].y != cells[i - 1].y)]
            running_costs[i] = cost
        return
    for i in range(path.priced, path.count):
        a, b = index_of(map, cells[i - 1]), index_of(map, cells[i])
        cost += price_of(ground, a, b, direction_between(map, cells[i - 1], cells[i]))
        running_costs[i] = cost


cdef bint reorder_as_four_moves(const Ground* ground, Path* path, int prefer) noexcept nogil:
    """See split_diagonals.pxd. False if the path is still as it was."""
    cdef XY* cells = <XY*>try_resize(NULL, 2 * path.count, sizeof(XY))
    if cells == NULL:
        return False
    cdef Path split = Path(cells, 0, 0)
    split_diagonals(ground, path, &split)
    reorder_sections(ground, &split, prefer, wide=False)
    cdef bint done = join_diagonals(ground, &split, path)
    free(cells)
    return done


cdef void reorder_sections(const Ground* ground, Path* path, int prefer, bint wide) noexcept nogil:
    # For each cell there is a level and, after all of those, a byte for `weave_along_line`.
    cdef int32_t on_stack[2 * CELLS_ON_STACK]
    cdef int32_t* room = on_stack
    if path.count > CELLS_ON_STACK:
        room = <int32_t*>try_resize(NULL, path.count, sizeof(int32_t) + sizeof(uint8_t))
        if room == NULL:
            return
    cdef Section section
    cdef Py_ssize_t first = 0
    section.ground, section.level = ground[0], room
    while first < path.count - 2:
        if wide:
            read_wide_section(&section, path, first)
        else:
            read_section(&section, path, first)
        if section.top_kind:
            reorder_section(&section, path, prefer, <uint8_t*>(room + path.count))
        if first + section.steps == path.count - 1:
            break
        first += (last_turn(&section) or section.steps) if section.steps else 1
    if room != on_stack:
        free(room)


cdef inline void reorder_section(
    Section* section, Path* path, int prefer, uint8_t* room
) noexcept nogil:
    locate(section, path)
    cdef bint is_whole = section.steps == path.count - 1
    section.changed = prefer == FEW_TURNS
    if prefer == FEW_TURNS:
        take_fewest_turns(section, 0, section.steps, kind_before(section, path))
    elif pull_taut(section, 0, section.steps, is_whole) and is_whole and not section.keeps_parity:
        weave_along_line(section, room)
    if section.changed:
        write_section(section, path)


cdef inline int kind_before(const Section* section, const Path* path) noexcept nogil:
    """The kind of the step that leads into a section."""
    if section.first == 0:
        return OTHER_KIND
    cdef const XY* step = path.cells + section.first - 1
    cdef int d = direction_between(section.ground.view.map, step[0], step[1])
    return 0 if d == section.direction[0] else 1 if d == section.direction[1] else OTHER_KIND
