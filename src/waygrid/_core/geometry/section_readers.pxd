# Reads the longest section (section.pxd) that begins at some cell of a path, not its last.

from libc.stdint cimport int32_t, int64_t, uint32_t

from ..base.bits cimport has_bit, lowest_bit
from ..map.map cimport XY, IRREGULAR, ROUGH, Map
from ..map.move_tables cimport STRAIGHT_COUNT, direction_of
from ..map.step_cost cimport cost_over
from ..map.view cimport cell_cost, neighborhood_in
from .ground cimport NOT_A_STEP, Ground, Path, direction_between, index_of, price_along, ways_of
from .section cimport Section

cdef enum:
    MAX_SECTION = 1 << 21  # steps. Levels in fixed point then cannot overflow: see chord.pxd


cdef inline void read_section(Section* section, const Path* path, Py_ssize_t first) noexcept nogil:
    """Read the steps up to the first that has a third direction, or a new price."""
    cdef Ground ground = section.ground  # a local copy can stay in registers
    cdef const XY* cells = path.cells + first
    cdef Py_ssize_t most = min(path.count - 1 - first, <Py_ssize_t>MAX_SECTION), t = 0, turn
    cdef int32_t* levels = section.level
    cdef int32_t level = 0, kind
    cdef bint is_even = ground.plain
    section.first, section.keeps_parity, levels[0] = first, 0, 0

    cdef int64_t kind_0 = step_code(&ground, cells), kind_1, step
    if begin_kind(section, 0, cells):  # a straight run
        while t < most and step_code(&ground, cells + t) == kind_0:
            if not (ground.all_even or keeps_price(section, 0, cells + t, &is_even)):
                break
            t += 1
            levels[t] = 0
    turn = t
    if 0 < t < most and (kind_1 := step_code(&ground, cells + t)) != kind_0:
        if begin_kind(section, 1, cells + t):  # then any mixture of the two
            while t < most:
                step = step_code(&ground, cells + t)
                kind = step == kind_1
                if (step != kind_0) & (not kind):
                    break
                if not (ground.all_even or keeps_price(section, kind, cells + t, &is_even)):
                    break
                t, level = t + 1, level + kind
                levels[t] = level
    section.steps, section.top_kind = t, t > turn


cdef inline int64_t step_code(const Ground* ground, const XY* step) noexcept nogil:
    """A number that is the same for the steps that have one direction."""
    if ground.plain:
        return packed(step[1]) - packed(step[0])
    return direction_between(ground.view.map, step[0], step[1])


cdef inline int64_t packed(XY cell) noexcept nogil:
    """x + y * 2**32, so that one difference serves for both."""
    return <int64_t>cell.y << 32 | <uint32_t>cell.x


cdef inline bint begin_kind(Section* section, int kind, const XY* step) noexcept nogil:
    """Take a kind's direction and price from its first step. False if that is a link."""
    cdef int direction = direction_between(section.ground.view.map, step[0], step[1])
    if direction == NOT_A_STEP:
        return False
    section.direction[kind] = direction
    section.price[kind] = price_along(&section.ground, step, direction)
    return True


cdef inline bint keeps_price(
    const Section* section, int kind, const XY* step, bint* is_even
) noexcept nogil:
    """Whether a step costs what its kind does. `is_even` says that the section has met no ROUGH
    cell so far, and so has had one cost."""
    cdef const Ground* ground = &section.ground
    cdef Py_ssize_t cell = index_of(ground.view.map, step[0])
    is_even[0] = is_even[0] and not neighborhood_in(ground.view, cell) & (ROUGH | IRREGULAR)
    return is_even[0] or price_along(ground, step, section.direction[kind]) == section.price[kind]


cdef inline void read_wide_section(
    Section* section, const Path* path, Py_ssize_t first
) noexcept nogil:
    """Read steps that all lead up, or all down, left or right, over ground of one cost. The rule
    must have the usual 8 directions."""
    cdef const Ground* ground = &section.ground
    cdef const Map* map = ground.view.map
    cdef const XY* cells = path.cells + first
    cdef Py_ssize_t most = min(path.count - 1 - first, <Py_ssize_t>MAX_SECTION), t = 0
    cdef unsigned ways = (1 << STRAIGHT_COUNT) - 1, taken = 0
    cdef double ground_cost = 0
    cdef int d, kind
    if ground.is_tight == NULL:
        ground_cost = cell_cost(ground.view, index_of(map, cells[1]))
    while t < most:
        d = direction_between(map, cells[t], cells[t + 1])
        if d == NOT_A_STEP or not ways & ways_of(map, d):
            break
        if price_along(ground, cells + t, d) != cost_over(map.lengths.exact[d], ground_cost):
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
