"""The calls that search. Each row puts its question to a world, and checks the answer.

Where the oracle has no exact answer, a row checks a relation between answers.
"""

import math
import pickle
import warnings
from itertools import pairwise, permutations

import numpy as np
import pytest
import rasterio

import waygrid as wg
from body_oracle import BodyOracle
from crowd import referee
from crowd.live_referee import Referee
from round_oracle import RoundOracle
from route_oracle import check_route, ends_for, marks_of
from vehicle_oracle import are_clear, assert_drivable

from .options import OPTIONS, Shape, draw_goals

INF = math.inf


class Ask:
    """The arguments of one question, with the oracle that obeys its options."""

    def __init__(self, world):
        names = world.case["option"], world.case["other option"]
        self.start = world.any_cell() if "snap" in names else world.open_cell()
        self.options = {}
        for name in names:
            self.options |= OPTIONS[name](world, self.start)
        self.goals, self.goal = draw_goals(world, self.options.pop("goals", None))
        self.world, self.algorithms = world, set()  # those of the routes that were checked

    def oracle(self, starts=None):
        starts = [self.start] if starts is None else starts
        return self.world.oracle(**marks_of(self.options, starts))

    def within_limit(self, costs):
        limit = self.options.get("max_cost", INF)
        return {cell: cost for cell, cost in costs.items() if cost <= limit}

    def costs_from(self, starts):
        """The cost of each cell to which a route from these cells leads."""
        return self.within_limit(self.oracle(starts).costs_from(dict.fromkeys(starts, 0)))

    def check(self, route, start=None, goals=None):
        start, options = start or self.start, self.options
        oracle = self.oracle([start])
        if goals is None:  # a function is never asked about a wall, so there is none to snap
            goals = [goal for goal in self.goals if goal in oracle.costs or not callable(self.goal)]
        self.algorithms.add(route.algorithm)
        if self.snaps_on_floor(oracle, [start, *goals, *options.get("via", ())]):
            return self.check_is_walkable(route, oracle)
        return check_route(oracle, route, start, goals, options)

    def snaps_on_floor(self, oracle, cells):
        """A large walker's cells are not snapped through real walls, which the oracle ignores."""
        is_snapped = "snap" in self.options and not set(cells) <= set(oracle.costs)
        return is_snapped and self.world.has_body

    def check_is_walkable(self, route, oracle):
        for given, stand_in in route.snapped.items():
            assert stand_in in oracle.in_range([given], self.options["snap"]) & set(oracle.costs)
        least = oracle.without_dead_ends(oracle.dead_ends).cost_of(route.cells)
        assert route.cost >= least * (1 - 1e-9)
        assert "turn_cost" in self.options or route.cost == near(least)


def near(cost):
    return pytest.approx(cost, rel=1e-9, abs=1e-12)


def as_array(costs, shape):
    array = np.full(shape, INF)
    for cell, cost in costs.items():
        array[cell[::-1]] = cost
    return array


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)


def route(world, ask):
    found = world.grid.route(ask.start, ask.goal, **ask.options)
    ask.check(found)
    assert world.grid.route(ask.start, ask.goal, **ask.options) == found  # whatever came before
    if "order" in ask.options and not ask.options.keys() & {"within", "snap"}:
        to_any_stop = world.grid.route(ask.start, None, **ask.options)
        check_route(ask.oracle(), to_any_stop, ask.start, None, ask.options)


def neighbors(world, ask):
    """With `cost_of`, which is asked of the cells that merely touch too."""
    grid, oracle = world.grid, world.oracle()
    ends = [cell for pair in [*sorted(world.links)[:2], *sorted(world.blocks)[:2]] for cell in pair]
    for cell in ask.start, world.any_cell(), *ends:
        prices = oracle.neighbors(cell)
        assert sorted(grid.neighbors(cell)) == sorted(prices)
        for other in oracle.in_range([cell], 1) | prices.keys():
            assert grid.cost_of([cell, other]) == near(oracle.cost_of([cell, other]))


def search(world, ask):
    """It takes the least cell each time, and no cell twice."""
    paused, taken, estimates = world.grid.search(ask.start, ask.goal, **ask.options), set(), {}
    waiting, algorithm = {}, ask.options.get("algorithm")
    for step in () if "turn_cost" in ask.options else paused:
        estimates |= step.estimates
        if algorithm not in ("bfs", "dfs", "greedy") and waiting:
            least = min(cost + estimates.get(cell, 0) for cell, cost in waiting.items())
            assert step.cost + estimates.get(step.cell, 0) == near(least)
        assert step.cell not in taken
        taken.add(step.cell)
        waiting.pop(step.cell, None)
        waiting |= step.added
    assert paused.advance(10**6)
    ask.check(paused.route)


def route_many(world, ask):
    """Pairs with an end in common may be read off one field."""
    workers = ask.options.pop("workers", 1)
    goals = [world.open_cell() for _ in range(2 if ask.options else 6)]
    pairs = [(ask.start, goal) for goal in goals]
    if not ask.options and world.chance.random() < 0.5:
        pairs = [pair[::-1] for pair in pairs]
    routes = world.grid.route_many(pairs, workers, **ask.options)
    for (start, goal), found in zip(pairs[:3], routes, strict=False):
        ask.check(found, start, [goal])


def cost_matrix(world, ask):
    starts = [ask.start, world.open_cell(), *ask.options.get("avoid", ())[:1]]
    starts += ask.options.get("stop_at", ())[:1]
    goals = sorted(ask.goals, key=lambda cell: cell[::-1])
    goal = ask.goal if isinstance(ask.goal, np.ndarray) or callable(ask.goal) else goals
    fields = [ask.costs_from([start]) for start in starts]
    expected = [[field.get(cell, INF) for cell in goals] for field in fields]
    assert_close(world.grid.cost_matrix(starts, goal, **ask.options), expected)


def check_field(world, ask, field, inward, starting_costs=None):
    options, oracle = ask.options, ask.oracle([] if "within" in ask.options else ask.goals)
    if ask.snaps_on_floor(oracle, ask.goals):
        return ask.check_is_walkable(field.route(ask.start), oracle)
    seeds = {}
    for source in ask.goals:
        cost = starting_costs[source] if starting_costs else 0
        for cell in ends_for(oracle, [source], options.get("within", 0), options.get("snap", 0)):
            seeds[cell] = min(cost, seeds.get(cell, INF))
    oracle = oracle.without_dead_ends(seeds)
    if "points_per_round" in options:
        return check_field_of_rounds(world, ask, field, inward, oracle, seeds)
    costs = ask.within_limit((oracle.reversed() if inward else oracle).costs_from(seeds))
    assert_close(field.costs, as_array(costs, world.shape))
    assert sorted(field.cells()) == sorted(costs)
    assert np.array_equal(field.nearest >= 0, field.mask)

    for cell in ask.start, max(costs, key=costs.get, default=ask.start):
        found = field.route(cell)
        assert bool(found) == (cell in costs)
        assert pickle.loads(pickle.dumps(field)).route(cell) == found
        if found:
            walker = oracle.without_dead_ends([cell] if inward else [])
            chain = [cell]
            while (step := field.next(chain[-1])) is not None:
                chain.append(step)
                assert len(chain) <= len(costs)
            onward = np.add(cell, field.directions[cell[::-1]])
            assert tuple(onward) == tuple(field.next([cell])[0]) == [*chain, cell][1]
            for cells in found.cells, chain[:: 1 if inward else -1]:
                root = cells[-1 if inward else 0]
                assert seeds[root] + walker.cost_of(cells) == pytest.approx(costs[cell], 1e-9, 1e-9)
            assert found.cost == pytest.approx(walker.cost_of(found.cells), 1e-9, 1e-9)
    return None


def check_field_of_rounds(world, ask, field, inward, oracle, seeds):
    """Towards goals, the oracle plays forwards from each cell, so it tries only a few."""
    limit = ask.options.get("max_cost", INF)
    walker = RoundOracle(oracle, ask.options, variety=2)
    if not inward:
        scores = walker.scores(seeds)
        costs = ask.within_limit({cell: rounds for cell, (rounds, _) in scores.items()})
        assert_close(field.costs, as_array(costs, world.shape))
    for cell in ask.start, world.open_cell(), *field.cells()[-1:]:
        if inward:
            walker = RoundOracle(oracle.without_dead_ends([cell]), ask.options, variety=2)
            reached = walker.scores([cell])
            rounds = [reached[seed][0] for seed in seeds.keys() & reached.keys()]
            scores = {cell: (min(rounds), None)} if rounds else {}
        found = field.route(cell)
        assert bool(found) == (cell in scores and scores[cell][0] <= limit)
        assert pickle.loads(pickle.dumps(field)).route(cell).rounds == found.rounds
        if found:
            walker.check(found, scores[cell])
            assert field[cell] == len(found.rounds)
            cells = found.cells[:: 1 if inward else -1]
            assert [field.next(at) for at in cells] == [*cells[1:], None]
            assert cells[-1] in seeds


def field_from(world, ask):
    check_field(world, ask, world.grid.field_from(ask.goal, **ask.options), False)


def field_to(world, ask):
    check_field(world, ask, world.grid.field_to(ask.goal, **ask.options), True)


def field_with_starting_costs(world, ask):
    inward = world.one_of([False, True])
    costs = {cell: world.one_of([-3, 0, 1.5, 40]) for cell in ask.goals}
    is_plain = not ask.options.keys() & {
        "avoid",
        "stop_at",
        "penalty",
    }  # those spare a dict's cells
    given = as_array(costs, world.shape) if is_plain and world.one_of([False, True]) else costs
    field = (world.grid.field_to if inward else world.grid.field_from)(given, **ask.options)
    check_field(world, ask, field, inward, costs)


def updated(world, ask):
    inward = world.one_of([False, True])
    field = (world.grid.field_to if inward else world.grid.field_from)(ask.goal, **ask.options)
    world.edit(passages=world.chance.random() < 0.6)
    check_field(world, ask, field.updated(world.grid), inward)


def corridor(world, ask):
    found, oracle = world.grid.corridor(ask.start, ask.goal, **ask.options), ask.oracle()
    so_far = oracle.costs_from({ask.start: 0})
    oracle = oracle.without_dead_ends(ask.goals)
    to_come = oracle.reversed().costs_from(dict.fromkeys(ask.goals, 0))
    on_a_route = (so_far.keys() & to_come.keys()) - oracle.dead_ends
    costs = ask.within_limit({cell: so_far[cell] + to_come[cell] for cell in on_a_route})
    through = as_array(costs, world.shape)
    best = through.min() if through.min() < INF else 0
    assert_close(found + best, through)


def reachable(world, ask):
    """Each question leaves labels behind, for the next to read or for an edit to change."""
    for start, is_edited in (ask.start, False), (world.open_cell(), False), (ask.start, True):
        if is_edited:
            world.edit()
        found = world.grid.reachable(start, ask.goal, **ask.options)
        assert found == bool(ask.costs_from([start]).keys() & ask.goals)


def regions(world, ask):
    """Labels count from 1 in reading order. `region_of` gives those of the map with no options."""
    some = {cell: world.grid.region_of(cell) for cell in [ask.start, *ask.goals, world.any_cell()]}
    labels, oracle = world.grid.regions(**ask.options), ask.oracle([])
    plain = world.grid.regions() if ask.options else labels
    assert some == {cell: plain[cell[::-1]] for cell in some}
    backward, unseen, count = oracle.reversed(), set(oracle.costs), 0
    while unseen:
        component, count = [unseen.pop()], count + 1
        for cell in component:
            joined = {to for to, _, _ in oracle.edges(cell) + backward.edges(cell)} & unseen
            unseen -= joined
            component += joined
        assert len({labels[cell[::-1]] for cell in component}) == 1
    assert list(dict.fromkeys(labels[labels > 0])) == list(range(1, count + 1))
    assert (labels > 0).sum() == len(oracle.costs)


def chokepoints(world, ask):
    """A wall may cut a way that only passes it, so cells beside the route are tried too."""
    goal = ask.goals[0]
    found = world.grid.chokepoints(ask.start, goal, **ask.options)
    marked = {(x, y) for y, x in np.argwhere(found).tolist()}
    way = world.grid.route(ask.start, goal, **ask.options).cells
    assert way or not marked
    beside = sorted(world.oracle().in_range(way, 1))
    tried = {world.one_of(cells) for cells in (sorted(marked), way, beside) if cells}
    for cell in tried - {ask.start, goal}:
        marks = marks_of(ask.options, [ask.start])
        walled = world.oracle(**marks | {"avoid": marks["avoid"] | {cell}})
        assert (cell in marked) == (goal not in ask.within_limit(walled.costs_from({ask.start: 0})))


def in_cells(world, points):
    """World coordinates, converted so that a cell's centre is its (x, y)."""
    if world.placement is None:
        return np.array(points)
    transform = np.reshape(world.placement.transform, (2, 3))
    found = np.linalg.solve(transform[:, :2], (points - transform[:, 2]).T).T
    # Rounding must not move a line that runs along a border into the cell on its other side.
    return np.where(abs(found - found.round()) < 1e-12, found.round(), found) - 0.5


def price_as_line(world, points, costs=None):
    """The length in each cell times its cost. The points are in cells."""
    oracle, total = BodyOracle(world.costs_for_body if costs is None else costs), 0
    for a, b in pairwise(points):
        if length := math.dist(a, b):
            scale = world.ground_length(a, np.subtract(b, a)) / length
            total += oracle.cost_of([a, b]) * scale
    return total


def check_limit_of_line(limited, line, limit):
    if line and line.cost > limit * (1 + 1e-9):
        assert limited.status is wg.Status.LIMIT
    else:
        assert bool(limited) == bool(line)
        assert not limited or limited.cost <= limit * (1 + 1e-9)


def any_angle(world, ask):
    """To a line, a cell to stop at is a wall, unless it is one of the ends."""
    grid, ends = world.grid, (ask.start, ask.goals[0])
    p, q = ends if grid.placement is None else grid.to_world(ends).tolist()
    line, oracle = grid.route_any_angle(p, q, **ask.options), ask.oracle()
    options, dead_ends = dict(ask.options), oracle.dead_ends - set(ends)
    if options.pop("snap", None):  # it changes nothing where the ends are open
        if set(ends) <= set(oracle.costs):
            assert line.points == grid.route_any_angle(p, q, **options).points
        return
    if (limit := options.pop("max_cost", None)) is not None:
        limited, line = line, grid.route_any_angle(p, q, **options)
        check_limit_of_line(limited, line, limit)
    costs = as_array({c: v for c, v in oracle.costs.items() if c not in dead_ends}, world.shape)
    way = grid.route(*ends, **options | {"avoid": costs == INF})
    # A step that cuts a corner may take a body over it, or pass the end of a block.
    cuts_corners = world.moves.corners != "never" or world.moves.count == 16
    if way and not (cuts_corners and (world.blocks or world.has_body)):
        # A point keeps a millionth of a cell from a corner, and pays for the cell that that is in.
        dearest = max(world.palette) + max({*oracle.penalty.values(), 0} - {INF})
        slivers = 1e-5 * dearest * world.ground_length(ask.start, (1, 1)) * way.steps
        assert line
        most = price_as_line(world, way.cells, costs) * (1 + 1e-4) + 1e-2
        assert line.cost <= most + (slivers if cuts_corners else 0)
    if world.case["surface"] == "in degrees":
        return
    if line:
        price = price_as_line(world, in_cells(world, line.points), costs)
        assert line.cost == pytest.approx(price, 1e-6)
    if world.case["surface"] == "sheared" or world.has_body:  # no second body can be given
        return
    sides = [world.ground_length(ask.start, step) for step in ((1, 0), (0, 1))]
    body = {world.one_of(["radius", "size"]): world.one_of([0.3, 0.45]) * sides[0]}
    if larger := grid.route_any_angle(p, q, **body, **options):
        assert line  # a smaller body is never worse off
        oracle = BodyOracle(costs, blocks=world.blocks_for_body, cell=sides, **body)
        assert oracle.is_safe((in_cells(world, larger.points) * sides).tolist())


def vehicle(world, ask):
    """A nimble point gets wherever cells are joined by their sides, and a body keeps clear."""
    grid, ends = world.grid, (ask.start, ask.goals[0])
    p, q = ends if grid.placement is None else grid.to_world(ends).tolist()
    start, goal = (*p, world.chance.uniform(-4, 4)), (*q, 1.0)[: world.one_of([2, 3])]
    side = min(world.ground_length(ask.start, step) for step in ((1, 0), (0, 1)))
    nimble, options = {"turning_radius": 0.2 * side}, dict(ask.options)
    hurried = grid.route_vehicle(start, goal, time_limit=0, **nimble, **options)
    assert hurried.cost <= options.pop("max_cost", INF) * (1 + 1e-9) or not hurried

    oracle = ask.oracle()
    closed = oracle.dead_ends - set(ends)
    costs = as_array({c: v for c, v in oracle.costs.items() if c not in closed}, world.shape)
    by_sides = wg.Grid.from_costs(costs, moves=4)
    for a, b in world.blocks:
        if math.dist(a, b) == 1:
            by_sides.block(a, b)
    is_joined = bool(by_sides.route(*ends))
    is_sure = is_joined and world.case["slope"] != "max_grade"
    body = {"turning_radius": side, "footprint": (0.9 * side, 0.5 * side)}
    for settings, must_be_found in (nimble, is_sure), (body, False):
        seconds = 60 if must_be_found else 0.005
        found = grid.route_vehicle(start, goal, time_limit=seconds, **settings, **options)
        assert found or not must_be_found
        assert is_joined or not found
        assert found.status is not wg.Status.UNREACHABLE or not is_joined
        if found and world.case["surface"] == "in degrees":
            assert are_clear(grid, found.poses(side / 20), costs=costs).all()
        elif found:
            assert_drivable(found, grid, start, goal, costs=costs, **settings)


def smooth(world, ask):
    """The lines keep the route's ends and stops, keep out of walls, and cost no more."""
    found = world.grid.route(ask.start, ask.goal, **ask.options)
    waypoints, oracle = world.grid.smooth(found), ask.oracle()
    ask.algorithms.add(found.algorithm)
    cells = found.cells
    assert waypoints[:1] + waypoints[-1:] == cells[:1] + cells[-1:]
    if found and "snap" not in ask.options:
        assert set(ask.options.get("via", ())) <= set(waypoints)
    for a, b in set(pairwise(waypoints)) - set(pairwise(cells)):
        is_short_way = world.moves.wrap and b in oracle.in_range([a], 1)  # round a corner
        if not (world.moves.layout or world.moves.jump or is_short_way):
            assert oracle.line_is_clear(a, (b[0] - a[0], b[1] - a[1]))
    if world.has_body:  # it goes round the corners that the route cut, which may cost more
        return
    remaining = iter(cells)
    assert all(waypoint in remaining for waypoint in waypoints)
    moves, is_flat = world.moves, world.case["surface"] != "in degrees"
    if is_flat and not (moves.layout or moves.jump or moves.wrap or world.links):
        assert price_as_line(world, waypoints) <= price_as_line(world, cells) * (1 + 1e-9)


def navigate(world, ask):
    """On a map that it can see, and that stays as it is, a walker pays what the route costs."""
    if ask.start not in world.oracle().costs:
        ask.start = min(world.oracle().costs, default=ask.start)
        ask.options.pop("heading", None)
    navigator, cells = wg.Navigator(ask.goal, **ask.options), [ask.start]
    step = navigator.next_step(wg.Snapshot(world.grid, ask.start))
    plan = navigator.route
    ask.check(plan)
    while step is not None and len(cells) < len(plan.cells):
        cells.append(step)
        step = navigator.next_step(wg.Snapshot(world.grid, step))
    if plan:
        assert (cells, navigator.status) == (plan.cells, wg.JourneyStatus.ARRIVED)
        assert navigator.cost == near(plan.cost)


def navigate_in_fog(world, ask):
    """Each step is legal on the true map."""
    oracle = world.oracle()
    if ask.start in oracle.costs:
        simulated = wg.SimulatedWorld(world.grid, ask.start, sight=2)
        journey = wg.navigate(simulated, ask.goal, max_steps=12, **ask.options)
        if "snap" not in ask.options:
            assert journey.cost >= oracle.cost_of(journey.cells) * (1 - 1e-9)
        assert oracle.cost_of(journey.cells) < INF


def navigate_through_edits(world, ask):
    """After each edit, the walker has a step just when there is a route, and its plan is legal."""
    navigator, here = wg.Navigator(ask.goal, **ask.options), ask.start
    for _ in range(4):
        if here not in world.oracle().costs:
            break
        step = navigator.next_step(wg.Snapshot(world.grid, here))
        if step is not None:
            assert world.oracle().cost_of(navigator.remaining) < INF
            ask.algorithms.add(navigator.route.algorithm)
        elif not ask.options.keys() - {"algorithm", "turn_cost", "heading", "prefer"}:
            assert here in ask.goals or world.oracle().best(here, ask.goals) is None
        here = step or here
        world.edit()


def oracle_for_units(world):
    oracle = world.oracle()
    oracle.size = 2 if world.case["body"] == "square" else 1
    return oracle


def sizes_for(world):
    """A grid for a square gives its own size to a unit of size 1."""
    return [1] if world.case["body"] == "square" else referee.sizes_for(world.moves)[:3]


def plan_crowd(world, ask):
    oracle = oracle_for_units(world)
    assign, following = (world.one_of([False, True]) for _ in range(2))
    given = [world.one_of(sizes_for(world)) for _ in range(2)]
    given = given[:1] * 2 if assign else given
    sizes = [max(size, oracle.size) for size in given]
    starts, goals = (referee.place(oracle, sizes, world.chance) for _ in range(2))
    count = [*map(all, zip(starts, goals, strict=True)), False].index(False)  # that have room
    starts, goals, given, sizes = (values[:count] for values in (starts, goals, given, sizes))
    rules = {"sizes": sizes, "following": following}
    options = rules | {"sizes": given, "assign": assign} | ask.options
    plan = wg.plan_crowd(world.grid, starts, goals, **options)
    choices = list(permutations(goals)) if assign else [goals]
    bounds = [referee.sum_of_steps(oracle, starts, ends, sizes) for ends in choices]
    if not plan:
        for ends, bound in zip(choices, bounds, strict=True):
            assert bound == INF or not referee.is_solvable(oracle, starts, ends, **rules)
        return
    assert tuple(plan.assignment) in (permutations(range(count)) if assign else [(*range(count),)])
    goals = [goals[index] for index in plan.assignment]
    referee.check_plan(oracle, plan, starts, goals, **rules, lower_bound=min(bounds))

    run, before = plan.execute(), starts
    for tick in range(10 + count * plan.makespan):
        delayed = [unit for unit in range(count) if tick < 10 and world.chance.random() < 0.3]
        after = referee.cells(run.step(delayed=delayed))
        referee.check_tick(oracle, before, after, **rules)
        assert all(before[unit] == after[unit] for unit in delayed)
        before = after
    assert (run.done, before) == (True, goals)


def crowd(world, ask):
    """Some units have a map of their own, but for walkers, whose bodies could then overlap."""
    costs = world.chance.choice([1, 1, 3, INF], world.shape)
    own, own_oracle = world.another_map(costs)
    judge = Referee(
        wg.Crowd(world.grid, **ask.options),
        lambda grid: own_oracle if grid is own else oracle_for_units(world),
    )
    grids = [None] if world.moves.kind == "walking" else [None, None, own]
    judge.play(world.chance, grids, sizes_for(world), world.edit, ticks=10)


def allocate(world, ask):
    sites, towards = {"a": [ask.start], "b": ask.goals}, world.one_of([False, True])
    found = wg.gis.allocate(world.grid, sites, towards=towards, **ask.options)
    oracle = ask.oracle([ask.start, *ask.goals])
    oracle = oracle.reversed() if towards else oracle
    fields = [as_array(oracle.costs_from(dict.fromkeys(s, 0)), world.shape) for s in sites.values()]
    least = np.minimum(*fields)
    least[least > ask.options.get("max_cost", INF)] = INF
    assert_close(np.select([found.labels == 1, found.labels == 2], fields, INF), least)


def routes_between(world, ask):
    sites = {"a": [ask.start], "b": ask.goals, "c": [world.open_cell()]}
    network = wg.gis.routes_between(world.grid, sites, **ask.options)
    for name, cells in sites.items():
        costs, oracle = ask.costs_from(cells), ask.oracle(cells)
        for other in sites.keys() - {name}:
            found = network[name, other]
            assert found.cost == near(min(costs.get(cell, INF) for cell in sites[other]))
            assert found.cost == near(oracle.cost_of(found.cells))


def write_raster(world, name, values):
    path, placement = world.folder / name, world.placement
    profile = {"count": 1, "dtype": "float64", "nodata": math.nan}
    if placement is not None:
        profile |= {"transform": rasterio.Affine(*placement.transform), "crs": placement.crs}
    elif world.slope:  # a grade needs the size of a cell
        profile["transform"] = rasterio.Affine(1, 0, 1000, 0, -1, 1000)
    with (
        warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning),
        rasterio.open(path, "w", "GTiff", *world.shape[::-1], **profile) as raster,
    ):
        raster.write(np.where(np.isfinite(values), values, math.nan), 1)
    return path


def field_on_disk(world, ask):
    """Tiles have 16 cells a side."""
    inward, out = world.one_of([False, True]), world.folder / "field.npy"
    path, reading = write_raster(world, "costs.tif", world.costs), {"moves": world.moves}
    reading["costs"] = {cost: cost for cost in world.palette}  # as 0 and 1 alone are ambiguous
    if world.slope:
        reading |= {"friction": path, **world.slope}
        path = write_raster(world, "heights.tif", world.heights)
    reading |= {"direction": "to" if inward else "from", "memory": "100kB"}
    goal, options = ask.goal, dict(ask.options)
    if world.slope and world.placement is None:  # the raster has coordinates, which the grid lacks
        goal = ask.goals if isinstance(goal, Shape) else goal
        options |= {"avoid": list(options.get("avoid", ()))}
    field = wg.field_on_disk(path, goal, out, **reading, **options)
    in_memory = (world.grid.field_to if inward else world.grid.field_from)(ask.goal, **ask.options)
    check_field(world, ask, in_memory, inward)
    assert_close(np.load(out), in_memory.costs)
    found, expected = field.route(ask.start), in_memory.route(ask.start)
    assert (bool(found), found.cost) == (bool(expected), near(expected.cost))
    assert found.cost == near(ask.oracle(ask.goals).cost_of(found.cells))


QUESTIONS = {
    check.__name__: check
    for check in (
        route,
        neighbors,
        search,
        route_many,
        cost_matrix,
        field_from,
        field_to,
        field_with_starting_costs,
        updated,
        corridor,
        reachable,
        regions,
        chokepoints,
        any_angle,
        vehicle,
        smooth,
        navigate,
        navigate_in_fog,
        navigate_through_edits,
        plan_crowd,
        crowd,
        allocate,
        routes_between,
        field_on_disk,
    )
}
