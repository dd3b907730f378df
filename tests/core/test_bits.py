"""The bit operations and the jump bit maps, against plain loops over arrays of booleans."""

import math
from itertools import product

import numpy as np
import pytest

SCANS = [(0, -1), (0, 1), (-1, 0), (1, 0)]
# Few set bits leave whole words empty, and many put several in each word.
densities = pytest.mark.parametrize("density", [0, 0.004, 0.05, 0.5, 1])


def packed(flags):
    """Make a bit map, with the spare word that the core's bit maps have."""
    padded = np.zeros((len(flags) // 64 + 1) * 64, bool)
    padded[: len(flags)] = flags
    return np.packbits(padded, bitorder="little").view("<u8").astype(np.uint64)


def distance_to_next(flags, n):
    later = np.flatnonzero(flags[n + 1 :])
    return later[0] + 1 if len(later) else math.inf


def test_the_lowest_bit_at_each_position(harness):
    for position in range(64):
        from_there_up = 2**64 - 2**position
        assert harness.lowest_bit(1 << position) == harness.lowest_bit(from_there_up) == position
        assert harness.bits_from(2**64 - 1, position) == from_there_up


@pytest.mark.parametrize("members", [[], [0], [31], [0, 3, 7], [1, 30, 31], [*range(32)]])
def test_a_small_set_of_bits(harness, members):
    word = sum(1 << position for position in members)
    assert harness.pop_all_bits(word) == members
    assert [position for position in range(32) if harness.has_bit(word, position)] == members


def test_larger_and_smaller_pass_over_a_first_nan(harness):
    assert harness.larger_and_smaller(1, 2) == harness.larger_and_smaller(2, 1) == (2, 1)
    assert harness.larger_and_smaller(math.nan, 3) == (3, 3)


@pytest.mark.parametrize("size", [1, 63, 64, 65, 200])
def test_setting_and_getting_bits(harness, size):
    flags = np.random.default_rng(size).random(size) < 0.5
    words = np.zeros(harness.words_for(size), np.uint64)
    for n in np.flatnonzero(flags):
        harness.set_bit(words, n)
    assert words.tolist() == packed(flags).tolist()
    assert [harness.get_bit(words, n) for n in range(size)] == flags.tolist()


@densities
@pytest.mark.parametrize("size", [64, 65, 320])
def test_the_distance_to_the_next_bit(harness, density, size):
    flags = np.random.default_rng(size).random(size) < density
    words = packed(flags)
    for n in range(size):
        expected = distance_to_next(flags, n)
        for limit in range(size - n):
            found = harness.distance_to_bit(words, n, limit)
            assert found == expected if expected <= limit else found > limit


def random_halts(density, size=400):
    """As on a map, the last cell is a halt, and each turn is a halt."""
    chance = np.random.default_rng(1)
    halts = chance.random(size) < density
    halts[-1] = True
    return halts, halts & (chance.random(size) < 0.5)


def jump_words(halts, leads):
    return np.column_stack([packed(halts), packed(leads)])


def leads_to_turn(halts, turns):
    leads = [turns[n + distance_to_next(halts, n)] for n in range(len(halts) - 1)]
    return np.array([*leads, False])


@densities
def test_a_scan_stops_at_the_next_halt(harness, density):
    halts, turns = random_halts(density)
    words = jump_words(halts, leads_to_turn(halts, turns))
    for n in range(len(halts) - 1):
        steps = distance_to_next(halts, n)
        assert harness.next_halt(words, n, len(halts)) == (steps, turns[n + steps])


def test_a_long_scan_is_cut_short_as_if_at_a_turn(harness):
    halts = np.arange(400) == 399
    words = jump_words(halts, np.zeros(400, bool))
    for n, far_enough in product([0, 62, 63, 64], [1, 64, 200]):
        steps, is_turn = harness.next_halt(words, n, far_enough)
        assert is_turn
        assert far_enough < steps <= far_enough + 64


@densities
@pytest.mark.parametrize("size", [384, 400])
def test_leads_to_turn_follows_each_change(harness, density, size):
    halts, turns = random_halts(density, size)
    words = jump_words(halts, np.ones(size, bool))
    harness.refresh_leads(words, packed(turns), size, 0, size - 1)
    assert words.tolist() == jump_words(halts, leads_to_turn(halts, turns)).tolist()
    # Each of these becomes a turn, a dead end and then open ground.
    for n, state in product([0, 63, 64, 200, 319, 320, size - 2], [(1, 1), (1, 0), (0, 0)]):
        halts[n], turns[n] = state
        words[:, 0] = packed(halts)
        harness.refresh_leads(words, packed(turns), size, n, n)
        assert words.tolist() == jump_words(halts, leads_to_turn(halts, turns)).tolist()


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize(("width", "height"), [(1, 1), (8, 3), (9, 65)])
def test_a_scan_goes_up_consecutive_bits(harness, scan, width, height):
    count, numbers = harness.numbering(width, height, scan)
    assert len(set(numbers.values()) & set(range(count))) == width * height
    for (x, y), number in numbers.items():
        assert numbers.get((x + scan[0], y + scan[1]), number + 1) == number + 1


@pytest.mark.parametrize("scan", SCANS)
@pytest.mark.parametrize("step", [(1, 1), (1, -1), (-1, 1), (-1, -1), (0, 1), (0, -1)])
def test_a_cursor_reads_the_cells_along_a_line(harness, scan, step):
    count, numbers = harness.numbering(21, 23, scan)
    flags = np.random.default_rng(2).random(count) < 0.5
    expected = [flags[numbers[10 + i * step[0], 11 + i * step[1]]] for i in range(1, 11)]
    assert (
        harness.read_along(jump_words(~flags, flags), 21, 23, scan, (10, 11), step, 10) == expected
    )
