"""`Trajectory`, a vehicle's route: arcs and straight lines, forwards and in reverse."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._map.context import Context
from .polyline import Polyline
from .route import Status

if TYPE_CHECKING:
    from .placement import Point


class Trajectory(Polyline):
    """The answer of `Grid.route_vehicle`. It is true only if its status is `FOUND`.

    It has all that a `Polyline` has. Its `points` are the ends of its straight lines, and a point
    for every 2 degrees of its arcs. `length`, `cost`, `at` and `poses` follow the arcs themselves.
    Reversing counts once in `length`, and `reverse_cost` times in `cost`.

    Example:
        >>> import waygrid as wg
        >>> lane = wg.Grid.from_text(".......")
        >>> back = lane.route_vehicle((4, 0, 0), (1, 0, 0), turning_radius=2, footprint=(2, 1))
        >>> back.length, back.cost
        (3.0, 6.0)
        >>> back.poses(2).tolist()
        [[4.0, 0.0, 0.0, -1.0], [2.0, 0.0, 0.0, -1.0], [1.0, 0.0, 0.0, -1.0]]
    """

    __slots__ = ("_axes", "_directions", "_outline", "_yaws")

    def __init__(
        self,
        status: Status,
        context: Context,
        version: int,
        points: Sequence[Point] = (),
        lattice: Sequence[Point] = (),
        lengths: Sequence[float] = (),
        costs: Sequence[float] = (),
        yaws: Sequence[float] = (),
        directions: Sequence[int] = (),
        outline: Sequence[complex] = (),
        axes: tuple[complex, complex] = (1, 1j),
    ) -> None:
        # This is how a pickle makes a trajectory, so its arguments are a stored format.
        super().__init__(status, context, version, points, lattice, lengths, costs)
        self._yaws = tuple(yaws)  # at each point
        self._directions = tuple(directions)  # from each point to the next
        self._outline = tuple(outline)  # of the body, in its own frame, for pictures
        self._axes = axes  # a step of one column, and of one row, on the ground

    def poses(self, spacing: float) -> NDArray[np.float64]:
        """Sample the trajectory at even distances, for a vehicle to follow.

        Args:
            spacing: The distance between poses, in the units of `length`. There is a pose at each
                change of direction and at the goal, so the gap before those may be shorter.

        Returns:
            An n x 4 array of x, y, yaw and direction, with no rows if there is no route. Yaw is
            where the vehicle faces, from -pi to pi, but the two ends are just as they were given.
            The direction is 1 forwards and -1 in reverse. It is that in which the vehicle leaves
            the pose or, in the last row, arrives.
        """
        changes = np.flatnonzero(np.diff(self._directions)) + 1
        distances = self._distances(spacing, np.take(self._lengths, changes).tolist())
        if len(self._points) < 2:
            still = zip(self._points, self._yaws, strict=True)
            return np.reshape([(*point, yaw, 1) for point, yaw in still], (-1, 4))
        poses = self._poses_at(distances)
        for end in (0, -1):
            poses[end, :3] = *self._points[end], self._yaws[end]
        return poses

    def __reduce__(self) -> tuple[object, ...]:
        line = self._points, self._lattice, self._lengths, self._costs
        driving = self._yaws, self._directions, self._outline, self._axes
        return Trajectory, (self._status, self._context, 0, *line, *driving)

    def _point_between(self, after: int, distance: float) -> Point:
        x, y = self._poses_at(np.array([distance]))[0, :2].tolist()
        return x, y

    def _poses_at(self, distances: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each arc is known by its chord and by the angle that it turns. The chord to a point on it
        is the whole one, shortened and turned back."""
        lengths, yaws = np.array(self._lengths), np.array(self._yaws)
        points = np.array(self._lattice) @ self._axes  # on the ground, where arcs are circular
        i = np.searchsorted(lengths[:-1], distances, "right") - 1
        share = (distances - lengths[i]) / np.diff(lengths)[i]
        angle = wrapped(np.diff(yaws))[i]
        scale = share * np.sinc(share * angle / (2 * np.pi)) / np.sinc(angle / (2 * np.pi))
        at = points[i] + np.diff(points)[i] * scale * np.exp(0.5j * (share - 1) * angle)
        places, placement = self._in_cells(at), self.placement
        places = places - 0.5 if placement is None else placement.from_lattice(*places.T)
        facing = wrapped(yaws[i] + share * angle)
        return np.column_stack([places, facing, np.take(self._directions, i)])

    def _in_cells(self, offsets: NDArray[np.complex128]) -> NDArray[np.float64]:
        """Offsets on the ground, as columns and rows along a new last axis."""
        return np.stack([(offsets / axis).real for axis in self._axes], axis=-1)

    def _answer(self) -> tuple[object, ...]:
        return *super()._answer(), self._yaws


def cell_length(trajectory: Trajectory) -> float:
    """The shorter side of a cell of its map, in the units of its length."""
    return min(map(abs, trajectory._axes))


def reversed_parts(trajectory: Trajectory) -> list[NDArray[np.float64]]:
    """The runs of its `array` that are driven in reverse."""
    ends = np.flatnonzero(np.diff([1, *trajectory._directions, 1])).reshape(-1, 2)
    points = trajectory.array
    return [points[first : last + 1] for first, last in ends]


def bodies_along(trajectory: Trajectory, most: int) -> NDArray[np.float64]:
    """The body's outline in cells, at both ends, at each change of direction, and at up to so many
    poses between. Each begins with the pose and a point straight ahead, to show where it faces."""
    if not (trajectory._outline and trajectory):
        return np.empty((0, 0, 2))
    outline, placement = np.array(trajectory._outline), trajectory.placement
    spacing = max(1.1 * np.ptp(outline.real), trajectory.length / most)
    poses = trajectory.poses(spacing)
    shape = np.array([0, outline.real.max(), *outline, outline[0]])
    offsets = trajectory._in_cells(np.exp(1j * poses[:, 2:3]) * shape)
    places = poses[:, :2] if placement is None else placement.to_lattice(poses[:, :2]) - 0.5
    bodies: NDArray[np.float64] = places[:, np.newaxis] + offsets
    return bodies


def wrapped(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same angles, from -pi to pi. One that is in that range already keeps all its digits."""
    return angles - 2 * np.pi * np.rint(angles / (2 * np.pi))
