"""Prints a pin for the oldest version of each dependency that pyproject.toml allows users."""

import tomllib
from pathlib import Path

_EXTRAS_FOR_USERS = ("dask", "geo")


def main() -> None:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    extras = (project["optional-dependencies"][extra] for extra in _EXTRAS_FOR_USERS)
    for requirement in sum(extras, project["dependencies"]):
        name, _, bounds = requirement.partition(">=")
        if not bounds:
            raise SystemExit(f"{requirement} needs a lower bound in pyproject.toml")
        print(f"{name}=={bounds.partition(',')[0]}")


if __name__ == "__main__":
    main()
