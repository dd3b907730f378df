"""The pairs of features that do not go together, and the words by which an error names each."""

import re
from itertools import product

from .maps import HISTORIES
from .options import ALGORITHMS, OPTIONS
from .volumes import FLYING, SPACINGS, WALKING

SHOVED = ["hexagons", "staggered"]
CUSTOM = ["one-way steps", "long steps", "a step of 5", "jumps"]
WRAPPED = ["wrap=x", "wrap=y", "wrap=xy"]
PLACED = ["in metres", "sheared", "in degrees"]
SLOPED = ["tobler", "langmuir", "max_grade", "slope function"]
LINKED = ["links", "all passages"]
BLOCKED = ["blocks", "one-way blocks", "all passages"]
UNEVEN = ["weighted", "patches", "free cells", "wide range"]
UNPREPARED = [name for name, events in HISTORIES.items() if "prepare" not in events]
PENALTIES = ["penalty", "penalty array"]
TURNS = ["turn_cost", "heading"]
ROUNDS = ["rounds", "overdraw"]
RANGES = ["within", "within a ring"]
FIELDS = ["field_from", "field_to", "field_with_starting_costs", "updated"]
WALKERS = ["navigate", "navigate_in_fog", "navigate_through_edits"]
GOALS = ["several goals", "goal mask", "goal geometry", "goal function"]
AVOIDED = ["avoid", "avoid a geometry"]
COMMON = [*AVOIDED, *PENALTIES, "stop_at", "max_cost"]
WITH_Z = [*FLYING, *WALKING]
STRETCHED = ["unequal spacing", "extreme spacing"]


def all_options_but(*taken):
    return [name for name in OPTIONS if name not in ("no option", *GOALS, *taken)]


# Any value on the left may be refused together with any on the right.
REFUSED = [
    (["jumps"], ["corners=one", "corners=always"]),
    (SHOVED, [*PLACED, *SLOPED, "square"]),
    (["disc"], BLOCKED),
    (["jps", "jpsw"], ["other diagonal", "16 moves", "32 moves", *SHOVED, *CUSTOM]),
    (["jps", "jpsw"], [*PLACED, *SLOPED, *TURNS]),
    (["jps"], ["weighted", "patches", "free cells", *PENALTIES, "navigate_in_fog"]),
    (["jps", "jpsw"], ["wide range"]),
    (["sweep"], ["staggered", "a step of 5"]),
    (["sweep", "wavefront"], ["max_expanded", "goal function"]),
    (["sweep", "wavefront", "hierarchy"], ["search"]),
    (["wavefront", "hierarchy"], ["16 moves", "32 moves", "staggered", *CUSTOM]),
    (["wavefront", "hierarchy"], [*UNEVEN, *WRAPPED, *LINKED, *BLOCKED, *PLACED, *SLOPED]),
    (["wavefront", "hierarchy"], ["navigate_in_fog"]),
    (["wavefront"], [*PENALTIES, "stop_at"]),
    (["hierarchy"], ["hexagons", *UNPREPARED]),
    (["sweep", "wavefront", "bfs", "dfs", "greedy"], TURNS),
    (["prefer"], [*TURNS, *ALGORITHMS]),
    (["goal function"], [*RANGES, "closest", "cost_matrix", "corridor", "field_on_disk"]),
    (["goal function"], ["field_from", "field_to", "updated"]),
    (["search"], ["closest", "snap", "via"]),
    (["search", *WALKERS], ["order", *ROUNDS]),
    (["order"], [*TURNS, *ROUNDS, "closest", "max_expanded", "goal function"]),
    (ROUNDS, [*TURNS, "prefer", "field_with_starting_costs"]),
    (ROUNDS, [name for name in ALGORITHMS if name not in ("astar", "dijkstra")]),
    (["route", "search", "smooth", *WALKERS], ["workers"]),
    (FIELDS, all_options_but(*COMMON, *RANGES, *ROUNDS, "snap", "workers")),
    (["corridor", "reachable", "chokepoints", "allocate"], all_options_but(*COMMON)),
    (["cost_matrix", "routes_between"], all_options_but(*COMMON, "workers")),
    (["any_angle"], all_options_but(*COMMON, "snap")),
    (["regions"], all_options_but(*AVOIDED, *PENALTIES)),
    (["plan_crowd", "crowd"], all_options_but()),
    (["field_on_disk"], all_options_but(*AVOIDED, "max_cost")),
    (["any_angle"], [*SHOVED, *CUSTOM, *WRAPPED, *LINKED, *SLOPED]),
    (["vehicle"], all_options_but(*COMMON)),
    (["vehicle"], [*SHOVED, *CUSTOM, *WRAPPED, *LINKED, "one-way blocks", "square", "disc"]),
    (["vehicle"], ["sheared", "slope function"]),
    (["smooth"], ["hexagons", *SLOPED, "penalty array"]),
    (["Grid3D"], [*TURNS, "hierarchy", "avoid a geometry", "goal geometry"]),
    (["Grid3D"], ["allocate", "routes_between", "navigate_in_fog"]),
    (["jps", "jpsw", "wavefront"], WITH_Z),
    (["sweep"], list(WALKING)),
    (["jps", "jpsw", "wavefront"], ["cubes", *STRETCHED]),
    (SHOVED, STRETCHED),
    (["disc"], list(WALKING)),
    (list(FLYING), WRAPPED),
]

# These are refused only now and then.
SELDOM_REFUSED = [
    (["square", "disc"], ["corners=one", "corners=always"]),  # a body cannot go round a cut corner
    (["wavefront", "hierarchy"], ["other diagonal"]),  # it is under 1 or over 2
    (["hierarchy"], ["prepared and edited", "navigate_through_edits"]),  # an edit opens a wall
    (["hierarchy"], ["few walls", "noise", "floors"]),  # the walls are too scattered for one
    (["jps", "jpsw", "sweep"], ["wrap=y", "wrap=xy"]),  # on floors
    (["sweep"], ["corners=one"]),  # in flight
    (["vehicle"], ["in degrees"]),  # its cells differ too much in size
    (["vehicle"], ["blocks"]),  # an edit opens one of them in one direction
]

# These cannot be asked for together: a raster file holds only cells, and a keyword has one value.
# A `Grid3D` lacks some methods, a `Walk` some settings, and `from_floors` a spacing.
INEXPRESSIBLE = [
    (["field_on_disk"], [*LINKED, *BLOCKED, "square", "disc", *list(HISTORIES)[1:]]),
    (["field_on_disk"], ["hierarchy"]),  # which needs a map that is prepared
    (["Grid3D"], ["corridor", "chokepoints", "any_angle", "vehicle", "smooth", "field_on_disk"]),
    (list(WALKING), ["corners=one", "corners=always", "charge=mean", *WRAPPED]),
    (["live"], [*WALKING]),
    (["stacked"], [*WITH_Z, *list(SPACINGS)[1:]]),
    (["neighbors"], list(OPTIONS)[1:]),
    *((group, group) for group in (ALGORITHMS, AVOIDED, PENALTIES, RANGES, TURNS, ROUNDS, GOALS)),
]

# A value that is not listed goes by its own name.
WORDS = {
    "corners=one": "corners",
    "corners=always": "corners",
    "other diagonal": "diagonal",
    "16 moves": "16",
    "32 moves": "32",
    "hexagons": "hex",
    "jumps": "jump|custom",
    "one-way steps": "custom",
    "long steps": "custom",
    "a step of 5": "custom",
    "disc": "inflated",
    "square": "square|for_size",
    "avoid a geometry": "avoid|geometry",
    "goal geometry": "geometry",
    "Grid3D": "3D|flat map",
    **dict.fromkeys(WITH_Z, "flat map|for these moves|Walk"),
    **dict.fromkeys(["cubes", *STRETCHED], "spacing|on the ground"),
    "within a ring": "within",
    "heading": "heading|turn_cost",
    "order": "order|via",
    **dict.fromkeys(ROUNDS, "points_per_round"),
    "goal function": "function",
    "wide range": "within a factor|differ in cost|cost the same",
    "smooth": "smooth|its lines|a route|^route",
    **dict.fromkeys(
        ["route", "search", "navigate", "navigate_in_fog"], "search|^route|navigator|fog"
    ),
    "cost_matrix": "cost_matrix|cost matrix",
    "corridor": "corridor|field",
    "field_on_disk": "field",
    **dict.fromkeys(["allocate", "routes_between"], "allocate|routes_between|cost matrix|a Grid,"),
    "any_angle": "any.angle|straight line",
    "vehicle": "vehicle|turning circle",
    "crowd": "Crowd",
    **dict.fromkeys(WRAPPED, "wrap|edges"),
    **dict.fromkeys(PLACED, "on the ground"),
    **dict.fromkeys(SLOPED, "heights|slopes"),
    **dict.fromkeys(BLOCKED, "block"),
    "sheared": "on the ground|right angles",
    "in degrees": "on the ground|differ in size",
    "links": "link",
    "all passages": "block|link",
    **dict.fromkeys(PENALTIES, "penalt"),
    **dict.fromkeys(["weighted", "patches", "free cells"], "differ in cost|cost the same"),
    **dict.fromkeys(UNPREPARED, "prepare"),
    "prepared and edited": "edit",
    "navigate_through_edits": "search|^route|navigator|edit",
    **dict.fromkeys(["few walls", "noise", "floors"], "scattered"),
    **dict.fromkeys(FIELDS, "field"),
    **{name: f"{name}|algorithm" for name in ALGORITHMS},
}


def pairs_in(table):
    return {frozenset(pair) for sides in table for pair in product(*sides) if len(set(pair)) == 2}


def names_both(error, pair):
    return all(re.search(WORDS.get(value, value), str(error)) for value in pair)
