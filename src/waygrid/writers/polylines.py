"""Writes a route at any angle as a table or as JSON, with the columns of a route's."""

from pathlib import Path
from typing import Any

from ..polyline import Polyline
from . import tables

_DECIMALS = 9


def write_json(line: Polyline, path: Path) -> None:
    path.write_text("".join(tables.json_parts(as_dict(line))), "utf-8")


def as_dict(line: Polyline) -> dict[str, Any]:
    """The members of a line's JSON, which has no infinity for a line that was not found."""
    return {
        "status": line.status.name,
        "cost": line.cost if line else None,
        "length": line.length if line else None,
        "points": line.points,
    }


def write_csv(line: Polyline, path: Path) -> None:
    """A row for each point: where it is in cells, the cost so far, and where it is in the world."""
    x, y = line.array.round(_DECIMALS).T.tolist()
    columns = {"x": x, "y": y, "cost": line.running_costs}
    if line.placement:
        for axis, name in enumerate(("world_x", "world_y")):
            columns[name] = [round(point[axis], _DECIMALS) for point in line.points]
    tables.write_columns(columns, path)
