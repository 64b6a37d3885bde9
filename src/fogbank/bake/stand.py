"""Draws a world's effects alone, with the renderer's own passes, under lights that are not the world's.

The level shapes smoke as ever, but hides and shades nothing. Lamps, haze and fog of war are left out.
"""

import numpy as np

from fogbank.ambient.ambient import Ambient
from fogbank.gpu import Bindings, Commands, Record, Texture, kernel, struct
from fogbank.media.features import Features
from fogbank.media.light import MediaLight
from fogbank.media.quality import Quality
from fogbank.media.view import MediaView
from fogbank.scene.camera import Camera
from fogbank.scene.lighting import Lighting
from fogbank.scene.lights import Sky, Sun
from fogbank.shadows.shadows import Shadows
from fogbank.world.world import World

DARK, WHITE = Sky.uniform((0, 0, 0)), Sky.uniform((1, 1, 1))
_ABSENT: Features = dict.fromkeys(
    ("HAS_HAZE", "UNEVEN_HAZE", "SHAFT_RAMP", "HAS_LAMPS", "HAS_GLASS", "FOGGED", "SCREEN_SHAFTS"), False
) | {"SHAFTS": 0}


class Stand:
    def __init__(self, world: World, quality: str | Quality) -> None:
        self.world = world
        quality = quality if isinstance(quality, Quality) else Quality(quality)
        self.quality = quality.replace(downscale=1, history=0)
        self.size, self.pixel_size = (1, 1), np.zeros(2)
        self._view = Record("view", struct("scene/view.wgsl", "View"))
        self._sky_depth = Texture("scene depth", "r32uint", (1, 1), "read")
        self.survey = Texture("survey", "rgba16float", (1, 1), "write")
        unlit = Lighting()
        shadows, ambient = Shadows(unlit), Ambient(world.stage, world.obstacles, unlit)
        with Commands() as commands:  # with nothing to cast, every lookup says that light reaches
            shadows.update(commands, (), Camera((0, 0, 1), (0, 0, 0)), self.size, 256, 1.0)
        self.bindings = Bindings(
            world.media.bindings,
            shadows.bindings,
            ambient.bindings,
            view=self._view,
            scene_depth=self._sky_depth,
            new_survey=self.survey,
        )

    @property
    def features(self) -> Features:
        return {**self.world.media.features(), **_ABSENT}

    def boxes(self) -> np.ndarray:
        """(N, 2, 3): what holds the effects, as of the last `World.prepare`."""
        return self.world.media.boxes + self.world.stage.origin

    def aim(self, camera: Camera, size: tuple[int, int]) -> None:
        """`camera` is orthographic. Submit what has been recorded first."""
        origin, matrices = self.world.stage.origin, camera.ray_matrices(size)
        matrices[0, 2] += camera.position - origin
        view = self._view.values
        view["start_from_pixel"][:, :3], view["run_from_pixel"][:, :3] = matrices
        self._view.set(size=size, depth_range=(camera.near, camera.far), exposure=1)
        self.size, self.pixel_size = size, np.linalg.norm(matrices[:, 1], axis=1)
        self._sky_depth.resize(size)
        self.survey.resize(size)

    def take_survey(self, commands: Commands) -> None:
        """Fill `survey`, as bake/survey.wgsl describes it."""
        commands.run("survey", kernel("bake/survey.wgsl", **self.features), self.bindings, self.size)


class Exposure:
    """The effects under one light. Each has caches of its own, so that a frame's are all drawn in one submission."""

    def __init__(self, stand: Stand, sun: Sun | None, sky: Sky) -> None:
        self.sun, self.sky = sun, sky
        self._stand, self._lighting = stand, Lighting()
        self._light = MediaLight(stand.world.media, self._lighting, stand.bindings)
        self.bindings = self._light.bindings
        self._view = MediaView(self.bindings)
        self.picture = self._view.effect  # light and transmittance

    def light(self, commands: Commands) -> None:
        """Bring the caches that media/lit.wgsl reads up to date."""
        stand = self._stand
        self._lighting.update(self.sun, self.sky, {}, stand.world.stage.origin)
        self._light.update(commands, stand.quality, stand.features, None)

    def draw(self, commands: Commands) -> None:
        stand = self._stand
        self.light(commands)
        self._view.aim(stand.size, stand.pixel_size, stand.quality, 1.0)
        self._view.draw(commands, stand.features)
