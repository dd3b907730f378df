"""Ctrl-C at any moment of any edit, or of a call that mends a table, leaves everything true.

Each kind of map is crossed with each kind of edit. A trace function raises at a chosen moment.
Afterwards all the grids together must be as they were before the edit or as they are after it,
and must answer every question as grids do that were made afresh.
"""

import _thread
import linecache
import operator
import os
import sys
import threading
import zlib
from functools import partial
from inspect import CO_GENERATOR
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

import waygrid as wg
from waygrid import _grid_access
from waygrid._core.search.run import Run
from waygrid._planning.query import read_query

WALL = wg.WALL
WIDTH, HEIGHT = 96, 14  # wide enough for changes that are passed on singly
START, GOAL, POCKET = (3, 6), (90, 7), (20, 11)
DOOR, THIN_WALL, PORTAL = (40, 6), ((60, 6), (61, 6)), ((8, 3), (30, 3))
# How many seeded moments each case tries. An edit's last ones are all tried: it writes there.
MOMENTS = {"glance": 2, "deep": 300}.get(os.environ.get("WAYGRID_TESTS"), 8)
LAST_MOMENTS = 12
SOURCE = str(Path(wg.__file__).parent)


def plan():
    """0 is floor, 1 mud and 2 a wall. Two rooms share a door, and one has a sealed pocket."""
    ids = np.zeros((HEIGHT, WIDTH), int)
    ids[:, 40], ids[4:10, 40] = 2, 0
    ids[9:, 18:23], ids[10:13, 19:22] = 2, 0
    ids[2, 70] = ids[0, 1] = 2
    return ids


PRICES = {0: 1, 1: 3, 2: WALL}
COSTS = np.array([1, 3, WALL])
OCCUPANCY = np.array([0, 20, 100], np.int8)


def grid_of(moves=8):
    return wg.Grid.from_costs(COSTS[plan()], moves=moves)


def robot_map():
    values = OCCUPANCY[plan()]
    values[5:8, 48:56] = values[11:, 86:] = -1
    return wg.Grid.from_occupancy(values, 0.5, unknown=2)


def with_passages(source):
    source.link(*PORTAL, 2)
    source.block(*THIN_WALL)
    return source


def square(grid, live):
    return grid.for_size(2, live=live)


def disc(grid, live):
    return grid.inflated(0.9, margin=1, units="cells", live=live)


def priced(tiles, live):
    return tiles.grid(PRICES, default=2)


def swimmer(tiles, live):
    return tiles.grid({1: 1, 2: WALL}, default=4, moves=4)


# What makes each map, and then its chains of live grids, each following the one before.
MAPS = {
    "plain": (grid_of, []),
    "two followers": (grid_of, [[square], [disc]]),
    "chain": (lambda: grid_of(4), [[square, disc]]),
    "wrapped": (lambda: grid_of(wg.Moves(8, wrap="xy")), [[square, square]]),
    "hexagons": (lambda: grid_of(wg.Moves.hex("odd-r")), [[disc]]),
    "passages": (lambda: with_passages(grid_of()), [[square, square]]),
    "robot": (robot_map, []),
    "robot with a body": (robot_map, [[disc]]),
    "tiles": (
        lambda: with_passages(wg.TileMap(plan(), moves=8)),
        [[priced, square], [swimmer]],
    ),
}


def put(key, tile):
    def edit(source):
        source[key] = tile if isinstance(source, wg.TileMap) else COSTS[tile]

    return edit


def scattered():
    mask = np.zeros((HEIGHT, WIDTH), bool)
    mask[[0, 6, 13, 6, 12], [0, 5, 2, 88, 95]] = True
    return mask


def new_tiles(tiles):
    tiles[10:12, 6] = ["lava", "ice"]


def newer_plan():
    ids = plan()
    ids[:, 40], ids[9, 19:22], ids[3:9, 80] = 2, 0, 1
    return ids


def update(grid):
    grid.update(wg.Grid.from_costs(COSTS[newer_plan()], placement=grid.placement))


def patch(grid):
    grid.update({"x": 47, "y": 5, "width": 3, "height": 2, "data": [-1, 100, 0, 20, 0, -1]})


def discover(grid):
    """As a navigator writes what it sees to the map that it keeps."""
    cells = np.array([6 * WIDTH + 9, 7 * WIDTH + 11], np.uint32)
    _grid_access.set_costs(grid, cells, np.array([WALL, 3]))


def is_grid(name):
    return name != "tiles"


def takes_blocks(name):
    return not any(disc in chain for chain in MAPS[name][1])


def has_passages(name):
    return name in ("passages", "tiles")


def always(name):
    return True


# Each edit, and the maps that take it.
EDITS = {
    "cell": (put((52, 6), 2), always),
    "cell that opens a way": (put((20, 9), 0), always),
    "slice": (put((40, slice(None)), 2), always),
    "slice with steps": (put((slice(95, 30, -9), slice(0, None, 6)), 1), always),
    "mask": (put(scattered(), 2), always),
    "update": (update, is_grid),
    "patch": (patch, lambda name: name.startswith("robot")),
    "discovery": (discover, lambda name: is_grid(name) and MAPS[name][1]),
    "new tile ids": (new_tiles, lambda name: not is_grid(name)),
    "link": (lambda source: source.link((4, 4), POCKET, 1), always),
    "unlink": (lambda source: source.unlink(*PORTAL), has_passages),
    "block": (lambda source: source.block((50, 6), (51, 6)), takes_blocks),
    "unblock": (lambda source: source.unblock(*THIN_WALL), has_passages),
}
CASES = [(name, edit) for name in MAPS for edit, (_, fits) in EDITS.items() if fits(name)]


def any_angle(grid):
    place = grid.to_world if grid.placement else tuple
    try:
        return [grid.route_any_angle(place(START), place(GOAL), radius=r).cost for r in (0.2, 0.7)]
    except wg.WaygridError:  # links, hexagons or wrapped edges
        return [-1]


def by_wavefront(grid):
    try:
        return [
            grid.route(START, goal, algorithm="wavefront").cost for goal in (GOAL, [GOAL, DOOR])
        ]
    except wg.WaygridError:  # the map is not plain
        return [-1]


# Each reads a table that the grid keeps between questions, and returns numbers.
QUESTIONS = {
    "jump bits, links, and what prepare builds": lambda grid: [
        grid.route(*ends).cost for ends in ((START, GOAL), (GOAL, (5, 1)), ((52, 2), (52, 11)))
    ],
    "neighbourhoods": lambda grid: grid.route(START, GOAL, algorithm="astar").cost,
    "wavefront": by_wavefront,
    "components": lambda grid: [grid.reachable(START, POCKET), grid.reachable(POCKET, GOAL)],
    "labels": lambda grid: [grid.region_of(cell) for cell in (START, POCKET, GOAL)],
    "real walls": lambda grid: [
        grid.route(cell, GOAL, snap=3).cost for cell in ((19, 10), (39, 2), (41, 6), (52, 7))
    ],
    "roadmaps": any_angle,
}


class Kept(NamedTuple):
    """What a program may hold from before an edit."""

    costs: Any
    follower: _grid_access.Follower
    field: wg.Field
    field_costs: Any
    navigator: wg.Navigator
    planned_cost: float


class World:
    """A map and its live grids."""

    def __init__(self, name, edit=None, live=True):
        make, chains = MAPS[name]
        self.source = make()
        if edit:
            edit(self.source)
        self.grids = [self.source] if is_grid(name) else []
        for chain in chains:
            grid = self.source
            for derive in chain:
                grid = derive(grid, live)
                self.grids.append(grid)

    def used(self, prepare=True):
        """Build every table, so that an edit has them all to mend."""
        self.kept = []
        for grid in self.grids:
            if prepare:
                grid.prepare()
            ask(grid)
            field, navigator = grid.field_to(GOAL).updated(grid), wg.Navigator(GOAL)
            navigator.next_step(wg.Snapshot(grid, START))
            journal = grid[:, :], _grid_access.Follower(_grid_access.editor_of(grid))
            cost = grid.cost_of(navigator.remaining)
            self.kept.append(Kept(*journal, field, field.costs.copy(), navigator, cost))
        return self

    def contents(self):
        tiles = [] if isinstance(self.source, wg.Grid) else [self.source.ids.tolist()]
        return tiles + [contents(grid) for grid in self.grids]

    def check_against(self, fresh):
        assert self.contents() == fresh.contents()
        for grid, kept, (answers, costs) in zip(self.grids, self.kept, fresh.answers, strict=True):
            for question, answer in ask(grid).items():
                assert answer == pytest.approx(answers[question]), question
            np.testing.assert_allclose(kept.field.updated(grid).costs, costs)
            np.testing.assert_array_equal(kept.field.costs, kept.field_costs)
            check_journal(grid, kept)
            # A plan is kept only while it gets no dearer.
            kept.navigator.next_step(wg.Snapshot(grid, START))
            best = costs[START[::-1]]
            assert grid.cost_of(kept.navigator.remaining) <= max(best, kept.planned_cost) + 1e-9


def afresh(name, edit=None):
    """The same grids, made from the map as it is after the edit, with their answers."""
    world = World(name, edit, live=False)
    world.answers = [(ask(grid), grid.field_to(GOAL).costs) for grid in world.grids]
    return world


def ask(grid):
    return {name: question(grid) for name, question in QUESTIONS.items()}


def contents(grid):
    masks = _grid_access.unknown_space(grid), _grid_access.too_tight(grid)
    marked = [None if mask is None else mask.tobytes() for mask in masks]
    real_blocks = grid._real_walls and set(grid._real_walls.blocks)
    return grid.costs.round(9).tobytes(), grid.links, grid.blocks, marked, real_blocks


def check_journal(grid, kept):
    _, before = kept.follower.copy().catch_up(_grid_access.editor_of(grid))
    if before is not None:
        rewound = grid[:, :]
        rewound.flat[list(before)] = list(before.values())
        np.testing.assert_array_equal(rewound, kept.costs)


def traced(call, at_each_moment):
    """Run `call`, stopping in waygrid's code at each line, and as each function begins and ends."""

    def trace(frame, event, _):
        code = frame.f_code
        if not code.co_filename.startswith(SOURCE):
            return None
        if event == "line":
            # Python never takes a signal between a `with` block and its `__exit__`.
            is_moment = (
                not linecache.getline(code.co_filename, frame.f_lineno)
                .lstrip()
                .startswith(("with ", "try:"))
            )
        else:  # an exception is lost in a generator that is being dropped
            is_moment = event in ("call", "return") and not code.co_flags & CO_GENERATOR
        if is_moment:
            at_each_moment()
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    finally:
        sys.settrace(before)


def count_moments(call):
    moments = []
    traced(call, lambda: moments.append(None))
    return len(moments)


def interrupt(call, moment):
    """Raise at that moment of the call. Returns whether the call lasted so long."""
    error, passed = (KeyboardInterrupt, MemoryError)[moment % 2]("on purpose"), count()

    def at_each_moment():
        if next(passed) == moment:
            raise error

    try:
        traced(call, at_each_moment)
    except (KeyboardInterrupt, MemoryError) as raised:
        if raised is not error:
            raise
        error = None  # or its traceback would keep the call's frames, and what they hold
        return True
    return False


def seeded_moments(total, *case, how_many=MOMENTS):
    chance = np.random.default_rng(zlib.crc32(repr(case).encode()))
    return sorted(chance.choice(total, min(how_many, total), replace=False).tolist())


def in_another_thread(call):
    """A lock that this thread still held would keep that one waiting."""
    errors = []

    def run():
        try:
            call()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(60)
    assert not thread.is_alive(), "a lock is still held"
    if errors:
        raise errors[0]


@pytest.mark.parametrize(("name", "edit_name"), CASES)
def test_an_edit_reaches_every_grid_or_none(name, edit_name):
    edit = EDITS[edit_name][0]
    before, after = afresh(name), afresh(name, edit)
    states = before.contents(), after.contents()
    assert states[0] != states[1]

    def moments_of_edit():
        world = World(name)
        return count_moments(lambda: edit(world.source))

    total = min(moments_of_edit(), moments_of_edit())  # the first may import modules
    moments = {*seeded_moments(total, name, edit_name), *range(max(total - LAST_MOMENTS, 0), total)}

    # Until the edit gets through, one world takes all the interrupts, and keeps any harm they do.
    world = World(name).used()
    for moment in sorted(moments):
        was_interrupted = interrupt(lambda: edit(world.source), moment)
        now = world.contents()
        assert now in states, f"at moment {moment} of {total}"
        if now == states[1]:
            break
        assert was_interrupted
        if moment == total - LAST_MOMENTS:
            in_another_thread(lambda: world.check_against(before))
    assert moment > 0
    in_another_thread(lambda: world.check_against(after))
    in_another_thread(lambda: edit(world.source))
    assert world.contents() == states[1]


def catch_up_field(world):
    for grid, kept in zip(world.grids, world.kept, strict=True):
        kept.field.updated(grid).updated(grid)
        kept.field.route(START)  # the older field restores itself


def catch_up_navigator(world):
    for grid, kept in zip(world.grids, world.kept, strict=True):
        kept.navigator.next_step(wg.Snapshot(grid, START))


def make_live_grid(world):
    last = world.grids[-1]
    world.spare = disc(last, True) if last.moves.layout else square(last, True)
    if isinstance(world.source, wg.TileMap):
        world.spare = swimmer(world.source, True)


# The calls that build or mend a table.
CALLS = {
    "prepare": lambda world: world.grids[-1].prepare(),
    "routes": lambda world: ask(world.grids[-1]),
    "regions": lambda world: world.grids[-1].regions(),
    "region_of": lambda world: QUESTIONS["labels"](world.grids[-1]),
    "any angle": lambda world: any_angle(world.grids[-1]),
    "field.updated": catch_up_field,
    "navigator": catch_up_navigator,
    "making a live grid": make_live_grid,
}


# The edits that come before the call. After a wall, the map is still fit for a hierarchy.
FIRST_EDITS = {
    "mud": put((slice(84, 87), slice(5, 9)), 1),
    "wall": put((slice(84, 87), slice(5, 9)), 2),
    "link": EDITS["link"][0],
    "block": EDITS["block"][0],
}


@pytest.mark.parametrize(
    ("name", "edit_name", "call_name"),
    [
        *product(["plain", "robot with a body", "tiles"], ["mud"], CALLS),
        *product(["plain"], ["wall"], ["prepare", "routes"]),
        *product(["plain", "passages"], ["link", "block"], ["routes", "field.updated"]),
    ],
)
def test_a_call_that_mends_a_table_can_be_interrupted(name, edit_name, call_name):
    call, first, second = CALLS[call_name], FIRST_EDITS[edit_name], put((slice(86, 88), 7), 2)
    between, after = afresh(name, first), afresh(name, lambda map_: (first(map_), second(map_)))

    def edited():
        world = World(name).used(prepare=False)
        first(world.source)
        return world

    world = edited()
    total = count_moments(lambda: call(world))
    moments = seeded_moments(total, name, call_name, how_many=max(MOMENTS * 3 // 4, 1))
    interrupted = 0
    for n, moment in enumerate(moments):
        world = edited()
        interrupted += interrupt(partial(call, world), moment)
        if n % 2:  # the next thing may be a question, or an edit
            in_another_thread(partial(second, world.source))
        in_another_thread(partial(world.check_against, after if n % 2 else between))
    assert interrupted


def test_the_plain_map_has_the_tables_that_only_plain_maps_have():
    world = World("plain").used()
    FIRST_EDITS["wall"](world.source)
    assert world.source.route(START, DOOR).algorithm == "hierarchy"
    assert min(by_wavefront(world.source)) > 0


def test_ctrl_c_while_the_links_are_put_in_their_tree(ctrl_c):
    """Only compiled code runs between the signal and the tree, so that is what hears it."""
    grid = wg.Grid.from_costs(np.ones((100, 100)))
    for x, y in product(range(100), range(99)):
        grid.link((x, y), (99 - x, y + 1), 0.5)
    terrain = grid._editor.terrain
    query = read_query(terrain, (0, 0), (0, 98), "astar", {})
    returned = []
    calls = [_thread.interrupt_main, partial(Run, terrain, query)]
    with pytest.raises(KeyboardInterrupt):
        returned.extend(map(operator.call, calls))
    assert returned == [None]
    assert grid.route((0, 0), (0, 98)).cost == 49


@pytest.mark.parametrize(
    ("name", "edit_name"),
    [("wrapped", "mask"), ("passages", "unblock"), ("tiles", "link"), ("robot", "patch")],
)
def test_another_thread_never_sees_a_part_of_an_edit(name, edit_name):
    """At every moment, do what a search in another thread would: take each map, and hold it."""
    edit, world = EDITS[edit_name][0], World(name)
    states, seen, held = [world.contents(), World(name, edit).contents()], set(), []

    def look():
        seen.add(states.index(world.contents()))
        held.append([_grid_access.batch_solver(grid, 1, None) for grid in world.grids])

    traced(lambda: edit(world.source), look)
    assert seen == {0, 1}


SNAPPING = {
    "route": lambda grid: grid.route((3, 3), (5, 5), snap=2).cost,
    "batch": lambda grid: grid.route_many([((3, 3), (5, 5))], 1, snap=2)[0].cost,
    "field": lambda grid: grid.field_from((3, 3), snap=2)[5, 5],
}


@pytest.mark.parametrize("question", SNAPPING)
def test_snap_sees_the_real_walls_of_its_own_map(question):
    """Another thread removes or builds a wall at each moment in turn. With the costs of one map
    and the real walls of the other, the start would be snapped through the wall."""

    def answer(was, becomes, moment):
        grid = wg.Grid.from_costs(np.ones((8, 8)))
        grid[:, 4] = was
        ogre, passed, answers = grid.for_size(3, live=True), count(), []

        def at_each_moment():
            if next(passed) == moment:
                grid[:, 4] = becomes

        traced(lambda: answers.append(SNAPPING[question](ogre)), at_each_moment)
        return answers[0], next(passed)

    for was, becomes in ((WALL, 1), (1, WALL)):
        answer(was, becomes, None)  # the first call imports modules
        moments = seeded_moments(answer(was, becomes, None)[1], question, how_many=25 * MOMENTS)
        assert {answer(was, becomes, moment)[0] for moment in [0, *moments]} == {4, WALL}
