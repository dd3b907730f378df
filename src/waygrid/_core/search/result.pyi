from enum import IntEnum
from typing import Final, final

class Ending(IntEnum):
    RUNNING = ...
    FOUND = ...
    PARTIAL = ...
    UNREACHABLE = ...
    START_BLOCKED = ...
    GOAL_BLOCKED = ...
    LIMIT = ...

@final
class Result:
    ending: Final[int]
    algorithm: Final[str]
    expanded: Final[int]
    version: Final[int]
    path: Final[bytes]
    running_costs: Final[bytes]
    cost: Final[float]
    steps: Final[int]
    def __init__(
        self,
        ending: int,
        algorithm: str,
        expanded: int,
        version: int,
        path: bytes = ...,
        running_costs: bytes = ...,
    ) -> None: ...
    def for_version(self, version: int) -> Result: ...
