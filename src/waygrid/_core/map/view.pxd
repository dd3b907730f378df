# A map as one query sees it. A query may avoid some cells, make some dearer, and end its walker's
# move at others, all without editing the map, which other threads are reading. It marks them in
# an overlay: an array of flags that is laid over the map's neighbourhoods, and is 0 wherever the
# query changes nothing. overlay.pyx makes it.

from libc.math cimport INFINITY
from libc.stdint cimport uint16_t

from .map cimport IRREGULAR, OPEN_NEIGHBORS, ROUGH, Map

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
    return cell >= 0 and view.map.costs[cell] < INFINITY and not is_marked(view, cell, AVOIDED)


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
