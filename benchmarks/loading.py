"""Opening a map should cost little more than decoding its file, and grow in line with its cells."""

import json
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rasterio
from numpy.typing import NDArray
from PIL import Image

import waygrid as wg

from .report import duration, row, table_head

Classes = NDArray[np.uint8]  # from 0 to 7

COLOURS = np.random.default_rng(0).integers(0, 256, (8, 3), np.uint8)
PRICES = [wg.WALL, 1, 2, 3, 4, 5, 6, 7]


class Case(NamedTuple):
    name: str
    side: int
    save: Callable[[Classes, Path], Path]
    decode: Callable[[Path], object]
    options: dict[str, Any]


def grey_png(classes: Classes, folder: Path) -> Path:
    Image.fromarray(np.where(classes == 0, 0, 255).astype(np.uint8)).save(folder / "map.png")
    return folder / "map.png"


def colour_png(classes: Classes, folder: Path) -> Path:
    Image.fromarray(COLOURS[classes]).save(folder / "map.png")
    return folder / "map.png"


def ros_map(classes: Classes, folder: Path) -> Path:
    Image.fromarray(np.where(classes == 0, 0, 254).astype(np.uint8)).save(folder / "map.pgm")
    fields = {"image": "map.pgm", "resolution": 0.05, "origin": [0, 0, 0]}
    (folder / "map.yaml").write_text(
        json.dumps(fields | {"free_thresh": 0.2, "occupied_thresh": 0.6})
    )
    return folder / "map.yaml"


def class_geotiff(cells: NDArray[Any], folder: Path) -> Path:
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 5e5, 0, -30, 5e6)}
    profile = {"dtype": cells.dtype, "nodata": 0, "compress": "deflate"} | place
    with rasterio.open(folder / "map.tif", "w", "GTiff", *cells.shape, 1, **profile) as raster:
        raster.write(cells, 1)
    return folder / "map.tif"


def cost_geotiff(classes: Classes, folder: Path) -> Path:
    noise = np.random.default_rng(0).random(classes.shape, np.float32)
    return class_geotiff(classes * (1 + noise), folder)


def table(classes: Classes, folder: Path) -> Path:
    np.savetxt(folder / "map.csv", classes + 0.5, "%g", ",")
    return folder / "map.csv"


def tiled_map(classes: Classes, folder: Path) -> Path:
    size = {"width": len(classes), "height": len(classes)}
    layer = size | {"type": "tilelayer", "data": (classes + 1).ravel().tolist()}
    document = size | {"tilewidth": 16, "tileheight": 16, "layers": [layer]}
    (folder / "map.tmj").write_text(json.dumps(document))
    return folder / "map.tmj"


def by_pillow(path: Path) -> object:
    with Image.open(path.with_suffix(".pgm") if path.suffix == ".yaml" else path) as image:
        return np.asarray(image)


def by_rasterio(path: Path) -> object:
    with rasterio.open(path) as raster:
        return raster.read(1)


def by_json(path: Path) -> object:
    return json.loads(path.read_text())


BY_COLOUR = dict(zip(map(tuple, COLOURS.tolist()), PRICES, strict=True))
CASES = (
    Case("PNG, dark is wall", 4096, grey_png, by_pillow, {}),
    Case("PNG, table of colours", 4096, colour_png, by_pillow, {"costs": BY_COLOUR}),
    Case("ROS map, PGM", 4096, ros_map, by_pillow, {}),
    Case("GeoTIFF, costs", 4096, cost_geotiff, by_rasterio, {}),
    Case("GeoTIFF, classes", 4096, class_geotiff, by_rasterio, {"costs": dict(enumerate(PRICES))}),
    Case("CSV", 2048, table, partial(np.loadtxt, delimiter=","), {}),
    Case("Tiled, JSON", 2048, tiled_map, by_json, {"walls": 1}),
)


def patches(side: int) -> Classes:
    """Squares of 8 x 8 cells, as real maps have areas and not noise."""
    coarse = np.random.default_rng(0).integers(0, 8, (side // 8, side // 8), np.uint8)
    return coarse.repeat(8, axis=0).repeat(8, axis=1)


def best(job: Callable[[], object]) -> float:
    return min(timeit.repeat(job, number=1, repeat=3))


def measure() -> Iterator[str]:
    yield table_head(
        "File", "Side", "Decoding", "`wg.load`", "Ratio", "Against a quarter the cells"
    )
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            loads = []
            for side in (case.side // 2, case.side):
                path = case.save(patches(side), Path(folder))
                loads.append(best(partial(wg.load, path, **case.options)))
            peer, (quarter, whole) = best(partial(case.decode, path)), loads
        times = duration(peer), duration(whole), f"{whole / peer:.1f}x", f"{whole / quarter:.1f}x"
        yield row(case.name, str(case.side), *times)
