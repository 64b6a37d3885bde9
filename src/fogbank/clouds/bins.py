"""Sorts the clouds that one view shows, and finds the tiles of its picture and of its shadows that each touches."""

from collections.abc import Collection

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.clouds import Clouds
from fogbank.clouds.shadow import MAX_TILES, ShadowTiles
from fogbank.clouds.slots import ranked
from fogbank.gpu import Bindings, Buffer, Commands, Record, kernel, struct
from fogbank.gpu.shaders import constant

_SHADER = "clouds/bins.wgsl"
_TILE = int(constant(_SHADER, "TILE"))


def tiles_over(size: tuple[int, ...]) -> tuple[int, int]:
    return -(-size[0] // _TILE), -(-size[1] // _TILE)


class Bins:
    def __init__(self, clouds: Clouds, bindings: Bindings) -> None:
        self._clouds = clouds
        self.shown = np.zeros(0, np.intp)  # slots
        self.job = Record("cloud job", struct(_SHADER, "CloudJob"))
        self._lenses = Record("lenses", struct(_SHADER, "Lens"), 1 + MAX_TILES)
        self._ranks, self.lines = Buffer("cloud ranks"), Buffer("cloud bins")
        self.bindings = Bindings(bindings, cloud_job=self.job, lenses=self._lenses, ranks=self._ranks)
        self.bindings.update(cloud_lines=self.lines, new_cloud_lines=self.lines)

    def choose(self, hidden: Collection[Cloud]) -> bool:
        """Says whether there is any cloud to draw."""
        clouds = self._clouds
        slots = [clouds.slots[cloud] for cloud in hidden if cloud in clouds.slots]
        self.shown = np.setdiff1d(clouds.left, slots) if slots else clouds.left
        return len(self.shown) > 0

    def fill(
        self,
        commands: Commands,
        size: tuple[int, int],
        clip_from_world: np.ndarray,
        depth_from_world: np.ndarray,
        shadows: ShadowTiles,
    ) -> None:
        clouds, shown, forward = self._clouds, self.shown, depth_from_world[:3]
        nearest = np.einsum("j,jn->n", np.concatenate([forward, -np.abs(forward)], dtype=np.float32), clouds.spaces)
        self._ranks.write(ranked(shown, np.maximum(nearest.take(shown) + float(depth_from_world[3]), 0)))

        lenses = self._lenses.values[: 1 + len(shadows.tiles)]
        x, y, _, w = clip_from_world
        lenses[0] = ((x + w) * size[0] / 2, (w - y) * size[1] / 2, w), tiles_over(size), (0, 1e30), 0
        for index, ((corner, texel, sides), radii) in enumerate(zip(shadows.tiles, shadows.radii, strict=True), 1):
            rows = [(*axis, 0.5 - at / texel) for axis, at in zip((shadows.axes / texel).tolist(), corner, strict=True)]
            lenses[index] = (*rows, (0, 0, 0, 1)), tiles_over(sides), radii, 0
        lines = lenses["tiles"].sum(axis=1)
        lenses["first_line"] = lines.cumsum() - lines
        self._lenses.write(lenses)
        words = -(-len(shown) // 32)
        self.job.set(count=len(shown), words=words)
        self.lines.reserve(4 * words * int(lines.sum()))
        commands.run("cloud bins", kernel(_SHADER, "bin"), self.bindings, (64 * words, len(lenses)), room=True)

    def may_precede(self, box: np.ndarray, eye: np.ndarray | None) -> bool:
        """False if no ray meets a cloud before it has left this box. `eye` is None where rays are parallel."""
        if eye is None:
            return True
        centres, extents = self._clouds.spaces[:3], self._clouds.spaces[3:]
        above = centres[1] - extents[1] >= max(box[1, 1], eye[1])
        gaps = np.maximum(np.abs(centres - eye[:, None]) - extents, 0)
        beyond = (gaps * gaps).sum(axis=0) >= (np.abs(box - eye).max(axis=0) ** 2).sum()
        return not (above | beyond)[self.shown].all()
