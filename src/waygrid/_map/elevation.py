"""A map's heights, and the rule that turns the grade of a step into a factor on its length.

Heights never change, so all the copies of a grid share them. The core works the named formulas
out as it goes (_core/map/slope.pxd). It cannot call a Python function, so that is evaluated here,
once, for every step of the map.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.map.move_tables import Formula
from .._inputs.costs import as_table, numbers
from .._inputs.scalars import amount
from ..errors import WaygridError, quote
from ..moves import Moves
from . import lattice

Numbers: TypeAlias = NDArray[np.float64]
SlopeFunction: TypeAlias = Callable[[Numbers], ArrayLike]
Slope: TypeAlias = Literal["tobler", "langmuir", "flat"] | SlopeFunction

# The factors of the named rules that are least, at a grade of -0.05 and of -0.2125.
_LEAST_FACTORS = {"tobler": 0.6, "langmuir": 0.72 - 0.2125 * 1.9998, "flat": 1.0}
NAMES = tuple(_LEAST_FACTORS)

# A rise of 3 over 30 is allowed by a max_grade of 0.1, however the two were rounded.
_ROUNDING = 1 + 1e-12
_ERROR_IN_CORE = 1 + 1e-11  # more than its factors can be out by
# Past this grade, which is 89.7 degrees, a sum of Tobler's times could overflow.
_TOBLER_MAX_GRADE = 180.0


@dataclass(frozen=True, eq=False)
class Elevation:
    """The heights of a map, with its slope rule. Its arrays are read-only."""

    heights: Numbers  # in metres, `[y, x]`, with NaN where there is no data
    slope: str | None  # the name of the formula; None for a caller's function
    max_grade: float | None
    factors: Numbers | None = None  # what that function gave, `[direction, y, x]`

    def __post_init__(self) -> None:
        for array in (self.heights, self.factors):
            if array is not None:
                array.flags.writeable = False

    @property
    def unit(self) -> str | None:
        """What costs are in: "seconds" or "metres". None for a caller's function."""
        return self.slope and ("metres" if self.slope == "flat" else "seconds")

    @property
    def least_factor(self) -> float:
        """The least that a named formula multiplies a length by."""
        return _LEAST_FACTORS[str(self.slope)] / _ERROR_IN_CORE

    @cached_property
    def has_nodata(self) -> bool:
        """Whether any cell has no height."""
        return bool(np.isnan(self.heights.min()))

    @cached_property
    def fingerprint(self) -> tuple[object, ...]:
        """A small value that is equal for equal elevations."""
        import hashlib

        arrays = (array for array in (self.heights, self.factors) if array is not None)
        return self.slope, self.max_grade, *(hashlib.sha256(a.data).digest() for a in arrays)

    def tabulated(self, function: SlopeFunction, moves: Moves, lengths: Numbers) -> Self:
        """Evaluate a function for each step that is not too steep. A long step gets the mean of
        its pieces."""
        factors = np.zeros((moves.count, *self.heights.shape))
        for direction, pieces, grades in self._grades(moves, lengths, range(moves.count)):
            is_allowed = np.abs(grades) <= self._steepest_allowed
            factors[direction][~is_allowed] = np.inf
            factors[direction][is_allowed] += _factors_from(function, grades[is_allowed]) / pieces
        return replace(self, slope=None, factors=factors)

    def for_core(self, moves: Moves, lengths: Numbers) -> tuple[Formula, float, float, float]:
        """Return the formula, the steepest grade allowed, and bounds on the factor of any step."""
        limit = self._steepest_allowed
        if self.slope is None:
            assert self.factors is not None
            is_allowed = self.factors < np.inf
            most = float(self.factors.max(where=is_allowed, initial=0)) or 1.0
            return Formula.TABULATED, limit, float(self.factors.min(initial=most)), most
        most = 1.0
        if self.slope != "flat":
            # Both formulas are dearest on the steepest way up.
            grades = (grades for _, _, grades in self._grades(moves, lengths, _one_way(moves)))
            steepest = min(max(_largest(np.abs(each, out=each)) for each in grades), limit)
            is_tobler = self.slope == "tobler"
            most = 0.6 * math.exp(3.5 * (steepest + 0.05)) if is_tobler else 0.72 + 6 * steepest
        return Formula[self.slope.upper()], limit, self.least_factor, most * _ERROR_IN_CORE

    def stored(self) -> dict[str, Any]:
        """Return the form that pickles and saved grids hold."""
        return {name: getattr(self, name) for name in ("heights", "slope", "max_grade", "factors")}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], moves: Moves, shape: tuple[int, ...]) -> Self:
        """The opposite of `stored`, for a map with these moves and this `[y, x]` shape."""
        heights, slope, factors = as_heights(stored["heights"]), stored["slope"], stored["factors"]
        if factors is None:
            fits = slope in NAMES
        else:
            factors = np.ascontiguousarray(factors, np.float64)
            fits = slope is None and factors.shape == (moves.count, *shape) and factors.min() >= 0
        if not fits or heights.shape != shape:
            raise WaygridError("the saved heights are damaged: they do not fit the map")
        return cls(heights, slope, as_max_grade(stored["max_grade"]), factors)

    @property
    def _steepest_allowed(self) -> float:
        limit = math.inf if self.max_grade is None else self.max_grade * _ROUNDING
        return min(limit, _TOBLER_MAX_GRADE) if self.slope == "tobler" else limit

    def _grades(
        self, moves: Moves, lengths: Numbers, directions: Iterable[int]
    ) -> Iterator[tuple[int, int, Numbers]]:
        """Yield, for each piece of some steps, the step's direction, its number of pieces, and the
        piece's grade in the step from each cell; NaN if there is no such step.

        Only a long step has several pieces: see _core/map/step_cost.pxd. `lengths` is indexed
        `[row, direction]`, and may have one row for all.
        """
        steps = lattice.steps(moves)
        for direction in directions:
            dx, dy, _ = steps[direction]
            pieces = 1 if moves.jump else max(abs(dx), abs(dy))
            before: Numbers | float = 0.0
            for piece in range(1, pieces + 1):
                after = self._rises(dx * piece / pieces, dy * piece / pieces)
                grades, before = after - before, after
                grades /= lengths[:, direction, np.newaxis] / pieces
                for axis, lines, offset in (("y", grades, dy), ("x", grades.T, dx)):
                    if offset and axis not in moves.wrap:
                        lines[slice(-offset, None) if offset > 0 else slice(-offset)] = np.nan
                yield direction, pieces, grades

    def _rises(self, dx: float, dy: float) -> Numbers:
        """The rise from each cell to the point that is so far away. One of the two may have a
        fraction, and the height is then interpolated."""
        x, y = int(dx), int(dy)
        first = np.roll(self.heights, (-y, -x), (0, 1))
        first -= self.heights
        if not (share := abs(dx - x + dy - y)):
            return first
        second = self._rises(x + np.sign(dx - x), y + np.sign(dy - y))
        between = first + share * (second - first)
        return np.where(np.isnan(between), first if share < 0.5 else second, between)


def as_heights(data: ArrayLike) -> Numbers:
    """Return a new array of heights, with NaN for the masked cells and the infinite ones."""
    array, missing = as_table(data, "heights")
    if array.dtype == np.bool_:
        raise WaygridError("the heights must be numbers, not True and False")
    heights = np.array(array, np.float64, order="C")
    heights[np.isinf(heights) if missing is None else missing | np.isinf(heights)] = np.nan
    return heights


def as_slope(slope: object) -> str | SlopeFunction:
    name = slope.strip().lower() if isinstance(slope, str) else None
    if name is not None and name in NAMES:
        return name
    if not callable(slope):
        raise WaygridError(
            f"slope must be {', '.join(NAMES)} or, in Python, a function of the grade, "
            f"not {quote(slope)}"
        )
    return slope


def as_max_grade(max_grade: object) -> float | None:
    limit = math.inf if max_grade is None else amount(max_grade, "max_grade")
    return None if limit == math.inf else limit


def _one_way(moves: Moves) -> list[int]:
    """Return the directions, less one of each two whose grades differ only in sign. On a globe, a
    step over the top or the bottom edge is not as long there as back."""
    steps = lattice.steps(moves)
    return [
        direction
        for direction, (dx, dy, length) in enumerate(steps)
        if (dy, dx) > (0, 0) or (-dx, -dy, length) not in steps or "y" in moves.wrap
    ]


def _largest(numbers: Numbers) -> float:
    """Return the largest that is not NaN, or 0."""
    return float(np.fmax.reduce(numbers, axis=None, initial=0))


def _factors_from(function: SlopeFunction, grades: Numbers) -> Numbers:
    if not grades.size:
        return grades
    given, missing = numbers(function(grades.copy()), "slope function's results")
    if given.shape not in ((), grades.shape):
        raise WaygridError(
            f"a slope function must give one factor for each grade: it was given {grades.size:,} "
            f"and gave an array of shape {given.shape}"
        )
    factors = np.broadcast_to(given, grades.shape).astype(np.float64)
    if missing is not None:
        factors[missing] = np.inf
    if (is_wrong := ~(factors >= 0)).any():
        raise WaygridError(
            f"the slope function gave {factors[is_wrong][0]:g} for a grade of "
            f"{grades[is_wrong][0]:g}: a factor is 0 or more, and infinity bars the step"
        )
    return factors
