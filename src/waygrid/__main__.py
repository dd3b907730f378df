"""Lets `python -m waygrid` stand for `waygrid`."""

from .cli import main

if __name__ == "__main__":
    main(prog_name="waygrid")
