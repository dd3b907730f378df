"""`waygrid info`: prints what a map holds, even one that needs an option before it can open."""

import math
import re
from collections import Counter

import click
import numpy as np

from .._inputs.cells import size_in_words
from .._inputs.costs import WALL
from ..errors import WaygridError
from ..formats import read_tiles
from ..formats.request import Request
from ..formats.wording import Unsettled, listing
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Moves, Walk, is_flat
from ..placement import Placement
from ..render import words
from . import flags
from .job import Job, command
from .maps import COUNTS, inflated, movement_rule

_MOST_TERRAINS = 12


@command()
@flags.map_argument
@click.option("--moves", type=click.Choice(COUNTS), help="For the regions. Default: the map's own.")
@flags.walk_option
@flags.radius_option
@flags.edge_option
@click.option("--tiles", is_flag=True, help="List a level's tile ids, and its objects' cells.")
@flags.out_option("grid")
def info(job: Job) -> None:
    """Describe a map: its size, terrain, regions, layers and place in the world.

    Of a map that needs an option, it prints what it can, names the option and exits with 2.
    """
    request = job.request
    request.moves = movement_rule(job)
    if job.tiles:
        if job.pick("radius", "out", "burn"):
            others = "--burn" if job.burn else "--radius or --out"
            raise WaygridError(f"--tiles lists a level as it is, so it takes no {others}")
        _show_level(request)
        return
    try:
        grid = inflated(job.read_any_map(), job.radius, job.edge)
    except Unsettled:
        _show(_about_file(request))
        raise
    _show(_about_file(request) | _about_grid(grid))
    job.report(grid)


def _show(facts: dict[str, str]) -> None:
    for name, fact in facts.items():
        printable = "".join(letter if letter.isprintable() else "?" for letter in fact)
        click.echo(f"{name:13}{printable}")


def _show_level(request: Request) -> None:
    tiles, names = read_tiles(request, by_name=False)
    _show(request.facts)
    for tile, count in sorted(Counter(tiles.ids.ravel().tolist()).items()):
        name = f", {names[tile]}" if names.get(tile) else ""
        _show({"Tile": f"{tile}{name}: {words.counted(count, 'cell')}"})
    for item in tiles.objects:
        name = ", ".join(filter(None, dict.fromkeys((item.name, item.kind)))) or "unnamed"
        place = f"at {item.cell}" if item.cell else "off the map"
        _show({"Object": f"{name}: {place}, over {words.counted(len(item.cells), 'cell')}"})


def _about_file(request: Request) -> dict[str, str]:
    return request.facts | ({"Objects": listing(request.places, 100)} if request.places else {})


def _about_grid(grid: Grid | Grid3D) -> dict[str, str]:
    sizes = np.bincount(grid.regions().ravel())[1:]
    largest = (
        f", the largest of {words.counted(int(sizes.max()), 'cell')}" if len(sizes) > 1 else ""
    )
    has_floors = isinstance(grid, Grid3D) and is_flat(grid.moves)
    facts = {
        "Size": f"{size_in_words(grid)} cells",
        "Moves": _moves(grid.moves) + (", on each floor" if has_floors else ""),
        "Terrain": _terrain(grid),
        "Regions": f"{len(sizes):,}{largest}",
    }
    facts |= {name: str(end) for name, end in (("Start", grid.start), ("Goal", grid.goal)) if end}
    if isinstance(grid, Grid3D):
        return facts | {"Spacing": " x ".join(f"{side:.6g}" for side in grid.spacing)}
    if grid.placement is None:
        return facts | {"Placement": "none"}
    return facts | _placement(grid.placement, grid.width, grid.height)


def _moves(moves: Moves) -> str:
    if isinstance(moves, Walk):
        body = f"height {moves.height}, climb {moves.climb}, drop {moves.drop}"
        return f"{moves.count}, walking, {body}"
    parts = [
        str(moves.count),
        moves.kind != "square" and f"{moves.kind} {moves.layout or ''}".strip(),
        (moves.count == 8 or (moves.kind == "flying" and moves.count > 6))
        and f"corners {moves.corners}",
        moves.charge != "enter" and f"charge {moves.charge}",
        moves.wrap and f"wrap {moves.wrap}",
    ]
    return ", ".join(part for part in parts if part)


def _terrain(grid: Grid | Grid3D) -> str:
    costs, counts = np.unique(grid.costs[grid.costs < WALL], return_counts=True)
    parts = [words.counted(grid.costs.size - int(counts.sum()), "wall")]
    if len(costs) > _MOST_TERRAINS:
        span = f"{words.number(costs[0])} to {words.number(costs[-1])}"
        parts.append(f"{counts.sum():,} at {len(costs):,} costs from {span}")
    else:
        parts += [f"{n:,} at cost {words.number(c)}" for c, n in zip(costs, counts, strict=True)]
    return "; ".join(parts)


def _placement(placement: Placement, width: int, height: int) -> dict[str, str]:
    a, b, _, d, e, _ = placement.transform
    corners = placement.from_lattice(
        *np.array([(0, width, 0, width), (0, 0, height, height)], float)
    )
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
    turn = f", turned {math.degrees(math.atan2(d, a)):.4g} degrees" if d else ""
    facts = {
        "Placement": f"x {left:.10g} to {right:.10g}, y {bottom:.10g} to {top:.10g}{turn}",
        "Cell": f"{math.hypot(a, d):.6g} x {math.hypot(b, e):.6g} {placement.units}",
    }
    lengths = placement.ground_lengths([(1, 0), (0, 1)], height)
    if lengths is not None and (placement.surface != "plane" or placement.unit_size != 1):
        across, down = map(words.figure, lengths[len(lengths) // 2])
        facts["Cell"] += f", or {across} x {down} metres on the ground at the middle"
    if name := re.search(r'"([^"]*)"', placement.crs or ""):
        facts["CRS"] = name[1]
    return facts
