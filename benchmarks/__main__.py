"""Runs the benchmarks, and prints their tables."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

import click

import waygrid as wg

from . import locality, page, race, startup, suite

_PARTS = ("race", "locality", "startup", "page")
_PEERS = ("pyastar2d", "w9-pathfinding", "nano-astar", "tcod", "pathfinding", "numpy")


@click.command()
@click.argument("maps", required=False, type=click.Path(True, file_okay=False, path_type=Path))
@click.option("--moves", type=click.Choice([4, 8]), default=8, show_default=True)
@click.option("--rows", type=click.IntRange(1), default=30, show_default=True, help="For each map.")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
def main(maps: Path | None, moves: int, rows: int, only: tuple[str, ...]) -> None:
    """MAPS is a folder of Moving AI maps, each with its .map.scen. Default: generated maps."""
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Python {platform.python_version()},", ", ".join(f"{p} {version(p)}" for p in _PEERS))
    if "race" in only:
        print(f"\n## Against other packages: {moves} moves, {rows} routes a map\n")
        try:
            race.race(
                suite.from_folder(maps, moves, rows) if maps else suite.generated(moves, rows)
            )
        except wg.WaygridError as error:
            raise click.ClickException(str(error)) from error
    if "locality" in only:
        print("\n## Local work\n")
        locality.measure()
    if "startup" in only:
        print("\n## Start-up, in a new process\n")
        startup.measure()
    if "page" in only:
        print("\n## The playground\n")
        page.measure(maps)


main()
