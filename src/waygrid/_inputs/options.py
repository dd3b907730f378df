"""The options of the calls that search, each defined once, and which calls take which.

The keywords' types, their checks, the refusals and the command line's flags all come from here.
An option is checked only as far as it can be without a map.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypedDict, get_args

from numpy.typing import ArrayLike

from ..errors import WaygridError, quote
from .cell_sets import Cells, frozen
from .cells import Cell, CellLike, Geometry, has_geo_interface, one_by_one, refuse_dict
from .scalars import above_zero, amount, any_number, count, finite_amount, is_many, switch

Penalty: TypeAlias = Mapping[Cell, float] | Mapping[Geometry, float] | ArrayLike
Algorithm = Literal[
    "auto", "astar", "jps", "jpsw", "sweep", "wavefront", "hierarchy", "dijkstra",
    "bfs", "dfs", "greedy",
]  # fmt: skip
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
Prefer = Literal["line", "few_turns"]
PREFERENCES: tuple[Prefer, ...] = get_args(Prefer)


class Option(NamedTuple):
    """How an option is checked, and its flag on the command line."""

    check: Callable[[Any, str], Any]  # of a value and the option's name
    metavar: str  # how the flag's value is typed; "" for a switch
    meaning: str


def as_algorithm(algorithm: object) -> Algorithm:
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
        raise WaygridError(
            f"unknown algorithm {quote(algorithm)}: choose one of {', '.join(ALGORITHMS)}"
        )
    return ALGORITHMS[ALGORITHMS.index(algorithm)]


def _number(value: object, name: str) -> int:
    return min(count(value, name), sys.maxsize)


def _range(value: object, name: str) -> int | tuple[int, int]:
    if type(value) is int or not isinstance(value, (tuple, list)):
        return _number(value, name)
    if len(value) != 2 or count(value[0], name) > count(value[1], name):
        raise WaygridError(f"{name} must be a range, or a ring (least, most), not {quote(value)}")
    return _number(value[0], name), _number(value[1], name)


def _cells(value: object, name: str) -> object:
    if type(value) is not list:
        refuse_dict(value, "cell to avoid" if name == "avoid" else "cell to stop at")
    return value


def _stops(value: object, name: str) -> tuple[object, ...]:
    is_many_stops = type(value) is list or is_many(value) or has_geo_interface(value)
    if isinstance(value, (set, frozenset)) or not is_many_stops:
        raise WaygridError(f"{name} must be a list of cells, in order, not {quote(value)}")
    return tuple(one_by_one(value, "stop"))


def _preference(value: object, name: str) -> str:
    if not isinstance(value, str) or value not in PREFERENCES:
        raise WaygridError(f"{name} must be {' or '.join(PREFERENCES)}, not {quote(value)}")
    return value


def _order(value: object, name: str) -> str:
    if not isinstance(value, str) or value != "best":
        raise WaygridError(
            f'{name} must be "best", or be left out for the order given, not {quote(value)}'
        )
    return value


def _left_to_the_map(value: object, name: str) -> object:
    return value


def _step(value: object, name: str) -> object:
    return tuple(value) if isinstance(value, Iterator) else value  # a batch reads it for each pair


class WallOptions(TypedDict, total=False):
    """The options that can make walls, and so the only ones that `Grid.regions` takes."""

    avoid: Annotated[Cells | None, Option(_cells, "X,Y", "Treat this cell as a wall.")]
    penalty: Annotated[
        Penalty | None, Option(_left_to_the_map, "X,Y EXTRA", "Add to this cell's cost.")
    ]


class CommonOptions(WallOptions, total=False):
    """The options of every question about routes. `Grid.route` describes them."""

    stop_at: Annotated[
        Cells | None, Option(_cells, "X,Y", "This cell can be entered, but not left.")
    ]
    max_cost: Annotated[float | None, Option(amount, "COST", "Take no route that costs more.")]


class _MovedEnds(CommonOptions, total=False):
    within: Annotated[
        int | tuple[int, int],
        Option(
            _range,
            "N|LEAST,MOST",
            "Any cell in this range of a goal or a field's source, or in this ring, will do.",
        ),
    ]
    snap: Annotated[
        int, Option(_number, "N", "Move a blocked end to an open cell within this many steps.")
    ]


class _RoundOptions(TypedDict, total=False):
    points_per_round: Annotated[
        float | None,
        Option(
            above_zero,
            "POINTS",
            "Take the fewest rounds, with so many points in each. --max-cost then counts rounds.",
        ),
    ]
    points_left: Annotated[
        float | None, Option(amount, "POINTS", "The points left in the first round. Default: all.")
    ]
    overdraw: Annotated[bool, Option(switch, "", "Any points left will pay for one more step.")]


class FieldOptions(_MovedEnds, _RoundOptions, total=False):
    """The keywords of `Grid.field_from` and `Grid.field_to`, which describe them."""

    workers: Annotated[
        int | None,
        Option(
            partial(count, least=1), "N", "Threads. Default: one for each core, on a large map."
        ),
    ]


class RouteOptions(_MovedEnds, _RoundOptions, total=False):
    """The keywords of `Grid.route`, which describes them."""

    max_expanded: Annotated[
        int | None, Option(_number, "N", "Give up after taking this many cells.")
    ]
    closest: Annotated[bool, Option(switch, "", "If there is no route, go as near as possible.")]
    via: Annotated[Iterable[CellLike] | None, Option(_stops, "X,Y", "Stop here on the way.")]
    order: Annotated[
        Literal["best"] | None,
        Option(_order, "best", "Visit the stops in the cheapest order. With no goal, end at any."),
    ]
    turn_cost: Annotated[
        float | None, Option(finite_amount, "COST", "The price of each change of direction.")
    ]
    heading: Annotated[
        CellLike | None, Option(_step, "DX,DY", "The step that the walker faces at first.")
    ]
    prefer: Annotated[
        Prefer | None,
        Option(
            _preference, "line|few_turns", "Which of the cheapest routes to give. Default: line."
        ),
    ]


def _options_in(kind: type) -> dict[str, Option]:
    return {name: hint.__metadata__[0] for name, hint in kind.__annotations__.items()}


class Call(NamedTuple):
    """What a call takes, and why it takes no more."""

    options: dict[str, Option]  # as `**options`
    parameters: tuple[str, ...] = ()  # options that it names in its signature, and checks itself
    reason: str = ""  # why it refuses the rest, and what to do instead


_COMMON, _ROUTE = _options_in(CommonOptions), _options_in(RouteOptions)
_FIELD = _options_in(FieldOptions)
_FIELD["max_cost"] = _FIELD["max_cost"]._replace(check=any_number)  # its costs may be negative
_IN_LEGS = ("closest", "snap", "via", "order")
_OF_ROUNDS = tuple(_RoundOptions.__annotations__)
_OFF_IF_FALSE = ("closest", "snap", "via", "overdraw")
# Pairs of options that could not be exact together. The second may be given if it is off.
_CLASHES = {
    ("prefer", "turn_cost"): "prefer reorders the steps, which would change what the turns cost",
    ("prefer", "points_per_round"): "prefer reorders the steps, which could add a round",
    ("points_per_round", "turn_cost"): "the search for the fewest rounds keeps no heading",
    ("order", "turn_cost"): "a leg's cost would depend on how the leg before it ends",
    ("order", "points_per_round"): "a leg's rounds depend on the points that the one before leaves",
    ("order", "closest"): "a tour visits all its stops, or lists those that it cannot reach",
    ("max_expanded", "order"): "the costs between the stops are not found a cell at a time",
}
_OF_A_CROWD = (
    "its units go by their grids' own steps and costs, and make way for one another; edit the "
    "grid or a copy of it, give a Crowd's unit a grid of its own, or use a Navigator"
)


def _route_options_but(*names: str) -> dict[str, Option]:
    return {name: option for name, option in _ROUTE.items() if name not in names}


CALLS = {
    "route": Call(_ROUTE, ("algorithm",)),
    "route_many": Call(_ROUTE, ("algorithm", "workers")),
    "a navigator": Call(
        _route_options_but("order", *_OF_ROUNDS),
        ("algorithm",),
        "it goes a step at a time, to its stops in the order given; "
        "use route, and follow its order or its rounds",
    ),
    "search": Call(
        _route_options_but(*_IN_LEGS, *_OF_ROUNDS),
        ("algorithm",),
        "it is one search for the least cost, so only route has it",
    ),
    "a field": Call(
        _FIELD,
        reason="it holds just the cheapest cost of each cell, with no one goal; use route",
    ),
    "a field's updated": Call(
        {}, reason="it keeps the options that the field was made with; make a new field"
    ),
    "field_on_disk": Call(
        {},
        ("avoid", "max_cost"),
        "it works out plain costs from the raster, a tile at a time; "
        "change the raster, or use a grid in memory",
    ),
    "cost_matrix": Call(
        _COMMON,
        ("workers",),
        "it reads many costs off one field, between just the cells given; use route_many",
    ),
    "routes_between": Call(
        _COMMON,
        ("workers",),
        "it reads many routes off one field, between just the sites given; use route_many",
    ),
    "corridor": Call(
        _COMMON,
        reason="it adds up two fields, which spread from just the cells given; "
        "use route, or add up a field_from and a field_to",
    ),
    "allocate": Call(
        _COMMON,
        reason="it is one field, which spreads from just the sites given; "
        "use route, or the nearest of a field_from",
    ),
    "reachable": Call(
        _COMMON, reason="it says only whether any route joins the cells given; use bool(route(...))"
    ),
    "chokepoints": Call(
        _COMMON,
        reason="it is about all the routes between the two cells given, not one; use route",
    ),
    "route_any_angle": Call(
        _COMMON, ("snap",), "its line is not a search from cell to cell; use route, and then smooth"
    ),
    "route_vehicle": Call(
        _COMMON, reason="it is one search between two exact poses; ask for each leg in turn"
    ),
    "regions": Call(
        _options_in(WallOptions),
        reason="it labels the cells that are joined, with no start, goal or route; "
        "use reachable or route",
    ),
    "plan_crowd": Call({}, reason=_OF_A_CROWD),
    "a Crowd": Call({}, reason=_OF_A_CROWD),
}
NAMES = frozenset(("algorithm", *_ROUTE, *_FIELD))  # of all the options


def checked_options(given: Mapping[str, Any], call: str = "route") -> dict[str, Any]:
    """Check the keywords of one of `CALLS`. Returns those that are not None, which stands for an
    option's default."""
    options, checked = CALLS[call].options, {}
    for name, value in given.items():
        if name not in options:
            _refuse(name, value, call)
        elif value is not None:
            checked[name] = options[name].check(value, name)
    if "heading" in checked and "turn_cost" not in checked:
        raise WaygridError("a heading matters only when turns cost: give turn_cost too")
    if "points_left" in checked or "overdraw" in checked:
        _check_points(checked)
    if len(checked) > 1:
        for (a, b), reason in _CLASHES.items():
            if a in checked and checked.get(b):
                raise WaygridError(f"{reason}: give either {a} or {b}")
    return checked


def _check_points(checked: Mapping[str, Any]) -> None:
    if "points_per_round" not in checked:
        if "points_left" in checked or checked["overdraw"]:
            name = "points_left" if "points_left" in checked else "overdraw"
            raise WaygridError(f"{name} matters only in rounds: give points_per_round too")
    elif checked.get("points_left", 0) > (most := checked["points_per_round"]):
        raise WaygridError(
            f"points_left must be from 0 to points_per_round, which is {most:g}, "
            f"not {checked['points_left']:g}"
        )


def kept_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Check a navigator's options, which it uses many times, so the caller must not change them."""
    return {name: frozen(value) for name, value in checked_options(given, "a navigator").items()}


def _refuse(name: str, value: object, call: str) -> None:
    """Raise the error for a keyword that a call does not take, unless it asks for nothing."""
    options, parameters, reason = CALLS[call]
    if name not in NAMES:
        known = ", ".join([*parameters, *options]) or "none"
        raise WaygridError(
            f"unknown option {quote(name)}: of the options of a search, {call} takes {known}"
        )
    if value is None or (name in _OFF_IF_FALSE and not _ROUTE[name].check(value, name)):
        return
    if name == "workers":
        reason = "its number of threads is not a choice; use route_many, cost_matrix or a field"
    raise WaygridError(f"{call} cannot take {name}: {reason}")
