"""What a team is shown: the resources of vision/shown.wgsl, and the 2D overlay that is drawn from them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, gpu, kernel, sampler, struct
from fogbank.gpu.shaders import constant
from fogbank.vision.grid import MAX_SIDE, Grid
from fogbank.vision.layer import Layer
from fogbank.vision.planes import SHADER, Planes
from fogbank.vision.settings import FogSettings

MAX_PIXELS = 1 << 25
_SOFTEN = "vision/soften.wgsl"
_RUN = int(constant("vision/overlay.wgsl", "RUN"))


@dataclass(frozen=True)
class View:
    """Where a picture lies on the map, in metres from the map's corner."""

    size: tuple[int, int]
    centre: np.ndarray
    axes: np.ndarray  # from one pixel to the next, rightwards and then downwards

    @classmethod
    def of(cls, grid: Grid, size: ArrayLike | None, view: ArrayLike | None, rotation: float) -> "View":
        width, height = checks.picture_size((grid.columns, grid.rows) if size is None else size)
        if width * height > MAX_PIXELS:
            raise ValueError(f"size must make at most {MAX_PIXELS:,} pixels")
        corners = np.array([[0, 0], [grid.columns, grid.rows]]) * grid.cell
        if view is not None:
            given = checks.real_array("view", view, (4,), "(left, top, right, bottom)")
            corners = checks.within("view", given, -1e12, 1e12).reshape(2, 2) - grid.origin
        steps = (corners[1] - corners[0]) / (width, height)
        if not steps.all():
            raise ValueError("view must have a width and a height")
        angle = math.radians(checks.number("rotation", rotation, -1e9, 1e9))
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        return cls((width, height), corners.mean(axis=0), steps[:, None] * turn)

    def pixels(self, metres: np.ndarray) -> np.ndarray:
        return (metres - self.centre) @ np.linalg.inv(self.axes) + np.array(self.size) / 2


class Shown:
    """One team's view of some layers."""

    def __init__(self, grid: Grid, planes: Planes, span: tuple[int, int], walled: Layer) -> None:
        self._grid, self._planes, self._walled = grid, planes, walled
        self._laid_out: tuple[int, int, bool] | None = None
        self._softened: list[list[int]] | None = None  # the first and the end texel
        self.form = {"FADING": False, "WALLED": False}  # the code that `veil_at` in vision/overlay.wgsl needs
        self._has_tops = False
        self._described: tuple[object, ...] = ()
        self._whole = [[0, 0], [-(-grid.columns // 4), grid.rows]]
        self._view = Record("fog view", struct("vision/shown.wgsl", "FogView"))
        self._bits = Texture("fog bits", "rgba32uint", (-(-grid.columns // 16), grid.rows), "write")
        self._cells = Texture("fog cells", "rgba32uint", (-(-grid.columns // 4), grid.rows), "write")
        choice = Record("shown planes", struct(SHADER, "Choice"))
        choice.set(first=span[0], count=span[1])
        self._laying = Bindings(planes.bindings, choice=choice, fog_bits_out=self._bits)
        self._soften_job = Record("soften job", struct(_SOFTEN, "SoftenJob"))
        self._tops = Texture("fog on tops", "rgba8unorm", (1, 1), "write")
        self.bindings = Bindings(walled.walls.fine_index.bindings, fog_view=self._view, fog_cells=self._cells)
        self.bindings.update(fog_tops=self._tops, fog_sampler=sampler())
        self._softening = Bindings(self.bindings, walled.bindings, soften_job=self._soften_job, fog_bits=self._bits)
        self._softening.update(fog_cells_out=self._cells, fog_tops_out=self._tops)
        self._job = Record("overlay job", struct("vision/overlay.wgsl", "OverlayJob"))
        self._pixels = Buffer("fog overlay")
        self._drawing = Bindings(self.bindings, overlay_job=self._job, overlay_pixels=self._pixels)

    def prepare(
        self, commands: Commands, settings: FogSettings, corner: np.ndarray, progress: float | None, view: View | None
    ) -> None:
        """`corner` is the map's, in the caller's space. `progress` is None where there is nothing to fade from.

        With a `view`, only the cells under it are made ready.
        """
        self._walled.upload()
        self._walled.walls.upload_fine()
        fading, walled = progress is not None, settings.occlusion and len(self._walled.walls) > 0
        self.form = {"FADING": fading, "WALLED": walled}
        if self._described != (described := (settings.revision, corner.tolist(), progress, walled)):
            self._describe(settings, corner, progress, walled)
            self._described = described
        if self._laid_out != (revisions := (self._planes.revision, settings.revision, fading)):
            program = kernel(SHADER, "lay_out", FADING=fading)
            commands.run("fog of war", program, self._laying, self._bits.size)
            self._laid_out, self._softened, self._has_tops = revisions, None, False
        first, end = wanted = self._texels(view) if view else self._whole
        if self._softened not in (wanted, self._whole):
            tiled, (across, down) = (
                settings.occlusion and self._walled.solid is not None,
                (end[0] - first[0], end[1] - first[1]),
            )
            lanes = _lanes(across * down)
            program = kernel(_SOFTEN, TILES=tiled, LANES=lanes, SHARED=lanes > 1, **self.form)
            self._soften_job.set(first=first)
            commands.run("fog of war", program, self._softening, (down * max(lanes // 8, 1), across * min(lanes, 8)))
            self._softened = wanted
        if view is None and settings.top_reach and not self._has_tops:
            commands.run("fog of war", kernel("vision/tops.wgsl"), self._softening, self._tops.size)
            self._has_tops = True

    def _describe(self, settings: FogSettings, corner: np.ndarray, progress: float | None, walled: bool) -> None:
        grid = self._grid
        reach = min(max(settings.top_reach / grid.cell, 1), 2 * MAX_SIDE)
        spacing = math.ceil(reach / 3)
        self._tops.resize((-(-grid.columns // spacing), -(-grid.rows // spacing)) if settings.top_reach else (1, 1))
        self._view.set(
            unknown=(*settings.unknown_color, settings.unknown_opacity),
            explored=(*settings.explored_color, settings.explored_opacity),
            corner=corner,
            size=(grid.columns, grid.rows),
            per_metre=1 / grid.cell,
            softness=settings.softness,
            progress=1.0 if progress is None else progress,
            walled=walled,
            top_reach=reach,
            top_spacing=spacing,
            top_scale=1 / (grid.cell * spacing * np.array(self._tops.size)),
        )

    def _texels(self, view: View) -> list[list[int]]:
        """The first and the end of those that a view reads. There is always one."""
        size, reach = np.array(self._cells.size), np.array(view.size) @ np.abs(view.axes) / 2
        low, high = (view.centre + np.array([-reach, reach])) / self._grid.cell // (4, 1)
        return np.array([(low - 2).clip(0, size - 1), (high + 3).clip(1, size)], int).tolist()

    def overlay(self, commands: Commands, view: View) -> np.ndarray:
        width, height = view.size
        self._pixels.reserve(4 * width * height)
        self._job.set(centre=view.centre, right=view.axes[0], down=view.axes[1], size=view.size)
        program = kernel("vision/overlay.wgsl", **self.form)
        commands.run("fog overlay", program, self._drawing, (height, -(-width // _RUN)))
        return commands.read(self._pixels, np.uint8, (height, width, 4))


def _lanes(texels: int) -> int:
    """Threads that share a texel of vision/soften.wgsl. A GPU would wait long for one to do all."""
    return 1 if gpu().software else 32 if texels <= 1 << 15 else 8
