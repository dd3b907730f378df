"""Finds the line between two places: searches a roadmap, and pulls its routes taut."""

from itertools import pairwise, product

from ..._core.geometry.free_space import FreeSpace
from ..._core.geometry.string_pulling import pull_taut
from ..._core.map.editor import Editor, Follower
from ..._core.map.terrain import Terrain
from ..._map.context import Context
from ...placement import Point
from ..query import read_query
from ..routes import find_route
from .body import POINT_HALF, Body
from .frame import Frame
from .roadmap import Graph, Roadmap, kind_of_roadmap

_MOST_ROADMAPS = 8  # past this, the one that was used longest ago is dropped
_MOST_WAYS_OUT = 4  # of a gap that holds an end; each pair of them takes a search
_END_SHARE = 0.05  # of a line's cost: an end's cell that costs less to cross gets just one node

Line = list[Point]


class Planner:
    """The roadmaps of one map. It keeps no terrain of that map's, or edits would copy it."""

    def __init__(self, frame: Frame, context: Context) -> None:
        self.frame, self._context = frame, context
        self._follower = Follower()
        self._roadmaps: dict[object, Roadmap] = {}

    def catch_up(self, editor: Editor) -> Terrain:
        """Tell the roadmaps of the latest edits. Returns the terrain to use until the next call."""
        follower = self._follower.copy()  # so that no edit is lost if this is interrupted
        terrain, edited = follower.catch_up(editor)
        if edited is None:
            self._roadmaps.clear()
        elif edited:
            for roadmap in self._roadmaps.values():
                roadmap.note_edits(edited, terrain.width)
        self._follower = follower
        return terrain

    def line_between(
        self, terrain: Terrain, body: Body, space: FreeSpace, start: Point, goal: Point
    ) -> Line:
        """The line between two places at which the body fits; empty if there is none."""
        if space.is_even and space.can_move(start, goal):
            return [start, goal]
        roadmap = self._roadmap_for(body, terrain)
        best = _cheapest(space, _lines_on(roadmap, roadmap.repaired(terrain), space, start, goal))
        if best and not roadmap.has_all_routes(terrain):
            return _cheapest(space, [best, *self._along_grid_route(terrain, body, space, best)])
        return best

    def graph_between(
        self, terrain: Terrain, body: Body, space: FreeSpace, start: Point, goal: Point
    ) -> Graph:
        """The body's roadmap, with the nodes by which two places are joined to it."""
        roadmap = self._roadmap_for(body, terrain)
        nodes = roadmap.repaired(terrain)
        outs = _ways_to_nodes(roadmap, nodes, space, start, inward=False)[0]
        backs = _ways_to_nodes(roadmap, nodes, space, goal, inward=True)[0]
        return roadmap.as_graph(nodes, outs, backs)

    def _roadmap_for(self, body: Body, terrain: Terrain) -> Roadmap:
        """Bodies that need the same cells share one, unless it depends on their exact size."""
        kind = kind_of_roadmap(body, terrain)
        key = body if body.has_gaps or kind.in_quarters else body.extent, kind
        roadmap = self._roadmaps.pop(key, None) or Roadmap(body, kind, self.frame, self._context)
        self._roadmaps[key] = roadmap
        if len(self._roadmaps) > _MOST_ROADMAPS:
            del self._roadmaps[next(iter(self._roadmaps))]
        return roadmap

    def _along_grid_route(
        self, terrain: Terrain, body: Body, space: FreeSpace, rival: Line
    ) -> list[Line]:
        """The grid's own route between the ends of another line, as a taut line. There is none if
        the body does not fit along the route, or if the route is sure to be the dearer."""
        start, goal = rival[0], rival[-1]
        ends = (int(start[0]), int(start[1])), (int(goal[0]), int(goal[1]))
        if space.is_even and terrain.moves.count in (16, 32):
            # Here a route costs what it would as a line, and a search with this limit mostly ends
            # at once. It may break ties otherwise than `route`, so it only says whether to go on.
            limited = read_query(terrain, *ends, "auto", {"max_cost": cost_of(space, rival)})
            if not find_route(terrain, limited, self._context, None):
                return []
        route = find_route(terrain, read_query(terrain, *ends, "auto", {}), self._context, None)
        if not route:
            return []
        path = [start, *zip(*(route.array + 0.5).T.tolist(), strict=True), goal]
        if body.is_point:
            return [_past_corners(space, path)]
        return [pull_taut(space, path)] if is_clear(space, path) else []


def cost_of(space: FreeSpace, line: Line) -> float:
    return space.measure(line)[1][-1]


def is_clear(space: FreeSpace, line: Line) -> bool:
    return all(space.can_move(a, b) for a, b in pairwise(line))


def _cheapest(space: FreeSpace, lines: list[Line]) -> Line:
    """Of two lines that cost the same, this takes the shorter. Empty if there are none."""
    if len(lines) < 2:
        return lines[0] if lines else []
    return min(lines, key=lambda line: [totals[-1] for totals in reversed(space.measure(line))])


def _lines_on(
    roadmap: Roadmap, nodes: Terrain, space: FreeSpace, start: Point, goal: Point
) -> list[Line]:
    """Taut lines between two places at which the body fits; none if it cannot get through."""
    lines = [pull_taut(space, [start, goal])] if space.can_move(start, goal) else []
    if roadmap.gaps and (way := roadmap.gaps.way_between(space, start, goal)):
        lines.append(pull_taut(space, way.points))
    outs, other_outs = _ways_to_nodes(roadmap, nodes, space, start, inward=False)
    backs, other_backs = _ways_to_nodes(roadmap, nodes, space, goal, inward=True)
    for out, back in product(outs, backs):
        lines += _line_through(roadmap, nodes, space, out, back)
    if nodes.uniform or not lines:
        return lines

    # The search charges from a node, not from the end itself. Where the difference could matter,
    # the other nodes round the end are tried too.
    least = _END_SHARE * min(cost_of(space, line) for line in lines)
    for out, back in product(
        outs + other_outs if _cost_across_cell(space, start) > least else outs,
        backs + other_backs if _cost_across_cell(space, goal) > least else backs,
    ):
        if out not in outs or back not in backs:
            lines += _line_through(roadmap, nodes, space, out, back)
    return lines


def _ways_to_nodes(
    roadmap: Roadmap, nodes: Terrain, space: FreeSpace, point: Point, *, inward: bool
) -> tuple[list[Line], list[Line]]:
    """Lines from a point onto the roadmap: those to try first, and the others. `inward` if they
    are to be walked the other way."""
    near, straight = roadmap.nodes_round(nodes, point), []
    for node in near:
        if space.can_move(node, point) if inward else space.can_move(point, node):
            straight.append([point, node])
            if node == point or nodes.uniform:
                break
    if straight or not roadmap.gaps:
        return straight[:1], straight[1:]
    return [way.points for way in roadmap.gaps.ways_out(space, point, near)[:_MOST_WAYS_OUT]], []


def _cost_across_cell(space: FreeSpace, point: Point) -> float:
    x, y = int(point[0]) + 0.25, int(point[1]) + 0.25
    return 2 * cost_of(space, [(x, y), (x + 0.5, y + 0.5)])


def _line_through(
    roadmap: Roadmap, nodes: Terrain, space: FreeSpace, out: Line, back: Line
) -> list[Line]:
    """The taut line through the roadmap between two ways onto it, if there is one."""
    cells, before, after = roadmap.route(nodes, out, back), out[:-1], back[-2::-1]
    if not len(cells):
        return []
    if roadmap.is_plain(cells):
        return [pull_taut(space, before, cells, roadmap.offset, after)]
    path = roadmap.path_along(space, before, cells, after)
    return [_past_corners(space, path) if roadmap.cuts_corners else pull_taut(space, path)]


def _past_corners(space: FreeSpace, path: Line) -> Line:
    """The taut line for a point's path, whose diagonal steps may touch the corners of walls."""
    pieces = [path[:1]]
    for start, end in pairwise(path):
        if space.can_move(start, end):
            pieces[-1].append(end)
            continue
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        dx, dy = POINT_HALF * (end[0] - start[0]), POINT_HALF * (end[1] - start[1])
        for aside in (x + dx, y - dy), (x - dx, y + dy):  # only just inside a cell that may be dear
            if space.can_move(start, aside) and space.can_move(aside, end):
                pieces[-1] += [aside, end]
                break
        else:  # it squeezes between two walls, and a new piece begins on the far side
            pieces[-1].append((x - dx, y - dy))
            pieces.append([(x + dx, y + dy), end])
    return [point for piece in pieces for point in pull_taut(space, piece)]
