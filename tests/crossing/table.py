"""Writes the table in docs/options.md from the pairs that the crossing test lets be refused.

Run it from the folder `tests`, with `python -m crossing.table`.
"""

import re
from pathlib import Path

from .options import ALGORITHMS
from .refusals import (
    AVOIDED,
    BLOCKED,
    CUSTOM,
    FIELDS,
    INEXPRESSIBLE,
    PENALTIES,
    RANGES,
    REFUSED,
    ROUNDS,
    SLOPED,
    TURNS,
    WRAPPED,
    pairs_in,
)

PAGE = Path(__file__).parents[2] / "docs" / "options.md"

# Each heading, with the values of the crossing test that it stands for.
CALLS = {
    "`route`": ["route"],
    "`search`": ["search"],
    "`route_many`": ["route_many"],
    "`Navigator`, `navigate`": ["navigate", "navigate_through_edits"],
    "The same, in fog": ["navigate_in_fog"],
    "`smooth`, of a route with them": ["smooth"],
    "`field_from`, `field_to`": FIELDS,
    "`cost_matrix`": ["cost_matrix"],
    "`gis.routes_between`": ["routes_between"],
    "`gis.allocate`": ["allocate"],
    "`corridor`": ["corridor"],
    "`reachable`": ["reachable"],
    "`chokepoints`": ["chokepoints"],
    "`route_any_angle`": ["any_angle"],
    "`route_vehicle`": ["vehicle"],
    "`regions`": ["regions"],
    "`field_on_disk`": ["field_on_disk"],
    "`plan_crowd`, `Crowd`": ["plan_crowd", "crowd"],
}
OPTION_GROUPS = {
    "`avoid`": AVOIDED,
    "`penalty`": PENALTIES,
    "`stop_at`": ["stop_at"],
    "`max_cost`": ["max_cost"],
    "`within`": RANGES,
    "`snap`": ["snap"],
    "`via`, `closest`": ["via", "closest"],
    "`order`": ["order"],
    "Rounds": ROUNDS,
    "How to search": [*ALGORITHMS, "max_expanded", *TURNS, "prefer"],
    "`workers`": ["workers"],
}
MAPS = {
    "hexagons": ["hexagons"],
    "staggered tiles": ["staggered"],
    "custom moves": CUSTOM,
    "wrapped edges": WRAPPED,
    "links": ["links", "all passages"],
    "blocks": BLOCKED,
    "one-way blocks": ["one-way blocks"],
    "heights": SLOPED,
    "slope functions": ["slope function"],
    "sheared maps": ["sheared"],
    "large walkers": ["square", "disc"],
    "`Grid3D`": ["Grid3D"],
}
CLASHES = pairs_in(REFUSED) | pairs_in(INEXPRESSIBLE)


def refused(questions, values):
    return [value for value in values if all({asked, value} in CLASHES for asked in questions)]


def row(call, questions):
    cells = [call]
    for values in OPTION_GROUPS.values():
        left_out = refused(questions, values)
        cells.append("" if left_out == values else f"no {', '.join(left_out)}" if left_out else "✓")
    whole = {kind: set(it) for kind, it in MAPS.items() if refused(questions, it) == it}
    kinds = [kind for kind in whole if not any(whole[kind] < other for other in whole.values())]
    return [*cells, f"no {', '.join(kinds)}" if kinds else "all"]


def page():
    """The page, with its table of calls made afresh."""
    rows = [["Call", *OPTION_GROUPS, "Kinds of map"], ["---", *[":-:"] * len(OPTION_GROUPS), "---"]]
    rows += [row(*call) for call in CALLS.items()]
    table = "".join(f"| {' | '.join(cells)} |\n" for cells in rows)
    text, count = re.subn(
        r"(?<=crossing\.table`\. -->\n\n)(\|.*\n)+", table, PAGE.read_text("utf-8")
    )
    assert count == 1
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
