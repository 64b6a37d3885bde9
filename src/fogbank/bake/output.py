"""Writes a bake's files, all or none."""

import contextlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import resources
from pathlib import Path
from typing import Any, Self

from fogbank import checks
from fogbank.formats.errors import FileError
from fogbank.formats.pictures import WRITERS
from fogbank.formats.volumes import GENERATOR, VERSION, read_manifest

Folder = str | os.PathLike[str]
Progress = Callable[[int, int], object]  # takes the steps done, and the steps in all
_UNITS = {"length": "m", "time": "s", "axes": "right-handed, y up"}


class Steps:
    def __init__(self, progress: Progress | None, total: int) -> None:
        if not (progress is None or callable(progress)):
            raise ValueError(f"progress must be None or a function of (done, total), not {progress!r:.60}")
        self._progress, self._done, self._total = progress, 0, total

    def advance(self) -> None:
        self._done += 1
        if self._progress:
            self._progress(self._done, self._total)


class Output:
    """Files gather in a hidden folder, and `finish` moves them out. Until then an earlier bake is untouched."""

    def __init__(self, folder: Folder, name: str) -> None:
        if not (isinstance(name, str) and re.fullmatch(r'[^./\\:*?"<>|\0-\37][^/\\:*?"<>|\0-\37]{0,99}', name)):
            raise ValueError(f"name must be the start of a file's name, of up to 100 characters, not {name!r:.60}")
        self.name, self._folder = name, checks.path("folder", folder)
        self._manifest = self._folder / f"{name}.json"
        self._writing: dict[str, Future[dict[str, Any]]] = {}

    def __enter__(self) -> Self:
        try:
            if self._manifest.exists():
                try:
                    read_manifest(self._manifest)
                except FileError:
                    raise FileError(
                        self._manifest, "it is no bake's, so it is not replaced; give another name"
                    ) from None
            self._folder.mkdir(parents=True, exist_ok=True)
            self._staging = Path(tempfile.mkdtemp(prefix=".fogbank-", dir=self._folder))
        except OSError as error:
            raise self._unwritable(error) from error
        self._pool = ThreadPoolExecutor(WRITERS)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        shutil.rmtree(self._staging, ignore_errors=True)
        if isinstance(error, FileError) and Path(error.path).parent == self._staging:
            raise FileError(self._folder / Path(error.path).name, error.cause) from error

    def _unwritable(self, error: OSError) -> FileError:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        return FileError(self._folder, f"cannot be written: {cause}")

    def add(self, key: str, ending: str, write: Callable[[Path], dict[str, Any]]) -> None:
        """Have a thread write one map, whose name has this ending. `write` returns what the JSON says of it."""
        path = self._staging / f"{self.name}{ending}"
        self._writing[key] = self._pool.submit(lambda: {"file": path.name, **write(path)})

    def maps(self) -> dict[str, dict[str, Any]]:
        """Wait until they are written."""
        return {key: future.result() for key, future in self._writing.items()}

    def finish(self, kind: str, facts: dict[str, Any], shader: str = "", **uniforms: Any) -> Path:
        """Add a playback shader and the JSON file, and put the bake in place. Returns the path of the JSON file."""
        manifest = {
            "generator": GENERATOR,
            "version": VERSION,
            "kind": kind,
            "units": _UNITS,
            **facts,
            "maps": self.maps(),
        }
        try:
            if shader:
                manifest["playback"] = self._copy_shaders(shader) | {"uniforms": uniforms}
            text = json.dumps(manifest, indent=2, default=lambda array: array.tolist(), allow_nan=False)
            text = re.sub(r"\[\n[-+\d\s.,e]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text)
            (self._staging / self._manifest.name).write_text(text + "\n", "utf-8")
            self._move_out()
        except OSError as error:
            raise self._unwritable(error) from error
        return self._manifest

    def _copy_shaders(self, shader: str) -> dict[str, Any]:
        names: dict[str, dict[str, str]] = {"glsl": {}, "hlsl": {}}
        for stage, source in (("vertex", "box.vert"), ("fragment", f"{shader}.frag")):
            for language, ending in (("glsl", ""), ("hlsl", ".hlsl")):
                names[language][stage] = name = f"{self.name}{Path(source).suffix}{ending}"
                text = resources.files("fogbank.bake").joinpath("playback", source + ending).read_bytes()
                (self._staging / name).write_bytes(text)
        return names

    def _move_out(self) -> None:
        names = sorted(path.name for path in self._staging.iterdir())
        targets = [self._folder / name for name in names]
        if blocked := [target for target in targets if target.exists() and not target.is_file()]:
            raise FileError(blocked[0], "cannot be written: it is not a regular file")
        replaced = Path(tempfile.mkdtemp(prefix=".fogbank-replaced-", dir=self._folder))
        try:
            for target in targets:
                with contextlib.suppress(FileNotFoundError):
                    target.replace(replaced / target.name)
                (self._staging / target.name).replace(target)
        except BaseException:  # Ctrl-C too. If even this fails, the old files stay in `replaced`
            for target in targets:
                if os.path.lexists(replaced / target.name):
                    (replaced / target.name).replace(target)
                elif not (self._staging / target.name).exists():
                    target.unlink()
            replaced.rmdir()
            raise
        shutil.rmtree(replaced, ignore_errors=True)
