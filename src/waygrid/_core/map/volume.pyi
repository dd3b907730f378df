# Only other compiled modules call into this one: see volume.pxd.
