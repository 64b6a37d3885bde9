"""Places the camera of a scene that does not place it."""

import math
from collections.abc import Iterable

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.rows import Stance
from fogbank.clouds.skyful import Skyful
from fogbank.media.volume import Volume
from fogbank.scene.camera import Camera
from fogbank.scene.level import Level
from fogbank.scene.lights import PointLight
from fogbank.scene.mesh import Mesh
from fogbank.scene.stage import poses_of
from fogbank.scene.transforms import bounds_of, corners, look_along
from fogbank.settings import Settings
from fogbank.smoke.smoke import Smoke
from fogbank.world.world import World

_MARGIN = 1.1
_BEARING = 20.0  # degrees from +z towards +x, where the default sun lights the front and one side
_OVER_A_LEVEL = 35.0  # degrees of elevation
_ELEVATIONS = (15.0, 30.0, 5.0, 0.0, 50.0)  # over effects, best first
_CLEARANCE = 0.4  # metres between the eye and a wall behind it


def framed(camera: Camera, effects: Iterable[Settings], level: Level | None, size: tuple[int, int]) -> Camera:
    """`camera`, moved to where it sees all the effects past the level's walls or, with no effects, all the level."""
    effects = list(effects)
    subjects = [effect for effect in effects if not isinstance(effect, Mesh | PointLight | Skyful)]
    if not (subjects or level) and (sky := next((it for it in effects if isinstance(it, Skyful)), None)):
        eye = np.subtract(sky.position, (0, 0.8 * sky.size, 0))  # on the ground under it
        return camera.replace(
            position=eye, target=eye + np.multiply((0, 0.4, -1), sky.size), far=max(camera.far, sky.width)
        )
    subjects = subjects or ([] if level else effects)
    boxes = [box_of(subject) for subject in subjects] or [level.bounds if level else np.outer((-1, 1), (1, 1, 1))]
    box = bounds_of(np.concatenate(boxes))
    target, points = box.mean(axis=0), corners(box)
    aspect = camera.aspect or size[0] / size[1]

    turns = sorted(range(-165, 181, 15), key=abs)
    views = [(_BEARING + turn, up) for up in _ELEVATIONS for turn in turns] if subjects else [(_BEARING, _OVER_A_LEVEL)]
    bearing, elevation = np.radians(views).T
    backs = np.stack([np.sin(bearing) * np.cos(elevation), np.sin(elevation), np.cos(bearing) * np.cos(elevation)], 1)
    distances = wanted = np.array([_distance(points - target, back, camera.fov, aspect) for back in backs])
    if level and subjects:
        # The middle of several effects may lie in a wall or over a roof, but an effect itself starts in the open.
        hearts = np.array([_heart(subject) for subject in subjects])
        target = hearts[np.linalg.norm(hearts - target, axis=1).argmin()]
        wanted = np.array([_distance(points - target, back, camera.fov, aspect) for back in backs])
        room = World(level).raycast(np.tile(target, (len(backs), 1)), backs)
        distances = np.minimum(wanted, np.maximum(room - _CLEARANCE, np.maximum(room / 2, 1e-3)))
    best = int((distances / wanted).argmax())
    far = min(max(camera.far, 4 * distances[best]), 1e7)
    return camera.replace(position=target + backs[best] * distances[best], target=target, far=far)


def _distance(points: np.ndarray, back: np.ndarray, fov: float, aspect: float) -> float:
    """How far along `back` an eye must stand to see points around the origin."""
    seen = points @ look_along(-back).T
    slopes = math.tan(math.radians(fov) / 2) * np.array([aspect, 1]) / _MARGIN
    return max(float((np.abs(seen[:, :2]) / slopes - seen[:, 2:]).max()), 0.1)


def _heart(effect: Settings) -> np.ndarray:
    return np.add(effect.position, (0, 1.2, 0)) if isinstance(effect, Smoke) else box_of(effect).mean(axis=0)


def box_of(effect: Settings) -> np.ndarray:
    """Roughly what an effect covers. A kind that is not named here counts as a metre around its position."""
    if isinstance(effect, Mesh):
        return poses_of([effect], np.zeros(3))[0].box
    box = np.outer((-1.0, 1.0), (1, 1, 1))
    if isinstance(effect, Cloud):
        stance = Stance.of(effect)
        box = stance.offset + box * (np.abs(stance.turn) @ stance.half * stance.radius)
    elif isinstance(effect, Smoke):  # half an ellipsoid on the ground
        radius = (1.5 * effect.volume / (math.pi * effect.height_ratio)) ** (1 / 3)
        box = radius * np.array([[-1, -0.3, -1], [1, effect.height_ratio, 1]])
    elif isinstance(effect, Volume) and effect.shape:
        box = effect.shape.program()[1]
        box = box + np.array([[-0.25], [0.25]]) * effect.noise_strength * (box[1] - box[0]).min()
    elif isinstance(effect, Volume):
        box = np.array(effect.bounds)
    return box + getattr(effect, "position", 0)
