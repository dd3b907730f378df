"""The browser playground: a small server over the engine, and a static page."""
