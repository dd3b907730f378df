from typing import final

@final
class Regions:
    def __new__(cls, size: int) -> Regions: ...
