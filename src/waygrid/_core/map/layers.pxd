# What lies round a cell of a volume, a floor at a time. A *layer* is the neighbourhood of the cell
# or of one straight above or below it: nine bits, for the 3 x 3 cells there that are not solid.

from .map cimport IRREGULAR, NEAR_PASSAGE, OPEN_CENTRE, OPEN_NEIGHBORS, ROUGH, Map, has_passages
from .move_tables cimport FLYING, z_reach_of
from .view cimport DEAD_END, View

cdef enum:
    ALL_OPEN = OPEN_NEIGHBORS | OPEN_CENTRE


cdef inline bint is_in_volume(const Map* map, Py_ssize_t cell) noexcept nogil:
    """For an index that may lie above or below it."""
    return <size_t>cell < <size_t>(map.width * map.height)


cdef inline unsigned layer_at(View view, Py_ssize_t cell, unsigned outside) noexcept nogil:
    """The layer through a cell, or `outside` if that is above or below the volume. An overlay's
    AVOIDED is the same bit as OPEN_CENTRE."""
    if not is_in_volume(view.map, cell):
        return outside
    cdef unsigned layer = view.map.neighborhoods[cell]
    if view.overlay != NULL:
        layer &= ~(view.overlay[cell] & ALL_OPEN)
        layer |= view.overlay[cell] & (ROUGH | IRREGULAR | DEAD_END)
    return layer


cdef inline bint has_regular_layers(const Map* map, Py_ssize_t cell) noexcept nogil:
    """Whether layers tell all of a cell's edges: they have been made, and no passage is near."""
    if map.neighborhoods == NULL:
        return False
    if not has_passages(map):
        return True
    # A link changes only the edges of its two ends. A flyer prunes by those of its neighbours too.
    cdef bint looks_round = map.blocks.count or map.rules.motion == FLYING
    cdef Py_ssize_t reach = z_reach_of(&map.rules) if looks_round else 0, dz
    for dz in range(-reach, reach + 1):
        if is_in_volume(map, cell + dz * map.per_floor):
            if map.neighborhoods[cell + dz * map.per_floor] & NEAR_PASSAGE:
                return False
    return True
