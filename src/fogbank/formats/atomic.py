"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fogbank import checks
from fogbank.formats.errors import FileError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields an empty temporary file beside `path`, with its suffix, and renames it to `path` on success.

    After any error, or Ctrl-C, the temporary file is gone and a file already at `path` is untouched. Missing folders
    are made, and a symbolic link is written through. A failure of the disk is raised as `FileError`.
    """
    target = Path(os.path.realpath(checks.path("path", path)))
    temporary = target.parent / f".fogbank-{secrets.token_hex(8)}{Path(path).suffix}"
    try:
        if target.exists() and not target.is_file():  # renaming over a device would destroy it
            raise FileError(path, "cannot be written: it is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.touch(exist_ok=False)  # unlike tempfile's, this takes the usual permissions
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error
