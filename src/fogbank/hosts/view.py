"""A host's camera and depth buffer, in fogbank's terms."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fogbank.hosts.axes import Axes
from fogbank.scene.camera import Camera

HEADROOM = 50.0  # metres above the ground from which a 2D game's world is seen


@dataclass(frozen=True)
class HostView:
    camera: Camera
    upside_down: bool  # the camera's picture is the host's with the rows in reverse
    cleared: float  # what the depth buffer holds at the far plane
    fraction: np.ndarray  # a depth that is u from `cleared` lies (a + b u) / (c + d u) metres along the view axis

    @classmethod
    def of(
        cls, view: np.ndarray, projection: np.ndarray, axes: Axes, stored: tuple[float, float], exposure: float
    ) -> Self:
        """`stored` is what the depth buffer holds where clip depth is 0, and where it is 1."""
        flat = np.abs(projection[3] - (0, 0, 0, 1)).max() < 1e-5
        if not flat and np.abs(np.abs(projection[3]) - (0, 0, 1, 0)).max() > 1e-5:
            raise ValueError("projection must be perspective or orthographic; is it transposed?")
        slants = [*projection[(0, 1, 2, 2), (1, 0, 0, 1)], *projection[:2, 2 if flat else 3]]
        if np.abs(slants).max() > 1e-4 * np.abs(projection[(0, 1), (0, 1)]).min():
            raise ValueError("projection must not be turned, sheared or oblique")
        view = view @ axes.host_from_world
        if not (np.linalg.det(view) and np.linalg.det(projection)):
            raise ValueError("view and projection must each have an inverse")

        # Scale and mirroring move from the view to the projection, which leaves a rotation that looks down -z.
        scale = np.append(np.linalg.norm(view[:3, :3], axis=1), 1)
        scale[[0, 2]] *= np.sign(projection[0, 0]), 1 if flat else -projection[3, 2]
        scale[1] *= np.sign(np.linalg.det(view) * scale.prod())
        view, projection = view / scale[:, None], projection * scale / (1 if flat else abs(scale[2]))
        if upside_down := bool(projection[1, 1] < 0):
            projection[1] *= -1
        projection[2] = (stored[1] - stored[0]) * projection[2] + stored[0] * projection[3]
        camera = Camera.from_matrices(view, projection, "0..1", exposure=exposure)

        (a, b), (c, d) = projection[2:, 2:]
        cleared = float(b * c > a * d)
        return cls(camera, upside_down, cleared, np.array([d * cleared - b, d, c * cleared - a, c]))

    def over(self, ground: float) -> Camera:
        """A 2D game's near and far planes mean nothing, so its camera moves to where it sees all above y = `ground`."""
        camera, forward = self.camera, self.camera.axes()[2]
        if camera.height is None or forward[1] > -0.01:
            return camera
        reach = (HEADROOM + camera.height * (1 + abs(camera.shift[1])) * abs(camera.axes()[1, 1])) / -forward[1]
        position = camera.position + forward * ((ground - camera.position[1]) / forward[1] - reach)
        return camera.replace(position=position, target=position + forward, near=0, far=2 * reach)
