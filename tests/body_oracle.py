"""A plain account of a body among walls, in Shapely's geometry.

Coordinates are those of a grid with no placement, times the size of a cell on each axis.
"""

import heapq
import math

import numpy as np
import shapely

TOUCHING = 1e-7
_POINT_RADIUS = 1e-4  # a point counts as this wide, so that it cannot pass walls that touch


class BodyOracle:
    def __init__(self, costs, radius=0, size=0, blocks=(), cell=(1, 1)):
        self.costs, self.radius, self.half, self.cell = costs, radius, size / 2, np.array(cell)
        height, width = costs.shape
        walls = np.pad(np.isinf(costs), 1, constant_values=True)
        boxes = [(x - 1.5, y - 1.5, x - 0.5, y - 0.5) for y, x in np.argwhere(walls)]
        self.ledges = []
        for a, b in blocks:
            if math.dist(a, b) == 1:
                middle, along = np.add(a, b) / 2, np.abs(np.subtract(a, b))[::-1] / 2
                if (b, a) in blocks:
                    boxes.append((*(middle - along), *(middle + along)))
                else:
                    self.ledges.append((middle * cell, along * cell, np.subtract(b, a)))
        self.boxes = np.array(boxes) * np.tile(cell, 2)
        self.area = shapely.box(
            *(np.array([-0.5, -0.5, width - 0.5, height - 0.5]) * np.tile(cell, 2))
        )

    def obstacles(self, slack, arc_segments=32):
        """Where the centre may not be, for a body that is larger by the slack."""
        if not self.radius:
            grown = self.boxes + (self.half + slack) * np.array([-1, -1, 1, 1])
            return shapely.union_all(shapely.box(*grown.T))
        cores = shapely.box(*(self.boxes + 1e-12 * np.array([-1, -1, 1, 1])).T)
        return shapely.buffer(shapely.union_all(cores), self.radius + slack, quad_segs=arc_segments)

    def is_safe(self, points):
        line = shapely.LineString(points * 2 if len(points) == 1 else points)
        if self.radius:
            sides = shapely.linestrings(
                self.boxes[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 5, 2)
            )
            is_clear = shapely.distance(line, sides).min() >= self.radius - TOUCHING
            is_clear &= not line.intersects(
                shapely.union_all(shapely.buffer(shapely.box(*self.boxes.T), -TOUCHING))
            )
        else:
            is_clear = not line.intersects(self.obstacles(-TOUCHING if self.half else TOUCHING))
        return is_clear and not self._climbs_ledge(np.array(points))

    def _climbs_ledge(self, points):
        for middle, along, barred in self.ledges:
            heights = (points - middle) @ barred
            for i in np.flatnonzero((heights[:-1] < 0) & (heights[1:] > 0)):
                share = heights[i] / (heights[i] - heights[i + 1])
                crossing = points[i] + share * (points[i + 1] - points[i])
                if math.dist(crossing, middle) < along.max():
                    return True
        return False

    def rooms(self, slack):
        """The connected parts of the space that the centre may be in."""
        return shapely.get_parts(self.area.difference(self.obstacles(slack)))

    def cost_of(self, points):
        """The length in each cell times its cost, on cells of size 1."""
        total = 0
        for a, b in zip(np.array(points[:-1]), np.array(points[1:]), strict=True):
            cuts = [0, 1]
            for axis in np.flatnonzero(a != b):
                borders = np.arange(max(self.costs.shape)) + 0.5
                cuts += [t for t in (borders - a[axis]) / (b - a)[axis] if 0 < t < 1]
            cuts = np.unique(cuts)  # of two that only rounding sets apart, as at a corner, keep one
            cuts = cuts[np.diff(cuts, prepend=-np.inf) * (math.dist(a, b) or 1) > 1e-11]
            middles = a + np.outer(cuts[1:] + cuts[:-1], b - a) / 2
            x, y = np.floor(middles + 0.5).astype(int).T
            total += np.diff(cuts) @ self.costs[y, x] * math.dist(a, b)
        return total

    def shortest(self, start, goal):
        """The length of the shortest way, by A* on the visibility graph."""
        if not hasattr(self, "_vertices"):
            slack = -TOUCHING if self.radius or self.half else _POINT_RADIUS
            self._solid = self.obstacles(slack - TOUCHING, 4).simplify(1e-10)
            self._vertices = np.unique(
                shapely.get_coordinates(self.obstacles(slack, 4).simplify(1e-10)), axis=0
            )
            shapely.prepare(self._solid)
        points = np.vstack([start, goal, self._vertices])
        to_goal, best = np.hypot(*(points - goal).T), np.full(len(points), math.inf)
        frontier = [(to_goal[0], 0.0, 0, 0)]
        while frontier:  # a line is tested only when it comes to the front
            _, cost, at, before = heapq.heappop(frontier)
            if best[at] < math.inf:
                continue
            if at and self._solid.intersects(shapely.LineString(points[[before, at]])):
                continue
            if at == 1:
                return cost
            best[at], costs = cost, cost + np.hypot(*(points - points[at]).T)
            for other in np.flatnonzero(best == math.inf).tolist():
                heapq.heappush(frontier, (costs[other] + to_goal[other], costs[other], other, at))
        return math.inf
