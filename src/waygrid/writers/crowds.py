"""Writes a crowd's plan as JSON or as a table."""

import csv
import json
from pathlib import Path

import numpy as np

from ..crowd import CrowdPlan


def write_json(plan: CrowdPlan, path: Path) -> None:
    """`positions` is written a tick at a time, since as Python lists it could take gigabytes."""
    figures = {name: getattr(plan, name) for name in ("makespan", "sum_of_costs", "lower_bound")}
    opening = json.dumps({"status": plan.status.name, **figures}).removesuffix("}")
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{opening}, "positions": [')
        for tick, cells in enumerate(plan.positions):
            file.write(
                f"{',' if tick else ''}\n{json.dumps(cells.tolist(), separators=(',', ':'))}"
            )
        file.write("]}\n")


def write_csv(plan: CrowdPlan, path: Path) -> None:
    """A row for each unit at each tick."""
    placement, units = plan.placement, np.arange(plan.positions.shape[1]).tolist()
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["tick", "unit", "x", "y", *(("world_x", "world_y") if placement else ())])
        for tick, cells in enumerate(plan.positions):
            points = placement.to_world(cells).round(9).T.tolist() if placement else []
            table.writerows(
                zip([tick] * len(units), units, *cells.T.tolist(), *points, strict=True)
            )
