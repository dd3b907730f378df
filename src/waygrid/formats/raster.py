"""What GIS rasters share: a place on the ground, and steps that are measured there."""

import math
import re
from collections.abc import Sequence
from typing import Any

from .. import geo
from ..costs import Costs
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from ..placement import WGS84, Placement
from .request import Request
from .wording import unsettled

_ELLIPSOID = re.compile(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.]+),([\d.]+)')
_FINEST_PLANE = 0.1  # smaller cells, at coordinates that could be degrees, may well be degrees


def grid(request: Request, costs: Costs, transform: Sequence[float] | None, crs: Any) -> Grid:
    """`crs` is rasterio's, or None."""
    moves = Moves(8, charge="mean")
    if transform is None:
        if request.crs is not None:
            raise WaygridError("it has no coordinates for a CRS to apply to")
        return request.grid(costs, moves)
    transform = tuple(transform)
    height, width = costs.shape
    if request.crs is not None:
        crs = _asked_crs(request.crs)
    elif not crs and _may_be_degrees(transform, width, height):
        raise unsettled(
            "it has no CRS, and its coordinates may be degrees",
            "crs EPSG:4326 if they are",
            "crs none if the ground is flat",
        )
    placement = _placement(transform, crs) if crs else Placement(transform, surface="plane")
    if placement.surface == "ellipsoid":
        latitudes = placement.to_world([(0, 0), (0, height - 1)])[:, 1] * placement.unit_size
        if (farthest := max(latitudes, key=abs)) ** 2 > 90.001**2:
            raise unsettled(f"its CRS is in degrees, but it reaches latitude {farthest:g}", "crs")
    return request.grid(costs, moves, placement)


def _asked_crs(given: str | int) -> Any:
    """Only a code is taken, as GDAL would fetch a CRS that is given as a URL."""
    if str(given).lower() == "none":
        return None
    if found := re.fullmatch(r"(?:epsg:)?(\d{1,9})", str(given).strip().lower()):
        rasterio = geo.rasterio()
        try:
            with rasterio.Env():
                return rasterio.CRS.from_epsg(int(found[1]))
        except rasterio.errors.CRSError:
            pass
    raise WaygridError(f"crs must be an EPSG code, as in EPSG:4326, or none, not {quote(given)}")


def _may_be_degrees(transform: Sequence[float], width: int, height: int) -> bool:
    a, _, left, _, e, top = transform
    on_globe = max(abs(left), abs(left + a * width)) <= 361
    on_globe &= max(abs(top), abs(top + e * height)) <= 91
    return on_globe and 0 < abs(a) < _FINEST_PLANE


def _placement(transform: tuple[float, ...], crs: Any) -> Placement:
    wkt, (unit, size) = crs.to_wkt(), crs.units_factor
    ellipsoid = WGS84
    if found := _ELLIPSOID.search(wkt):
        ellipsoid = float(found[1]), 1 / (float(found[2]) or math.inf)
    units = {"metre": "metres", "meter": "metres", "degree": "degrees"}.get(unit.lower(), unit)
    if crs.is_geographic:
        return Placement(
            transform, units, wkt, "ellipsoid", round(math.degrees(size), 12), ellipsoid
        )
    # Other projections are near true scale where they are used. This one doubles it at 60 degrees.
    is_web = re.search("Pseudo.Mercator|Mercator_Auxiliary_Sphere", wkt) is not None
    return Placement(transform, units, wkt, "mercator" if is_web else "plane", size, ellipsoid)
