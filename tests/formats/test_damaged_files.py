"""Whatever is wrong with a file, the answer is one line that names it, and it comes cheaply."""

import base64
import io
import json
import random
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import zstandard
from PIL import Image

import waygrid as wg
from formats.test_ldtk import int_grid, level
from formats.test_rasters import ASC, geotiff
from formats.test_tiled import IDS, layer, objects, packed, tileset, tmj, tmx
from formats.test_volumes import stack
from waygrid.formats import READERS

YAML = "image: a.png\nresolution: 1\norigin: [0, 0, 0]\nfree_thresh: 0.2\noccupied_thresh: 0.6\n"


def saved(save):
    data = io.BytesIO()
    save(data)
    return data.getvalue()


@pytest.fixture
def samples(tmp_path, write):
    pixels = np.random.default_rng(0).integers(0, 256, (9, 9), np.uint8)
    image = Image.fromarray(pixels)
    image.save(tmp_path / "a.png")
    data = f'<data encoding="base64" compression="zstd">{packed(IDS, "zstd")}</data>'
    thing = objects('<object name="start" x="1" y="1"><polygon points="0,0 9,9 0,9"/></object>')
    walls = level(layers=[int_grid(intGridCsv=[0] * 6)])
    found = {
        ".tmx": tmx(tileset(), layer(IDS, data=data), thing),
        ".tmj": tmj([{"encoding": "base64", "compression": "gzip", "data": packed(IDS, "gzip")}]),
        ".ldtk": json.dumps({"defs": {"layers": []}, "levels": [walls]}),
        ".yaml": YAML,
        ".asc": ASC,
        ".csv": "a;b\n1;2,5\n3;4\n",
        ".tif": geotiff(tmp_path / "a.tif", pixels, compress="deflate").read_bytes(),
        ".npy": saved(lambda file: np.save(file, pixels)),
        ".3dmap": "voxel 3 4 15\n0 1 2\n2 3 14\n",
        ".png": saved(lambda file: image.save(file, "PNG")),
        ".pgm": saved(lambda file: image.save(file, "PPM")),
        ".jpg": saved(lambda file: image.save(file, "JPEG")),
    }
    return {end: data.encode() if isinstance(data, str) else data for end, data in found.items()}


def opens(path, **options):
    try:
        wg.load(path, max_side=500, **options)
    except wg.WaygridError as error:
        message = str(error)
    else:
        return True
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    assert len(message) < 1500
    return False


def test_empty_and_mislabelled_files(samples, write):
    pictures = READERS[".png"].suffixes.split()
    for suffix in READERS:
        assert not opens(write(f"b{suffix}", ""))
        for true_suffix, data in samples.items():
            if opens(write(f"b{suffix}", data)):
                alike = READERS[suffix] is READERS[true_suffix]
                assert alike or (suffix in pictures and true_suffix == ".tif"), (
                    true_suffix,
                    suffix,
                )


def test_truncated_files(samples, write, capfd):
    for suffix, data in samples.items():
        opened = [opens(write(f"b{suffix}", data[:size])) for size in range(0, len(data), 3)]
        assert opens(write(f"b{suffix}", data))
        # Half a table is a table, and some formats end in bytes that hold no cell.
        assert suffix in (".csv", ".3dmap") or not any(opened[: len(opened) * 3 // 4]), suffix
    assert capfd.readouterr().err == ""


def test_garbled_files(samples, write):
    rng = random.Random(0)
    for suffix, data in samples.items():
        outcomes = set()
        for _ in range(150):
            garbled = bytearray(data)
            garbled[rng.randrange(len(data))] = rng.choice(b'\0\xff-019"[,x ')
            outcomes.add(opens(write(f"b{suffix}", bytes(garbled))))
        assert outcomes == {True, False}, suffix


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.tif", {"moves": 6}),
        ("a.tif", {"moves": 6, "threshold": 0.5}),
        ("a.npy", {}),
        ("a.waygrid", {}),
    ],
)
def test_damaged_volumes(name, options, tmp_path, write, capfd):
    levels = np.random.default_rng(0).integers(2, 256, (3, 2, 5), np.uint8)
    stack(tmp_path / "a.tif", levels)
    np.save(tmp_path / "a.npy", levels)
    wg.Grid3D.from_costs(levels, moves=wg.Walk()).save(tmp_path / "a.waygrid")
    data, costs = (tmp_path / name).read_bytes(), wg.load(tmp_path / name, **options).costs
    for size in range(0, len(data), 7):
        if opens(path := write(name, data[:size]), **options):
            assert np.array_equal(wg.load(path, **options).costs, costs), size
    rng, outcomes = random.Random(0), set()
    for _ in range(80):
        garbled = bytearray(data)
        garbled[rng.randrange(len(data))] = rng.choice(b'\0\xff-019"[,x ')
        outcomes.add(opens(write(name, bytes(garbled)), **options))
    assert outcomes == {True, False}
    assert capfd.readouterr().err == ""


def test_companions_are_looked_up_in_their_folder_alone(samples, tmp_path):
    upload = tmp_path / "upload"
    upload.mkdir()
    for name in ("../a.png", tmp_path / "a.png"):
        (upload / "a.yaml").write_text(YAML.replace("a.png", str(name)))
        assert wg.load(upload / "a.yaml").width == 9
        with pytest.raises(wg.WaygridError, match=r"'a\.png', which is missing"):
            wg.load(upload / "a.yaml", companions=upload)
    Image.new("L", (2, 2)).save(upload / "a.png")
    assert wg.load(upload / "a.yaml", companions=upload).width == 2
    with pytest.raises(wg.WaygridError, match=r"'a\.yaml', which is missing"):
        wg.load(tmp_path / "a.png", costs=upload / "a.yaml", companions=tmp_path)


# The cap is set once the libraries are in, as they reserve much that they never use.
CAPPED = """
import pathlib, resource, sys
import rasterio, waygrid.formats.tiled, waygrid.formats.image, waygrid.formats.ros, waygrid as wg
pages = int(pathlib.Path("/proc/self/statm").read_text().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + (200 << 20),) * 2)
for path in sys.argv[1:]:
    try:
        print(wg.load(path))
    except wg.WaygridError as error:
        print(error)
"""


def zeros(packer):
    """512 MB of them."""
    data = b"".join(packer.compress(bytes(1 << 24)) for _ in range(32)) + packer.flush()
    return base64.b64encode(data).decode()


def png_declaring(side):
    png = saved(lambda file: Image.new("L", (1, 1)).save(file, "PNG"))
    head = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + head + struct.pack(">I", zlib.crc32(head)) + png[33:]


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.slow
def test_nothing_expands_under_a_cap_on_memory(write, tmp_path):
    def base64_layer(compression, text, side=2):
        data = f'<data encoding="base64" compression="{compression}">{text}</data>'
        return tmx(f'<layer width="{side}" height="{side}">{data}</layer>', size=(side, side))

    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(10))
    header = {"descr": "<f8", "fortran_order": False, "shape": (30_000, 30_000)}
    bombs = {
        "a.tmx": (f'<!DOCTYPE map [<!ENTITY e0 "x">{entities}]><map a="&e10;"/>', "entities"),
        "b.tmx": (base64_layer("zlib", zeros(zlib.compressobj(1))), "has more"),
        "c.tmx": (
            base64_layer("zstd", zeros(zstandard.ZstdCompressor().compressobj())),
            "has more",
        ),
        "d.tmx": (base64_layer("zstd", packed(IDS, "zstd"), 30_000), "but has 6"),
        "e.tmx": (tmx(size=(30_000, 30_000)), "no collision data"),
        "f.tmx": (tmx(size=(40_000, 40_000)), "too large"),
        "a.tmj": ("[" * 100_000, "not a valid"),
        "a.png": (png_declaring(40_000), "too large"),
        "a.yaml": (f"a0: &a0 x\n{aliases}" + YAML.replace("[0, 0, 0]", "*a10"), "origin"),
        "a.asc": (ASC.replace("s 3", "s 30000").replace("s 2", "s 30000"), "has 6 values"),
        "a.3dmap": ("voxel 2000 2000 2000", "the limit is 2^30"),
        "b.3dmap": ("voxel 1000 1000 1000", "too large for memory"),
        "a.npy": (
            saved(lambda file: np.lib.format.write_array_header_1_0(file, header)),
            "cut short",
        ),
    }
    paths = [write(name, content) for name, (content, _) in bombs.items()]
    lines = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], text=True).splitlines()
    for line, (_, words) in zip(lines, bombs.values(), strict=True):
        assert words in line
