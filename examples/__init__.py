"""Programs that use waygrid."""
