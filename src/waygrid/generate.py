"""Seeded maps, for demonstrations, tests and benchmarks.

Each function gives a new grid, and the same one for the same arguments. Open cells cost 1, except
in `hills`.
"""

import random

import numpy as np
from numpy.typing import NDArray

from ._inputs.costs import as_size
from ._inputs.scalars import count, real
from .errors import WaygridError, quote
from .grid import Grid
from .moves import Moves

__all__ = ["cave", "hills", "maze", "noise", "rooms"]


def maze(
    width: int, height: int, *, seed: int = 0, corridor: int = 1, moves: int | Moves = 4
) -> Grid:
    """Make a maze, with just one way between any two places.

    Args:
        width: The number of columns.
        height: The number of rows.
        seed: Chooses among the possible maps.
        corridor: How many cells wide a corridor is.
        moves: The grid's movement rule.
    """
    width, height, seed = _checked(width, height, seed)
    pitch = min(count(corridor, "corridor", least=1), max(width, height)) + 1
    doors = _spanning_tree(-(-width // pitch), -(-height // pitch), random.Random(seed))
    # Stretch each room of the small maze to the corridors' width.
    ys, xs = (np.arange(size) for size in (height, width))
    rows, columns = (2 * (at // pitch) + (at % pitch == pitch - 1) for at in (ys, xs))
    return Grid.from_walkable(doors[np.ix_(rows, columns)], moves=moves)


def rooms(
    width: int, height: int, *, seed: int = 0, room: int = 15, moves: int | Moves = 4
) -> Grid:
    """Make square rooms, with a door in most walls. Every room can be reached from every other.

    Args:
        width: The number of columns.
        height: The number of rows.
        seed: Chooses among the possible maps.
        room: How many cells wide a room is.
        moves: The grid's movement rule.
    """
    width, height, seed = _checked(width, height, seed)
    pitch = min(count(room, "room", least=1), max(width, height)) + 1
    walls = np.zeros((height, width), np.bool_)
    walls[pitch - 1 :: pitch] = walls[:, pitch - 1 :: pitch] = True
    chance = np.random.default_rng(seed)
    for side in (walls, walls.T):
        lines = side[pitch - 1 :: pitch]
        corners = np.arange(0, lines.shape[1], pitch)
        doors = corners + chance.integers(pitch - 1, size=(len(lines), len(corners)))
        made = (chance.random(doors.shape) < 0.8) & (doors < lines.shape[1])
        lines[np.nonzero(made)[0], doors[made]] = False
    return _connected(walls, 1 + chance.random(walls.shape), moves)


def noise(
    width: int, height: int, *, seed: int = 0, walls: float = 0.2, moves: int | Moves = 4
) -> Grid:
    """Scatter single walls at random. They may cut some cells off.

    Args:
        width: The number of columns.
        height: The number of rows.
        seed: Chooses among the possible maps.
        walls: The share of the cells that are walls, from 0 to 1.
        moves: The grid's movement rule.
    """
    width, height, seed = _checked(width, height, seed)
    share = real(walls)
    if share is None or not 0 <= share <= 1:
        raise WaygridError(f"walls must be a share from 0 to 1, not {quote(walls)}")
    return Grid.from_walls(np.random.default_rng(seed).random((height, width)) < share, moves=moves)


def cave(width: int, height: int, *, seed: int = 0, moves: int | Moves = 4) -> Grid:
    """Make winding chambers, all connected, in about a third of rock.

    Args:
        width: The number of columns.
        height: The number of rows.
        seed: Chooses among the possible maps.
        moves: The grid's movement rule.
    """
    relief = _relief(*_checked(width, height, seed), features=12, finest=3)
    return _connected(relief > np.quantile(relief, 0.65), relief, moves)


def hills(width: int, height: int, *, seed: int = 0, moves: int | Moves = 4) -> Grid:
    """Make smooth terrain with no walls, and whole costs from 1 to 9.

    Args:
        width: The number of columns.
        height: The number of rows.
        seed: Chooses among the possible maps.
        moves: The grid's movement rule.
    """
    relief = _relief(*_checked(width, height, seed), features=6, finest=6)
    level = (relief - relief.min()) / (np.ptp(relief) or 1)
    return Grid.from_costs(np.rint(1 + 8 * level), moves=moves)


def _checked(width: int, height: int, seed: int) -> tuple[int, int, int]:
    return *as_size(width, height), count(seed, "seed")


def _connected(walls: NDArray[np.bool_], hardness: NDArray[np.float64], moves: int | Moves) -> Grid:
    """A grid of these walls, less the tunnels that join every connected component to the largest.

    A tunnel is the cheapest route on a map where open cells are free and a wall costs its
    `hardness`. No two walls are equally hard, so the tunnels do not depend on how ties are broken.
    """
    # Cells that share a side are joined under every rule but custom steps.
    layout = moves.layout if isinstance(moves, Moves) and moves.kind == "staggered" else None
    across_sides = Moves.staggered(layout) if layout else Moves(4)
    labels = Grid.from_walls(walls, moves=across_sides).regions()
    if labels.max() > 1:
        ys, xs = np.nonzero(labels)
        _, firsts, sizes = np.unique(labels[ys, xs], return_index=True, return_counts=True)
        # A digger starts in each component, and follows the field to the largest.
        diggers = np.column_stack([xs[firsts], ys[firsts]]).astype(np.int32)
        digging = Grid.from_costs(np.where(walls, hardness, 0), moves=across_sides)
        field = digging.field_from(tuple(diggers[sizes.argmax()]))
        while len(diggers):
            walls[diggers[:, 1], diggers[:, 0]] = False
            left_to_dig = field.costs[diggers[:, 1], diggers[:, 0]]
            diggers = field.next(diggers[(left_to_dig > 0) & np.isfinite(left_to_dig)])
    return Grid.from_walls(walls, moves=moves)


def _spanning_tree(columns: int, rows: int, chance: random.Random) -> NDArray[np.bool_]:
    """Rooms on the even cells, joined by a random depth-first walk that opens each wall it
    passes. A border of rooms that count as visited keeps the walk inside."""
    is_open = np.zeros((2 * rows + 4, 2 * columns + 4), np.bool_)
    is_open[[0, -2]] = is_open[:, [0, -2]] = True
    cells, stride = is_open.reshape(-1).data, is_open.shape[1]
    trail = [2 * stride + 2]
    cells[trail[0]] = True
    while trail:
        room = trail[-1]
        ways = [way for way in (-stride, stride, -1, 1) if not cells[room + 2 * way]]
        if ways:
            way = ways[int(chance.random() * len(ways))]
            cells[room + way] = cells[room + 2 * way] = True
            trail.append(room + 2 * way)
        else:
            trail.pop()
    return is_open[2:-2, 2:-2]


def _relief(width: int, height: int, seed: int, features: int, finest: int) -> NDArray[np.float64]:
    """Value noise in three octaves, with about `features` bumps along the longer side."""
    chance = np.random.default_rng(seed)
    relief = np.zeros((height, width))
    widest = max(max(width, height) / features, finest)
    for octave in range(3):
        spacing = widest / 2**octave + 1
        layer = chance.random((int(height / spacing) + 2, int(width / spacing) + 2))
        for size in (height, width):  # stretch the rows, then turn, twice
            part, knot = np.modf(np.arange(size) / spacing)
            blend, below = (part * part * (3 - 2 * part))[:, None], knot.astype(int)
            layer = (layer[below] * (1 - blend) + layer[below + 1] * blend).T
        relief += layer / 2**octave
    return relief
