"""Carries the arguments of `load` to a reader, and offers the services that all readers need.

Those are checking a declared size, finding the files that a map refers to, fitting the caller's
moves to the format's, and turning objects' names into cells.
"""

import math
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, Unpack

from .._inputs.cells import Cell
from .._inputs.costs import MAX_CELLS, Costs, as_size, check_size
from .._inputs.scalars import count
from .._support.memory import memory_limit
from ..errors import WaygridError, quote
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Moves, as_moves, is_flat
from ..placement import Placement, Point
from .legend import Legend
from .options import OPTIONS, ReaderOptions
from .wording import listing

_OF_ANY_LAYOUT = ("count", "corners", "diagonal", "charge", "wrap")  # of a Moves' settings
_LEAST_BYTES_PER_VOXEL = 10  # the grid's float64 and moves, and the value as it was read
_ALWAYS_FITS = 1 << 27  # bytes; a small map is not worth asking the system about
_NUMBER = r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_POINT = re.compile(rf"[(\[\s]*({_NUMBER})[,;\s]+({_NUMBER})[)\]\s]*")


class Request:
    """The arguments of one `load`, and what the reader has learnt of the file so far.

    Each of the `ReaderOptions` is an attribute, such as `request.nodata`, and is None if it was
    not given. `moves` may also be a function that adapts the format's own movement rule.
    """

    flat_for: str | None = None  # the name of a caller that takes only flat maps, for its error
    is_volume = False  # `volume_size` sets it

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        moves: int | Moves | Callable[[Moves], Moves] | None = None,
        max_side: int = MAX_CELLS,
        companions: str | os.PathLike[str] | None = None,
        **options: Unpack[ReaderOptions],
    ) -> None:
        if unknown := sorted(options.keys() - OPTIONS.keys()):
            raise TypeError(f"load() got an unexpected keyword argument {unknown[0]!r}")
        if not isinstance(path, (str, os.PathLike)):
            raise WaygridError(f"a map is a path or a built-in map's name, not {quote(path)}")
        if not isinstance(companions, (str, os.PathLike, type(None))):
            raise WaygridError(f"companions must be a folder, not {quote(companions)}")
        if moves is not None and not callable(moves):
            as_moves(moves)
        self.path, self.file = path, Path(path)
        self.moves, self.companions, self.options = moves, companions, options
        self.max_side = count(max_side, "max_side", least=1)
        self.facts: dict[str, str] = {}  # for `waygrid info`
        self.places: dict[str, list[Point]] = {}  # where the objects with each name are
        # With bounds: the window's first column and row, and the whole raster's width and height.
        self.whole: tuple[int, int, int, int] | None = None
        self.burns: Sequence[tuple[str, float]] = ()  # each vector file of --burn, with its cost
        self._others: list[Path] = []

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(name)
        return self.options.get(name)

    @property
    def files(self) -> list[Path]:
        """The map and its companions so far, so that a command does not write over one."""
        return [self.file, *self._others]

    def allow(self, kind: str, *options: str) -> None:
        """Refuse every option but these."""
        for name in OPTIONS:
            if getattr(self, name) is not None and name not in options:
                raise WaygridError(
                    f"the option {name} does not apply to this {kind}, "
                    f"which takes {', '.join(options) or 'none'}"
                )

    @cached_property
    def legend(self) -> Legend | None:
        """The options costs, walls and walkable together, or None if none was given."""
        if self.costs is None and self.walls is None and self.walkable is None:
            return None
        return Legend(self.costs, self.walls, self.walkable, self.named_file)

    @property
    def asks_for_heights(self) -> bool:
        """Whether an option says that the raster is an elevation model."""
        given = self.slope, self.friction, self.max_grade, self.height_unit
        return any(option is not None for option in given)

    @property
    def asks_for_volume(self) -> bool:
        """Whether the options say that the map is in three dimensions."""
        return self.spacing is not None or not is_flat(self._asked(Moves(8)))

    @property
    def layers(self) -> list[str]:
        """The option `layer`, always as a list."""
        names = self.layer if isinstance(self.layer, (list, tuple)) else [self.layer]
        return [str(name) for name in names if name is not None]

    def size(self, width: object, height: object) -> tuple[int, int]:
        """The size that a file declares, checked before it takes memory."""
        size = as_size(width, height, self.max_side)
        self.facts["Size"] = f"{size[0]} x {size[1]} cells"
        return size

    def volume_size(self, width: object, height: object, depth: object) -> tuple[int, int, int]:
        """The same as `size`, for a map in three dimensions."""
        size = *as_size(width, height, self.max_side), count(depth, "depth", least=1)
        self.facts["Size"] = cells = f"{' x '.join(map(quote, size))} cells"
        if self.flat_for is not None:
            raise WaygridError(
                f"this is a 3D map of {cells}, and {self.flat_for} takes only flat ones"
            )
        check_size(*size[:2], self.max_side, size[2])
        if self.cell_size is not None:
            raise WaygridError("the option cell_size does not apply to a 3D map: give spacing")
        if self.burns:
            raise WaygridError("--burn does not apply to a 3D map, which has no place for a shape")
        self.check_fits_in_memory(size, _LEAST_BYTES_PER_VOXEL)
        self.is_volume = True
        return size

    @staticmethod
    def check_fits_in_memory(size: Sequence[int], bytes_per_cell: int) -> None:
        needed = math.prod(size) * bytes_per_cell
        if needed > _ALWAYS_FITS and needed > (limit := memory_limit()):
            raise WaygridError(
                f"a map of {' x '.join(map(str, size))} cells is too large for memory: it needs "
                f"at least {needed / 1e9:.1f} GB, and this process can have {limit / 1e9:.1f} GB"
            )

    @property
    def voxel_size(self) -> Any:
        """The option spacing, or else 1."""
        return 1 if self.spacing is None else self.spacing

    def companion(self, name: str, beside: Path | None = None) -> Path:
        """The file that the map, or the companion `beside`, refers to."""
        folder, written = (beside or self.file).parent, PureWindowsPath(name)  # takes / and \
        if self.companions is not None:
            choices = [Path(self.companions, written.name)]
        elif "://" in name or written.drive.startswith("\\\\"):
            raise WaygridError(f"it needs {listing([name])}, and the network is never read")
        else:
            choices = [folder / written.as_posix()]
            if written.root:  # an absolute path is often that of the machine that saved the map
                choices.append(folder / written.name)
        for path in choices:
            if path.is_file():
                self._others.append(path)
                return self._confined(path)
        missing = written.name if self.companions is not None else name
        raise WaygridError(f"it needs the file {missing[-200:]!r}, which is missing")

    def sidecar(self, *names: str, beside: Path | None = None) -> Path | None:
        """The first of these optional files that is beside the map, in any letter case."""
        folder = Path((beside or self.file).parent if self.companions is None else self.companions)
        if folder not in self._listings:
            self._listings[folder] = {path.name.lower(): path for path in folder.iterdir()}
        paths = (self._listings[folder].get(name.lower()) for name in names)
        return next((self._confined(path) for path in paths if path and path.is_file()), None)

    @cached_property
    def _listings(self) -> dict[Path, dict[str, Path]]:
        """Each folder's files, kept because a mosaic has many sources in one folder."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_listings": {}}  # a folder may have changed when a pickle is loaded

    def _confined(self, path: Path) -> Path:
        """Under `companions`, refuse a symbolic link that leads out of that folder."""
        folder = self.companions
        if folder is not None and not path.resolve().is_relative_to(Path(folder).resolve()):
            raise WaygridError(f"{path.name} is a link to another folder, which is never followed")
        return path

    def grid(
        self, costs: Costs, own: Moves | None = None, placement: Placement | None = None
    ) -> Grid:
        """The grid, with the caller's moves fitted to the format's `own`."""
        moves = self.rule(own or Moves())
        return Grid.from_costs(costs, moves=moves, cell_size=self.cell_size, placement=placement)

    def volume(self, costs: Costs) -> Grid3D:
        """The same as `grid`, for `[z, y, x]` costs whose size `volume_size` has passed."""
        return Grid3D.from_costs(costs, moves=self.rule(Moves(6)), spacing=self.voxel_size)

    def rule(self, own: Moves) -> Moves:
        """The caller's moves, fitted to the format's `own`, which may fix the cells' layout."""
        asked = self._asked(own)
        if not (self.is_volume or is_flat(asked)):
            raise WaygridError(f"{asked!r} is a rule for three dimensions, and this map is flat")
        if own.layout is None or (asked.kind, asked.layout) == (own.kind, own.layout):
            return asked
        if (own.kind, asked.kind) == ("staggered", "square"):
            return replace(own, **{name: getattr(asked, name) for name in _OF_ANY_LAYOUT})
        raise WaygridError(
            f"these moves do not fit a {own.kind} map with the layout {own.layout}: leave them out"
        )

    def _asked(self, own: Moves) -> Moves:
        asked = self.moves(own) if callable(self.moves) else self.moves
        if asked is None:
            return own
        return asked if isinstance(asked, Moves) else with_count(own, asked)

    def mark_ends(self, grid: Grid) -> None:
        """Set the grid's ends from the options, or else from objects called start and goal."""
        for end, name in (("start", self.start), ("goal", self.goal)):
            if name is not None:
                setattr(grid, end, self._end(grid, name))
            elif len(self._points(end)) == 1:
                with suppress(WaygridError):  # off the map, which need not keep it from opening
                    setattr(grid, end, self.place(grid, end))

    def place(self, grid: Grid, name: str) -> Cell:
        """The cell of the one object with this name."""
        points = self._points(str(name))
        if not points:
            raise WaygridError(
                f"no object is called {quote(name)}; the map's objects are: {listing(self.places)}"
            )
        if len(points) > 1:
            raise WaygridError(
                f"{len(points)} objects are called {quote(name)}, at the points "
                f"{listing(points, 6)}: give one of those instead (with --world on a command line)"
            )
        return grid.to_cell(points[0])

    def _end(self, grid: Grid, given: Any) -> Cell:
        """The cell of an object's name or of a point, which may be written as text."""
        if not isinstance(given, str):
            return self.place(grid, str(given)) if isinstance(given, int) else grid.to_cell(given)
        if not self._points(given) and (point := _POINT.fullmatch(given)):
            return grid.to_cell((float(point[1]), float(point[2])))
        return self.place(grid, given)

    def _points(self, name: str) -> list[Point]:
        """Where the objects with this name are. If none has it, letter case is ignored."""
        alike = (at for key, at in self.places.items() if key.casefold() == name.casefold())
        found = self.places.get(name) or [point for points in alike for point in points]
        return list(dict.fromkeys(found))

    def named_file(self, name: object) -> Path:
        """A file that an option names, such as a cost table. `companions` confines it too."""
        if not isinstance(name, (str, os.PathLike)):
            raise WaygridError(f"a file is given by its path, not as {quote(name)}")
        if self.companions is not None:
            return self.companion(os.fspath(name))
        self._others.append(Path(name))
        return Path(name)


def with_count(own: Moves, count: int) -> Moves:
    """What a plain number of moves means on a map with these moves of its own."""
    if Moves(count).kind == "flying":
        return (
            replace(own, count=count) if own.kind == "flying" else Moves(count, charge=own.charge)
        )
    if own.kind in ("square", "staggered"):
        return replace(own, count=count)
    return Moves(count, charge=own.charge, wrap=own.wrap)
