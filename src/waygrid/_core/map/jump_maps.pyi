# Only other compiled modules call into this one: see jump_maps.pxd.
