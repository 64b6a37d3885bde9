"""Draws a world, or only its effects for a host to composite."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.ambient.ambient import Ambient
from fogbank.clouds.cloud import Cloud
from fogbank.gpu import Bindings, Commands, GpuError, Kernel, Texture, Timer, gpu, kernel
from fogbank.media.features import Features, with_smoke
from fogbank.media.quality import Quality
from fogbank.render.debug import TONE_MAPPED, check_view, draw_shadow_view
from fogbank.render.drape import Drape
from fogbank.render.effects import EFFECT_VIEWS, Effects, Shot
from fogbank.render.frame import Finisher, Frame
from fogbank.render.glass import TARGETS, Glass
from fogbank.render.governor import Governor
from fogbank.render.occlusion import Occlusion
from fogbank.scene.camera import Camera
from fogbank.scene.drawing import Painter
from fogbank.scene.lighting import Lighting
from fogbank.scene.poses import NO_POSES, Poses
from fogbank.scene.view import View
from fogbank.shadows.shadows import Shadows
from fogbank.turns import takes_turns
from fogbank.world.world import World


@takes_turns
class Renderer:
    """One view of a world. `size`, `quality` and `team` can be assigned between frames."""

    def __init__(
        self,
        world: World,
        size: tuple[int, int] = (1280, 720),
        quality: str | Quality = "high",
        team: int = 0,
        whole_smoke: bool = False,
    ) -> None:
        if not isinstance(world, World):
            raise ValueError(f"world must be a World, not {world!r:.60}")
        self.size, self.quality, self.team = size, quality, team
        self.whole_smoke = whole_smoke
        self.hidden_clouds: list[Cloud] = []  # this view draws neither them nor their shadows
        self.compiles_ahead = not gpu().software  # for a grenade that may land, so that a game never stalls
        self._world = world
        self._timer = Timer()
        self.governor = Governor(self._timer)  # holds the quality's budget, if it has one
        self._start_over()

    def _start_over(self) -> None:
        """Make all that a frame keeps for the next."""
        world = self._world
        self._lighting = Lighting()
        self._shadows = Shadows(self._lighting)
        self._ambient = Ambient(world.stage, world.obstacles, self._lighting)
        self._drape = Drape(world)
        shared = Bindings(self._shadows.bindings, self._ambient.bindings, self._drape.bindings)
        self._effects = Effects(world, self._lighting, shared)
        self._view = View()
        self._targets = {name: Texture(name, format, (1, 1), "draw") for name, format in TARGETS.items()}
        self._z = Texture("z buffer", "depth32float", (1, 1), "draw")
        self._picture = Texture("picture", "rgba16float", (1, 1), "write")
        self._bindings = self._effects.bindings
        self._bindings.update(view=self._view, new_picture=self._picture, **self._targets)
        self._painter = Painter("render/geometry.wgsl", tuple(TARGETS.values()), Bindings(view=self._view))
        self._glass = Glass(self._bindings, self._z)
        self._bindings["panes"] = self._glass.panes
        self._occlusion = Occlusion(self._bindings, self._targets["normals"])
        self._finisher = Finisher(self._bindings)
        self._compiled: set[tuple[object, ...]] = set()
        self._is_sound = True

    @property
    def world(self) -> World:
        return self._world

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._size

    @size.setter
    def size(self, size: tuple[int, int]) -> None:
        self._size = checks.picture_size(size)

    @property
    def quality(self) -> Quality:
        return self._asked

    @quality.setter
    def quality(self, quality: str | Quality) -> None:
        self._asked = quality if isinstance(quality, Quality) else Quality(quality)

    @property
    def team(self) -> int:
        """Whose sight is shown, when the world has fog of war."""
        return self._team

    @team.setter
    def team(self, team: int) -> None:
        self._team = checks.whole_number("team", team, 0, 31)

    @property
    def whole_smoke(self) -> bool:
        """Under fog of war, this draws all of a smoke that the team sees any of, and not only the part in sight."""
        return self._whole_smoke

    @whole_smoke.setter
    def whole_smoke(self, whole_smoke: bool) -> None:
        self._whole_smoke = checks.flag("whole_smoke", whole_smoke)

    def render(self, camera: Camera, debug: str | None = None) -> Frame:
        """Draw the level, the meshes and the effects. This does not wait for the GPU.

        `debug` names a view to show in place of the picture: see `fogbank.render.debug`.
        """
        return self._draw(camera, None, debug)

    def overlay(self, camera: Camera, depth: ArrayLike, debug: str | None = None) -> Frame:
        """Draw only the effects, in front of a host's surfaces.

        `depth` is (H, W) metres along the view axis, and infinity for sky. The host then shows
        `linear + transmittance * shade * its own colour`.
        """
        given = checks.real_array("depth", depth, self._size[::-1], f"an array of shape {self._size[::-1]}")
        if not given.min() >= 0:
            raise ValueError("depth must hold metres from 0 up, or infinity for sky, and no NaN")
        return self._draw(
            camera, np.clip(given, np.float32(1e-9), np.float32(1e30)).astype(np.float32, copy=False), debug
        )

    def overlay_texture(self, camera: Camera, depth: Texture, debug: str | None = None) -> Frame:
        """For fogbank's later packages: `overlay`, with depth already on the GPU as scene/view.wgsl describes it."""
        return self._draw(camera, depth, debug)

    def skip(self) -> None:
        """Let a frame go by undrawn, so that units `fade` in later ones just as if it had been drawn."""
        with Commands() as commands:
            self._world.prepare(commands)
            self._drape.update(commands, self._team, self.whole_smoke)

    @property
    def timer(self) -> Timer:
        """Assign {} to its `host` to have host time kept too."""
        return self._timer

    def timings(self) -> dict[str, float]:
        """Device milliseconds for each pass of the last frame; empty if the adapter cannot tell. This waits for it."""
        return self._timer.read()

    def _draw(self, camera: Camera, depth: np.ndarray | Texture | None, debug: str | None) -> Frame:
        if not isinstance(camera, Camera):
            raise ValueError(f"camera must be a Camera, not {camera!r:.60}")
        check_view(debug)
        if not self._is_sound:
            self._start_over()
        try:
            return self._record(camera, depth, debug)
        except GpuError:  # such as exhausted memory, which leaves caches that claim what was never drawn
            self._is_sound = False
            raise

    def _record(self, camera: Camera, depth: np.ndarray | Texture | None, debug: str | None) -> Frame:
        self._quality: Quality = self.governor.choose(self._asked)
        world, size, quality = self._world, self._size, self._quality
        self._finisher.latest = None
        with Commands(self._timer) as commands:
            world.prepare(commands)
            poses, lamps = self._drape.update(commands, self._team, self.whole_smoke)
            self._lighting.update(world.sun, world.graded_sky(), lamps, world.stage.origin)
            shot = Shot(camera, size, quality, debug, *self._view.aim(camera, size, world.stage.origin))
            features = self._effects.choose(shot, [*self.hidden_clouds, *self._drape.hidden_clouds])
            if features["HAS_MEDIA"] or not isinstance(depth, np.ndarray) or self._drape.features["FOGGED"]:
                self._shadows.update(commands, poses, camera, size, quality.shadow_size, quality.shadow_distance)
                self._ambient.update(commands, shot.eye, quality.sky_occlusion, quality.bounce)
            features |= self._features()
            rasterised = depth is None or (debug and debug not in EFFECT_VIEWS)
            own = self._targets["scene_depth"]
            self._bindings["scene_depth"] = depth if isinstance(depth, Texture) and not rasterised else own
            if rasterised:
                for target in (*self._targets.values(), self._z):
                    target.resize(size)
                commands.draw("geometry", list(self._targets.values()), self._z, self._painter.bundles(poses))
            elif isinstance(depth, np.ndarray):
                self._targets["scene_depth"].resize(size)
                self._targets["scene_depth"].write(depth)
            surfaces = depth is None and debug is None
            self._occlusion.draw(commands, size if surfaces and quality.ambient_occlusion else None)
            glassy = poses.where(glass) if surfaces and (glass := poses.glassy).any() else NO_POSES
            receivers = self._shadows.caster_boxes if depth is None else None
            self._effects.draw_clouds(commands, features, receivers, list(glassy.boxes))
            revision = (self._shadows.revision, self._ambient.revision, self._drape.revision)
            self._effects.light_media(commands, features, revision, self._shadows.distance, in_view=True)
            self._composite(commands, features, surfaces, glassy, debug)
        self._finisher.features = features
        self._finisher.bloom = quality.bloom if surfaces else 0.0
        return Frame(self._finisher, size, surfaces and quality.antialias, tone_map=debug in TONE_MAPPED)

    def _features(self) -> Features:
        shafts = self._quality.shafts
        return {
            **self._shadows.filters,
            **self._drape.features,
            "HAS_SUN": self._lighting.sun is not None,
            # A GPU skips an empty loop at no cost, so there a muzzle flash never has to wait for a compiler.
            "HAS_LAMPS": bool(self._lighting.lamps) or not gpu().software,
            "HAS_GLASS": self._shadows.has_glass,
            "SHAFTS": int(shafts == "march"),
            "SCREEN_SHAFTS": shafts == "screen",
        }

    def _composite(
        self, commands: Commands, features: Features, surfaces: bool, glassy: Poses, debug: str | None
    ) -> None:
        """Draw the effects and, if asked, the `surfaces` behind and among them."""
        size, effects = self._size, self._effects
        alone = debug in EFFECT_VIEWS or (features["HAS_MEDIA"] and not (surfaces or debug or features["FOGGED"]))
        if not alone:
            self._picture.resize(size)
            self._bindings["picture"] = self._picture
        if debug and not alone:
            draw_shadow_view(commands, debug, self._bindings, size, self._shadows.map_count, features)
            return

        def composite(features: Features) -> Kernel:
            return kernel(
                "render/surfaces.wgsl", "composite", WITH_SURFACES=surfaces, WITH_PANES=bool(glassy), **features
            )

        if glassy:
            self._glass.draw(
                commands, glassy, self._quality.glass_layers, features, functools.partial(effects.draw, commands)
            )
        drawn = effects.draw(commands)
        if alone:
            self._bindings["picture"] = drawn
        else:
            commands.run("surfaces", composite(features), self._bindings, size)
        key = (surfaces, self._quality.ray_spacing(size[1]), *features.values())
        if self.compiles_ahead and not debug and key not in self._compiled:
            self._compiled.add(key)
            for coming in with_smoke(features | {"HAS_MEDIA": True}):
                effects.compile(coming)
                composite(coming)
