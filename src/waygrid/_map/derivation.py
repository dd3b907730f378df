"""Derives one map from another by a local rule: all at once, or again round an edit.

A rule is local if what it makes of a cell depends only on the cells within some reach. An edit
then changes only the cells within that reach, and those depend only on the cells within twice the
reach. So a live grid is kept exact by running the very same rule on that small window.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, Protocol

from .._core.map import queries
from .._inputs.cells import Cell
from .._inputs.costs import WALL, Costs
from ..moves import Moves
from .draft import Draft, Passages
from .parts import GridParts
from .passages import Pair
from .real_walls import RealWalls
from .windows import Box, Span, Window, bounding_box, box_at, clusters

# Changes that are this many cells apart are quicker to pass on singly than in one box.
_FAR_APART = 64


class Rule(Protocol):
    """How one map is made from another of the same size. Links are carried over as they are."""

    reach: Cell  # how many columns, and rows, away a cell can have an effect
    grows_walls: bool  # then the new map remembers which of its walls are real
    size: int  # the side of the square walker that the new map is for, or else 1

    def check_blocks(self) -> None:
        """Raise an error if the rule cannot be applied to a map that has blocks."""

    def apply(
        self, costs: Costs, blocks: set[Pair], moves: Moves, rows: Span
    ) -> tuple[Costs, Collection[Pair]]:
        """Return the new costs and blocks for a map, or for a window on these `rows` of one."""


def derived(parts: GridParts, rule: Rule) -> GridParts:
    """Apply the rule to a whole map."""
    if parts.blocks:
        rule.check_blocks()
    height, width = parts.costs.shape
    rows = Span(0, height, height, "y" in parts.moves.wrap)
    costs, blocks = rule.apply(parts.costs, set(parts.blocks), parts.moves, rows)
    if not rule.grows_walls:
        return parts._replace(costs=costs, blocks=blocks)

    too_tight = ((costs == WALL) & (parts.costs < WALL)).ravel()
    size = rule.size
    if parts.real_walls is None:
        real_blocks = {(y * width + x, v * width + u) for (x, y), (u, v) in parts.blocks}
    else:
        too_tight |= parts.real_walls.too_tight
        real_blocks = set(parts.real_walls.blocks)
        size += parts.real_walls.size - 1
    real_walls = RealWalls(too_tight, real_blocks, size)
    return parts._replace(costs=costs, blocks=blocks, real_walls=real_walls)


def pass_on(draft: Draft, passage_ends: Iterable[Cell]) -> None:
    """Draft what an edit of a map does to all the live maps that follow it."""
    changed = [box_at(x, y, 1, 1) for x, y in passage_ends]
    for box, mask in draft.written:
        if mask.size == 1:
            changed.append(box)
        else:  # windows reach twice as far as their rule on each side, and should not overlap
            changed += clusters(mask, box, _FAR_APART + 4 * _longest_reach(draft))
    # A map that has real walls keeps the real blocks of the one that it was made from.
    _pass_down(draft, changed, draft.blocks if draft.editor.real_walls is None else {})


def _longest_reach(draft: Draft) -> int:
    return max((max(*rule.reach, _longest_reach(it)) for it, rule in draft.followers), default=0)


def _pass_down(source: Draft, changed: list[Box], real_blocks: dict[tuple[int, int], bool]) -> None:
    for target, rule in source.followers:
        further = []
        for box in changed:
            further += follow(source, target, rule, box)
        if target.editor.real_walls is not None:
            for pair, is_present in real_blocks.items():
                target.pending.set_real_block(pair, is_present)
        _pass_down(target, further, real_blocks)


def follow(source: Draft, target: Draft, rule: Rule, edited: Box) -> list[Box]:
    """Draft what an edit of `source` in one box does to `target`. Returns the boxes that change."""
    terrain = target.terrain
    moves = terrain.moves
    affected = Window.of(edited, terrain.width, terrain.height, moves.wrap).grown(rule.reach)
    window = affected.grown(rule.reach)
    has_passages = source.may_have_passages or terrain.has_passages

    # A block that leaves the window bars a link, or no rule moves it. Either way it stays as it is.
    inside, leaving = set(), set()
    for a, b in source.passages(window, are_links=False) if has_passages else ():
        first, second = window.local(a), window.local(b)
        if first and second:
            inside.add((first, second))
        else:
            leaving.add((a, b))
    before = window.read(source.costs)
    if moves.wrap:
        moves = _wrapping(moves, window.wrap)
    costs, blocks = rule.apply(before, inside, moves, window.rows)

    changed = []
    for box in affected.boxes():
        part = window.part_for(box)
        differs = target.set_costs(box, costs[part])
        if target.editor.real_walls is not None:
            too_tight = (costs[part] == WALL) & (before[part] < WALL)
            if source.editor.real_walls is not None:
                too_tight |= source.too_tight(box)
            differs = differs | target.set_too_tight(box, too_tight)
        if target.followers and (to_pass_on := bounding_box(differs, box)):
            changed.append(to_pass_on)
    if not has_passages:
        return changed

    barred = leaving | {(window.index_of(a), window.index_of(b)) for a, b in blocks}
    wanted = {pair: 0.0 for pair in barred if affected.local(pair[0])}
    links = source.passages(affected, are_links=True)
    has_new_links = _replace_passages(target, affected, links, are_links=True)
    has_new_blocks = _replace_passages(target, affected, wanted, are_links=False)
    return list(affected.boxes()) if has_new_links or has_new_blocks else changed


def _replace_passages(draft: Draft, area: Window, wanted: Passages, *, are_links: bool) -> bool:
    """Make these the only links, or blocks, that begin in the area. Say if any differed."""
    present = queries.passages(draft.terrain, are_links, area.indices())
    for pair, cost in (dict.fromkeys(present) | wanted).items():
        if present.get(pair) != cost:
            draft.set_passage(are_links, *pair, cost, False)
    return present != wanted


@lru_cache(64)
def _wrapping(moves: Moves, wrap: Any) -> Moves:
    return replace(moves, wrap=wrap)
