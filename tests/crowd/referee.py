"""The rules of a tick, and a brute-force search under them. It shares no code with waygrid."""

from functools import lru_cache
from itertools import combinations, pairwise, product

from oracle import Oracle


@lru_cache(4096)
def neighbors(oracle, cell):
    return set(oracle.neighbors(cell))


def fewest_steps(oracle, start, goal):
    """None if there is no way."""
    seen, ring, steps = {start}, {start} & oracle.costs.keys(), 0
    while ring and goal not in ring:
        ring = set().union(*(neighbors(oracle, cell) for cell in ring)) - seen
        seen, steps = seen | ring, steps + 1
    return steps if ring else None


def sides_of(oracle, a, b):
    """The pairs of cells that a diagonal move from a to b passes between."""
    if oracle.moves.kind == "hex":
        return []
    if oracle.moves.kind == "staggered":
        with_tips = Oracle([[1]], type(oracle.moves).staggered(oracle.moves.layout, 8))
        diagonals = [(step, sides) for step, _, sides in with_tips.offsets(a) if sides]
    else:
        diagonals = [((x, y), [(x, 0), (0, y)]) for x in (-1, 1) for y in (-1, 1)]
    return [
        {oracle.at(a, s) for s in sides} for step, sides in diagonals if oracle.at(a, step) == b
    ]


def collision(oracle, before, after):
    """What is wrong with a tick of legal moves, or None."""
    if len(set(after)) < len(after):
        return "two units share a cell"
    moves = {(a, b) for a, b in zip(before, after, strict=True) if a != b}
    for a, b in moves:
        if (b, a) in moves:
            return f"{a} and {b} swap"
        for sides in sides_of(oracle, a, b):
            if any(move in moves - {(a, b)} for move in product(sides, sides)):
                return f"the move from {a} to {b} is crossed"
    return None


def cells(positions):
    return [tuple(cell) for cell in positions.tolist()]


def check_tick(oracle, before, after):
    for a, b in zip(before, after, strict=True):
        assert a == b or b in neighbors(oracle, a), f"{a} to {b} is no step"
    assert collision(oracle, before, after) is None


def check_plan(oracle, plan, starts, goals):
    rows = [cells(row) for row in plan.positions]
    assert (rows[0], rows[-1], plan.makespan) == (list(starts), list(goals), len(rows) - 1)
    for before, after in pairwise(rows):
        check_tick(oracle, before, after)
    arrivals = [
        max((tick + 1 for tick, row in enumerate(rows) if row[unit] != goal), default=0)
        for unit, goal in enumerate(goals)
    ]
    assert (plan.sum_of_costs, plan.makespan) == (sum(arrivals), max(arrivals, default=0))
    fewest = [fewest_steps(oracle, a, b) for a, b in zip(starts, goals, strict=True)]
    assert plan.lower_bound == sum(fewest)


def is_solvable(oracle, starts, goals):
    """Try every configuration that can be reached."""
    choices = {cell: [cell, *oracle.neighbors(cell)] for cell in oracle.costs}
    known = {}

    def collide(move, other):
        if (move, other) not in known:
            known[move, other] = collision(oracle, *zip(move, other, strict=True)) is not None
        return known[move, other]

    seen, frontier = {tuple(starts)}, [tuple(starts)]
    while frontier and tuple(goals) not in seen:
        before = frontier.pop()
        for after in product(*map(choices.get, before)):
            pairs = combinations(zip(before, after, strict=True), 2)
            if after not in seen and not any(collide(*pair) for pair in pairs):
                seen.add(after)
                frontier.append(after)
    return tuple(goals) in seen


def scatter(cells, how_many, chance):
    cells = sorted(cells)
    return [cells[i] for i in chance.permutation(len(cells))[:how_many]]
