"""Reads rows of numbers that may have decimal commas, and words among them."""

import re

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote

GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")  # 1,234: a thousand, or a little over 1?


def number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return {"true": 1.0, "false": 0.0}.get(text.strip().lower())


def is_number(text: str) -> bool:
    return number(text) is not None


def lone_number(text: str) -> float | None:
    """As `number`, for text that has no other numbers beside it to show what a comma means."""
    if "," in text and GROUPED.fullmatch(text.strip()):
        raise WaygridError(
            f"{quote(text)} may have a thousands separator: "
            "write it without one, or with a decimal point"
        )
    return number(text)


class Numerals:
    """The rows of one file, which has one decimal mark."""

    def __init__(self, *, comma_is_decimal: bool, row_name: str = "on line") -> None:
        self._row_name = row_name
        self._comma_is_decimal, self._has_comma = comma_is_decimal, False
        self._in_doubt: dict[str, tuple[int, str]] = {}  # by mark, a number that may be grouped

    def row(self, line: int, fields: list[str]) -> tuple[NDArray[np.float64], dict[int, str]]:
        """The numbers, with NaN for each word, and the words by column."""
        joined = "\n".join(fields)
        self._has_comma |= "," in joined
        may_tell = "," in joined and ("." in joined or not self._comma_is_decimal)
        if may_tell or ("." in joined and "." not in self._in_doubt and GROUPED.search(joined)):
            for field in fields:
                if GROUPED.fullmatch(field):
                    self._in_doubt.setdefault(field[-4], (line, field))
                elif "," in field and number(field) is not None:
                    self._comma_is_decimal = True
        dotted = [field.replace(",", ".") for field in fields] if "," in joined else fields
        try:
            return np.array(dotted, float), {}
        except ValueError:
            numbers = [number(field) for field in fields]
        return np.array(numbers, float), {x: fields[x] for x, n in enumerate(numbers) if n is None}

    def check(self) -> None:
        """Refuse a file in which a mark may have separated thousands."""
        doubt = self._in_doubt.get("." if self._comma_is_decimal else ",")
        if doubt and self._has_comma:
            raise WaygridError(
                f"{quote(doubt[1])} {self._row_name} {doubt[0]} may have a thousands separator: "
                "write the numbers without them, and with decimal points"
            )
