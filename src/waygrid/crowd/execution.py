"""`PlanExecution`, which carries out a plan under delays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import is_dict, pairs_of
from .._inputs.scalars import is_many, whole
from ..errors import WaygridError, quote
from .dependencies import Dependencies


class PlanExecution:
    """A plan that is being carried out, a tick at a time. `CrowdPlan.execute` makes one.

    Each unit goes along its planned path, and units visit each cell in the planned order. So they
    never collide or deadlock, whichever of them are delayed. It can be pickled.

    Example:
        >>> import waygrid as wg
        >>> plan = wg.plan_crowd(wg.Grid.from_text("..."), [(0, 0), (1, 0)], [(1, 0), (2, 0)])
        >>> run = plan.execute()
        >>> run.step(delayed=[1]).tolist(), run.done
        ([[0, 0], [1, 0]], False)
        >>> run.step().tolist(), run.done
        ([[1, 0], [2, 0]], True)
    """

    def __init__(self, graph: Dependencies, width: int) -> None:
        self._graph, self._width, self._visits = graph, width, graph.first

    @property
    def positions(self) -> NDArray[np.int32]:
        """The `(x, y)` of each unit, as a new n x 2 array."""
        return pairs_of(self._graph.cells[self._visits], self._width)

    @property
    def done(self) -> bool:
        """Whether every unit has come to the end of its path."""
        return np.array_equal(self._visits, self._graph.last)

    def step(
        self, delayed: int | Iterable[int] | NDArray[np.integer | np.bool_] = ()
    ) -> NDArray[np.int32]:
        """Move each unit whose turn it is by one step.

        A unit that follows a delayed one waits too, as do all the units of a ring that rotates.

        Args:
            delayed: The units that fail to move in this tick: their numbers, counting from 0, or a
                mask with True or False for each unit.

        Returns:
            The new `positions`.
        """
        self._visits = self._graph.advanced(self._visits, _as_mask(delayed, len(self._visits)))
        return self.positions

    def __repr__(self) -> str:
        steps_left = (self._graph.last - self._visits).sum()
        return f"<PlanExecution {len(self._visits)} units, {steps_left} steps to go>"


def _as_mask(delayed: object, units: int) -> NDArray[np.bool_]:
    listed = delayed.tolist() if isinstance(delayed, np.ndarray) else delayed
    values = list(listed) if is_many(listed) and not is_dict(listed) else [listed]
    if values and all(isinstance(value, (bool, np.bool_)) for value in values):
        if len(values) != units or isinstance(listed, (set, frozenset)):
            raise WaygridError(
                f"delayed as a mask must have True or False for each of the {units} units, "
                f"not {quote(delayed)}"
            )
        return np.array(values)
    numbers = [value if type(value) is int else whole(value) for value in values]
    for value, number in zip(values, numbers, strict=True):
        if number is None or not 0 <= number < units:
            raise WaygridError(
                f"delayed must list units by their numbers, from 0 and below {units}, "
                f"not {quote(value)}"
            )
    if len(numbers) == units > len(set(numbers)) and set(numbers) <= {0, 1}:
        raise WaygridError(
            f"delayed looks like a mask of 0 and 1, {quote(delayed)}: give True and False, "
            "or each unit's number once"
        )
    mask = np.zeros(units, np.bool_)
    mask[np.array(numbers, np.intp)] = True
    return mask
