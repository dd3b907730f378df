# A section is a stretch of a path whose steps can be put in any legal order at the same cost.
#
# Most sections have two kinds of step, each at one price. Call them 0 and 1. The section is then
# described by its "level" after each step: the sum of the kinds so far. Cell t is at
#
#     origin + t * along + level[t] * across
#
# which is a linear map, so a straight line of levels is a straight line on the ground, on any
# layout and across wrapped edges. A "wide" section has three kinds, 0, 1 and 2: a straight step
# between its two diagonals. It is needed where a diagonal step costs no more than a straight one.

from libc.stdint cimport int32_t, int64_t, uint32_t

from ..base.bits cimport has_bit, lowest_bit
from ..map.lattice cimport Point, cell_at, moved, point_at
from ..map.map cimport XY, IRREGULAR, ROUGH, Map, legal_steps, position
from ..map.move_tables cimport DOWN, LEFT, RIGHT, STRAIGHT_COUNT, UP, direction_of
from ..map.step_cost cimport cost_over
from ..map.view cimport View, cell_cost, neighborhood_in
from .ground cimport (
    NOT_A_STEP,
    Ground,
    Path,
    direction_between,
    index_of,
    is_all_even,
    may_step,
    price_of,
)

cdef enum:
    MAX_SECTION = 1 << 21  # steps. Levels in fixed point then cannot overflow: see chord.pxd


cdef struct Section:
    const Ground* ground
    Py_ssize_t first  # the place of its first cell in the path
    Py_ssize_t steps
    int32_t* level  # for each of its cells
    int top_kind  # 1; 2 if it is wide; or 0 if there is nothing in it to reorder
    int direction[3]  # of each kind
    double price[3]
    # 1 if two steps of kind 1 cannot be traded for a 0 and a 2. Each level then stays odd or even.
    int keeps_parity
    bint changed  # whether the levels may differ from the path

    Point origin
    Point along
    Point across
    # Whether the ground is plain and all the prices come from one cost. A way from the first cell
    # is then on that cost wherever it is not ROUGH, and the following indices of cells are used.
    bint even
    Py_ssize_t origin_cell
    Py_ssize_t per_step
    Py_ssize_t per_level
    View view  # a copy of the ground's, to spare the inner loops a pointer
    size_t map_size
    unsigned ahead  # the neighbours which, if open, make every kind of step legal

    # The path's steps before this one are known to be on ground of one cost. It is kept from one
    # section to the next, so that no cell is looked at twice.
    Py_ssize_t even_until
    double even_cost


cdef inline void read_section(Section* section, const Path* path, Py_ssize_t first) noexcept nogil:
    """Read the longest section with two kinds of step that begins at a cell, not the last."""
    cdef const Ground* ground = section.ground
    cdef const Map* map = ground.view.map
    cdef const XY* cells = path.cells + first
    cdef Py_ssize_t most = min(path.count - 1 - first, <Py_ssize_t>MAX_SECTION), t = 0
    cdef int kinds = 0, kind, d
    cdef double price
    section.first, section.keeps_parity, section.level[0] = first, 0, 0
    if ground.plain:
        if section.even_until <= first:
            find_even_stretch(section, path)
        read_even_section(section, cells, min(most, section.even_until - first))
        if section.steps == most or first + section.steps < section.even_until:
            return
    while t < most:
        d = direction_between(map, cells[t], cells[t + 1])
        if d == NOT_A_STEP:
            break
        price = price_of(ground, index_of(map, cells[t]), index_of(map, cells[t + 1]), d)
        kind = kinds > 0 and d != section.direction[0]
        if kind == kinds:
            section.direction[kind], section.price[kind], kinds = d, price, kinds + 1
        if d != section.direction[kind] or price != section.price[kind]:
            break
        section.level[t + 1] = section.level[t] + kind
        t += 1
    section.steps, section.top_kind = t, t > 0 and section.level[t] > 0


cdef inline void find_even_stretch(Section* section, const Path* path) noexcept nogil:
    cdef const Map* map = section.ground.view.map
    cdef Py_ssize_t t = section.first
    if is_all_even(section.ground):
        section.even_until, section.even_cost = path.count, map.cost_range.cheapest
        return
    while t < path.count:
        if neighborhood_in(section.ground.view, index_of(map, path.cells[t])) & (ROUGH | IRREGULAR):
            break
        t += 1
    section.even_until, section.even_cost = t, map.costs[index_of(map, path.cells[section.first])]


cdef inline void read_even_section(
    Section* section, const XY* cells, Py_ssize_t most
) noexcept nogil:
    """Read a section of at most so many steps, where there are no prices to compare."""
    cdef const Map* map = section.ground.view.map
    cdef int32_t* levels = section.level
    cdef int64_t first_kind = packed_step(cells, 0), second_kind, step
    cdef Py_ssize_t t = 0, turn
    cdef int32_t level = 0
    cdef int kind
    cdef double length
    while t < most and packed_step(cells, t) == first_kind:
        t += 1
        levels[t] = 0
    section.steps, section.top_kind = t, t < most
    if t == most:
        return
    turn, second_kind = t, packed_step(cells, t)
    while t < most:
        step = packed_step(cells, t)
        if (step != first_kind) & (step != second_kind):
            break
        t, level = t + 1, level + (step == second_kind)
        levels[t] = level
    section.steps = t
    for kind in range(2):
        t = kind * turn
        section.direction[kind] = direction_of(
            cells[t + 1].x - cells[t].x, cells[t + 1].y - cells[t].y
        )
        length = map.lengths.exact[section.direction[kind]]
        section.price[kind] = cost_over(length, section.even_cost)


cdef inline int64_t packed(XY cell) noexcept nogil:
    """x + y * 2**32, so that one difference or comparison serves for both."""
    return <int64_t>cell.y << 32 | <uint32_t>cell.x


cdef inline int64_t packed_step(const XY* cells, Py_ssize_t t) noexcept nogil:
    return packed(cells[t + 1]) - packed(cells[t])


cdef inline void read_wide_section(
    Section* section, const Path* path, Py_ssize_t first
) noexcept nogil:
    """Read the longest section whose steps all lead up, or all down, left or right, over ground
    of one cost. The rule must have the usual 8 directions."""
    cdef const Ground* ground = section.ground
    cdef const Map* map = ground.view.map
    cdef const XY* cells = path.cells + first
    cdef Py_ssize_t most = min(path.count - 1 - first, <Py_ssize_t>MAX_SECTION), t = 0
    cdef unsigned ways = (1 << STRAIGHT_COUNT) - 1, taken = 0
    cdef double price, ground_cost = 0
    cdef int d, kind
    while t < most:
        d = direction_between(map, cells[t], cells[t + 1])
        if d == NOT_A_STEP or not ways & ways_of(map, d):
            break
        price = price_of(ground, index_of(map, cells[t]), index_of(map, cells[t + 1]), d)
        if t == 0 and ground.is_tight == NULL:
            ground_cost = cell_cost(ground.view, index_of(map, cells[1]))
        if price != cost_over(map.lengths.exact[d], ground_cost):
            break
        ways, taken, t = ways & ways_of(map, d), taken | 1 << d, t + 1
        section.level[t] = d  # until the kinds are known

    cdef int way = lowest_bit(ways), dx = map.rules.dx[way], dy = map.rules.dy[way]
    for kind in range(3):
        d = direction_of(dx or kind - 1, dy or kind - 1)
        section.direction[kind] = d
        section.price[kind] = cost_over(map.lengths.exact[d], ground_cost)
    section.first, section.steps, section.level[0] = first, t, 0
    for t in range(1, section.steps + 1):
        d = section.level[t]
        section.level[t] = section.level[t - 1] + 1 + (map.rules.dy[d] if dx else map.rules.dx[d])

    cdef double straight = map.lengths.exact[way]
    cdef double diagonal = map.lengths.exact[section.direction[0]]
    cdef bint zigzags = has_bit(taken, section.direction[0]) & has_bit(taken, section.direction[2])
    section.top_kind = 2 if zigzags and (diagonal <= straight or ground_cost == 0) else 0
    section.keeps_parity = diagonal < straight and (ground_cost > 0 or ground.is_tight != NULL)


cdef inline unsigned ways_of(const Map* map, int direction) noexcept nogil:
    """The set of the one or two straight directions that make up a step."""
    cdef int dx = map.rules.dx[direction], dy = map.rules.dy[direction]
    return (dy < 0) << UP | (dy > 0) << DOWN | (dx < 0) << LEFT | (dx > 0) << RIGHT


cdef inline void locate(Section* section, const Path* path) noexcept nogil:
    """Work out the linear map from steps and levels to cells."""
    cdef const Map* map = section.ground.view.map
    cdef int a = section.direction[0], b = section.direction[1]
    cdef int dx = map.rules.dx[a], dy = map.rules.dy[a]
    cdef XY start = path.cells[section.first]
    section.origin = point_at(&map.rules, start.x, start.y)
    section.along = moved(&map.rules, Point(0, 0), dx, dy)
    section.across = moved(&map.rules, Point(0, 0), map.rules.dx[b] - dx, map.rules.dy[b] - dy)
    cdef double cost = 0
    if section.ground.plain:
        cost = map.costs[index_of(map, path.cells[section.first + 1])]
    section.even = (
        section.ground.plain
        and section.price[0] == cost_over(map.lengths.exact[a], cost)
        and section.price[1] == cost_over(map.lengths.exact[b], cost)
    )
    cdef int top = section.direction[section.top_kind]
    if section.even:
        section.ahead = 1 << a | 1 << b | 1 << top | ways_of(map, a) | ways_of(map, top)
    section.view, section.map_size = section.ground.view, map.width * map.height
    section.origin_cell = index_of(map, start)
    section.per_step = section.along.y * map.width + section.along.x
    section.per_level = section.across.y * map.width + section.across.x


cdef inline Point point_in(const Section* section, Py_ssize_t t, Py_ssize_t level) noexcept nogil:
    return Point(
        section.origin.x + t * section.along.x + level * section.across.x,
        section.origin.y + t * section.along.y + level * section.across.y,
    )


cdef inline bint allows(
    const Section* section, Py_ssize_t t, Py_ssize_t level, Py_ssize_t kind
) noexcept nogil:
    """Whether step t may be of some kind, from some level. The answer for a step from a wall, or
    from off the map, means nothing. That does no harm, as the step that leads there is refused."""
    cdef const Map* map = section.ground.view.map
    cdef unsigned neighborhood
    if not 0 <= kind <= section.top_kind:
        return False
    if section.even:
        neighborhood = neighbors_at(section, t, level)
        if not neighborhood & (ROUGH | IRREGULAR):
            return has_bit(legal_steps(map, neighborhood), section.direction[kind])
    return allows_by_price(section, t, level, kind)


cdef inline bint allows_by_price(
    const Section* section, Py_ssize_t t, Py_ssize_t level, Py_ssize_t kind
) noexcept nogil:
    cdef const Map* map = section.ground.view.map
    cdef Py_ssize_t a = cell_at(map, point_in(section, t, level))
    cdef Py_ssize_t b = cell_at(map, point_in(section, t + 1, level + kind))
    return may_step(section.ground, a, b, section.direction[kind], section.price[kind])


cdef inline unsigned neighbors_at(
    const Section* section, Py_ssize_t t, Py_ssize_t level
) noexcept nogil:
    """A cell's neighbourhood. The section must be even."""
    cdef size_t cell = section.origin_cell + t * section.per_step + level * section.per_level
    return neighborhood_in(section.view, cell) if cell < section.map_size else 0


cdef inline int kind_of_step(const Section* section, Py_ssize_t t) noexcept nogil:
    return section.level[t + 1] - section.level[t]


cdef inline Py_ssize_t last_turn(const Section* section) noexcept nogil:
    """The number of steps before the section's last straight run. It must have a step."""
    cdef Py_ssize_t t = section.steps - 1
    cdef int kind = kind_of_step(section, t)
    while t and kind_of_step(section, t - 1) == kind:
        t -= 1
    return t


cdef inline void write_section(const Section* section, Path* path) noexcept nogil:
    """Rewrite the cells between the section's ends."""
    cdef const Map* map = section.ground.view.map
    cdef XY* cells = path.cells + section.first
    cdef const int32_t* level = section.level
    cdef Py_ssize_t steps = section.steps, t, x, y
    cdef XY base = cells[0], along = XY(section.along.x, section.along.y)
    cdef XY across = XY(section.across.x, section.across.y)
    if section.ground.plain:  # sums in 32 bits, which compilers turn into vectors
        for t in range(1, steps):
            base.x += along.x
            base.y += along.y
            cells[t].x = base.x + level[t] * across.x
            cells[t].y = base.y + level[t] * across.y
    else:
        for t in range(1, steps):
            x, y = position(map, cell_at(map, point_in(section, t, level[t])))
            cells[t] = XY(x, y)
    if section.top_kind == 2 or section.price[0] != section.price[1]:
        path.priced = min(path.priced, section.first + 1)
