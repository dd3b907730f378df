"""Derives one map from another by a local rule: all at once, or again round an edit.

A rule is local if what it makes of a cell depends only on the cells within some reach. An edit
then changes only the cells within that reach, and those depend only on the cells within twice the
reach. So a live grid is kept exact by running the very same rule on that small window.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from .._core.map import queries
from .._inputs.cells import Cell
from .._inputs.costs import WALL, Costs
from ..moves import Moves, is_flat
from .draft import Draft, Passages
from .move_tables import volume_for
from .parts import GridParts
from .passages import Pair
from .real_walls import RealWalls
from .windows import (
    Box,
    Reach,
    Span,
    Window,
    bounding_box,
    box_at,
    by_floor,
    clusters,
    relative,
    windows_on,
)

# Changes that are this many cells apart are quicker to pass on singly than in one box.
_FAR_APART = 64


class Rule(Protocol):
    """How one map is made from another of the same size. Links are carried over as they are."""

    @property
    def reach(self) -> Reach:
        """How many columns, rows and floors away a cell can have an effect."""

    grows_walls: bool  # then the new map remembers which of its walls are real
    size: int  # the side of the square walker that the new map is for, or else 1

    def check_blocks(self) -> None:
        """Raise an error if the rule cannot be applied to a map that has blocks."""

    def apply(
        self, costs: Costs, blocks: set[Pair], moves: Moves, rows: Span
    ) -> tuple[Costs, Collection[Pair]]:
        """Return the new costs and blocks for a map, or for a window on these `rows` of one.

        Under flat moves it is given one floor at a time.
        """


def derived(parts: GridParts, rule: Rule) -> GridParts:
    """Apply the rule to a whole map."""
    if parts.blocks:
        rule.check_blocks()
    height = parts.costs.shape[-2]
    rows = Span(0, height, height, "y" in parts.moves.wrap)
    costs, blocks = _applied(rule, parts.costs, set(parts.blocks), parts.moves, rows)
    if not rule.grows_walls:
        return parts._replace(costs=costs, blocks=blocks)

    volume = parts.spacing and volume_for(costs.shape, parts.moves, parts.spacing)
    too_tight, real_blocks, size = RealWalls.of(
        (costs == WALL) & (parts.costs < WALL), parts.blocks, volume
    )
    if parts.real_walls is not None:
        too_tight |= parts.real_walls.too_tight
        real_blocks, size = set(parts.real_walls.blocks), parts.real_walls.size
    real_walls = RealWalls(too_tight, real_blocks, size + rule.size - 1)
    return parts._replace(costs=costs, blocks=blocks, real_walls=real_walls)


def _applied(
    rule: Rule, costs: Costs, blocks: set[Pair], moves: Moves, rows: Span
) -> tuple[Costs, Collection[Pair]]:
    if costs.ndim == 2 or not is_flat(moves):
        return rule.apply(costs, blocks, moves, rows)
    # A block between floors bars a link, and links keep their cells.
    new_costs, new_blocks = np.empty(costs.shape), [(a, b) for a, b in blocks if a[2] != b[2]]
    blocks_on: dict[int, set[Pair]] = defaultdict(set)
    for a, b in blocks.difference(new_blocks):
        blocks_on[a[2]].add((a[:2], b[:2]))
    for z, floor in enumerate(costs):
        new_costs[z], barred = rule.apply(floor, blocks_on[z], moves, rows)
        new_blocks += [((*a, z), (*b, z)) for a, b in barred]
    return new_costs, new_blocks


def pass_on(draft: Draft, passage_ends: Iterable[Cell]) -> None:
    """Draft what an edit of a map does to all the live maps that follow it."""
    changed = [box_at(x, y, 1, 1) for x, y in passage_ends]
    volume = draft.terrain._volume
    for box, mask in draft.written:
        if mask.size == 1:
            changed.append(box)
            continue
        # Windows reach twice as far as their rule on each side, and should not overlap.
        gap = _FAR_APART + 4 * _longest_reach(draft)
        for part in by_floor(box, volume.pitch) if volume else [box]:
            changed += clusters(mask[relative(part, box)], part, gap)
    # A map that has real walls keeps the real blocks of the one that it was made from.
    _pass_down(draft, changed, draft.blocks if draft.editor.real_walls is None else {})


def _longest_reach(draft: Draft) -> int:
    return max((max(*rule.reach, _longest_reach(it)) for it, rule in draft.followers), default=0)


def _pass_down(source: Draft, changed: list[Box], real_blocks: dict[tuple[int, int], bool]) -> None:
    for target, rule in source.followers:
        further = []
        for window in windows_on(target.terrain, changed, rule.reach):
            further += follow(source, target, rule, window)
        if target.editor.real_walls is not None:
            for pair, is_present in real_blocks.items():
                target.pending.set_real_block(pair, is_present)
        _pass_down(target, further, real_blocks)


def follow(source: Draft, target: Draft, rule: Rule, edited: Window) -> list[Box]:
    """Draft what an edit of `source` in a window does to `target`. Returns the boxes to pass on."""
    terrain = target.terrain
    moves = terrain.moves
    affected = edited.grown(rule.reach)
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
    costs, blocks = _applied(rule, before, inside, moves, window.rows)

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
