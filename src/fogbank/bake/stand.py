"""Draws a world's effects alone, with the renderer's own passes, under lights that are not the world's.

The level shapes smoke as ever, but hides and shades nothing. Lamps, haze and fog of war are left out.
"""

import dataclasses

import numpy as np

from fogbank.ambient.ambient import Ambient
from fogbank.gpu import Bindings, Commands, Texture, kernel
from fogbank.media.features import Features
from fogbank.media.quality import Quality
from fogbank.render.effects import Effects, Shot
from fogbank.scene.camera import Camera
from fogbank.scene.lighting import Lighting
from fogbank.scene.lights import Sky, Sun
from fogbank.scene.poses import NO_POSES
from fogbank.scene.view import View
from fogbank.shadows.shadows import Shadows
from fogbank.world.world import World

DARK, WHITE = Sky.uniform((0, 0, 0)), Sky.uniform((1, 1, 1))
_SPARING_SIDE = 192  # pixels
_ABSENT: Features = dict.fromkeys(
    ("HAS_HAZE", "UNEVEN_HAZE", "SHAFT_RAMP", "HAS_LAMPS", "HAS_GLASS", "FOGGED", "SCREEN_SHAFTS"), False
) | {"SHAFTS": 0}


class Stand:
    def __init__(self, world: World, quality: str | Quality) -> None:
        self.world = world
        quality = quality if isinstance(quality, Quality) else Quality(quality)
        # Light must be exactly premultiplied. Which edges of clouds are traced again would differ from light to light.
        samples = max(quality.cloud_samples, 2 if quality.retraces_clouds(1) else 1)
        self._quality = quality.replace(downscale=1, history=0, antialias=False, cloud_edges=1, cloud_samples=samples)
        self._sparing_quality = self._quality.replace(downscale=min(quality.downscale, 2))
        self._view = View()
        self._sky_depth = Texture("scene depth", "r32uint", (1, 1), "read")
        self.survey, self.cloud_normals = (Texture("survey", "rgba16float", (1, 1), "write") for _ in range(2))
        self.aim(Camera.orthographic((0, 0, 1), (0, 0, 0)), (1, 1))
        unlit = Lighting()
        shadows, ambient = Shadows(unlit), Ambient(world.stage, world.obstacles, unlit)
        with Commands() as commands:  # with nothing to cast, every lookup says that light reaches
            shadows.update(commands, NO_POSES, self.shot.camera, self.shot.size, 256, 1.0)
        self.bindings = Bindings(
            world.media.bindings,
            shadows.bindings,
            ambient.bindings,
            view=self._view,
            scene_depth=self._sky_depth,
            new_survey=self.survey,
            new_cloud_normals=self.cloud_normals,
        )

    @property
    def features(self) -> Features:
        return {**self.world.media.features(), **_ABSENT}

    def boxes(self) -> np.ndarray:
        """(N, 2, 3): what holds the effects, as of the last `World.prepare`."""
        return np.concatenate([self.world.media.boxes, self.world.clouds.boxes()]) + self.world.stage.origin

    def aim(self, camera: Camera, size: tuple[int, int]) -> None:
        """Submit what has been recorded first."""
        self.shot = Shot(camera, size, self._quality, None, *self._view.aim(camera, size, self.world.stage.origin))
        for texture in (self._sky_depth, self.survey, self.cloud_normals):
            texture.resize(size)

    def sparing_shot(self) -> Shot:
        """Volumes are the dearest to march and the smoothest. Billows have detail in every pixel."""
        smooth = not len(self.world.media.pages.bodies) and min(self.shot.size) >= _SPARING_SIDE
        return dataclasses.replace(self.shot, quality=self._sparing_quality) if smooth else self.shot

    def take_survey(self, commands: Commands) -> None:
        """Fill `survey` and `cloud_normals`, as bake/survey.wgsl describes them."""
        clouds = self.world.clouds.features if len(self.world.clouds.left) else {}
        program = kernel("bake/survey.wgsl", HAS_CLOUDS=bool(clouds), **clouds, **self.features)
        commands.run("survey", program, self.bindings, self.shot.size)


class Exposure:
    """The effects under one light. Each has caches of its own, so that a frame's are all drawn in one submission."""

    def __init__(self, stand: Stand, sun: Sun | None, sky: Sky, sparing: bool = False) -> None:
        """A `sparing` one may interpolate volumes between rays, as the renderer does."""
        self._sparing = sparing
        self.sun, self.sky = sun, sky
        self._stand, self._lighting = stand, Lighting()
        self._effects = Effects(stand.world, self._lighting, stand.bindings)
        self.bindings = self._effects.bindings

    def light(self, commands: Commands) -> None:
        """Bring the caches that media/lit.wgsl reads up to date."""
        stand, effects = self._stand, self._effects
        self._lighting.update(self.sun, self.sky, {}, stand.world.stage.origin)
        features = effects.choose(stand.sparing_shot() if self._sparing else stand.shot, ()) | _ABSENT
        effects.draw_clouds(commands, features, np.zeros((0, 2, 3)), [])
        effects.light_media(commands, features, None, 1.0)

    def draw(self, commands: Commands) -> Texture:
        """Light and transmittance. The world must have an effect."""
        self.light(commands)
        return self._effects.draw(commands)
