"""Writes a result to the kind of file that a suffix names."""

import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import shape_of
from .._inputs.scalars import switch
from .._support.atomic import replacing
from ..crowd import CrowdPlan
from ..errors import WaygridError, quote
from ..field import Field
from ..gis import Allocation, Features, Network
from ..gis.allocation import NO_SITE
from ..gis.areas import as_surface
from ..grid import Grid
from ..grid3d import Grid3D
from ..navigation import Journey
from ..polyline import Polyline
from ..render import analyses, animation, crowds, picture, svg, words
from ..render.animation import Film
from ..render.several import Routes, is_several, named
from ..route import Route
from ..search import Search
from . import gis, tables, vectors
from .suffixes import PICTURES, SUFFIXES, check_holds_volume, check_suffix

Exportable: TypeAlias = (
    Grid
    | Grid3D
    | Route[Any]
    | Polyline
    | Field[Any]
    | Search[Any]
    | Journey[Any]
    | Film
    | CrowdPlan[Any]
    | Allocation
    | Network
    | Features
    | NDArray[Any]
)

_KINDS = {
    Grid: "grid",
    Grid3D: "grid",
    Route: "route",
    Polyline: "route",
    Field: "field",
    Search: "search",
    Journey: "journey",
    Film: "journey",
    CrowdPlan: "plan",
    Allocation: "allocation",
    Network: "network",
    Features: "layer",
    np.ndarray: "array",
}


def export(
    thing: Exportable | Routes,
    path: str | os.PathLike[str],
    grid: Grid | Grid3D | None = None,
    *,
    crop: bool = False,
) -> None:
    """Write a result to a picture, a table or a GIS file. The suffix chooses the format.

    If writing fails, a file that is already at `path` is left as it was.

    Args:
        thing: What to write. A `Grid` goes to .png or .svg. A `Route` goes to those, .csv, .json,
            .geojson or .gpkg. A `Field`, or a `[y, x]` array such as a corridor, goes to .png,
            .tif, .csv or .npy. `Features` go to .geojson or .gpkg; an `Allocation` to all that
            those or a field do; and a `Network` to .geojson, .gpkg, .csv or .png. A `Search`, a
            `Journey` or a `Film` goes to .gif; a search is run to its end to make the animation.
            A `Polyline` or a `Trajectory` goes to all that a route does. A `CrowdPlan` goes to
            .json, .csv or .gif.
            Several routes, in a list or a dict, go to one .png, .svg, .geojson or .gpkg.
            What comes from a `Grid3D` goes to the same, but for .tif, .geojson and .gpkg.
        path: The file to write.
        grid: The grid to draw on. An array, a search and a journey always need it. A picture of a
            route needs it only if the route's own grid has been edited or garbage-collected.
        crop: Whether a picture shows only the part of the map that is round the result.

    Raises:
        WaygridError: If the suffix does not suit `thing`, or the file cannot be written.

    Example:
        >>> import pathlib, tempfile, waygrid as wg
        >>> route = wg.load("yard").route((2, 1), (2, 0))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     wg.export(route, path := pathlib.Path(folder, "route.csv"))
        ...     path.read_text().split()
        ['x,y,cost', '2,1,0.0', '2,0,1.0']
    """
    kind = next((kind for cls, kind in _KINDS.items() if isinstance(thing, cls)), None)
    if kind is None and is_several(thing):
        kind = "set of routes"
    if kind is None:
        names = ", ".join(cls.__name__ for cls in _KINDS)
        raise WaygridError(f"{quote(thing)} cannot be exported: give one of {names}")
    with replacing(path) as draft:
        suffix = check_suffix(kind, Path(path))
        if _is_from_volume(thing, grid):
            check_holds_volume(kind, Path(path))
        vectors.check_loses_no_layer(Path(path))
        if isinstance(thing, np.ndarray) and grid is None:
            raise WaygridError("give the grid that this array belongs to, as grid=")
        if suffix in PICTURES:
            _write_picture(thing, grid, draft, switch(crop, "crop"))
        elif switch(crop, "crop"):
            raise WaygridError(
                f"{path}: crop is for pictures, and a {suffix} file is written whole"
            )
        elif suffix in SUFFIXES["layer"]:
            _write_vectors(thing, draft, suffix)
        else:
            _write_numbers(thing, grid, draft, suffix)


def _is_from_volume(thing: Any, grid: object) -> bool:
    if is_several(thing):
        return any(_is_from_volume(route, grid) for _, route in named(thing))
    if isinstance(thing, Field):
        return len(shape_of(thing)) == 3
    return thing.array.shape[1] == 3 if isinstance(thing, Route) else isinstance(grid, Grid3D)


def _as_values(array: NDArray[Any], grid: Grid | Grid3D) -> NDArray[np.float64]:
    if not isinstance(grid, Grid3D):
        return as_surface(array, grid)
    if array.shape != shape_of(grid) or array.dtype.kind not in "biuf":
        raise WaygridError(
            f"expected a [z, y, x] array of numbers for {grid!r}, not {quote(array)}"
        )
    return as_surface(array.reshape(-1, grid.width), None).reshape(array.shape)


def _write_picture(thing: Any, grid: Any, path: Path, crop: bool) -> None:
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
        analyses.surface(grid, _as_values(thing, grid), crop).save(path, "PNG")
    elif isinstance(thing, Allocation):
        caption = f"The cheapest of {words.counted(len(thing.names), 'site')} for each cell"
        grid, sources = picture.grid_of(thing.field, grid), np.array(thing.field.sources, np.int32)
        analyses.areas(grid, thing.labels, sources, caption, crop).save(path, "PNG")
    elif isinstance(thing, Network):
        analyses.network(grid, list(thing.values()), thing.sites, crop).save(path, "PNG")
    else:
        picture.draw(thing, grid, crop=crop).save(path, "PNG")


def _write_vectors(thing: Any, path: Path, suffix: str) -> None:
    if isinstance(thing, Allocation | Network | Features):
        vectors.write(thing if isinstance(thing, Features) else thing.features(), path)
    elif isinstance(thing, Route) and suffix == ".geojson":
        gis.write_geojson(thing, path)
    else:
        vectors.write(vectors.features_of(thing), path)


def _write_numbers(thing: Any, grid: Any, path: Path, suffix: str) -> None:
    if isinstance(thing, np.ndarray) and grid is not None:
        gis.write_values(_as_values(thing, grid), grid.placement, path)
    elif isinstance(thing, Field):
        gis.write_values(thing.costs, thing.placement, path)
    elif isinstance(thing, Allocation):
        gis.write_values(thing.labels, thing.field.placement, path, NO_SITE)
    elif isinstance(thing, Network):
        tables.write_columns(thing.summary(), path)
    elif suffix == ".csv":
        tables.write_csv(thing, path)
    elif isinstance(thing, CrowdPlan):
        tables.write_plan(thing, path)
    else:
        tables.write_json(tables.as_dict(thing), path)
