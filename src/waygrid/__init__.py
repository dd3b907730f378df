"""Fast, exact pathfinding on 2D grids.

>>> import waygrid as wg
>>> wg.Grid.from_text(".#.\\n...").route((0, 0), (2, 0)).cells
[(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
"""

from .costs import WALL
from .errors import WaygridError
from .formats import load
from .grid import Grid
from .moves import Moves
from .route import Route, Status
from .search import Search
from .step import Step

__version__ = "0.1.0"
__all__ = ["WALL", "Grid", "Moves", "Route", "Search", "Status", "Step", "WaygridError", "load"]
