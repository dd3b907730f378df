"""Movement in rounds, played out on the steps of oracle.py with a state for each amount left."""

import heapq
import math
from collections import defaultdict
from itertools import pairwise

import pytest

from oracle import ONE


class RoundOracle:
    """A way's score is its rounds, and then the points spent in the last.

    Where steps have very many prices the states are too many. So a cell keeps at most `variety`
    amounts in each round, the largest first.
    """

    def __init__(self, oracle, options, variety=math.inf):
        self.stops, self.free = oracle.dead_ends, oracle.without_dead_ends(oracle.dead_ends)
        self.full = options["points_per_round"]
        self.first = options.get("points_left", self.full)
        self.overdraw, self.variety = options.get("overdraw", False), variety

    def left_after(self, left, price):
        """None if the step has to wait."""
        noise = 1e-9 * self.full
        is_paid = price == 0 or (left > noise if self.overdraw else price <= left + noise)
        return max(left - price, 0) if is_paid or left == self.full else None

    def scores(self, starts, stops=()):
        """The best score at each cell, once a cell of each of the stops has been visited."""

        def after(cell, made):
            while made < len(stops) and cell in stops[made]:
                made += 1
            return made

        waiting = [(cell, after(cell, 0)) for cell in starts if cell in self.free.costs]
        best = dict.fromkeys(waiting, (0, 0))
        number = 0
        while waiting:
            number += 1
            points = self.first if number == 1 else self.full
            frontier, seen = [(-points, False, *place) for place in waiting], defaultdict(set)
            heapq.heapify(frontier)
            waiting = waiting if number == 1 else []
            while frontier:
                less, has_ended, cell, made = heapq.heappop(frontier)
                amounts = seen[cell, made, has_ended]
                if round(less / self.full, 11) in amounts or len(amounts) >= self.variety:
                    continue
                amounts.add(round(less / self.full, 11))
                if (cell, made) not in best:
                    best[cell, made] = number, self.full + less
                    waiting.append((cell, made))
                for to, price, _ in () if has_ended else self.free.edges(cell):
                    if (left := self.left_after(-less, price / ONE)) is not None:
                        heapq.heappush(frontier, (-left, to in self.stops, to, after(to, made)))
        return {cell: score for (cell, made), score in best.items() if made == len(stops)}

    def walk(self, cells):
        """The cell at which each round ends, and the score, if no step waits needlessly."""
        ends, left = [], self.first
        for place, (a, b) in enumerate(pairwise(cells)):
            price = self.free.neighbors(a)[b] / ONE
            if (place and a in self.stops) or (left := self.left_after(left, price)) is None:
                ends.append(a)
                left = self.left_after(self.full, price)
        return (
            ([*ends, cells[-1]], (len(ends) + 1, self.full - left)) if cells[1:] else ([], (0, 0))
        )

    def check(self, route, score):
        """The route is legal, names its rounds, and has this score, whose points may be None."""
        ends, (rounds, spent) = self.walk(route.cells)
        assert route.rounds == ends
        assert route.cost == pytest.approx(self.free.cost_of(route.cells), rel=1e-9)
        assert rounds == score[0]
        assert score[1] is None or spent == pytest.approx(score[1], abs=1e-8 * self.full)
