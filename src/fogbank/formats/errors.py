"""The error that every reader and writer raises."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class FileError(ValueError):
    """A file that cannot be read or written. The message is its path, then the cause."""

    def __init__(self, path: str | os.PathLike[str], cause: str) -> None:
        super().__init__(path, cause)
        self.path = os.fspath(path)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Whatever is refused inside, or cannot be read, is this file's fault."""
    try:
        yield
    except OSError as error:
        side_file = "" if error.filename in (None, str(Path(path))) else f"cannot read {error.filename}: "
        raise FileError(path, f"{side_file}{error.strerror}") from error
    except ValueError as error:
        raise FileError(path, str(error)) from error
