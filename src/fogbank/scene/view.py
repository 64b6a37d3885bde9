"""A camera as view.wgsl takes it."""

from typing import NamedTuple

import numpy as np

from fogbank.gpu import Record, struct
from fogbank.scene.camera import Camera


class Aim(NamedTuple):
    eye: np.ndarray  # this and the matrix are for the GPU's coordinates
    clip_from_world: np.ndarray
    pixel_size: np.ndarray  # the height of a pixel at no depth, and what each metre of depth adds


class View(Record):
    def __init__(self) -> None:
        super().__init__("view", struct("scene/view.wgsl", "View"))

    def aim(self, camera: Camera, size: tuple[int, int], origin: np.ndarray) -> Aim:
        """Upload a picture's view, for positions less `origin`."""
        eye, clip_from_world = camera.position - origin, camera.clip_from_world(size, origin)
        matrices = camera.ray_matrices(size)
        matrices[0, 2] += eye
        self.values["start_from_pixel"][:, :3], self.values["run_from_pixel"][:, :3] = matrices
        depth_range = 0 if camera.height is None else camera.near, camera.far
        self.set(clip_from_world=clip_from_world.T, size=size, depth_range=depth_range, exposure=camera.exposure)
        return Aim(eye, clip_from_world, np.linalg.norm(matrices[:, 1], axis=1))
