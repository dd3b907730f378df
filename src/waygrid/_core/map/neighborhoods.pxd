from .terrain cimport Terrain


cdef int build_neighborhoods(Terrain terrain) except -1


cdef inline int require_neighborhoods(Terrain terrain) except -1:
    """After this, `terrain.map.neighborhoods` may be read."""
    return build_neighborhoods(terrain) if terrain.map.neighborhoods == NULL else 0
