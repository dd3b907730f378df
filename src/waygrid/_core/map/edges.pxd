# The map as a graph. This is the one iterator over a cell's edges, the steps and links that leave
# it or enter it, under any rule and any overlay. What is built on it sees only indices and costs.
#
#     list_edges(&edges, view, cell, backward)
#     while next_edge(&edges):
#         ... edges.neighbor, cost_of(&edges) ...
#
# An edge can be slow to check and to price. A caller that has no use for most neighbours takes
# `next_candidate`, and asks `is_legal` only of the ones that it wants.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport llabs

from ..base.bits cimport lowest_bit
from .lattice cimport Point, cell_at, is_inner, moved, point_of
from .line cimport BLOCK, CLEAR, CORNER, WALL, Line, Obstacle, follow, line_from
from .map cimport NEAR_PASSAGE, Map, has_passages, has_slope, legal_steps
from .move_tables cimport LEVEL, WALKING, Motion, Rules, opposite
from .passages cimport Passages, find, find_after, root_at
from .step_cost cimport cost_of_link, cost_of_step
from .view cimport View, has_footing, is_open, is_open_space, leads_on, neighborhood_in
from .volume cimport LegalSteps, first_legal_steps, next_legal_steps, obstacle_in_volume
from .walking cimport Landing, next_rise

cdef enum:
    LINK = -1  # in place of a direction
    UNPRICED = -1  # in place of a cost


cdef struct Edges:
    View view
    const double* lengths  # the exact ones, unless the caller changes this
    Py_ssize_t cell
    bint backward  # list the edges into the cell, not out of it
    bint by_table  # the plain tables have said which steps no wall bars, and there are no links
    uint64_t untried  # a bit for each direction that is still to come
    Point point  # of the cell, unless `by_table`
    bint is_inner  # the cell has no links, and each step adds a fixed offset to its index
    uint32_t link  # the last that was listed, or 0
    Motion motion  # the map's. The next two are for a flyer or a walker
    bint are_legal  # the tables have said that all the untried steps are, and there are no links
    Landing landing  # says on which floor a walker's untried steps end

    # The present edge.
    Py_ssize_t neighbor
    int direction  # in which it is walked
    Obstacle obstacle  # `is_legal` finds this
    double cost  # read it with `cost_of`


cdef inline void list_edges(Edges* edges, View view, Py_ssize_t cell, bint backward) noexcept nogil:
    """Begin to list the edges of an open cell."""
    if not has_table_steps(view.map, cell):
        list_all_edges(edges, view, cell, backward)
        if view.map.rules.motion != LEVEL:
            narrow_to_legal(edges, first_legal_steps(view, cell, backward))
        return
    set_up(edges, view, cell, backward, True)
    edges.untried = legal_steps(view.map, neighborhood_in(view, cell))
    edges.point, edges.landing = Point(0, 0, 0), Landing(0, 0)


cdef inline void assume_level(Edges* edges) noexcept nogil:
    """For a loop that has no flyers or walkers. It changes nothing, but the compiler can then leave
    out their code."""
    edges.motion, edges.are_legal, edges.landing = LEVEL, False, Landing(0, 0)


cdef inline void list_all_edges(
    Edges* edges, View view, Py_ssize_t cell, bint backward
) noexcept nogil:
    """The same by the definition of a legal step, for which the tables are a short cut. Every step
    that stays on the map is a candidate, and the cell may be a wall."""
    set_up(edges, view, cell, backward, False)
    edges.untried = ~<uint64_t>0 >> (64 - view.map.rules.count)
    edges.point, edges.landing = point_of(view.map, cell), Landing(0, 0)
    edges.is_inner = is_inner(view.map, edges.point) and not root_at(links_of(edges), cell)


cdef inline bint has_table_steps(const Map* map, Py_ssize_t cell) noexcept nogil:
    """Whether the plain tables give all of a cell's edges, though some may be too steep."""
    if not map.rules.plain or map.neighborhoods == NULL:
        return False
    return not map.neighborhoods[cell] & NEAR_PASSAGE


cdef inline bint next_edge(Edges* edges) noexcept nogil:
    """Come to the next legal edge. False at the end."""
    while next_candidate(edges):
        if is_legal(edges):
            return True
    return False


cdef inline bint next_candidate(Edges* edges) noexcept nogil:
    """Come to the next edge that may be legal: first the steps, then the links."""
    if not edges.by_table and not edges.is_inner:
        return next_legal_step(edges) if edges.are_legal else next_step(edges) or next_link(edges)
    if not edges.untried:
        return False
    cdef const Map* map = edges.view.map
    cdef int direction = take_direction(edges)
    cdef Py_ssize_t offset = map.offset[direction]
    if edges.by_table:
        edges.neighbor = edges.cell + offset
        edges.direction = opposite(direction) if edges.backward else direction
    else:
        edges.neighbor = edges.cell - offset if edges.backward else edges.cell + offset
        edges.direction = direction
    return True


cdef inline bint is_legal(Edges* edges) noexcept nogil:
    """Whether the present edge may be walked."""
    cdef const Map* map = edges.view.map
    if edges.by_table and not has_slope(map):
        return True
    edges.obstacle, edges.cost = CLEAR if edges.by_table else find_obstacle(edges), INFINITY
    if edges.obstacle == CLEAR:
        edges.cost = price(edges)
        if edges.cost == INFINITY and has_slope(map):  # too steep, which bars no other step
            edges.obstacle = BLOCK
    return edges.obstacle == CLEAR


cdef inline double cost_of(const Edges* edges) noexcept nogil:
    """The present edge's cost, once `is_legal` has been asked; infinity if it is not."""
    return price(edges) if edges.cost == UNPRICED else edges.cost


cdef inline double cost_between(View view, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """The cost of the cheapest legal edge from one cell to another; infinity if there is none."""
    return cheapest_edge(view, a, b) if leads_on(view, a) and is_open(view, b) else INFINITY


cdef inline double cheapest_edge(View view, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """The same between two open cells, even if the first is a dead end."""
    cdef Edges edges
    list_edges(&edges, view, a, False)
    cdef double cost = INFINITY
    if not edges.by_table:
        edges.link, edges.neighbor, edges.direction = find(&view.map.links, a, b), b, LINK
        if edges.link:
            return cost_of(&edges) if is_legal(&edges) else INFINITY
    while edges.untried and next_candidate(&edges):
        if edges.neighbor == b and is_legal(&edges):
            cost = min(cost, cost_of(&edges))  # on a small wrapped map, several steps lead there
    return cost


cdef inline bint is_two_way(const Map* map) noexcept nogil:
    """Whether every legal step is sure to be legal backwards too."""
    return map.rules.two_way and not has_passages(map)


# The parts of the above.

cdef inline void set_up(
    Edges* edges, View view, Py_ssize_t cell, bint backward, bint by_table
) noexcept nogil:
    """It writes in place, since to return the struct would take longer than a cell's steps do."""
    edges.view, edges.lengths, edges.cell = view, view.map.lengths.exact, cell
    edges.backward, edges.by_table, edges.link, edges.is_inner = backward, by_table, 0, False
    edges.neighbor, edges.direction, edges.obstacle, edges.cost = cell, 0, CLEAR, UNPRICED
    edges.motion, edges.are_legal = view.map.rules.motion, False


cdef inline int take_direction(Edges* edges) noexcept nogil:
    cdef int direction = lowest_bit(edges.untried)
    edges.untried &= edges.untried - 1
    return direction


cdef inline bint next_step(Edges* edges) noexcept nogil:
    """It passes over a step that leaves the map, or whose place a link has taken."""
    cdef const Map* map = edges.view.map
    cdef Py_ssize_t a, b
    while edges.untried:
        edges.direction = take_direction(edges)
        edges.neighbor = cell_at(map, far_point(edges))
        if not edges.untried and edges.motion == WALKING:
            if next_rise(&map.rules, edges.point.z, edges.backward, &edges.landing):
                edges.untried = (1 << map.rules.count) - 1
        a, b = ends_of(edges)
        if edges.neighbor >= 0 and a != b and not find(&map.links, a, b):
            return True
    return False


cdef inline void narrow_to_legal(Edges* edges, LegalSteps steps) noexcept nogil:
    if steps.are_known:
        edges.are_legal, edges.untried, edges.landing = True, steps.directions, steps.landing


cdef inline bint next_legal_step(Edges* edges) noexcept nogil:
    """The tables give the directions in which the neighbours lie, which are the same both ways."""
    if not edges.untried:
        return False
    cdef const Map* map = edges.view.map
    cdef int direction = take_direction(edges)
    edges.neighbor = edges.cell + map.offset[direction] + edges.landing.rise * map.per_floor
    edges.direction = map.rules.opposites[direction] if edges.backward else direction
    if not edges.untried and edges.motion == WALKING:
        narrow_to_legal(
            edges, next_legal_steps(edges.view, edges.cell, edges.backward, edges.landing)
        )
    return True


cdef inline bint next_link(Edges* edges) noexcept nogil:
    cdef const Passages* links = links_of(edges)
    cdef Py_ssize_t last = <Py_ssize_t>links.entries[edges.link].other if edges.link else -1
    cdef uint32_t link = find_after(links, edges.cell, last)
    if link:
        edges.link, edges.neighbor, edges.direction = link, links.entries[link].other, LINK
    return link != 0


cdef inline Obstacle find_obstacle(const Edges* edges) noexcept nogil:
    cdef const Map* map = edges.view.map
    cdef Py_ssize_t a, b
    a, b = ends_of(edges)
    if edges.are_legal:
        return CLEAR
    if not is_open_space(edges.view, edges.neighbor):
        return WALL
    if edges.motion == WALKING and not has_footing(edges.view, edges.neighbor):
        return WALL
    if find(&map.blocks, a, b):
        return BLOCK
    if edges.direction == LINK or map.rules.leaps or map.rules.hexagons:  # it passes no other cell
        return CLEAR
    if edges.motion != LEVEL:
        return obstacle_in_volume(edges.view, a, b, edges.direction)
    cdef int dx = map.rules.dx[edges.direction], dy = map.rules.dy[edges.direction]
    if llabs(dx) + llabs(dy) == 1:
        return CLEAR
    cdef Line line = line_from(map, far_point(edges) if edges.backward else edges.point, dx, dy)
    return CLEAR if follow(edges.view, &line) == CLEAR else CORNER


cdef inline double price(const Edges* edges) noexcept nogil:
    cdef Py_ssize_t a, b
    if not edges.by_table and edges.direction == LINK:
        return cost_of_link(edges.view, &links_of(edges).entries[edges.link], edges.backward)
    a, b = ends_of(edges)
    return cost_of_step(edges.view, edges.lengths, a, b, edges.direction)


cdef inline (Py_ssize_t, Py_ssize_t) ends_of(const Edges* edges) noexcept nogil:
    """The cell that a walker leaves, and the one that it enters."""
    return (edges.neighbor, edges.cell) if edges.backward else (edges.cell, edges.neighbor)


cdef inline Point far_point(const Edges* edges) noexcept nogil:
    cdef const Rules* rules = &edges.view.map.rules
    cdef int sign = -1 if edges.backward else 1, d = edges.direction
    cdef Point far = moved(rules, edges.point, sign * rules.dx[d], sign * rules.dy[d])
    far.z += sign * rules.dz[d] + edges.landing.rise
    return far


cdef inline const Passages* links_of(const Edges* edges) noexcept nogil:
    return &edges.view.map.reversed_links if edges.backward else &edges.view.map.links
