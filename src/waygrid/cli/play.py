"""`waygrid play`: serves the playground for a map, and opens it in the browser."""

import threading
import webbrowser
from pathlib import Path

import click

from . import flags
from .job import Job, command
from .maps import inflated
from .places import locate


@command()
@click.argument("source", metavar="[MAP]", default="meadow")
@flags.reader_options
@flags.place("--from", "start", "Where the walker starts.")
@flags.place("--to", "goal", "Its goal.")
@flags.world_option
@flags.radius_option
@flags.edge_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8421,
    show_default=True,
    help="0: any free one.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def play(job: Job) -> None:
    """Open the playground: point, watch it walk, and see why."""
    from ..playground import server, wire  # the other commands need no web server

    job.request.max_side = wire.MAX_SIDE
    locate(job, grid := inflated(job.read_map(), job.radius, job.edge))
    grid.start, grid.goal = job.start or grid.start, job.goal or grid.goal
    with server.listen(job.port) as listener:
        address = server.address_of(listener)
        click.echo(f"The playground is at {address} (Ctrl-C stops it).")
        if not job.no_browser:  # opening can block, and the page needs the server running
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.make(grid, Path(job.request.path).name).run([listener])
