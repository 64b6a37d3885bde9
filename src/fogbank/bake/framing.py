"""Finds what a bake must cover."""

from collections.abc import Iterable

import numpy as np

from fogbank.bake.readout import read_picture
from fogbank.bake.stand import Stand
from fogbank.bake.subject import Subject
from fogbank.gpu import Commands
from fogbank.scene.camera import Camera
from fogbank.scene.transforms import bounds_of, corners

_SIDE = 96  # pixels across a survey
_FAINTEST = 0.5 / 255  # opacity


def camera_on(box: np.ndarray, axes: np.ndarray) -> Camera:
    """The orthographic view of exactly a (2, 3) box along `axes`, with the eye in its middle."""
    middle, (width, height, depth) = box.mean(axis=0) @ axes, box[1] - box[0]
    return Camera.orthographic(
        middle, middle + axes[2], height, up=axes[1], aspect=width / height, near=-depth / 2, far=depth / 2
    )


def visible_box(subject: Subject, stand: Stand, times: Iterable[float], axes: np.ndarray) -> np.ndarray:
    """The (2, 3) box along right, up and forward `axes` that holds all that shows. Its depth is not tight."""
    found = []
    for time in times:
        subject.seek(time)
        with Commands() as commands:
            subject.world.prepare(commands)
        if len(boxes := stand.boxes()):
            box = bounds_of(corners(boxes).reshape(-1, 3) @ axes.T)
            found += _tightened(stand, box, axes)
    if not found:
        raise ValueError("there is nothing to bake: no smoke, volume or cloud shows at that time")
    return bounds_of(np.concatenate(found))


def _tightened(stand: Stand, box: np.ndarray, axes: np.ndarray) -> list[np.ndarray]:
    stand.aim(camera_on(box, axes), (_SIDE, _SIDE))
    commands = Commands()
    stand.take_survey(commands)
    rows, columns = np.nonzero(read_picture(commands, stand.survey)[::-1, :, 3] > _FAINTEST)
    if not len(rows):
        return []
    # Something may reach almost to the next ray, which met nothing.
    shares = (np.array([[columns.min(), rows.min()], [columns.max(), rows.max()]]) + np.array([[-1], [2]])) / _SIDE
    return [box[0] + np.c_[shares.clip(0, 1), (0, 1)] * (box[1] - box[0])]
