"""The open cells as a bit map, in tiles of 8 x 8 that are one 64-bit word each."""

cimport cython
from libc.math cimport INFINITY

from ..map.map cimport Box, whole
from ..map.terrain cimport DerivedTable, Edit


@cython.internal
cdef class OpenTiles(DerivedTable):
    cdef uint64_t* words

    def __cinit__(self, Py_ssize_t count):
        self.words = <uint64_t*>self.zeros(count, sizeof(uint64_t))

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        fill(self.words, map, edit.area)
        return True

    cdef DerivedTable copy_for(self, Map* map):
        return OpenTiles(tile_count(map)).filled_from(self)


cdef const uint64_t* open_tiles_of(Terrain terrain) except NULL:
    """The terrain's tiles, which are built if this is their first use."""
    cdef OpenTiles table = terrain.tables.get(OpenTiles)
    if table is None:
        table = OpenTiles(tile_count(&terrain.map))
        fill(table.words, &terrain.map, whole(&terrain.map))
        table = terrain.tables.setdefault(OpenTiles, table)
    return table.words


cdef void fill(uint64_t* words, const Map* map, Box area) noexcept:
    """Write each row of a tile that the area touches."""
    cdef Py_ssize_t across = tiles_along(map.width), x, y, i
    cdef const double* costs
    cdef uint64_t* word
    cdef uint64_t row
    for y in range(area.top, area.bottom + 1):
        for x in range(area.left // SIDE * SIDE, area.right + 1, SIDE):
            costs, word, row = map.costs + y * map.width + x, &words[tile_at(across, x, y)], 0
            for i in range(min(map.width - x, <Py_ssize_t>SIDE)):
                row |= (costs[i] < INFINITY) << i
            word[0] = word[0] & ~(0xFF * bit_at(x, y)) | row * bit_at(x, y)
