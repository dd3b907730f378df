"""Batches of routes: on this machine's cores, or on a cluster."""

from .solver import Solver
from .with_options import Options

__all__ = ["Options", "Solver"]
