"""A medium in a box: any grid of extinction, or a shape filled with moving noise."""

import os
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator

from fogbank import checks
from fogbank.formats.errors import FileError
from fogbank.formats.limits import Allowance
from fogbank.scene.shapes import SHAPE_FORM, AnyShape, Shape
from fogbank.settings import Color, SettingError, Settings, Vector, place, setting

MAX_SIDE = 2048
MAX_VOXELS = 2**27


def _read_grid(value: Any) -> np.ndarray | None:
    if value is None:
        return None
    try:
        grid = checks.real_array("it", value, (None, None, None), "an array indexed [x, y, z]")
        if not (0 < grid.size <= MAX_VOXELS and max(grid.shape) <= MAX_SIDE):
            raise ValueError(f"it must have 1 to {MAX_SIDE} voxels a side and {MAX_VOXELS:,} in all, not {grid.shape}")
        checks.within("it", grid, 0, 1e6)
    except ValueError as error:
        raise SettingError("Volume", "grid", str(error)) from None
    # A read-only copy, since an edit in place would never reach the GPU.
    grid = np.array(grid, np.float32)
    grid.flags.writeable = False
    return grid


class Volume(Settings):
    """`Volume(grid, bounds=(low, high))` or `Volume(shape)`. Walls, bullets and blasts do not change it."""

    grid: Annotated[np.ndarray | None, BeforeValidator(_read_grid)] = setting(
        None, "Extinction per metre, with samples at voxel centres.", form="an array indexed [x, y, z]", group="extent"
    )
    bounds: tuple[Vector, Vector] | None = setting(
        None, "The low and high corner of the grid, in metres.", form="two corners of three numbers", group="extent"
    )
    shape: AnyShape | None = setting(
        None, "What to fill with noise, in place of a grid.", form=SHAPE_FORM, group="extent"
    )
    position: Vector = place((0, 0, 0), "Added to the bounds or the shape.")

    density: float = setting(1.0, "Multiplies extinction.", 0, 1e4, group="density")
    extinction: float = setting(6.0, "A shape's extinction at its core.", 0, 1e4, "per m", group="density")
    threshold: float = setting(0.0, "Empties a shape where its noise is low; 1 leaves nothing.", 0, 1, group="density")

    softness: float = setting(0.35, "The width of a shape's edge.", 0.02, 2, "shape radii", group="shape")
    noise_scale: float = setting(0.7, "The size of a shape's largest billows.", 0.05, 4, "shape radii", group="shape")
    noise_strength: float = setting(0.8, "How far noise moves a shape's edge.", 0, 2, "shape radii", group="shape")
    octaves: int = setting(2, "Layers of noise in a shape, each three times finer.", 0, 4, group="shape")
    flow: Vector = setting((0, 0.3, 0), "How a shape's noise moves, besides the wind.", -100, 100, "m/s", group="shape")

    albedo: Color = setting((0.8, 0.8, 0.8), "The share of the light it stops that it scatters.", 0, 1, group="light")
    anisotropy: float = setting(0.0, "Scatters light onward, or back when negative.", -0.99, 0.99, group="light")
    multiple_scattering: float = setting(
        0.7, "Artistic: soft light deep inside. 0 is physical single scattering.", 0, 2, group="light"
    )

    def __init__(
        self, source: ArrayLike | Shape | None = None, bounds: ArrayLike | None = None, **settings: Any
    ) -> None:
        if source is not None:
            settings["shape" if isinstance(source, Shape) else "grid"] = source
        super().__init__(bounds=bounds, **settings)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, slices: tuple[int, int] | None = None, **settings: Any) -> Self:
        """Read a bake's .json, or a .npy, .dds, .png or .exr grid. `settings` replace those that the bake gives.

        A grid that is no bake's needs `bounds` and, if it is a picture, `slices`: their (columns, rows).
        """
        from fogbank.formats.volumes import read_volume

        if slices is not None:
            columns, rows = checks.real_array("slices", slices, (2,), "(columns, rows)").tolist()
            slices = (
                checks.whole_number("slices", columns, 1, MAX_SIDE),
                checks.whole_number("slices", rows, 1, MAX_SIDE),
            )
        grid, baked = read_volume(checks.path("path", path), Allowance(MAX_VOXELS, "voxels"), slices)
        try:
            return cls(grid, **(baked | settings))
        except SettingError as error:
            if error.key in settings:
                raise
            raise FileError(path, str(error)) from None

    def _check(self) -> None:
        if (self.grid is None) == (self.shape is None):
            raise self._refuse("grid", "a Volume takes either a grid or a shape")
        if (self.grid is None) != (self.bounds is None):
            raise self._refuse("bounds", "a grid needs bounds=(low, high), and a shape takes none")
        self._check_bounds(self.bounds)
