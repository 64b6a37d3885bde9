"""A host's camera and depth buffer, in fogbank's terms."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np

from fogbank.hosts.axes import Axes
from fogbank.scene.camera import Camera
from fogbank.settings import SettingError

HEADROOM = 50.0  # metres above the ground from which a 2D game's world is seen
_UNTURNED = np.eye(3)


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
        view = view @ axes.host_from_world
        linear = view[:3, :3]
        if not (volume := np.linalg.det(linear)):
            raise ValueError("view must have an inverse")
        sizes = np.sqrt((linear * linear).sum(axis=1))
        steady = tuple(float(f"{size:.6g}") for size in sizes.tolist())  # less the rounding of a 32-bit rotation
        lens, signs = _lens(projection.tobytes(), steady, bool(volume < 0), stored)
        turn = linear / (sizes * signs)[:, None]
        if np.abs(turn @ turn.T - _UNTURNED).max() > 1e-3:
            raise ValueError("view must not be sheared")
        position = np.linalg.solve(linear, -view[:3, 3])
        pose = {"position": position.tolist(), "target": (position - turn[2]).tolist(), "up": turn[1].tolist()}
        with _blaming("view"):
            return cls(lens.camera.replace(**pose, exposure=exposure), lens.upside_down, lens.cleared, lens.fraction)

    def over(self, ground: float) -> Camera:
        """A 2D game's near and far planes mean nothing, so its camera moves to where it sees all above y = `ground`."""
        camera, forward = self.camera, self.camera.axes()[2]
        if camera.height is None or forward[1] > -0.01:
            return camera
        reach = (HEADROOM + camera.height * (1 + abs(camera.shift[1])) * abs(camera.axes()[1, 1])) / -forward[1]
        position = camera.position + forward * ((ground - camera.position[1]) / forward[1] - reach)
        return camera.replace(position=position, target=position + forward, near=0, far=2 * reach)


@functools.lru_cache(16)
def _lens(
    given: bytes, sizes: tuple[float, ...], mirrored: bool, stored: tuple[float, float]
) -> tuple[HostView, np.ndarray]:
    """The view from the origin, and the signs that leave the host's view a rotation that looks down -z.

    Those signs, and the `sizes` of the rows of the host's view, move into the projection.
    """
    projection = np.frombuffer(given).reshape(4, 4)
    flat = np.abs(projection[3] - (0, 0, 0, 1)).max() < 1e-5
    if not flat and np.abs(np.abs(projection[3]) - (0, 0, 1, 0)).max() > 1e-5:
        raise ValueError("projection must be perspective or orthographic; is it transposed?")
    slants = [*projection[(0, 1, 2, 2), (1, 0, 0, 1)], *projection[:2, 2 if flat else 3]]
    if np.abs(slants).max() > 1e-4 * np.abs(projection[(0, 1), (0, 1)]).min():
        raise ValueError("projection must not be turned, sheared or oblique")
    if not np.linalg.det(projection):
        raise ValueError("projection must have an inverse")

    signs = np.sign([projection[0, 0], 1, 1 if flat else -projection[3, 2]])
    signs[1] = signs.prod() * (-1 if mirrored else 1)
    projection = projection * np.append(signs * sizes, 1) / (1 if flat else sizes[2])
    if upside_down := bool(projection[1, 1] < 0):
        projection[1] *= -1
    projection[2] = (stored[1] - stored[0]) * projection[2] + stored[0] * projection[3]
    with _blaming("projection"):
        camera = Camera.from_matrices(np.eye(4), projection, "0..1")
    (a, b), (c, d) = projection[2:, 2:]
    cleared = float(b * c > a * d)
    return HostView(camera, upside_down, cleared, np.array([d * cleared - b, d, c * cleared - a, c])), signs


@contextmanager
def _blaming(matrix: str) -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        raise ValueError(f"{matrix} gives a camera whose {error.key} {error.problem}") from None
