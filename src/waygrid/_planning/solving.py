"""Solves a query that takes one search."""

from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Ending, Result
from .._core.search.run import EXPANSIONS_BEFORE_CHECK, Run, begin
from .algorithms import sweeps_would_pay

_VISITS_BEFORE_CHECK = 32  # to blocks; after these, sweeps check whether their goal is walled in


def solve(terrain: Terrain, query: Query, begun: Result | Run | None = None) -> Result:
    """Run the search, unless the query is known to have no route. `begun` is what `begin` gave,
    if it has been called."""
    begun = begun or begin(terrain, query)
    return _finish(terrain, query, begun) if isinstance(begun, Run) else begun


def _finish(terrain: Terrain, query: Query, run: Run) -> Result:
    """Go on with a search that is long or has failed, and learn from it if there is no route."""
    from . import reachability  # a program with only short routes need not load it

    result = run.result
    if result is None and sweeps_would_pay(terrain, query):
        result = _by_sweeps(terrain, query, run.expanded)
    if result is None and run.advance(terrain, EXPANSIONS_BEFORE_CHECK - run.expanded) is None:
        result = reachability.refusal_if_walled_in(terrain, query, run.expanded)
    result = result or run.finish(terrain)
    if result.ending != Ending.FOUND and query.may_take_short_cuts and query.overlay is None:
        reachability.remember_failure(terrain, query, result.expanded)
    return result


def _by_sweeps(terrain: Terrain, query: Query, expanded: int) -> Result | None:
    """Search afresh by sweeps. Returns None if they give up, and the loop should go on."""
    from .._core.sweep.sweep import Progress, Sweep
    from .._core.sweep.tree import ImplicitTree
    from . import reachability, sweeps

    sweep = Sweep(terrain, query)
    if sweep.work(_VISITS_BEFORE_CHECK) == Progress.UNFINISHED:
        refusal = reachability.refusal_if_walled_in(terrain, query, expanded + sweep.reached)
        if refusal is not None:
            return refusal
    if not sweeps.finish(sweep, terrain):
        return None
    result = ImplicitTree(terrain, query, sweep).route(expanded + sweep.reached)
    if result.ending == Ending.FOUND:
        return result
    # Asked again, this is refused without a sweep, and the two answers must name one algorithm.
    return Result(result.ending, query.algorithm, result.expanded, terrain.version)
