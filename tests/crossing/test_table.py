"""The table in docs/options.md is current, leaves nothing out, and its gaps are refusals."""

from itertools import chain, product

import numpy as np
import pytest

import waygrid as wg

from . import table
from .maps import MAP_AXES, World
from .options import OPTIONS
from .questions import QUESTIONS, Ask
from .refusals import GOALS
from .volumes import VOLUME_AXES

PLAIN_MAP = {axis: next(iter(values)) for axis, values in MAP_AXES.items()} | {"size": "small"}


def test_the_page_is_current():
    assert table.PAGE.read_text("utf-8") == table.page(), "run `python -m crossing.table` in tests"


def test_the_table_has_each_call_and_option_and_each_map_that_a_call_refuses():
    assert set(chain(*table.CALLS.values())) == set(QUESTIONS) - {"neighbors"}  # it takes no option
    assert set(chain(*table.OPTION_GROUPS.values())) == set(OPTIONS) - {"no option", *GOALS}
    axes = [*MAP_AXES.items(), *VOLUME_AXES.items()]
    kinds = [value for axis, values in axes if axis != "history" for value in values]
    for question, kind in product(QUESTIONS, kinds):
        if table.refused([question], [kind]):
            shown = [v for v in table.MAPS.values() if table.refused([question], v) == v]
            assert kind in chain(*shown)


@pytest.mark.parametrize("questions", table.CALLS.values(), ids=lambda questions: questions[0])
def test_each_option_that_the_table_leaves_out_is_refused(questions, tmp_path):
    for question, values in product(questions, table.OPTION_GROUPS.values()):
        for option in table.refused(questions, values):
            case = PLAIN_MAP | {"option": option, "other option": "no option"}
            world = World(case, np.random.default_rng(0), tmp_path)
            with pytest.raises(wg.WaygridError):
                QUESTIONS[question](world, Ask(world))
