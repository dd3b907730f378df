"""The costs or the routes of many pairs of places, which batches and tours are built on."""
