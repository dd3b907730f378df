# Reads the longest section (section.pxd) that begins with a reader's run (stretches.pxd).

from libc.stdint cimport int32_t

from ..base.bits cimport has_bit, lowest_bit
from ..map.map cimport Map, cell_index
from ..map.move_tables cimport STRAIGHT_COUNT, direction_of
from ..map.step_cost cimport cost_over
from ..map.view cimport cell_cost
from .ground cimport NOT_A_STEP, Ground, Path, Stretch, ways_of
from .section cimport MAX_SECTION, Section
from .stretches cimport Reader, price_in

cdef enum:
    LEVELS_AT_ONCE = 16


cdef inline void read_section(Section* section, Reader* reader) noexcept nogil:
    """Read the stretches up to the first that has a third direction, or a new price."""
    cdef int first_direction = reader.run.direction, second_direction = first_direction
    cdef Py_ssize_t steps = reader.run.count, i = reader.next
    cdef int32_t* levels = section.level
    cdef int32_t level = 0, kind
    cdef Stretch stretch
    section.price[0], levels[0] = reader.price, 0
    write_levels(levels, 0, 0, steps)
    while i < reader.count and first_direction != NOT_A_STEP:
        stretch = reader.stretches[i]
        if stretch.count:
            if stretch.direction == NOT_A_STEP or steps + stretch.count > MAX_SECTION:
                break
            kind = stretch.direction != first_direction
            if not level and kind:
                second_direction = stretch.direction
                section.price[1] = price_in(section.ground.view.map, reader, i)
            if kind & (stretch.direction != second_direction):
                break
            if reader.prices != NULL and reader.prices[i] != section.price[kind]:
                break
            write_levels(levels + steps, level, kind, stretch.count)
            steps, level = steps + stretch.count, level + kind * stretch.count
        i += 1
    section.direction[0], section.direction[1] = first_direction, second_direction
    section.first, section.steps, reader.next = reader.first, steps, i
    section.top_kind, section.keeps_parity = level > 0, 0


cdef inline void write_levels(
    int32_t* levels, int32_t level, int32_t kind, int count
) noexcept nogil:
    """Write the levels after some steps of one kind. It writes too many rather than stop at
    just the right one, which would take a mispredicted branch for each stretch."""
    cdef int32_t* end = levels + count
    cdef int32_t i
    while True:
        for i in range(1, LEVELS_AT_ONCE + 1):
            levels[i] = level + i * kind
        levels, level = levels + LEVELS_AT_ONCE, level + LEVELS_AT_ONCE * kind
        if levels >= end:
            return


cdef inline void read_wide_section(
    Section* section, Reader* reader, const Path* path
) noexcept nogil:
    """Read steps that all lead up, or all down, left or right, over ground of one cost. The rule
    must have the usual 8 directions."""
    cdef const Ground* ground = &section.ground
    cdef const Map* map = ground.view.map
    cdef Py_ssize_t steps = 0, end = reader.next, i
    cdef unsigned ways = (1 << STRAIGHT_COUNT) - 1, taken = 0
    cdef double ground_cost = 0, price = reader.price
    cdef Stretch stretch = reader.run
    cdef int d, kind
    if ground.is_tight == NULL:
        ground_cost = cell_cost(ground.view, cell_index(map, path.cells[reader.first + 1]))
    for i in range(reader.next - 1, reader.count):  # the run stands in for the first of these
        if i >= reader.next:
            stretch, price = reader.stretches[i], price_in(map, reader, i)
        d = stretch.direction
        if d == NOT_A_STEP or not ways & ways_of(map, d) or steps + stretch.count > MAX_SECTION:
            break
        if price != cost_over(map.lengths.exact[d], ground_cost):
            break
        ways, taken = ways & ways_of(map, d), taken | 1 << d
        steps, end = steps + stretch.count, i + 1

    cdef int way = lowest_bit(ways), dx = map.rules.dx[way], dy = map.rules.dy[way]
    for kind in range(3):
        d = direction_of(dx or kind - 1, dy or kind - 1)
        section.direction[kind] = d
        section.price[kind] = cost_over(map.lengths.exact[d], ground_cost)
    steps = section.level[0] = 0
    for i in range(reader.next - 1, end):
        stretch = reader.stretches[i] if i >= reader.next else reader.run
        d = stretch.direction
        kind = 1 + (map.rules.dy[d] if dx else map.rules.dx[d]) if taken else 0
        write_levels(section.level + steps, section.level[steps], kind, stretch.count)
        steps += stretch.count
    section.first, section.steps, reader.next = reader.first, steps, end

    cdef double straight = map.lengths.exact[way]
    cdef double diagonal = map.lengths.exact[section.direction[0]]
    cdef bint zigzags = has_bit(taken, section.direction[0]) & has_bit(taken, section.direction[2])
    section.top_kind = 2 if zigzags and (diagonal <= straight or ground_cost == 0) else 0
    section.keeps_parity = diagonal < straight and (ground_cost > 0 or ground.is_tight != NULL)
