from typing import final

@final
class Profile:
    def __new__(cls, count: int, of_columns: bool) -> Profile: ...
