"""Tools for working on waygrid."""
