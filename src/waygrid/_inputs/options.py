"""The options of a route, checked as far as they can be without a map."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict, get_args

from numpy.typing import ArrayLike

from ..errors import WaygridError, quote
from .cell_sets import Cells, frozen
from .cells import Cell, CellLike, refuse_dict
from .scalars import amount, any_number, count, finite_amount, is_many, switch

Penalty: TypeAlias = Mapping[Cell, float] | ArrayLike
Prefer = Literal["line", "few_turns"]
PREFERENCES: tuple[Prefer, ...] = get_args(Prefer)


class FieldOptions(TypedDict, total=False):
    """The keywords of `Grid.field_from` and `Grid.field_to`, which describe them."""

    max_cost: float | None
    within: int | tuple[int, int]
    snap: int
    avoid: Cells | None
    stop_at: Cells | None
    penalty: Penalty | None
    workers: int | None


class RouteOptions(TypedDict, total=False):
    """The keywords of `Grid.route`, which describes them."""

    max_cost: float | None
    max_expanded: int | None
    closest: bool
    within: int | tuple[int, int]
    snap: int
    avoid: Cells | None
    stop_at: Cells | None
    penalty: Penalty | None
    via: Iterable[CellLike] | None
    turn_cost: float | None
    heading: CellLike | None
    prefer: Prefer | None


def checked_options(given: RouteOptions) -> dict[str, Any]:
    """Return the options that are not None, which stands for an option's default."""
    checked = {}
    for name, value in given.items():
        if name not in _CHECKS:
            known = ", ".join(_CHECKS)
            raise WaygridError(f"unknown option {quote(name)}: a route has algorithm, {known}")
        if value is not None:
            checked[name] = _CHECKS[name](value, name)
    if "heading" in checked and "turn_cost" not in checked:
        raise WaygridError("a heading matters only when turns cost: give turn_cost too")
    if "prefer" in checked and checked.get("turn_cost"):
        raise WaygridError(
            "prefer reorders a route's steps, which would change what its turns cost: "
            "give either prefer or turn_cost"
        )
    return checked


def checked_field_options(given: FieldOptions) -> dict[str, Any]:
    """The same for a field, whose costs may be negative."""
    checked = {}
    for name, value in given.items():
        if name not in _FIELD_CHECKS:
            known = ", ".join(_FIELD_CHECKS)
            raise WaygridError(f"unknown option {quote(name)}: a field has {known}")
        if value is not None:
            checked[name] = _FIELD_CHECKS[name](value, name)
    return checked


def kept_options(given: RouteOptions) -> dict[str, Any]:
    """Return checked options that can be used again and again, and the caller cannot change."""
    return {name: frozen(value) for name, value in checked_options(given).items()}


def _number(value: object, name: str) -> int:
    return min(count(value, name), sys.maxsize)


def _range(value: object, name: str) -> int | tuple[int, int]:
    if type(value) is int or not isinstance(value, (tuple, list)):
        return _number(value, name)
    if len(value) != 2 or count(value[0], name) > count(value[1], name):
        raise WaygridError(f"{name} must be a range, or a ring (least, most), not {quote(value)}")
    return _number(value[0], name), _number(value[1], name)


def _dead_ends(value: object, name: str) -> object:
    refuse_dict(value, "cell to stop at")
    return value


def _avoided(value: object, name: str) -> object:
    refuse_dict(value, "cell to avoid")
    return value


def _stops(value: object, name: str) -> tuple[object, ...]:
    refuse_dict(value, "stop")
    if isinstance(value, (set, frozenset)) or not is_many(value):
        raise WaygridError(f"{name} must be a list of cells, in order, not {quote(value)}")
    return tuple(value)


def _preference(value: object, name: str) -> str:
    if not isinstance(value, str) or value not in PREFERENCES:
        raise WaygridError(f"{name} must be {' or '.join(PREFERENCES)}, not {quote(value)}")
    return value


_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "max_cost": amount,
    "max_expanded": _number,
    "closest": switch,
    "within": _range,
    "snap": _number,
    "avoid": _avoided,
    "stop_at": _dead_ends,
    "penalty": lambda extra, _: extra,  # only the map can check it
    "via": _stops,
    "turn_cost": finite_amount,
    "heading": lambda step, _: step,  # only the map's moves can check it
    "prefer": _preference,
}
_FIELD_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "max_cost": any_number,
    **{name: _CHECKS[name] for name in ("within", "snap", "avoid", "stop_at", "penalty")},
    "workers": lambda value, name: count(value, name, least=1),
}
