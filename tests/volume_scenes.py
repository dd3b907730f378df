"""Random volumes of each kind, as a `Scene` of strategies.py: for crowds and navigators."""

import numpy as np
from hypothesis import strategies as st

import waygrid as wg
from strategies import CORNERS, MIXED, UNIFORM, Scene, any_moves, maps
from volume_oracle import oracle_class

FLYERS = st.builds(wg.Moves, st.sampled_from([6, 18, 26]), st.sampled_from(CORNERS))
_RISES = st.sampled_from([1, 0, 3, 9])
WALKERS = st.builds(wg.Walk, st.sampled_from([8, 4]), st.integers(1, 3), _RISES, _RISES)
SMALL = st.tuples(st.integers(2, 5), st.integers(1, 5), st.integers(2, 5))


class VolumeScene(Scene):
    def __init__(self, costs, chance, rule):
        if rule.layout and rule.wrap:
            costs = np.pad(costs, [(0, side % 2) for side in costs.shape], mode="edge")
        if rule.kind == "walking":  # uneven ground
            heights = chance.choice([1, 1, 1, 2], costs.shape[1:])
            costs[np.arange(len(costs))[:, None, None] < heights] = wg.WALL
        self.costs, self.chance, self.rule, self.links, self.blocks = costs, chance, rule, {}, set()
        self.grid = wg.Grid3D.from_costs(costs, moves=rule)
        for z in range(0 if rule.kind in ("flying", "walking") else len(costs) - 1):
            a, b = (*self.anywhere()[:2], z), (*self.anywhere()[:2], z + 1)
            self.grid.link(a, b, 2)
            self.links |= {(a, b): 2, (b, a): 2}
        for _ in range(chance.choice([0, 0, 1, 4, 20])):
            self.edit_passage()

    def oracle(self):
        return oracle_class(self.rule)(self.costs.copy(), self.rule, self.links, self.blocks)

    def pick(self):
        cells = sorted(self.oracle().costs)
        is_open = cells and self.chance.random() < 0.95
        return cells[self.chance.integers(len(cells))] if is_open else self.anywhere()


def volumes(palettes=UNIFORM + MIXED, shapes=SMALL, rules=any_moves | FLYERS | WALKERS):
    return st.builds(lambda drawn, rule: VolumeScene(*drawn, rule), maps(palettes, shapes), rules)
