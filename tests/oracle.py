"""Plain pathfinding on lists and dictionaries. It shares no code with waygrid."""

import copy
import heapq
import math
from fractions import Fraction
from functools import cache
from itertools import count, pairwise

STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]
SIDES_NEEDED = {"never": 2, "one": 1, "always": 0}
ONE = 10**40  # a price of 1

# From a row that is not shoved, and from one that is. Each place is one direction.
HEX = [
    [(-1, -1), (0, 1), (-1, 0), (1, 0), (0, -1), (-1, 1)],
    [(0, -1), (1, 1), (-1, 0), (1, 0), (1, -1), (0, 1)],
]
# The four that share a side, then the corners, each with the two sides that it lies between.
DIAMONDS = [[(-1, -1), (0, -1), (-1, 1), (0, 1)], [(0, -1), (1, -1), (0, 1), (1, 1)]]
TIPS = {(0, -2): (0, 1), (0, 2): (2, 3), (-1, 0): (0, 2), (1, 0): (1, 3)}


@cache
def exact(number):
    """In units of 1e-20, so that 0.1 + 0.2 is 0.3 and the order of a sum does not matter."""
    return int(Fraction(str(number)) * 10**20)


@cache
def cells_on_line(dx, dy):
    """Each cell in which the line from (0, 0) runs for some length, with that share of it."""
    borders = {Fraction(2 * i + 1, 2 * abs(d)) for d in (dx, dy) for i in range(abs(d))}
    return [
        ((round(dx * (a + b) / 2), round(dy * (a + b) / 2)), b - a)
        for a, b in pairwise(sorted({Fraction(0), Fraction(1), *borders}))
    ]


@cache
def whole_shares(dx, dy):
    """The same shares as whole numbers, which add much faster, and the number that they sum to."""
    whole = math.lcm(*(share.denominator for _, share in cells_on_line(dx, dy)))
    return [(offset, int(share * whole)) for offset, share in cells_on_line(dx, dy)], whole


def cells_of(costs):
    """Each cell of some rows, or of some floors of rows, with its cost."""
    if not hasattr(costs[0][0], "__len__"):
        return [((x, y), cost) for y, row in enumerate(costs) for x, cost in enumerate(row)]
    return [((*at, z), cost) for z, floor in enumerate(costs) for at, cost in cells_of(floor)]


class Oracle:
    def __init__(self, costs, moves, links=None, blocks=(), avoid=(), penalty=None, dead_ends=()):
        cells = cells_of(costs)
        self.width, self.height = (last + 1 for last in cells[-1][0][:2])
        self.penalty, self.dead_ends = penalty or {}, set(dead_ends)
        self.costs = {
            cell: float(cost) + self.penalty.get(cell, 0)
            for cell, cost in cells
            if cost + self.penalty.get(cell, 0) < math.inf and cell not in avoid
        }
        self.moves, self.links, self.blocks = moves, links or {}, set(blocks)

    def without_dead_ends(self, cells):
        freed = copy.copy(self)
        freed.dead_ends = self.dead_ends - set(cells)
        return freed

    def at(self, cell, step):
        x, y = cell[0] + step[0], cell[1] + step[1]
        return (
            x % self.width if "x" in self.moves.wrap else x,
            y % self.height if "y" in self.moves.wrap else y,
        )

    def on_map(self, cell):
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def offsets(self, cell):
        """For each direction: the step, its length, and the steps to the cells beside it."""
        moves = self.moves
        if moves.kind == "custom":
            return [((dx, dy), length, None) for dx, dy, length in moves.steps]
        if moves.kind == "square":
            return [(s, moves.diagonal if all(s) else 1, None) for s in STEPS[: moves.count]]
        turn = -1 if moves.layout.endswith("q") else 1
        shoved = cell[::turn][1] % 2 == moves.layout.startswith("odd")
        if moves.kind == "hex":
            return [(step[::turn], 1, []) for step in HEX[shoved]]
        sides = [step[::turn] for step in DIAMONDS[shoved]]
        tips = [(s[::turn], moves.diagonal, [sides[i] for i in by]) for s, by in TIPS.items()]
        return [(step, 1, []) for step in sides] + tips * (moves.count == 8)

    def may_pass(self, a, b, sides):
        if b not in self.costs or (a, b) in self.blocks:
            return False
        unfenced = [s for s in sides if not {(a, s), (s, b)} & self.blocks]
        clear = sum(side in self.costs for side in unfenced)
        return not sides or (bool(unfenced) and clear >= SIDES_NEEDED[self.moves.corners])

    def line_is_clear(self, cell, step):
        for (a, _), (b, _) in pairwise(cells_on_line(*step)):
            sides = [(a[0], b[1]), (b[0], a[1])] if a[0] != b[0] and a[1] != b[1] else []
            if not self.may_pass(
                self.at(cell, a), self.at(cell, b), [self.at(cell, side) for side in sides]
            ):
                return False
        return True

    def mean_cost_crossed(self, cell, step):
        """Each cell counts by the line's length in it. "enter" pays the first as the last."""
        shares, whole = whole_shares(*step)
        shares = [(self.at(cell, offset), share) for offset, share in shares]
        if self.moves.charge == "enter":
            shares[0] = (shares[-1][0], shares[0][1])
        return Fraction(sum(exact(self.costs[crossed]) * share for crossed, share in shares), whole)

    def length_of(self, cell, step, length):
        """What a step's cost is multiplied by, given its length in cells. Infinity bars it."""
        return length

    def edges(self, cell):
        """A (cell, exact price, direction) for each legal step. A link has no direction."""
        if cell not in self.costs or cell in self.dead_ends:
            return
        yield from self.steps(cell)
        for (a, b), cost in sorted(self.links.items()):
            if a == cell and self.may_pass(a, b, []):
                paid_at = (a, b) if self.moves.charge == "mean" else (b, b)
                extra = sum(exact(self.penalty.get(end, 0)) for end in paid_at) // 2
                yield b, (exact(cost) + extra) * 10**20, None

    def steps(self, cell):
        for direction, (step, length, sides) in enumerate(self.offsets(cell)):
            to = self.at(cell, step)
            if to == cell or (cell, to) in self.links:
                continue
            if not self.may_pass(cell, to, [self.at(cell, side) for side in sides or ()]):
                continue
            # A step to a cell that touches this one along a side crosses no other.
            crosses = sides is None and not self.moves.jump and abs(step[0]) + abs(step[1]) > 1
            if crosses and not self.line_is_clear(cell, step):
                continue
            cost = exact(self.costs[to])
            if self.moves.charge == "mean":
                cost = (cost + exact(self.costs[cell])) // 2
            if crosses:
                cost = self.mean_cost_crossed(cell, step)
            if (length := self.length_of(cell, step, length)) < math.inf:
                yield to, int(exact(length) * cost), direction

    def neighbors(self, cell):
        """The exact price of each legal step."""
        prices = {}
        for to, price, _ in self.edges(cell):
            prices[to] = min(price, prices.get(to, price))
        return prices

    def cost_of(self, cells, turn_cost=0, heading=None):
        if not cells or cells[0] not in self.costs:
            return math.inf
        facing = {heading: 0}
        for a, b in pairwise(cells):
            before, facing = facing, {}
            for was, cost in before.items():
                for to, price, now in self.edges(a):
                    total = cost + price + self.turn(was, now, turn_cost)
                    if to == b:
                        facing[now] = min(total, facing.get(now, total))
        return min(facing.values(), default=math.inf) / ONE

    def turn(self, was, now, turn_cost):
        return 0 if None in (was, now) or was == now else exact(turn_cost) * 10**20

    def spread(self, starts, *, count_costs=True, turn_cost=0, heading=None, via=()):
        """Yields each cell once the stops are behind, with its least cost and the fewest
        steps at that cost, the cheapest first. `starts` is {cell: cost}."""
        order = count()
        frontier = sorted(
            (exact(cost) * 10**20, 0, next(order), cell, heading, 0)
            for cell, cost in starts.items()
            if cell in self.costs
        )
        taken, given = set(), set()
        while frontier:
            cost, steps, _, cell, was, stops = heapq.heappop(frontier)
            while stops < len(via) and cell == via[stops]:
                stops += 1
            if (cell, was, stops) in taken:
                continue
            taken.add((cell, was, stops))
            if stops == len(via) and cell not in given:
                given.add(cell)
                yield cell, cost / ONE, steps
            for to, price, now in self.edges(cell):
                total = cost + (price + self.turn(was, now, turn_cost)) * count_costs
                now = now if turn_cost else None
                if (to, now, stops) not in taken:
                    heapq.heappush(frontier, (total, steps + 1, next(order), to, now, stops))

    def best(self, start, goals, **options):
        """The least cost to any goal and the fewest steps at that cost, or None."""
        ways = self.spread({start: 0}, **options)
        return next(((cost, steps) for cell, cost, steps in ways if cell in goals), None)

    def in_range(self, cells, reach):
        """The cells that many steps from these, walls or no."""
        cells = set(cells)
        for _ in range(reach):
            cells |= {self.at(cell, step) for cell in cells for step in self.touching(cell)}
            cells = set(filter(self.on_map, cells))
        return cells

    def touching(self, cell):
        if self.moves.kind == "custom":
            return STEPS[: 8 if any(dx and dy for dx, dy, _ in self.moves.steps) else 4]
        return [step for step, _, _ in self.offsets(cell)]

    def squared_distance(self, a, b):
        layout, sides = self.moves.layout or "", [1, 1]
        gaps = [a[0] - b[0], a[1] - b[1]]
        if layout:
            along, across = (0, 1) if layout.endswith("r") else (1, 0)
            gaps[along] += (a[across] % 2 - b[across] % 2) / (2 if "odd" in layout else -2)
            sides[along], sides[across] = (1, 0.75) if self.moves.kind == "hex" else (2, 0.5)
        for i, size in enumerate((self.width, self.height)):
            if "xy"[i] in self.moves.wrap:
                gaps[i] = min(abs(gaps[i]), size - abs(gaps[i]))
        return sum(side * gap**2 for side, gap in zip(sides, gaps, strict=True))

    def textbook(self, start, goal, algorithm):
        """Yields each cell that BFS or Dijkstra takes, and the frontier afterwards."""
        frontier = {start: 0} if start in self.costs else {}
        taken = set()
        while frontier:
            cell = next(iter(frontier)) if algorithm == "bfs" else min(frontier, key=frontier.get)
            cost = frontier.pop(cell)
            taken.add(cell)
            for neighbor, price in self.neighbors(cell).items() if cell != goal else ():
                better = algorithm == "dijkstra" and cost + price < frontier.get(neighbor, 0)
                if neighbor not in taken and (neighbor not in frontier or better):
                    frontier[neighbor] = cost + price
            yield cell, {waiting: cost / ONE for waiting, cost in frontier.items()}
            if cell == goal:
                return
