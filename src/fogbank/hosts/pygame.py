"""Fog of war and clouds as pygame surfaces."""

import numpy as np
import pygame
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.clouds.cloud import Cloud
from fogbank.color import linear_from_srgb
from fogbank.gpu import Bindings, Buffer, Commands, Kernel, Record, gpu, kernel, struct
from fogbank.render.sprites import CloudSprites
from fogbank.turns import takes_turns
from fogbank.vision.fog import FogOfWar
from fogbank.vision.picture import View

_SHADER = "hosts/veil.wgsl"
_BEND = 10  # steps of 255 in a second difference of the lattice, over which the patches round a node are drawn in full
_SPACINGS = ((24, 8), (8, 4), (3, 2), (0, 1))  # from so many pixels to a cell, so many between nodes


def _surface(pixels: np.ndarray) -> pygame.Surface:
    """Shares the memory of (H, W) words. These are BGRA, like a display's: another order blits 30 times slower."""
    return pygame.image.frombuffer(pixels.data, (pixels.shape[1], pixels.shape[0]), "BGRA")


def _bent(nodes: np.ndarray) -> np.ndarray:
    """Which patches have a corner at which the veil bends sharply, as it does at a wall."""
    # Halved levels leave room for their differences in a byte. One that wraps round has a bend beside it.
    rows, columns = nodes.shape
    levels = (np.concatenate([nodes[:1], nodes, nodes[-1:]]).ravel() >> 1 & 0x7F7F7F7F).view(np.uint8)
    row, count = 4 * columns, 4 * nodes.size
    middle = 2 * levels[row:-row] - np.uint8(_BEND // 2)
    across, down = (levels[row - step :][:count] + levels[row + step :][:count] - middle for step in (4, row))
    sharp = ((np.maximum(across, down, out=across) > _BEND).view(np.uint32) > 0).reshape(rows, columns)
    return sharp[:-1, :-1] | sharp[1:, :-1] | sharp[:-1, 1:] | sharp[1:, 1:]


@takes_turns
class Overlay:
    """What `team` is shown of a `FogOfWar`. `fog`, `team` and `layer` can be assigned."""

    def __init__(self, fog: FogOfWar, team: int = 0, layer: int | None = None) -> None:
        if not isinstance(fog, FogOfWar):
            raise ValueError(f"fog must be a FogOfWar, not {fog!r:.60}")
        self.fog, self.team = fog, checks.whole_number("team", team, 0, fog.teams - 1)
        self.layer = None if layer is None else checks.whole_number("layer", layer, 0, fog.layers - 1)
        self._placing = Record("overlay job", struct(_SHADER, "OverlayJob"))
        self._job = Record("veil job", struct(_SHADER, "VeilJob"))
        self._patches, self._drawn = Buffer("veil patches"), Buffer("fog overlay")
        self._bindings = Bindings(overlay_job=self._placing, veil_job=self._job)
        self._bindings.update(patches=self._patches, overlay_pixels=self._drawn)
        self._pixels = np.empty((0, 0), np.uint32)

    def draw(
        self, target: pygame.Surface, view: ArrayLike | None = None, *, rotation: float = 0.0, time: float | None = None
    ) -> None:
        """Veil all of `target`, which shows the map's `view`. The arguments are those of `FogOfWar.overlay`."""
        if not isinstance(target, pygame.Surface):
            raise ValueError(f"target must be a pygame Surface, not {target!r:.60}")
        if min(target.get_size()):
            target.blit(self._veil(target.get_size(), view, rotation, time))

    def surface(
        self, size: ArrayLike, view: ArrayLike | None = None, *, rotation: float = 0.0, time: float | None = None
    ) -> pygame.Surface:
        """What `draw` would blit, as a new surface with straight alpha."""
        return self._veil(size, view, rotation, time).copy()

    def minimap(self, size: ArrayLike) -> pygame.Surface:
        """The whole map's veil, cell by cell, as a new surface with straight alpha."""
        size, settings = checks.picture_size(size), self.fog.settings
        light = np.array([settings.unknown_color, settings.explored_color, settings.explored_color])[:, ::-1]
        opacities = [settings.unknown_opacity, settings.explored_opacity, 0]
        codes = np.linspace(0, 1, 256)
        colors = np.column_stack([np.interp(light, linear_from_srgb(codes), codes), opacities])
        palette = np.round(255 * colors).astype(np.uint8).view(np.uint32)[:, 0]
        cells = _surface(palette.take(self.fog.state(self.team, self.layer)))
        grown = pygame.transform.scale(cells, np.maximum(size, self.fog.size).tolist())
        return pygame.transform.smoothscale(grown, size)

    def _veil(self, size: ArrayLike, view: ArrayLike | None, rotation: float, time: float | None) -> pygame.Surface:
        """With no GPU, a pixel of the veil is dear. So it is drawn on a lattice, and in full only where it is sharp."""
        placed = View.of(self.fog.grid, size, view, rotation)
        cell = self.fog.grid.cell / np.linalg.norm(placed.axes, axis=1).max()  # in pixels
        spacing = next(gap for least, gap in _SPACINGS if cell >= least) if gpu().software else 1
        columns, rows = (-(-side // spacing) for side in placed.size)
        if self._pixels.shape != (rows * spacing, columns * spacing):
            self._pixels = np.empty((rows * spacing, columns * spacing), np.uint32)
        whole = _surface(self._pixels)
        with Commands() as commands:
            shown = self.fog.prepared(commands, self.team, self.layer, time, np.zeros(2), placed)
            self._bindings.inherit(shown.bindings)
            self._placing.set(centre=placed.centre, right=placed.axes[0], down=placed.axes[1], size=placed.size)
            nodes = self._pixels if spacing == 1 else np.empty((rows + 1, columns + 1), np.uint32)
            self._job.values["columns"], form = nodes.shape[1], {"SPACING": spacing, **shown.form}
            self._run(commands, kernel(_SHADER, "draw_nodes", **form), nodes, nodes.shape[::-1])
            if spacing > 1:
                pygame.transform.smoothscale(_surface(nodes), whole.get_size(), whole)
                row, column = np.divmod(np.flatnonzero(_bent(nodes)), columns)
                self._patches.write((row << 16 | column).astype(np.uint32))
                patches = np.empty((len(row), spacing, spacing), np.uint32)
                self._run(commands, kernel(_SHADER, "draw_patches", **form), patches, patches.size)
                self._pixels.reshape(rows, spacing, columns, spacing)[row, :, column] = patches
        return whole.subsurface((0, 0), placed.size)

    def _run(self, commands: Commands, program: Kernel, pixels: np.ndarray, threads: int | tuple[int, ...]) -> None:
        if pixels.size:
            self._job.set(count=pixels.size)
            self._drawn.reserve(pixels.nbytes)
            commands.run("fog overlay", program, self._bindings, threads)
            commands.read(self._drawn, np.uint32, pixels.shape, out=pixels)


class Clouds(CloudSprites):
    """`CloudSprites` that gives surfaces too."""

    def surface(self, cloud: Cloud, width: int = 256) -> pygame.Surface:
        """What `draw` gives, as a new surface with straight alpha."""
        pixels = np.ascontiguousarray(self.draw(cloud, width)[..., [2, 1, 0, 3]])
        return _surface(pixels.view(np.uint32)[..., 0])
