# A map as the loops see it: a cost for each cell, the links and blocks, and the movement rule.
#
# A volume is held as one tall map, with the rows of each floor after those of the floor below. So
# a cell is still an index, and still has an x and a row, which most of the core calls its y. Under
# a flat rule, rows of wall lie between the floors, and every engine for flat maps works unchanged.
# Otherwise the map `has_z`: its steps are listed, and its distances measured, in three dimensions.

from libc.stdint cimport int32_t, uint16_t, uint32_t

from .move_tables cimport MAX_STEPS, FlightTables, MoveTables, Rules, StepLengths
from .passages cimport Passages

# A cell's "neighbourhood" is these flags. neighborhoods.pyx works them out.
cdef enum:
    # One bit for each plain direction in which the neighbour is open. Nothing off the map is
    # ever open, so a loop that follows these needs no bounds checks, and the arrays no border.
    OPEN_NEIGHBORS = 0xFF
    # Jumps must stop here: the cell is free, irregular, or beside an open cell of another cost.
    ROUGH = 1 << 8
    # The plain tables do not give this cell's steps, so edges.pxd has to list them.
    IRREGULAR = 1 << 9
    # The cell is on a wrapped edge, at an end of a link, or beside a step that one replaces or a
    # block bars.
    NEAR_PASSAGE = 1 << 10
    # The cell is open, and its upper left corner is a corner of the walls: a convex one, with both
    # of the neighbours beside it open, or a concave one, with neither.
    CONVEX = 1 << 11
    CONCAVE = 1 << 12
    # The cell itself is no wall. This is set only if the map `has_z`, where the neighbourhoods of
    # the cells above and below a cell complete its own.
    OPEN_CENTRE = 1 << 15


cdef struct XY:  # a cell of a path
    int32_t x
    int32_t y


cdef struct Box:  # its edges are included
    Py_ssize_t left
    Py_ssize_t top
    Py_ssize_t right
    Py_ssize_t bottom


cdef struct CostRange:  # of the open cells
    double cheapest  # infinity if no cell is open
    double dearest
    double cheapest_paid  # the cheapest that is not free
    Py_ssize_t open_count


cdef struct Map:
    Py_ssize_t width
    Py_ssize_t height
    double* costs  # infinity for a wall
    Py_ssize_t offset[MAX_STEPS]  # what each step adds to the index of a square cell
    Py_ssize_t per_floor  # and what a step up adds
    Py_ssize_t reach  # the most that any step goes, as |dx| + |dy|

    # Two derived tables are read so often that they keep their results here.
    const uint16_t* neighborhoods  # NULL until a search has needed them
    CostRange cost_range

    Passages links
    Passages reversed_links
    Passages blocks
    StepLengths lengths
    FlightTables flights
    Rules rules


cdef inline void set_shape(
    Map* map, MoveTables tables, Py_ssize_t width, Py_ssize_t height
) noexcept:
    """Fill in the size and the movement rule of a map that is all 0."""
    cdef const Rules* rules = &tables.rules
    cdef int d
    map.width, map.height, map.per_floor = width, height, width * rules.floor_pitch
    map.rules, map.lengths, map.flights = tables.rules, tables.lengths, tables.flights
    for d in range(max(rules.count, 8)):
        map.offset[d] = rules.dz[d] * map.per_floor + rules.dy[d] * width + rules.dx[d]
    for d in range(rules.count):
        map.reach = max(map.reach, abs(rules.dx[d]) + abs(rules.dy[d]))


cdef inline bint on_map(const Map* map, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return 0 <= x < map.width and 0 <= y < map.height


cdef inline (Py_ssize_t, Py_ssize_t) position(const Map* map, Py_ssize_t cell) noexcept nogil:
    """A cell's x and y."""
    cdef Py_ssize_t y = <uint32_t>cell // <uint32_t>map.width  # quicker in 32 bits
    return cell - y * map.width, y


cdef inline Py_ssize_t cell_index(const Map* map, XY at) noexcept nogil:
    return at.y * map.width + at.x


cdef inline Box whole(const Map* map) noexcept nogil:
    return Box(0, 0, map.width - 1, map.height - 1)


cdef inline Box grown(const Map* map, Box box) noexcept nogil:
    return grown_by(map, box, 1)


cdef inline Box grown_by(const Map* map, Box box, Py_ssize_t reach) noexcept nogil:
    """The box with so many more cells on each side, as far as the map goes."""
    return Box(
        max(box.left - reach, 0),
        max(box.top - reach, 0),
        min(box.right + reach, map.width - 1),
        min(box.bottom + reach, map.height - 1),
    )


cdef inline Box box_round(const Map* map, Py_ssize_t cell, Py_ssize_t reach) noexcept nogil:
    cdef Py_ssize_t x, y
    x, y = position(map, cell)
    return grown_by(map, Box(x, y, x, y), reach)


cdef inline bint box_holds(const Box* box, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return box.left <= x <= box.right and box.top <= y <= box.bottom


cdef inline bint has_passages(const Map* map) noexcept nogil:
    return map.links.count or map.blocks.count


cdef inline bint has_slope(const Map* map) noexcept nogil:
    return map.lengths.slope.heights != NULL


cdef inline bint has_plain_steps(const Map* map) noexcept nogil:
    """Whether the plain tables give the steps of the cells that are not near a passage."""
    return map.rules.plain and not has_slope(map)


cdef inline bint wraps(const Map* map) noexcept nogil:
    return map.rules.wrap_x or map.rules.wrap_y


cdef inline bint is_uniform(const Map* map) noexcept nogil:
    """Whether all open cells cost the same."""
    return map.cost_range.cheapest >= map.cost_range.dearest


cdef inline bint is_smooth(const Map* map) noexcept nogil:
    """Whether nothing but walls can stop a jump, so that no cell is ROUGH."""
    cdef bint all_regular = has_plain_steps(map) and not wraps(map) and not has_passages(map)
    return all_regular and 0 < map.cost_range.cheapest == map.cost_range.dearest


cdef inline bint may_be_irregular(const Map* map, Py_ssize_t cell) noexcept nogil:
    """For code that may run before the neighbourhoods are made, and can always take the
    general way."""
    return map.neighborhoods == NULL or map.neighborhoods[cell] & IRREGULAR


cdef inline unsigned legal_steps(const Map* map, unsigned neighborhood) noexcept nogil:
    """The directions in which one may leave a cell that is not irregular."""
    return map.rules.legal[neighborhood & OPEN_NEIGHBORS]


cdef inline unsigned jump_successors(
    const Map* map, unsigned neighborhood, int heading
) noexcept nogil:
    """The directions in which jump point search goes on from such a cell."""
    return map.rules.successors[heading][neighborhood & (OPEN_NEIGHBORS | ROUGH)]
