# A map as one query sees it. A query may avoid some cells, make some dearer, and end its walker's
# move at others, all without editing the map, which other threads are reading. It marks them in
# an overlay: an array of flags that is laid over the map's neighbourhoods, and is 0 wherever the
# query changes nothing. overlay.pyx makes it.

from libc.math cimport INFINITY
from libc.stdint cimport uint16_t

from .map cimport IRREGULAR, OPEN_NEIGHBORS, ROUGH, Map
from .move_tables cimport WALKING

# In an overlay, the bits of OPEN_NEIGHBORS stand for the neighbours that are avoided. ROUGH and
# IRREGULAR add to the map's own. These three are about the cell itself.
cdef enum:
    PENALIZED = 1 << 13
    DEAD_END = 1 << 14  # it can be reached, but a search does not go on from it
    AVOIDED = 1 << 15


cdef struct View:
    const Map* map
    const uint16_t* overlay  # NULL if there is none
    # These two are by cell, and are set only at PENALIZED cells. They are NULL if there are none.
    const double* penalties
    const double* raised_costs  # with the penalty


cdef inline View plain_view(const Map* map) noexcept nogil:
    return View(map, NULL, NULL, NULL)


cdef inline bint is_marked(View view, Py_ssize_t cell, unsigned flag) noexcept nogil:
    return view.overlay != NULL and view.overlay[cell] & flag


cdef inline bint is_open(View view, Py_ssize_t cell) noexcept nogil:
    """Whether a cell can be entered. -1, which stands for a place off the map, cannot."""
    if not is_open_space(view, cell):
        return False
    return view.map.rules.motion != WALKING or has_footing(view, cell)


cdef inline bint is_open_space(View view, Py_ssize_t cell) noexcept nogil:
    """The same, where there is no gravity."""
    return cell >= 0 and not is_solid(view, cell)


cdef inline bint is_solid(View view, Py_ssize_t cell) noexcept nogil:
    """Whether a cell is a wall, or is avoided."""
    return not view.map.costs[cell] < INFINITY or is_marked(view, cell, AVOIDED)


cdef inline bint has_footing(View view, Py_ssize_t cell) noexcept nogil:
    """Whether a walker has a wall below a cell, and room above it. It cannot stand on a cell that
    is only avoided."""
    cdef const Map* map = view.map
    if cell < map.per_floor or map.costs[cell - map.per_floor] < INFINITY:
        return False
    return is_column_open(view, cell + map.per_floor, map.rules.body_height - 1)


cdef inline bint is_column_open(View view, Py_ssize_t cell, Py_ssize_t count) noexcept nogil:
    """Whether none of so many cells is solid, from this one up. Space above the map is open."""
    cdef const Map* map = view.map
    while count > 0 and cell < map.width * map.height:
        if is_solid(view, cell):
            return False
        cell, count = cell + map.per_floor, count - 1
    return True


cdef inline bint leads_on(View view, Py_ssize_t cell) noexcept nogil:
    """Whether a search may go on from a cell."""
    return is_open(view, cell) and not is_marked(view, cell, DEAD_END)


cdef inline double cell_cost(View view, Py_ssize_t cell) noexcept nogil:
    """The cost of an open cell."""
    if is_marked(view, cell, PENALIZED):
        return view.raised_costs[cell]
    return view.map.costs[cell]


cdef inline double penalty_at(View view, Py_ssize_t cell) noexcept nogil:
    return view.penalties[cell] if is_marked(view, cell, PENALIZED) else 0


cdef inline unsigned neighborhood_in(View view, Py_ssize_t cell) noexcept nogil:
    """A cell's neighbourhood as it would be if the map had been edited."""
    cdef unsigned neighborhood = view.map.neighborhoods[cell]
    if view.overlay != NULL:
        neighborhood &= ~(view.overlay[cell] & OPEN_NEIGHBORS)
        neighborhood |= view.overlay[cell] & (ROUGH | IRREGULAR | DEAD_END)
    return neighborhood
