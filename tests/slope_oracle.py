"""The price of every step on a map with heights, as a SciPy graph, from the formulas alone."""

from fractions import Fraction
from itertools import product

import numpy as np
from scipy.sparse import csr_array


def tobler(grade):
    return 3.6 / (6 * np.exp(-3.5 * np.abs(grade + 0.05)))


def langmuir(grade):
    return 0.72 + grade * np.where(grade > 0, 6.0, np.where(grade < -0.2125, -1.9998, 1.9998))


FORMULAS = {"tobler": tobler, "langmuir": langmuir, "flat": np.ones_like}


def steps_of(count):
    near = [(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2) if dx or dy]
    knight = [(dx, dy) for dx, dy in product((-2, -1, 1, 2), repeat=2) if abs(dx) != abs(dy)]
    return {4: [step for step in near if not all(step)], 8: near, 16: near + knight}[count]


def cells_crossed(dx, dy):
    """A knight's line has a quarter of its length in each of four cells."""
    if max(abs(dx), abs(dy)) == 1:
        return [(0, 0), (dx, dy)]
    return [(round(dx * t), round(dy * t)) for t in (Fraction(n, 8) for n in (1, 3, 5, 7))]


def ground_along(dx, dy, height_at):
    """The heights at a step's ends and, for a knight, between the two cells that it crosses."""
    between = [height_at(*cell) for cell in cells_crossed(dx, dy)[1:-1]]
    return [height_at(0, 0), *([np.mean(between, axis=0)] if between else []), height_at(dx, dy)]


def graph(heights, friction, slope, max_grade, moves, length_of):
    """`length_of(dx, dy)` is a step's length: a number, or a column with one for each row."""
    height, width = heights.shape
    friction = np.where(np.isnan(heights), np.inf, friction)
    index = np.arange(heights.size).reshape(heights.shape)
    y, x = np.indices(heights.shape)

    def at(array, dx, dy):
        return array[(y + dy) % height, (x + dx) % width]

    costs, firsts, seconds = [], [], []
    for dx, dy in steps_of(moves.count):
        length = length_of(dx, dy)
        rises = np.diff(ground_along(dx, dy, lambda u, v: at(heights, u, v) - heights), axis=0)
        grade = rises * len(rises) / length
        ground = np.mean([at(friction, *cell) for cell in cells_crossed(dx, dy)], axis=0)
        legal = np.isfinite(ground) & (np.abs(grade) <= (max_grade or np.inf) + 1e-13).all(axis=0)
        legal &= ("x" in moves.wrap) | ((x + dx >= 0) & (x + dx < width))
        legal &= ("y" in moves.wrap) | ((y + dy >= 0) & (y + dy < height))
        if abs(dx) == abs(dy):
            sides = np.isfinite([at(friction, dx, 0), at(friction, 0, dy)]).sum(axis=0)
            legal &= sides >= {"never": 2, "one": 1, "always": 0}[moves.corners]
        with np.errstate(invalid="ignore"):
            cost = length * FORMULAS.get(slope, slope)(grade).mean(axis=0) * ground
        legal &= np.isfinite(cost)
        costs.append(cost[legal])
        firsts.append(index[legal])
        seconds.append(at(index, dx, dy)[legal])
    ends = np.concatenate(firsts).astype(np.int32), np.concatenate(seconds).astype(np.int32)
    return csr_array((np.concatenate(costs), ends), (heights.size, heights.size))
