# A movement rule as look-up tables, so that no loop has to know about corners or hexagons.
# The Python modules _map/move_tables.py and _map/plain_tables.py fill them in.

from libc.stdint cimport uint8_t, uint32_t

cpdef enum:
    MAX_STEPS = 64

# A "plain" rule has the usual 4 or 8 steps on square cells. These are its directions, in the
# order in which a search tries them. A set of directions is a byte, with one bit for each.
cdef enum:
    UP
    DOWN
    LEFT
    RIGHT
    UP_LEFT
    UP_RIGHT
    DOWN_LEFT
    DOWN_RIGHT
    NO_DIRECTION  # the heading at the start of a search

cdef enum:
    STRAIGHT_COUNT = 4


cpdef enum Motion:
    LEVEL  # no step changes z: on a flat map, and on floors
    FLYING  # see flying.pxd
    WALKING  # under gravity: see walking.pxd


cdef struct Rules:
    int count  # of steps
    int dx[MAX_STEPS]  # along the axes of the lattice: see lattice.pxd
    int dy[MAX_STEPS]
    int dz[MAX_STEPS]
    int opposites[MAX_STEPS]  # set only for a flyer and a walker
    int sides_needed  # how many of the two cells beside a diagonal step must be open
    bint leaps  # whether a step ignores the cells that it passes, as a knight does
    bint mean  # whether a step pays for the cell that it leaves as well as the one that it enters
    bint two_way  # whether each step has an opposite of the same length
    bint wrap_x
    bint wrap_y

    bint hexagons
    bint double_x  # every other row is shoved half a cell
    bint double_y  # every other column is
    int shoved  # 1 if the odd ones are shoved, 0 if the even ones
    int axes[2][2]
    int touching_count  # the steps to the cells that touch, by which a range is counted
    int touching[26][3]

    # The floors of a volume, whose rows follow one another in the map: see map.pxd.
    int floor_count  # 0 on a flat map, as the next two are
    int floor_rows
    int floor_pitch  # the rows from the start of one floor to the start of the next
    bint has_z  # whether a `Point` has its floor as z, and a y that is counted within that floor
    Motion motion
    int body_height  # these three are a walker's
    int climb
    int drop

    # The tables of a plain rule. Each is indexed by a cell's neighbourhood (see map.pxd).
    bint plain
    uint8_t legal[256]  # the steps that may be taken
    uint8_t successors[9][512]  # by heading, the steps that jump point search does not prune
    uint8_t scan_flags[512]  # what those mean for a straight scan: see jump_maps.pyx
    uint8_t branches[8]  # by heading, the turns that are not pruned even on open ground


cdef struct FlightTables:  # see flying.pxd
    const uint32_t* allowed
    int order_count
    const uint32_t* needless


cpdef enum Formula:  # for the factor by which a step's grade multiplies its length: see slope.pxd
    FLAT
    TOBLER
    LANGMUIR
    TABULATED  # a caller's function, which has been evaluated for every step


cdef struct Slope:
    const double* heights  # by cell, NaN where there is none; NULL on a map without heights
    Formula formula
    double max_grade
    const double* factors  # if TABULATED, by direction and then by the cell that the step leaves


cdef struct StepLengths:
    # The length of step d from row y is at y * row_stride + d.
    const double* exact
    const double* rounded  # to 40 bits, so that a sum of them does not depend on its order
    Py_ssize_t row_stride  # 0 unless the rows differ, as they do on a globe
    Slope slope
    # These two, and the facets below, are of effective lengths. So each bound that is made from
    # them, such as the heuristic, holds on slopes too.
    double shortest
    double longest

    # How far apart two cells are if there are no walls: see heuristic/distance.pxd.
    bint octile
    double along
    double across
    int facet_count
    double facets[MAX_STEPS + 1][3]


cdef class MoveTables:
    cdef Rules rules
    cdef StepLengths lengths
    cdef FlightTables flights
    cdef const uint32_t[:, :, ::1] allowed
    cdef const uint32_t[:, :, ::1] needless
    cdef const double[:, ::1] exact
    cdef const double[:, ::1] rounded
    cdef const double[:, ::1] heights
    cdef const double[:, :, ::1] factors
    cdef readonly object moves
    cdef readonly object elevation
    cdef readonly object volume
    cdef readonly bint in_cells
    cdef list spare_workers  # see sweep/sweep.pyx


cdef inline int direction_of(Py_ssize_t dx, Py_ssize_t dy) noexcept nogil:
    """The plain direction with the signs of dx and dy, or NO_DIRECTION for 0, 0."""
    # The answers for the 3 x 3 cells in reading order, four bits each, the first lowest.
    cdef unsigned long long table = 0x716382504
    cdef int column = 1 + (dx > 0) - (dx < 0), row = 1 + (dy > 0) - (dy < 0)
    return (table >> (4 * (3 * row + column))) & 0xF


cdef inline int opposite(int direction) noexcept nogil:
    """Of a plain direction. The straight ones come in pairs, and the diagonals mirrored."""
    return direction ^ 1 if direction < STRAIGHT_COUNT else UP_LEFT + DOWN_RIGHT - direction


cdef inline bint has_neighbor_steps(const Rules* rules) noexcept nogil:
    """Whether the steps are the usual 4, 6 or 8, to the cells that touch."""
    return rules.plain or rules.hexagons


cdef inline int reach_of(const Rules* rules) noexcept nogil:
    """The most that a step goes along either axis of the lattice."""
    cdef int reach = 1, d
    for d in range(rules.count):
        reach = max(reach, rules.dx[d], -rules.dx[d], rules.dy[d], -rules.dy[d])
    return reach


cdef inline int z_reach_of(const Rules* rules) noexcept nogil:
    """An edit of a cell changes no step that has an end more floors than this away from it."""
    if rules.motion == WALKING:
        return min(max(rules.climb, rules.drop) + rules.body_height, rules.floor_count)
    return rules.motion == FLYING
