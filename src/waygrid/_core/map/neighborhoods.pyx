"""Works out each cell's neighbourhood: the flags of map.pxd, which sum up the 3 x 3 cells round it.

With them, one look-up in the move tables gives all the legal steps from a cell, so the search
loop has no bounds checks and no logic for corners. The flags are made a row at a time, in loops
that compilers turn into vector instructions.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t

from ..base.bits cimport larger, smaller
from .map cimport (
    CONCAVE,
    CONVEX,
    IRREGULAR,
    NEAR_PASSAGE,
    OPEN_CENTRE,
    ROUGH,
    Box,
    Map,
    grown,
    has_passages,
    has_plain_steps,
    is_uniform,
    whole,
)
from .move_tables cimport (
    DOWN, DOWN_LEFT, DOWN_RIGHT, FLYING, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT
)
from .passages cimport find, root_at
from .terrain cimport DerivedTable, Edit

cdef enum:
    SPAN = 1024  # columns that are done together, so that the working rows fit on the stack

cdef enum:  # the limits between the kinds of `Walls`
    CELLS_PER_CORNER = 18
    CELLS_PER_ISLAND = 250
    CORNERS_PER_ISLAND = 8
    SMALL_MAP = 2048  # this is added to the open cells, as a few corners cost jumps little


cdef struct Counts:  # of the cells that have each of these flags
    Py_ssize_t rough
    Py_ssize_t convex
    Py_ssize_t concave


@cython.internal
cdef class Neighborhoods(DerivedTable):
    """By its `counts`, "auto" judges whether jumps pay."""

    cdef uint16_t* flags
    cdef Counts counts

    def __cinit__(self, Py_ssize_t size):
        self.flags = <uint16_t*>self.empty(size, sizeof(uint16_t))

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Box area = grown(map, edit.area)
        self.count(map, area, -1)
        fill(map, self.flags, area)
        self.count(map, area, 1)
        return True

    cdef DerivedTable copy_for(self, Map* map):
        cdef Neighborhoods twin = Neighborhoods(map.width * map.height).filled_from(self)
        twin.counts, map.neighborhoods = self.counts, twin.flags
        return twin

    cdef void count(self, const Map* map, Box area, int sign) noexcept:
        """Add an area's cells to the counts or, if `sign` is -1, take them away."""
        cdef Py_ssize_t left, x, y
        cdef const uint16_t* row
        cdef uint16_t rough, convex, concave  # small sums, so that a vector holds many
        for y in range(area.top, area.bottom + 1):
            row = self.flags + y * map.width
            for left in range(area.left, area.right + 1, SPAN):
                rough = convex = concave = 0
                for x in range(left, min(left + SPAN, area.right + 1)):
                    rough += row[x] & ROUGH != 0
                    convex += row[x] & CONVEX != 0
                    concave += row[x] & CONCAVE != 0
                self.counts.rough += sign * rough
                self.counts.convex += sign * convex
                self.counts.concave += sign * concave


cdef int build_neighborhoods(Terrain terrain) except -1:
    cdef Neighborhoods table = Neighborhoods(terrain.size)
    fill(&terrain.map, table.flags, whole(&terrain.map))
    table.count(&terrain.map, whole(&terrain.map), 1)
    table = terrain.tables.setdefault(Neighborhoods, table)
    terrain.map.neighborhoods = table.flags
    return 0


def rough_count(Terrain terrain not None):
    """How many cells a jump has to stop at for something other than a wall."""
    require_neighborhoods(terrain)
    return (<Neighborhoods>terrain.tables[Neighborhoods]).counts.rough


def corners_and_islands(Terrain terrain not None):
    """How many corners of walls point down and to the right, which is about a quarter of all; and
    the number of walls that stand free, less the number of connected components.

    The second is Euler's characteristic, negated: the outline of each wall that stands free has
    one more such convex corner than it has concave ones, and that of a component one fewer.
    """
    require_neighborhoods(terrain)
    cdef Counts counts = (<Neighborhoods>terrain.tables[Neighborhoods]).counts
    return counts.convex, counts.convex - counts.concave


cpdef int kind_of_walls(Terrain terrain) except -1:
    """One of `Walls`, by the counts of `corners_and_islands`."""
    if terrain is None:
        raise TypeError("walls are those of a terrain")
    require_neighborhoods(terrain)
    cdef Counts counts = (<Neighborhoods>terrain.tables[Neighborhoods]).counts
    cdef Py_ssize_t corners = counts.convex, islands = counts.convex - counts.concave
    cdef Py_ssize_t cells = terrain.map.cost_range.open_count + SMALL_MAP
    cdef bint is_dense = corners * CELLS_PER_CORNER > cells
    if terrain.map.rules.count == 4:  # its wavefront takes 64 cells at a time, and pays sooner
        is_dense |= islands * CELLS_PER_ISLAND > cells
    if not is_dense:
        return SPARSE
    return MAZE if islands * CORNERS_PER_ISLAND < corners else DENSE


cdef void fill(const Map* map, uint16_t* flags, Box area) noexcept:
    cdef Box strip = area
    cdef bint costs_vary = not is_uniform(map) or map.cost_range.cheapest == 0
    while strip.left <= area.right:
        strip.right = min(strip.left + SPAN - 1, area.right)
        find_open_neighbors(map, flags, strip)
        if map.rules.has_z:
            make_layers(map, flags, strip)
        if costs_vary and (has_plain_steps(map) or map.rules.motion == FLYING):
            mark_uneven_costs(map, flags, strip)
        strip.left += SPAN
    mark_passages(map, flags, area)


cdef void find_open_neighbors(const Map* map, uint16_t* flags, Box strip) noexcept:
    cdef uint8_t rows[3][SPAN + 2]
    cdef uint8_t* above = rows[0]
    cdef uint8_t* level = rows[1]
    cdef uint8_t* below = rows[2]
    cdef uint16_t* out
    cdef uint8_t sides
    cdef uint16_t irregular = 0 if has_plain_steps(map) else IRREGULAR
    cdef Py_ssize_t i, y
    read_open(map, strip, strip.top - 1, above)
    read_open(map, strip, strip.top, level)
    for y in range(strip.top, strip.bottom + 1):
        read_open(map, strip, y + 1, below)
        out = flags + y * map.width + strip.left
        for i in range(strip.right - strip.left + 1):
            out[i] = irregular | <uint8_t>(
                above[i] << UP_LEFT | above[i + 1] << UP | above[i + 2] << UP_RIGHT
                | level[i] << LEFT | level[i + 2] << RIGHT
                | below[i] << DOWN_LEFT | below[i + 1] << DOWN | below[i + 2] << DOWN_RIGHT
            )
            sides = above[i + 1] + level[i]
            out[i] |= CONVEX * <uint8_t>(level[i + 1] & sides >> 1 & ~above[i])
            out[i] |= CONCAVE * <uint8_t>(level[i + 1] & (sides == 0))
        above, level, below = level, below, above


cdef void make_layers(const Map* map, uint16_t* flags, Box strip) noexcept:
    """Add OPEN_CENTRE, and part each floor's first and last rows from the floors beside them."""
    cdef Py_ssize_t rows = map.rules.floor_rows, y, cell
    cdef uint16_t beyond
    for y in range(strip.top, strip.bottom + 1):
        beyond = (y % rows == 0) * (1 << UP_LEFT | 1 << UP | 1 << UP_RIGHT)
        beyond |= (y % rows == rows - 1) * (1 << DOWN_LEFT | 1 << DOWN | 1 << DOWN_RIGHT)
        for cell in range(y * map.width + strip.left, y * map.width + strip.right + 1):
            flags[cell] = flags[cell] & ~beyond | OPEN_CENTRE * (map.costs[cell] < INFINITY)


cdef inline void read_open(const Map* map, Box strip, Py_ssize_t y, uint8_t* row) noexcept:
    """Write 1 for each open cell of a row of the strip, with one more cell at each end."""
    cdef Py_ssize_t count = strip.right - strip.left + 3, i
    if not 0 <= y < map.height:
        for i in range(count):
            row[i] = 0
        return
    cdef Box wider = grown(map, strip)
    cdef const double* costs = map.costs + y * map.width + wider.left
    row[0] = row[count - 1] = 0
    row += wider.left - (strip.left - 1)
    for i in range(wider.right - wider.left + 1):
        row[i] = costs[i] < INFINITY


cdef void mark_uneven_costs(const Map* map, uint16_t* flags, Box strip) noexcept:
    """Mark as ROUGH each open cell that is free, or whose open neighbours cost something else."""
    cdef double least[SPAN + 2]  # of the open cells in each column of three
    cdef double most[SPAN + 2]
    cdef Box wider = grown(map, strip)
    cdef Py_ssize_t count = strip.right - strip.left + 1, shift = wider.left - strip.left + 1, i, y
    cdef const double* above
    cdef const double* level
    cdef const double* below
    cdef double low, high
    cdef uint16_t* out
    least[0], most[0], least[count + 1], most[count + 1] = INFINITY, 0, INFINITY, 0
    for y in range(strip.top, strip.bottom + 1):
        above = map.costs + max(y - 1, 0) * map.width + wider.left
        level = map.costs + y * map.width + wider.left
        below = map.costs + min(y + 1, map.height - 1) * map.width + wider.left
        for i in range(wider.right - wider.left + 1):
            least[i + shift] = smaller(smaller(above[i], level[i]), below[i])
            high = larger(zero_if_wall(above[i]), zero_if_wall(level[i]))
            most[i + shift] = larger(high, zero_if_wall(below[i]))
        level, out = map.costs + y * map.width + strip.left, flags + y * map.width + strip.left
        for i in range(count):
            low = smaller(smaller(least[i], least[i + 1]), least[i + 2])
            high = larger(larger(most[i], most[i + 1]), most[i + 2])
            out[i] |= ROUGH * ((level[i] < INFINITY) & ((low < high) | (low == 0)))


cdef inline double zero_if_wall(double cost) noexcept:
    return cost if cost < INFINITY else 0


cdef void mark_passages(const Map* map, uint16_t* flags, Box area) noexcept:
    """Mark the cells whose steps a link, a block or a wrapped edge may change."""
    cdef Py_ssize_t last_x = map.width - 1, last_y = map.height - 1, x, y
    if map.rules.wrap_x:
        mark_near_passage(map, flags, Box(0, 0, 0, last_y), area)
        mark_near_passage(map, flags, Box(last_x, 0, last_x, last_y), area)
    if map.rules.wrap_y:
        mark_near_passage(map, flags, Box(0, 0, last_x, 0), area)
        mark_near_passage(map, flags, Box(0, last_y, last_x, last_y), area)
    if not has_passages(map):
        return
    cdef Box wider = grown(map, area), cell
    for y in range(wider.top, wider.bottom + 1):
        for x in range(wider.left, wider.right + 1):
            if is_passage_end(map, y * map.width + x):
                cell = Box(x, y, x, y)
                cell = grown(map, cell) if map.rules.has_z or changes_steps(map, cell) else cell
                mark_near_passage(map, flags, cell, area)


cdef inline bint is_passage_end(const Map* map, Py_ssize_t cell) noexcept:
    """The steps that a block bars all touch its first cell, so its other end does not count."""
    cdef bint is_linked = root_at(&map.links, cell) or root_at(&map.reversed_links, cell)
    return is_linked or root_at(&map.blocks, cell)


cdef bint changes_steps(const Map* map, Box at) noexcept:
    """Whether a block or a link from a cell bars or replaces a step, on which the cells round it
    would rely when they prune. A link to a distant cell concerns only its two ends."""
    cdef Py_ssize_t cell = at.top * map.width + at.left, x, y
    cdef Box near = grown(map, at)
    for y in range(near.top, near.bottom + 1):
        for x in range(near.left, near.right + 1):
            if find(&map.links, cell, y * map.width + x):
                return True
    return root_at(&map.blocks, cell) != 0


cdef void mark_near_passage(const Map* map, uint16_t* flags, Box cells, Box area) noexcept:
    """Mark those of some cells that lie in the area."""
    cdef Py_ssize_t x, y, cell
    for y in range(max(cells.top, area.top), min(cells.bottom, area.bottom) + 1):
        for x in range(max(cells.left, area.left), min(cells.right, area.right) + 1):
            cell = y * map.width + x
            flags[cell] |= NEAR_PASSAGE | IRREGULAR
            if has_plain_steps(map) and map.costs[cell] < INFINITY:
                flags[cell] |= ROUGH
