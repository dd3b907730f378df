# Which cells a cell is connected to directly. That takes far fewer steps than a search tries. A
# long or a diagonal step that needs a clear line can be walked in single steps too, so those are
# enough: with 16 moves, only the 4 straight ones. Slopes spoil this, as a slanting step may be
# allowed where the straight ones are too steep.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from ..base.array cimport reserve
from .edges cimport LINK, Edges, cost_between, is_two_way, list_edges, next_edge
from .lattice cimport Point, moved, point_at
from .map cimport Map, has_passages, has_slope, wraps
from .move_tables cimport (
    FLYING, LEVEL, MAX_STEPS, STRAIGHT_COUNT, TABULATED, WALKING, Rules, direction_of, z_reach_of
)
from .view cimport plain_view

cdef enum:
    ALL_STRAIGHT = (1 << STRAIGHT_COUNT) - 1


cdef struct Adjacency:
    uint64_t directions  # a bit for each step that is needed
    int radius  # a wall or a block can bar those steps between cells that are so far from it
    int z_radius  # and so many floors above or below it
    bint is_mirrored  # without links and blocks, each of them that is legal is so backwards too
    uint64_t reverse[MAX_STEPS]  # the bit of the opposite step, or 0
    # If those steps all go to cells that touch, their bits in a neighbourhood, by whether y and x
    # are odd. They include the straight ones, all go both ways, and each is legal if it ends in an
    # open cell, unless it begins near a passage. Otherwise 0, and it takes `list_neighbors`.
    uint8_t touching[2][2]
    uint8_t any_touching  # the union of the four


cdef struct Neighbors:
    uint32_t* cells  # a cell may be there twice
    Py_ssize_t count
    Py_ssize_t capacity
    # These two add up over the calls, until the caller clears them.
    bint any_one_way  # whether an edge may lack its reverse
    Py_ssize_t listed


cdef inline void find_adjacency(Adjacency* adjacency, const Map* map) noexcept:
    cdef const Rules* rules = &map.rules
    cdef int d, back
    if rules.motion != LEVEL:
        find_adjacency_in_volume(adjacency, rules)
        return
    adjacency.directions = single_steps(map) or ~<uint64_t>0 >> (64 - rules.count)
    adjacency.radius, adjacency.is_mirrored = 0, True
    for d in range(rules.count):
        adjacency.reverse[d] = 0
        if not adjacency.directions >> d & 1:
            continue
        if not (rules.leaps or single_steps(map) or llabs(rules.dx[d]) + llabs(rules.dy[d]) == 1):
            adjacency.radius = max(adjacency.radius, llabs(rules.dx[d]), llabs(rules.dy[d]))
        for back in range(rules.count):
            if rules.dx[back] == -rules.dx[d] and rules.dy[back] == -rules.dy[d]:
                adjacency.reverse[d] = <uint64_t>1 << back
                adjacency.is_mirrored &= are_equally_steep(map, d, back)
        adjacency.is_mirrored &= adjacency.reverse[d] != 0
    adjacency.any_touching = 0
    for y in range(2):
        for x in range(2):
            adjacency.touching[y][x] = touching_bits(adjacency, map, x, y)
            adjacency.any_touching |= adjacency.touching[y][x]


cdef inline bint is_plain_everywhere(const Adjacency* adjacency, const Map* map) noexcept:
    """Whether `touching` holds for every cell, so that no neighbourhoods are needed."""
    return adjacency.any_touching and not has_passages(map) and not wraps(map)


cdef inline int list_neighbors(
    Neighbors* neighbors, const Adjacency* adjacency, const Map* map, Py_ssize_t cell
) except -1:
    """List the cells that an open cell has an edge to, or from."""
    cdef Edges edges
    cdef uint64_t outward = 0, inward_reversed = 0
    cdef Py_ssize_t other_end
    neighbors.count = 0
    for backward in range(2):
        list_edges(&edges, plain_view(map), cell, backward)
        edges.untried &= adjacency.directions
        while next_edge(&edges):
            reserve(&neighbors.cells, &neighbors.capacity, neighbors.count + 1, sizeof(uint32_t))
            neighbors.cells[neighbors.count] = other_end = edges.neighbor
            neighbors.count += 1
            neighbors.listed += 1
            if edges.direction == LINK or (map.rules.motion == WALKING and not is_two_way(map)):
                neighbors.any_one_way |= not is_two_way_pair(map, cell, other_end)
            elif backward:
                inward_reversed |= adjacency.reverse[edges.direction]
                neighbors.any_one_way |= not adjacency.reverse[edges.direction]
            else:
                outward |= <uint64_t>1 << edges.direction
        if adjacency.is_mirrored and (edges.by_table or edges.are_legal or not has_passages(map)):
            return 0
    neighbors.any_one_way |= outward != inward_reversed
    return 0


# The parts of the above.

cdef inline void find_adjacency_in_volume(Adjacency* adjacency, const Rules* rules) noexcept:
    """For an adjacency that is all 0. A flyer's first six steps are the straight ones."""
    cdef int d
    if rules.motion == FLYING and (rules.sides_needed or rules.count == 6):
        adjacency.directions = (1 << 6) - 1
    else:
        adjacency.directions = (1 << rules.count) - 1
        adjacency.radius, adjacency.z_radius = 1, z_reach_of(rules)
    adjacency.is_mirrored = rules.two_way
    for d in range(rules.count):
        adjacency.reverse[d] = 1 << rules.opposites[d]


cdef inline uint64_t single_steps(const Map* map) noexcept:
    """The directions of the steps into which every legal step can be broken, or 0."""
    cdef const Rules* rules = &map.rules
    cdef uint64_t found = 0
    cdef int count = 0, across, down, d
    if rules.leaps or has_slope(map):
        return 0
    for d in range(rules.count):
        across, down = llabs(rules.dx[d]), llabs(rules.dy[d])
        # A line can pass between two walls that meet at a corner only if no side need be open.
        if (across + down if rules.sides_needed else max(across, down)) == 1:
            found, count = found | <uint64_t>1 << d, count + 1
    return found if count == (4 if rules.sides_needed else 8) else 0


cdef inline bint are_equally_steep(const Map* map, int d, int back) noexcept:
    """Whether a step and its reverse are sure to agree, to the last bit, on being too steep."""
    if not has_slope(map):
        return True
    if map.lengths.slope.formula == TABULATED or map.lengths.row_stride or not map.rules.plain:
        return False
    return map.lengths.exact[d] == map.lengths.exact[back]


cdef inline unsigned touching_bits(
    const Adjacency* adjacency, const Map* map, Py_ssize_t x, Py_ssize_t y
) noexcept:
    cdef const Rules* rules = &map.rules
    cdef unsigned bits = 0
    cdef Py_ssize_t dx, dy, d
    cdef Point end
    if adjacency.radius or not adjacency.is_mirrored or has_slope(map) or rules.has_z:
        return 0
    x, y = x + 2, y + 2  # so that no cell that touches has a negative coordinate
    for d in range(rules.count):
        if adjacency.directions >> d & 1:
            end = moved(rules, point_at(rules, x, y), rules.dx[d], rules.dy[d])
            dx, dy = (end.x >> rules.double_x) - x, (end.y >> rules.double_y) - y
            if max(llabs(dx), llabs(dy)) > 1:
                return 0
            bits |= 1 << direction_of(dx, dy)
    return bits if bits & ALL_STRAIGHT == ALL_STRAIGHT else 0


cdef inline bint is_two_way_pair(const Map* map, Py_ssize_t a, Py_ssize_t b) noexcept:
    return max(cost_between(plain_view(map), a, b), cost_between(plain_view(map), b, a)) < INFINITY
