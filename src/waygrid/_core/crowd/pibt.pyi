from typing import Self, final

from .distances import Distances

@final
class Pibt:
    def __new__(cls, distances: Distances, seed: int, rotates: bool = True) -> Self: ...
