# Lists a cell's edges, the steps and links that leave it, under any rule: hexagons, long steps,
# wrapped edges, slopes, links and blocks. This is the definition of a legal step. The plain tables
# are a faster way to the same answer, for the cells that are not irregular.
#
#     edges = edges_of(view, lengths, cell, backward)
#     while next_edge(&edges):
#         if edges.obstacle == CLEAR: ... edges.neighbor, edges.cost ...

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from ..base.bits cimport has_bit
from .lattice cimport Point, cell_at, moved, point_of
from .line cimport BLOCK, CLEAR, CORNER, WALL, Line, Obstacle, follow, line_from
from .map cimport Map, has_passages, has_slope, legal_steps, may_be_irregular, position
from .move_tables cimport Rules, direction_of
from .passages cimport Passages, find, find_after
from .step_cost cimport cost_of_link, cost_of_step
from .view cimport DEAD_END, View, is_marked, is_open, neighborhood_in

cdef enum:
    LINK = -1  # in place of a direction


cdef struct Edges:
    View view
    const double* lengths
    Py_ssize_t cell
    Point point
    bint backward  # list the edges into the cell, not out of it
    int next_direction
    Py_ssize_t last_linked  # the far end of the last link that was listed, or -1

    # The edge that `next_edge` came to. Its cost is infinity unless it is CLEAR.
    Py_ssize_t neighbor
    int direction
    Obstacle obstacle
    double cost


cdef inline Edges edges_of(
    View view, const double* lengths, Py_ssize_t cell, bint backward
) noexcept nogil:
    """Begin to list the edges of an open cell."""
    return Edges(view, lengths, cell, point_of(view.map, cell), backward, 0, -1, 0, 0, WALL, 0)


cdef inline bint next_edge(Edges* edges) noexcept nogil:
    """Come to the next edge, legal or not: first the steps, then the links. False at the end."""
    cdef const Map* map = edges.view.map
    while edges.next_direction < map.rules.count:
        edges.next_direction += 1
        if try_step(edges, edges.next_direction - 1):
            return True

    cdef const Passages* links = &map.reversed_links if edges.backward else &map.links
    cdef uint32_t link = find_after(links, edges.cell, edges.last_linked)
    if not link:
        return False
    edges.neighbor = edges.last_linked = links.entries[link].other
    edges.direction, edges.obstacle, edges.cost = LINK, obstacle_at_end(edges), INFINITY
    if edges.obstacle == CLEAR:
        edges.cost = cost_of_link(edges.view, &links.entries[link], edges.backward)
    return True


cdef inline bint try_step(Edges* edges, int direction) noexcept nogil:
    """Come to one step. False if it leaves the map, or if a link takes its place."""
    cdef const Map* map = edges.view.map
    cdef const Rules* rules = &map.rules
    cdef int dx = rules.dx[direction], dy = rules.dy[direction], sign = -1 if edges.backward else 1
    cdef Point there = moved(rules, edges.point, sign * dx, sign * dy)
    cdef Py_ssize_t a = edges.cell, b = cell_at(map, there)
    edges.neighbor, edges.direction = b, direction
    if b < 0 or b == a:
        return False
    if edges.backward:
        a, b = b, a
    if find(&map.links, a, b):
        return False

    cdef Line line
    edges.obstacle, edges.cost = obstacle_at_end(edges), INFINITY
    if edges.obstacle == CLEAR and not rules.leaps and llabs(dx) + llabs(dy) > 1:
        line = line_from(map, there if edges.backward else edges.point, dx, dy)
        if follow(edges.view, &line) != CLEAR:
            edges.obstacle = CORNER
    if edges.obstacle == CLEAR:
        edges.cost = cost_of_step(edges.view, edges.lengths, a, b, direction)
        if edges.cost == INFINITY and has_slope(map):  # too steep, which bars no other step
            edges.obstacle = BLOCK
    return True


cdef inline Obstacle obstacle_at_end(const Edges* edges) noexcept nogil:
    """What bars the present edge, the cells that it passes aside."""
    cdef Py_ssize_t a = edges.cell, b = edges.neighbor
    if not is_open(edges.view, b):
        return WALL
    if edges.backward:
        a, b = b, a
    return BLOCK if find(&edges.view.map.blocks, a, b) else CLEAR


cdef inline double cost_between(View view, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """The cost of the cheapest legal edge from one cell to another; infinity if there is none."""
    cdef const Map* map = view.map
    if not is_open(view, a) or not is_open(view, b) or is_marked(view, a, DEAD_END):
        return INFINITY
    if may_be_irregular(map, a):
        return cost_between_irregular(view, a, b)

    cdef Py_ssize_t from_x, from_y, x, y
    from_x, from_y = position(map, a)
    x, y = position(map, b)
    cdef int direction = direction_of(x - from_x, y - from_y)
    if max(llabs(x - from_x), llabs(y - from_y)) != 1:
        return INFINITY
    if not has_bit(legal_steps(map, neighborhood_in(view, a)), direction):
        return INFINITY
    return cost_of_step(view, map.lengths.exact, a, b, direction)


cdef inline double cost_between_irregular(View view, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    cdef const Map* map = view.map
    cdef uint32_t link = find(&map.links, a, b)
    if find(&map.blocks, a, b):
        return INFINITY
    if link:
        return cost_of_link(view, &map.links.entries[link], False)
    cdef Edges edges = edges_of(view, map.lengths.exact, a, False)
    cdef double cost = INFINITY
    cdef Point there
    cdef int direction
    for direction in range(map.rules.count):  # on a small wrapped map, several may lead there
        there = moved(&map.rules, edges.point, map.rules.dx[direction], map.rules.dy[direction])
        if cell_at(map, there) == b and try_step(&edges, direction):
            cost = min(cost, edges.cost)
    return cost


cdef inline bint is_two_way(const Map* map) noexcept nogil:
    """Whether every legal step is sure to be legal backwards too."""
    return map.rules.two_way and not has_passages(map)
