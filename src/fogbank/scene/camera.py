"""The camera, and the one place where pixels, rays and depths are converted."""

import math
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.scene.transforms import affine, look_along
from fogbank.settings import Settings, Vector, place, setting

_FARTHEST = 1e7


class Camera(Settings):
    """A perspective or orthographic view. Depth is measured along the view axis."""

    positional: ClassVar = ("position", "target", "fov")
    bears_on_media: ClassVar = False

    position: Vector = place(..., "Where the eye is.")
    target: Vector = place(..., "The point in the middle of the picture.")
    fov: float = setting(60.0, "Vertical field of view.", 0.01, 179, "degrees")
    up: Vector = setting((0, 1, 0), "Towards the top of the picture. Looking straight down puts -z there.", -1e6, 1e6)
    near: float = setting(0.05, "Surfaces closer than this are not drawn.", -_FARTHEST, _FARTHEST, "m")
    far: float = setting(10_000.0, "Nothing past this is drawn.", 1e-3, _FARTHEST, "m")
    exposure: float = setting(1.0, "Multiplies light before tone mapping.", 1e-6, 1e6)
    height: float | None = setting(
        None, "Makes the view orthographic, and this tall.", 1e-4, 1e6, "m", form="None or a number"
    )
    aspect: float | None = setting(
        None, "Width over height of the view. None follows the picture.", 1e-3, 1e3, form="None or a number"
    )
    shift: tuple[float, float] = setting(
        (0, 0), "Slides the view right and up, in half pictures, without turning it.", -1e4, 1e4, form="two numbers"
    )

    def _check(self) -> None:
        if math.dist(self.position, self.target) < 1e-9:
            raise self._refuse("target", "must differ from position")
        if not any(self.up):
            raise self._refuse("up", "must not be zero")
        if self.near >= self.far or (self.height is None and self.near <= 0):
            raise self._refuse("near", f"must be less than far ({self.far:g}), and over 0 in a perspective view")

    @classmethod
    def orthographic(cls, position: ArrayLike, target: ArrayLike, height: float = 10.0, **settings: Any) -> Self:
        return cls(position, target, height=height, **settings)

    @classmethod
    def from_matrices(
        cls, view: ArrayLike, projection: ArrayLike, clip_depth: Literal["-1..1", "0..1"] = "-1..1", **settings: Any
    ) -> Self:
        """The camera of an engine's 4x4 matrices, which act on column vectors and look down -z, as in OpenGL.

        `clip_depth` is the range that the projection maps depth to. Reversed and infinite ones work.
        """
        view, projection = (
            checks.within(name, checks.real_array(name, matrix, (4, 4), "a 4x4 matrix"), -1e12, 1e12).astype(float)
            for name, matrix in (("view", view), ("projection", projection))
        )
        checks.choice("clip_depth", clip_depth, ("-1..1", "0..1"))
        turn = view[:3, :3]
        rigid = np.allclose(turn @ turn.T, np.eye(3), atol=1e-3) and np.linalg.det(turn) > 0
        if not (rigid and np.allclose(view[3], (0, 0, 0, 1))):
            raise ValueError("view must be a rotation, with the translation in its last column; is it transposed?")
        flat = np.allclose(projection[3], (0, 0, 0, 1))
        if not ((flat or np.allclose(projection[3], (0, 0, -1, 0))) and min(projection[0, 0], projection[1, 1]) > 0):
            raise ValueError("projection must be perspective or orthographic, looking down -z; is it transposed?")
        clips, (a, b) = np.array([-1.0 if clip_depth == "-1..1" else 0.0, 1.0]), projection[2, 2:]
        with np.errstate(divide="ignore", invalid="ignore"):
            near, far = np.sort((b - clips) / a if flat else np.abs(b / (clips + a)))
        position = np.linalg.solve(turn, -view[:3, 3])
        tall = 1 / projection[1, 1]
        lens: dict[str, Any] = {"fov": math.degrees(2 * math.atan(tall)), "shift": projection[:2, 2]}
        if flat:
            lens = {"height": 2 * tall, "shift": -projection[:2, 3]}
        lens |= {"near": near, "far": min(far, _FARTHEST), "aspect": projection[1, 1] / projection[0, 0]}
        return cls(position, position - turn[2], up=turn[1], **(lens | settings))

    def axes(self) -> np.ndarray:
        """Rows of right, up and forward."""
        return look_along(np.subtract(self.target, self.position), self.up)

    def _half_view(self, size: tuple[int, int]) -> np.ndarray:
        tall = math.tan(math.radians(self.fov) / 2) if self.height is None else self.height / 2
        return np.array([tall * (self.aspect or size[0] / size[1]), tall])

    def ray_matrices(self, size: tuple[int, int]) -> np.ndarray:
        """Two matrices. `(x, y, 1) @` each gives a ray's start, less `position`, and its run in a metre of depth."""
        right, up, forward = self.axes()
        wide, tall = self._half_view(size)
        corner = right * wide * (self.shift[0] - 1) + up * tall * (self.shift[1] + 1)
        matrices = np.zeros((2, 3, 3))
        matrices[int(self.height is None)] = right * 2 * wide / size[0], up * -2 * tall / size[1], corner
        matrices[1, 2] += forward
        return matrices

    def clip_from_world(self, size: tuple[int, int], origin: ArrayLike = (0, 0, 0)) -> np.ndarray:
        """For positions less `origin`. Clip depth runs from 1 at `near` to 0 at `far`, which suits floats best."""
        axes, span = self.axes(), self.far - self.near
        clip_from_view = np.diag([*(1 / self._half_view(size)), 0, 0])
        if self.height is None:
            clip_from_view[2:, 2:] = [[-self.near / span, self.near * self.far / span], [1, 0]]
        else:
            clip_from_view[2:, 2:] = [[-1 / span, self.far / span], [0, 1]]
        clip_from_view[:2] -= np.outer(self.shift, clip_from_view[3])
        return clip_from_view @ affine(axes, axes @ np.subtract(origin, self.position))

    def ray(self, pixels: ArrayLike, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        """The origin and unit direction through a pixel (x, y), or through (N, 2) of them, in a picture of `size`.

        (0, 0) is the top left corner of the picture, so that pixel's centre is (0.5, 0.5).
        """
        where = checks.one_or_many("pixels", pixels, 2)
        start, run = (where @ matrix[:2] + matrix[2] for matrix in self.ray_matrices(checks.picture_size(size)))
        return start + self.position, checks.unit_vectors("pixels", run)

    def project(self, points: ArrayLike, size: tuple[int, int]) -> np.ndarray:
        """Pixel x, pixel y and depth of a point, or of (N, 3) points. Behind a perspective eye, x and y are NaN."""
        where = checks.one_or_many("points", points, 3)
        seen = (where - self.position) @ self.axes().T
        depth = seen[..., 2:]
        across = seen[..., :2] / self._half_view(checks.picture_size(size))
        if self.height is None:
            across /= np.where(depth > 0, depth, np.nan)
        return np.concatenate([((across - self.shift) * (0.5, -0.5) + 0.5) * size, depth], axis=-1)
