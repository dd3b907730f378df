"""All that a map holds beside its costs, as JSON: moves, placement, links and blocks."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from ..cells import Cell
from ..costs import Costs
from ..errors import WaygridError
from ..grid import Grid
from ..moves import Moves
from ..passages import Pair
from ..placement import Placement
from ..scalars import finite_amount
from . import wire

MAX_PASSAGES = 250_000

_Record = TypeVar("_Record")


def check_passages(count: int, kind: str) -> None:
    if count > MAX_PASSAGES:
        raise WaygridError(
            f"the map has {count:,} {kind}, and the playground's limit is {MAX_PASSAGES:,}"
        )


def describe(grid: Grid) -> dict[str, Any]:
    links, blocks = grid.links, grid.blocks
    check_passages(len(links), "links")
    check_passages(len(blocks), "blocks")

    def index(cell: Cell) -> int:
        return wire.index(cell, grid.width)

    return {
        "moves": asdict(grid.moves),
        "placement": grid.placement and asdict(grid.placement),
        "links": [(index(a), index(b), cost) for (a, b), cost in links.items()],
        "blocks": [(index(a), index(b)) for a, b in sorted(blocks)],
    }


def build(costs: Costs, fields: wire.Fields) -> Grid:
    """The opposite of `describe`."""
    placement = fields.get("placement")
    size = wire.Size(*costs.shape[::-1])
    blocks = wire.read_rows(fields, "blocks", "from", "to")
    check_passages(len(blocks), "blocks")
    return Grid._from_state(
        {
            "costs": costs,
            "moves": read_moves(fields),
            "placement": None if placement is None else _record(Placement, placement, "placement"),
            "links": read_links(fields, size),
            "blocks": [_pair(a, b, size) for a, b in blocks],
            "start": None,
            "goal": None,
        }
    )


def changed(grid: Grid, **traits: object) -> Grid:
    """A new grid that differs only in these."""
    return Grid._from_state(grid.__getstate__() | traits)


def read_moves(fields: wire.Fields) -> Moves:
    return _record(Moves, fields.get("moves", {}), "moves")


def read_links(fields: wire.Fields, size: Grid | wire.Size) -> dict[Pair, float]:
    links = wire.read_rows(fields, "links", "from", "to", "cost")
    check_passages(len(links), "links")
    return {_pair(a, b, size): finite_amount(cost, "a link's cost") for a, b, cost in links}


def _pair(a: object, b: object, size: Grid | wire.Size) -> Pair:
    pair = wire.read_cell(a, size), wire.read_cell(b, size)
    if pair[0] == pair[1]:
        raise WaygridError(f"a link or block needs two cells, not {pair[0]} twice")
    return pair


def _record(kind: Callable[..., _Record], fields: Any, name: str) -> _Record:
    try:
        return kind(**fields)
    except (TypeError, LookupError):
        raise WaygridError(f"{name} must have the fields of a wg.{name.title()}") from None
