"""The way from `Grid.route` to an engine, for the calls on which Python would take longer than the
search does."""
