"""Runs the benchmarks, prints their tables, and writes them into the docs."""

import os
import platform
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import click

import waygrid as wg

from . import (
    armies,
    components,
    crowds,
    duels,
    fields,
    fleets,
    geometry,
    gis,
    links,
    loading,
    locality,
    long_steps,
    navigators,
    on_disk,
    options,
    page,
    pages,
    race,
    rounds,
    scale,
    startup,
    suite,
    summary,
    terrain,
    tours,
    vehicles,
    volumes,
    walkers,
)
from .chart import chart
from .running import Part, run, show

_ROWS = 30
_PARTS = (
    "race",
    "duels",
    "map-fields",
    "long-steps",
    "options",
    "tours",
    "rounds",
    "links",
    "fresh-grids",
    "locality",
    "components",
    "walkers",
    "fields",
    "any-angle",
    "curves",
    "vehicles",
    "roads",
    "sight",
    "exploring",
    "chokepoints",
    "navigators",
    "crowd-plans",
    "crowd-quality",
    "crowd-ticks",
    "armies",
    "fleets",
    "volumes",
    "volume-sizes",
    "cores",
    "sizes",
    "loading",
    "gis",
    "on-disk",
    "slopes",
    "grass",
    "startup",
    "page",
    "summary",
)
_PEERS = (
    "pyastar2d w9-pathfinding pymapf nano-astar tcod dijkstra3d pathfinding pathfinding3d "
    "ompl ortools scikit-image scipy numpy"
)


@click.command()
@click.argument("maps", required=False, type=click.Path(True, file_okay=False, path_type=Path))
@click.option("--rows", type=click.IntRange(1), default=_ROWS, show_default=True, help="A map.")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
def main(maps: Path | None, rows: int, only: tuple[str, ...]) -> None:
    """MAPS is a folder of Moving AI maps, each with its .map.scen. Without it the maps are
    generated, and the docs are left as they are."""
    publishing = maps is not None and rows == _ROWS
    if maps is not None:
        try:
            suite.map_files(maps)
        except wg.WaygridError as error:
            raise click.ClickException(str(error)) from error

    def races() -> Iterator[str]:
        results = []
        for result in race.race(maps, rows):
            print(f"{result.name}, {result.moves} moves: {result.lead:.1f}x", file=sys.stderr)
            results.append(result)
        show("race-maps", race.by_map(results), publishing)
        if publishing:
            pages.CHART.write_text(chart(results), "utf-8")
        return race.by_group(results)

    def summaries() -> Iterator[str]:
        show("headline", summary.headline(), publishing)
        return summary.opening()

    parts: dict[str, Part] = {
        "machine": _machine,
        "race": races,
        "duels": lambda: duels.measure(maps, rows),
        "map-fields": lambda: duels.map_fields(maps),
        "options": lambda: options.measure(maps, rows),
        "tours": lambda: tours.measure(maps),
        "rounds": lambda: rounds.measure(maps, rows),
        "long-steps": long_steps.measure,
        "links": links.measure,
        "components": lambda: components.measure(maps, rows),
        "fresh-grids": lambda: options.fresh_grids(maps, rows),
        "locality": locality.measure,
        "walkers": walkers.measure,
        "fields": fields.measure,
        "any-angle": lambda: geometry.any_angle(maps, rows),
        "curves": vehicles.open_ground,
        "vehicles": lambda: vehicles.races(suite.folder_near(maps, "ros")),
        "roads": vehicles.roads,
        "sight": geometry.sight,
        "exploring": lambda: geometry.exploring(maps),
        "chokepoints": geometry.chokepoints,
        "navigators": navigators.measure,
        "crowd-plans": lambda: crowds.first_plans(maps),
        "crowd-quality": lambda: crowds.quality(maps),
        "crowd-ticks": lambda: crowds.ticks(maps),
        "armies": lambda: armies.measure(maps),
        "fleets": lambda: fleets.measure(maps),
        "volumes": lambda: volumes.races(suite.folder_near(maps, "voxel"), rows),
        "volume-sizes": volumes.sizes,
        "cores": scale.cores,
        "sizes": scale.sizes,
        "loading": loading.measure,
        "gis": gis.measure,
        "on-disk": on_disk.measure,
        "slopes": terrain.slopes,
        "grass": terrain.grass,
        "startup": startup.measure,
        "page": lambda: page.measure(maps),
        "summary": summaries,
    }
    # The summary is read from the pages, so it comes last, and whenever they are written.
    names = ["machine", *(name for name in only if name != "summary")]
    if publishing:
        names.append("summary")
    if failed := run({name: parts[name] for name in names}, publishing):
        raise click.ClickException(f"these parts failed: {', '.join(failed)}")


def _machine() -> Iterator[str]:
    yield (
        f"The figures are from {platform.system()} on {platform.machine()} with {os.cpu_count()} "
        f"cores, Python {platform.python_version()}, and "
        f"{', '.join(f'{peer} {version(peer)}' for peer in _PEERS.split())}."
    )


if __name__ == "__main__":  # and not in the processes that some benchmarks start
    main()
