from ..map.terrain cimport Terrain
from ..search.query cimport Query

cpdef enum:
    EXPANSIONS_BEFORE_CHECK = 4096  # after these, a search checks whether its goal is walled in


cpdef object begin(Terrain terrain, Query query)
