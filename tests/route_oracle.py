"""What a route's options mean, on top of the plain search of oracle.py."""

import math
from itertools import permutations, product

import numpy as np
import pytest

import waygrid as wg
from round_oracle import RoundOracle

NOT_THE_CHEAPEST = ("bfs", "dfs", "greedy")


def marks_of(options, starts):
    """The `Oracle`'s arguments for `avoid`, `stop_at` and `penalty`. No start is ever barred."""
    penalty = options.get("penalty", {})
    if isinstance(penalty, np.ndarray):
        penalty = {place[::-1]: float(extra) for place, extra in np.ndenumerate(penalty)}
    return {
        "avoid": set(options.get("avoid", ())) - set(starts),
        "dead_ends": set(options.get("stop_at", ())) - set(starts),
        "penalty": {at: by for at, by in penalty.items() if by < math.inf or at not in starts},
    }


def nearest(oracle, cells, targets):
    squares = {a: min(oracle.squared_distance(a, b) for b in targets) for a in cells}
    least = min(squares.values())
    return sorted((a for a in cells if squares[a] == least), key=lambda cell: cell[::-1])


def snapped(oracle, cell, reach):
    near = oracle.in_range([cell], reach) & set(oracle.costs)
    return [cell] if cell in near or not near else nearest(oracle, near, [cell])


def ends_for(oracle, goals, within=0, snap=0):
    """The cells at which a route to these goals may end, walls among them."""
    least, most = within if isinstance(within, tuple) else (0, within)
    ends = set()
    for goal in goals:
        too_near = oracle.in_range([goal], least - 1) if least else set()
        ends |= oracle.in_range([goal], most) - too_near
    if snap and not least and not (most and ends & set(oracle.costs)):
        return {cell for goal in goals for cell in snapped(oracle, goal, snap)}
    return ends


def check_route(oracle, route, start, goals, options):
    """The route has the right status and ends, is legal, and is as good as its algorithm promises.

    The oracle already has the `marks_of` the options. A tour's `goals` may be None.
    """
    snap, algorithm = options.get("snap", 0), options.get("algorithm", "auto")
    budget = options.get("max_cost", math.inf)
    if route.status is wg.Status.LIMIT:
        assert (route.cells, route.cost) == ([], math.inf)
        if route.expanded >= options.get("max_expanded", math.inf):
            return
        if algorithm in NOT_THE_CHEAPEST and budget < math.inf:
            return

    starts = snapped(oracle, start, snap)
    if starts != [start]:
        oracle = oracle.without_dead_ends(starts)
    stops = [snapped(oracle, stop, snap) for stop in options.get("via", ())]
    ends = set(oracle.costs)
    if goals is not None:
        ends = ends_for(oracle, goals, options.get("within", 0), snap)
    in_rounds = RoundOracle(oracle, options, variety=2) if "points_per_round" in options else None
    turns = {"turn_cost": options.get("turn_cost", 0), "heading": None}
    if "heading" in options:
        turns["heading"] = [step for step, _, _ in oracle.offsets(start)].index(options["heading"])

    def costs_after(stops):
        """The cost of each cell, by the best of the stand-ins, up to the budget or an end."""
        if in_rounds:
            scores = in_rounds.scores(starts, stops)
            return {cell: score for cell, score in scores.items() if score[0] <= budget}
        costs, most = {}, budget
        orders = permutations(stops) if "order" in options else [stops]
        for via in {via for order in orders for via in product(*order)}:
            for cell, cost, _ in oracle.spread(dict.fromkeys(starts, 0), via=list(via), **turns):
                if cost > most:
                    break
                costs[cell] = min(cost, costs.get(cell, math.inf))
                most = cost if cell in ends else most
        return costs

    status, costs = wg.Status.FOUND, costs_after(stops)
    if not ends & set(costs):
        ends = set()
        if route.unreachable and "order" not in options:
            place = next(i for i in range(len(stops)) if not costs_after(stops[: i + 1]))
            assert route.unreachable == [options["via"][place]]
        elif "order" not in options and route.status is wg.Status.UNREACHABLE:
            assert costs
        while stops and not costs and options.get("closest"):  # it ends near the first out of reach
            stops.pop()
            goals, costs = [options["via"][len(stops)]], costs_after(stops)
        if not (costs and options.get("closest")):
            assert (route.cells, route.cost) == ([], math.inf)
            assert (route.status is wg.Status.START_BLOCKED) == (starts[0] not in oracle.costs)
            assert route.status is not wg.Status.LIMIT or budget < math.inf
            return
        status, ends = wg.Status.PARTIAL, set(nearest(oracle, costs, goals))

    cells = route.cells
    is_a_guess = algorithm in NOT_THE_CHEAPEST and budget < math.inf
    assert route.status is status or (is_a_guess and route.status is wg.Status.PARTIAL)
    assert cells[0] in starts
    if in_rounds:
        in_rounds.check(route, min(costs[end] for end in ends & set(costs)))
    else:
        assert route.cost == pytest.approx(oracle.cost_of(cells, **turns), rel=1e-9)
        assert route.cost <= budget * (1 + 1e-9)
    assert route.running_costs[-1] == route.cost
    assert (start in route.snapped) >= (cells[0] != start)
    if is_a_guess and not route:
        return
    assert cells[-1] in ends
    if algorithm not in NOT_THE_CHEAPEST and not in_rounds:
        assert route.cost == pytest.approx(min(costs[end] for end in ends & set(costs)), rel=1e-9)
    if "order" in options:
        assert sorted(route.order) == list(range(len(stops)))
        stops = [stops[number] for number in route.order]
    for stand_ins in stops:
        cells = cells[min(cells.index(cell) for cell in stand_ins if cell in cells) :]
