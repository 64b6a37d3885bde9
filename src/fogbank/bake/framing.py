"""Finds what a bake must cover."""

import numpy as np

from fogbank.bake.readout import read_picture
from fogbank.bake.stand import Stand
from fogbank.gpu import Commands
from fogbank.scene.camera import Camera
from fogbank.scene.transforms import bounds_of, corners

_SIDE = 96  # pixels across a survey
_FAINTEST = 0.5 / 255  # opacity


def camera_on(box: np.ndarray, axes: np.ndarray) -> Camera:
    """The orthographic view of exactly a (2, 3) box along `axes`."""
    middle, (width, height, depth) = box.mean(axis=0) @ axes, box[1] - box[0]
    near = 0.15 * max(width, height, depth)  # clouds turn misty close to the eye, and fade far from it
    eye = middle - (near + depth / 2) * axes[2]
    return Camera.orthographic(eye, middle, height, up=axes[1], aspect=width / height, near=near, far=near + depth)


def visible_boxes(stand: Stand, axes: np.ndarray) -> list[np.ndarray]:
    """The (2, 3) box along right, up and forward `axes` that holds all that shows now, if anything does.

    Its depth is not tight.
    """
    with Commands() as commands:
        stand.world.prepare(commands)
    if not len(boxes := stand.boxes()):
        return []
    box = bounds_of(corners(boxes).reshape(-1, 3) @ axes.T)
    stand.aim(camera_on(box, axes), (_SIDE, _SIDE))
    commands = Commands()
    stand.take_survey(commands)
    rows, columns = np.nonzero(read_picture(commands, stand.survey)[::-1, :, 3] > _FAINTEST)
    if not len(rows):
        return []
    # Something may reach almost to the next ray, which met nothing.
    shares = (np.array([[columns.min(), rows.min()], [columns.max(), rows.max()]]) + np.array([[-1], [2]])) / _SIDE
    return [box[0] + np.c_[shares.clip(0, 1), (0, 1)] * (box[1] - box[0])]


def around(boxes: list[np.ndarray]) -> np.ndarray:
    if not boxes:
        raise ValueError("there is nothing to bake: no smoke, volume or cloud shows at that time")
    return bounds_of(np.concatenate(boxes))
