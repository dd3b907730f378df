"""Turns a cheapest path into an equally cheap one that looks right.

A grid has very many cheapest paths, which differ only in the order of their steps, and a fast
search finds an extreme one: all the diagonals first, say. Breaking its ties towards the straight
line would slow it down, and jump point search cannot do so at all. So the steps are reordered
afterwards, a section at a time (section.pxd), to follow the taut line (taut.pxd) or to turn
seldom (few_turns.pxd). The path keeps its ends, its number of steps and, but for the
rounding of a sum in another order, its cost.

Each section begins with the last straight run of the one before. That run must touch an obstacle,
or cutting across would be cheaper, so sections that are each taut make a path that is taut.

A path is read as stretches of equal steps (stretches.pxd). If it comes in that form, as it does
from jumps, its cells are not written until they are in their final order.

A section has two kinds of step, which lie in a plane. A path in a volume goes to interleave.pxd.
"""

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from ..base.memory cimport try_resize
from ..map.map cimport cell_index
from ..map.move_tables cimport LEFT, UP, UP_LEFT
from ..map.step_cost cimport cost_over
from ..map.view cimport plain_view
from .few_turns cimport OTHER_KIND, take_fewest_turns
from .ground cimport Ground, Path, direction_between, ground_in, price_of
from .interleave cimport interleave
from .section cimport Section, kind_of_step, last_turn, locate, write_section
from .section_readers cimport LEVELS_AT_ONCE, read_section, read_wide_section
from .split_diagonals cimport join_diagonals, split_diagonals
from .stretches cimport Reader, begin_run, find_stretches, reader_of, write_until_loose
from .taut cimport pull_taut
from .weave cimport weave_along_line

cdef enum:
    CELLS_ON_STACK = 1024  # a path of no more than these needs no allocation


cdef void lay_out(
    View view, Outline outline, XY* cells, double* running_costs, int prefer
) noexcept nogil:
    """Write the cells of a cheapest path, straightened, and the cost so far at each.

    The map's neighbourhoods must have been made. The costs are written last, so until then their
    array may hold the stretches.
    """
    cdef const double* lengths = view.map.lengths.exact
    cdef Ground ground = ground_in(view)
    cdef Path path = Path(cells, outline.steps + 1, 1)
    cdef Reader reader = reader_of(outline.stretches, NULL, outline.stretch_count)
    cdef bint bends = prefer != AS_FOUND and outline.stretch_count > 1 and outline.steps > 1
    # Other diagonals need the further passes of `reorder`, which begin from the cells.
    cdef bint one_pass = ground.all_even and (
        view.map.rules.count == 4 or lengths[UP] < lengths[UP_LEFT] != lengths[UP] + lengths[LEFT]
    )
    cells[0] = outline.start
    if not (bends and one_pass and reorder_stretches(&ground, &reader, &path, prefer, wide=False)):
        write_until_loose(view, &reader, &path, stops=False)
        if bends:
            reorder(&ground, &path, prefer, may_be_free=view.map.cost_range.cheapest == 0)
    running_costs[0] = 0
    add_up_costs(&ground, &path, running_costs)


cdef void straighten(
    View view, XY* cells, double* running_costs, Py_ssize_t count, int prefer
) noexcept nogil:
    """Reorder a cheapest path in place, with its running costs, as a `Preference` says.

    The map's neighbourhoods must have been made, and turns must be free. If there is no memory
    to work in, the path stays as it is.
    """
    cdef Ground ground = ground_in(view)
    cdef Path path = Path(cells, count, count)
    cdef bint has_free_cells = view.map.cost_range.cheapest == 0
    reorder(&ground, &path, prefer, has_free_cells and stalls(running_costs, count))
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
    if map.rules.has_z:
        interleave(ground, path, prefer == FEW_TURNS)
        return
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
    cdef double prices[11]  # of the step (dx, dy) at 5 + dx + 4 * dy
    cdef double unit = cost_over(map.lengths.exact[UP], map.cost_range.cheapest), price
    cdef bint all_whole = unit < 1 << 20 and unit == <int>unit
    cdef Py_ssize_t i, a, b
    cdef int d, steps
    if ground.all_even and ground.plain:
        for d in range(map.rules.count):
            price = cost_over(map.lengths.exact[d], map.cost_range.cheapest)
            prices[5 + map.rules.dx[d] + 4 * map.rules.dy[d]] = price
            all_whole &= price == unit
        if all_whole:  # the sums are exact, so none has to wait for the one before
            for steps in range(<int>path.count):
                running_costs[steps] = steps * unit
            return
        b = cells[path.priced - 1].x + 4 * <Py_ssize_t>cells[path.priced - 1].y
        for i in range(path.priced, path.count):
            a, b = b, cells[i].x + 4 * <Py_ssize_t>cells[i].y
            cost += (prices + 5)[b - a]
            running_costs[i] = cost
        return
    for i in range(path.priced, path.count):
        a, b = cell_index(map, cells[i - 1]), cell_index(map, cells[i])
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
    """Reorder a path whose cells have been written."""
    cdef double prices_on_stack[CELLS_ON_STACK]
    cdef Stretch stretches_on_stack[CELLS_ON_STACK]
    cdef double* prices = prices_on_stack
    cdef Stretch* stretches = stretches_on_stack
    if path.count > CELLS_ON_STACK:
        prices = <double*>try_resize(NULL, path.count, sizeof(double) + sizeof(Stretch))
        if prices == NULL:
            return
        stretches = <Stretch*>(prices + path.count)
    cdef Py_ssize_t count = find_stretches(ground, path, stretches, prices)
    cdef Reader reader = reader_of(stretches, prices, count)
    if count > 1:
        reorder_stretches(ground, &reader, path, prefer, wide)
    if prices != prices_on_stack:
        free(prices)


cdef bint reorder_stretches(
    const Ground* ground, Reader* reader, Path* path, int prefer, bint wide
) noexcept nogil:
    """On even ground with plain moves, and unless `wide`, this writes every cell but the first.
    Elsewhere it writes only those that change. False if memory ran out, and nothing was done."""
    # For each cell there is a level and, after all of those, a byte for `weave_along_line`.
    cdef int32_t on_stack[2 * CELLS_ON_STACK]
    cdef int32_t* room = on_stack
    cdef Py_ssize_t size = path.count + LEVELS_AT_ONCE, turn
    if size > CELLS_ON_STACK:
        room = <int32_t*>try_resize(NULL, size, sizeof(int32_t) + sizeof(uint8_t))
        if room == NULL:
            return False
    cdef bint writes_all = ground.all_even and ground.plain and not wide
    cdef Section section
    cdef int kind
    section.ground, section.level = ground[0], room
    begin_run(ground.view.map, reader, 0)
    while True:
        if wide:
            read_wide_section(&section, reader, path)
        else:
            read_section(&section, reader)
        section.changed = False
        if section.top_kind or writes_all:
            locate(&section, path)
            if section.top_kind:
                reorder_section(&section, path, prefer, <uint8_t*>(room + size))
            if section.changed or writes_all:
                write_section(&section, path)
        if section.first + section.steps == path.count - 1:
            break
        if not (turn := last_turn(&section)):
            begin_run(ground.view.map, reader, section.first + section.steps)
            continue
        kind = kind_of_step(&section, turn)
        reader.run = Stretch(section.direction[kind], section.steps - turn)
        reader.first, reader.price = section.first + turn, section.price[kind]
        if writes_all and prefer == LINE:
            if not write_until_loose(ground.view, reader, path, stops=True):
                break
    if room != on_stack:
        free(room)
    return True


cdef inline void reorder_section(
    Section* section, const Path* path, int prefer, uint8_t* room
) noexcept nogil:
    cdef bint is_whole = section.steps == path.count - 1
    if prefer == FEW_TURNS:
        take_fewest_turns(section, 0, section.steps, kind_before(section, path))
        section.changed = True
    elif pull_taut(section, 0, section.steps, is_whole) and is_whole and not section.keeps_parity:
        weave_along_line(section, room)


cdef inline int kind_before(const Section* section, const Path* path) noexcept nogil:
    """The kind of the step that leads into a section."""
    if section.first == 0:
        return OTHER_KIND
    cdef const XY* step = path.cells + section.first - 1
    cdef int d = direction_between(section.ground.view.map, step[0], step[1])
    return 0 if d == section.direction[0] else 1 if d == section.direction[1] else OTHER_KIND
