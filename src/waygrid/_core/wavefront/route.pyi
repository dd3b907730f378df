from typing import Final

from typing_extensions import disjoint_base

from ..search.result import Result

@disjoint_base
class Wavefront:
    result: Final[Result | None]
    has_given_up: Final[bool]
    earlier_work: int
    def advance(self, work: int) -> Result | None: ...
    @property
    def expanded(self) -> int: ...
