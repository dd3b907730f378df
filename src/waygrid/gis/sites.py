"""`Sites`, named points and patches on a map, and the ways in which callers give them."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._geodesy.reprojection import LONLAT
from .._inputs.cell_sets import as_pairs, is_one_cell
from .._inputs.cells import is_dict, pairs_of
from .._inputs.scalars import is_many, refuse_arrays, switch, whole
from .._world import geometries
from .._world.coordinates import Placed, crs_on, lonlat_hint
from .._world.geometries import CellArray
from ..errors import WaygridError, quote
from ..formats import aligned, site_table, vectors
from ..formats.band import Band
from ..formats.files import naming
from ..formats.request import Request
from ..formats.wording import listing
from ..grid import Grid
from ..placement import as_point
from .features import Features

Name: TypeAlias = str | int

SUFFIXES = (*vectors.SUFFIXES, *site_table.SUFFIXES, *aligned.READERS)
MAX_LABEL = 2**31 - 1


class Area(Placed, Protocol):
    """What sites are found on: a grid, or a raster that is not in memory."""

    def to_cell(self, point: Any, *, crs: Any = None) -> Any: ...


class Sites(Mapping[Name, CellArray]):
    """Named places on one map, in order. `sites[name]` is a site's cells, as an n x 2 array.

    `read_sites` makes them. A point has one cell, and a patch has many.

    Args:
        cells: The cells of each site, by its name.
    """

    def __init__(self, cells: Mapping[Name, CellArray]) -> None:
        self._cells = dict(cells)

    def __getitem__(self, name: Name) -> CellArray:
        return self._cells[name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return f"<Sites {listing(self, 6)}>"


def read_sites(
    grid: Grid, source: Any, *, label: str | None = None, world: bool = False, crs: Any = None
) -> Sites:
    """Find the cells of some named points or patches.

    A polygon has the cells whose centres it holds, and a line has those that it touches.

    Args:
        grid: The map.
        source: A vector file (.geojson, .gpkg, .shp, or "file.gpkg:layer"); a .csv table of
            points; a raster, `DataArray` or `[y, x]` array of labels, in which 0 and nodata are no
            patch; a GeoDataFrame or `Features`; or a list or `{name: ...}` of cells, masks or
            shapely geometries.
        label: The column that names the sites. Rows with the same value in it are one site. By
            default each row is a site, named by a column such as "name", or numbered from 1.
        world: Whether plain pairs of numbers, and a table's x and y, are world coordinates and
            not cells. Geometries always are.
        crs: The CRS of coordinates that do not state their own, such as "EPSG:4326" for longitude
            and latitude. It implies `world`. The default is the map's.

    Returns:
        The sites. There is at least one.

    Raises:
        WaygridError: If a site is off the map, or the source cannot be read.

    Example:
        >>> import waygrid as wg
        >>> sites = wg.gis.read_sites(wg.load("yard"), {"gate": (2, 1), "shed": [(3, 3), (3, 4)]})
        >>> sites["shed"].tolist()
        [[3, 3], [3, 4]]
    """
    if not isinstance(grid, Grid):
        raise WaygridError(f"the map must be a Grid, not {quote(grid)}")
    refuse_arrays(label=label, crs=crs)
    world = switch(world, "world") or crs is not None
    if isinstance(source, (str, os.PathLike)):
        return sites_in_file(grid, os.fspath(source), label, world, crs)
    if hasattr(source, "total_bounds"):  # a GeoDataFrame, or a GeoSeries, which has no columns
        columns = {str(name): list(source[name]) for name in getattr(source, "columns", ())}
        return _located(grid, list(source.geometry), columns, label, True, source.crs or crs)
    if isinstance(source, Features):
        return _located(grid, source.geometries, source.columns, label, True, source.crs or crs)
    if label is not None:
        raise WaygridError("label names a column, and these sites have none")
    if hasattr(source, "dims"):  # a DataArray, whose coordinates have to line up
        return _from_raster(grid, request := Request(""), aligned.open_in_memory(source, request))
    if isinstance(source, Sites):
        world, crs = False, None
    if is_dict(source):
        return _located(grid, list(source.values()), {"name": list(source)}, None, world, crs)
    if getattr(source, "shape", None) == (grid.height, grid.width):
        return _from_labels(np.ma.filled(np.asanyarray(source), 0))
    if getattr(source, "ndim", 0) == 2 and source.shape[1] != 2:
        raise WaygridError(
            f"the labels have shape {source.shape}, but the map needs {(grid.height, grid.width)}"
        )
    if hasattr(source, "__geo_interface__") or is_one_cell(source):
        source = [source]
    if not is_many(source):
        raise WaygridError(f"sites are a file, labels, a list or a dict, not {quote(source)}")
    return _located(grid, list(source), {}, None, world, crs)


def sites_in_file(grid: Area, name: str, label: str | None, world: bool, crs: Any) -> Sites:
    """`read_sites`, for a file."""
    path, layer_name = vectors.split_layer(name)
    file, request = Path(path), Request(path)
    suffix = file.suffix.lower()
    if suffix in vectors.SUFFIXES:
        layer = vectors.read(request, file, layer_name)
        crs = crs_on(grid, layer.crs) or crs
        with naming(file):
            return _located(grid, list(layer.geometries), layer.columns, label, True, crs)
    with naming(file):
        if suffix in site_table.SUFFIXES:
            table = site_table.read(file)
            if table.axes == "degrees":
                crs = crs or LONLAT
            world = world or table.axes != "plain"
            return _located(grid, table.points, table.columns, label, world, crs)
        if suffix not in aligned.READERS:
            raise WaygridError(f"sites are read from {', '.join(SUFFIXES)} files")
        if label is not None:
            raise WaygridError("label names a column, and a raster has none")
        return _from_raster(grid, request, aligned.open_band(request))


def _from_raster(grid: Area, request: Request, opening: AbstractContextManager[Band]) -> Sites:
    with opening as band:
        size = grid.width, grid.height
        labels, missing = aligned.read_values(request, band, grid.placement, *size)
    return _from_labels(np.where(missing, 0, labels))


def _from_labels(labels: NDArray[Any]) -> Sites:
    """Make a patch of the cells that share each label, in order of label."""
    if labels.dtype.kind not in "iuf":
        raise WaygridError(f"labels must be whole numbers, not {labels.dtype}")
    indices = np.flatnonzero((labels != 0) & ~np.isnan(labels))
    values = labels.ravel()[indices]
    if not len(values):
        raise WaygridError("there are no patches: each label is 0 or nodata")
    if len(bad := values[(values < 0) | (values > MAX_LABEL) | (values != np.rint(values))]):
        raise WaygridError(f"a label must be a whole number from 0 to 2^31 - 1, not {bad[0]:g}")
    order = np.argsort(values, kind="stable")
    names, firsts = np.unique(values[order], return_index=True)
    patches = np.split(pairs_of(indices[order], labels.shape[1]), firsts[1:])
    return Sites(dict(zip(map(int, names), patches, strict=True)))


def _located(
    grid: Area,
    places: list[Any],
    columns: dict[str, list[Any]],
    label: str | None,
    world: bool,
    crs: Any,
) -> Sites:
    if not places:
        raise WaygridError("there are no sites")
    parts: dict[Name, list[CellArray]] = {}
    for name, place in zip(_names(columns, label, len(places)), places, strict=True):
        try:
            parts.setdefault(name, []).append(_cells_of(grid, place, world, crs))
        except WaygridError as error:
            raise WaygridError(f"site {quote(name)}: {error}") from None
    return Sites({name: np.concatenate(cells) for name, cells in parts.items()})


def _cells_of(grid: Area, place: Any, world: bool, crs: Any) -> CellArray:
    if place is None:
        raise WaygridError("it has no geometry")
    if (layers := geometries.as_shapes(place)) is not None:
        return geometries.all_cells_under(grid, layers, crs)
    if world and getattr(place, "dtype", None) != np.bool_:
        is_one = is_one_cell(place) or not is_many(place)
        cells = [grid.to_cell(point, crs=crs) for point in ([place] if is_one else place)]
        place = np.array(cells, np.int32).reshape(-1, 2)
    try:
        found = as_pairs(place, grid, "cell")
    except WaygridError as error:
        if grid.placement is None or not is_one_cell(place):
            raise
        hint = lonlat_hint(grid.placement, grid, as_point(place))
        units = grid.placement.units
        raise WaygridError(
            f"{error}{hint or f'. For {units}, give --world (world=True)'}"
        ) from None
    if not len(found):
        raise WaygridError("it has no cells")
    return found


def _names(columns: dict[str, list[Any]], label: str | None, count: int) -> list[Name]:
    """Return a name for each row. They repeat only if the caller chose the column."""
    by_key = {name.strip().casefold(): values for name, values in reversed(columns.items())}
    if label is not None:
        values = columns.get(label) or by_key.get(str(label).strip().casefold())
        if values is None:
            raise WaygridError(f"no column is called {quote(label)}: there are {listing(columns)}")
        names = [_as_name(value) for value in values]
        if "" in names:
            raise WaygridError(f"site {names.index('') + 1} has no value for {quote(label)}")
        return names
    values = next((by_key[key] for key in site_table.NAME_COLUMNS if key in by_key), [""] * count)
    names, taken = [], set()
    repeats: Counter[Name] = Counter()
    for number, value in enumerate(values, 1):
        name = first = number if _as_name(value) == "" else _as_name(value)
        while name in taken:
            repeats[first] += 1
            name = f"{first} ({repeats[first] + 1})"
        names.append(name)
        taken.add(name)
    return names


def _as_name(value: Any) -> Name:
    """Return a whole number as an int, nothing as "", and anything else as text."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    number = whole(value)
    return str(value) if number is None else number
