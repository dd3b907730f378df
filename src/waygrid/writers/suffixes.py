"""Lists and checks the file suffixes that each kind of result can be written to."""

from pathlib import Path

from ..errors import WaygridError

PICTURES = (".png", ".svg", ".gif")
_ARRAYS = (".png", ".tif", ".tiff", ".csv", ".npy")
_VECTORS = (".geojson", ".gpkg")
_GIS = (".tif", ".tiff", *_VECTORS)

SUFFIXES = {
    "grid": (".png", ".svg"),
    "route": (".png", ".svg", ".csv", ".json", *_VECTORS),
    "set of routes": (".png", ".svg", *_VECTORS),
    "comparison": (".png",),
    "field": _ARRAYS,
    "array": _ARRAYS,
    "corridor": (*_ARRAYS, *_VECTORS),
    "allocation": (*_ARRAYS, *_VECTORS),
    "network": (".png", ".csv", *_VECTORS),
    "layer": _VECTORS,
    "plan": (".json", ".csv", ".gif"),
    "search": (".gif",),
    "journey": (".gif",),
}


def check_suffix(kind: str, path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES[kind]:
        article = "an" if kind[0] in "aeiou" else "a"
        raise WaygridError(f"{path}: {article} {kind} goes to a {in_words(SUFFIXES[kind])} file")
    return suffix


def check_holds_volume(kind: str, path: Path) -> None:
    """Refuse a GIS file for a result from a 3D map."""
    if (suffix := path.suffix.lower()) in _GIS:
        others = in_words(tuple(each for each in SUFFIXES[kind] if each not in _GIS))
        raise WaygridError(
            f"{path}: a {suffix} file is for flat maps: from a 3D map, write {others}"
        )


def in_words(suffixes: tuple[str, ...]) -> str:
    *others, last = suffixes
    return f"{', '.join(others)} or {last}" if others else last
