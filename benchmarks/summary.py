"""The results that open docs/performance.md, and the README's few.

They are read from the tables in the docs, so they agree with those after a run of any one part.
"""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import NamedTuple

from . import pages
from .report import row, table_head, times


class Figure(NamedTuple):
    """A row of a summary, and where in the full tables it comes from."""

    title: str
    place: str
    column: str
    rows: pages.Row  # picks the rows whose cells start with these


_UNIFORM = {"Maps": "Uniform"}
_MAIN_LEADS = [
    Figure("Routes on public benchmark maps", "race", "Lead", _UNIFORM),
    Figure("The same, after `prepare()`", "race", "After `prepare()`", _UNIFORM),
    Figure("Routes on the public map where the lead is least", "race", "Least", _UNIFORM),
    Figure("Routes on weighted terrain", "race", "Lead", {"Maps": "Weighted"}),
    Figure("A whole field on weighted terrain", "duels", "Lead", {"Work": "A field on"}),
    Figure("A 5-step route", "duels", "Lead", {"Work": "A 5-step route"}),
]
_OTHER_LEADS = [
    Figure("A whole field on the public maps", "map-fields", "Lead", {}),
    Figure(
        "A new grid for each route, against pyastar2d",
        "fresh-grids",
        "Lead",
        {"Map": "Geometric mean"},
    ),
]
_TIMES = [
    Figure(
        "A route in a city of 1024 x 1024 cells",
        "race-maps",
        "waygrid",
        {"Map": "Boston_0_1024", "Moves": "8"},
    ),
    Figure(
        "A plan for 1,000 robots in a warehouse",
        "crowd-plans",
        "First plan",
        {"Map": "warehouse-10-20-10-2-1", "Units": "1,000"},
    ),
    Figure(
        "A tick of 1,000 units on 512 x 512 cells, with an edit",
        "crowd-ticks",
        "Mean tick",
        {"Map": "Aftershock", "Moves": "8", "Edits": "both", "Units": "1,000"},
    ),
    Figure(
        "A field of 10,000 x 10,000 cells", "sizes", "Time", {"Work": "field", "Side": "10,000"}
    ),
]


def headline() -> Iterator[str]:
    """The README's table."""
    return _leads(_MAIN_LEADS)


def opening() -> Iterator[str]:
    """The first screen of docs/performance.md."""
    yield from _leads(_MAIN_LEADS + _OTHER_LEADS)
    yield f"\n{table_head('Job', 'Time')}"
    for figure in _TIMES:
        (time,) = _cells(figure)
        yield row(figure.title, time)


def _leads(figures: list[Figure]) -> Iterator[str]:
    yield table_head("Lead over the fastest peer", "8 moves", "4 moves")
    for figure in figures:
        means = (
            geometric_mean([float(lead.removesuffix("x")) for lead in _cells(figure, Moves=moves)])
            for moves in ("8", "4")
        )
        yield row(figure.title, *map(times, means))


def _cells(figure: Figure, **also: str) -> list[str]:
    wanted = figure.rows | also
    cells = [
        cells[figure.column]
        for cells in pages.table(figure.place)
        if all(cells[heading].startswith(start) for heading, start in wanted.items())
    ]
    if not cells:
        raise LookupError(f"the table {figure.place} has no row with {wanted}")
    return cells
