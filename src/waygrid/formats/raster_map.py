"""Makes a grid of a GIS raster, whose values are costs, heights, or the pixels of a picture."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._grid_access import label_axes
from .._inputs.costs import WALL, Costs
from ..errors import WaygridError
from ..grid import Grid
from ..grid3d import Grid3D
from . import aligned, elevation, geotiff, raster, tiff_stack
from .band import Band, Window, crs_for, window_for
from .barriers import add_barriers
from .options import options_of
from .request import Request

_PICTURE_OPTIONS = ("costs", "walls", "walkable", "threshold", "brightness", "crs")


def read(request: Request) -> Grid | Grid3D:
    if aligned.READERS[request.file.suffix.lower()] == "geotiff":
        with geotiff.opened(request, request.file) as dataset:
            return _read_tiff(request, dataset)
    with aligned.open_band(request) as band:
        return _grid(request, band)


def read_in_memory(source: Any, request: Request) -> Grid:
    """Open an xarray `DataArray` or a rasterio dataset, with the options that a VRT takes."""
    request.allow("raster", *options_of("vrt"))
    with aligned.open_in_memory(source, request) as band:
        return _grid(request, band)


def _grid(
    request: Request,
    band: Band,
    read_costs: Callable[[Request, Band, Window], Costs] = raster.read_costs,
) -> Grid:
    """Read a band as heights if an option says that they are, and otherwise as costs."""
    window = window_for(request, band)
    slopes = elevation.slope_rule(request, band) if request.asks_for_heights else None
    ground = (elevation.read_heights if slopes else read_costs)(request, band, window)
    placement = raster.placement_for(request, band, window)
    placement = placement and placement.fitted(ground)
    costs = elevation.read_friction(request, placement, window) if slopes else ground
    add_barriers(request, costs, placement)
    moves, links = raster.moves_and_links(request, placement, window.width, window.height)
    if slopes:
        grid = Grid.from_elevation(
            ground, friction=costs, moves=moves, placement=placement, **slopes
        )
        if not np.isnan(ground).all():
            lowest, highest = np.nanmin(ground), np.nanmax(ground)
            request.facts["Heights"] = f"{lowest:,.6g} to {highest:,.6g} metres"
    else:
        grid = Grid.from_costs(costs, moves=moves, placement=placement)
    for (a, b), cost in links.items():
        grid.link(a, b, cost, both_ways=False)
    label_axes(grid, band.axes_of(window))
    return grid


def _read_tiff(request: Request, dataset: Any) -> Grid | Grid3D:
    """A TIFF is a picture if an option says so, or if it looks like one and has no coordinates."""
    is_placed = geotiff.transform_of(request, dataset) is not None
    is_bilevel = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS") == "1"
    is_coloured = any(kind.name == "red" for kind in dataset.colorinterp)
    looks_like_picture = (is_coloured or is_bilevel) and not is_placed and request.band is None
    is_picture = (
        looks_like_picture or request.threshold is not None or request.brightness is not None
    )
    if request.asks_for_volume or tiff_stack.is_stack(request, dataset):
        return tiff_stack.read(request, dataset, is_picture=is_picture)
    if not is_picture:
        return _grid(request, geotiff.band_of(request, dataset))

    from . import image  # which loads Pillow

    request.allow("picture", *_PICTURE_OPTIONS, *(("bounds", "barriers") if is_placed else ()))
    request.size(dataset.width, dataset.height)
    if not is_placed:
        if crs_for(request, None):
            raise WaygridError("it has no coordinates for a CRS to apply to")
        request.facts["Format"] = "image"
        return image.read(request)
    costs = image.costs(request)
    if costs.shape != dataset.shape:
        raise WaygridError("its orientation tag turns it away from its coordinates")
    costs[dataset.dataset_mask() == 0] = WALL

    def in_window(_: Request, band: Band, window: Window) -> Costs:
        return np.hstack([costs[part.slices] for part in band.parts_of(window)])

    return _grid(request, geotiff.band_of(request, dataset, 1), in_window)
