"""The map as it is for a walker that is larger than a point."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from .cells import Cell
from .costs import WALL, Costs
from .errors import WaygridError
from .moves import Moves
from .nearness import squares_to
from .passages import Pair


def for_square(costs: Costs, moves: Moves, blocks: set[Pair], n: int) -> tuple[Costs, set[Pair]]:
    """Each cell stands for the n x n cells of which it is the top left, and costs the most
    that any of them does."""
    if moves.layout:
        raise WaygridError(f"a square unit needs square cells, not {moves.kind}: use inflated")
    height, width = costs.shape
    if n > min(width, height):
        return np.full(costs.shape, WALL), set()
    for axis in "xy":
        covered = 1
        while covered < n:  # each round doubles the span
            shift = min(covered, n - covered)
            beyond = np.roll(costs, -shift, axis=1)
            if axis not in moves.wrap:
                beyond[:, -shift:] = WALL
            costs, covered = np.maximum(costs, beyond, out=beyond), covered + shift
        costs = costs.T

    def corners_over(x: int, y: int) -> Iterator[Cell | None]:
        for dx, dy in product(range(n), repeat=2):
            fits = (x >= dx or "x" in moves.wrap) and (y >= dy or "y" in moves.wrap)
            yield ((x - dx) % width, (y - dy) % height) if fits else None

    barred: set[Pair] = set()
    for a, b in blocks:
        over_a, over_b = list(corners_over(*a)), list(corners_over(*b))
        barred.update((p, q) for p, q in zip(over_a, over_b, strict=True) if p and q)
        side_by_side = (a[0] == b[0]) != (a[1] == b[1])
        if side_by_side and (b, a) in blocks:  # a unit cannot stand astride a thin wall
            for x, y in filter(None, set(over_a) & set(over_b)):
                costs[y, x] = WALL
    return costs, barred


def for_disc(costs: Costs, moves: Moves, radius: float, margin: float, margin_cost: float) -> Costs:
    """A cell is a wall if a disc at its centre would overlap one."""
    if moves.layout:  # a wall counts as the circle through its corners
        reach = 3**-0.5 if moves.kind == "hex" else 2**-0.5
        clear = np.maximum(np.sqrt(squares_to(costs == WALL, moves)) - reach, 0.5)
    else:
        clear = np.sqrt(squares_to(costs == WALL, moves, to_edge=True))
    if margin:
        costs = costs + margin_cost * np.clip(1 - (clear - radius) / margin, 0, 1)
    return np.where(clear < radius * (1 - 1e-12), WALL, costs)
