"""What the studio can open, each as the text of a scene. Nothing here needs a window."""

import os
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

from fogbank.app import demos
from fogbank.app.studio.map_scene import map_scene, quoted
from fogbank.formats.errors import FileError
from fogbank.formats.maps.reader import SUFFIXES, read_map
from fogbank.formats.models import READERS
from fogbank.scene.level import Geometry, Level
from fogbank.world.scene_file import VERSION, read_script, read_text
from fogbank.world.script import Script


@dataclass
class Source:
    name: str  # of the files that are made from it
    text: str
    path: Path | None = None  # of the scene file, if there is one yet
    level: Level | None = None  # one that the text does not name, since it was generated
    cast: dict[str, Geometry] = field(default_factory=dict)  # generated too, for the meshes of these names

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def read(self, text: str | None = None, level: Level | None = None) -> Script:
        """The script of this text or another. `level` saves reading the one that it names."""
        name = str(self.path or self.name)
        script = read_script(self.text if text is None else text, self.folder, self.level or level, name)
        return demos.with_cast(script, self.cast)


def from_file(path: Path, layers: list[str] | None = None, invert: bool = False) -> Source:
    """A scene, a level or a map."""
    suffix = path.suffix.lower()
    if suffix in SUFFIXES:
        text, level = map_scene(read_map(path, layers=layers, invert=invert), _from_here(path))
        return Source(path.stem, text, level=level)
    if suffix not in (".toml", *READERS):
        kinds = f".toml for a scene, {', '.join(READERS)} for a level, or {', '.join(SUFFIXES)} for a map"
        raise FileError(path, f"the name must end in {kinds}")
    if layers or invert:
        raise ValueError(f"--layer and --invert are only for maps, not for {path.name}")
    if suffix == ".toml":
        return Source(path.stem, read_text(path), path)
    return Source(path.stem, f"version = {VERSION}\nlevel = {quoted(_from_here(path))}\n")


def from_demo(name: str) -> Source:
    text, arena = demos.text(name), demos.arena(name)
    text = text[text.index("version =") :]  # the comment before that is about the generated level
    return Source(name, text, level=arena.build(), cast=arena.cast())


def sandbox() -> Source:
    return Source("sandbox", (resources.files(__package__) / "sandbox.toml").read_text("utf-8"))


def _from_here(path: Path) -> str:
    """A new scene is saved in the current folder, and names its level from there."""
    target, here = path.parent.resolve() / path.name, Path.cwd()
    return Path(os.path.relpath(target, here) if target.drive == here.drive else target).as_posix()
