"""Reads rows of numbers that may have decimal commas, and words among them."""

import re

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote

_GROUPED = re.compile(r"-?[1-9]\d{0,2}[,.]\d{3}")  # 1,234: a thousand, or a little over 1?
_TRUTHS = {"true": 1.0, "false": 0.0}


def number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return _TRUTHS.get(text.strip().lower())


class Numerals:
    """The rows of one file, which has one decimal mark."""

    def __init__(self, *, comma_is_decimal: bool) -> None:
        self._comma_is_decimal = comma_is_decimal
        self._has_comma = False
        self._in_doubt: dict[str, tuple[int, str]] = {}  # by mark, a number that may be grouped

    def row(self, line: int, fields: list[str]) -> tuple[NDArray[np.float64], dict[int, str]]:
        """The numbers, with NaN for each word, and the words by column."""
        joined = "\n".join(fields)
        if "," in joined:
            self._has_comma = True
            self._note_marks(line, fields)
        elif "." not in self._in_doubt and _GROUPED.search(joined):
            self._note_marks(line, fields)
        try:
            return np.array(joined.replace(",", ".").split("\n"), np.float64), {}
        except ValueError:
            numbers = [number(field) for field in fields]
        words = {x: fields[x].strip() for x, value in enumerate(numbers) if value is None}
        return np.array(numbers, np.float64), words

    def check(self) -> None:
        """Refuse a file in which a mark may have separated thousands."""
        doubt = self._in_doubt.get("." if self._comma_is_decimal else ",")
        if doubt and self._has_comma:
            raise WaygridError(
                f"{quote(doubt[1])} on line {doubt[0]} may have a decimal mark or a thousands "
                "separator: save the file without thousands separators, and with decimal points"
            )

    def _note_marks(self, line: int, fields: list[str]) -> None:
        if self._comma_is_decimal and "." not in "".join(fields):
            return
        for field in map(str.strip, fields):
            if _GROUPED.fullmatch(field):
                self._in_doubt.setdefault(field[-4], (line, field))
            elif "," in field and number(field) is not None:
                self._comma_is_decimal = True
