"""A world with a camera and a timeline, as a scene file describes them."""

import copy
import os
from typing import Any, Self

from fogbank import checks
from fogbank.formats.errors import FileError
from fogbank.formats.models import READERS
from fogbank.scene.camera import Camera
from fogbank.scene.level import Level
from fogbank.world.framing import framed
from fogbank.world.mistakes import in_file
from fogbank.world.scene_file import VERSION, read_script, read_text
from fogbank.world.script import Script
from fogbank.world.tracks import exact, posed_copy
from fogbank.world.world import World

_LATEST = 1e6  # seconds; times stay exact up to eight times this


class Scene:
    """Starts at time zero. `world`, the `effects` by name and `output` are the same objects after any seek."""

    def __init__(self, script: Script) -> None:
        self.world = World(script.level, script.seed)
        for lamp in () if script.level_lights else self.world.lamps():
            self.world.remove(lamp)
        self._empty = self.world.snapshot()
        self.adopt(script)

    def adopt(self, script: Script) -> None:
        """For the studio: start another script of the same level and seed. Renderers keep their caches."""
        self.script, self.effects, self.output = script, script.effects, script.output
        self.world.weather = script.weather
        self._framed: tuple[object, Camera] = (None, script.camera)  # for a picture's size and the camera's revision
        self.restart()
        self._subjects = [copy.copy(effect) for effect in script.effects.values()]  # as they start, for framing

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a .toml scene. A .glb, .gltf or .obj file gives a scene of that level alone."""
        file = checks.path("path", path)
        if file.suffix.lower() in READERS:
            return cls.parse(f"version = {VERSION}", level=Level.load(path), name=str(file))
        if file.suffix.lower() != ".toml":
            raise FileError(path, f"a scene's name must end in .toml, and a level's in one of {', '.join(READERS)}")
        return cls.parse(read_text(file), file.parent, name=str(file))

    @classmethod
    def parse(
        cls, text: str, folder: str | os.PathLike[str] = ".", level: Level | None = None, *, name: str = "scene"
    ) -> Self:
        """Read a scene's text, whose paths start at `folder`. `level` takes the place of the one that it names."""
        if not isinstance(text, str):
            raise ValueError(f"text must be the TOML of a scene, not {text!r:.60}; Scene.load reads a file")
        if not isinstance(level, Level | None):
            raise ValueError(f"level must be a Level or None, not {level!r:.60}; Level.load reads a file")
        return cls(read_script(text, checks.path("folder", folder), level, name))

    @property
    def time(self) -> float:
        return self._time

    @property
    def sets_exposure(self) -> bool:
        """Whether the file gives the camera's exposure. If not, the command line chooses one."""
        return self.script.sets_exposure

    @property
    def viewer(self) -> dict[str, Any]:
        """The arguments of `Renderer` that the file's fog of war gives."""
        return dict(self.script.watch.viewer.__dict__) if self.script.watch else {}

    @property
    def camera(self) -> Camera:
        """The camera at the current time. It is a copy, so ask again after each seek."""
        script, size = self.script, self.output.size
        with in_file(script.name):
            if script.unplaced and self._framed[0] != (key := (size, script.camera.revision)):
                found = framed(script.camera, self._subjects, self.world.level, size)
                chosen = {name: getattr(found, name) for name in (*script.unplaced, "far")}
                self._framed = key, script.camera.replace(**chosen)
            return posed_copy(self._framed[1], script.camera_tracks, exact(self._time))

    def seek(self, time: float) -> None:
        """Go to `time` seconds. Forward plays on; backward empties the world and plays from the start."""
        time = checks.number("time", time, 0, _LATEST)
        if not self.can_play_on(time):
            self._rewind()
        self._play(time)

    def restart(self) -> None:
        """Empty the world, and go to time zero."""
        self._rewind()
        self._play(0.0)

    def can_play_on(self, time: float) -> bool:
        """For the studio. A world that was stepped, or that a failed seek left part of the way, must start again."""
        return time >= self._time and self.world.time == exact(self._time)

    def _rewind(self) -> None:
        weather = self.world.weather
        self.world.restore(self._empty)
        self.world.weather, self._time = weather, 0.0
        self.script.timeline.rewind()
        if self.script.watch:
            self.script.watch.rewind()

    def _play(self, time: float) -> None:
        script = self.script
        with in_file(script.name):
            if script.watch:
                script.watch.play(self.world, time, script.timeline.play)
            script.timeline.play(self.world, time)
        if script.animate:
            script.animate(time)
        self._time = time
