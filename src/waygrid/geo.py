"""The way to rasterio, which is optional."""

from typing import Any

from .errors import WaygridError


def rasterio() -> Any:
    try:
        import rasterio
        import rasterio.warp
    except ImportError as error:
        raise WaygridError(
            "this needs rasterio, which is in the geo extra: pip install 'waygrid[geo]' "
            "(in a clone, pip install '.[geo]')"
        ) from error
    return rasterio
