"""`waygrid play`"""

import threading
import webbrowser
from pathlib import Path

import click

from ..formats import load


@click.command()
@click.argument("source", metavar="[MAP]", default="meadow")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8421,
    show_default=True,
    help="0: any free one.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def play(source: str, port: int, no_browser: bool) -> None:
    """Open the playground: point, watch it walk, and see why."""
    from ..playground import server, store  # the other commands need no web server

    grid = load(source, max_side=store.MAX_SIDE)
    with server.listen(port) as listener:
        address = server.address_of(listener)
        click.echo(f"The playground is at {address} (Ctrl-C stops it).")
        if not no_browser:  # opening can block, and the page needs the server running
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.make(grid, Path(source).name).run([listener])
