"""Plain pathfinding on lists and dictionaries. It shares no code with waygrid."""

import heapq
import math
from fractions import Fraction
from functools import cache
from itertools import pairwise

STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]
SIDES_NEEDED = {"never": 2, "one": 1, "always": 0}


@cache
def exact(number):
    """In units of 1e-20, so that 0.1 + 0.2 is 0.3 and the order of a sum does not matter."""
    return int(Fraction(str(number)) * 10**20)


class Oracle:
    def __init__(self, costs, moves):
        self.costs = {
            (x, y): float(cost)
            for y, row in enumerate(costs)
            for x, cost in enumerate(row)
            if cost < math.inf
        }
        self.moves = moves

    def neighbors(self, cell):
        """The exact price of each legal step."""
        x, y = cell
        prices = {}
        for dx, dy in STEPS[: self.moves.count] if cell in self.costs else []:
            sides = ((x + dx, y) in self.costs) + ((x, y + dy) in self.costs)
            if dx and dy and sides < SIDES_NEEDED[self.moves.corners]:
                continue
            if (x + dx, y + dy) in self.costs:
                length = self.moves.diagonal if dx and dy else 1
                prices[x + dx, y + dy] = exact(length) * exact(self.costs[x + dx, y + dy])
        return prices

    def cost_of(self, cells):
        if not cells or cells[0] not in self.costs:
            return math.inf
        if any(b not in self.neighbors(a) for a, b in pairwise(cells)):
            return math.inf
        return sum(self.neighbors(a)[b] for a, b in pairwise(cells)) / 10**40

    def best(self, start, goals, *, count_costs=True):
        """The least cost to any goal and the fewest steps at that cost, or None."""
        frontier = [(0, 0, start)] if start in self.costs else []
        taken = set()
        while frontier:
            cost, steps, cell = heapq.heappop(frontier)
            if cell in goals:
                return cost / 10**40, steps
            if cell not in taken:
                taken.add(cell)
                for neighbor, price in self.neighbors(cell).items():
                    heapq.heappush(frontier, (cost + price * count_costs, steps + 1, neighbor))
        return None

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
            yield cell, {waiting: cost / 10**40 for waiting, cost in frontier.items()}
            if cell == goal:
                return
