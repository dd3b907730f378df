# The map as a crowd sees it: the edges of map/edges.pxd, each with a whole-number weight.
#
# A step takes one tick whatever it weighs, so weights only steer. They are whole numbers from 1
# up, so that equally good steps tie exactly, and a step towards a goal always gets nearer to it,
# even over free cells.
#
#     list_steps(&steps, graph, cell)
#     while next_edge(&steps):
#         ... steps.neighbor, weight_of(graph, &steps) ...

from libc.stdint cimport int32_t, int64_t, uint16_t

from ..map.edges cimport (
    LINK,
    Edges,
    cost_between,
    cost_of,
    ends_of,
    is_legal,
    list_edges,
    next_candidate,
)
from ..map.map cimport Map, has_slope, is_uniform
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
    const uint16_t* tolls  # more weight for each cell and direction (see tables.pyx), or NULL
    int size  # of the bodies that walk on it: see bodies.pxd
    int64_t uniform_weight  # of every step, before any toll; or 0 if they differ


cdef inline Graph graph_over(const Map* map, double scale, int size) noexcept nogil:
    cdef Graph graph = Graph(map, scale, NULL, size, 0 if scale else 1)
    if scale and has_uniform_steps(map):
        graph.uniform_weight = weight_for(&graph, map.lengths.shortest * map.cost_range.cheapest)
    return graph


cdef inline bint has_uniform_steps(const Map* map) noexcept nogil:
    """Whether all steps cost the same."""
    cdef bint same_length = map.lengths.shortest == map.lengths.longest
    return same_length and is_uniform(map) and not (map.links.count or has_slope(map))


cdef inline void list_steps(Edges* steps, const Graph* graph, Cell cell) noexcept nogil:
    """The edges out of any cell. A wall, which may have been built under a unit, has none."""
    list_edges(steps, plain_view(graph.map), cell, False)
    if not is_open(plain_view(graph.map), cell):
        steps.by_table, steps.untried = True, 0


cdef inline Py_ssize_t toll_index(const Edges* edges) noexcept nogil:
    """Where the present edge, which must not be a link, is in a table like `tolls`."""
    return ends_of(edges)[0] * edges.view.map.rules.count + edges.direction


cdef inline int64_t weight_for(const Graph* graph, double cost) noexcept nogil:
    """The weight of a step with this cost, before any toll."""
    return max(<int64_t>min(cost * graph.scale + 0.5, <double>MAX_WEIGHT), 1)


cdef inline int64_t weight_of(const Graph* graph, const Edges* edges) noexcept nogil:
    cdef int64_t weight = graph.uniform_weight or weight_for(graph, cost_of(edges))
    if graph.tolls != NULL and edges.direction != LINK:
        weight += graph.tolls[toll_index(edges)]
    return weight


cdef inline double weigh(const void* graph, const Edges* edges) noexcept nogil:
    """The same, as graph/dijkstra.pxd asks for it."""
    return weight_of(<const Graph*>graph, edges)


cdef inline int64_t weight_of_waiting(const Graph* graph) noexcept nogil:
    return TYPICAL_WEIGHT if graph.scale else 1


cdef inline double edge_cost(const Graph* graph, Cell a, Cell b) noexcept nogil:
    """The cost of the cheapest step from a to b, or infinity if there is none."""
    return cost_between(plain_view(graph.map), a, b)


cdef inline int64_t weight_between(const Graph* graph, Cell a, Cell b) noexcept nogil:
    """The weight of the lightest step from a to b, or 0 if there is none."""
    cdef int64_t lightest = 0, weight
    cdef Edges steps
    list_steps(&steps, graph, a)
    while next_candidate(&steps):
        if steps.neighbor == b and is_legal(&steps):
            weight = weight_of(graph, &steps)
            lightest = min(lightest, weight) if lightest else weight
    return lightest
