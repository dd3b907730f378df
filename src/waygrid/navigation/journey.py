"""`navigate`, the loop that joins a world and a navigator: observe, decide, step."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Unpack, runtime_checkable

from .._grid_access import GridT
from .._inputs.cell_sets import Goal
from .._inputs.cells import AnyCell, CellT, shape_of
from .._inputs.options import Algorithm, RouteOptions
from .._inputs.scalars import count
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from .navigator import JourneyStatus, Navigator
from .recorder import Recorder
from .snapshot import Snapshot

# By default a walker may take this many steps for each cell of the map, on each leg.
_STEPS_PER_CELL = 20


@runtime_checkable
class World(Protocol[GridT]):
    """A game or a robot, as `navigate` sees it. Any object with these two methods will do."""

    def observe(self) -> Snapshot[GridT]:
        """Report the state of the world. It is called once a tick, also while the walker waits."""

    def step(self, cell: AnyCell, /) -> object:
        """Try to move the walker. The step may fail: the next snapshot tells how it went.

        Args:
            cell: The cell to move to.
        """


@dataclass(frozen=True)
class Journey(Generic[CellT]):
    """What `navigate` returns. It is true only if the walker arrived.

    Attributes:
        status: How the journey ended.
        cells: The cells that the walker was seen in, in order, from its start.
        cost: The total cost of its steps.
        replans: How many plans followed the first.
        ticks: How many times the world was observed.
    """

    status: JourneyStatus
    cells: list[CellT]
    cost: float
    replans: int
    ticks: int

    @property
    def steps(self) -> int:
        """How many times the walker changed cell."""
        return len(self.cells) - 1

    def __bool__(self) -> bool:
        return self.status is JourneyStatus.ARRIVED

    def __repr__(self) -> str:
        return f"<Journey {self.status.name}, {self.steps} steps, cost {self.cost:g}>"


def navigate(
    world: World[BaseGrid[CellT]],
    goal: Goal,
    *,
    wait: int = 0,
    max_steps: int | None = None,
    patience: int = 10,
    record: str | os.PathLike[str] | None = None,
    on_tick: Callable[[Snapshot[Any], Navigator[Any]], object] | None = None,
    unknown_cost: float = 1,
    recheck_walls: bool = True,
    algorithm: Algorithm = "auto",
    **options: Unpack[RouteOptions],
) -> Journey[CellT]:
    """Observe, decide and step until the walker arrives or has to give up.

    Args:
        world: The game or robot: an object with `observe()` and `step(cell)`.
        goal: A cell, several cells, a boolean `[y, x]` mask or a function `(x, y) -> bool`.
        wait: How many ticks in a row to wait for a way to open.
        max_steps: End with `LIMIT` after this many steps. The default is 20 for each cell of the
            map, and as many again for each stop.
        patience: End with `STUCK` once this many steps in a row have had no effect.
        record: A folder in which to save the grid and the question behind each plan.
        on_tick: A function to call with the snapshot and the navigator after each decision.
        unknown_cost: As for `Navigator`.
        recheck_walls: As for `Navigator`.
        algorithm: The algorithm for each plan, as for `Grid.route`.
        **options: The options of `Grid.route`.

    Returns:
        The journey, which is true only if the walker arrived.

    Example:
        >>> import waygrid as wg
        >>> grid = wg.Grid.from_text("S#G\\n...")
        >>> wg.navigate(wg.SimulatedWorld(grid, sight=1), grid.goal)
        <Journey ARRIVED, 4 steps, cost 4>
    """
    if not isinstance(world, World):
        raise WaygridError(f"a world needs observe() and step(cell), and {quote(world)} lacks one")
    if on_tick is not None and not callable(on_tick):
        raise WaygridError(f"on_tick must be a function, not {quote(on_tick)}")
    wait, patience = count(wait, "wait"), count(patience, "patience", least=1)
    limit = None if max_steps is None else count(max_steps, "max_steps")
    navigator: Navigator[BaseGrid[CellT]] = Navigator(
        goal, unknown_cost=unknown_cost, recheck_walls=recheck_walls, algorithm=algorithm, **options
    )
    legs = 1 + len(navigator._options.get("via", ()))
    recorder = None if record is None else Recorder(record)
    cells: list[CellT] = []
    step: CellT | None = None
    ticks = steps = waited = futile = 0
    may_look_again = wait > 0 and recheck_walls
    while True:
        snapshot, stepped = world.observe(), step is not None
        step, ticks = navigator.next_step(snapshot), ticks + 1
        if cells and cells[-1] == snapshot.position:
            futile += stepped
        else:
            futile = 0
            cells.append(snapshot.position)
        if recorder:
            recorder.note(navigator)
        if on_tick:
            on_tick(snapshot, navigator)

        status = navigator.status
        waited = waited + 1 if step is None else 0
        usual_limit = _STEPS_PER_CELL * math.prod(shape_of(snapshot.grid)) * legs
        if status is JourneyStatus.ARRIVED or waited > wait:
            break
        if step is None:
            if waited == wait and may_look_again:  # the way may have opened out of sight
                navigator.look_again()
                may_look_again = False
        elif futile >= patience:
            status = JourneyStatus.STUCK
            break
        elif steps >= (usual_limit if limit is None else limit):
            status = JourneyStatus.LIMIT
            break
        else:
            world.step(step)
            steps += 1
    return Journey(status, cells, navigator.cost, navigator.replans, ticks)
