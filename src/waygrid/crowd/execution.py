"""`PlanExecution`, which carries out a plan under delays."""

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import cells_in
from .dependencies import Dependencies
from .footprints import Geometry
from .inputs import Delayed, as_delayed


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

    def __init__(self, graph: Dependencies, geometry: Geometry) -> None:
        self._graph, self._geometry, self._visits = graph, geometry, graph.first

    @property
    def positions(self) -> NDArray[np.int32]:
        """The `(x, y)` of each unit, as a new n x 2 array. On a `Grid3D` it is n x 3."""
        return cells_in(self._geometry, self._graph.cells[self._visits])

    @property
    def done(self) -> bool:
        """Whether every unit has come to the end of its path."""
        return np.array_equal(self._visits, self._graph.last)

    def step(self, delayed: Delayed = ()) -> NDArray[np.int32]:
        """Move each unit whose turn it is by one step.

        A unit that follows a delayed one waits too, as do all the units of a ring that rotates.

        Args:
            delayed: The units that fail to move in this tick: their numbers, counting from 0, or a
                mask with True or False for each unit.

        Returns:
            The new `positions`.
        """
        is_delayed = np.zeros(len(self._visits), np.bool_)
        is_delayed[as_delayed(delayed, range(len(is_delayed)))] = True
        self._visits = self._graph.advanced(self._visits, is_delayed)
        return self.positions

    def __repr__(self) -> str:
        steps_left = (self._graph.last - self._visits).sum()
        return f"<PlanExecution {len(self._visits)} units, {steps_left} steps to go>"
