"""Every feature with every other: maps, questions and options, and options with one another.

A case has one value on each axis. For each pair of values on different axes there are cases that
hold both. Each agrees with the oracle, or is refused with an error that names both sides of a pair
in refusals.py. The other values of a case are drawn so that they are never the reason for that.

A failure gives its case and seed. To run it alone, call `check(case, seed, folder)`.
"""

import os
import random
from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

import waygrid as wg

from .maps import MAP_AXES, World
from .options import OPTIONS
from .questions import QUESTIONS, Ask
from .refusals import INEXPRESSIBLE, REFUSED, SELDOM_REFUSED, names_both, pairs_in
from .volumes import VolumeWorld

DEPTH = os.environ.get("WAYGRID_TESTS", "quick")
CASES_FOR_EACH_PAIR = {"glance": 1, "brief": 1, "quick": 12, "deep": 60}[DEPTH]
IS_HASTY = DEPTH in ("glance", "brief")
FIRST_SEED = random.getrandbits(32) if DEPTH == "deep" else 0

AXES = {"question": QUESTIONS, "option": OPTIONS, "other option": OPTIONS, **MAP_AXES}
AXES["size"] = ["tiny", "small", "large"]
NEVER = pairs_in(INEXPRESSIBLE)
CLASHES = NEVER | pairs_in(REFUSED)
MAY_BE_REFUSED = pairs_in(REFUSED) | pairs_in(SELDOM_REFUSED)
# The oracle is slow on large maps, and a route is the question that has the most to get wrong.
WEIGHTS = {"tiny": 2, "small": 6, "few walls": 6, "route": 4}


def pairs_of(case):
    return {frozenset(pair) for pair in combinations(set(case.values()), 2)}


def every_pair(axes):
    for a, b in combinations(axes, 2):
        for values in product(axes[a], axes[b]):
            if len(set(values)) == 2 and frozenset(values) not in NEVER:
                yield dict(zip((a, b), values, strict=True))


def fitting(values, case):
    return [v for v in values if all({v, other} not in CLASHES for other in case.values())]


def completed(case, axes, chance):
    """Fill in the other axes with values that clash with none that is there."""
    case = dict(case)
    for axis in [axis for axis in axes if axis not in case]:
        fit = fitting(axes[axis], case)
        case[axis] = chance.choices(fit, [WEIGHTS.get(value, 1) for value in fit])[0]
    return case


@cache
def cases():
    return cases_for(list(every_pair(AXES)), AXES, CASES_FOR_EACH_PAIR)


def cases_for(pairs, axes, cases_for_each):
    """A case that is refused counts only for the pair that it was made for, and once is enough."""
    chance, seen, found = random.Random(FIRST_SEED), Counter(), []
    for times in range(1, cases_for_each + 1):
        chance.shuffle(pairs)
        for pair in pairs:
            values = frozenset(pair.values())
            if seen[values] < (1 if values in CLASHES else times):
                found.append(completed(pair, axes, chance))
                seen.update([values] if values in CLASHES else pairs_of(found[-1]))
    return found


def check(case, seed, folder):
    """Returns what was asked, or None if it was refused."""
    try:
        kind = VolumeWorld if "dimensions" in case else World
        world = kind(case, np.random.default_rng(seed), folder)
        QUESTIONS[case["question"]](world, ask := Ask(world))
    except BaseException as error:
        pairs = pairs_of(case) & MAY_BE_REFUSED if isinstance(error, wg.WaygridError) else ()
        if any(names_both(error, pair) for pair in pairs):
            return None
        error.add_note(f"check({case}, {seed}, folder)")
        raise
    return ask


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_pair_is_right_or_refused(question, tmp_path):
    for seed, case in enumerate(cases(), FIRST_SEED):
        if case["question"] == question:
            check(case, seed, tmp_path)


def test_each_pair_has_a_case_that_nothing_else_refuses():
    covered = set()
    for case in cases():
        clashes = pairs_of(case) & CLASHES
        assert len(clashes) <= 1
        covered |= clashes or pairs_of(case)
    assert covered == {frozenset(pair.values()) for pair in every_pair(AXES)}
