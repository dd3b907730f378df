"""Routes for vehicles, against OMPL's curves and planners, and against lines at any angle."""

import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import dijkstra3d
import numpy as np
from ompl import base, geometric, util

import waygrid as wg
from waygrid import generate
from waygrid._planning.any_angle.frame import Frame
from waygrid._planning.vehicles.frame import VehicleFrame
from waygrid._planning.vehicles.model import read_model

from . import suite
from .report import best_times, duration, row, table_head

Pose = tuple[float, float, float]

_TRIPS = 40
_SECONDS = 10  # that OMPL has for each trip
_CAR = [(-0.9, -0.9), (3.6, -0.9), (3.6, 0.9), (-0.9, 0.9)]  # 4.5 m long, about its rear axle
_SPACES = (7.5, 7, 6.5, 6, 5.5)  # metres between the parked cars


class Job(NamedTuple):
    name: str
    grid: wg.Grid
    footprint: Any
    turning_radius: float
    trips: list[tuple[Pose, Pose]]

    def drive(self, start: Pose, goal: Pose, **options: Any) -> wg.Trajectory:
        return self.grid.route_vehicle(
            start, goal, turning_radius=self.turning_radius, footprint=self.footprint, **options
        )


def open_ground() -> Iterator[str]:
    yield table_head("Open ground, 2,000 trips", "Greatest difference from OMPL's length")
    grid, random = wg.Grid.from_costs(np.ones((100, 100))), np.random.default_rng(0)
    trips = random.uniform((40, 40, -np.pi), (60, 60, np.pi), (2000, 2, 3)).tolist()
    for name, space, reverse in (
        ("Reeds-Shepp", base.ReedsSheppStateSpace(5), True),
        ("Dubins", base.DubinsStateSpace(5), False),
    ):
        differences = (
            grid.route_vehicle(a, b, turning_radius=5, reverse=reverse, reverse_cost=1).length
            - space.distance(_state(space, a), _state(space, b))
            for a, b in trips
        )
        yield row(name, f"{max(map(abs, differences)):.0e}")


def races(ros_maps: Path | None) -> Iterator[str]:
    """`ros_maps` has depot.yaml and levine.yaml. Without it, there is only the parking."""
    util.noOutputHandler()
    util.RNG.setSeed(1)
    yield table_head(
        "Trips", "OMPL solves", "waygrid solves", "Of OMPL's, missed", "Length over OMPL's, mean",
        "Worst", "Median time", "In fields of dijkstra3d",
    )  # fmt: skip
    if ros_maps is not None:
        yield _race([_at_random(ros_maps / "depot.yaml", (2, 1), 1.5)])
        yield _race([_at_random(ros_maps / "levine.yaml", (0.5, 0.3), 0.8)])
    yield _race([_parking(space) for space in _SPACES])


def roads() -> Iterator[str]:
    """A line may bend as sharply as it likes, so it costs about the least that a road could."""
    yield table_head(
        "Turning radius, in cells", "Cost over the line's, mean", "Worst", "Median time"
    )
    course = suite.with_random_pairs("hills", generate.hills(512, 512, moves=8), _TRIPS)
    for radius in (1, 4, 16):
        excess, seconds = [], []
        for start, goal in course.pairs:
            line = course.grid.route_any_angle(start, goal)
            pose, began = line.poses(1)[0], time.perf_counter()
            road = course.grid.route_vehicle(pose, goal, turning_radius=radius, reverse=False)
            seconds.append(time.perf_counter() - began)
            excess.append(road.cost / line.cost - 1)
        figures = f"{fmean(excess):+.1%}", f"{max(excess):+.1%}", duration(median(seconds))
        yield row(str(radius), *figures)


def _race(jobs: list[Job]) -> str:
    own, theirs, seconds = [], [], []
    for job in jobs:
        for trip in job.trips:
            began = time.perf_counter()
            own.append(job.drive(*trip, reverse_cost=1).length)
            seconds.append(time.perf_counter() - began)
            theirs.append(_by_ompl(job, *trip))
    ratios = [a / b - 1 for a, b in zip(own, theirs, strict=True) if max(a, b) < math.inf]
    missed = sum(b < a == math.inf for a, b in zip(own, theirs, strict=True))
    return row(
        f"{jobs[0].name}, {len(own)}",
        *(str(np.isfinite(lengths).sum()) for lengths in (theirs, own)),
        str(missed),
        f"{fmean(ratios):+.1%}",
        f"{max(ratios):+.1%}",
        duration(median(seconds)),
        f"{median(seconds) / _field_time(jobs[0]):.2f}",
    )


def _field_time(job: Job) -> float:
    costs = np.asfortranarray(job.grid.costs.T, np.float32)
    source = job.grid.to_cell(job.trips[0][0][:2])
    return best_times([lambda: dijkstra3d.distance_field(costs, source)], 3)[0]


def _at_random(path: Path, footprint: tuple[float, float], turning_radius: float) -> Job:
    """Trips between poses at which the body fits, in the box round the walls. Both are in the map's
    largest connected component."""
    job = Job(path.stem, wg.load(path), footprint, turning_radius, [])
    fits, random, poses = _fit_test(job), np.random.default_rng(0), list[Pose]()
    (left, bottom), (right, top) = _box_round_walls(job.grid)
    regions = job.grid.regions()
    largest = np.bincount(regions[regions > 0]).argmax()
    while len(poses) < 2 * _TRIPS:
        x, y, yaw = random.uniform((left, bottom, -np.pi), (right, top, np.pi)).tolist()
        if fits(x, y, yaw) and regions[job.grid.to_cell((x, y))[::-1]] == largest:
            poses.append((x, y, yaw))
    return job._replace(trips=list(zip(poses[::2], poses[1::2], strict=True)))


def _parking(space: float) -> Job:
    """A street 6 m wide, with a space between two parked cars, to be entered and to be left."""
    walls = np.zeros((60, 250), np.bool_)
    walls[:20, :80] = walls[:20, 80 + round(10 * space) :] = True
    placement = wg.Placement((0.1, 0, 0, 0, 0.1, 0), "metres")
    grid = wg.Grid.from_walls(walls, moves=8, placement=placement)
    street, parked = (2.0, 3.5, 0.0), (8 + (space - 4.5) / 2 + 0.9, 1.1, 0.0)
    return Job("Parallel parking", grid, _CAR, 5, [(street, parked), (parked, (19, 3.5, 0))])


def _box_round_walls(grid: wg.Grid) -> Any:
    points = grid.to_world(np.argwhere(grid.costs == wg.WALL)[:, ::-1])
    return np.array([points.min(axis=0), points.max(axis=0)])


def _fit_test(job: Job) -> Callable[[float, float, float], bool]:
    """Our own compiled test of one pose, so that OMPL is not held back by a slow one."""
    grid = job.grid
    frame = Frame(grid.placement, grid.width, grid.height)
    plane = VehicleFrame(frame, read_model(job.turning_radius, job.footprint, 0, True, 1))
    fits = plane.vehicle_on(grid._editor.terrain).fits
    a, _, left, _, e, top = frame.transform
    mirror = math.copysign(1, e)
    return lambda x, y, yaw: fits(((x - left) / a, (y - top) / e, mirror * yaw))


def _by_ompl(job: Job, start: Pose, goal: Pose) -> float:
    """The shortest that OMPL finds, or infinity. It tests poses that are a cell apart."""
    grid, fits = job.grid, _fit_test(job)
    space, bounds = base.ReedsSheppStateSpace(job.turning_radius), base.RealVectorBounds(2)
    corners = np.array([*_box_round_walls(grid), start[:2], goal[:2]])
    for axis in range(2):
        bounds.setLow(axis, corners[:, axis].min() - 2)
        bounds.setHigh(axis, corners[:, axis].max() + 2)
    space.setBounds(bounds)
    setup = geometric.SimpleSetup(space)
    setup.setStateValidityChecker(lambda state: fits(state.getX(), state.getY(), state.getYaw()))
    information = setup.getSpaceInformation()
    assert grid.placement is not None
    cell = grid.placement.transform[0]
    information.setStateValidityCheckingResolution(cell / space.getMaximumExtent())
    information.setup()
    ends = _state(space, start), _state(space, goal)
    if information.checkMotion(*ends):  # nothing is shorter, and the planner would give 0
        return float(space.distance(*ends))
    setup.setStartAndGoalStates(*ends)
    setup.setPlanner(geometric.AORRTC(information))  # it beat RRT*, BIT* and RRT-Connect here
    setup.solve(float(_SECONDS))
    if not setup.haveExactSolutionPath():
        return math.inf
    found: float = setup.getSolutionPath().length()
    setup.simplifySolution()
    return min(found, setup.getSolutionPath().length())


def _state(space: Any, pose: Pose) -> Any:
    state = space.allocState()
    state.setXY(*pose[:2])
    state.setYaw(pose[2])
    return state
