"""`waygrid field`"""

import sys
from pathlib import Path
from typing import TextIO

import click
import numpy as np

from ..atomic import replacing
from ..cells import Cell
from ..errors import WaygridError
from ..field import Field
from ..grid import Grid
from ..render import words
from .map_options import cell, opens_a_map


@click.command()
@opens_a_map
@click.option(
    "--from", "starts", type=cell, multiple=True, metavar="X,Y", help="Default: the map's S."
)
@click.option(
    "--to", "goals", type=cell, multiple=True, metavar="X,Y", help="Costs to here instead."
)
@click.option("--max-cost", type=float, help="Go no further than this.")
@click.option("--avoid", type=cell, multiple=True, metavar="X,Y", help="Treat this cell as a wall.")
@click.option(
    "--out", type=click.Path(path_type=Path), help="A .npy or .csv file. Default: print CSV."
)
def field(
    source: str,
    grid: Grid,
    starts: list[Cell],
    goals: list[Cell],
    max_cost: float | None,
    avoid: list[Cell],
    out: Path | None,
) -> None:
    """Work out the cost from, or to, every cell.

    --from and --to can be repeated. A cell that is out of reach gets inf.
    Exits with 0 if the field reaches any cell, 1 if not and 2 on bad input.
    """
    if starts and goals:
        raise WaygridError("a field runs either --from its cells or --to them, not both")
    if not (starts or goals or grid.start):
        raise WaygridError(f"{source} marks no start: give --from X,Y or --to X,Y")
    if out and out.suffix.lower() not in (".npy", ".csv"):
        raise WaygridError(f"{out}: a field goes to a .npy or .csv file")
    make = grid.field_to if goals else grid.field_from
    found = make(goals or starts or grid.start or [], max_cost=max_cost, avoid=avoid)
    reached = found.costs[np.isfinite(found.costs)]
    if out is None:
        _write_csv(found, sys.stdout)
    else:
        with replacing(out) as draft:
            if out.suffix.lower() == ".npy":
                with draft.open("wb") as binary:
                    np.save(binary, found.costs)
            else:
                with draft.open("w") as text:
                    _write_csv(found, text)
        click.echo(
            f"Wrote {click.format_filename(out)}: {words.counted(len(reached), 'cell')} reached, "
            f"the dearest at {words.number(reached.max(initial=0))}."
        )
    sys.exit(0 if len(reached) else 1)


def _write_csv(found: Field, file: TextIO) -> None:
    np.savetxt(file, found.costs, "%.15g", ",")
