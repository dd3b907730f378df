"""The loop that joins a world and a navigator."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Unpack, runtime_checkable

from ..algorithms import Algorithm
from ..cells import Cell
from ..errors import WaygridError, quote
from ..goals import Goal
from ..options import RouteOptions
from ..scalars import count
from .navigator import JourneyStatus, Navigator
from .recorder import Recorder
from .snapshot import Snapshot


@runtime_checkable
class World(Protocol):
    """A game or a robot, as `navigate` sees it."""

    def observe(self) -> Snapshot:
        """Called once a tick, also while the walker waits."""

    def step(self, cell: Cell, /) -> object:
        """Try to move the walker to this cell. The next snapshot tells how it went."""


@dataclass(frozen=True)
class Journey:
    """It is true only if the walker arrived. `cells` are those that it was seen in."""

    status: JourneyStatus
    cells: list[Cell]
    cost: float
    replans: int
    ticks: int

    @property
    def steps(self) -> int:
        return len(self.cells) - 1

    def __bool__(self) -> bool:
        return self.status is JourneyStatus.ARRIVED

    def __repr__(self) -> str:
        return f"<Journey {self.status.name}, {self.steps} steps, cost {self.cost:g}>"


def navigate(
    world: World,
    goal: Goal,
    *,
    wait: int = 0,
    max_steps: int | None = None,
    patience: int = 10,
    record: str | os.PathLike[str] | None = None,
    on_tick: Callable[[Snapshot, Navigator], object] | None = None,
    unknown_cost: float = 1,
    algorithm: Algorithm = "auto",
    **options: Unpack[RouteOptions],
) -> Journey:
    """Observe, decide and step until the walker arrives or has to give up.

    It waits up to `wait` ticks in a row for a way to open. It stops after `max_steps` steps,
    by default 20 for each cell, or once `patience` steps in a row have had no effect.
    `record` is a folder in which to save the grid behind each plan. `on_tick` is called after
    each decision.
    """
    if not isinstance(world, World):
        raise WaygridError(f"a world needs observe() and step(cell), and {quote(world)} lacks one")
    wait, patience = count(wait, "wait"), count(patience, "patience", least=1)
    limit = None if max_steps is None else count(max_steps, "max_steps")
    navigator = Navigator(goal, unknown_cost=unknown_cost, algorithm=algorithm, **options)
    recorder = None if record is None else Recorder(record)
    cells: list[Cell] = []
    step: Cell | None = None
    ticks = steps = waited = futile = 0
    may_look_again = wait > 0
    while True:
        snapshot, stepped = world.observe(), step is not None
        step, ticks = navigator.next_step(snapshot), ticks + 1
        futile = futile + stepped if cells[-1:] == [snapshot.position] else 0
        if cells[-1:] != [snapshot.position]:
            cells.append(snapshot.position)
        if recorder:
            recorder.note(navigator)
        if on_tick:
            on_tick(snapshot, navigator)

        status, waited = navigator.status, waited + 1 if step is None else 0
        if status is JourneyStatus.ARRIVED or waited > wait:
            break
        if step is None:
            if waited == wait and may_look_again:  # the way may have opened out of sight
                navigator.look_again()
                may_look_again = False
        elif futile >= patience:
            status = JourneyStatus.STUCK
            break
        elif steps >= (20 * snapshot.grid.width * snapshot.grid.height if limit is None else limit):
            status = JourneyStatus.LIMIT
            break
        else:
            world.step(step)
            steps += 1
    return Journey(status, cells, navigator.cost, navigator.replans, ticks)
