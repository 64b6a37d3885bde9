"""All that the studio holds between frames, and what its keys and buttons do. The panels only draw this."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from fogbank.app.job import unused_path
from fogbank.app.studio import orders
from fogbank.app.studio.editor import PATIENCE, Editor
from fogbank.app.studio.picking import anchor
from fogbank.app.studio.project import Project
from fogbank.app.studio.rig import Rig
from fogbank.app.studio.sources import Source
from fogbank.app.studio.tools import GRENADE, ORDER, SELECT, Click, Trail
from fogbank.app.studio.viewport import PICTURE, Viewport, view_names
from fogbank.formats.pictures import write_png
from fogbank.media.quality import Quality
from fogbank.scene.camera import Camera
from fogbank.world.events import Add
from fogbank.world.live import LiveScene
from fogbank.world.script import MAX_TIME
from fogbank.world.tracks import Route

OWN_QUALITY = "scene's own"
_LONGEST_STEP = 0.15  # seconds; a frame that waited for a compiler does not skip the action
_LOOKING = 0.15  # seconds between looks at the file


class Session:
    def __init__(
        self, source: Source, quality: str | None = None, start: float | None = None, debug: str | None = None
    ) -> None:
        """With a `start`, it opens paused at that time."""
        self.editor = Editor(source)
        self.project = Project(self.editor)
        self.rig, self.viewport, self.inset_viewport = Rig(), Viewport(), Viewport()
        self.tool = ORDER if orders.squad(self.editor) else GRENADE
        self.page: Route = ("sun",)  # what the inspector shows: a key at the top of the file, or an effect's
        self.quality_name = quality or (OWN_QUALITY if "quality" in self.editor.outline else "auto")
        self.view, self.inset, self.shadow_map = debug or PICTURE, False, 0
        if self.view.startswith("shadow_map:"):
            self.view, self.shadow_map = "shadow_map", int(self.view.partition(":")[2])
        self.show_panels = self.show_keys = True
        self.view_size = (1, 1)  # in pixels
        self.trails: list[Trail] = []
        self.notice = ("", False, 0.0)  # the words, whether they are a refusal, and when they were said
        self.playing, self.speed = start is None, 1.0
        self.looping = bool(self.editor.tracks) or any(event.time for event in self.scene.timeline.events)
        self.reached = self._clock = self._looked = 0.0  # `reached` is the latest time that has been shown
        self._quality: tuple[object, Quality] = (None, Quality())
        self.seek(start or 0)
        media = [name for name, table in self.editor.outline.get("effects", {}).items() if table["kind"] != "mesh"]
        self.page = ("fog_of_war",) if self.scene.script.watch else ("effects", media[0]) if media else self.page

    @property
    def scene(self) -> LiveScene:
        return self.editor.scene

    @property
    def camera(self) -> Camera:
        return self.rig.camera(self.scene)

    @property
    def playhead(self) -> float:
        return round(self._clock, 3)

    @property
    def catching_up(self) -> bool:
        """Whether the scene is still on its way to the playhead."""
        return self.scene.time != self.playhead

    @property
    def selected(self) -> str | None:
        return self.page[1] if self.page[0] == "effects" and self.page[1] in self.scene.effects else None

    @property
    def quality(self) -> Quality:
        own = self.scene.output.quality if self.quality_name == OWN_QUALITY else None
        if self._quality[0] != (key := own.revision if own else self.quality_name):
            quality = own or Quality(self.quality_name)
            self._quality = key, quality.replace(sky_occlusion=False) if self.editor.exposure.unroofed else quality
        return self._quality[1]

    @property
    def debug(self) -> str:
        """The name of the view, as a viewport takes it."""
        if self.view not in view_names(self.scene):
            self.view = PICTURE
        return f"shadow_map:{self.shadow_map}" if self.view == "shadow_map" else self.view

    def say(self, words: str | None, refusal: bool = False) -> None:
        if words:
            self.notice = words, refusal, time.monotonic()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """What a user can put right is shown, and the studio goes on."""
        try:
            yield
        except (ValueError, OSError) as error:
            self.say(" ".join(str(error).splitlines()), refusal=True)

    def advance(self, seconds: float) -> None:
        if time.monotonic() - self._looked > _LOOKING:
            with self.guarded():
                self.say(self.project.follow(patiently=True))
            self._looked = time.monotonic()
        if self.catching_up:
            self.seek(self._clock)
        elif self.playing:
            clock = self._clock + min(seconds, _LONGEST_STEP) * self.speed
            self.seek(0 if self.looping and clock > self.scene.output.duration else clock)
            self.playing &= clock < MAX_TIME

    def seek(self, seconds: float) -> None:
        """The scene's time is a whole millisecond, so what happens at it is saved exactly."""
        before, self._clock = self.scene.time, min(max(seconds, 0), MAX_TIME)
        try:
            self.scene.seek(round(self._clock, 3), PATIENCE)
            _ = self.scene.camera
        except ValueError as error:  # some mistakes show only when playback reaches them
            self.say(str(error), refusal=True)
            self.playing, self._clock = False, before
            self.scene.seek(before, PATIENCE)
        self.reached = max(self.reached, self._clock)

    def step(self, frames: int) -> None:
        fps = self.scene.output.fps
        self.playing = False
        self.seek((round(self.playhead * fps) + frames) / fps)

    def replay(self) -> None:
        """Play from when the selected effect last came into the world, or else from the start."""
        effect, now = self.scene.effects.get(self.selected or ""), self.scene.time
        adds = [
            it.time for it in self.scene.timeline.events if isinstance(it.action, Add) and it.action.effect is effect
        ]
        self.seek(max((moment for moment in adds if moment <= now + 1e-6), default=min(adds, default=0)))
        self.playing = True

    def assign(self, key: Route, value: Any) -> None:
        self._hold_camera()
        self.playing &= key not in self.editor.tracks  # or a drag would lay a trail of keys
        with self.guarded():
            self.editor.assign(key, value)
        if key[0] == "quality":
            self.quality_name = OWN_QUALITY
        self.rig.free &= key[:2] not in (("camera", "position"), ("camera", "target"), ("camera", "up"))

    def set_key(self, key: Route, value: Any) -> None:
        self.playing = False
        with self.guarded():
            self.editor.set_key(key, value)

    def clear_keys(self, key: Route, value: Any) -> None:
        with self.guarded():
            self.editor.clear_keys(key, value)

    def use_tool(self, pixel: tuple[float, float], shift: bool) -> None:
        camera, size = self.camera, self.view_size
        origin, direction = camera.ray(pixel, size)
        start, towards = camera.ray(np.multiply(size, (0.62, 1.05)), size)
        distance = max(float(np.linalg.norm(np.subtract(camera.target, camera.position))), 5)
        click = Click(self.editor, origin, direction, start + towards, distance, shift, self.selected)
        self._hold_camera()
        with self.guarded():
            self.tool.use(click)
            self.looping &= self.tool is SELECT  # a rewind would snatch away what was just done
        self.trails += click.trails
        if click.selected != self.selected:
            self.page = ("effects", click.selected) if click.selected else ("sun",)

    def _hold_camera(self) -> None:
        """A camera that frames the effects would jump whenever they change."""
        if self.scene.script.unplaced:
            self.rig.release(self.scene)

    def frame_selected(self) -> None:
        self.rig.release(self.scene)
        if self.selected:
            self.rig.frame(anchor(self.scene.effects[self.selected], self.scene.world), min(self.rig.distance, 12))
        elif level := self.scene.world.level:
            self.rig.frame(level.bounds.mean(axis=0), float(np.linalg.norm(np.ptp(level.bounds, axis=0))))

    def keep_view(self) -> None:
        with self.guarded():
            self.editor.keep_view(self.camera)
            self.rig.free = False
            self.say("This view is now the scene's camera")

    def remove_selected(self) -> None:
        if name := self.selected:
            self._hold_camera()
            with self.guarded():
                self.editor.remove(name)
                self.say(f"Removed {name}")

    def undo(self, again: bool = False) -> None:
        with self.guarded():
            self.editor.redo() if again else self.editor.undo()

    def save(self) -> None:
        with self.guarded():
            if self.scene.script.unplaced and self.editor.source.path is None:  # a new scene opens as it was left
                self.editor.keep_view(self.camera)
            self._report(self.project.save())

    def screenshot(self) -> None:
        with self.guarded():
            path = unused_path(Path(f"{self.editor.source.name}.png"))
            view = PICTURE if self.inset else self.debug
            write_png(path, self.viewport.image(self.scene, self.camera, self.view_size, self.quality, view))
            self._report(f"Wrote {path.absolute()}")

    def _report(self, words: str) -> None:
        self.say(words)
        print(words, flush=True)
