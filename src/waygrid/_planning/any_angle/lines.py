"""Turns routes into clear lines, pulls them taut, and picks the cheapest."""

from itertools import pairwise, product

from ..._core.geometry.free_space import FreeSpace
from ..._core.geometry.string_pulling import pull_taut
from ..._core.map.terrain import Terrain
from ..._map.context import Context
from ...placement import Point
from ..query import read_query
from ..routes import find_route
from .body import POINT_HALF, Body
from .roadmap import Roadmap

_MOST_WAYS_OUT = 4  # of a gap that holds an end; each pair of them takes a search
_END_SHARE = 0.05  # of a line's cost: an end's cell that costs less to cross gets just one node

Line = list[Point]


def lines_on_roadmap(
    roadmap: Roadmap, nodes: Terrain, space: FreeSpace, start: Point, goal: Point
) -> list[Line]:
    """Taut lines between two places at which the body fits; none if it cannot get through."""
    lines = [_taut(space, [start, goal])] if space.can_move(start, goal) else []
    if roadmap.gaps and (way := roadmap.gaps.way_between(space, start, goal)):
        lines.append(_taut(space, way.points))
    outs = _ways_to_nodes(roadmap, nodes, space, start, inward=False)
    backs = _ways_to_nodes(roadmap, nodes, space, goal, inward=True)
    for out, back in product(outs, backs):
        lines += _line_through(roadmap, nodes, space, out, back)
    if nodes.uniform or not (lines and outs and backs):
        return lines

    # The search charges from a node, not from the end itself. Where the difference could matter,
    # the other nodes round the end are tried too.
    cost = min(space.measure(line)[1][-1] for line in lines)
    more_outs, more_backs = (
        ways + _other_ways(roadmap, nodes, space, ways[0], cost, inward=inward)
        for ways, inward in ((outs, False), (backs, True))
    )
    for out, back in product(more_outs, more_backs):
        if out not in outs or back not in backs:
            lines += _line_through(roadmap, nodes, space, out, back)
    return lines


def lines_along_route(
    terrain: Terrain, context: Context, space: FreeSpace, body: Body, rival: Line
) -> list[Line]:
    """The grid's own route between the ends of another line, as a taut line. There is none if the
    body does not fit along the route, or if the route is sure to be the dearer."""
    start, goal = rival[0], rival[-1]
    ends = (int(start[0]), int(start[1])), (int(goal[0]), int(goal[1]))
    if space.is_even and terrain.moves.count == 16:
        # Here a route costs what it would as a line, and a search with this limit mostly ends at
        # once. It may break ties otherwise than `route` does, so it only says whether to go on.
        limited = read_query(terrain, *ends, "auto", {"max_cost": space.measure(rival)[1][-1]})
        if not find_route(terrain, limited, context, None):
            return []
    route = find_route(terrain, read_query(terrain, *ends, "auto", {}), context, None)
    if not route:
        return []
    path = [start, *zip(*(route.array + 0.5).T.tolist(), strict=True), goal]
    if body.is_point:
        return [_past_corners(space, path)]
    return [_taut(space, path)] if all(space.can_move(a, b) for a, b in pairwise(path)) else []


def cheapest(space: FreeSpace, lines: list[Line]) -> Line:
    """Of two lines that cost the same, this takes the shorter. Empty if there are none."""
    if len(lines) < 2:
        return lines[0] if lines else []
    return min(lines, key=lambda line: [totals[-1] for totals in reversed(space.measure(line))])


def _ways_to_nodes(
    roadmap: Roadmap, nodes: Terrain, space: FreeSpace, point: Point, *, inward: bool
) -> list[Line]:
    """Lines from a point onto the roadmap. `inward` if they are to be walked the other way."""
    near = roadmap.nodes_round(nodes, point)
    for node in near:
        if space.can_move(node, point) if inward else space.can_move(point, node):
            return [[point, node]]
    ways = roadmap.gaps.ways_out(space, point, near) if roadmap.gaps else []
    return [way.points for way in ways[:_MOST_WAYS_OUT]]


def _other_ways(
    roadmap: Roadmap, nodes: Terrain, space: FreeSpace, way: Line, cost: float, *, inward: bool
) -> list[Line]:
    """Straight lines to the other nodes round an end, if its cell is a real share of a cost."""
    point = way[0]
    x, y = int(point[0]) + 0.25, int(point[1]) + 0.25
    across_cell = 2 * space.measure([(x, y), (x + 0.5, y + 0.5)])[1][-1]
    if point == way[-1] or across_cell <= _END_SHARE * cost:
        return []
    return [
        [point, node]
        for node in roadmap.nodes_round(nodes, point)
        if node != way[-1]
        and (space.can_move(node, point) if inward else space.can_move(point, node))
    ]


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
    return [_past_corners(space, path) if roadmap.cuts_corners else _taut(space, path)]


def _taut(space: FreeSpace, path: Line) -> Line:
    return pull_taut(space, path, None, (0, 0), [])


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
    return [point for piece in pieces for point in _taut(space, piece)]
