from ..map.terrain cimport Terrain
from ..search.query cimport Query
from ..search.result cimport Result


cpdef Result route_by_hierarchy(Terrain terrain, Query query)
