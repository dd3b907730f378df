"""`plan_crowd`: checks the question, finds a first plan, and has it improved."""

import time
from collections.abc import Callable, Iterable
from typing import Never

import numpy as np

from .._grid_access import as_it_is_now
from .._inputs.cells import CellLike, cell_at, index_of, pairs_of, refuse_dict
from .._inputs.costs import WALL
from .._inputs.options import checked_options
from .._inputs.scalars import amount, finite_amount, is_many
from .._support.progress import Report, reporting
from ..errors import WaygridError, quote
from ..grid import Grid
from ..route import Status
from . import first_plan
from .footprints import Geometry
from .improving import improved
from .inputs import Cells, as_grid, as_seed, terrain_of
from .plan import CrowdPlan
from .steering import OutOfTimeError, Problem, lower_bound, steering_for

_PARTS = 1000  # into which progress is divided


def plan_crowd(
    grid: Grid,
    starts: Iterable[CellLike],
    goals: Iterable[CellLike],
    *,
    improve: float = 0,
    time_limit: float = 60,
    seed: int = 0,
    progress: bool | Callable[[int, int], object] = False,
    **options: Never,
) -> CrowdPlan:
    """Plan how many units can all reach their goals without a collision.

    In a tick each unit takes one legal step or waits. No two share a cell, swap cells or cross
    diagonally. Costs steer the units, but a step takes one tick whatever it costs. Given time,
    a plan is found whenever there is one. It is not, in general, the shortest.

    Args:
        grid: The map, with any movement rule.
        starts: Each unit's cell. No two may be the same, and none a wall.
        goals: Each unit's goal, likewise.
        improve: Seconds to spend on a better plan, once there is one.
        time_limit: Seconds in which to find the first plan.
        seed: The same seed gives the same plan, unless the clock cuts the work short, as it
            usually does with `improve`.
        progress: True for a bar on standard error, or a function of how much is done and the total.
        **options: Those of `Grid.route` are refused: all the units go by the grid itself.

    Returns:
        The plan, which is false if none was found. Its `status` then says why.

    Example:
        >>> import waygrid as wg
        >>> corridor = wg.Grid.from_text(".....\\n##.##")
        >>> plan = wg.plan_crowd(corridor, [(0, 0), (4, 0)], [(4, 0), (0, 0)])
        >>> plan.status, plan.positions[-1].tolist()
        (<Status.FOUND: 'FOUND'>, [[4, 0], [0, 0]])
    """
    checked_options(options, "plan_crowd")
    began, grid = time.monotonic(), as_it_is_now(as_grid(grid))
    terrain = terrain_of(grid)
    improve, deadline = finite_amount(improve, "improve"), began + amount(time_limit, "time_limit")
    problem = Problem(
        grid, terrain, _as_ends(grid, starts, "start"), _as_ends(grid, goals, "goal"), as_seed(seed)
    )
    units = len(problem.starts)
    if units != len(problem.goals):
        raise WaygridError(
            f"each unit needs a start and a goal, but there are {units} starts "
            f"and {len(problem.goals)} goals"
        )

    with reporting(progress, "Planning") as report:
        try:
            status, cells, bound = _solve(problem, improve, deadline, report)
        except OutOfTimeError:
            status, cells, bound = Status.LIMIT, np.empty((0, units), np.int32), 0
        report(_PARTS, _PARTS)
    positions = pairs_of(cells.ravel(), terrain.width).reshape(*cells.shape, 2)
    return CrowdPlan(
        status,
        positions,
        bound,
        assignment=np.arange(units, dtype=np.int32),
        sizes=np.ones(units, np.int32),
        _following=True,
        _geometry=Geometry(grid.moves, grid.width, grid.height),
        _context=grid._context,
        _version=terrain.version,
    )


def _solve(
    problem: Problem, improve: float, deadline: float, report: Report
) -> tuple[Status, Cells, int]:
    """Return the status, the `[tick, unit]` cells and the lower bound."""
    units = len(problem.starts)
    if np.array_equal(problem.starts, problem.goals):
        return Status.FOUND, problem.starts[None], 0
    steering = steering_for(problem, deadline)
    if steering is None:
        return Status.UNREACHABLE, np.empty((0, units), np.int32), 0
    bound = lower_bound(problem, steering, deadline)

    first_parts = _PARTS // 10 if improve else _PARTS
    status, cells = first_plan.search(
        problem,
        steering.distances,
        steering.weights,
        deadline,
        lambda lacam: report(first_parts * lacam.most_arrived // units, _PARTS),
    )
    if status is not Status.FOUND:
        return status, cells, 0
    if improve:
        began = time.monotonic()

        def report_time() -> None:
            share = min((time.monotonic() - began) / improve, 1)
            report(first_parts + int(share * (_PARTS - first_parts)), _PARTS)

        cells = improved(problem, steering, cells, improve, report_time)
    return status, cells, bound


def _as_ends(grid: Grid, cells: Iterable[CellLike], role: str) -> Cells:
    """Read the starts or the goals. An error names the unit, counting from 0."""
    refuse_dict(cells, role)
    listed = cells.tolist() if isinstance(cells, np.ndarray) else cells
    if isinstance(listed, (set, frozenset)) or not is_many(listed):
        raise WaygridError(
            f"the {role}s must be a list of (x, y) cells in the units' order, not {quote(cells)}"
        )
    terrain, width = terrain_of(grid), grid.width
    owners: dict[int, int] = {}
    for unit, cell in enumerate(listed):
        index = index_of(cell, terrain, f"{role} of unit {unit}")
        if terrain.cost_at(index) == WALL:
            raise WaygridError(f"the {role} of unit {unit}, {cell_at(index, width)}, is a wall")
        if owners.setdefault(index, unit) != unit:
            raise WaygridError(
                f"unit {owners[index]} and unit {unit} have the same {role}, "
                f"{cell_at(index, width)}: each needs its own"
            )
    return np.array(list(owners), np.int32)
