"""Random tasks for whole plans with sizes, which several test files share."""

from hypothesis import assume
from hypothesis import strategies as st

from .referee import body, for_size, neighbors, place, sizes_for

MIXES = st.sampled_from([[1], [2], [1, 2], [1, 1, 2, 3]])


def fleet(scene, count, mix):
    """The sizes and starts of up to so many units. Only square cells have large ones."""
    sizes = sorted(
        scene.chance.choice(mix if max(sizes_for(scene.rule)) > 1 else [1], count).tolist()
    )[::-1]
    units = zip(sizes, place(scene.oracle(), sizes, scene.chance), strict=True)
    units = [unit for unit in units if unit[1] is not None]
    assume(units)
    return tuple(map(list, zip(*units, strict=True)))


def shuffled(oracle, starts, sizes, chance):
    """Where the units are after random steps, one at a time. So there is sure to be a plan."""
    ends = list(starts)
    for unit in [*range(len(ends))] * 8:
        others = [i for i in range(len(ends)) if i != unit]
        taken = {cell for i in others for cell in body(oracle, ends[i], sizes[i])}
        steps = sorted(neighbors(for_size(oracle, sizes[unit]), ends[unit]))
        free = [cell for cell in steps if taken.isdisjoint(body(oracle, cell, sizes[unit]))]
        ends[unit] = free[chance.integers(len(free))] if free else ends[unit]
    return ends
