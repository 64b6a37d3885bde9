"""A scene's fog of war: the meshes that see and the doors that block them, followed as the timeline plays."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from fogbank.scene.mesh import Mesh
from fogbank.scene.transforms import rotation_matrix
from fogbank.settings import Settings, setting
from fogbank.vision.fog import FogOfWar
from fogbank.vision.map import MAX_TEAMS
from fogbank.vision.questions import EYE_HEIGHT
from fogbank.world.tracks import exact
from fogbank.world.world import World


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
    end: float  # nothing in a scene moves after this time
    _updates: int = 0

    def start(self, world: World) -> None:
        world.fog_of_war, self._updates = FogOfWar.from_bytes(self.blank), 0

    def play(self, world: World, until: float, advance: Callable[[World, float], None]) -> None:
        """Make each update that is due by `until`, once `advance` has brought the world to its time."""
        fog = world.fog_of_war
        if fog is None or not fog.settings.rate:
            return
        while exact(time := self._updates / fog.settings.rate) <= exact(min(until, self.end)):
            advance(world, time)
            self._look(world, fog, time)
            self._updates += 1
        fog.clock.now = until

    def _look(self, world: World, fog: FogOfWar, time: float) -> None:
        present = set(world.stage.meshes)
        for door, wall in self.doors.items():
            (fog.close_walls if door in present else fog.open_walls)(wall)
            ends = _leaf(door)
            if not np.array_equal(fog.grid.ticks("doors", ends, 4)[0], fog.occluders[0].walls.ends[wall]):
                fog.move_walls([wall], ends)
        eyes = {mesh: eye for mesh, eye in self.eyes.items() if mesh in present}
        values = {key: np.array([getattr(eye, key) for eye in eyes.values()]) for key in Eye.model_fields if eyes}
        positions = np.reshape([mesh.position[::2] for mesh in eyes], (-1, 2))
        fog.update(positions, facing=_facings(eyes) or 0, time=time, **values)


def _facings(meshes: Iterable[Mesh]) -> list[float]:
    ahead = rotation_matrix(np.reshape([mesh.rotation for mesh in meshes], (-1, 3)))[:, :, 2]
    return [math.degrees(math.atan2(z, x)) for x, _, z in ahead.tolist()]


def _leaf(door: Mesh) -> np.ndarray:
    """A (1, 4) wall through the middle of a mesh's box, along the longer of its own x and z."""
    box = door.geometry.bounds * door.scale
    sides = box[1] - box[0]
    along = 0 if sides[0] >= sides[2] else 2
    ends = np.where(np.arange(3) == along, box, box.mean(axis=0))
    return (ends @ rotation_matrix(door.rotation).T + door.position)[:, ::2].reshape(1, 4)
