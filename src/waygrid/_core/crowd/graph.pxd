# The map as a crowd sees it: the legal steps of map/edges.pxd, each with a whole-number weight.
#
# A step takes one tick whatever it weighs, so weights only steer. They are whole numbers from 1
# up, so that equally good steps tie exactly, and a step towards a goal always gets nearer to it,
# even over free cells.
#
#     list_steps(&steps, graph, cell, backward)
#     while next_step(&steps):
#         ... steps.neighbor, weight_of(&steps) ...

from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from ..base.bits cimport pop_lowest_bit
from ..map.edges cimport LINK, Edges, list_all_edges, next_edge
from ..map.lattice cimport Point, cell_at, moved, point_of
from ..map.line cimport CLEAR
from ..map.map cimport IRREGULAR, Map, legal_steps, position, wraps
from ..map.move_tables cimport DOWN_RIGHT, STRAIGHT_COUNT, UP_LEFT
from ..map.step_cost cimport cost_of_step
from ..map.view cimport is_open, plain_view

ctypedef int32_t Cell
ctypedef int32_t Unit

cdef enum:
    NOWHERE = -1
    NOBODY = -1
    TYPICAL_WEIGHT = 64  # what a step of the map's typical cost weighs
    MAX_WEIGHT = 1 << 20


cdef struct Graph:
    const Map* map  # with its neighbourhoods
    double scale  # a step's weight over its cost; 0 if every step weighs 1
    const uint16_t* tolls  # more weight for each cell and direction (see traffic.pyx), or NULL


cdef struct Steps:
    const Graph* graph
    Cell cell
    bint backward  # list the steps into the cell, not out of it
    bint irregular
    unsigned directions  # those still to come, from a regular cell
    Edges edges  # from an irregular one

    # The step that `next_step` came to.
    Cell neighbor
    int direction


cdef inline void list_steps(
    Steps* steps, const Graph* graph, Cell cell, bint backward
) noexcept nogil:
    """Begin to list the legal steps of a cell. A wall has none."""
    cdef const Map* map = graph.map
    steps.graph, steps.cell, steps.backward = graph, cell, backward
    steps.irregular, steps.directions = False, 0
    memset(&steps.edges, 0, sizeof(Edges))  # or compilers warn that it may be read unset
    if not is_open(plain_view(map), cell):
        return
    if map.neighborhoods[cell] & IRREGULAR:
        steps.irregular = True
        list_all_edges(&steps.edges, plain_view(map), cell, backward)
    else:
        steps.directions = legal_steps(map, map.neighborhoods[cell])


cdef inline bint next_step(Steps* steps) noexcept nogil:
    """Come to the next step. False at the end."""
    if steps.directions:
        steps.direction = pop_lowest_bit(&steps.directions)
        steps.neighbor = steps.cell + steps.graph.map.offset[steps.direction]
        if steps.backward:
            steps.direction = opposite(steps.direction)
        return True
    while steps.irregular and next_edge(&steps.edges):
        if steps.edges.obstacle == CLEAR:
            steps.neighbor, steps.direction = steps.edges.neighbor, steps.edges.direction
            return True
    return False


cdef inline int opposite(int direction) noexcept nogil:
    """Of a plain direction. The straight ones come in pairs, and the diagonals mirrored."""
    return direction ^ 1 if direction < STRAIGHT_COUNT else UP_LEFT + DOWN_RIGHT - direction


cdef inline double cost_of(const Steps* steps) noexcept nogil:
    if steps.irregular:
        return steps.edges.cost
    cdef const Map* map = steps.graph.map
    cdef Cell a = steps.cell, b = steps.neighbor
    if steps.backward:
        a, b = b, a
    return cost_of_step(plain_view(map), map.lengths.exact, a, b, steps.direction)


cdef inline Py_ssize_t toll_index(const Steps* steps) noexcept nogil:
    """Where the present step, which must not be a link, is in a table like `tolls`."""
    cdef Py_ssize_t start = steps.neighbor if steps.backward else steps.cell
    return start * steps.graph.map.rules.count + steps.direction


cdef inline int64_t weight_of(const Steps* steps) noexcept nogil:
    cdef const Graph* graph = steps.graph
    cdef int64_t weight = 1
    if graph.scale:
        weight = max(<int64_t>min(cost_of(steps) * graph.scale + 0.5, <double>MAX_WEIGHT), 1)
    if graph.tolls != NULL and steps.direction != LINK:
        weight += graph.tolls[toll_index(steps)]
    return weight


cdef inline int64_t weight_of_waiting(const Graph* graph) noexcept nogil:
    return TYPICAL_WEIGHT if graph.scale else 1


cdef inline int64_t weight_between(const Graph* graph, Cell a, Cell b) noexcept nogil:
    """The weight of the lightest step from a to b, or 0 if there is none."""
    cdef int64_t lightest = 0
    cdef Steps steps
    list_steps(&steps, graph, a, False)
    while next_step(&steps):
        if steps.neighbor == b and (not lightest or weight_of(&steps) < lightest):
            lightest = weight_of(&steps)
    return lightest


cdef inline Py_ssize_t most_steps(const Graph* graph) noexcept nogil:
    """No cell has more steps than this."""
    return graph.map.rules.count + graph.map.links.count


# A diagonal step passes between two cells, and crosses any step from one of those to the other.
# On a tiny wrapped map, several diagonals can join the same two cells.
cdef struct Sides:
    Cell pairs[4][2]


cdef inline int find_sides(const Map* map, Cell a, Cell b, Sides* sides) noexcept nogil:
    """Find the pairs of cells that a step from a to b passes between. Returns how many."""
    cdef bint only_straight = map.rules.plain and map.rules.count == STRAIGHT_COUNT
    if map.rules.hexagons or (only_straight and not map.links.count):
        return 0
    if wraps(map) or map.rules.double_x or map.rules.double_y:
        return find_sides_on_lattice(map, a, b, sides)
    cdef Py_ssize_t from_x, from_y, x, y
    from_x, from_y = position(map, a)
    x, y = position(map, b)
    sides.pairs[0][0], sides.pairs[0][1] = a + x - from_x, b + from_x - x
    return llabs(x - from_x) == 1 and llabs(y - from_y) == 1


cdef inline int find_sides_on_lattice(const Map* map, Cell a, Cell b, Sides* sides) noexcept nogil:
    cdef Point start = point_of(map, a)
    cdef int count = 0, u, v
    for u in range(-1, 2, 2):
        for v in range(-1, 2, 2):
            if cell_at(map, moved(&map.rules, start, u, v)) == b:
                sides.pairs[count][0] = cell_at(map, moved(&map.rules, start, u, 0))
                sides.pairs[count][1] = cell_at(map, moved(&map.rules, start, 0, v))
                count += NOWHERE not in (sides.pairs[count][0], sides.pairs[count][1])
    return count
