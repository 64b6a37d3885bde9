"""Samples the world over a grid."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fogbank.bake.output import Steps
from fogbank.gpu import Bindings, Buffer, Commands, Record, kernel, struct
from fogbank.media.features import Features

USUAL_RESOLUTION = 128
_BATCH = 1 << 19  # voxels in one dispatch
_SHADER = "bake/voxels.wgsl"


@dataclass(frozen=True)
class Lattice:
    box: np.ndarray  # (2, 3)
    voxels: np.ndarray
    samples: int = 1  # along each side of a voxel

    @classmethod
    def around(cls, box: np.ndarray, resolution: int, samples: int = 1) -> Self:
        """Cubic voxels, with at least one to spare on each side of `box`."""
        size = box[1] - box[0]
        voxel = size.max() / (resolution - 2)
        voxels = np.minimum(np.ceil((size / voxel + 2 - 1e-6) / 4).astype(int) * 4, resolution)
        return cls(box.mean(axis=0) + np.outer((-0.5, 0.5), voxels * voxel), voxels, samples)

    @property
    def batches(self) -> int:
        return -(-int(self.voxels.prod()) // _BATCH)

    def sample(
        self,
        origin: np.ndarray,
        features: Features,
        bindings: Bindings,
        steps: Steps,
        channels: slice = slice(4),
        direction: ArrayLike = (0, 0, 0),
    ) -> np.ndarray:
        """[x, y, z, channel] of the `sample_at` in the file that one of `features` names. Each batch is a step."""
        job, sampled = Record("voxel job", struct(_SHADER, "VoxelJob")), Buffer("voxels", nbytes=16 * _BATCH)
        low, high = self.box - origin
        job.set(
            low=low, voxel=(high - low) / self.voxels, voxels=self.voxels, samples=self.samples, direction=direction
        )
        bindings, total = Bindings(bindings, voxel_job=job, sampled=sampled), int(self.voxels.prod())
        values = np.empty((total, len(range(4)[channels])), np.float32)
        for first in range(0, total, _BATCH):
            job.set(first=first, count=(count := min(total - first, _BATCH)))
            commands = Commands()
            commands.run("voxels", kernel(_SHADER, **features), bindings, count)
            values[first : first + count] = commands.read(sampled, np.float32, (count, 4))[:, channels]
            steps.advance()
        return values.reshape(*self.voxels, -1)
