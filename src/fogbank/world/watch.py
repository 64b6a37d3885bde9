"""A scene's fog of war: the meshes that see and the doors that block them, followed as the timeline plays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fogbank.scene.mesh import Mesh
from fogbank.scene.poses import gather
from fogbank.scene.transforms import rotation_matrix
from fogbank.settings import Settings, setting
from fogbank.vision.fog import FogOfWar
from fogbank.vision.map import MAX_TEAMS
from fogbank.vision.questions import EYE_HEIGHT
from fogbank.vision.settings import FogSettings
from fogbank.world.checkpoints import Checkpoints
from fogbank.world.tracks import exact
from fogbank.world.world import World

_WORTH_SKIPPING = 3  # updates of sight, which cost as much as loading a fog


class Eye(Settings):
    """How a mesh sees, in a scene's `[fog_of_war.eyes]`. It looks along its own +z."""

    team: int = setting(0, "Whose sight it is.", 0, MAX_TEAMS - 1)
    radius: float = setting(12.0, "How far it sees.", 0, 1e6, "m")
    fov: float = setting(360.0, "The width of its sector.", 0, 360, "degrees")
    eye_height: float = setting(EYE_HEIGHT, "Above the ground, for smoke and height maps.", 0, 1e4, "m")


class Viewer(Settings):
    """Who is shown a scene. These are keys of `[fog_of_war]`, and arguments of `Renderer`."""

    team: int = setting(0, "Whose sight is shown.", 0, MAX_TEAMS - 1)
    whole_smoke: bool = setting(
        False, "Draws all of a smoke that the team sees any of, and not only the part in sight."
    )


@dataclass
class Watch:
    """Sight is updated at whole periods of the fog's `rate`, so what is explored follows from the scene alone."""

    blank: bytes  # the fog before anything is seen
    eyes: dict[Mesh, Eye]
    doors: dict[Mesh, int]  # and the wall of each
    viewer: Viewer
    settings: FogSettings  # those of the latest fog, which the next one takes over
    end: float  # nothing in a scene moves after this time
    checkpoints: Checkpoints | None = None
    _updates: int = 0

    def rewind(self) -> None:
        self._updates = 0

    def play(self, world: World, until: float, advance: Callable[[World, float], None]) -> None:
        """Make each update that is due by `until`, once `advance` has brought the world to its time."""
        kept = self.checkpoints.latest(exact(until)) if self.checkpoints else None
        if kept and kept.updates > self._updates + _WORTH_SKIPPING * bool(self._updates):
            self._load(world, kept.fog)
            self._updates = kept.updates
        elif not self._updates:
            self._load(world, self.blank)
        fog = world.fog_of_war
        if fog is None or not fog.settings.rate:
            return
        while exact(time := self._updates / fog.settings.rate) <= exact(min(until, self.end)):
            advance(world, time)
            self._look(world, fog, time)
            self._updates += 1
            if self.checkpoints:
                self.checkpoints.offer(exact(time), self._updates, fog)
        fog.clock.now = until

    def _load(self, world: World, saved: bytes) -> None:
        world.fog_of_war = fog = FogOfWar.from_bytes(saved)
        for key, value in vars(self.settings).items():
            setattr(fog.settings, key, value)
        self.settings = fog.settings

    def _look(self, world: World, fog: FogOfWar, time: float) -> None:
        present = set(world.stage.meshes)
        for door, wall in self.doors.items():
            (fog.close_walls if door in present else fog.open_walls)(wall)
            ends = _leaf(door)
            if not np.array_equal(fog.grid.ticks("doors", ends, 4)[0], fog.occluders[0].walls.ends[wall]):
                fog.move_walls([wall], ends)
        meshes = [mesh for mesh in self.eyes if mesh in present]
        sights = [vars(self.eyes[mesh]).values() for mesh in meshes]
        eyes = dict(zip(Eye.model_fields, map(np.array, zip(*sights, strict=True)), strict=False))
        position, rotation = (gather(meshes, name)[name] for name in ("position", "rotation"))
        x, _, z = rotation_matrix(rotation)[:, :, 2].T
        fog.update(position[:, ::2], facing=np.degrees(np.arctan2(z, x)), time=time, **eyes)


def _leaf(door: Mesh) -> np.ndarray:
    """A (1, 4) wall through the middle of a mesh's box, along the longer of its own x and z."""
    box = door.geometry.bounds * door.scale
    sides = box[1] - box[0]
    along = 0 if sides[0] >= sides[2] else 2
    ends = np.where(np.arange(3) == along, box, box.mean(axis=0))
    return (ends @ rotation_matrix(door.rotation).T + door.position)[:, ::2].reshape(1, 4)
