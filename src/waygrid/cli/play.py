"""`waygrid play`: serves the playground for a map, and opens it in the browser."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

import click

from ..formats import read
from ..formats.request import Request
from .reader_options import reads_a_file
from .world import Place, edge_option, inflated, located, radius_option, world_option


@click.command()
@click.argument("source", metavar="[MAP]", default="meadow")
@reads_a_file
@click.option("--from", "start", type=Place, metavar="X,Y", help="Where the walker starts.")
@click.option("--to", "goal", type=Place, metavar="X,Y", help="Its goal.")
@world_option
@radius_option
@edge_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8421,
    show_default=True,
    help="0: any free one.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def play(
    request: Request,
    port: int,
    no_browser: bool,
    radius: float | None,
    edge: str | None,
    **ends: Any,
) -> None:
    """Open the playground: point, watch it walk, and see why."""
    from ..playground import server, wire  # the other commands need no web server

    request.max_side = wire.MAX_SIDE
    grid = inflated(read(request), radius, edge)
    for end, cell in located(ends, grid, request).items():
        setattr(grid, end, cell or getattr(grid, end))
    with server.listen(port) as listener:
        address = server.address_of(listener)
        click.echo(f"The playground is at {address} (Ctrl-C stops it).")
        if not no_browser:  # opening can block, and the page needs the server running
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.make(grid, Path(request.path).name).run([listener])
