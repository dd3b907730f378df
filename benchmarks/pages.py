"""The places in the docs that the benchmarks write, and reading their tables back.

A place is what stands between `<!-- name -->` and `<!-- /name -->`, on whichever page has them.
"""

import re
from pathlib import Path

_ROOT = Path(__file__).parent.parent
PAGES = [_ROOT / "docs/performance.md", _ROOT / "docs/performance-maps.md", _ROOT / "README.md"]
CHART = _ROOT / "docs/performance.svg"

Row = dict[str, str]  # its cells, by their columns' headings


def write(name: str, text: str) -> None:
    page, place = _find(name)
    before, after = place.string[: place.start(1)], place.string[place.end(1) :]
    page.write_text(f"{before}{text}\n{after}", "utf-8")


def read(name: str) -> str:
    return _find(name)[1][1].removesuffix("\n")


def table(name: str) -> list[Row]:
    """The rows of a place's table, without bold. Of columns with one heading, the first is kept."""
    headings, _, *rows = (
        [cell.strip() for cell in line.replace("**", "").split("|")[1:-1]]
        for line in read(name).splitlines()
        if line.startswith("|")
    )
    return [{heading: cells[headings.index(heading)] for heading in headings} for cells in rows]


def _find(name: str) -> tuple[Path, re.Match[str]]:
    marks = re.compile(rf"<!-- {name} -->\n(.*?)<!-- /{name} -->", re.DOTALL)
    for page in PAGES:
        if place := marks.search(page.read_text("utf-8")):
            return page, place
    raise LookupError(f"no page has a place for {name}")
