"""Checks a vehicle's trajectory from its poses alone, with shapely for the body and the walls."""

import math

import numpy as np
import pytest
import shapely

import waygrid as wg

OVERLAP = 1e-6  # in cells: a body that is no deeper in a wall than this only touches it


def cell_side(grid):
    if grid.placement is None:
        return 1
    a, b, _, d, e, _ = grid.placement.transform
    return min(math.hypot(a, d), math.hypot(b, e))


def to_world(grid, lattice):
    lattice = np.asarray(lattice, float)
    if grid.placement is None:
        return lattice - 0.5
    a, b, c, d, e, f = grid.placement.transform
    return lattice @ [[a, d], [b, e]] + (c, f)


def to_lattice(grid, points):
    origin, across, down = to_world(grid, [(0, 0), (1, 0), (0, 1)])
    return (points - origin) @ np.linalg.inv([across - origin, down - origin])


def obstacles(grid, costs):
    """The walls, the blocks and a rim round the map, as one shape in the world."""
    is_wall = np.pad(costs == wg.WALL, 1, constant_values=True)
    rows, columns = np.nonzero(is_wall)
    parts = list(shapely.box(columns - 1, rows - 1, columns, rows))
    for (x, y), (u, v) in grid.blocks:
        if (u - x, v - y) in ((1, 0), (0, 1)):
            parts.append(shapely.LineString([(u, v), (x + 1, y + 1)]))
    return shapely.transform(shapely.union_all(parts), lambda points: to_world(grid, points))


def corners_of(footprint):
    if np.shape(footprint) == (2,):
        return np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * np.divide(footprint, 2)
    return np.array(footprint, float)


def bodies_at(poses, footprint, shrunk=0):
    """A polygon for each pose, or a point if there is no footprint."""
    if footprint is None:
        return shapely.points(poses[:, :2])
    polygon = shapely.Polygon(corners_of(footprint)).buffer(-shrunk, join_style="mitre")
    corners = shapely.get_coordinates(polygon) @ (1, 1j)
    placed = (poses[:, :2] @ (1, 1j))[:, None] + np.exp(1j * poses[:, 2:3]) * corners
    return shapely.polygons(np.stack([placed.real, placed.imag], -1))


def are_clear(grid, poses, footprint=None, radius=0, costs=None):
    """For each pose, whether the body is on the map and overlaps no wall."""
    walls = obstacles(grid, grid.costs if costs is None else costs)
    slack = OVERLAP * cell_side(grid)
    if footprint is None and not radius:
        walls, radius = walls.buffer(-slack, join_style="mitre"), slack
    shapely.prepare(walls)
    places = to_lattice(grid, poses[:, :2])
    on_map = ((places > -OVERLAP) & (places < np.add((grid.width, grid.height), OVERLAP))).all(1)
    if radius:
        return on_map & ~shapely.dwithin(walls, bodies_at(poses, footprint), radius - slack)
    return on_map & ~shapely.intersects(walls, bodies_at(poses, footprint, slack))


def assert_drivable(
    trajectory, grid, start, goal, *, turning_radius, footprint=None, radius=0, reverse=True,
    reverse_cost=2, costs=None,
):  # fmt: skip
    """`costs` are the grid's, with the call's penalties and avoided cells written in."""
    assert trajectory.status is wg.Status.FOUND
    costs, side = grid.costs if costs is None else costs, cell_side(grid)
    spacing = max(min(side, turning_radius) / 40, trajectory.length / 20_000)
    poses = trajectory.poses(spacing)
    assert tuple(poses[0, :3]) == tuple(start)
    if len(poses) > 1:
        assert tuple(poses[-1, : len(goal)]) == tuple(goal)
    else:
        assert np.exp(1j * poses[0, : len(goal)]) == pytest.approx(np.exp(1j * np.array(goal)))
    assert set(poses[:, 3]) <= ({1, -1} if reverse else {1})
    assert are_clear(grid, poses, footprint, radius, costs).all()

    # Each step goes the way that the vehicle faces, and turns no more than its length allows.
    steps = np.diff(poses[:, :2] @ (1, 1j))
    turns = np.angle(np.exp(1j * np.diff(poses[:, 2])))
    lengths, slack = np.abs(steps), 4 * OVERLAP * side
    assert (lengths <= spacing + slack).all()
    assert (2 * turning_radius * np.abs(np.sin(turns / 2)) <= lengths * (1 + 1e-3) + slack).all()
    facing = np.exp(1j * (poses[:-1, 2] + turns / 2)) * poses[:-1, 3]
    assert (np.abs(steps - lengths * facing) <= lengths**2 / turning_radius / 2 + slack).all()
    assert lengths.sum() == pytest.approx(trajectory.length, rel=1e-3, abs=slack)
    if grid.heights is None:
        least, most = _cost_bounds(grid, costs, poses, reverse_cost)
        assert least * (1 - 1e-3) - slack <= trajectory.cost <= most * (1 + 1e-3) + slack


def _cost_bounds(grid, costs, poses, reverse_cost):
    """Each step pays between the least and the most of the open cells that it touches."""
    places = to_lattice(grid, poses[:, :2])
    is_on_ground = grid.placement is not None and grid.placement.surface != "cells"
    lengths = np.hypot(*np.diff(poses[:, :2] if is_on_ground else places, axis=0).T)
    lengths *= np.where(poses[:-1, 3] < 0, reverse_cost, 1)
    ends = np.minimum(places[:-1], places[1:]) - 1e-3, np.maximum(places[:-1], places[1:]) + 1e-3
    low, high = (
        np.floor(end).astype(int).clip(0, (grid.width - 1, grid.height - 1)) for end in ends
    )
    near = np.array([costs[y[:, 1], x[:, 0]] for x in (low, high) for y in (low, high)])
    return lengths @ near.min(0), lengths @ near.max(0, where=near < wg.WALL, initial=0)


def driven(start, moves, spacing=0.02):
    """The poses along some (curvature, signed length) moves, by small steps."""
    poses = [np.array([start], float)]
    for curvature, length in moves:
        x, y, yaw = poses[-1][-1]
        count = math.ceil(abs(length) / spacing)
        step = length / count
        yaws = yaw + curvature * step * np.arange(1, count + 1)
        chord = step * np.sinc(curvature * step / 2 / np.pi)
        places = complex(x, y) + np.cumsum(chord * np.exp(1j * (yaws - curvature * step / 2)))
        poses.append(np.column_stack([places.real, places.imag, yaws]))
    return np.concatenate(poses)


def carved(poses, footprint, margin):
    """A map that is solid but for the cells within a margin of a body at some poses. Returns it,
    and the poses on it."""
    swept = shapely.union_all(bodies_at(poses, footprint)).buffer(margin)
    left, top, right, bottom = swept.bounds
    rows, columns = np.indices((math.ceil(bottom - top) + 2, math.ceil(right - left) + 2))
    x, y = columns + math.floor(left), rows + math.floor(top)
    shapely.prepare(swept)
    is_open = shapely.intersects(swept, shapely.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5))
    return wg.Grid.from_walkable(is_open, moves=8), poses - (x[0, 0], y[0, 0], 0)
