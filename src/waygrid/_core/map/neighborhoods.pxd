from .terrain cimport Terrain

cpdef enum Walls:  # how those of a uniform map lie
    SPARSE  # jumps are long
    DENSE  # corners are so many that a wavefront is faster
    MAZE  # the same, but there are few ways round


cdef int build_neighborhoods(Terrain terrain) except -1
cpdef int kind_of_walls(Terrain terrain) except -1


cdef inline int require_neighborhoods(Terrain terrain) except -1:
    """After this, `terrain.map.neighborhoods` may be read."""
    return build_neighborhoods(terrain) if terrain.map.neighborhoods == NULL else 0
