"""Reads single numbers from callers."""

from numbers import Integral, Real

from .errors import WaygridError, quote


def whole(value: object) -> int | None:
    """The value as an int, or None if it is not a whole number."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    number = real(value)
    return int(number) if number is not None and number.is_integer() else None


def real(value: object) -> float | None:
    """The value as a float, or None if it is not a number that a float can hold."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        return None
    try:
        return float(value)
    except OverflowError:
        return None


def count(value: object, name: str, least: int = 0) -> int:
    number = whole(value)
    if number is None or number < least:
        raise WaygridError(f"{name} must be a whole number from {least} up, not {quote(value)}")
    return number
