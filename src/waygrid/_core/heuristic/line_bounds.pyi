# Only other compiled modules call into this one: see line_bounds.pxd.
