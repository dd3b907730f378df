# A section is a part of a path whose steps can be put in any legal order at the same cost.
#
# Most sections have two kinds of step, each at one price. Call them 0 and 1. An order of the steps
# is then described by the "level" after each one: the sum of the kinds so far.
#
#     steps   east  east  south  east  south        east is kind 0, and south is kind 1
#     level  0    0     0      1     1      2
#
# Cell t is at origin + t * along + level[t] * across. That is a linear map, so a straight line of
# levels is a straight line on the ground, on any layout and across wrapped edges. Straightening
# works on the levels alone. It asks `allows` which steps are legal, and ends with `write_section`.
#
# A "wide" section has three kinds, 0, 1 and 2: a straight step between its two diagonals. It is
# needed where a diagonal step costs no more than a straight one.

from libc.stdint cimport int32_t

from ..base.bits cimport has_bit
from ..map.lattice cimport Point, cell_at, moved, point_at
from ..map.map cimport XY, IRREGULAR, ROUGH, Map, cell_index, legal_steps, position
from ..map.step_cost cimport cost_over
from ..map.view cimport is_open, neighborhood_in
from .ground cimport Ground, Path, may_step, ways_of

cdef enum:
    MAX_SECTION = 1 << 21  # steps. Levels in fixed point then cannot overflow: see chord.pxd


cdef struct Section:
    Ground ground

    # These are from section_readers.pxd.
    Py_ssize_t first  # the place of its first cell in the path
    Py_ssize_t steps
    int32_t* level  # for each of its cells
    int top_kind  # 1; 2 if it is wide; or 0 if there is nothing in it to reorder
    int direction[3]  # of each kind
    double price[3]
    # 1 if two steps of kind 1 cannot be traded for a 0 and a 2. Each level then stays odd or even.
    int keeps_parity

    # These are from `locate`.
    Point origin
    Point along
    Point across
    bint only_walls  # whether the map has one cost, and nothing but walls can bar a step
    # Whether it lies on plain ground of one cost. Away from ROUGH cells, a neighbourhood then says
    # all about a step, and the fields below serve to read one quickly.
    bint even
    Py_ssize_t origin_cell
    Py_ssize_t per_step  # `along` and `across`, as what they add to a cell's index
    Py_ssize_t per_level
    size_t map_size
    Py_ssize_t offsets[3]  # the same for a step of each kind
    size_t needs[3]  # the flags which, if they are as on open ground, make that step legal

    bint changed  # whether the levels may differ from the path


cdef inline void locate(Section* section, const Path* path) noexcept nogil:
    """Work out the linear map from steps and levels to cells."""
    cdef const Map* map = section.ground.view.map
    cdef int a = section.direction[0], b = section.direction[1], kind, d
    cdef int dx = map.rules.dx[a], dy = map.rules.dy[a]
    cdef XY start = path.cells[section.first]
    section.origin = point_at(&map.rules, start.x, start.y)
    section.along = moved(&map.rules, Point(0, 0, 0), dx, dy)
    section.across = moved(&map.rules, Point(0, 0, 0), map.rules.dx[b] - dx, map.rules.dy[b] - dy)
    section.only_walls = section.ground.all_even and section.ground.view.overlay == NULL
    section.even = section.ground.plain and (section.ground.all_even or has_one_cost(section, path))
    if section.even:
        section.origin_cell, section.map_size = cell_index(map, start), map.width * map.height
        section.per_step, section.per_level = map.offset[a], map.offset[b] - map.offset[a]
        for kind in range(section.top_kind + 1):
            d = section.direction[kind]
            section.offsets[kind], section.needs[kind] = map.offset[d], 1 << d | ROUGH | IRREGULAR
            if map.rules.sides_needed:
                section.needs[kind] |= ways_of(map, d)


cdef inline bint has_one_cost(const Section* section, const Path* path) noexcept nogil:
    """Whether the prices of both kinds come from the cost of the first cell that is entered."""
    cdef const Map* map = section.ground.view.map
    cdef double cost = map.costs[cell_index(map, path.cells[section.first + 1])]
    return (
        section.price[0] == cost_over(map.lengths.exact[section.direction[0]], cost)
        and section.price[1] == cost_over(map.lengths.exact[section.direction[1]], cost)
    )


cdef inline Py_ssize_t cell_in(
    const Section* section, Py_ssize_t t, Py_ssize_t level
) noexcept nogil:
    """The cell at some level after t steps, or -1 if that is off the map."""
    cdef Point at = section.origin
    at.x += t * section.along.x + level * section.across.x
    at.y += t * section.along.y + level * section.across.y
    return cell_at(section.ground.view.map, at)


cdef inline size_t index_at(const Section* section, Py_ssize_t t, Py_ssize_t level) noexcept nogil:
    """The same more quickly, in an even section. Off the map it may be any number."""
    return section.origin_cell + t * section.per_step + level * section.per_level


cdef inline bint allows(
    const Section* section, Py_ssize_t t, Py_ssize_t level, Py_ssize_t kind
) noexcept nogil:
    """Whether step t may be of some kind, from some level. The answer for a step from a wall, or
    from off the map, means nothing. That does no harm, as the step that leads there is refused."""
    cdef const Map* map = section.ground.view.map
    cdef unsigned neighborhood
    cdef size_t cell
    if not 0 <= kind <= section.top_kind:
        return False
    if section.even:
        cell = index_at(section, t, level)
        neighborhood = neighborhood_in(section.ground.view, cell) if cell < section.map_size else 0
        if not neighborhood & (ROUGH | IRREGULAR):
            return has_bit(legal_steps(map, neighborhood), section.direction[kind])
    return allows_by_price(section, t, level, kind)


cdef inline bint allows_by_price(
    const Section* section, Py_ssize_t t, Py_ssize_t level, Py_ssize_t kind
) noexcept nogil:
    cdef Py_ssize_t b = cell_in(section, t + 1, level + kind)
    if section.only_walls and not section.even:  # hexagons, which have no corners to pass
        return is_open(section.ground.view, b)
    cdef Py_ssize_t a = cell_in(section, t, level)
    return may_step(&section.ground, a, b, section.direction[kind], section.price[kind])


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
    """Write the section's cells, but for the first."""
    cdef const Map* map = section.ground.view.map
    cdef XY* cells = path.cells + section.first
    cdef const int32_t* level = section.level
    cdef Py_ssize_t steps = section.steps, t, x, y
    cdef XY base = cells[0], along = XY(section.along.x, section.along.y)
    cdef XY across = XY(section.across.x, section.across.y)
    if section.ground.plain:  # sums in 32 bits, which compilers turn into vectors
        for t in range(1, steps + 1):
            base.x += along.x
            base.y += along.y
            cells[t].x = base.x + level[t] * across.x
            cells[t].y = base.y + level[t] * across.y
    else:
        for t in range(1, steps + 1):
            x, y = position(map, cell_in(section, t, level[t]))
            cells[t] = XY(x, y)
    if section.changed and (section.top_kind == 2 or section.price[0] != section.price[1]):
        path.priced = min(path.priced, section.first + 1)
