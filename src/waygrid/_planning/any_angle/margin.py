"""Moves a line away from the walls, as far as there is room.

The body is grown in stages. At each, the line is pushed aside where the larger body would overlap
a wall. The stretches that this makes clear go on to the next stage, and the others are pulled taut
as they are. So a line keeps the whole margin in the open, and about the middle of a narrow door.
"""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..._core.geometry.free_space import FreeSpace
from ..._core.geometry.string_pulling import pull_taut
from ..._core.map.terrain import Terrain
from ...placement import Point
from .body import Body, meets_ledges
from .frame import Frame
from .planner import Line, Planner, cost_of, is_clear

_STAGES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # shares of the margin
_DIRECTIONS = [(math.cos(i * math.tau / 8), math.sin(i * math.tau / 8)) for i in range(8)]
# A push goes this much further than the body grew, so that the chords round a corner are clear as
# well as their ends.
_OVERSHOOT = 1.5
_CHORD_ROUNDS = 6  # at most: across a gap that is too narrow, no number of pushes would do
_SPACING = 0.5  # in cells: of the points that are pushed, unless the body grew by more
_MOST_DETOUR = 2  # a way round that keeps the whole margin is taken up to this many times the cost

_Stage = tuple[FreeSpace, Point]  # and by how much the body grew, in columns and rows


def with_margin(planner: Planner, terrain: Terrain, body: Body, margin: Point, line: Line) -> Line:
    """Move a line off the walls. If it is still short of room, look for another way round.

    `margin` is in columns and rows. The line's ends stay where they are.
    """
    line, wide = _kept_clear(terrain, planner.frame, body, margin, line), body.grown(margin)
    space = wide.space_on(terrain, planner.frame)
    roomy = [i for i, point in enumerate(line) if space.can_move(point, point)]
    if not roomy or meets_ledges(terrain, wide) or is_clear(space, line[roomy[0] : roomy[-1] + 1]):
        return line
    way = planner.line_between(terrain, wide, space, line[roomy[0]], line[roomy[-1]])
    detour = [*line[: roomy[0]], *way, *line[roomy[-1] + 1 :]]
    return detour if way and cost_of(space, detour) <= _MOST_DETOUR * cost_of(space, line) else line


def _kept_clear(terrain: Terrain, frame: Frame, body: Body, margin: Point, line: Line) -> Line:
    stages = [
        (
            body.grown((share * margin[0], share * margin[1])).space_on(terrain, frame),
            ((share - before) * margin[0], (share - before) * margin[1]),
        )
        for before, share in pairwise((0, *_STAGES))
    ]
    space, result = body.space_on(terrain, frame), line[:1]
    for fits, stretch in _stretches(space, line):  # a point may squeeze between two walls
        result += (_widened(space, stages, stretch) if fits else stretch)[1:]
    return result


def _widened(space: FreeSpace, stages: list[_Stage], line: Line) -> Line:
    """A taut line in place of one that is clear in `space`."""
    if not stages:
        return pull_taut(space, line)
    (wider, growth), *later = stages
    line = _pushed(space, wider, growth, _halved(wider, line, max(_SPACING, *growth), False))
    for _ in range(_CHORD_ROUNDS):
        if len(finer := _halved(wider, line, min(growth) / 2, True)) == len(line):
            break
        line = _pushed(space, wider, growth, finer)
    result = line[:1]
    for fits, stretch in _stretches(wider, line):
        taut = _widened(wider, later, stretch) if fits else _widened(space, [], stretch)
        result += taut[1:]
    return result


def _halved(wider: FreeSpace, line: Line, shortest: float, are_chords: bool) -> Line:
    """Halve the segments that are not clear until they are short. With `are_chords`, only those
    that cut a corner between two points at which the body fits."""
    result, pending = line[:1], line[:0:-1]
    while pending:
        a, b = result[-1], pending[-1]
        if (
            math.dist(a, b) > shortest
            and not wider.can_move(a, b)
            and (not are_chords or (wider.can_move(a, a) and wider.can_move(b, b)))
        ):
            pending.append(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
        else:
            result.append(pending.pop())
    return result


def _pushed(space: FreeSpace, wider: FreeSpace, growth: Point, line: Line) -> Line:
    """Move each vertex to where the wider body fits, if the line then stays clear in `space`."""
    line = line.copy()
    for i in range(1, len(line) - 1):
        if not wider.can_move(line[i], line[i]):
            for place in _places_round(wider, line[i], growth):
                if space.can_move(line[i - 1], place) and space.can_move(place, line[i + 1]):
                    line[i] = place
                    break
    return line


def _places_round(wider: FreeSpace, point: Point, growth: Point) -> list[Point]:
    """Places near a point at which the body fits. Those that face away from the wall come first."""
    across, down = _OVERSHOOT * growth[0], _OVERSHOOT * growth[1]
    ring = [(point[0] + across * dx, point[1] + down * dy) for dx, dy in _DIRECTIONS]
    places = [place for place in ring if wider.can_move(place, place)]
    return sorted(places, key=lambda place: sum(math.dist(place, p) for p in places))


def _stretches(space: FreeSpace, line: Line) -> Iterator[tuple[bool, Line]]:
    """Split a line into the stretches that are clear and those that are not."""
    for fits, group in groupby(pairwise(line), lambda segment: space.can_move(*segment)):
        segments = list(group)
        yield fits, [segments[0][0], *(end for _, end in segments)]
