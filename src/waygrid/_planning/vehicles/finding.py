"""Answers `Grid.route_vehicle`: reads the question, rules out what can be, and runs the search."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._core.map.editor import Editor
from ..._core.map.terrain import Terrain
from ..._core.vehicle.vehicle import Vehicle
from ..._inputs.scalars import amount, finite_numbers, is_ordered
from ..._map.context import Context
from ..._map.parts import GridParts
from ...errors import WaygridError, quote
from ...moves import Moves
from ...placement import Point
from ...route import ROUNDING_ALLOWANCE, Status, too_dear
from ...trajectory import Trajectory
from ..any_angle.body import links_and_ledges
from ..any_angle.finding import kept_by
from ..any_angle.frame import Frame
from ..any_angle.marked_map import marks_for
from ..any_angle.planner import Planner, cost_of
from ..any_angle.roadmap import Graph
from ..any_angle.snapping import standing_place
from ..query import read_query
from ..solving import solve
from .frame import Pose, VehicleFrame
from .model import Model
from .searching import Clock, SearchInputs, Trip, find_path

_SUBJECT = "a vehicle's route"
_SLOPING = "terrain for a vehicle on slopes"  # a key of the memo
_YAWS = np.radians(np.arange(360)).tolist()  # that are tried at a goal which has none


def find_trajectory(
    editor: Editor,
    context: Context,
    start: object,
    goal: object,
    model: Model,
    time_limit: object,
    options: Mapping[str, Any],
) -> Trajectory:
    """`options` are the checked `avoid`, `stop_at`, `penalty` and `max_cost`."""
    clock = Clock(amount(time_limit, "time_limit"))
    kept = kept_by(editor, context, _SUBJECT)
    if editor.real_walls is not None and editor.real_walls.too_tight.any():
        raise WaygridError(
            "a grid from inflated or for_size allows for a body that, unlike a vehicle's, does not "
            "turn: ask the map that it was made from, or one that is inflated by a margin alone"
        )
    frame = VehicleFrame(kept.frame, model)
    first, here = _read_pose(kept.frame, start, "start")
    last, there = _read_pose(kept.frame, goal, "goal")
    marks = marks_for(editor.terrain, here, there, options) if options else None
    with kept.lock:
        planner, terrain, version = kept.catch_up(editor, marks)
        _check_map(terrain)
        vehicle = frame.vehicle_on(terrain)
        trip = _set_up(planner, terrain, frame, vehicle, (first, here), (last, there))

    if isinstance(trip, Status):
        return Trajectory(trip, context, version)
    max_cost = options.get("max_cost", math.inf) * ROUNDING_ALLOWANCE
    least_cost = math.dist(trip.start[:2], trip.goal[:2]) * vehicle.least_rate
    path = None if least_cost * min(model.reverse_cost, 1) > max_cost else find_path(trip, clock)
    if path is None:
        return Trajectory(Status.LIMIT, context, version)
    trajectory = frame.trajectory(vehicle, trip.start, path, (first, last), context, version)
    if trajectory.cost > max_cost:
        return Trajectory(Status.LIMIT, context, version)
    if trajectory.cost == math.inf:
        raise too_dear()
    return trajectory


def _read_pose(frame: Frame, pose: Any, name: str) -> tuple[Pose, Point]:
    """Return it in the world, and its place on the lattice."""
    numbers = finite_numbers(pose) if is_ordered(pose) else None
    if numbers is None or len(numbers) not in ((3,) if name == "start" else (2, 3)):
        forms = "a pose (x, y, yaw)" + ("" if name == "start" else " or a point (x, y),")
        raise WaygridError(f"the {name} must be {forms} of finite numbers, not {quote(pose)}")
    point, place = frame.read((numbers[0], numbers[1]), name)
    return (*point, *numbers[2:]), place


def _check_map(terrain: Terrain) -> None:
    has_links, has_ledges = links_and_ledges(terrain) if terrain.has_passages else (False, False)
    if has_links:
        raise WaygridError(
            f"{_SUBJECT} is one unbroken line, so it cannot take this map's links: "
            "use a copy without them"
        )
    if has_ledges:
        raise WaygridError(
            "a one-way block has no shape for a vehicle to keep clear of: block both ways"
        )
    if terrain.elevation is not None and terrain.elevation.slope is None:
        raise WaygridError(
            f"{_SUBJECT} cannot price slopes by a function, which is known only for the grid's own "
            'steps: use slope="flat" with max_grade, "tobler" or "langmuir"'
        )


def _set_up(
    planner: Planner,
    terrain: Terrain,
    frame: VehicleFrame,
    vehicle: Vehicle,
    *ends: tuple[Pose, Point],
) -> Status | Trip:
    """Do all that needs the roadmaps. Returns a status if there is sure to be no route."""
    if vehicle.reach > frame.diagonal:
        return Status.START_BLOCKED
    disc = frame.inner_disc
    space = disc.space_on(terrain, planner.frame)
    (first, here), (last, there) = ends
    start_place, goal_place = standing_place(space, disc, here), standing_place(space, disc, there)
    if frame.is_point:  # it may touch a wall, so it stands a hair away
        here, there = start_place or here, goal_place or there
    start, goal = frame.pose(here, first[2:]), frame.pose(there, last[2:])
    if not (start_place and vehicle.fits(start)):
        return Status.START_BLOCKED
    trip = Trip(frame, vehicle, start, goal, vehicle.direct_curve(start, goal))
    if trip.direct_curve is not None:
        return trip
    yaws = [yaw for yaw in goal[2:] or _YAWS if vehicle.fits((*goal[:2], yaw))]
    if not (goal_place and yaws):
        return Status.GOAL_BLOCKED

    line = planner.line_between(terrain, disc, space, start_place, goal_place)
    if not line:
        return Status.UNREACHABLE
    if terrain.elevation is None:
        graph = planner.graph_between(terrain, disc, space, start_place, goal_place)
        cost = cost_of(space, line)
    else:
        graph, cost = _sloping_graph(terrain, start_place, goal_place)
    return trip._replace(inputs=SearchInputs(yaws, graph, np.multiply(line, frame.cell_size), cost))


def _sloping_graph(terrain: Terrain, start: Point, goal: Point) -> tuple[Graph, float]:
    """Return the graph for a map with heights, and the cost of its route.

    A roadmap is level, so the fields spread over a copy of the map itself, kept until an edit. It
    has 16 moves, as fewer would find no way up many a hill that a road can climb aslant.
    """
    if _SLOPING not in terrain.memo:
        parts = GridParts.of(terrain, terrain.placement).with_moves(Moves(16, charge="mean"))
        terrain.memo[_SLOPING] = parts.build().terrain
    copy = terrain.memo[_SLOPING]
    first, last = ((int(x), int(y)) for x, y in (start, goal))
    graph = Graph(copy, origin=(0.5, 0.5), pitch=1, cost_factor=1, starts=[first], goals=[last])
    return graph, solve(copy, read_query(copy, first, last, "auto", {})).cost
