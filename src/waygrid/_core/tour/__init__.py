"""The order in which to visit many stops."""
