"""The plain searches, on the iterator of map/edges.pxd. Nothing here knows of coordinates."""
