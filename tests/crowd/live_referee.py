"""Passes calls on to a live crowd, and checks each tick. It shares no code with waygrid."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from oracle import ONE, Oracle
from volume_oracle import oracle_class

from .referee import body, cells, collision, for_size, neighbors, place

TOLERANCE = 1e-6


@dataclass
class Unit:
    size: int
    speed: float | None
    grid: Any
    goal: Any  # None unless the order is to go to just one cell
    target: int | None = None
    holds: bool = False
    credit: float = 0  # the most that it can have
    cost: float = math.inf  # the least that its present step has cost, as edits may change it


class State(NamedTuple):
    cell: tuple
    end: tuple
    point: tuple


def oracle_of(grid):
    kind = Oracle if grid.costs.ndim == 2 else oracle_class(grid.moves)
    return kind(grid.costs, grid.moves, grid.links, grid.blocks)


def shares(oracle, cell, end, point):
    """Each share of the step that would put a unit at this point."""
    periods = oracle.width * ("x" in oracle.moves.wrap), oracle.height * ("y" in oracle.moves.wrap)
    periods = (*periods, 0)[: len(cell)]
    straight = [b - a for a, b in zip(cell, end, strict=True)]
    ways = [(d, d - period, d + period) for d, period in zip(straight, periods, strict=True)]
    short = product(*({d for d in way if abs(d) == min(map(abs, way))} for way in ways))
    for step in [*short, *[straight] * ((cell, end) in oracle.links)]:
        axis = max(range(len(step)), key=lambda i: abs(step[i]))
        for lap in -1, 0, 1:
            share = (point[axis] + lap * periods[axis] - cell[axis]) / step[axis]
            misses = [p - a - share * d for p, a, d in zip(point, cell, step, strict=True)]
            misses = map(math.remainder, misses, [period or math.inf for period in periods])
            if -TOLERANCE <= share <= 1 + TOLERANCE and math.hypot(*misses) < TOLERANCE:
                yield share


def after_tick(unit, oracle, old, new, is_delayed):
    """Check one unit's part in a tick, and give its record afterwards."""
    prices, credit, cost = neighbors(oracle, old.cell), unit.credit, unit.cost
    if is_delayed and new[:2] == old[:2] and math.dist(new.point, old.point) < TOLERANCE:
        return replace(unit, cost=min(cost, prices.get(old.end, math.inf) / ONE))
    if old.end in prices:
        assert new.cell == old.end or new[:2] == old[:2], "a legal step is given up"
    else:
        credit, cost = min(credit, unit.speed or 0), math.inf
    if is_delayed:
        assert old.end not in prices, "a delayed unit moves"
        assert new == (old.cell,) * 3, "a delayed unit moves"
    if unit.holds:
        assert {new.cell, new.end} <= {old.cell, old.end}, "a unit that holds moves"
        assert new.cell == old.cell or new.end == new.cell, "a unit that holds moves"

    credit += unit.speed or math.inf
    if new.cell != old.cell:
        assert new.cell in prices, "no such step"
        credit -= min(cost, prices[new.cell] / ONE) * (1 - 2e-9)
        assert credit >= 0, "too fast"
        credit, cost = min(credit, unit.speed or 0), math.inf
    if new.end == new.cell:
        assert new.point == new.cell, "off its cell with no step under way"
        return replace(unit, credit=credit if new.cell != old.cell else 0, cost=math.inf)

    assert unit.speed, "a step of a unit with no speed takes over a tick"
    assert new.end in neighbors(oracle, new.cell), "no such step"
    cost = min(cost, neighbors(oracle, new.cell)[new.end] / ONE)
    share = min(shares(oracle, *new), default=None)
    assert share is not None, "off the line of its step"
    assert (share - TOLERANCE) * cost <= credit, "too fast"
    return replace(unit, credit=credit, cost=cost)


class Referee:
    """`oracle_of` gives the oracle of a grid as it is now. Call `note_edit` when that changes."""

    def __init__(self, crowd, oracle_of=oracle_of):
        self.crowd, self.oracle_of, self.units, self._oracles = crowd, oracle_of, {}, {}

    def note_edit(self):
        self._oracles = {}

    def oracle(self, grid=None, size=1):
        grid = self.crowd.grid if grid is None else grid
        if id(grid) not in self._oracles:
            self._oracles[id(grid)] = self.oracle_of(grid)
        return for_size(self._oracles[id(grid)], size)

    def add(self, cell, goal=None, **traits):
        number, grid = self.crowd.add(cell, goal, **traits), traits.get("grid")
        size = getattr(self.oracle(grid, traits.get("size", 1)), "size", 1)
        self.units[number] = Unit(size, traits.get("speed"), grid, goal or cell)
        return number

    def remove(self, unit):
        self.crowd.remove(unit)
        del self.units[unit]

    def set_goal(self, units, goal, **options):
        self.crowd.set_goal(units, goal, **options)
        is_one_cell = isinstance(goal, tuple) and not options.get("within")
        self._note_order(units, goal=goal if is_one_cell else None)

    def follow(self, units, target, **options):
        self.crowd.follow(units, target, **options)
        self._note_order(units, target=target)

    def hold(self, units):
        self.crowd.hold(units)
        self._note_order(units, holds=True)

    def _note_order(self, units, **order):
        order = {"goal": None, "target": None, "holds": False} | order
        for number in units if isinstance(units, list) else [units]:
            self.units[number] = replace(self.units[number], **order)

    def state(self):
        """By each unit's number."""
        crowd = self.crowd
        assert crowd.units == list(self.units)
        columns = map(cells, (crowd.positions, crowd._step_ends(), crowd.points))
        return dict(zip(self.units, map(State, *columns), strict=True))

    def held(self):
        """The cells of each body, at both ends of its step."""
        oracle = self.oracle()
        return [
            {*body(oracle, cell, self.units[n].size), *body(oracle, end, self.units[n].size)}
            for n, (cell, end, _) in self.state().items()
        ]

    def step(self, delayed=()):
        before = self.state()
        positions = cells(self.crowd.step(delayed=delayed))
        assert positions == cells(self.crowd.positions)
        self.judge(before, delayed)
        return positions

    def judge(self, before, delayed=()):
        """Check the tick that has led here from that state."""
        after, units = self.state(), {}
        for number, unit in self.units.items():
            oracle, old, new = self.oracle(unit.grid, unit.size), before[number], after[number]
            try:
                units[number] = after_tick(unit, oracle, old, new, number in delayed)
            except AssertionError as error:
                error.add_note(f"unit {number}, {unit}, from {old} to {new}")
                raise
        self._check_collisions(list(before.values()), list(after.values()))
        self._check_targets(before, after)
        self._check_masks(after)
        self.units = units

    def _check_collisions(self, before, after):
        """A tick has the steps that go on from where the units were, and those begun after them."""
        held, sizes = self.held(), [unit.size for unit in self.units.values()]
        assert len(set().union(*held)) == sum(map(len, held)), "two units hold one cell"
        pairs = zip(before, after, strict=True)
        first = [(a.cell, b.end if a.cell == b.cell else b.cell) for a, b in pairs]
        for steps in (first, [new[:2] for new in after]) if sizes else ():
            fault = collision(self.oracle(), *zip(*steps, strict=True), sizes)
            assert fault is None, fault

    def _check_targets(self, before, after):
        """Where no other unit can be to blame, a target at rest stays put."""
        for target in {unit.target for unit in self.units.values()} & self.units.keys():
            others = [unit for number, unit in self.units.items() if number != target]
            is_at_rest = before[target][:2] == (self.units[target].goal,) * 2
            if is_at_rest and all(unit.holds or unit.target == target for unit in others):
                assert after[target] == before[target], "followers push their target"

    def _check_masks(self, after):
        crowd = self.crowd
        masks = zip(crowd.arrived, crowd.cut_off, crowd.stuck, strict=True)
        for (number, unit), flags in zip(self.units.items(), masks, strict=True):
            assert sum(flags) <= 1, f"unit {number}: arrived, cut off and stuck are {flags}"
            cell, end, _ = after[number]
            if unit.holds and cell == end and cell in self.oracle(unit.grid, unit.size).costs:
                assert flags[0], f"unit {number} holds, and has not arrived"

    def run(self, ticks):
        """The positions after each tick."""
        return [self.step() for _ in range(ticks)]

    def settle(self, most_ticks):
        """Run until all have arrived and stand still. Returns the positions after each tick."""
        rows = []
        while len(rows) < most_ticks:
            rows.append(self.step())
            if self.crowd.arrived.all() and rows[-1] == cells(self.crowd._step_ends()):
                return rows
        raise AssertionError(f"after {most_ticks} ticks: {self.crowd} at {rows[-1]}")

    def play(self, chance, grids, sizes, edit, ticks):
        """Before each tick, add or remove a unit, give an order or edit, and delay some units."""

        def one_of(values):
            return values[chance.integers(len(values))]

        def anywhere():
            oracle = self.oracle()
            if oracle.costs and chance.random() < 0.9:
                return one_of(list(oracle.costs))
            return tuple(int(chance.integers(side)) for side in self.crowd.grid.costs.shape[::-1])

        def add():
            traits = {"grid": one_of(grids), "size": one_of(sizes)}
            oracle = self.oracle(**traits)
            (cell,) = place(oracle, [getattr(oracle, "size", 1)], chance, set().union(*self.held()))
            if cell:
                usual = min(neighbors(oracle, cell).values(), default=0) / ONE or 1
                speed = one_of([None, None, 0.3 * usual, 0.5 * usual, usual, 2.5 * usual])
                self.add(cell, one_of([None, anywhere(), anywhere()]), speed=speed, **traits)

        for _ in range(one_of([2, 4, 12])):
            add()
        for _ in range(ticks):
            event, numbers = chance.integers(9), list(self.units)
            some = [number for number in numbers if chance.random() < 0.5]
            if event == 0 or not numbers:
                add()
            elif event == 1:
                self.remove(one_of(numbers))
            elif event == 2:
                goal = one_of([anywhere(), [anywhere() for _ in range(3)]])
                self.set_goal(some, goal, within=one_of([0, 0, 1, 2]), queue=one_of([False, True]))
            elif event == 3:
                target = one_of(numbers)
                followers = [number for number in one_of([some, numbers]) if number != target]
                self.follow(followers, target, within=one_of([1, 1, 3]))
            elif event == 4:
                self.hold(some[:2])
            elif event < 7:
                edit()
                self.note_edit()
            rate = one_of([0, 0, 0.3])
            self.step([number for number in self.units if chance.random() < rate])
