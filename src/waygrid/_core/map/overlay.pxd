from libc.stdint cimport uint8_t, uint16_t, uint64_t

from ..base.owner cimport Pooled
from .cell_set cimport CellSet
from .jump_bits cimport Numbering
from .map cimport Map
from .terrain cimport Terrain
from .view cimport View


# Jumps read the map's own bit maps, which know nothing of an overlay. So they also halt at each
# marked cell, and these bit maps say where those are. Each is for one straight direction.
cdef struct ExtraHalts:
    uint64_t* bits[4]
    Numbering numberings[4]
    uint8_t* in_row  # whether a row has any
    uint8_t* in_column


cdef class OverlayMemory(Pooled):
    # The flags and the halts are 0 between uses.
    cdef uint16_t* flags
    cdef double* raised_costs  # NULL until a query has penalties
    cdef double* penalties  # NULL until a query has them at only some cells
    cdef ExtraHalts halts  # NULL until a search jumps


cdef class Overlay:
    cdef OverlayMemory memory
    cdef Py_ssize_t size  # of the map
    cdef bint has_halts
    cdef const double* penalty_by_cell
    cdef readonly CellSet avoided
    cdef readonly CellSet dead_ends
    cdef readonly CellSet penalized
    cdef readonly object penalties
    cdef readonly bint only_avoids
    cdef readonly bint penalizes_all
    cdef readonly double largest_penalty
    cdef readonly Py_ssize_t count

    cdef int raise_costs(self, Terrain terrain, const double* penalties) except -1
    cdef const ExtraHalts* extra_halts(self, const Map* map) except NULL
    cdef void mark_flags(self, CellSet cells, unsigned own, unsigned around, bint on) noexcept
    cdef void mark_halts(self, CellSet cells, bint on) noexcept


cdef inline View view_through(const Map* map, Overlay overlay) noexcept nogil:
    if overlay is None:
        return View(map, NULL, NULL, NULL)
    if overlay.penalties is None:  # the memory may still have those of an earlier query
        return View(map, overlay.memory.flags, NULL, NULL)
    return View(map, overlay.memory.flags, overlay.penalty_by_cell, overlay.memory.raised_costs)


cdef inline View checked_view(Terrain terrain, Overlay overlay) except *:
    """The same, for an overlay that comes from Python."""
    if overlay is not None and overlay.size != terrain.size:
        raise ValueError("the overlay belongs to a map of another size")
    return view_through(&terrain.map, overlay)
