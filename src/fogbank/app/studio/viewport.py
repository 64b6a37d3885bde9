"""One picture of the scene, in a texture that stays on the GPU."""

import time
from typing import Any

import numpy as np

from fogbank.gpu import Bindings, Commands, Texture
from fogbank.gpu.pace import LateTimes
from fogbank.media.quality import Quality
from fogbank.render.debug import DEBUG_VIEWS
from fogbank.render.frame import Frame
from fogbank.render.renderer import Renderer
from fogbank.scene.camera import Camera
from fogbank.world.scene import Scene

PICTURE, FOG_MAP = "picture", "fog_map"
_LEAST_SCALE = 0.4  # under this, what does not depend on pixels is most of a frame
_STILL = 0.4  # seconds without a change, after which the picture is drawn once more, in full
_EASING = 0.2  # the weight of a new frame in the times that are shown


def view_names(scene: Scene) -> list[str]:
    return [PICTURE, *DEBUG_VIEWS, "shadow_map", *[FOG_MAP] * (scene.world.fog_of_war is not None)]


def _in_full(quality: Quality) -> Quality:
    return quality.replace(budget=0, history=0)


class Viewport:
    def __init__(self) -> None:
        self.texture = Texture("studio picture", "rgba8unorm", (1, 1), "write")
        self.times: dict[str, float] = {}  # device milliseconds by pass, while `timed`
        self.timed = False
        self.busy = True  # whether another `draw` of the same things would change the picture
        self._bindings = Bindings(shown=self.texture)
        self._renderer: Renderer | None = None
        self._shown: tuple[Any, ...] = ()
        self._changed_at = 0.0

    def draw(
        self, scene: Scene, camera: Camera, size: tuple[int, int], quality: Quality, view: str, state: Any
    ) -> None:
        """`state` changes whenever the scene does. A picture that would be the same is not drawn again."""
        renderer = self._renderer_of(scene)
        shown = (state, vars(camera), size, quality.revision, view)
        if shown != self._shown or self.timed:
            self._shown, self._changed_at = shown, time.monotonic()
            renderer.size, renderer.quality = renderer.governor.fit(size) if quality.budget else size, quality
            self._present(scene, camera, size, view)
            self.busy = True
        elif self.busy and time.monotonic() - self._changed_at > _STILL:
            renderer.size, renderer.quality, self.busy = size, _in_full(quality), False
            self._present(scene, camera, size, view)

    def image(self, scene: Scene, camera: Camera, size: tuple[int, int], quality: Quality, view: str) -> np.ndarray:
        """The same picture, read back, whatever it costs."""
        renderer = self._renderer_of(scene)
        renderer.size, renderer.quality = size, _in_full(quality)
        return self._fog_map(scene, size)[..., :3] if view == FOG_MAP else self._render(camera, view).image()

    @property
    def host_times(self) -> dict[str, float]:
        return (self._renderer and self._renderer.timer.host) or {}

    def _renderer_of(self, scene: Scene) -> Renderer:
        if self._renderer is None or self._renderer.world is not scene.world:
            self._renderer, self._shown = Renderer(scene.world), ()
            self._renderer.governor.least_scale = _LEAST_SCALE
            self._late = LateTimes(self._renderer.timer)
        viewer = {"team": 0, "whole_smoke": False} | scene.viewer
        self._renderer.team, self._renderer.whole_smoke = viewer["team"], bool(viewer["whole_smoke"])
        return self._renderer

    def _render(self, camera: Camera, view: str) -> Frame:
        assert self._renderer
        self._renderer.timer.host = {} if self.timed else None
        return self._renderer.render(camera, None if view == PICTURE else view)

    def _present(self, scene: Scene, camera: Camera, size: tuple[int, int], view: str) -> None:
        if view == FOG_MAP:  # the one view that is drawn on the CPU
            self.texture.resize(size)
            self.texture.write(self._fog_map(scene, size))
            return
        frame = self._render(camera, view)
        self.texture.resize(frame.size)
        with Commands() as commands:
            frame.run(commands, "app/studio/present.wgsl", "present", self._bindings, frame.size, glow=True)
        if self.timed:
            if times := self._late.take():
                eased = {name: spent + _EASING * (times.get(name, 0) - spent) for name, spent in self.times.items()}
                self.times = {name: spent for name, spent in (times | eased).items() if name in times or spent > 1e-3}
            self._late.ask()

    @staticmethod
    def _fog_map(scene: Scene, size: tuple[int, int]) -> np.ndarray:
        fog = scene.world.fog_of_war
        assert fog
        extent = np.multiply(fog.size, fog.cell)
        half, middle = np.multiply(size, (extent / size).max() / 2), fog.origin + extent / 2
        return fog.debug_view(size, (*middle - half, *middle + half), scene.viewer.get("team", 0))
