"""Connects to the dask cluster that --scheduler names."""

from contextlib import nullcontext
from typing import Any

from ..errors import WaygridError


def connect(address: str | None) -> Any:
    """A context that gives the client, or None if there is no address."""
    if address is None:
        return nullcontext()
    try:
        from distributed import Client
    except ImportError:
        raise WaygridError("--scheduler needs dask: pip install 'waygrid[dask]'") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WaygridError(f"cannot reach a dask scheduler at {address}: {error}") from None
