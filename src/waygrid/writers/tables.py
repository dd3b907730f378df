"""Writes routes, fields and crowds' plans as CSV and JSON.

A Python number takes many times the memory of one in an array, so long arrays are turned into
text a slice at a time.
"""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from .._grid_access import round_places, running_costs
from ..crowd import CrowdPlan
from ..placement import Placement
from ..polyline import Polyline
from ..route import Route
from ..trajectory import Trajectory, cell_length

_SLICE = 1 << 16
_DECIMALS = 9
_AXES = "xyz"
_FORMULA_MARKS = ("=", "+", "-", "@")


def figures(route: Route | Polyline) -> dict[str, Any]:
    """A route's status, cost, and steps or length. With no line the last two are None, as JSON has
    no infinity."""
    names = "cost", "length" if isinstance(route, Polyline) else "steps"
    values = {name: getattr(route, name) if len(route.array) else None for name in names}
    return {"status": route.status.name} | values


def as_dict(route: Route | Polyline) -> dict[str, Any]:
    """The members of a route's JSON. `cells` and `points` may be arrays, for `json_parts`."""
    if isinstance(route, Trajectory):
        return figures(route) | {"poses": route.poses(cell_length(route))}
    if isinstance(route, Polyline):
        return figures(route) | {"points": route.points}
    result = figures(route) | {"steps": route.steps, "cells": route.array}
    result |= {"expanded": route.expanded, "algorithm": route.algorithm}
    listed = {"order": route.order, "unreachable": route.unreachable, "rounds": route.rounds}
    result |= {name: items for name, items in listed.items() if items}
    if route.placement:
        result["points"] = route.placement.to_world(route.array)
    return result


def json_parts(members: Mapping[str, Any]) -> Iterator[str]:
    """One line of JSON, in pieces. A member may be a NumPy array."""
    for place, (name, value) in enumerate(members.items()):
        yield f"{', ' if place else '{'}{json.dumps(name)}: "
        if isinstance(value, np.ndarray):
            yield "["
            for first in range(0, len(value), _SLICE):
                items = json.dumps(value[first : first + _SLICE].tolist())[1:-1]
                yield f", {items}" if first else items
            yield "]"
        else:
            yield json.dumps(value)
    yield "}\n"


def write_json(members: Mapping[str, Any], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json_parts(members))


def write_plan(plan: CrowdPlan, path: Path) -> None:
    """`positions` is written a tick at a time, since as Python lists it could take gigabytes."""
    totals = {name: getattr(plan, name) for name in ("makespan", "sum_of_costs", "lower_bound")}
    units = {"assignment": plan.assignment.tolist(), "sizes": plan.sizes.tolist()}
    opening = json.dumps({"status": plan.status.name, **totals, **units}).removesuffix("}")
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{opening}, "positions": [')
        for tick, cells in enumerate(plan.positions):
            file.write(
                f"{',' if tick else ''}\n{json.dumps(cells.tolist(), separators=(',', ':'))}"
            )
        file.write("]}\n")


def write_rows(values: NDArray[Any], target: Path | TextIO) -> None:
    """A row of numbers for each row of a flat map, or for each voxel whose value is finite."""
    opened = target.open("w", encoding="utf-8") if isinstance(target, Path) else nullcontext(target)
    with opened as file:
        if values.ndim == 3:
            file.writelines(_voxel_rows(values))
            return
        for row in values:
            for first in range(0, len(row), _SLICE):
                costs = tuple(row[first : first + _SLICE].tolist())
                end = "," if first + _SLICE < len(row) else "\n"
                file.write(",".join(["%.15g"] * len(costs)) % costs + end)


def _voxel_rows(values: NDArray[Any]) -> Iterator[str]:
    yield "x,y,z,cost\n"
    for first in range(0, values.size, _SLICE):
        part = values.flat[first : first + _SLICE]
        finite = np.flatnonzero(np.isfinite(part))
        rows = np.column_stack(
            [*np.unravel_index(first + finite, values.shape)[::-1], part[finite]]
        )
        yield "%d,%d,%d,%.15g\n" * len(rows) % tuple(rows.ravel().tolist())


def write_columns(columns: Mapping[str, list[Any]], path: Path) -> None:
    """A table with a heading. Text that a spreadsheet would run as a formula gets a ' in front."""

    def as_text(value: Any) -> Any:
        is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_MARKS)
        return f"'{value}" if is_formula else value

    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)  # so a ; in a name splits nothing
        table.writerow(columns)
        table.writerows(map(as_text, row) for row in zip(*columns.values(), strict=True))


def write_poses(poses: NDArray[np.float64], path: Path) -> None:
    """Rows of x, y and yaw and, for a vehicle, direction."""
    columns = dict(zip(("x", "y", "yaw", "direction"), poses.T.tolist(), strict=False))
    if "direction" in columns:
        columns["direction"] = list(map(int, columns["direction"]))
    write_columns(columns, path)


def write_csv(thing: Route | Polyline | CrowdPlan, path: Path) -> None:
    """A row for each cell of a route or point of a line, with the cost so far; for a vehicle's pose
    at each cell's length; or for each unit of a crowd at each tick."""
    if isinstance(thing, Trajectory):
        write_poses(as_dict(thing)["poses"], path)
    elif isinstance(thing, Polyline):
        x, y = thing.array.round(_DECIMALS).T.tolist()
        columns = {"x": x, "y": y, "cost": thing.running_costs}
        for axis, name in enumerate(("world_x", "world_y") if thing.placement else ()):
            columns[name] = [round(point[axis], _DECIMALS) for point in thing.points]
        write_columns(columns, path)
    elif isinstance(thing, Route):
        cells = thing.array
        values: dict[str, NDArray[Any]] = {"cost": running_costs(thing)}
        if ends := round_places(thing):  # the round in which it steps on to each cell
            values["round"] = np.searchsorted([0, *ends], np.arange(len(cells)))
        parts = (slice(first, first + _SLICE) for first in range(0, len(cells), _SLICE))
        blocks = ((cells[at], [*cells[at].T, *(v[at] for v in values.values())]) for at in parts)
        _write_cells([*_AXES[: cells.shape[1]], *values], blocks, thing.placement, path)
    else:
        units, ticks = np.arange(thing.positions.shape[1]), enumerate(thing.positions)
        sizes = {"size": thing.sizes} if (thing.sizes > 1).any() else {}
        blocks = ((at, [np.full_like(units, t), units, *at.T, *sizes.values()]) for t, at in ticks)
        axes = _AXES[: thing.positions.shape[2]]
        _write_cells(["tick", "unit", *axes, *sizes], blocks, thing.placement, path)


def _write_cells(
    names: list[str], blocks: Iterable[tuple[Any, Any]], placement: Placement | None, path: Path
) -> None:
    """Each block is some cells and their columns. Their places in the world are added."""
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow([*names, *(("world_x", "world_y") if placement else ())])
        for cells, columns in blocks:
            points = list(placement.to_world(cells).round(_DECIMALS).T) if placement else []
            table.writerows(zip(*(each.tolist() for each in (*columns, *points)), strict=True))
