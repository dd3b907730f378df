from collections.abc import Callable, Container, Mapping
from typing import Any, Generic, TypeVar, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..map.editor import Editor
from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result

_Route = TypeVar("_Route", bound=RouteBase)

@disjoint_base
class RouteBase:
    _result: Result
    _context: Any
    _notes: Any
    _cells: Any
    array: NDArray[np.int32]

@final
class RouteFinder(Generic[_Route]):
    def __new__(
        cls,
        read_query: Callable[..., Query],
        choose_algorithm: Callable[[Terrain, Query], str],
        find_route: Callable[..., _Route],
        route_class: type[_Route],
        no_notes: tuple[object, ...],
        options: Container[str],
    ) -> RouteFinder[_Route]: ...
    def find(
        self,
        editor: Editor,
        start: object,
        goal: object,
        algorithm: object,
        options: Mapping[str, Any],
        context: object,
    ) -> _Route: ...
