"""Writes any result as a PNG, an SVG or a GIF, with the part of render/ that draws its kind."""

from pathlib import Path
from typing import Any

import numpy as np

from ..crowd import CrowdPlan
from ..gis import Allocation, Network
from ..gis.areas import as_surface
from ..grid import Grid
from ..render import analyses, animation, crowds, picture, svg, words


def write(thing: Any, grid: Grid | None, path: Path, crop: bool) -> None:
    """The suffix suits the thing, and an array comes with its grid."""
    suffix = path.suffix.lower()
    if isinstance(thing, CrowdPlan):
        animation.write_gif(crowds.frames(thing, grid, crop), path, crowds.FPS)
    elif suffix == ".gif":
        animation.write(thing, grid, path, crop)
    elif suffix == ".svg":
        path.write_bytes(svg.dumps(thing, grid, crop))
    elif isinstance(thing, np.ndarray):
        assert grid is not None
        analyses.surface(grid, as_surface(thing, grid), crop).save(path, "PNG")
    elif isinstance(thing, Allocation):
        caption = f"The cheapest of {words.counted(len(thing.names), 'site')} for each cell"
        grid, sources = picture.grid_of(thing.field, grid), np.array(thing.field.sources, np.int32)
        analyses.areas(grid, thing.labels, sources, caption, crop).save(path, "PNG")
    elif isinstance(thing, Network):
        analyses.network(grid, list(thing.values()), thing.sites, crop).save(path, "PNG")
    else:
        picture.draw(thing, grid, crop=crop).save(path, "PNG")
