"""A live crowd at a game's and a fleet's work: jams, orders, mixed units and delays."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import permutations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import waygrid as wg

from .contenders import Cell
from .crowds import Task, at_random, crowd_of, game_map, largest_component, peer_query
from .fleets import DELAYED, SHARES, WAREHOUSE, collisions, fleet
from .report import duration, row, table_head, times

MOST_TICKS = 10_000
RING = ".....\n.###.\n....."
SMALL_TASKS = 300
ARMY, SIZES, SPEEDS = 300, (1, 2, 3), (0.5, 0.75, 1)
BUILDING, BUILDINGS, TICKS_A_BUILDING = 4, 20, 5  # its side, the most that stand, and how often


def measure(maps: Path | None) -> Iterator[str]:
    yield table_head("Work", "Result")
    yield gap()
    yield turns()
    yield gathering()
    yield small_tasks()
    yield five_against_five()
    yield followers(maps)
    yield mixed_army(maps)
    for units in (200, 600):
        yield endless_tasks(maps, units)
    for (name, units), rate in product(DELAYED, SHARES):
        yield delays(maps, name, units, rate)


def _ticks_to_arrive(crowd: wg.Crowd, tick: Callable[[], object]) -> int:
    """It is MOST_TICKS if they do not."""
    for ticks in range(MOST_TICKS):
        if crowd.arrived.all():
            return ticks
        tick()
    return MOST_TICKS


def _arrivals(crowd: wg.Crowd, ticks: int) -> str:
    if crowd.arrived.all():
        return f"all arrive in {ticks:,} ticks"
    return f"only {crowd.arrived.sum():,} arrive in {ticks:,} ticks"


def _through_the_gap(moves: int) -> NDArray[np.int32]:
    """The positions at each tick, until the last unit is past the wall."""
    grid = wg.Grid.from_costs(np.ones((80, 120)), moves=moves)
    grid[58:62, :20] = grid[58:62, 40:] = wg.WALL
    crowd = wg.Crowd(grid)
    crowd.set_goal([crowd.add((5 + i % 20, 55 + i // 20)) for i in range(ARMY)], (105, 65))
    rows = [crowd.positions]
    while rows[-1][:, 0].min() < 62:
        if len(rows) > MOST_TICKS:
            raise RuntimeError("the army does not get through the gap")
        rows.append(crowd.step())
    return np.array(rows)


def gap() -> str:
    four, eight = (len(_through_the_gap(moves)) - 1 for moves in (4, 8))
    work = f"{ARMY} units through a gap 20 wide, with 4 moves and with 8"
    return row(work, f"{four} and {eight} ticks")


def turns() -> str:
    paths = np.diff(_through_the_gap(8), axis=0).swapaxes(0, 1)
    steps = [path[path.any(axis=1)] for path in paths]
    sharp = np.concatenate([(path[1:] * path[:-1]).sum(axis=1) < 0 for path in steps])
    return row("Their steps that turn by over 90°, with 8 moves", f"{sharp.mean():.1%}")


def gathering(units: int = 1000) -> str:
    starts, ticks = [(i % 32, i // 32) for i in range(units)], []
    for moves in 4, 8:
        grid = wg.Grid.from_costs(np.ones((200, 200)), moves=moves)
        crowd = crowd_of(Task("", grid, starts, [(120, 120)] * units))
        ticks.append(_ticks_to_arrive(crowd, crowd.step))
    work = f"{units:,} units cross a field and gather, with 4 moves and with 8"
    return row(work, f"{ticks[0]} and {ticks[1]} ticks")


def _fewest_ticks(task: Task) -> int | None:
    """By breadth-first search over all the units' cells. With 4 moves, no steps can cross."""
    choices = {cell: [cell, *task.grid.neighbors(cell)] for cell in largest_component(task.grid)}
    ticks, frontier = {tuple(task.starts): 0}, deque([tuple(task.starts)])
    while frontier and tuple(task.goals) not in ticks:
        before = frontier.popleft()
        for after in product(*(choices[cell] for cell in before)):
            if after in ticks or len(set(after)) < len(after):
                continue
            moves = zip(before, after, strict=True)
            if not any(move == other[::-1] for move, other in permutations(moves, 2)):
                ticks[after] = ticks[before] + 1
                frontier.append(after)
    return ticks.get(tuple(task.goals))


def _small_tasks() -> Iterator[tuple[Task, int]]:
    """Those that have a solution, with its ticks. Every third is on a ring."""
    chance, found = np.random.default_rng(0), 0
    while found < SMALL_TASKS:
        walls = chance.random([(3, 5), (2, 7), (3, 4)][chance.integers(3)]) < 0.25
        grid = wg.Grid.from_walls(walls) if found % 3 else wg.Grid.from_text(RING)
        room, units = largest_component(grid), 2 + found % 2
        if len(room) > units:
            ends = ([room[i] for i in chance.choice(len(room), units, False)] for _ in range(2))
            task = Task("", grid, next(ends), next(ends))
            if fewest := _fewest_ticks(task):
                found += 1
                yield task, fewest


def small_tasks() -> str:
    ratios, too_slow = [], 0
    for task, fewest in _small_tasks():
        crowd = crowd_of(task)
        ticks = _ticks_to_arrive(crowd, crowd.step)
        ratios.append(ticks / fewest)
        too_slow += ticks > 3 * fewest + 5
    return row(
        f"{SMALL_TASKS} tasks for 2 or 3 units on up to 15 cells, against the optimum",
        f"at worst {times(max(ratios))}; {too_slow} take over 3 times the optimum plus 5",
    )


def five_against_five() -> str:
    grid = wg.Grid.from_text(f"{'.' * 19}\n{'#' * 9}.{'#' * 9}")
    starts = [(x, 0) for x in (*range(5), *range(14, 19))]
    crowd = crowd_of(Task("", grid, starts, starts[::-1]))
    ticks = _ticks_to_arrive(crowd, crowd.step)
    return row("Five against five in a corridor with one bay", _arrivals(crowd, ticks))


def _mean_tick(tick: Callable[[], object], ticks: int = 100) -> float:
    """Without the first, which finds the routes."""
    tick()
    began = time.perf_counter()
    for _ in range(ticks):
        tick()
    return (time.perf_counter() - began) / ticks


def _chase(task: Task) -> wg.Crowd:
    """The task's units without goals, and then one that sets off on a long way."""
    crowd = crowd_of(task._replace(goals=task.starts))
    room = sorted(set(largest_component(task.grid)) - set(task.starts))
    crowd.add(room[len(room) // 4], room[-len(room) // 4])
    return crowd


def followers(maps: Path | None) -> str:
    task = at_random(*game_map(maps, "Aftershock", 512, 8), ARMY)
    crowd = _chase(task)
    crowd.follow(range(ARMY), ARMY)
    following, ordinary = _mean_tick(crowd.step), _mean_tick(crowd_of(task).step)
    return row(
        f"{ARMY} units follow one that moves, on {task.name}",
        f"{duration(following)} a tick, {times(following / ordinary)} an ordinary one",
    )


def _square(cell: Cell, side: int) -> tuple[slice, slice]:
    return slice(cell[0], cell[0] + side), slice(cell[1], cell[1] + side)


def mixed_army(maps: Path | None) -> str:
    """Units and buildings have plots of their own, so that no start or goal is built on."""
    name, grid = game_map(maps, "Aftershock", 512, 8)
    query, chance = peer_query(at_random(name, grid, 200)), np.random.default_rng(0)
    room = largest_component(grid.for_size(BUILDING))
    plots = [(x, y) for x, y in room if x % BUILDING == y % BUILDING == 0]
    plots = [plots[i] for i in chance.permutation(len(plots))]
    west = [plot for plot in plots if plot[0] < grid.width / 3][:ARMY]
    east = [plot for plot in plots if plot[0] > grid.width * 2 / 3][:ARMY]
    taken = {*west, *east}
    sites = [_square(plot, BUILDING) for plot in plots if plot not in taken]
    crowd = wg.Crowd(grid)
    kinds = list(product(SIZES, SPEEDS))
    for unit, ends in enumerate(zip(west, east, strict=True)):
        size, speed = kinds[unit % len(kinds)]
        crowd.add(*(ends[::-1] if unit % 2 else ends), size=size, speed=speed)
    seconds: list[float] = []

    def tick() -> None:
        began, (site, phase) = time.perf_counter(), divmod(len(seconds), TICKS_A_BUILDING)
        if phase == 0:
            grid[sites[site % len(sites)]] = wg.WALL
        elif phase == 1 and site >= BUILDINGS:
            grid[sites[(site - BUILDINGS) % len(sites)]] = 1
        crowd.step()
        seconds.append(time.perf_counter() - began)

    ticks = _ticks_to_arrive(crowd, tick)
    return row(
        f"{ARMY} units of 3 sizes and 3 speeds cross {name} while buildings come and go",
        f"{_arrivals(crowd, ticks)}; a tick costs {np.mean(seconds) / query:.2f} pyastar2d queries",
    )


def endless_tasks(maps: Path | None, units: int, ticks: int = 1000) -> str:
    """A new goal is never another unit's, so that each one counted is really reached."""
    task, chance = fleet(maps, WAREHOUSE, units), np.random.default_rng(1)
    crowd, goals, reached = crowd_of(task), list(task.goals), 0
    spare = sorted(set(largest_component(task.grid)) - set(goals))
    for _ in range(ticks):
        crowd.step()
        for unit in np.flatnonzero(crowd.arrived).tolist():
            drawn = chance.integers(len(spare))
            goals[unit], spare[drawn] = spare[drawn], goals[unit]
            crowd.set_goal(unit, goals[unit])
            reached += 1
    work = f"{units} units with endless tasks in {task.name}"
    return row(work, f"{reached / ticks:.2f} goals a tick")


def delays(maps: Path | None, name: str, units: int, rate: float) -> str:
    task, chance = fleet(maps, name, units), np.random.default_rng(1)
    crowd = crowd_of(task)

    def tick() -> None:
        before, delayed = crowd.positions, np.flatnonzero(chance.random(units) < rate)
        after = crowd.step(delayed=delayed.tolist())
        lengths = abs(after - before).sum(axis=1)
        if collisions(before, after):
            raise RuntimeError(f"units collide in {task.name}")
        if lengths.max() > 1 or lengths[delayed].any():
            raise RuntimeError(f"a unit makes a move that it cannot in {task.name}")

    ticks = _ticks_to_arrive(crowd, tick)
    work = f"{units} units in {task.name}, with {rate:.0%} of moves delayed"
    return row(work, f"{_arrivals(crowd, ticks)}, with no collision")
