"""How a walker may step."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from .errors import WaygridError, quote
from .scalars import real, whole

Corners = Literal["never", "one", "always"]
CORNERS: tuple[Corners, ...] = get_args(Corners)


@dataclass(frozen=True)
class Moves:
    """A movement rule.

    `count` is 4 (up, down, left and right) or 8 (the diagonals too).
    `corners` says when a diagonal step may pass a wall: "never" (both side cells must be
    open), "one" (one must) or "always". `diagonal` is such a step's length.
    """

    count: int = 4
    corners: Corners = "never"
    diagonal: float = math.sqrt(2)

    def __post_init__(self) -> None:
        count, diagonal = whole(self.count), real(self.diagonal)
        if count not in (4, 8):
            raise WaygridError(f"moves must be 4, 8 or a Moves, not {quote(self.count)}")
        if not isinstance(self.corners, str) or self.corners not in CORNERS:
            raise WaygridError(
                f"corners must be 'never', 'one' or 'always', not {quote(self.corners)}"
            )
        if diagonal is None or not 0 < diagonal < math.inf:
            raise WaygridError(
                f"diagonal must be a finite length above 0, not {quote(self.diagonal)}"
            )
        object.__setattr__(self, "count", count)
        object.__setattr__(self, "diagonal", diagonal)


def as_moves(moves: int | Moves) -> Moves:
    return moves if isinstance(moves, Moves) else Moves(moves)
