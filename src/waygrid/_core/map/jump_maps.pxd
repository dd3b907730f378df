from .jump_bits cimport JumpBits
from .terrain cimport Terrain


cdef struct JumpMaps:
    JumpBits scans[4]  # for each straight direction


cdef const JumpMaps* jump_maps_of(Terrain terrain) except NULL
