"""Writes that either finish or leave the old file whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import WaygridError, quote


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if all goes well."""
    if not isinstance(path, (str, os.PathLike)):
        raise WaygridError(f"expected a file's path, not {quote(path)}")
    try:
        target = Path(os.path.realpath(path))  # a link stays a link
        with tempfile.TemporaryDirectory(prefix=".waygrid-", dir=target.parent) as folder:
            draft = Path(folder, Path(path).name)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise WaygridError(f"{path}: cannot write it: {error.strerror or error}") from error
