"""Reads callers' geometries, in any of their forms, as layers of shapely geometries with a CRS."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._geodesy import geo
from .._geodesy.shapes import Geometries
from .._inputs.cells import has_geo_interface
from ..errors import WaygridError, quote


class Shapes(NamedTuple):
    """Some shapely geometries that share a CRS. It is None if they do not say."""

    geometries: Geometries
    crs: Any

    def as_one(self) -> Feature:
        """Return them as one collection, which a grid takes as it does any geometry."""
        return Feature(geo.library("shapely").geometrycollections(self.geometries), self.crs)


@dataclass(frozen=True)
class Feature:
    """One geometry out of a layer, with the layer's CRS."""

    geometry: Any
    crs: Any

    @property
    def __geo_interface__(self) -> Any:
        return self.geometry.__geo_interface__

    def __repr__(self) -> str:
        return repr(self.geometry)


def as_shapes(given: Any) -> list[Shapes] | None:
    """Read a geometry, a GeoDataFrame, `Features` or a list of them. None for other things."""
    if has_geo_interface(given):
        geometries, crs = _geometries_in(given)
        return [Shapes(np.array([each for each in geometries if each is not None], object), crs)]
    is_list = isinstance(given, (list, tuple)) or getattr(given, "dtype", None) == np.object_
    if not (is_list and len(given)):
        return None
    found: list[Shapes] = []
    for each in given:
        if (layers := as_shapes(each)) is None:
            return None
        found += layers
    # Geometries with no CRS stay together, as any of them may be off the map.
    if loose := [geometries for geometries, crs in found if crs is None]:
        return [Shapes(np.concatenate(loose), None), *(s for s in found if s.crs is not None)]
    return found


def layers_in(given: Any) -> list[Shapes]:
    """`as_shapes`, for what has to be geometries."""
    if (layers := as_shapes(given)) is None:
        raise WaygridError(f"expected only geometries, not {quote(given)}")
    return layers


def features_in(given: Any) -> list[Any]:
    """Return each geometry of a layer, or the only one. A missing one is empty."""
    geometries, crs = _geometries_in(given)
    nothing = geo.library("shapely").GeometryCollection()
    geometries = [nothing if each is None else each for each in geometries]
    return geometries if crs is None else [Feature(each, crs) for each in geometries]


def _geometries_in(given: Any) -> tuple[list[Any], Any]:
    """Return the shapely geometry, or None, of each feature of a `Geometry`, and their CRS."""
    shapely = geo.library("shapely")
    if isinstance(given, shapely.Geometry):
        return [given], None
    crs = getattr(given, "crs", None) or getattr(getattr(given, "placement", None), "crs", None)
    if hasattr(given, "total_bounds"):  # a GeoDataFrame or a GeoSeries
        return list(given.geometry), crs
    if isinstance(given, Feature):
        return [given.geometry], crs
    described = given.__geo_interface__
    features = described["features"] if described["type"] == "FeatureCollection" else [described]
    found = (each["geometry"] if each["type"] == "Feature" else each for each in features)
    return [shapely.geometry.shape(each) if each else None for each in found], crs
