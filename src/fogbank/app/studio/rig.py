"""The studio's own camera, which follows the scene's until it is moved."""

import math

import numpy as np

from fogbank.checks import MAX_COORDINATE
from fogbank.scene.camera import Camera
from fogbank.world.scene import Scene

_TURN = 0.005  # radians for each point that the pointer moves
_STEEPEST = math.radians(89.5)
_NEAREST, _FARTHEST = 0.2, 2e5  # metres from the pivot


class Rig:
    """Orbits round a pivot, or flies and takes the pivot along. The lens is always the scene's."""

    def __init__(self) -> None:
        self.free = False
        self._eye, self._pivot = np.array([0.0, 0, 1]), np.zeros(3)
        self._zoom = 1.0  # of an orthographic view

    def camera(self, scene: Scene) -> Camera:
        own = scene.camera
        if not self.free:
            return own.replace(aspect=None) if own.aspect else own
        far = min(max(own.far, 4 * self.distance), 1e7)
        height = own.height and min(max(own.height * self._zoom, 1e-4), 1e6)
        return own.replace(position=self._eye, target=self._pivot, up=(0, 1, 0), aspect=None, far=far, height=height)

    @property
    def distance(self) -> float:
        return math.dist(self._eye, self._pivot)

    def release(self, scene: Scene) -> None:
        """Leave the scene's camera where it is now. A target that only gives a direction moves out to what is seen."""
        if self.free:
            return
        camera = scene.camera
        self.free, self._eye, self._pivot, self._zoom = True, np.array(camera.position), np.array(camera.target), 1.0
        if self.distance < 1.01:
            forward = camera.axes()[2]
            seen = scene.world.raycast([self._eye], [forward])[0]
            self._pivot = self._eye + forward * (max(seen, 1) if np.isfinite(seen) else 10)

    def _back(self, across: float, down: float) -> np.ndarray:
        """From the pivot to the eye, once turned."""
        x, y, z = self._eye - self._pivot
        bearing = math.atan2(x, z) - across * _TURN
        rise = min(max(math.atan2(y, math.hypot(x, z)) + down * _TURN, -_STEEPEST), _STEEPEST)
        flat = math.cos(rise)
        return self.distance * np.array([math.sin(bearing) * flat, math.sin(rise), math.cos(bearing) * flat])

    def orbit(self, across: float, down: float) -> None:
        self._place(self._pivot, self._back(across, down))

    def look(self, across: float, down: float) -> None:
        back = self._back(across / 1.5, down / 1.5)
        self._place(self._eye - back, back)

    def move(self, offset: np.ndarray) -> None:
        self._place(self._pivot + offset, self._eye - self._pivot)

    def dolly(self, notches: float) -> None:
        wanted = min(max(self.distance * 0.85**notches, _NEAREST), _FARTHEST)
        self._zoom *= wanted / self.distance
        self._place(self._pivot, (self._eye - self._pivot) * wanted / self.distance)

    def frame(self, point: np.ndarray, distance: float) -> None:
        self._place(point, (self._eye - self._pivot) * max(distance, _NEAREST) / self.distance)

    def _place(self, pivot: np.ndarray, back: np.ndarray) -> None:
        if np.abs([pivot, pivot + back]).max() < MAX_COORDINATE:
            self._pivot, self._eye = pivot, pivot + back
