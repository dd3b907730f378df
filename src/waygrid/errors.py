"""The one error that bad input raises."""

import reprlib


class WaygridError(ValueError):
    """Bad input. The message quotes the value and says what would be right."""


def quote(value: object) -> str:
    """A value as it should stand in a message: on one line, and short."""
    try:
        return " ".join(reprlib.repr(value).splitlines())
    except ValueError:  # an integer with more digits than Python will print
        return "a huge number"
