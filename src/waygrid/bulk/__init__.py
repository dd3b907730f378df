"""Many routes at once: on this machine's cores, or on a cluster."""

from .solver import Solver, cost_matrix, route_many

__all__ = ["Solver", "cost_matrix", "route_many"]
