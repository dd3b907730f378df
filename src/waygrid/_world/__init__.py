"""Goes between cells and the world: coordinates, geometries, placed arrays and ROS messages.

Nothing here touches a terrain, so the model and the readers both build on it.
"""
