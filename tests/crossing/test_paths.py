"""Each fast path of paths.py with each question, option and kind of map, on huge maps.

Cases are drawn until the path has run with each value that it serves. A failure gives its case
and seed, as in test_pairs.py.
"""

import math
import random
from itertools import count

import numpy as np
import pytest

import waygrid as wg

from .options import ALGORITHMS
from .paths import PATHS, PLAIN
from .refusals import SLOPED, pairs_in
from .test_pairs import AXES, DEPTH, FIRST_SEED, IS_HASTY, check, fitting
from .test_volumes import AXES as AXES_IN_3D

SEEDS = range(FIRST_SEED, FIRST_SEED + (5 if DEPTH == "deep" else 1))
MOST_TRIES = 100
# The oracle takes seconds over these, and is quickest over those with a weight.
TOO_SLOW = (
    set() if DEPTH == "deep" else pairs_in([(["16 moves", "32 moves", "long steps"], SLOPED)])
)
WEIGHTS = {"level": 40, "4 moves": 6, "one-way steps": 6, "point": 6, "new": 6}


def served_by(path):
    served = {"question": path.questions, "option": path.options, "other option": path.options}
    axes = AXES_IN_3D if "dimensions" in path.maps else AXES
    return axes | served | {"size": ["huge"]} | path.maps


def draw(case, served, wanted, chance):
    """Fill in the other axes with values that are served, and if possible wanted."""
    case = dict(case)
    for axis in [axis for axis in served if axis not in case]:
        fit = fitting(served[axis], case)
        fit = [v for v in fit if all({v, other} not in TOO_SLOW for other in case.values())]
        fit = [v for v in fit if v in wanted and v not in case.values()] or fit
        if not fit:
            return None
        case[axis] = chance.choices(fit, [WEIGHTS.get(value, 1) for value in fit])[0]
    return case


def runs(path, case, seed, folder):
    with pytest.MonkeyPatch.context() as patch:
        has_run = path.watch(patch)
        return (ask := check(case, seed, folder)) and has_run(ask)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", PATHS)
def test_a_path_runs_and_is_right_with_all_that_it_serves(name, seed, tmp_path):
    path, chance, seeds = PATHS[name], random.Random(seed), count(1000 * seed)
    served = served_by(path)
    wanted = {v: axis for axis in (["question"] if IS_HASTY else served) for v in served[axis]}

    def run_with(given, *wishes):
        """The last wish stands for all later tries."""
        for tries in range(MOST_TRIES):
            case = draw(given, served, wishes[min(tries, len(wishes) - 1)], chance)
            if case and runs(path, case, next(seeds), tmp_path):
                return case
        pytest.fail(f"it never ran with {given}")

    case = run_with({"option": "no option", "other option": "no option"}, wanted, ())
    while wanted := {v: axis for v, axis in wanted.items() if v not in case.values()}:
        value, axis = next(iter(wanted.items()))
        # The other wanted values may keep the path from running, or it may have to be named.
        case = run_with({axis: value}, wanted, (), (), ALGORITHMS)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", [name for name in PATHS if PATHS[name].maps.keys() >= set(PLAIN)])
def test_other_questions_and_options_are_right_on_plain_maps(name, seed, tmp_path):
    """They have to keep clear of the path, or may use it. Pairs reach the other paths' maps."""
    path, chance = PATHS[name], random.Random(seed)
    served = served_by(path)
    others = [{"question": v} for v in AXES["question"] if v not in path.questions]
    others += [{"option": v} for v in AXES["option"] if v not in [*path.options, *ALGORITHMS]]
    for n, given in enumerate(chance.sample(others, 3) if IS_HASTY else others, 1000 * seed):
        # No question of a field takes `turn_cost`, for one.
        if case := next(filter(None, (draw(given, served, (), chance) for _ in range(50))), None):
            runs(path, case, n, tmp_path)


@pytest.mark.parametrize("moves", [16, 32])
def test_the_bound_for_links_allows_for_long_steps(moves):
    """One cheap cell brings in the row and column bounds, and a link the bound for links."""
    costs = np.full((6, 11), 2.0)
    costs[5, 0] = 1.99
    grid = wg.Grid.from_costs(costs, moves=moves)
    grid.link((0, 5), (2, 5), 0)
    assert grid.route((0, 0), (10, 5)).cost == pytest.approx(2 * math.hypot(10, 5))
