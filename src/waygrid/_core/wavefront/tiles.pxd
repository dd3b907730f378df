from libc.stdint cimport uint64_t

from ..map.map cimport Map
from ..map.terrain cimport Terrain

cdef enum:
    SIDE = 8  # of a tile


cdef const uint64_t* open_tiles_of(Terrain terrain) except NULL


# A ring of tiles that are all wall lies round the map, so every real tile has four neighbours.

cdef inline Py_ssize_t tiles_along(Py_ssize_t cells) noexcept nogil:
    return (cells + SIDE - 1) // SIDE + 2


cdef inline Py_ssize_t tile_count(const Map* map) noexcept nogil:
    return tiles_along(map.width) * tiles_along(map.height)


cdef inline Py_ssize_t tile_at(Py_ssize_t tiles_across, size_t x, size_t y) noexcept nogil:
    return (y // SIDE + 1) * tiles_across + x // SIDE + 1


cdef inline uint64_t bit_at(size_t x, size_t y) noexcept nogil:
    """A tile's cells are its bits, in reading order from the lowest."""
    return <uint64_t>1 << (y % SIDE * SIDE + x % SIDE)
