"""Opens a map from uploaded files: the map itself, and any companions that it refers to."""

import os
import re
import sys
import tempfile
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from .. import Grid, WaygridError
from ..errors import quote
from ..formats import READERS, read
from ..formats.options import OPTIONS
from ..formats.request import Request
from . import wire
from .wording import label_of, reworded

MAX_FILES = 1000

# A file is the map sooner than any in a later group, or in none, which it may need.
_RANKS = (
    (".tmx", ".tmj", ".json", ".ldtk", ".yaml", ".yml", ".waygrid", ".vrt"),
    (".tif", ".tiff", ".asc", ".npy", ".map", ".3dmap", ".ldtkl"),
)
_UNFIT = re.compile(r'[\0-\x1f<>:"|?*\ud800-\udfff]')
_NO_FILE = re.compile(r"[. ]*|(con|prn|aux|nul|(com|lpt)\d) *(\..*)?", re.IGNORECASE)

_NO_BOX = ("cell_size", "spacing")  # the page uses cells, on a flat map
_WANTED: dict[object, str] = {float: "a number", int: "a whole number"}


class Upload:
    """`fields` has `files`, a list of [name, size], and may have `map` and `options`."""

    def __init__(self, fields: wire.Fields, data: bytes) -> None:
        self._files = _split(wire.read_rows(fields, "files", "name", "size"), data)
        self._given = fields.get("options", {})
        if not isinstance(self._given, dict):
            raise WaygridError("options must be a JSON object")
        self.maps = sorted(filter(self._may_be_map, self._files), key=_rank) or [*self._files]
        self.name = fields.get("map") or self.maps[0]
        if self.name not in self.maps:
            raise WaygridError(f"the upload has no map called {quote(self.name)}")
        alike = [name for name in self.maps if _rank(name) == _rank(self.name)]
        self._rivals = [] if fields.get("map") else alike
        kind = READERS.get(_suffix(self.name))
        # The label of a box for each option that the map's format takes.
        self.boxes = {name: label_of(name) for name in (kind.options.split() if kind else [])}
        for name in _NO_BOX:
            self.boxes.pop(name, None)

    def open(self) -> Grid:
        if len(self._rivals) > 1:
            raise WaygridError(f"{len(self._rivals)} of these files could be the map: choose one")
        options = {name: self._option(name, text) for name, text in self._given.items()}
        with tempfile.TemporaryDirectory() as folder:
            paths = {name: _write(folder, name, data) for name, data in self._files.items()}
            try:
                request = Request(
                    paths[self.name], max_side=wire.MAX_SIDE, companions=folder, **options
                )
                request.flat_for = "the playground"
                grid = read(request)
                assert isinstance(grid, Grid)
                return grid
            except WaygridError as error:
                message = str(error).replace(str(paths[self.name]), self.name)
                message = reworded(message.replace(folder + os.sep, ""), OPTIONS)
                raise WaygridError(message) from None

    def _option(self, name: str, text: object) -> Any:
        if name not in self.boxes or not isinstance(text, str):
            raise WaygridError(f"{self.name} has no option {quote(name)} that takes {quote(text)}")
        if name == "layer":  # a name may hold a comma
            return [layer.strip() for layer in text.split(";")]
        parse = OPTIONS[name].parse
        try:
            return parse(text)
        except ValueError:
            wanted = _WANTED.get(parse, "like its example")
            raise WaygridError(
                f"“{self.boxes[name]}” must be {wanted}, not {quote(text)}"
            ) from None

    def _may_be_map(self, name: str) -> bool:
        if _suffix(name) == ".json":  # or else a tileset or a cost table
            return re.search(rb'"(layers|levels)"', self._files[name]) is not None
        return _suffix(name) in READERS


def _rank(name: str) -> int:
    return next((i for i, group in enumerate(_RANKS) if _suffix(name) in group), len(_RANKS))


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _split(listed: list[list[Any]], data: bytes) -> dict[str, memoryview]:
    if not 0 < len(listed) <= MAX_FILES:
        raise WaygridError(f"an upload has 1 to {MAX_FILES} files, not {len(listed):,}")
    files, end = {}, 0
    for given, size in listed:
        name = PureWindowsPath(str(given)).name  # it takes both / and \
        if _NO_FILE.fullmatch(name):
            raise WaygridError(f"{quote(given)} cannot be a file's name")
        if name in files:
            raise WaygridError(f"two of the files are called {quote(name)}")
        start, end = end, end + wire.read_whole(size, "a file's size", 0, sys.maxsize)
        files[name] = memoryview(data)[start:end]
    if end != len(data):
        raise WaygridError(f"the files should have {end:,} bytes in all, not {len(data):,}")
    return files


def _write(folder: str, name: str, data: memoryview) -> Path:
    path = Path(folder, _UNFIT.sub("_", name))
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise WaygridError(f"{name[-200:]}: {error.strerror}") from None
    return path
