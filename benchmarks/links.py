"""What links add to the time of routes and fields that could do without them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

import numpy as np

import waygrid as wg
from waygrid import generate

from .contenders import Cell
from .report import best_times, duration, row, table_head, times

_SIDE = 256  # of a floor
_FLOORS = 8
_KINDS: dict[str, Callable[..., wg.Grid]] = {
    "open floors": partial(generate.noise, walls=0),
    "rooms": generate.rooms,
    "caves": generate.cave,
    "hills": generate.hills,
    "10% noise": partial(generate.noise, walls=0.1),
    "25% noise": partial(generate.noise, walls=0.25),
    "narrow mazes": generate.maze,
    "mazes 4 cells wide": partial(generate.maze, corridor=4),
}


def measure() -> Iterator[str]:
    yield table_head("Work", "Links", "Without them", "With them", "Ratio")
    yield from _distant_links()
    for kind in _KINDS:
        for moves in (4, 8):
            yield _within_a_floor(kind, moves, 4)
    yield _within_a_floor("rooms", 8, 100)
    yield _updated()


def _compare(work: str, links: str, jobs: list[Callable[[], object]], calls: int) -> str:
    without, with_them = (seconds / calls for seconds in best_times(jobs, 9))
    return row(work, links, duration(without), duration(with_them), times(with_them / without))


def _routes(grid: wg.Grid, pairs: list[tuple[Cell, Cell]]) -> None:
    for start, goal in pairs:
        _cells = grid.route(start, goal).array


def _distant_links() -> Iterator[str]:
    plain = wg.Grid.from_costs(np.ones((1024, 1024)), moves=8)
    linked, chance = plain.copy(), np.random.default_rng(0)
    for x, y, u, v in chance.integers(512, 1024, (100_000, 4)).tolist():
        linked.link((x, y), (u, v - ((x, y) == (u, v))), 1, both_ways=False)
    step = [((10, 10), (11, 10))]
    jobs: list[Callable[[], object]] = [partial(_routes, it, step * 2000) for it in (plain, linked)]
    yield _compare("A one-step route", "100,000 distant ones", jobs, 2000)

    def link_and_route(grid: wg.Grid) -> None:
        for x in range(600, 700):
            grid.link((x, 300), (x, 400), 1)
            _routes(grid, step)
            grid.unlink((x, 300), (x, 400))

    jobs = [partial(link_and_route, grid) for grid in (plain, linked)]
    yield _compare("A new link, and that route", "100,000 others", jobs, 100)


def building(kind: str, moves: int, stairs: int) -> tuple[wg.Grid, wg.Grid]:
    """Floors with a wall between them: without stairs, and with so many from each to the next."""
    floors = [_KINDS[kind](_SIDE, _SIDE, seed=seed).costs for seed in range(_FLOORS)]
    walled = [np.pad(floor, [(0, 1), (0, 0)], constant_values=wg.WALL) for floor in floors]
    plain = wg.Grid.from_costs(np.vstack(walled), moves=moves)
    linked, chance = plain.copy(), np.random.default_rng(0)
    for level in range(_FLOORS - 1):
        open_on_both = np.argwhere(floors[level] + floors[level + 1] < wg.WALL)
        for y, x in chance.choice(open_on_both, stairs, replace=False).tolist():
            y += level * (_SIDE + 1)
            linked.link((x, y), (x, y + _SIDE + 1), 3)
    return plain, linked


def _within_a_floor(kind: str, moves: int, stairs: int) -> str:
    grids, chance, pairs = building(kind, moves, stairs), np.random.default_rng(1), []
    for top in range(0, grids[0].height, _SIDE + 1):
        cells = np.argwhere(grids[0].costs[top : top + _SIDE].T < wg.WALL)
        cells[:, 1] += top
        pairs += [((x, y), (u, v)) for (x, y), (u, v) in chance.choice(cells, (8, 2)).tolist()]
    work = f"A route within one of {_FLOORS} floors: {kind}, {moves} moves"
    jobs: list[Callable[[], object]] = [partial(_routes, grid, pairs) for grid in grids]
    return _compare(work, f"{stairs * (_FLOORS - 1)} stairs", jobs, len(pairs))


def _updated() -> str:
    """Each edit and each link changes the costs of only a few cells."""
    grid = wg.Grid.from_costs(np.ones((512, 512)), moves=8)
    field, places = grid.field_to((0, 0)), count()

    def update_after(edit: Callable[[int, int], None]) -> None:
        nonlocal field
        for _ in range(20):
            edit(511 - next(places) % 400, 511)
            field = field.updated(grid)

    jobs: list[Callable[[], object]] = [
        partial(update_after, lambda x, y: grid.__setitem__((x, y), 2)),
        partial(update_after, lambda x, y: grid.link((x, y - 3), (x, y), 2.9)),
    ]
    return _compare("`field.updated` after one edit", "the edit is a new link", jobs, 20)
