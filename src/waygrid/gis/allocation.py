"""Cost allocation: gives each cell to the site that is cheapest to reach it from, or to go to.

One field spreads from every cell of every site at once, and `Field.nearest` says which of them
serves each cell. So the time does not depend on the number of sites.
"""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo
from .._inputs.options import CommonOptions, checked_options
from .._inputs.scalars import switch
from .._world.geometries import outlines
from ..field import Field
from ..grid import Grid
from .features import Features
from .sites import MAX_LABEL, Name, read_sites

NO_SITE = -1


@dataclass(frozen=True, repr=False, eq=False)
class Allocation:
    """Which site serves each cell. `allocate` makes one.

    Attributes:
        labels: The label of each cell's site as a `[y, x]` array, with -1 where none reaches.
        names: The name of the site with each label. Sites that are named by whole numbers, as a
            raster's patches are, keep those as labels. Any others are numbered from 1.
        field: The cost between each cell and its site, and the routes.
    """

    labels: NDArray[np.int32]
    names: dict[int, Name]
    field: Field

    def summary(self) -> dict[str, list[Any]]:
        """Sum up the area of each site.

        Returns:
            The columns of a table with a row for each site: its `label` and `name`, how many
            `cells` it serves, and the `max_cost` among them, which is None if it serves none.
        """
        labels, is_served = np.array(list(self.names)), self.labels != NO_SITE
        order = np.argsort(labels)
        rows = order[np.searchsorted(labels, self.labels[is_served], sorter=order)]
        cells, dearest = np.bincount(rows, minlength=len(labels)), np.zeros(len(labels))
        np.maximum.at(dearest, rows, self.field.costs[is_served])
        return {
            "label": list(self.names),
            "name": list(self.names.values()),
            "cells": cells.tolist(),
            "max_cost": [float(c) if n else None for c, n in zip(dearest, cells, strict=True)],
        }

    def features(self) -> Features:
        """Trace the area of each site along the edges of its cells.

        Returns:
            A MultiPolygon for each site, with the columns of `summary`.
        """
        areas = outlines(self.labels, self.field.placement)
        nothing = geo.library("shapely").MultiPolygon()
        shapes = [areas.get(label, nothing) for label in self.names]
        return Features(shapes, self.summary(), self.field.placement)

    def __repr__(self) -> str:
        return f"<Allocation {self.field.width} x {self.field.height}, {len(self.names)} sites>"


def allocate(
    grid: Grid, sites: Any, *, towards: bool = False, **options: Unpack[CommonOptions]
) -> Allocation:
    """Give each cell to its cheapest site, as for territories, catchments or service areas.

    Args:
        grid: The map.
        sites: Points or patches, in any form that `read_sites` takes. Their walls are left out,
            and a cell that is in two sites goes to the first.
        towards: Whether to go by the cost from each cell to a site, and not from the site out.
        **options: `avoid`, `penalty`, `stop_at` and `max_cost`, as for `Grid.field_from`. The
            sites are the field's sources, so none is avoided or stopped at.

    Returns:
        The allocation.

    Example:
        >>> import waygrid as wg
        >>> grid = wg.Grid.from_text("..~..#.")
        >>> wg.gis.allocate(grid, {"west": (0, 0), "east": (3, 0)}).labels.tolist()
        [[1, 1, 2, 2, 2, -1, -1]]
    """
    checked, found = checked_options(options, "allocate"), read_sites(grid, sites)
    spread = grid.field_to if switch(towards, "towards") else grid.field_from
    field = spread(np.concatenate(list(found.values())), **checked)
    numbers = [name for name in found if isinstance(name, int) and 0 <= name <= MAX_LABEL]
    if len(numbers) < len(found):
        numbers = list(range(1, len(found) + 1))
    label_of_source = np.repeat(numbers, [len(cells) for cells in found.values()])
    # `nearest` is -1 out of reach, which picks the entry that is added at the end.
    labels = np.append(label_of_source, NO_SITE).astype(np.int32)[field.nearest]
    return Allocation(labels, dict(zip(numbers, found, strict=True)), field)
