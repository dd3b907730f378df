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
from .body import Body
from .frame import Frame

_STAGES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # shares of the margin
_DIRECTIONS = [(math.cos(i * math.tau / 8), math.sin(i * math.tau / 8)) for i in range(8)]
# A push goes this much further than the body grew if it can, so that the chords round a corner are
# clear as well as their ends.
_OVERSHOOT = 1.5
_CHORD_ROUNDS = 6  # at most: across a gap that is too narrow, no number of pushes would do
_SPACING = 0.5  # in cells: of the points that are pushed, unless the body grew by more

_Stage = tuple[FreeSpace, Point]  # and by how much the body grew, in columns and rows


def kept_clear(
    terrain: Terrain, frame: Frame, body: Body, margin: Point, line: list[Point]
) -> list[Point]:
    """`margin` is in columns and rows. The line's ends stay where they are."""
    stages = [
        (
            body.grown((share * margin[0], share * margin[1])).space_on(terrain, frame),
            ((share - before) * margin[0], (share - before) * margin[1]),
        )
        for before, share in pairwise((0, *_STAGES))
    ]
    space, result = body.space_on(terrain, frame), line[:1]
    for is_clear, stretch in _stretches(space, line):  # a point may squeeze between two walls
        result += (_widened(space, stages, stretch) if is_clear else stretch)[1:]
    return result


def _widened(space: FreeSpace, stages: list[_Stage], line: list[Point]) -> list[Point]:
    """A taut line in place of one that is clear in `space`."""
    if not stages:
        return pull_taut(space, line, None, (0, 0), [])
    (wider, growth), *later = stages
    line = _pushed(space, wider, growth, _halved(wider, line, max(_SPACING, *growth), False))
    for _ in range(_CHORD_ROUNDS):
        if len(finer := _halved(wider, line, min(growth) / 2, True)) == len(line):
            break
        line = _pushed(space, wider, growth, finer)
    result = line[:1]
    for is_clear, stretch in _stretches(wider, line):
        taut = _widened(wider, later, stretch) if is_clear else _widened(space, [], stretch)
        result += taut[1:]
    return result


def _halved(wider: FreeSpace, line: list[Point], shortest: float, are_chords: bool) -> list[Point]:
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


def _pushed(space: FreeSpace, wider: FreeSpace, growth: Point, line: list[Point]) -> list[Point]:
    """Move each vertex to where the wider body fits, if the line then stays clear in `space`."""
    line = line.copy()
    for i in range(1, len(line) - 1):
        if not wider.can_move(line[i], line[i]):
            for place in _places_round(wider, line[i], growth):
                if space.can_move(line[i - 1], place) and space.can_move(place, line[i + 1]):
                    line[i] = place
                    break
    return line


def _places_round(wider: FreeSpace, point: Point, growth: Point) -> Iterator[Point]:
    """Places near a point at which the body fits. Those that face away from the wall come first."""
    for push in (_OVERSHOOT, 1):
        ring = [
            (point[0] + push * growth[0] * dx, point[1] + push * growth[1] * dy)
            for dx, dy in _DIRECTIONS
        ]
        places = [place for place in ring if wider.can_move(place, place)]
        yield from sorted(places, key=lambda place: sum(math.dist(place, p) for p in places))


def _stretches(space: FreeSpace, line: list[Point]) -> Iterator[tuple[bool, list[Point]]]:
    """Split a line into the stretches that are clear and those that are not."""
    for is_clear, group in groupby(pairwise(line), lambda segment: space.can_move(*segment)):
        segments = list(group)
        yield is_clear, [segments[0][0], *(end for _, end in segments)]
