"""What fog of war leaves of a world for one team to be shown."""

import dataclasses
import weakref
from typing import Any

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.gpu import Bindings, Buffer, Commands
from fogbank.media.features import Features
from fogbank.scene.lights import PointLight
from fogbank.scene.mesh import Mesh
from fogbank.scene.stage import Pose
from fogbank.smoke.fill import SPACING
from fogbank.vision.fog import FogOfWar
from fogbank.world.world import World

_SHADER = "render/drape.wgsl"
_SMOKE_POINTS = 128  # of each smoke, that are asked about


class Drape:
    def __init__(self, world: World) -> None:
        self._world = world
        self._boxes = Buffer("whole smokes")
        self.bindings = Bindings(whole_smokes=self._boxes)
        self.features: Features = {"FOGGED": False}
        self.hidden_clouds: list[Cloud] = []
        self.revision: object = None  # changes whenever what is in sight may have
        self._ghosts: weakref.WeakKeyDictionary[Pose, Pose] = weakref.WeakKeyDictionary()

    def update(
        self, commands: Commands, team: int, whole_smoke: bool
    ) -> tuple[tuple[Pose, ...], dict[PointLight, float]]:
        """Returns the poses and lamps to draw. With units among them, this waits for the GPU to say which are seen."""
        world, fog = self._world, self._world.fog_of_war
        poses, lamps = world.stage.poses(), world.lamps()
        self.hidden_clouds = []
        if fog is None:
            self.features, self.revision = {"FOGGED": False}, None
            return poses, lamps
        self.bindings.inherit(fog.shown(commands, team, world.stage.origin[::2]))
        self.features = {"FOGGED": True, "SIGHT": _SHADER}
        commands.submit()  # asking the fog is a submission of its own
        boxes = self._seen_smokes(fog, team) if whole_smoke and world.smokes.grenades else np.zeros((0, 4), np.float32)
        top_y = fog.settings.ground + fog.settings.top_height - world.stage.origin[1]
        head = np.array([(0, top_y, fog.settings.top_reach, 0)], np.float32).view(np.uint32)
        head[0, 0] = len(boxes)
        self._boxes.write(np.concatenate([head, boxes.view(np.uint32)]))
        self.revision = (id(fog), team, fog.planes.revision, fog.clock.now, fog.settings.revision, boxes.tobytes())

        units: list[Mesh | PointLight] = [mesh for mesh in world.stage.meshes if mesh.unit]
        units += [lamp for lamp in lamps if lamp.fleeting]
        places: dict[object, Any] = {unit: unit.position[::2] for unit in units}
        places |= {cloud: world.cloud_position(cloud)[::2] for cloud in world.clouds.units}
        if not places:
            return poses, lamps
        seen = fog.can_see(np.array(list(places.values())), team)
        unseen = {unit for unit, shown in zip(places, seen.tolist(), strict=True) if not shown}
        self.hidden_clouds = [cloud for cloud in world.clouds.units if cloud in unseen]
        kept = list(poses[: len(poses) - len(world.stage.meshes)])
        for mesh, pose in zip(world.stage.meshes, poses[len(kept) :], strict=True):
            if mesh not in unseen:
                kept.append(pose)
            elif mesh.unseen_opacity > 0:
                faded = dataclasses.replace(pose, color=(*mesh.color, mesh.opacity * mesh.unseen_opacity))
                kept.append(self._ghosts.setdefault(pose, faded))
        return tuple(kept), {lamp: share for lamp, share in lamps.items() if lamp not in unseen}

    def _seen_smokes(self, fog: FogOfWar, team: int) -> np.ndarray:
        """The low and high (x, z) of each smoke whose ground, or the ground just round it, the team sees any of."""
        fills = [grenade.fill for grenade in self._world.smokes.grenades.values() if len(grenade.fill.nodes)]
        points = np.zeros((len(fills), _SMOKE_POINTS, 2))
        for row, fill in zip(points, fills, strict=True):
            nodes = fill.nodes[fill.distances <= max(fill.fronts[-1] + SPACING, fill.distances.min())]
            row[:] = nodes[np.linspace(0, len(nodes) - 1, _SMOKE_POINTS).astype(int), ::2] * SPACING
        seen = fog.can_see(points.reshape(-1, 2) + self._world.stage.origin[::2], team).reshape(-1, _SMOKE_POINTS)
        return np.array([fill.box[:, ::2] for fill in fills], np.float32).reshape(-1, 4)[seen.any(axis=1)]
