"""Fast, exact pathfinding on grids.

Examples:
    >>> import waygrid as wg
    >>> wg.Grid.from_text(".#.\\n...").route((0, 0), (2, 0)).cells
    [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._inputs.costs import WALL
from ._support import notebook as _notebook
from ._support import old_pickles as _old_pickles
from .errors import WaygridError
from .grid import Grid
from .moves import Moves, Walk
from .route import Route, Status

__version__ = "0.2.0"
__all__ = [
    "WALL",
    "Crowd",
    "CrowdPlan",
    "DiskField",
    "Field",
    "Film",
    "Grid",
    "Grid3D",
    "Journey",
    "JourneyStatus",
    "MapObject",
    "Moves",
    "Navigator",
    "Placement",
    "PlanExecution",
    "Polyline",
    "Route",
    "Search",
    "SimulatedWorld",
    "Snapshot",
    "Status",
    "Step",
    "TileMap",
    "Trajectory",
    "Walk",
    "WaygridError",
    "World",
    "draw",
    "export",
    "field_on_disk",
    "generate",
    "gis",
    "load",
    "load_tiles",
    "navigate",
    "plan_crowd",
]


def _draw_png(thing: Any) -> bytes:
    from .render.picture import png_for_notebook

    return png_for_notebook(thing)


def _draw_text(grid: Any) -> str:
    from .render.terminal import as_text

    return as_text(grid)


_notebook.Pictured._draw_png = _draw_png
_notebook.Pictured._draw_text = _draw_text
_old_pickles.register()

if TYPE_CHECKING:
    from . import generate, gis
    from .crowd import Crowd, CrowdPlan, plan_crowd
    from .crowd.execution import PlanExecution
    from .field import Field
    from .formats import load, load_tiles
    from .gis.disk import DiskField, field_on_disk
    from .grid3d import Grid3D
    from .navigation import (
        Journey,
        JourneyStatus,
        Navigator,
        SimulatedWorld,
        Snapshot,
        World,
        navigate,
    )
    from .placement import Placement
    from .polyline import Polyline
    from .render.animation import Film
    from .render.picture import draw
    from .search import Search
    from .step import Step
    from .tile_map import MapObject, TileMap
    from .trajectory import Trajectory
    from .writers.export import export
else:
    _HOMES = {
        "Crowd": ".crowd",
        "CrowdPlan": ".crowd",
        "plan_crowd": ".crowd",
        "PlanExecution": ".crowd.execution",
        "DiskField": ".gis.disk",
        "field_on_disk": ".gis.disk",
        "Field": ".field",
        "Film": ".render.animation",
        "Grid3D": ".grid3d",
        "MapObject": ".tile_map",
        "Placement": ".placement",
        "Polyline": ".polyline",
        "Trajectory": ".trajectory",
        "Search": ".search",
        "Step": ".step",
        "TileMap": ".tile_map",
        "draw": ".render.picture",
        "export": ".writers.export",
        "load": ".formats",
        "load_tiles": ".formats",
    }

    def __getattr__(name: str) -> object:
        # These are over half of the import time, and a program may never use them.
        if name not in __all__:
            raise AttributeError(f"module 'waygrid' has no attribute {name!r}")
        if name in ("generate", "gis"):
            return import_module(f".{name}", __name__)
        home = _HOMES.get(name, ".navigation")
        globals()[name] = getattr(import_module(home, __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
