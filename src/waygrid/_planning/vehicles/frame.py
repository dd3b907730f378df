"""The plane on which the core drives a vehicle, and the way between it and the world.

It has the lattice's axes, stretched so that a circle on the ground is a circle. Its unit is a
cell's shorter side. Where the world's y axis runs against the rows, it is the world's mirror image.
"""

import cmath
import math
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry.free_space import TOUCHING
from ..._core.map.terrain import Terrain
from ..._core.vehicle.vehicle import Vehicle, divide
from ..._map.context import Context
from ...errors import WaygridError
from ...placement import Point
from ...route import Status
from ...trajectory import Trajectory, wrapped
from ..any_angle.body import POINT, POINT_HALF, Body
from ..any_angle.frame import Frame
from .model import Model

Pose = tuple[float, ...]  # x, y and yaw; a goal may have no yaw
Path = NDArray[np.float64]  # see _core/vehicle/segments.pxd

# In cells. Outside these, rounding would spoil an arc. A smaller radius is raised to the least.
_LEAST_RADIUS, _MOST_RADIUS = 1e-3, 1e5
_ANGLE_BETWEEN_POINTS = math.radians(2)


class VehicleFrame:
    """Converts poses and paths between the world and the plane, and has the body's sizes there.

    Attributes:
        cell_size: A cell's width and height.
        diagonal: The map's.
        is_point: Whether the vehicle has no body.
        inner_disc: The largest disc about the pose that lies within the body, on the lattice.
        inner_radius: Its radius.
        half_width: How far the body reaches to the side.
    """

    def __init__(self, frame: Frame, model: Model) -> None:
        columns, rows = frame.in_cells(1, "a turning circle", "use route_any_angle")
        self._frame, self._model, self._per_length = frame, model, max(columns, rows)
        self.cell_size = self._per_length / columns, self._per_length / rows
        a, b, _, d, e, _ = frame.transform
        self._rotation, self._mirror = math.atan2(d, a), math.copysign(1, a * e - b * d)
        across = cmath.rect(1, self._rotation)
        self._axes = across / columns, self._mirror * 1j * across / rows

        if model.turning_radius > (most := _MOST_RADIUS / self._per_length):
            raise WaygridError(
                f"on this map, turning_radius is at most {most:g}, not {model.turning_radius:g}"
            )
        self.is_point = not len(model.corners) and model.radius * self._per_length <= POINT_HALF
        inner = model.radius + max(model.depth, 0)
        self.inner_radius = inner * self._per_length
        widest = model.radius + np.abs(model.corners.imag).max(initial=0)
        self.half_width: float = widest * self._per_length
        half = inner * columns, inner * rows
        self.inner_disc = Body(half, True) if min(half) > POINT_HALF else POINT
        self.diagonal = math.hypot(*np.multiply(frame.size, self.cell_size))

    def pose(self, place: Point, yaw: Pose) -> Pose:
        """From a place on the lattice, and the world's yaw if there is one."""
        turned = (self._mirror * math.remainder(angle - self._rotation, math.tau) for angle in yaw)
        return place[0] * self.cell_size[0], place[1] * self.cell_size[1], *turned

    def vehicle_on(self, terrain: Terrain) -> Vehicle:
        """A polygon is made a hair smaller, and the radius makes up half of that, so that the body
        may touch a wall. The pose pays for the ground, so it counts as part of the body."""
        model, scale, elevation = self._model, self._per_length, terrain.elevation
        corners = model.shrunk(2 * TOUCHING / scale) * scale
        corners = corners if self._mirror > 0 else corners.conj()
        edges = np.column_stack([corners, np.roll(corners, -1)]).view(np.float64)
        radius = model.radius * scale + TOUCHING
        if not len(corners):
            radius = max(radius - 2 * TOUCHING, POINT_HALF / 2)
        if not len(corners) or model.depth * scale < -TOUCHING:
            edges = np.vstack([edges, np.zeros(4)])
        return Vehicle(
            terrain,
            self.cell_size,
            np.ascontiguousarray(np.sqrt(self._frame.metric[:, ::2]) / self.cell_size),
            1 if elevation is None else elevation.least_factor,
            edges,
            radius,
            # A row with larger cells stretches an arc, and so tightens a part of it.
            max(model.turning_radius * scale * (1 + self._frame.variation), _LEAST_RADIUS),
            model.reverse_cost,
        )

    def trajectory(
        self,
        vehicle: Vehicle,
        origin: Pose,
        path: Path,
        ends: tuple[Pose, Pose],
        context: Context,
        version: int,
    ) -> Trajectory:
        """Bring a path from `origin` back to the world. `ends` are the caller's start and goal."""
        pieces, later_poses = divide(path, _ANGLE_BETWEEN_POINTS)
        poses = np.vstack([origin, later_poses])
        lengths, costs = vehicle.measure(pieces).T
        if not self._frame.on_ground:
            lengths = np.abs(pieces[:, 4]) / self._per_length
        start, goal = ends
        lattice = list(map(tuple, (poses[:, :2] / self.cell_size).tolist()))
        points = self._frame.to_world(lattice)
        yaws = wrapped(self._rotation + self._mirror * poses[:, 2]).tolist()
        points[-1] = goal[0], goal[1]
        if len(goal) == 3:
            yaws[-1] = goal[2]
        points[0], yaws[0] = (start[0], start[1]), start[2]
        lengths, costs = ([0.0, *accumulate(each.tolist())] for each in (lengths, costs))
        directions = np.sign(pieces[:, 4]).astype(int).tolist()
        driving = yaws, directions, self._model.outline().tolist(), self._axes
        return Trajectory(Status.FOUND, context, version, points, lattice, lengths, costs, *driving)
