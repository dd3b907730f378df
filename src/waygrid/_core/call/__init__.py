"""The way from `Grid.route`, and from a batch, to an engine. On a short route, Python would take
longer over it than the search does."""
