"""A robot that crosses a building while its costmap changes.

    python examples/costmap_robot.py [robot.gif]

`Building` stands in for ROS: it publishes an occupancy grid and then patches of it, and moves the
robot. A cart blocks the near door as the robot approaches, so it turns round and takes the far one.
In a ROS node, `Robot.on_costmap` is the callback for both of the costmap's topics.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import waygrid as wg

RESOLUTION, ORIGIN = 0.05, (-1.0, -1.0)  # metres
RADIUS = 0.18
START, GOAL = (-0.4, -0.4), (3.4, -0.4)
FREE, OCCUPIED, UNKNOWN = 0, 100, -1

Message = dict[str, Any]  # ROS's own message objects do as well


class Building:
    """Two rooms, 5 m by 3 m in all, with two doors between them."""

    def __init__(self, cart_arrives: int = 20) -> None:
        self.position, self.ticks, self.cart_arrives = START, 0, cart_arrives
        self.occupancy = np.full((60, 100), OCCUPIED, np.int8)  # row 0 is at the origin
        self.occupancy[1:-1, 1:49] = self.occupancy[1:-1, 51:-1] = FREE
        self.occupancy[6:20, 49:51] = self.occupancy[40:54, 49:51] = FREE
        self.occupancy[42:-1, 82:-1] = UNKNOWN

    def whole_map(self) -> Message:
        """Return a nav_msgs/OccupancyGrid."""
        height, width = self.occupancy.shape
        origin = {"position": {"x": ORIGIN[0], "y": ORIGIN[1]}, "orientation": {"w": 1}}
        info = {"resolution": RESOLUTION, "width": width, "height": height, "origin": origin}
        return {"info": info, "data": self.occupancy.ravel()}

    def tick(self) -> list[Message]:
        """Return a map_msgs/OccupancyGridUpdate for each part of the map that has changed."""
        self.ticks += 1
        if self.ticks != self.cart_arrives:
            return []
        cart = self.occupancy[8:18, 45:55]
        cart[:] = OCCUPIED
        return [{"x": 45, "y": 8, "width": 10, "height": 10, "data": cart.ravel()}]


class Robot:
    """A `wg.World`: it shows the navigator the latest costmap, and carries out its steps."""

    def __init__(self, building: Building) -> None:
        self.building = building
        self.map = wg.Grid.from_occupancy(building.whole_map())
        self.grid = self.map.inflated(
            RADIUS, margin=0.35, falloff="exponential", decay=10, units="world", live=True
        )

    def on_costmap(self, message: Message) -> None:
        self.map.update(message)  # only the part that differs is inflated again

    def observe(self) -> wg.Snapshot:
        for message in self.building.tick():
            self.on_costmap(message)
        return wg.Snapshot(self.grid, self.grid.to_cell(self.building.position))

    def step(self, cell: tuple[int, int]) -> None:
        self.building.position = self.grid.to_world(cell)


def drive(building: Building, on_tick: Callable[..., None] | None = None) -> wg.Journey:
    robot = Robot(building)
    # With `snap`, the robot backs away from an obstacle that has come nearer than its radius.
    return wg.navigate(robot, robot.grid.to_cell(GOAL), snap=6, on_tick=on_tick)


if __name__ == "__main__":
    film = wg.Film()
    print(drive(Building(), film))
    if len(sys.argv) > 1:
        wg.export(film, sys.argv[1])
