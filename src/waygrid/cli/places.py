"""Places that come from GIS data: points in another CRS, and ends or sites in a file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo
from .._geodesy.reprojection import LONLAT
from .._inputs.cells import as_list
from .._inputs.costs import WALL
from ..errors import WaygridError, quote
from ..formats.wording import listing
from ..grid import Grid
from .out import check_is_not
from .world import Place

if TYPE_CHECKING:
    from ..gis.sites import Area, Sites

_Command = Callable[..., None]

_ENDS = ("starts", "goals")
_LISTS_OF_CELLS = (*_ENDS, "avoid", "stop_at", "via")


def crs_options(command: _Command) -> _Command:
    lonlat = click.option("--lonlat", is_flag=True, help="Each X,Y is a longitude and a latitude.")
    other = click.option(
        "--points-crs", metavar="CODE", help="Each X,Y is in this EPSG code's CRS."
    )
    return lonlat(other(command))


def sites_argument(command: _Command) -> _Command:
    """Give a command the SITES argument as `sites_file`, and --label, for `sites_in`."""
    label = click.option(
        "--label", metavar="COLUMN", help="The column of names. Rows that share one are one site."
    )
    return click.argument("sites_file", metavar="SITES")(label(command))


def points_crs() -> str | None:
    """The CRS that --lonlat or --points-crs gives to the running command's points."""
    given = click.get_current_context().params
    code: str | None = given["points_crs"]
    if given["lonlat"] + (code is not None) + given["world"] > 1:
        raise WaygridError("--world, --lonlat and --points-crs each say what X,Y is: give one")
    if code is not None and not geo.is_code(code):
        raise WaygridError(f"--points-crs must be a code, as in EPSG:32633, not {quote(code)}")
    return LONLAT if given["lonlat"] else code


def sites_in(name: str, grid: "Area", label: str | None = None) -> "Sites":
    from ..formats.vectors import split_layer
    from ..gis.sites import sites_in_file

    given = click.get_current_context().params
    check_is_not(given.get("out"), [Path(split_layer(name)[0])], "the sites are")
    crs = points_crs()
    return sites_in_file(grid, name, label, given["world"] or crs is not None, crs)


def with_files_read(options: dict[str, Any], grid: Grid) -> dict[str, Any]:
    """The options, with the cells of a file's sites for each `Place` that names such a file."""

    def cells_in(place: Any, option: str) -> list[Any] | None:
        if not isinstance(place, Place) or (sites := sites_named(place.text, grid)) is None:
            return None
        if option == "via":
            return [_as_stop(site, grid) for site in sites]
        cells = []
        for site in sites:
            is_open = grid.costs[site[:, 1], site[:, 0]] < WALL
            # A patch may well have a wall in it. Only one that is all walls is worth a word.
            cells += as_list(site[is_open] if option in _ENDS and is_open.any() else site)
        return cells

    def one(place: Any, option: str) -> Any:
        if (cells := cells_in(place, option)) is None:
            return place
        if len(cells) > 1:
            raise WaygridError(
                f"{place.text} covers {len(cells):,} cells, where one point is needed: "
                "pick one with FILE#NAME, or join patches and many sites with waygrid network"
            )
        return cells[0]

    if options.get("penalty"):
        extras = [
            (cell, extra)
            for place, extra in options["penalty"]
            for cell in cells_in(place, "penalty") or [place]
        ]
        options = options | {"penalty": tuple(extras)}
    return {
        name: tuple(cell for place in value for cell in cells_in(place, name) or [place])
        if name in _LISTS_OF_CELLS
        else one(value, name)
        for name, value in options.items()
    }


def _as_stop(site: NDArray[np.int32], grid: Grid) -> Any:
    """A patch is one stop, which a route takes as one geometry."""
    if len(site) == 1:
        return as_list(site)[0]
    return geo.library("shapely").multipoints(grid.to_world(site) if grid.placement else site)


def sites_named(text: str, grid: "Area") -> list[NDArray[np.int32]] | None:
    """The cells of each site in FILE, or of the one in FILE#NAME. None for any other text."""
    if not any(map(str.isalpha, text)):  # so that plain coordinates load no more modules
        return None
    from ..gis.sites import SUFFIXES

    file = f".*?(?:{'|'.join(map(re.escape, SUFFIXES))})(?::[^#]+)?"
    if not (found := re.fullmatch(f"({file})(?:#(.+))?", text, re.IGNORECASE)):
        return None
    sites = {str(name): cells for name, cells in sites_in(found[1], grid).items()}
    if found[2] is None:
        return list(sites.values())
    if found[2] not in sites:
        raise WaygridError(f"{found[1]} has no site {quote(found[2])}: it has {listing(sites)}")
    return [sites[found[2]]]
