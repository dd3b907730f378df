"""An adapter for Farama's MiniGrid. The walker is not told where it is, or where the goal is.

    pip install minigrid
    python examples/minigrid_world.py [ENVIRONMENT] [SEED]

It uses only the actions, and the 7 x 7 view with its compass.
"""

import sys
from typing import Any

import gymnasium
import numpy as np
from minigrid.core.actions import Actions
from minigrid.core.constants import OBJECT_TO_IDX

import waygrid as wg

Cell = tuple[int, int]

FACINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]  # by the observation's "direction"
GROUND = [OBJECT_TO_IDX[name] for name in ("empty", "floor", "goal")]


class MiniGridWorld:
    """The walker starts in the middle of a map that is large enough for any start."""

    def __init__(self, env: Any, seed: int, reach: int = 32) -> None:
        self.env = env
        self.view = env.reset(seed=seed)[0]
        self.grid = wg.Grid.from_costs(np.ones((2 * reach + 1, 2 * reach + 1)))
        self.position = reach, reach
        self.goals: set[Cell] = set()
        self.reward, self.over = 0.0, False

    def observe(self) -> wg.Snapshot:
        # In the image the walker is at the bottom, in the middle, and looks up.
        image, (dx, dy) = self.view["image"][:, :, 0], FACINGS[self.view["direction"]]
        visible = []
        for column, row in np.argwhere(image != OBJECT_TO_IDX["unseen"]).tolist():
            ahead, right = len(image) - 1 - row, column - len(image) // 2
            cell = (
                self.position[0] + ahead * dx - right * dy,
                self.position[1] + ahead * dy + right * dx,
            )
            self.grid[cell] = 1 if image[column, row] in GROUND else wg.WALL
            visible.append(cell)
            if image[column, row] == OBJECT_TO_IDX["goal"]:
                self.goals.add(cell)
        return wg.Snapshot(self.grid, self.position, visible)

    def step(self, cell: Cell) -> None:
        """One action. A turn moves nothing, so the navigator looks before each step forward."""
        if self.over:
            return
        way = FACINGS.index((cell[0] - self.position[0], cell[1] - self.position[1]))
        turn = (way - self.view["direction"]) % 4
        action = [Actions.forward, Actions.right, Actions.right, Actions.left][turn]
        self.view, self.reward, ended, cut_short, _ = self.env.step(action)
        self.over = ended or cut_short
        if action == Actions.forward:
            self.position = cell

    def is_goal(self, x: int, y: int) -> bool:
        return (x, y) in self.goals


if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) > 1 else "MiniGrid-FourRooms-v0"
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    world = MiniGridWorld(gymnasium.make(name, max_steps=1000), seed)
    print(wg.navigate(world, world.is_goal), f"with a reward of {world.reward:.2f}")
