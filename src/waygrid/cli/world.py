"""Places and sizes on the command line: in cells, in world coordinates or by an object's name."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from .._inputs.cells import Cell
from .._map_data import is_too_small
from .._world.coordinates import lonlat_hint
from ..errors import WaygridError, quote
from ..formats.request import Request
from ..grid import Grid

if TYPE_CHECKING:
    from ..gis.sites import Area

_NUMBER = r"[-+]?(?:\d{1,15}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_PAIR = re.compile(rf"[(\[\s]*({_NUMBER})(?:\s*[,;]\s*|\s+)({_NUMBER})[)\]\s]*")

world_option = click.option(
    "--world", is_flag=True, help="Each X,Y is in the map's pixels, metres or CRS, not in cells."
)
radius_option = click.option(
    "--radius",
    type=float,
    help="The radius of a round robot: in metres on a ROS map or raster, otherwise in cells.",
)
edge_option = click.option(
    "--edge",
    type=click.Choice(["wall", "open"], case_sensitive=False),
    help="Whether the map's edge is a wall to --radius and --margin. Default: wall.",
)


@dataclass(frozen=True)
class Place:
    """As it was typed. What it means depends on the map, and on --world."""

    text: str

    @property
    def numbers(self) -> tuple[float, float] | None:
        """The two numbers, if that is what was typed."""
        found = _PAIR.fullmatch(self.text)
        # 1,5,2 could be either of two points.
        if not found or (self.text.count(",") > 1 and not re.search(r"[\s;]", self.text.strip())):
            return None
        x, y = (float(part.replace(",", ".")) for part in found.groups())
        return x, y

    def on(self, grid: "Area", request: Request, world: bool, crs: str | None = None) -> Cell:
        found, degrees = _PAIR.fullmatch(self.text), ""
        if not found and request.places and isinstance(grid, Grid):
            return request.place(grid, self.text)
        if self.numbers is not None:
            x, y = self.numbers
            if world:
                cell: Cell = grid.to_cell((x, y), crs=crs)
                return cell
            if x.is_integer() and y.is_integer():
                return int(x), int(y)
            degrees = lonlat_hint(grid.placement, grid, (x, y))
        if world:
            raise WaygridError(f"{quote(self.text)} is not a point: give two numbers, as in 1.5,-2")
        hint = f", or add --world for {grid.placement.units}" if grid.placement else ""
        raise WaygridError(
            f"{quote(self.text)} is not a cell: give two whole numbers, as in 3,4{hint}{degrees}"
        )


def located(
    options: dict[str, Any], grid: "Area", request: Request, crs: str | None = None
) -> dict[str, Any]:
    """The options less `world`, with a cell for each `Place` in them."""
    world = options["world"]
    if world and grid.placement is None:
        raise WaygridError(
            f"{request.path} has no world coordinates, so --world does not apply: give cells"
        )

    def settle(value: Any) -> Any:
        if isinstance(value, Place):
            return value.on(grid, request, world or crs is not None, crs)
        return tuple(map(settle, value)) if isinstance(value, tuple) else value

    return {name: settle(value) for name, value in options.items() if name != "world"}


def inflated(
    grid: Grid,
    radius: float | None,
    edge: str | None,
    margin: float | None = None,
    decay: float | None = None,
) -> Grid:
    if decay is not None and not margin:
        raise WaygridError("--decay is how fast the margin's cost fades: give --margin too")
    options: Any = {} if decay is None else {"falloff": "exponential", "decay": decay}
    options["edge"] = edge or "wall"
    if radius is None and margin is None:
        if edge is not None:
            raise WaygridError("--edge is about a round robot: give --radius or --margin too")
        return grid
    for name, length in (("--radius", radius), ("--margin", margin)):
        if length is not None and not 0 <= length < np.inf:
            raise WaygridError(f"{name} must be a length from 0 up, not {length:g}")
    radius, margin, placement = radius or 0, margin or 0, grid.placement
    if placement is not None and placement.units != "pixels":
        return grid.inflated(radius, margin=margin, units="world", **options)
    if placement is not None and is_too_small(radius, margin):
        name, length = ("--radius", radius) if radius else ("--margin", margin)
        raise WaygridError(
            f"{name} is in cells on this map, and {length:g} reaches no wall: give more than 0.5"
        )
    return grid.inflated(radius, margin=margin, units="cells", **options)
