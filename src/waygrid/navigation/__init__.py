"""Walking a world that changes, in three layers that stay apart.

A world hands out a `Snapshot`. A `Navigator` decides on a step, with no I/O. Only
`World.step` acts. `navigate` is the loop that joins them.
"""

from .journey import Journey, World, navigate
from .navigator import JourneyStatus, Navigator
from .simulated import SimulatedWorld
from .snapshot import Snapshot

__all__ = [
    "Journey",
    "JourneyStatus",
    "Navigator",
    "SimulatedWorld",
    "Snapshot",
    "World",
    "navigate",
]
