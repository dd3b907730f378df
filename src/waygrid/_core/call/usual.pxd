from ..map.terrain cimport Terrain
from ..search.query cimport Query


cpdef Query usual_query(Terrain terrain, start, goal)
cpdef bint read_usual_options(Terrain terrain, Query query, options, taken) except -1
