"""Routes as CSV and JSON."""

import csv
import json
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from ..field import Field
from ..route import Route


def as_dict(route: Route) -> dict[str, Any]:
    result = {
        "status": route.status.name,
        "cost": route.cost if len(route.array) else None,  # JSON has no infinity
        "steps": route.steps,
        "cells": route.cells,
        "expanded": route.expanded,
        "algorithm": route.algorithm,
    }
    return result | {"points": route.points} if route.placement else result


def write_json(route: Route, path: Path) -> None:
    path.write_text(json.dumps(as_dict(route)) + "\n", "utf-8")


def write_costs(field: Field, file: Path | TextIO) -> None:
    np.savetxt(file, field.costs, "%.15g", ",")


def write_csv(route: Route, path: Path) -> None:
    """A row for each cell, with the cost so far."""
    columns: dict[str, list[Any]] = dict(zip("xy", route.array.T.tolist(), strict=True))
    columns["cost"] = route.running_costs
    if route.placement:
        points = route.placement.to_world(route.array).round(9)
        columns["world_x"], columns["world_y"] = points.T.tolist()
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
