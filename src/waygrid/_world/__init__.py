"""Goes between cells and the world: coordinates, geometries, and arrays that know their place.

Nothing here touches a terrain, so the model and the readers both build on it.
"""
