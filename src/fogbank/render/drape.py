"""What fog of war leaves of a world for one team to be shown."""

import itertools
from typing import Any

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.gpu import Bindings, Buffer, Commands, kernel
from fogbank.gpu.shaders import constant
from fogbank.media.features import Features
from fogbank.render.presence import Presence
from fogbank.scene.lights import PointLight
from fogbank.scene.poses import Poses
from fogbank.smoke.fill import SPACING, Fill
from fogbank.vision.fog import FogOfWar
from fogbank.world.world import World

_SHADER = "render/drape.wgsl"
_SMOKES = "render/whole_smokes.wgsl"
_SMOKE_POINTS = int(constant(_SMOKES, "SMOKE_POINTS"))


class Drape:
    def __init__(self, world: World) -> None:
        self._world, self._presence = world, Presence(world.stage)
        self._boxes, self._outlines = Buffer("whole smokes"), Buffer("whole smokes")
        self.bindings = Bindings(whole_smokes=self._boxes)
        self._finding = Bindings(self.bindings, seen_smokes=self._boxes, smoke_outlines=self._outlines)
        self.features: Features = {"FOGGED": False}
        self.hidden_clouds: list[Cloud] = []
        self.revision: object = None  # changes whenever what is in sight may have
        self._fills: dict[Fill, np.ndarray] = {}
        self._head: tuple[float, ...] = ()

    def update(self, commands: Commands, team: int, whole_smoke: bool) -> tuple[Poses, dict[PointLight, float]]:
        """Returns the poses and lamps to draw. With units among them, this waits for the GPU to say which are seen."""
        world, fog = self._world, self._world.fog_of_war
        poses, lamps = world.stage.poses(), world.lamps()
        self.hidden_clouds = []
        if fog is None:
            self.features, self.revision = {"FOGGED": False}, None
            return poses, lamps
        with commands.putting_off():  # only media and the lighting of surfaces read these
            self.bindings.inherit(fog.shown(commands, team, world.stage.origin[::2]))
            self._find_whole_smokes(commands, fog, whole_smoke)
        units = world.stage.setting("unit").nonzero()[0]
        others: dict[object, Any] = {lamp: lamp.position[::2] for lamp in lamps if lamp.fleeting}
        others |= {cloud: world.cloud_position(cloud)[::2] for cloud in world.clouds.units}
        if len(units) or others:
            places = world.stage.setting("position").take(units, 0)[:, ::2]
            seen = fog.sighted(commands, np.concatenate([places, np.reshape(list(others.values()), (-1, 2))]), team)
            unseen = set(itertools.compress(others, ~seen[len(units) :]))
            self.hidden_clouds = [cloud for cloud in world.clouds.units if cloud in unseen]
            lamps = {lamp: share for lamp, share in lamps.items() if lamp not in unseen}
            poses = self._presence.shown(units, seen[: len(units)], world.time, (id(fog), team))
        self.features = {"FOGGED": True, "SIGHT": _SHADER}
        self.revision = (id(fog), team, fog.planes.revision, fog.clock.now, fog.settings.revision, list(self._fills))
        return poses, lamps

    def _find_whole_smokes(self, commands: Commands, fog: FogOfWar, wanted: bool) -> None:
        world = self._world
        fills = [it.fill for it in world.smokes.grenades.values() if len(it.fill.nodes)] if wanted else []
        head = (
            len(fills),
            fog.settings.ground + fog.settings.top_height - world.stage.origin[1],
            fog.settings.top_reach,
        )
        if head != self._head:
            words = np.zeros((1 + len(fills), 4), np.float32)
            words[0, :3] = head
            words.view(np.uint32)[0, 0] = len(fills)
            self._boxes.write(words)
            self._head = head
        if fills != list(self._fills):
            outlines = {fill: self._fills[fill] if fill in self._fills else _outline(fill) for fill in fills}
            self._outlines.write(np.array(list(outlines.values()), np.float32))
            self._fills = outlines
        commands.run("fog of war", kernel(_SMOKES), self._finding, 64 * len(fills))


def _outline(fill: Fill) -> np.ndarray:
    """The low and high (x, z) of a smoke, and then points on its ground and the ground just round it."""
    nodes = fill.nodes[fill.distances <= max(fill.fronts[-1] + SPACING, fill.distances.min())]
    points = nodes[np.linspace(0, len(nodes) - 1, _SMOKE_POINTS).astype(int), ::2] * SPACING
    return np.concatenate([fill.box[:, ::2], points])
