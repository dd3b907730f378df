"""The tree of a field that counts rounds."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Result
from .._inputs.cell_sets import members
from .query import read_rounds
from .tree import AnyTree, Tree


class RoundTree(Tree):
    """Its costs are rounds. It may outlive its map, so it keeps what its routes need of that.

    Pickles of fields hold it, so its name and its attributes are a stored format.
    """

    options: dict[str, Any]  # the field's
    step_costs: NDArray[np.float64]  # between each slot and its parent
    ends_round: NDArray[np.bool_]  # by slot

    @classmethod
    def of(cls, terrain: Terrain, query: Query, labelled: AnyTree, options: dict[str, Any]) -> Self:
        """Read the tree that `grow_tree` gives, whose costs are labels."""
        assert isinstance(labelled, Tree)
        tree, cells = cls(*labelled), labelled.nodes
        assert cells is not None
        assert query.rounds is not None
        tree.options, tree.step_costs = options, np.empty(len(cells))
        tree.ends_round = np.isin(cells, members(query.overlay and query.overlay.dead_ends))
        parents = cells[tree.parents]
        query.rounds.read_tree(terrain, query, cells, parents, tree.costs, tree.step_costs)
        return tree

    def priced(self, path: Result, width: int, to_root: bool) -> tuple[Result, list[int]]:
        """Return a `path` with its true costs, and the ends of all its rounds but the last."""
        x, y = np.frombuffer(path.path, np.int32).reshape(-1, 2).T
        slots = self.slots(y.astype(np.int64) * width + x)
        costs = self.step_costs[slots[:-1] if to_root else slots[1:]]
        stops = self.ends_round[slots].view(np.uint8)
        stops[0] = False  # a walker may begin on such a cell
        rule = read_rounds(dict(self.options))
        assert rule is not None
        with np.errstate(over="ignore"):  # making the route reports an overflow
            running_costs = np.append(0.0, costs.cumsum()).tobytes()
        work = path.ending, path.algorithm, path.expanded, path.version
        return Result(*work, path.path, running_costs), rule.count_steps(costs, stops)
