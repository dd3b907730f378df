"""Makes, checks and uses a `dask.distributed.Client`. dask is optional, and slow to import."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from ..errors import WaygridError, quote


def connect(address: str | None) -> Any:
    """A context that gives the client for --scheduler, or None if there is no address."""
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


def check_client(client: object) -> None:
    if not all(hasattr(client, name) for name in ("submit", "gather", "nthreads")):
        raise WaygridError(f"client must be a dask.distributed.Client, not {quote(client)}")


def threads_of(client: Any) -> int:
    """A cluster that is still waiting for its workers counts as one thread."""
    return max(sum(client.nthreads().values()), 1)


def submit_large(client: Any, task: Callable[..., Any], *arguments: object) -> Any:
    """Submit a task that carries much data on purpose, without dask's warning."""
    import dask

    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        return client.submit(task, *arguments, pure=False)
