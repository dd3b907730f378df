from libc.stdint cimport uint64_t

from .jump_bits cimport JumpBits
from .terrain cimport Terrain


cdef struct JumpMaps:
    JumpBits scans[4]  # for each straight direction
    # A bit for each cell whose neighbourhood is open ground, numbered as for a scan to the right.
    # It is a sixteenth the size of the neighbourhoods, so it stays in the cache.
    uint64_t* open_ground


cdef const JumpMaps* jump_maps_of(Terrain terrain) except NULL
