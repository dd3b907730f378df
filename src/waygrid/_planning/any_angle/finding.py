"""Answers `Grid.route_any_angle`: reads the question, and keeps each grid's roadmaps."""

import math
from itertools import accumulate, pairwise
from typing import Any
from weakref import WeakKeyDictionary

from ..._core.geometry.free_space import FreeSpace
from ..._core.map.editor import Editor
from ..._core.map.terrain import Terrain
from ..._inputs.scalars import amount
from ..._map.context import Context
from ...placement import Point
from ...polyline import Polyline
from ...route import Status, too_dear
from .body import (
    Body,
    check_is_level,
    check_passages,
    check_rule,
    meets_ledges,
    read_body,
    read_margin,
)
from .frame import Frame
from .lines import Line, cheapest, lines_along_route, lines_on_roadmap
from .margin import kept_clear
from .roadmap import MapVersion, Roadmap, kind_of_roadmap
from .snapping import nearest_place, standing_place

_MOST_ROADMAPS = 8  # for each grid; past this, the one that was used longest ago is dropped
_MOST_DETOUR = 2  # a way round that keeps the whole margin is taken up to this many times the cost


class _Planner:
    """What is kept for one grid between its queries."""

    def __init__(self, terrain: Terrain, context: Context) -> None:
        check_rule(context.moves)
        check_is_level(terrain)
        self.frame = Frame(context.placement, terrain.width, terrain.height)
        self._context = context
        self._roadmaps: dict[object, Roadmap] = {}

    def line_between(
        self, version: MapVersion, body: Body, space: FreeSpace, start: Point, goal: Point
    ) -> Line:
        """The line between two places at which the body fits; empty if there is none."""
        terrain = version.terrain
        if space.is_even and space.can_move(start, goal):
            return [start, goal]
        roadmap = self._roadmap_for(body, terrain)
        with roadmap.lock:
            lines = lines_on_roadmap(roadmap, roadmap.follow(version), space, start, goal)
        if lines and not roadmap.has_all_routes(terrain):
            best = cheapest(space, lines)
            lines = [best, *lines_along_route(terrain, self._context, space, body, best)]
        return cheapest(space, lines)

    def with_margin(self, version: MapVersion, body: Body, margin: Point, line: Line) -> Line:
        """Move a line off the walls. If it is still short of room, look for another way round."""
        terrain = version.terrain
        line, wide = kept_clear(terrain, self.frame, body, margin, line), body.grown(margin)
        space = wide.space_on(terrain, self.frame)
        roomy = [i for i, point in enumerate(line) if space.can_move(point, point)]
        if not roomy or meets_ledges(terrain, wide):
            return line
        first, last = roomy[0], roomy[-1]
        if all(space.can_move(a, b) for a, b in pairwise(line[first : last + 1])):
            return line
        if way := self.line_between(version, wide, space, line[first], line[last]):
            detour = [*line[:first], *way, *line[last + 1 :]]
            if space.measure(detour)[1][-1] <= _MOST_DETOUR * space.measure(line)[1][-1]:
                return detour
        return line

    def _roadmap_for(self, body: Body, terrain: Terrain) -> Roadmap:
        """Bodies that need the same cells share one, unless it depends on their exact size."""
        kind = kind_of_roadmap(body, terrain)
        key = body if body.has_gaps or kind.in_quarters else body.extent, kind
        roadmap = self._roadmaps.pop(key, None) or Roadmap(body, kind, self.frame, self._context)
        self._roadmaps[key] = roadmap
        for oldest in list(self._roadmaps)[:-_MOST_ROADMAPS]:
            self._roadmaps.pop(oldest, None)
        return roadmap


_PLANNERS: WeakKeyDictionary[Any, _Planner] = WeakKeyDictionary()


def find_polyline(
    editor: Editor,
    context: Context,
    p: object,
    q: object,
    radius: object,
    size: object,
    snap: object,
    margin: object,
    has_walker: bool,
) -> Polyline:
    """`has_walker` says that the grid is from `inflated` or `for_size`."""
    version = MapVersion(editor, editor.edit_count, editor.terrain)
    terrain = version.terrain
    planner = _PLANNERS.get(context.grid())
    if planner is None:
        planner = _PLANNERS[context.grid()] = _Planner(terrain, context)
    frame = planner.frame
    ends = [frame.read(p, "start"), frame.read(q, "goal")]
    body, limit = read_body(frame, radius, size, has_walker), amount(snap, "snap")
    room = read_margin(frame, margin, terrain)
    if terrain.has_passages:
        check_passages(terrain, body)
    if 2 * body.half[0] > terrain.width + 1 or 2 * body.half[1] > terrain.height + 1:
        return Polyline(Status.START_BLOCKED, context, terrain.version)

    space, snapped = body.space_on(terrain, frame), {}
    for i, (given, point) in enumerate(ends):
        place = standing_place(space, body, point)
        if place is None and limit and (place := nearest_place(terrain, frame, body, point, limit)):
            snapped[given] = frame.to_world([place])[0]
        if place is None:
            status = Status.GOAL_BLOCKED if i else Status.START_BLOCKED
            return Polyline(status, context, terrain.version)
        ends[i] = snapped.get(given, given), place
    (first, start), (last, goal) = ends
    line = planner.line_between(version, body, space, start, goal)
    if not line:
        return Polyline(Status.UNREACHABLE, context, terrain.version)
    if room:
        line = planner.with_margin(version, body, room, line)

    lengths, costs = space.measure(line)
    if costs[-1] == math.inf:
        raise too_dear()
    points = [first, *frame.to_world(line[1:-1]), last]
    if not frame.on_ground:
        lengths = [0.0, *accumulate(map(math.dist, points, points[1:]))]
    if first == last:
        points, line, lengths, costs = [first], line[:1], [0.0], [0.0]
    return Polyline(Status.FOUND, context, terrain.version, points, line, lengths, costs, snapped)
