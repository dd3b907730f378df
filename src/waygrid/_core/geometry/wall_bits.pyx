"""A bit for each wall, so that sight and swept bodies can look along a row 64 cells at a time."""

from libc.math cimport INFINITY
from libc.stdlib cimport free

from ..base.bits cimport words_for
from ..base.memory cimport copied, zeroed
from ..map.map cimport Box, Map, whole
from ..map.terrain cimport Edit


cdef class WallBits(DerivedTable):
    """Row y begins at word y * words_for(width)."""

    def __dealloc__(self):
        free(self.words)

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Box area = edit.area
        cdef Py_ssize_t x, y
        cdef uint64_t* word
        cdef uint64_t is_wall
        for y in range(area.top, area.bottom + 1):
            for x in range(area.left, area.right + 1):
                word = self.words + y * words_for(map.width) + x // 64
                is_wall = map.costs[y * map.width + x] == INFINITY
                word[0] = word[0] & ~(<uint64_t>1 << (x % 64)) | is_wall << (x % 64)
        return True

    cdef DerivedTable copy_for(self, Map* map):
        cdef WallBits twin = WallBits()
        twin.words = <uint64_t*>copied(self.words, map.height * words_for(map.width), 8)
        return twin


cdef WallBits wall_bits_of(Terrain terrain):
    cdef WallBits table = terrain.tables.get(WallBits)
    cdef Edit everything = Edit(whole(&terrain.map), NULL, False, -1)
    if table is None:
        table = WallBits()
        table.words = <uint64_t*>zeroed(terrain.map.height * words_for(terrain.map.width), 8)
        table.follow(&terrain.map, &everything)
        terrain.tables[WallBits] = table
    return table
