"""Every feature with every other on a `Grid3D`, as test_pairs.py has them on a `Grid`."""

from functools import cache

import pytest

from .options import OPTIONS
from .questions import QUESTIONS
from .test_pairs import DEPTH, FIRST_SEED, IS_HASTY, NEVER, cases_for, check, every_pair, fitting
from .volumes import VOLUME_AXES

ASKED = [name for name in QUESTIONS if {name, "Grid3D"} not in NEVER]
AXES = VOLUME_AXES | {"question": ASKED, "option": OPTIONS, "other option": OPTIONS}
AXES["size"] = [name for name in AXES["size"] if name != "huge" or DEPTH == "deep"]


@cache
def cases():
    """An option that every `Grid3D` refuses is crossed with nothing else. In a hurry, only chance
    decides what the other option goes with."""
    taken = {axis: fitting(values, {"dimensions": "Grid3D"}) for axis, values in AXES.items()}
    pairs = [pair for pair in every_pair(taken) if not IS_HASTY or "other option" not in pair]
    pairs += [pair for pair in every_pair(AXES) if "dimensions" in pair]  # some are refused
    return cases_for(pairs, AXES, {"quick": 2, "deep": 20}.get(DEPTH, 1))


@pytest.mark.parametrize("question", ASKED)
def test_each_pair_is_right_or_refused(question, tmp_path):
    for seed, case in enumerate(cases(), FIRST_SEED):
        if case["question"] == question:
            check(case, seed, tmp_path)
