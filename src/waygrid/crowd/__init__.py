"""Many units on one map, which never collide: whole plans, and crowds that move tick by tick.

    plan.py          `CrowdPlan`, the answer
    planning.py      `plan_crowd`
    problem.py         the question, and the checks on it
    steering.py        chooses and fills what steers the units
    first_plan.py      runs the search for a plan
    assigning.py       plans for units of which any may take any goal
    improving.py       spends time on a better plan
    execution.py     `PlanExecution`, which carries a plan out under delays
    dependencies.py    which steps have to come before which
    footprints.py      the cells that a body or a step takes up

    live.py          `Crowd`
    engine.py          runs its ticks
    orders.py          what its units have been told to do
    layers.py          a map for each grid and size
    routing.py         keeps the routes up to date
    gathering.py       finds places for units that share a goal
    queues.py          calls units to vacant stations
    pursuit.py         keeps units up with one that moves
    spreading.py       steers them round jams
    deadlocks.py       plans for those that block each other

The algorithms are in _core/crowd/, which only this package uses.
"""

from .live import Crowd
from .plan import CrowdPlan
from .planning import plan_crowd

__all__ = ["Crowd", "CrowdPlan", "plan_crowd"]
