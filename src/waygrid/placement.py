"""Where a grid lies in the world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import Cell


@dataclass(frozen=True)
class Placement:
    transform: tuple[float, ...]

    def to_world(self, cells: NDArray[np.int32]) -> NDArray[np.float64]:
        matrix = np.reshape(self.transform, (2, 3))
        points: NDArray[np.float64] = (cells + 0.5) @ matrix[:, :2].T + matrix[:, 2]
        return points

    def to_cell(self, point: Any) -> Cell:
        matrix = np.reshape(self.transform, (2, 3))
        x, y = np.floor(np.linalg.solve(matrix[:, :2], point - matrix[:, 2]))
        return int(x), int(y)

    def ground_lengths(
        self, steps: list[tuple[int, int]], height: int
    ) -> NDArray[np.float64] | None:
        return None
