"""Speed, always as a ratio within one run. Start it with `make bench`."""
