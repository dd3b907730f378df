"""The rules of a tick, and a brute-force search under them. It shares no code with waygrid.

`sizes` gives each unit's side. The oracle is always that of the map itself.
"""

import copy
import math
from functools import cache, lru_cache
from itertools import combinations, pairwise, permutations, product
from operator import add

from oracle import Oracle


@lru_cache(4096)
def neighbors(oracle, cell):
    return oracle.neighbors(cell)


def sizes_for(rule):
    """Only square cells have large units, and only on a flat map or on floors."""
    return [1] if rule.layout or rule.kind in ("flying", "walking") else [1, 1, 2, 3]


def body(oracle, cell, size):
    return [oracle.at(cell, offset) for offset in product(range(size), repeat=2)]


@lru_cache(64)
def for_size(oracle, size):
    """The oracle of a square unit's top left cell. One that has a `size` is that already."""
    if size <= getattr(oracle, "size", 1):
        return oracle
    large = copy.copy(oracle)
    large.size, large.costs, large.blocks = size, {}, set()
    for cell in oracle.costs:
        under = body(oracle, cell, size)
        is_astride = any(
            {(a, b), (b, a)} <= oracle.blocks and (a[0] == b[0] or a[1] == b[1])
            for a, b in combinations(under if oracle.blocks else (), 2)
        )
        if len(oracle.costs.keys() & under) == size**2 and not is_astride:
            large.costs[cell] = max(map(oracle.costs.get, under))
    steps = [*oracle.touching((0, 0)), *(step for step, _, _ in oracle.offsets((0, 0)))]
    for a, b in oracle.blocks:
        is_step = any(oracle.at(a, step) == b or oracle.at(b, step) == a for step in steps)
        for x, y in product(range(size if is_step else 1), repeat=2):  # a link keeps its cells
            large.blocks.add((oracle.at(a, (-x, -y)), oracle.at(b, (-x, -y))))
    large.edges = cache(lambda cell: list(Oracle.edges(large, cell)))
    return large


def fewest_steps(oracle, start, goal):
    """None if there is no way."""
    seen, ring, steps = {start}, {start} & oracle.costs.keys(), 0
    while ring and goal not in ring:
        ring = set().union(*(neighbors(oracle, cell) for cell in ring)) - seen
        seen, steps = seen | ring, steps + 1
    return steps if ring else None


def sides_of(oracle, a, b):
    """The pairs of cells that a diagonal move from a to b passes between."""
    if oracle.moves.kind in ("hex", "flying", "walking"):
        return []
    if oracle.moves.kind == "staggered":
        with_tips = Oracle([[1]], type(oracle.moves).staggered(oracle.moves.layout, 8))
        diagonals = [(step, sides) for step, _, sides in with_tips.offsets(a[:2]) if sides]
    else:
        diagonals = [((x, y), [(x, 0), (0, y)]) for x in (-1, 1) for y in (-1, 1)]
    return [
        {oracle.at(a, s) for s in sides} for step, sides in diagonals if oracle.at(a, step) == b
    ]


def meet_halfway(oracle, step, other):
    """Whether two flyers or two walkers are in one place halfway through their steps. A walker is
    then at the level of its higher end, and a link has no such place."""
    if not {step, other}.isdisjoint(oracle.links) and oracle.moves.kind == "walking":
        return False
    (x, y, z), (u, v, w) = (map(add, *ends) for ends in (step, other))
    if oracle.moves.kind == "flying":
        is_short = all(
            abs(p - q) <= 1 for ends in (step, other) for p, q in zip(*ends, strict=True)
        )
        return is_short and (x, y, z) == (u, v, w)
    feet, their_feet = (max(a[2], b[2]) for a, b in (step, other))
    return (x, y) == (u, v) and abs(feet - their_feet) < oracle.moves.height


def collision(oracle, before, after, sizes=None, following=True):
    """What is wrong with a tick of legal moves, or None. Each cell of a body moves as a unit."""
    movers = {
        move: unit
        for unit, (a, b, size) in enumerate(
            zip(before, after, sizes_of(before, sizes), strict=True)
        )
        for move in zip(body(oracle, a, size), body(oracle, b, size), strict=True)
    }
    if len({b for _, b in movers}) < sum(size**2 for size in sizes_of(before, sizes)):
        return "two units share a cell"
    owners = {a: unit for (a, _), unit in movers.items()}
    for (a, b), unit in movers.items():
        if a == b:
            continue
        if movers.get((b, a), unit) != unit:
            return f"{a} and {b} swap"
        if not following and owners.get(b, unit) != unit:
            return f"{b} is entered as it is left"
        for pair in sides_of(oracle, a, b):
            if any(movers.get(move, unit) != unit for move in permutations(pair, 2)):
                return f"the move from {a} to {b} is crossed"
    steps = [(a, b) for a, b in movers if a != b and oracle.moves.kind in ("flying", "walking")]
    for step, other in combinations(steps, 2):
        if meet_halfway(oracle, step, other):
            return f"the move from {step[0]} to {step[1]} is crossed"
    return None


def sizes_of(units, sizes):
    return [1] * len(units) if sizes is None else [int(size) for size in sizes]


def cells(positions):
    return [tuple(cell) for cell in positions.tolist()]


def check_tick(oracle, before, after, sizes=None, following=True):
    for a, b, size in zip(before, after, sizes_of(before, sizes), strict=True):
        assert a == b or b in neighbors(for_size(oracle, size), a), f"{a} to {b} is no step"
    fault = collision(oracle, before, after, sizes, following)
    assert fault is None, fault


def check_plan(oracle, plan, starts, goals, sizes=None, following=True, lower_bound=None):
    """`lower_bound` is for a plan that chose who goes where. Give the goals as it chose them."""
    rows = [cells(row) for row in plan.positions]
    assert (rows[0], rows[-1], plan.makespan) == (list(starts), list(goals), len(rows) - 1)
    for before, after in pairwise(rows):
        check_tick(oracle, before, after, sizes, following)
    arrivals = [
        max((tick + 1 for tick, row in enumerate(rows) if row[unit] != goal), default=0)
        for unit, goal in enumerate(goals)
    ]
    assert (plan.sum_of_costs, plan.makespan) == (sum(arrivals), max(arrivals, default=0))
    if lower_bound is None:
        lower_bound = sum_of_steps(oracle, starts, goals, sizes)
    assert plan.lower_bound == lower_bound


def sum_of_steps(oracle, starts, goals, sizes=None):
    """If each unit had the map to itself. It is infinite if one has no way."""
    units = zip(starts, goals, sizes_of(starts, sizes), strict=True)
    steps = [fewest_steps(for_size(oracle, size), start, goal) for start, goal, size in units]
    return math.inf if None in steps else sum(steps)


def fewest_ticks(oracle, starts, goals, sizes=None, following=True):
    """The least makespan, from every configuration that can be reached. None if there is none."""
    sizes = sizes_of(starts, sizes)

    @cache
    def moves(cell, size):
        return [(cell, to, size) for to in (cell, *neighbors(for_size(oracle, size), cell))]

    @cache
    def collide(move, other):
        return collision(oracle, *zip(move, other, strict=True), following) is not None

    seen, ring, ticks = {tuple(starts)}, [tuple(starts)], 0
    while ring and tuple(goals) not in seen:
        last, ring, ticks = ring, [], ticks + 1
        for before in last:
            for tick in product(*map(moves, before, sizes)):
                after = tuple(to for _, to, _ in tick)
                if after not in seen and not any(collide(*pair) for pair in combinations(tick, 2)):
                    seen.add(after)
                    ring.append(after)
    return ticks if ring else None


def is_solvable(oracle, starts, goals, sizes=None, following=True):
    return fewest_ticks(oracle, starts, goals, sizes, following) is not None


def scatter(cells, how_many, chance):
    cells = sorted(cells)
    return [cells[i] for i in chance.permutation(len(cells))[:how_many]]


def fits(oracle, cell, size):
    """An edit to a grid for a size may open a cell at which the body is not all on the map."""
    return sum(map(oracle.on_map, set(body(oracle, cell, size)))) == size**2


def place(oracle, sizes, chance, taken=()):
    """A random cell for each size, so that no bodies overlap. None for one that finds no room."""
    taken, found = set(taken), []
    for size in sizes:
        room = for_size(oracle, size).costs
        room = [cell for cell in scatter(room, len(room), chance) if fits(oracle, cell, size)]
        found.append(next((c for c in room if taken.isdisjoint(body(oracle, c, size))), None))
        taken.update(body(oracle, found[-1], size) if found[-1] else ())
    return found
