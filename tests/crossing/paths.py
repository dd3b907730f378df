"""The fast paths that pairs seldom reach, as each needs a large map and several features at once.

A row gives the maps on which a path runs, the questions and options that it serves, and a way to
tell that it ran.
"""

from collections.abc import Callable
from typing import NamedTuple

from waygrid._core.call.engines import LOOP_BUDGETS
from waygrid._core.map.components import labelled_tiles
from waygrid._core.map.neighborhoods import Walls
from waygrid._planning import algorithms, solving, sweeps, tree, versions

from .maps import HISTORIES
from .refusals import AVOIDED, BLOCKED, COMMON, FIELDS, LINKED, RANGES, TURNS, WITH_Z
from .volumes import FLYING


class Path(NamedTuple):
    maps: dict[str, list[str]]  # an axis that is left out has all its values
    questions: list[str]
    options: list[str]
    # It takes a MonkeyPatch before each case, and returns what tells from the `Ask` if it ran.
    watch: Callable


def calls_to(owner, name, counts=lambda result, *arguments: result):
    """Watches for a call that counts: by default, one whose result is true."""

    def watch(patch):
        real, seen = getattr(owner, name), []

        def spy(*arguments):
            result = real(*arguments)
            seen.append(bool(counts(result, *arguments)))
            return result

        patch.setattr(owner, name, spy)
        return lambda ask: any(seen)

    return watch


def wavefront(kind=None):
    """These maps are small for the oracle's sake. So jumps hand over sooner, the walls are taken to
    be of the kind that calls for the wavefront, and any number of links will do."""
    walls = Walls.MAZE if kind == "from both ends" else Walls.DENSE
    has_run = calls_to(
        solving, "_by_wavefront", lambda found, _, __, ran, ___: found and kind in (ran, None)
    )

    def watch(patch):
        for name in "jps", "short jumps", "astar":
            patch.setitem(LOOP_BUDGETS, name, 4)
        patch.setattr(algorithms, "kind_of_walls", lambda terrain: walls.value)
        patch.setattr(algorithms, "_CELLS_PER_LINK_FOR_WAVES", 1)
        return has_run(patch)

    return watch


def both_ends(patch):
    patch.setitem(LOOP_BUDGETS, "astar", 2)
    return calls_to(solving, "search_from_both_ends", lambda found, *_: found.path)(patch)


def hierarchy(_):
    return lambda ask: "hierarchy" in ask.algorithms


def repair_of_passages(patch):
    was_repaired = calls_to(versions.Version, "updated")(patch)
    return lambda ask: was_repaired(ask) and ask.world.passages_changed


def knows_of_floors(ask):
    """Stairs only make ways cheaper, so a heuristic that they raise has seen what parts them."""
    grid, unlinked = ask.world.grid, ask.world.grid.copy()
    for link in ask.world.links:
        unlinked.unlink(*link)
    ends = ask.start, ask.goals
    ours, plain = (next(each.search(*ends, algorithm="astar"), None) for each in (grid, unlinked))
    return ours and ask.algorithms and ours.estimates[ask.start] > plain.estimates[ask.start]


def components(_):
    return lambda ask: labelled_tiles(ask.world.grid._editor.terrain) > 4


PLAIN = {
    "rule": ["4 moves", "8 moves", "other diagonal", "hexagons"],
    "wrap": ["no wrap"],
    "ground": ["uniform"],
    "passages": ["no passages"],
    "surface": ["in cells"],
    "slope": ["level"],
}
# A hierarchy would answer before a wavefront does.
NARROW = PLAIN | {"walls": ["noise", "rooms", "maze"], "history": ["new", "edited", "live"]}
LONG_STEPS = {"rule": ["16 moves", "32 moves", "one-way steps", "long steps", "jumps"]}
VOLUME = {"dimensions": ["Grid3D"], "size": ["large"], "history": ["new", "edited"]}
FLIGHT = VOLUME | {"rule": list(FLYING), "wrap": ["no wrap"]}
FLOORS = VOLUME | {"rule": PLAIN["rule"], "wrap": ["no wrap"], "spacing": ["spacing=1", "cubes"]}

ROUTES = ["route", "route_many", "smooth", "navigate", "navigate_through_edits"]
FROM_FIELDS = ["corridor", "cost_matrix", "allocate", "routes_between"]
CELLS = ["several goals", "goal mask", "goal geometry", *RANGES]
LEGS = ["no option", "snap", "closest", "via", "prefer", "workers"]
WALLS_ONLY = [*AVOIDED, "max_cost"]
OF_FIELDS = ["no option", "snap", "workers", *CELLS]

PATHS = {
    "wavefront fields": Path(
        PLAIN,
        ["field_from", "field_to", "updated", *FROM_FIELDS],
        [*OF_FIELDS, *WALLS_ONLY],
        calls_to(tree, "spread_field", lambda *_: True),
    ),
    "aimed wavefront": Path(
        NARROW | {"rule": ["8 moves", "other diagonal", "hexagons"]},
        ROUTES,
        [*LEGS, *WALLS_ONLY, "wavefront"],
        wavefront("aimed"),
    ),
    "wavefront by detours": Path(
        NARROW | {"rule": ["4 moves"]},
        ROUTES,
        [*LEGS, *WALLS_ONLY, "wavefront"],
        wavefront("by detours"),
    ),
    "wavefront from both ends": Path(
        NARROW, ROUTES, [*LEGS, *CELLS, *WALLS_ONLY, "wavefront"], wavefront("from both ends")
    ),
    "wavefront over links": Path(
        NARROW | {"passages": ["links"]}, ROUTES, [*LEGS, *WALLS_ONLY], wavefront()
    ),
    "hierarchy": Path(
        PLAIN
        | {
            "rule": ["4 moves", "8 moves", "other diagonal"],
            "history": [name for name, events in HISTORIES.items() if "prepare" in events],
        },
        ROUTES,
        [*LEGS, *CELLS, *WALLS_ONLY, "penalty", "stop_at", "hierarchy"],
        hierarchy,
    ),
    "fields with long steps": Path(
        LONG_STEPS, [*FIELDS, *FROM_FIELDS], [*OF_FIELDS, *COMMON], calls_to(sweeps, "finish")
    ),
    "routes with long steps": Path(
        LONG_STEPS, ROUTES, [*LEGS, *CELLS, *COMMON, "sweep"], calls_to(solving, "_by_sweeps")
    ),
    "bound for floors": Path(
        {"walls": ["floors"], "passages": LINKED, "wrap": ["no wrap", "wrap=x", "wrap=y"]},
        ["route", "search", "route_many", "navigate"],
        [*LEGS, *CELLS, *COMMON, *TURNS, "astar", "jpsw", "sweep"],
        lambda _: knows_of_floors,
    ),
    "repair after links and blocks": Path(
        {"rule": [*PLAIN["rule"], *LONG_STEPS["rule"]], "passages": ["links", *BLOCKED]},
        ["updated"],
        [*OF_FIELDS, *COMMON],
        repair_of_passages,
    ),
    "components": Path({}, ["reachable", "regions"], ["no option", *CELLS[:3]], components),
    "cube sweeps": Path(
        FLIGHT | {"corners": ["corners=never", "corners=always"]},
        FIELDS,
        ["no option", "several goals", "avoid", "penalty", "penalty array", "stop_at", "max_cost"],
        calls_to(sweeps, "finish"),
    ),
    "routes by cube sweeps": Path(
        FLIGHT | {"corners": ["corners=never", "corners=always"]},
        ["route", "route_many"],
        ["no option", "several goals", "within", "avoid", "stop_at", "max_cost", "sweep"],
        calls_to(solving, "_by_sweeps"),
    ),
    "A* from both ends": Path(
        FLIGHT
        | {"rule": WITH_Z, "ground": ["uniform", "weighted", "patches"]}
        | {"passages": ["no passages", "blocks", "one-way blocks"]},
        ["route", "route_many", "navigate"],
        [*LEGS, "several goals", "within", "avoid", "penalty", "penalty array", "max_cost"],
        both_ends,
    ),
    "sweeps on floors": Path(
        FLOORS | {"passages": LINKED},
        ["route", "route_many"],
        ["no option", "within", "avoid", "penalty", "stop_at", "via", "sweep"],
        calls_to(solving, "_by_sweeps"),
    ),
    "wavefronts on floors": Path(
        FLOORS
        | {"spacing": ["spacing=1"], "ground": ["uniform"]}
        | {"passages": ["no passages", "links"], "walls": ["noise", "caves"]},
        ["route", "route_many"],
        ["no option", "avoid", "via", "wavefront"],
        wavefront(),
    ),
}
