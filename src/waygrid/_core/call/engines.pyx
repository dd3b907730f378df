"""Begins a query with the engine that has the least to set up, which answers most of them."""

from ..base.hand_over cimport ASTAR_EXPANSIONS, BEFORE_WAVEFRONT, JPSW_EXPANSIONS
from ..hierarchy.climb cimport route_by_hierarchy
from ..map.map cimport wraps
from ..map.neighborhoods cimport SPARSE, kind_of_walls
from ..search.result cimport FOUND, Result
from ..search.run cimport Run

# In expansions. A named engine that is not the search loop takes over at once.
cdef dict BUDGETS = {
    "astar": ASTAR_EXPANSIONS,
    "jpsw": JPSW_EXPANSIONS,
    "short jumps": BEFORE_WAVEFRONT,
    "sweep": 0,
    "wavefront": 0,
}
LOOP_BUDGETS = BUDGETS  # the same for tests, which hand over sooner on small maps


cpdef object begin(Terrain terrain, Query query):
    """Refuse the query, or set an engine to work. Returns the `Result` if that has settled it, and
    otherwise a `Run` for _planning/solving.py to go on with."""
    if query is None:
        raise TypeError("a search needs a query")
    cdef Result result = query.refusal(terrain)
    if result is None:
        result = route_by_hierarchy(terrain, query)
    if result is not None:
        return result
    cdef Run run = Run.__new__(Run, terrain, query)
    run.run(terrain, loop_budget(terrain, query), NULL)
    return run.result if run.result is not None and run.result.ending == FOUND else run


cpdef long long loop_budget(Terrain terrain, Query query) except -1:
    """How many nodes the search loop expands before another engine may take over."""
    if terrain is None or query is None:
        raise TypeError("a budget is for a query on a terrain")
    if query.algorithm == "jps" and not (terrain.map.blocks.count or wraps(&terrain.map)):
        if kind_of_walls(terrain) != SPARSE:
            return BUDGETS["short jumps"]
    budget = BUDGETS.get(query.algorithm)
    return EXPANSIONS_BEFORE_CHECK if budget is None else <long long>budget
