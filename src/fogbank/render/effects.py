"""All of a view's effects, in depth order: smoke, volumes, haze and clouds."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from fogbank.clouds.bins import Bins
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.merge import Merge
from fogbank.clouds.shadow import ShadowTiles
from fogbank.clouds.view import CLOUD_VIEWS, CloudView
from fogbank.gpu import Bindings, Commands, Texture, gpu
from fogbank.media.features import Features
from fogbank.media.light import MediaLight
from fogbank.media.quality import Quality
from fogbank.media.view import MEDIA_VIEWS, MediaView
from fogbank.scene.camera import Camera
from fogbank.scene.lighting import Lighting
from fogbank.scene.transforms import bounds_of
from fogbank.world.world import World

EFFECT_VIEWS = (*MEDIA_VIEWS, *CLOUD_VIEWS)
_WITH_CLOUDS = (None, "transmittance", "light", *CLOUD_VIEWS)


@dataclass(frozen=True)
class Shot:
    """What one frame is asked to show."""

    camera: Camera
    size: tuple[int, int]
    quality: Quality
    debug: str | None
    eye: np.ndarray  # this and the matrix are for the GPU's coordinates
    clip_from_world: np.ndarray
    pixel_size: np.ndarray  # the height of a pixel at no depth, and what each metre of depth adds


class Effects:
    def __init__(self, world: World, lighting: Lighting, shared: Bindings) -> None:
        self._world, self._lighting = world, lighting
        self._light = MediaLight(world.media, lighting, shared)
        self.bindings = Bindings(self._light.bindings)
        self._media = MediaView(self.bindings)
        self._bins, self._cloud_shadows = Bins(world.clouds, self.bindings), ShadowTiles(world.clouds)
        self._clouds = CloudView(world.clouds, self._bins, self._cloud_shadows)
        self._merge = Merge(self._clouds)
        self.bindings.update(effect=self._media.effect, shadow_windows=self._cloud_shadows.windows)
        self._has_media = self._has_clouds = self._has_glass = False

    def choose(self, shot: Shot, hidden: Collection[Cloud]) -> Features:
        """Begin a frame."""
        media, debug = self._world.media, shot.debug
        self._shot = shot
        self._has_clouds = any_clouds = self._bins.choose(hidden)
        self._has_clouds &= debug in _WITH_CLOUDS
        self._has_media = bool(len(media.boxes) or media.air.features["HAS_HAZE"] or debug)
        self._has_media &= not (self._has_clouds and debug in CLOUD_VIEWS)
        self._shading = any_clouds and self._lighting.sun is not None
        return {**media.features(), "HAS_MEDIA": self._has_media or self._has_clouds, "CLOUD_SHADOWS": self._shading}

    def _media_boxes(self) -> list[np.ndarray]:
        media = self._world.media
        return [media.boxes, media.air.box[None]] if media.air.features["HAS_HAZE"] else [media.boxes]

    def draw_clouds(
        self, commands: Commands, features: Features, surfaces: np.ndarray | None, glass: list[np.ndarray]
    ) -> None:
        """`surfaces` holds boxes round all that there are, or is None for a host's. `glass` holds those of glass."""
        shot, bins, shadows = self._shot, self._bins, self._cloud_shadows
        if not len(bins.shown):
            return
        media, side = self._media_boxes(), shot.quality.cloud_shadow_side(shot.size[1])
        receivers = None if surfaces is None else _around([*media, surfaces])
        shadows.clear()
        if self._shading and (surfaces is None or receivers is not None):
            shadows.fit(bins.shown, self._lighting.sun_axes, receivers, shot.eye, side)
        self._light.place_cloud_tiles(shot.quality, shadows.tiles, side)
        forward = shot.camera.axes()[2]
        start = forward @ shot.eye + (shot.camera.near if shot.camera.height else 0)
        bins.fill(commands, shot.size, shot.clip_from_world, np.append(forward, -start), shadows)
        if not self._has_clouds:
            shadows.draw(commands, bins.bindings, shot.quality.flat_clouds)
            return
        behind = _around([*media * self._has_media, *(box[None] for box in glass)])
        if behind is not None and not bins.may_precede(behind, None if shot.camera.height else shot.eye):
            behind = None
        self._has_glass = bool(glass)
        self._clouds.trace(commands, shot.size, shot.pixel_size, shot.quality, features, behind, shot.debug)

    def light_media(
        self, commands: Commands, features: Features, revision: object, shadow_distance: float, in_view: bool = False
    ) -> None:
        """With `in_view`, what lies outside the shot may be left unlit."""
        shot = self._shot
        self._features = features
        if not self._has_clouds:  # or all that was put off is theirs
            commands.catch_up()
        revisions = revision, self._world.clouds.revision
        self._light.update(commands, shot.quality, features, revisions, shot.clip_from_world if in_view else None)
        if self._has_media or not gpu().software:
            self._media.aim(shot.size, shot.pixel_size, shot.quality, shadow_distance)
        if self._has_media and self._has_clouds and self._clouds.is_among:
            commands.catch_up()
            self._merge.veil(commands, self._draw_media(commands, self._clouds.depth))

    def _draw_media(self, commands: Commands, depth: Texture | None) -> Texture:
        debug = self._shot.debug
        self._media.draw(commands, self._features, debug if debug in MEDIA_VIEWS else None, depth)
        return self._media.effect

    def draw(self, commands: Commands, glass: Texture | None = None) -> Texture:
        """The light and transmittance of all in front of the scene, or else of a layer of `glass` with that depth."""
        debug = self._shot.debug
        drawn = self._draw_media(commands, glass) if self._has_media else None
        commands.catch_up()
        if self._has_clouds:
            alone = drawn is None and not self._has_glass
            drawn = self._clouds.far if alone else self._merge.merge(commands, drawn, glass, debug)
        self.bindings["effect"] = drawn = drawn or self._media.effect
        return drawn

    def compile(self, features: Features) -> None:
        """Have ready the shaders for a frame with these features."""
        self._light.compile(features, self._shot.quality)
        for in_layers in {False, self._has_clouds or self._has_glass}:
            self._media.passes(features, glass=in_layers)


def _around(boxes: list[np.ndarray]) -> np.ndarray | None:
    points = np.concatenate([np.zeros((0, 2, 3)), *boxes]).reshape(-1, 3)
    return bounds_of(points) if len(points) else None
