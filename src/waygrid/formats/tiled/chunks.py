"""Decodes a tile layer's chunks (CSV, or base64 that may be compressed) into tile ids.

Compressed data is never expanded past the size that the layer declares.
"""

import base64
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from ..._inputs.scalars import count
from ...errors import WaygridError, quote
from ..files import expecting
from .document import Json

Ids = NDArray[np.uint32]

_PIECE = 1 << 22  # bytes of zstd data to expand at a time


class Chunk(NamedTuple):
    """A rectangle of a tile layer, in Tiled's own tile coordinates."""

    x: int
    y: int
    width: int
    height: int
    data: Any  # still encoded
    layer: Json

    def ids(self) -> Ids:
        """The `[y, x]` ids, with their flag bits."""
        name, encoding = quote(self.layer.get("name", "")), self.layer.get("encoding") or "csv"
        data, size = self.data, self.width * self.height
        with expecting(f"layer {name}", zlib.error, zstandard.ZstdError):
            if encoding == "base64":
                raw = _expand(base64.b64decode(data), self.layer.get("compression"), 4 * size + 4)
                ids: NDArray[Any] = np.frombuffer(raw, "<u4")
            elif encoding == "csv":
                fields = data.replace(",", " ").split() if isinstance(data, str) else data
                ids = np.array(fields, np.int64)
                if ids.size and not 0 <= ids.min() <= ids.max() < 1 << 32:
                    raise ValueError("an id is not an unsigned 32-bit number")
            else:
                raise WaygridError(f"the encoding must be csv or base64, not {quote(encoding)}")
        if ids.shape != (size,):
            raise WaygridError(
                f"layer {name} should have {self.width} x {self.height} tiles, "
                f"but has {'more' if ids.size > size else f'{ids.size:,}'}"
            )
        return ids.astype(np.uint32, copy=False).reshape(self.height, self.width)


def chunks_of(layer: Json) -> Iterator[Chunk]:
    """A finite map's layer is one chunk."""
    for chunk in layer.get("chunks", [layer]):
        width, height = (count(int(chunk[n]), f"a layer's {n}") for n in ("width", "height"))
        x, y = int(chunk.get("x", 0)), int(chunk.get("y", 0))
        yield Chunk(x, y, width, height, chunk["data"], layer)


def _expand(packed: bytes, compression: str | None, most: int) -> bytes | bytearray:
    if not compression:
        return packed
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # either header
        raw = stream.decompress(packed, most)
        if len(raw) < most and not stream.eof:
            raise ValueError("its compressed data stops early")
        return raw
    if compression != "zstd":
        raise WaygridError(f"the compression must be zlib, gzip or zstd, not {quote(compression)}")
    # In pieces, as a read takes all the memory that it is allowed before it has any data.
    reader, pieces = zstandard.ZstdDecompressor().stream_reader(packed), bytearray()
    while piece := reader.read(min(_PIECE, most - len(pieces))):
        pieces += piece
    return pieces
