"""The part of a grid that changes, and the one way in for its edits.

A live grid's state *follows* another's: it is derived from it by a rule (derivation.py), and each
edit is passed on to it before the edit returns. So a live grid is an ordinary map to every search,
and to whatever follows its edits in turn. A live grid keeps its source alive, but not the other
way round, so one that is dropped costs nothing more.

An edit is first drafted for the map and for all that follow it (draft.py), and then made in one
step. So after Ctrl-C, and to another thread, it has reached all of them or none.

Edits take turns, under one lock for a map and all that follow it. Readers never wait.
"""

from __future__ import annotations

import math
import weakref
from _thread import RLock  # `threading` would add to the time that `import waygrid` takes
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core.map.editor import Editor
from .._inputs.cells import CellLike, as_cell, cell_at, index_of
from .._inputs.costs import Costs
from .._inputs.scalars import switch
from ..errors import WaygridError
from . import editing, passages

if TYPE_CHECKING:
    from .._world.occupancy import Reading
    from .derivation import Rule
    from .draft import Draft
    from .real_walls import RealWalls
    from .windows import Box

Mask = NDArray[np.bool_]

# Past this many cells, plus this share of the map, one edit of the box round them is quicker.
_FEW_CELLS = 512
_SHARE_OF_MAP = 1 / 32


class Recipe(NamedTuple):
    """The public call that made a live grid. A pickle holds this, and makes the call again."""

    source: Any  # a grid or a tile map
    method: str
    arguments: dict[str, Any]


class MapState:
    """A map's editor, what it knows of its walls, and the live maps that follow it."""

    def __init__(
        self,
        editor: Editor,
        real_walls: RealWalls | None,
        unknown: Mask | None,
        occupancy: Reading | None = None,
    ) -> None:
        self.editor, self.lock = editor, RLock()
        editor.real_walls = real_walls  # whoever holds these never sees them change
        self.occupancy = occupancy
        self.followers: list[tuple[weakref.ref[MapState], Rule]] = []
        self.recipe: Recipe | None = None
        self._source: MapState | None = None
        self._elevation = editor.terrain.elevation
        self._unknown = None if unknown is None else unknown.copy()

    @property
    def unknown(self) -> Mask | None:
        """The `[y, x]` mask of the space that a robot has not mapped, if there is any."""
        return self._unknown if self._source is None else self._source.unknown

    def add_follower(self, follower: MapState, rule: Rule, recipe: Recipe) -> None:
        """Keep `follower` up to date. The lock must have been held since it was derived."""
        follower._source, follower._unknown = self, None
        follower.lock, follower.recipe = self.lock, recipe
        self._live_maps()  # which drops the dead
        self.followers.append((weakref.ref(follower), rule))

    def rules(self) -> Iterator[Rule]:
        """The rules of all the live maps that an edit would reach."""
        for follower, rule in self._live_maps():
            yield rule
            yield from follower.rules()

    def check_editable(self) -> None:
        if self._source is not None:
            raise WaygridError(
                "a live grid follows the map that it was made from, and takes no edits of its own: "
                "edit that map, or a copy() of this grid"
            )

    def write(self, key: Any, value: Any) -> None:
        """`grid[key] = value`. A cell that is written is no longer unknown."""
        with self.lock:
            unknown = None if self._unknown is None else self._unknown_after_writing(key)
            is_alone = not self.followers and unknown is None and self._source is None
            if is_alone and (self._elevation is None or not self._may_reach_nodata(key)):
                editing.write(self.editor, key, value)
                return
            self.check_editable()
            draft = self._draft()
            editing.write(draft, key, value)
            if unknown is not None:
                self._draft_unknown(draft, *unknown)
            self._commit(draft)

    def write_cells(self, cells: NDArray[np.uint32], costs: Costs) -> None:
        """Write costs that are known to be valid, to a map that is not live.

        Unknown space stays as it is. A few cells of a map that none follows are each an edit.
        """
        width, size = self.editor.terrain.width, self.editor.terrain.size
        with self.lock:
            if not self.followers and len(cells) <= _FEW_CELLS + _SHARE_OF_MAP * size:
                for cell, cost in zip(cells.tolist(), costs.tolist(), strict=True):
                    self.editor.set_cell(cell % width, cell // width, cost)
            elif len(cells):
                rows, columns = np.divmod(cells, width)
                top, left = int(rows.min()), int(columns.min())
                box = slice(top, int(rows.max()) + 1), slice(left, int(columns.max()) + 1)
                draft = self._draft()
                area = draft.costs(box)
                area[rows - top, columns - left] = costs
                draft.set_costs(box, area)
                self._commit(draft)

    def paste(self, box: Box, costs: Costs, unknown: Mask | None) -> None:
        """Replace a box of cells, and whether each is unknown. Only what differs is edited."""
        self.check_editable()
        with self.lock:
            draft = self._draft()
            draft.set_costs(box, costs)
            if unknown is not None:
                self._draft_unknown(draft, box, unknown)
            elif self._unknown is not None:
                self._draft_unknown(draft, box, np.zeros(costs.shape, np.bool_))
            self._commit(draft)

    def edit_passage(self, edit: Callable[..., None], a: CellLike, b: CellLike, *more: Any) -> None:
        """Call one of the functions of passages.py, to add or remove a link or a block."""
        self.check_editable()
        with self.lock:
            if not self.followers:
                edit(self.editor, a, b, *more)
                return
            if edit is passages.block:
                for rule in self.rules():
                    rule.check_blocks()
            draft, ends = self._draft(), [as_cell(end, self.editor.terrain) for end in (a, b)]
            edit(draft, *ends, *more)
            self._commit(draft, [index_of(end, self.editor.terrain) for end in ends])

    def link_many(self, pairs: Any, costs: Any, both_ways: object) -> None:
        """Add links, as one edit."""
        self.check_editable()
        links = passages.read_links(self.editor.terrain, pairs, costs)
        is_two_way = switch(both_ways, "both_ways")
        with self.lock:
            draft = self._draft()
            for a, b, cost in links:
                draft.set_passage(True, a, b, cost, is_two_way)
            self._commit(draft, {end for a, b, _ in links for end in (a, b)})

    def _may_reach_nodata(self, key: Any) -> bool:
        """Whether a key may select a cell that has no height, which only a draft keeps a wall."""
        if not self._elevation.has_nodata:
            return False
        if type(key) is tuple and len(key) == 2 and type(key[0]) is type(key[1]) is int:
            x, y = as_cell(key, self.editor.terrain)
            return math.isnan(self._elevation.heights[y, x])
        return True

    def _unknown_after_writing(self, key: Any) -> tuple[Box, Mask] | None:
        """A box of the mask of unknown space, as it will be; or None if it stays as it is."""
        assert self._unknown is not None
        box, selected = editing.selection(self.editor.terrain, key)
        if not np.count_nonzero(self._unknown[box]):
            return None
        unknown = self._unknown[box].copy()
        unknown[selected] = False
        return box, unknown

    def _live_maps(self) -> list[tuple[MapState, Rule]]:
        """Those that follow this map directly. The ones that have been dropped are forgotten."""
        alive = [(state, rule) for ref, rule in self.followers if (state := ref()) is not None]
        if len(alive) < len(self.followers):
            self.followers = [(weakref.ref(state), rule) for state, rule in alive]
        return alive

    def _draft(self) -> Draft:
        """Begin an edit of this map, and of all that follow it."""
        followers = [(state._draft(), rule) for state, rule in self._live_maps()]
        return _draft_class()(self.editor, followers)

    def _draft_unknown(self, draft: Draft, box: Box, unknown: Mask) -> None:
        if self._unknown is None:
            self._unknown = np.zeros(editing.costs_of(self.editor.terrain).shape, np.bool_)
        draft.pending.set_unknown(self._unknown, box[1].start, box[0].start, unknown)

    def _commit(self, draft: Draft, passage_ends: Iterable[int] = ()) -> None:
        """Make a drafted edit of this map, together with those of all that follow it."""
        if draft.followers:
            from .derivation import pass_on

            width = self.editor.terrain.width
            pass_on(draft, [cell_at(end, width) for end in passage_ends])
        draft.commit()


@cache
def _draft_class() -> type[Draft]:
    """Import it on first use, as most programs have no live grid."""
    from .draft import Draft

    return Draft
