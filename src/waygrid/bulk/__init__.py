"""Many routes at once: on this machine's cores, or on a cluster."""

from .solver import Solver, as_pairs, cost_matrix, route_many

__all__ = ["Solver", "as_pairs", "cost_matrix", "route_many"]
