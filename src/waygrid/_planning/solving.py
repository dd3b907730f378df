"""Solves a query that takes one search, and hands it from one engine to the next."""

import sys
from functools import cache
from typing import TYPE_CHECKING

from .._core.call.engines import EXPANSIONS_BEFORE_CHECK, begin
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Ending, Result
from .._core.search.run import Run
from . import reachability
from .algorithms import WavefrontKind, both_ends_would_pay, choose_wavefront, sweeps_would_pay
from .both_ends import search_from_both_ends

if TYPE_CHECKING:
    from .._core.wavefront.detours import Detours
    from .._core.wavefront.waves import Waves

# After so much work, the other engines check whether their goal is walled in, as the loop does.
_VISITS_BEFORE_CHECK = 32  # to blocks, by sweeps
_CELLS_BEFORE_CHECK = 1 << 16  # by a wavefront
_FOUND = Ending.FOUND.value  # looking up an enum's member is slow


def solve(terrain: Terrain, query: Query, begun: Result | Run | None = None) -> Result:
    """Run the search, unless the query is known to have no route. `begun` is what `begin` gave,
    if it has been called."""
    begun = begun or begin(terrain, query)
    return _finish(terrain, query, begun) if isinstance(begun, Run) else begun


def _finish(terrain: Terrain, query: Query, run: Run) -> Result:
    """Go on with a search that is long or has failed, and learn from it if there is no route."""
    result = run.result
    if result is None and (wavefront := choose_wavefront(terrain, query)):
        result = _by_wavefront(terrain, query, wavefront, run.expanded)
    if result is None and sweeps_would_pay(terrain, query):
        result = _by_sweeps(terrain, query, run.expanded)
    if result is None and both_ends_would_pay(terrain, query):
        result = search_from_both_ends(terrain, query, run)
    if result is None and run.advance(terrain, EXPANSIONS_BEFORE_CHECK - run.expanded) is None:
        result = reachability.refusal_if_walled_in(terrain, query, run.expanded)
    result = result or run.finish(terrain)
    if result.ending == _FOUND:
        return result
    if query.may_take_short_cuts and query.overlay is None:
        reachability.remember_failure(terrain, query, result.expanded)
    # Asked again, this may be refused with no search, and the two answers must name one algorithm.
    return Result(result.ending, query.algorithm, result.expanded, terrain.version)


def _by_wavefront(
    terrain: Terrain, query: Query, kind: WavefrontKind, expanded: int
) -> Result | None:
    """Search afresh by a wavefront. Returns None if it gives up, and the loop should go on."""
    detours, waves = _wavefronts()
    if kind == "by detours":
        search: Detours | Waves = detours(terrain, query)
    else:
        search = waves(terrain, query, kind == "from both ends")
    search.earlier_work = expanded
    result = search.advance(_CELLS_BEFORE_CHECK)
    if result is None and not search.has_given_up:
        result = reachability.refusal_if_walled_in(terrain, query, search.expanded)
    result = result or search.advance(sys.maxsize)
    if result is None and kind == "by detours":  # a link may help, and only waves take those
        return _by_wavefront(terrain, query, "aimed", search.expanded)
    return result


@cache
def _wavefronts() -> tuple[type["Detours"], type["Waves"]]:
    """Load them on first use. An import for each route would add a tenth to the quickest."""
    from .._core.wavefront.detours import Detours
    from .._core.wavefront.waves import Waves

    return Detours, Waves


def _by_sweeps(terrain: Terrain, query: Query, expanded: int) -> Result | None:
    """The same by sweeps."""
    from .._core.sweep.sweep import Progress
    from .._core.sweep.tree import ImplicitTree
    from . import sweeps

    sweep = sweeps.begin(terrain, query)
    if sweep.work(_VISITS_BEFORE_CHECK) == Progress.UNFINISHED:
        refusal = reachability.refusal_if_walled_in(terrain, query, expanded + sweep.reached)
        if refusal is not None:
            return refusal
    if not sweeps.finish(sweep, terrain):
        return None
    return ImplicitTree(terrain, query, sweep).route(expanded + sweep.reached)
