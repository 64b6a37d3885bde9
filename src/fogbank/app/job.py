"""What the user asked a command for, checked before any slow work starts."""

import importlib.util
import itertools
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from fogbank import checks
from fogbank.app import demos
from fogbank.app.options import Options
from fogbank.formats.errors import FileError
from fogbank.media.quality import NAMES
from fogbank.render.debug import DEBUG_VIEWS, check_view
from fogbank.settings import SettingError
from fogbank.world.scene import Scene
from fogbank.world.script import MAX_TIME, Output

PICTURES = (".png", ".exr")
MOVIES = (".gif", ".mp4")
VIDEO_ADVICE = "pip install 'fogbank[video]'"
_NUMBER = re.compile(r"#{2,}")  # a single # is likelier to be part of a name


@dataclass(frozen=True)
class Job:
    out: Path
    options: Options
    overrides: dict[str, Any]  # of the scene's Output
    frames: slice | None  # None unless numbered frames are wanted

    @classmethod
    def checked(cls, out: Path, options: Options) -> Self:
        overrides, frames = read_overrides(options), options.frames
        _check_destination(out)
        is_movie = out.suffix.lower() in MOVIES
        if is_movie and frames is not None:
            raise FileError(out, f"--frames writes numbered pictures, so the name must end in {' or '.join(PICTURES)}")
        if frames is None and not is_movie and _NUMBER.search(out.stem):
            frames = ":"
        return cls(out, options, overrides, None if frames is None else _read_range(frames))

    def frame_path(self, number: int) -> Path:
        stem, found = _NUMBER.subn(lambda marks: str(number).zfill(len(marks[0])), self.out.stem)
        return self.out.with_stem(stem if found else f"{stem}.{number:04}")


def read_overrides(options: Options) -> dict[str, Any]:
    """Checks the options, and gives those that replace settings of the scene's Output."""
    if options.quality not in (None, *NAMES):
        raise ValueError(f"--quality must be one of {', '.join(NAMES)}, not {options.quality!r}")
    given = vars(options) | {"size": None if options.size is None else _read_size(options.size)}
    overrides = {key: value for key, value in given.items() if key in Output.model_fields and value is not None}
    try:
        Output(**overrides)
    except SettingError as error:
        raise ValueError(f"--{error.key} {error.problem}") from None
    if options.time is not None:
        checks.number("--time", options.time, 0, MAX_TIME)
    try:
        check_view(options.debug)
    except ValueError:
        views = ", ".join(DEBUG_VIEWS)
        raise ValueError(f"--debug must be one of {views}, shadow_map:N, not {options.debug!r}") from None
    return overrides


def load_scene(name: str) -> Scene:
    """A demo, a scene file or a level."""
    return demos.load(name) if name in demos.DEMOS else Scene.load(name)


def unused_path(path: Path) -> Path:
    """This path or, if it is taken, the first free one of NAME-2, NAME-3 and so on."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not (each.exists() or each.is_symlink()))


def has_video() -> bool:
    return importlib.util.find_spec("av") is not None


def _read_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*[xX\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", text)):
        raise ValueError(f"--size must be WIDTHxHEIGHT, such as 1920x1080, not {text!r}")
    return int(sides[1]), int(sides[2])


def _read_range(text: str) -> slice:
    ends = re.fullmatch(r"(\d{0,9}):(\d{0,9})", text.strip())
    if not ends or (ends[2] and int(ends[2]) <= int(ends[1] or 0)):
        raise ValueError(f"--frames must be A:B with A less than B, such as 0:48 for frames 0 to 47, not {text!r}")
    return slice(int(ends[1] or 0), int(ends[2]) if ends[2] else None)


def _check_destination(out: Path) -> None:
    if out.is_dir():
        raise FileError(out, f"it is a folder; name a file, such as {out / 'out.png'}")
    if out.suffix.lower() not in PICTURES + MOVIES:
        raise FileError(out, f"the name must end in one of {', '.join(PICTURES + MOVIES)}")
    if out.suffix.lower() == ".mp4" and not has_video():
        raise FileError(out, f"an .mp4 needs the `video` extra: {VIDEO_ADVICE}. A .gif needs nothing more")
    folder = next(parent for parent in out.absolute().parents if parent.exists())  # writers make the missing ones
    if not folder.is_dir():
        raise FileError(out, f"cannot be written: {folder} is not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise FileError(out, f"cannot be written: no permission to write in {folder}")
