"""Turns an array of values from a file into costs. They may be costs, classes or a mask."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.costs import WALL, Costs
from .._inputs.packing import is_nodata
from .._inputs.scalars import real
from ..errors import WaygridError, quote
from .request import Request
from .wording import first_cell, listing, unsettled

Mask = NDArray[np.bool_]


def holding_nodata(request: Request, stored: NDArray[Any]) -> Mask:
    """Which of a file's values are the option nodata. It refuses values that are not numbers."""
    if stored.dtype.kind not in "biuf":
        raise WaygridError(f"the cells must be real numbers, not {quote(stored.dtype)}")
    if request.nodata is None:
        return np.zeros(stored.shape, np.bool_)
    if (nodata := real(request.nodata)) is None:
        raise WaygridError(f"nodata must be a number, not {quote(request.nodata)}")
    return is_nodata(stored, nodata)


def price(request: Request, values: NDArray[Any], missing: Mask, has_names: bool = False) -> Costs:
    """The values priced by the legend or, without one, as they are. `missing` cells are walls."""
    walls = missing | ~np.isfinite(values)
    if (legend := request.legend) is None:
        _check_are_costs(values, ~walls)
        with np.errstate(invalid="ignore"):  # a signalling NaN is a wall like any other
            costs = values.astype(np.float64)
    else:
        if not has_names:
            legend.check_names([])
        costs = legend.listed(values)
    np.copyto(costs, WALL, where=walls)
    if legend is None:
        return costs
    return legend.complete(costs, lambda unlisted: distinct(values[unlisted]))


def distinct(values: NDArray[Any]) -> str:
    """The different values, listed for a message."""
    return listing(np.unique(values)[:21].tolist())


def _check_are_costs(values: NDArray[Any], present: Mask) -> None:
    """Refuse values that are probably not costs: negative ones, or those of a mask."""
    negative = (values < 0) & present
    if negative.any():
        cell = first_cell(negative)
        value = f"{values[cell[::-1]]:.10g}"
        raise unsettled(
            f"cell {cell} has {value}, and a cost cannot be negative",
            f"nodata {value} to make it a wall",
            "costs to price each value",
        )
    if values.dtype.kind == "b" or ((values == 0) & present).any():
        for other in (1, 255):
            if ((values == 0) | (values == other) | ~present).all():
                raise unsettled(
                    f"a table of only 0 and {other} does not say which is a wall",
                    f"walls {other}",
                    "walls 0",
                )
