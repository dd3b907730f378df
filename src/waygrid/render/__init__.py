"""Pictures of grids and routes."""
