"""Answers `Grid.route_any_angle`: reads the question, finds the line, and makes the `Polyline`."""

import math
import threading
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from ..._core.map.editor import Editor
from ..._core.map.terrain import Terrain
from ..._inputs.scalars import amount
from ..._map.context import Context
from ...errors import WaygridError
from ...placement import Point
from ...polyline import Polyline
from ...route import ROUNDING_ALLOWANCE, Status, too_dear
from ..overlays import Marks
from .body import Body, check_cells, check_passages, read_body, read_margin
from .frame import End, Frame
from .margin import with_margin
from .marked_map import MarkedMap, marks_for
from .planner import Planner
from .snapping import nearest_place, standing_place

_AT_ANY_ANGLE = "a route at any angle"


class _Question(NamedTuple):
    start: End
    goal: End
    body: Body
    snap: float  # in the world's units
    margin: Point | None  # in columns and rows
    max_cost: float


class Kept:
    """What a grid keeps between its lines. Queries change it, so they take turns, by its lock."""

    def __init__(self, terrain: Terrain, context: Context) -> None:
        self.frame = Frame(context.placement, terrain.width, terrain.height)
        self.lock = threading.RLock()
        self._planner = Planner(self.frame, context)
        # The marked map has roadmaps of its own, so that no query's options spoil the grid's.
        self._marked_map, self._marked_planner = MarkedMap(), Planner(self.frame, context)

    def catch_up(self, editor: Editor, marks: Marks | None) -> tuple[Planner, Terrain, int]:
        """Return the planner and the terrain for a query with these marks, and the version of the
        grid's own map."""
        if marks is None:
            terrain = self._planner.catch_up(editor)
            return self._planner, terrain, terrain.version
        marked, version = self._marked_map.with_marks(editor, marks)
        return self._marked_planner, self._marked_planner.catch_up(marked), version


def kept_by(editor: Editor, context: Context, subject: str) -> Kept:
    """Return what the grid keeps. The first call refuses a movement rule that a line cannot keep,
    in words that name the `subject`."""
    kept: Kept | None = editor.kept.get(Kept)
    if kept is None:
        check_cells(context.moves, subject)
        kept = editor.kept.setdefault(Kept, Kept(editor.terrain, context))
    return kept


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
    options: Mapping[str, Any],
) -> Polyline:
    """`has_walker` says that the grid is from `inflated` or `for_size`. `options` are the checked
    `avoid`, `stop_at`, `penalty` and `max_cost`."""
    kept = kept_by(editor, context, _AT_ANY_ANGLE)
    if editor.terrain.elevation is not None:
        raise WaygridError(
            f"{_AT_ANY_ANGLE} cannot price slopes: use route, with 16 moves for straighter ones"
        )
    frame = kept.frame
    question = _Question(
        frame.read(p, "start"),
        frame.read(q, "goal"),
        read_body(frame, radius, size, has_walker),
        amount(snap, "snap"),
        read_margin(frame, margin),
        options.get("max_cost", math.inf),
    )
    ends = question.start[1], question.goal[1]
    marks = marks_for(editor.terrain, *ends, options) if options else None
    with kept.lock:
        planner, terrain, version = kept.catch_up(editor, marks)
        return _answer(planner, terrain, question, context, version)


def _answer(
    planner: Planner, terrain: Terrain, question: _Question, context: Context, version: int
) -> Polyline:
    """`version` is that of the grid's own map."""
    frame, body = planner.frame, question.body
    if terrain.has_passages:
        check_passages(terrain, body)
    if 2 * body.half[0] > terrain.width + 1 or 2 * body.half[1] > terrain.height + 1:
        return Polyline(Status.START_BLOCKED, context, version)

    space = body.space_on(terrain, frame)
    ends: list[Point] = []
    snapped = {}
    for world, lattice in question.start, question.goal:
        place = standing_place(space, body, lattice)
        if not place and (place := nearest_place(terrain, frame, body, lattice, question.snap)):
            snapped[world] = frame.to_world([place])[0]
        if not place:
            return Polyline(Status.GOAL_BLOCKED if ends else Status.START_BLOCKED, context, version)
        ends.append(place)

    line = planner.line_between(terrain, body, space, *ends)
    if not line:
        return Polyline(Status.UNREACHABLE, context, version)
    if question.margin:
        line = with_margin(planner, terrain, body, question.margin, line)
    lengths, costs = space.measure(line)
    if costs[-1] > question.max_cost * ROUNDING_ALLOWANCE:
        return Polyline(Status.LIMIT, context, version)
    if costs[-1] == math.inf:
        raise too_dear()

    first, last = question.start[0], question.goal[0]
    points = [snapped.get(first, first), *frame.to_world(line[1:-1]), snapped.get(last, last)]
    if not frame.on_ground:
        lengths = [0.0, *accumulate(map(math.dist, points, points[1:]))]
    if points[0] == points[-1]:
        points, line, lengths, costs = points[:1], line[:1], [0.0], [0.0]
    return Polyline(Status.FOUND, context, version, points, line, lengths, costs, snapped)
