"""Builds the jump bit maps of jump_bits.pxd from the neighbourhoods, and keeps them up to date.

The work goes in tiles of 8 x 8 cells. A tile's rows are bytes of the two horizontal bit maps,
and its columns are bytes of the two vertical ones.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from ..base.bits cimport words_for
from .jump_bits cimport JumpWord, number_of, numbering_for, refresh_leads
from .map cimport OPEN_NEIGHBORS, ROUGH, Box, Map, grown, whole
from .move_tables cimport DOWN, LEFT, RIGHT, STRAIGHT_COUNT, UP
from .neighborhoods cimport require_neighborhoods
from .terrain cimport DerivedTable, Edit

cdef extern from "Python.h":
    const bint PY_LITTLE_ENDIAN

cdef enum:
    TILE = 8
    STRIP = 64  # tiles are done in strips this wide, so that the vertical bits stay in the cache
    TURN = 4  # in a cell's byte of `scan_flags`, bit d is a halt, and bit TURN + d a turn

# The lowest bit of each of a word's bytes. Multiplying those eight bits by one of the other two
# numbers adds them up in the top byte, in the same order or in the reverse order.
cdef uint64_t LOW_BITS = 0x0101010101010101
cdef uint64_t GATHER = 0x0102040810204080
cdef uint64_t GATHER_REVERSED = 0x8040201008040201


cdef struct Source:  # what the bits are made from
    const uint16_t* neighborhoods
    Py_ssize_t width
    const uint8_t* scan_flags


@cython.internal
cdef class JumpTable(DerivedTable):
    cdef JumpMaps maps

    cdef bint follow(self, Map* map, const Edit* edit) noexcept:
        cdef Box area = grown(map, edit.area)
        cdef Py_ssize_t x, y
        fill(&self.maps, map, area)
        for y in range(area.top, area.bottom + 1):
            refresh_line(&self.maps.scans[LEFT], area.right, y, area.left, y)
            refresh_line(&self.maps.scans[RIGHT], area.left, y, area.right, y)
        for x in range(area.left, area.right + 1):
            refresh_line(&self.maps.scans[UP], x, area.bottom, x, area.top)
            refresh_line(&self.maps.scans[DOWN], x, area.top, x, area.bottom)
        return True

    cdef DerivedTable copy_for(self, Map* map):
        return blank_table(map).filled_from(self)


cdef const JumpMaps* jump_maps_of(Terrain terrain) except NULL:
    """The bit maps of a terrain with a plain rule, which are built if this is their first use."""
    cdef JumpTable table = terrain.tables.get(JumpTable)
    if table is None:
        require_neighborhoods(terrain)
        table = blank_table(&terrain.map)
        fill(&table.maps, &terrain.map, whole(&terrain.map))
        for d in range(STRAIGHT_COUNT):
            refresh_leads(&table.maps.scans[d], 0, table.maps.scans[d].numbering.count - 1)
        table = terrain.tables.setdefault(JumpTable, table)
    return &table.maps


cdef JumpTable blank_table(const Map* map):
    cdef JumpTable table = JumpTable()
    cdef JumpBits* bits
    cdef size_t words
    for d in range(STRAIGHT_COUNT):
        bits = &table.maps.scans[d]
        bits.numbering = numbering_for(map.width, map.height, map.rules.dx[d], map.rules.dy[d])
        words = words_for(bits.numbering.count)
        bits.words = <JumpWord*>table.zeros(words, sizeof(JumpWord))
        bits.turns = <uint64_t*>table.zeros(words, sizeof(uint64_t))
    return table


cdef inline void refresh_line(
    JumpBits* bits, Py_ssize_t first_x, Py_ssize_t first_y, Py_ssize_t last_x, Py_ssize_t last_y
) noexcept:
    cdef size_t first = number_of(&bits.numbering, first_x, first_y)
    refresh_leads(bits, first, number_of(&bits.numbering, last_x, last_y))


cdef void fill(const JumpMaps* shared, const Map* map, Box area) noexcept:
    """Write all the tiles that the area touches."""
    cdef Py_ssize_t strip, x, y
    # A byte that is written could be anything, for all that a compiler knows. It need not read
    # these copies again after each.
    cdef JumpMaps maps = shared[0]
    cdef Source source = Source(map.neighborhoods, map.width, &map.rules.scan_flags[0])
    for strip in range(area.left // TILE * TILE, area.right + 1, STRIP):
        for y in range(area.top // TILE * TILE, area.bottom + 1, TILE):
            for x in range(strip, min(strip + STRIP, area.right + 1), TILE):
                if x + TILE <= map.width and y + TILE <= map.height:
                    fill_tile(&maps, source, x, y, TILE, TILE)  # constants let its loops unroll
                else:
                    fill_tile(
                        &maps, source, x, y, min(map.width - x, TILE), min(map.height - y, TILE)
                    )


cdef inline void fill_tile(
    JumpMaps* maps, Source source, Py_ssize_t x, Py_ssize_t y, int columns, int rows
) noexcept:
    # Each of these words has a byte for each of the tile's columns.
    cdef uint64_t flags, down_halts = 0, down_turns = 0, up_halts = 0, up_turns = 0
    cdef const uint16_t* neighborhoods
    cdef int row, column
    for row in range(rows):
        neighborhoods = source.neighborhoods + (y + row) * source.width + x
        if columns == TILE and all_are(neighborhoods, OPEN_NEIGHBORS):  # most rows are one of these
            flags = scan_flags(source, OPEN_NEIGHBORS) * LOW_BITS
        elif columns == TILE and all_are(neighborhoods, 0):
            flags = scan_flags(source, 0) * LOW_BITS
        else:
            flags = 0
            for column in range(columns):
                flags |= scan_flags(source, neighborhoods[column]) << (8 * column)

        put_cells(
            &maps.scans[RIGHT], x, y + row,
            plane(flags, RIGHT) * GATHER >> 56, plane(flags, TURN + RIGHT) * GATHER >> 56,
        )
        put_cells(
            &maps.scans[LEFT], x + TILE - 1, y + row,
            plane(flags, LEFT) * GATHER_REVERSED >> 56,
            plane(flags, TURN + LEFT) * GATHER_REVERSED >> 56,
        )
        down_halts |= plane(flags, DOWN) << row
        down_turns |= plane(flags, TURN + DOWN) << row
        up_halts |= plane(flags, UP) << (TILE - 1 - row)
        up_turns |= plane(flags, TURN + UP) << (TILE - 1 - row)

    for column in range(columns):
        put_cells(
            &maps.scans[DOWN], x + column, y, down_halts >> (8 * column), down_turns >> (8 * column)
        )
        put_cells(
            &maps.scans[UP], x + column, y + TILE - 1,
            up_halts >> (8 * column), up_turns >> (8 * column),
        )


cdef inline bint all_are(const uint16_t* neighborhoods, uint64_t value) noexcept:
    """Compare eight neighbourhoods with one value, four at a time."""
    cdef uint64_t halves[2]
    cdef uint64_t one_in_each_quarter = 0x0001000100010001
    memcpy(halves, neighborhoods, sizeof(halves))
    return (halves[0] == value * one_in_each_quarter) & (halves[1] == value * one_in_each_quarter)


cdef inline uint64_t scan_flags(Source source, unsigned neighborhood) noexcept:
    return source.scan_flags[neighborhood & (OPEN_NEIGHBORS | ROUGH)]


cdef inline uint64_t plane(uint64_t flags, int bit) noexcept:
    """One bit of each of a word's bytes, moved to the bottom of that byte."""
    return (flags >> bit) & LOW_BITS


cdef inline void put_cells(
    JumpBits* bits, Py_ssize_t x, Py_ssize_t y, uint8_t halts, uint8_t turns
) noexcept:
    """Write the bits of the eight cells that a scan meets from (x, y) on."""
    cdef size_t number = number_of(&bits.numbering, x, y)
    put_byte(&bits.words[number // 64].halts, number, halts)
    put_byte(&bits.turns[number // 64], number, turns)


cdef inline void put_byte(uint64_t* word, size_t number, uint8_t byte) noexcept:
    """Write the eight bits of a word that begin at a bit's number."""
    cdef size_t place = number % 64 // 8
    (<uint8_t*>word)[place if PY_LITTLE_ENDIAN else 7 - place] = byte
