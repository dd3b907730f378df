"""Writes a result to the kind of file that a suffix names."""

import os
from pathlib import Path

import numpy as np

from ..atomic import replacing
from ..errors import WaygridError, quote
from ..field import Field
from ..grid import Grid
from ..navigation import Journey
from ..render import animation, picture, svg
from ..render.animation import Film
from ..route import Route
from ..search import Search
from . import gis, tables
from .suffixes import check_suffix

Exportable = Grid | Route | Field | Search | Journey | Film

_KINDS = {
    Grid: "grid",
    Route: "route",
    Field: "field",
    Search: "search",
    Journey: "journey",
    Film: "journey",
}


def export(thing: Exportable, path: str | os.PathLike[str], grid: Grid | None = None) -> None:
    """Write a picture, a table or a GIS file, by the suffix. A failure leaves an old file whole.

    A search is run to its end, for the animation. It and a journey need their `grid`, as does
    a picture of a route whose grid has been edited or dropped.
    """
    kind = next((kind for cls, kind in _KINDS.items() if isinstance(thing, cls)), None)
    if kind is None:
        names = ", ".join(cls.__name__ for cls in _KINDS)
        raise WaygridError(f"{quote(thing)} cannot be exported: give one of {names}")
    with replacing(path) as draft:
        suffix = check_suffix(kind, Path(path))
        if isinstance(thing, (Search, Journey, Film)):
            _animate(thing, grid, draft)
        elif suffix == ".png":
            picture.draw(thing, grid).save(draft, "PNG")
        elif isinstance(thing, Field):
            _write_field(thing, suffix, draft)
        elif isinstance(thing, Grid) or suffix == ".svg":
            draft.write_bytes(svg.dumps(thing, grid))
        else:
            writers = {".csv": tables.write_csv, ".json": tables.write_json}
            writers.get(suffix, gis.write_geojson)(thing, draft)


def _write_field(field: Field, suffix: str, path: Path) -> None:
    if suffix in (".tif", ".tiff"):
        gis.write_geotiff(field, path)
    elif suffix == ".csv":
        tables.write_costs(field, path)
    else:
        with path.open("wb") as file:  # given a name, NumPy would add .npy to .NPY
            np.save(file, field.costs)


def _animate(thing: Search | Journey | Film, grid: Grid | None, path: Path) -> None:
    if isinstance(thing, Film):
        thing._write(path)
    elif isinstance(thing, Journey):
        animation.write_gif(animation.journey_frames(thing, picture.grid_of(thing, grid)), path)
    else:
        grid = picture.grid_of(thing, grid)
        if thing._board is not grid._board:
            raise WaygridError("this search is of another grid")
        trace = animation.Trace(grid)
        for step in thing:
            trace.note(step)
        assert thing.route is not None
        animation.write_gif(trace.frames(thing.route), path)
