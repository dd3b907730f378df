# A*'s heuristic: an estimate of the cost from a cell to the goal. It is admissible, which means
# that it is never too high, and that is why A* finds the cheapest route.
#
# The largest of several admissible heuristics is admissible too. This is the largest of three:
#
#   the distance to the goal, times the cost of the cheapest cell (distance.pxd);
#   the cheapest cells of the columns and rows that lie between (line_bounds.pyx);
#   what the landmarks prove (landmarks.pyx).
#
# A link may be a short cut that beats the first two, and then the bound of links.pyx takes their
# place. All of those are also consistent, so with them A* expands no node twice. Landmarks are
# rounded, and so not quite consistent: see `improves` in relax/relax.pxd.

from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from ..base.bits cimport larger, prefetch, smaller
from ..map.cell_set cimport Cells
from ..map.lattice cimport Bounds
from ..map.map cimport Map, position
from ..map.terrain cimport Terrain
from .distance cimport distance_to, length_of, octile
from .landmarks cimport (
    DISTANCES_PER_CELL,
    LandmarkBound,
    Landmarks,
    landmark_bound,
    set_up_landmarks,
)
from .line_bounds cimport Sums, cost_to_cross
from .links cimport link_bound, new_link_bound, set_up_link_bound

cdef enum:
    NEAR = 8  # a goal within this distance is not worth the line bounds

cdef extern from *:
    # Line bounds are not worth their time where the landmarks beat them by this factor.
    const double CLEARLY_BETTER "1.1"


cdef struct Heuristic:
    const Map* map
    const Cells* goals
    bint octile_to_one_cell  # the commonest case: one goal, and the usual moves
    double along  # see `octile`
    double across
    double scale  # the least that a unit of distance can cost

    PyObject* links  # a `LinkBound`; NULL if no link is a short cut
    bint uses_line_bounds
    Sums columns  # NULL if there are no line bounds
    Sums rows
    LandmarkBound landmarks


cdef inline double heuristic_cost(
    const Heuristic* h, Py_ssize_t cell, Py_ssize_t x, Py_ssize_t y, double distance
) noexcept nogil:
    """The heuristic at a cell, whose `distance_to_goal` the caller has worked out."""
    cdef double left = distance * h.scale
    if h.links != NULL:
        left = link_bound(h.links, x, y)
    elif h.uses_line_bounds:
        left = larger(left, line_bound(h, x, y))
    if h.landmarks.distances != NULL:
        left = larger(left, landmark_bound(&h.landmarks, cell))
    return left


cdef inline double distance_to_goal(const Heuristic* h, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    cdef const Bounds* box = &h.goals.cover.boxes[0]
    if h.octile_to_one_cell:
        return octile(llabs(x - box.left), llabs(y - box.top), h.along, h.across)
    return distance_to(h.map, &h.goals.cover, x, y)


cdef inline uint32_t steps_to_goal(const Heuristic* h, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """No route to the goal has fewer steps than this."""
    cdef const Bounds* box = &h.goals.cover.boxes[0]
    if not h.octile_to_one_cell or h.map.links.count:
        return 0
    x, y = llabs(x - box.left), llabs(y - box.top)
    return x + y if h.map.rules.count == 4 else max(x, y)


cdef inline double line_bound(const Heuristic* h, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    cdef double least = INFINITY, horizontal, vertical
    cdef const Bounds* box
    cdef int i
    for i in range(h.goals.cover.box_count):
        box = &h.goals.cover.boxes[i]
        horizontal = cost_to_cross(h.columns, x, box.left, box.right)
        vertical = cost_to_cross(h.rows, y, box.top, box.bottom)
        least = smaller(least, length_of(&h.map.lengths, horizontal, vertical))
    return least


cdef inline void prefetch_heuristic(const Heuristic* h, Py_ssize_t cell) noexcept nogil:
    """Start to load the memory that this cell's heuristic and expansion will read."""
    if h.landmarks.distances != NULL:
        prefetch(h.landmarks.distances + cell * DISTANCES_PER_CELL)
        prefetch(h.landmarks.distances + (cell + 1) * DISTANCES_PER_CELL - 1)
    prefetch(h.map.neighborhoods + cell)


cdef inline object aim_heuristic(Heuristic* h, Terrain terrain, const Cells* goals):
    """Begin with the classic heuristic, in the map's own costs. Returns whatever owns the memory
    that it points at, which the caller must hold."""
    cdef const Map* map = &terrain.map
    h.map, h.goals, h.scale = map, goals, map.cost_range.cheapest
    h.along, h.across = map.lengths.along, map.lengths.across
    links = new_link_bound(terrain) if map.links.count and goals.count else None
    h.links = NULL if links is None else <PyObject*>links
    return links


cdef inline void set_up_heuristic(
    Heuristic* h, Landmarks landmarks, Py_ssize_t start, double cost_unit
) noexcept nogil:
    """Set the heuristic up for its goals, and choose the bounds that will pay from this start."""
    cdef Py_ssize_t x, y
    x, y = position(h.map, start)
    h.octile_to_one_cell = h.goals.count == 1 and h.map.lengths.octile
    set_up_landmarks(&h.landmarks, landmarks, h.goals, cost_unit)
    h.uses_line_bounds = h.columns.rising != NULL and distance_to_goal(h, x, y) > NEAR
    if h.uses_line_bounds and h.landmarks.distances != NULL:
        if landmark_bound(&h.landmarks, start) > CLEARLY_BETTER * line_bound(h, x, y):
            h.uses_line_bounds = False
    if h.links != NULL:
        set_up_link_bound(
            h.links, h.goals, start, &h.columns if h.uses_line_bounds else NULL, &h.rows
        )
