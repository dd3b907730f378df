"""`plan_crowd`: checks the question, finds a first plan, and has it improved."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Never

import numpy as np
from numpy.typing import NDArray

from .._grid_access import SomeGrid, as_it_is_now
from .._inputs.cells import CellLike, cells_in
from .._inputs.options import checked_options
from .._inputs.scalars import amount, finite_amount
from .._support.progress import Report, reporting
from ..route import Status
from . import assigning, first_plan
from .improving import improved
from .inputs import Cells, as_grid, terrain_of
from .plan import CrowdPlan
from .problem import Problem, read_problem
from .steering import OutOfTimeError, lower_bound, steering_for

_PARTS = 1000  # into which progress is divided


def plan_crowd(
    grid: SomeGrid,
    starts: Iterable[CellLike],
    goals: Iterable[CellLike],
    *,
    sizes: int | Iterable[int] | None = None,
    assign: bool = False,
    following: bool = True,
    improve: float = 0,
    time_limit: float = 60,
    seed: int = 0,
    progress: bool | Callable[[int, int], object] = False,
    **options: Never,
) -> CrowdPlan[SomeGrid]:
    """Plan how many units can all reach their goals without a collision.

    In a tick each unit takes one legal step or waits. No two share a cell, swap cells or cross
    diagonally. Costs steer the units, but a step takes one tick whatever it costs. Given time,
    a plan is found whenever there is one. It is not, in general, the shortest.

    Args:
        grid: The map, with any movement rule. On a `Grid3D`, each cell is `(x, y, z)`.
        starts: Each unit's cell. No two units may overlap, and none be on a wall.
        goals: Each unit's goal, likewise.
        sizes: The side of a square unit in cells, for all or for each. Its position is its top left
            cell. On a grid from `for_size`, no unit is smaller than that grid's size. A
            flyer's or a walker's is 1.
        assign: Whether any unit may take any goal at which it fits. There may then be more goals
            than units, and the plan's `assignment` says which each takes.
        following: Whether a unit may enter a cell in the tick in which another leaves it.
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
    improve, deadline = finite_amount(improve, "improve"), began + amount(time_limit, "time_limit")
    problem = read_problem(grid, starts, goals, sizes, assign, following, seed)

    with reporting(progress, "Planning") as report:
        try:
            status, cells, bound = _solve(problem, improve, deadline, report)
        except OutOfTimeError:
            status, cells, bound = Status.LIMIT, problem.no_plan, 0
        report(_PARTS, _PARTS)
    positions = cells_in(grid, cells.ravel())
    return CrowdPlan(
        status,
        positions.reshape(*cells.shape, positions.shape[1]),
        bound if status is Status.FOUND else 0,
        assignment=_assignment(problem, cells),
        sizes=problem.sizes,
        _following=problem.following,
        _geometry=problem.geometry,
        _context=grid._context,
        _version=terrain_of(grid).version,
    )


def _solve(
    problem: Problem, improve: float, deadline: float, report: Report
) -> tuple[Status, Cells, int]:
    """Return the status, the `[tick, unit]` cells and the lower bound."""
    units, first_parts = len(problem.starts), _PARTS // 10 if improve else _PARTS
    if not units or np.array_equal(problem.starts, problem.goals):
        return Status.FOUND, problem.starts[None], 0
    most_done = 0

    def report_units(done: int) -> None:
        nonlocal most_done  # as one search may follow another
        most_done = max(most_done, done)
        report(first_parts * most_done // units, _PARTS)

    steering = None
    if problem.assign:
        status, cells, bound = assigning.search(problem, deadline, report_units)
    elif steering := steering_for(problem, deadline):
        bound = lower_bound(problem, steering, deadline)
        status, cells = first_plan.search(
            problem, steering.distances, steering.weights, deadline, report_units
        )
    else:
        return Status.UNREACHABLE, problem.no_plan, 0
    if status is not Status.FOUND or not improve:
        return status, cells, bound

    began, problem = time.monotonic(), problem._replace(goals=cells[-1])

    def report_time() -> None:
        share = min((time.monotonic() - began) / improve, 1)
        report(first_parts + int(share * (_PARTS - first_parts)), _PARTS)

    with suppress(OutOfTimeError):
        if steering := steering or steering_for(problem, began + improve):
            seconds = began + improve - time.monotonic()
            cells = improved(problem, steering, cells, seconds, report_time)
    return status, cells, bound


def _assignment(problem: Problem, plan: Cells) -> NDArray[np.int32]:
    if not problem.assign:
        return np.arange(len(problem.starts), dtype=np.int32)
    order = np.argsort(problem.goals).astype(np.int32)
    return order[np.searchsorted(problem.goals, plan[-1:].ravel(), sorter=order)]
