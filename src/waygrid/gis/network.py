"""The cheapest routes between all pairs of sites, each way.

They are one batch. A route between patches runs from whichever cell of one to whichever cell of the
other is cheapest.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, Unpack

import numpy as np

from .._geodesy import geo
from .._grid_access import batch_solver
from .._inputs.cells import indices_of
from .._inputs.costs import Costs
from .._inputs.options import CommonOptions, checked_options
from ..errors import WaygridError
from ..grid import Grid
from ..placement import Placement
from ..route import Route
from .features import Features
from .sites import Name, Sites, read_sites

MAX_SITES = 2000  # which have four million routes between them

Pair = tuple[Name, Name]


class Network(Mapping[Pair, Route]):
    """A route for each ordered pair of sites: `network[a, b]` leads from site a to site b.

    `routes_between` makes one. A pair that has no route has a `Route` that is false.

    Args:
        sites: The sites, in the order of the rows and columns of `costs`.
        routes: The route for each ordered pair of their names.
        placement: Where the map lies in the world, if that is known.
    """

    def __init__(self, sites: Sites, routes: dict[Pair, Route], placement: Placement | None):
        self.sites, self.placement, self._routes = sites, placement, routes

    @property
    def costs(self) -> Costs:
        """The cost from each site (a row) to each (a column). It is infinity with no route."""
        names = self.sites
        return np.array([[0.0 if a == b else self[a, b].cost for b in names] for a in names])

    def summary(self) -> dict[str, list[Any]]:
        """List the routes.

        Returns:
            The columns of a table with a row for each pair: `from`, `to`, `status`, `cost` and
            `steps`. The last two are None if there is no route.
        """
        routes = self._routes.values()
        return {
            "from": [a for a, _ in self],
            "to": [b for _, b in self],
            "status": [route.status.name for route in routes],
            "cost": [route.cost if route else None for route in routes],
            "steps": [route.steps if route else None for route in routes],
        }

    def features(self) -> Features:
        """Turn the routes into lines.

        Returns:
            A line for each pair, with the columns of `summary`.
        """
        shape = geo.library("shapely").geometry.shape
        return Features(list(map(shape, self._routes.values())), self.summary(), self.placement)

    def __getitem__(self, pair: Pair) -> Route:
        return self._routes[pair]

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._routes)

    def __len__(self) -> int:
        return len(self._routes)

    def __repr__(self) -> str:
        return f"<Network of {len(self.sites)} sites>"


def routes_between(
    grid: Grid, sites: Any, workers: int | None = None, **options: Unpack[CommonOptions]
) -> Network:
    """Find the cheapest route from each site to each other. There and back may differ.

    Args:
        grid: The map.
        sites: From 2 to 2,000 points or patches, in any form that `read_sites` takes.
        workers: The number of threads. By default, one for each core.
        **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `Grid.route`. Each route
            may leave its own site, so to stop at all the sites keeps routes from passing through
            a third.

    Returns:
        The routes.

    Example:
        >>> import waygrid as wg
        >>> network = wg.gis.routes_between(wg.Grid.from_text("..~"), {"a": (0, 0), "b": (2, 0)})
        >>> network["a", "b"].cost, network["b", "a"].cost
        (6.0, 2.0)
    """
    checked, found = checked_options(options, "routes_between"), read_sites(grid, sites)
    if not 2 <= len(found) <= MAX_SITES:
        raise WaygridError(f"a network has from 2 to {MAX_SITES:,} sites, not {len(found):,}")
    places = [indices_of(cells, grid.width) for cells in found.values()]
    routes = batch_solver(grid, workers, None).routes_between(places, checked)
    return Network(found, dict(zip(permutations(found, 2), routes, strict=True)), grid.placement)
