"""Fast, exact pathfinding on 2D grids.

>>> import waygrid as wg
>>> wg.Grid.from_text(".#.\\n...").route((0, 0), (2, 0)).cells
[(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
"""

from typing import TYPE_CHECKING

from .costs import WALL
from .errors import WaygridError
from .grid import Grid
from .moves import Moves
from .route import Route, Status
from .search import Search
from .step import Step

__version__ = "0.1.0"
__all__ = ["WALL", "Grid", "Moves", "Route", "Search", "Status", "Step", "WaygridError", "load"]

if TYPE_CHECKING:
    from .formats import load
else:

    def __getattr__(name: str) -> object:
        # The readers are a third of the import time, and a game may never open a file.
        if name != "load":
            raise AttributeError(f"module 'waygrid' has no attribute {name!r}")
        from .formats import load

        return load

    def __dir__() -> list[str]:
        return __all__
