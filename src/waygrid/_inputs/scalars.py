"""Reads single values from callers: counts, amounts and switches. Each error names its value."""

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any, TypeGuard

import numpy as np

from ..errors import WaygridError, quote


def is_many(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether the value holds several. Text does not, nor does an array with no dimensions."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def is_ordered(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether the value holds several, in an order that the caller chose."""
    return is_many(value) and not isinstance(value, (Set, Mapping))


def refuse_arrays(**single: object) -> None:
    """Refuse an array for any of these arguments, as comparing one would raise NumPy's error."""
    for name, value in single.items():
        if isinstance(value, np.ndarray):
            raise WaygridError(f"{name} must be one value, not the array {quote(value)}")


def whole(value: object) -> int | None:
    """The value as an int, or None if it is not a whole number."""
    if isinstance(value, (int, Integral)) and not isinstance(value, bool):
        return int(value)
    number = real(value)
    return int(number) if number is not None and number.is_integer() else None


def real(value: object) -> float | None:
    """The value as a float, or None if it is not a number that a float can hold."""
    if type(value) is float:
        return value
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        return None
    try:
        return float(value)
    except OverflowError:
        return None


def finite_numbers(values: Iterable[object]) -> list[float] | None:
    """The values as floats, or None if any of them is not a finite number."""
    numbers = [real(value) for value in values]
    finite = [number for number in numbers if number is not None and math.isfinite(number)]
    return finite if len(finite) == len(numbers) else None


def count(value: object, name: str, least: int = 0) -> int:
    """Read a whole number from `least` up."""
    number = whole(value)
    if number is None or number < least:
        raise WaygridError(f"{name} must be a whole number from {least} up, not {quote(value)}")
    return number


def amount(value: object, name: str) -> float:
    """Read a number from 0 up, which may be infinity."""
    number = real(value)
    if number is None or not number >= 0:
        raise WaygridError(f"{name} must be a number from 0 up, not {quote(value)}")
    return number


def any_number(value: object, name: str) -> float:
    number = real(value)
    if number is None or math.isnan(number):
        raise WaygridError(f"{name} must be a number, not {quote(value)}")
    return number


def finite_amount(value: object, name: str) -> float:
    """Read a finite number from 0 up."""
    if (number := amount(value, name)) == math.inf:
        raise WaygridError(f"{name} must be finite, not {quote(value)}")
    return number


def above_zero(value: object, name: str, advice: str = "") -> float:
    """Read a finite number above 0. One that is too small to divide by counts as 0."""
    number = real(value)
    if number is None or not 1e-300 <= number < math.inf:
        raise WaygridError(f"{name} must be a finite number above 0, not {quote(value)}{advice}")
    return number


def switch(value: object, name: str) -> bool:
    """Read True or False. Other values are refused, however truthy."""
    if not isinstance(value, (bool, np.bool_)):
        raise WaygridError(f"{name} must be True or False, not {quote(value)}")
    return bool(value)
