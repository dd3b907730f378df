"""Reads several routes that are to share a picture, and gives each its colour and its label."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..errors import WaygridError, quote
from ..polyline import Polyline
from ..route import Route
from . import palette

if TYPE_CHECKING:
    AnyRoute: TypeAlias = Route[Any] | Polyline
else:  # in the form that `isinstance` takes
    AnyRoute = Route | Polyline
Routes = Sequence[AnyRoute] | Mapping[Any, AnyRoute]

_LONGEST_NAME = 24


class Line(NamedTuple):
    route: AnyRoute
    name: str
    colour: str


def is_several(thing: object) -> bool:
    return isinstance(thing, (list, tuple, Mapping))


def named(routes: Any) -> list[tuple[Any, AnyRoute]]:
    """A dict's routes are named by their keys, and a list's by their places in it."""
    items = list(routes.items() if isinstance(routes, Mapping) else enumerate(routes))
    if not items or not all(isinstance(route, AnyRoute) for _, route in items):
        raise WaygridError(f"a list or dict must hold only routes, and some, not {quote(routes)}")
    return items


def lines_of(thing: object) -> list[Line]:
    """The routes to draw: several, one that has no name, or none."""
    if not is_several(thing):
        return [Line(thing, "", palette.ROUTE)] if isinstance(thing, AnyRoute) else []
    return [
        Line(route, _printable(name), colour)
        for (name, route), colour in zip(named(thing), cycle(palette.ROUTES))
    ]


def label_for(name: object, number: int) -> str:
    """A name as Pillow's own font can write it. That has only ASCII, so accents are dropped, and a
    name in other letters gives way to its number."""
    letters = unicodedata.normalize("NFKD", _printable(name))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain if plain.isascii() else f"no. {number}"


def _printable(name: object) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(name)[:_LONGEST_NAME])
