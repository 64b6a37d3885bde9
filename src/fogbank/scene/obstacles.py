"""The level and the solid meshes on the GPU, for shaders that cast rays or look for walls."""

import numpy as np
from numpy.typing import ArrayLike

from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct
from fogbank.scene.level import Geometry
from fogbank.scene.poses import NO_POSES, Poses, square
from fogbank.scene.ray_batch import RayBatch
from fogbank.scene.stage import Stage

_ROW = 8192  # as in scene/obstacles.wgsl
_SHADER = "scene/obstacles.wgsl"


class Obstacles:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._poses = NO_POSES
        self._rows: dict[Geometry, int] = {}
        self._trees = Texture("obstacle trees", "rgba32uint", (_ROW, 1), "read")
        self._instances = Buffer("obstacles")
        self._count = Record("obstacle count", struct(_SHADER, "ObstacleCount"))
        self.batch = RayBatch()
        self.bindings = Bindings(trees=self._trees, obstacles=self._instances, obstacle_count=self._count)
        self._ray_bindings = Bindings(self.bindings, self.batch.bindings)
        self.update()

    def update(self) -> Poses:
        """Follow the stage, and return the poses of what is solid."""
        poses = self._stage.solids()
        if poses is not self._poses:
            geometries = poses.geometries.tolist()
            self._store_trees(list(dict.fromkeys(geometries)))
            instances = np.zeros(len(poses), struct(_SHADER, "Obstacle"))
            instances["world_from_own"] = poses.matrices
            instances["own_from_world"] = np.linalg.inv(square(poses.matrices))[:, :3]
            instances["root"] = [self._rows[geometry] * _ROW for geometry in geometries]
            self._instances.write(instances)
            self._count.set(count=len(poses))
            self._poses = poses
        return poses

    def _store_trees(self, geometries: list[Geometry]) -> None:
        if all(geometry in self._rows for geometry in geometries):
            return
        heights = [-(-len(geometry.bvh) // _ROW) for geometry in geometries]
        if sum(heights) > _ROW:
            raise ValueError("solid: the level and the solid meshes together have too many triangles or shapes")
        if sum(heights) > self._trees.size[1]:
            self._trees.resize((_ROW, min(sum(heights) + 16, _ROW)), keep=True)
        rows = dict(zip(geometries, np.cumsum([0, *heights]).tolist(), strict=False))
        for (geometry, row), height in zip(rows.items(), heights, strict=True):
            if self._rows.get(geometry) != row:
                self._trees.write(np.resize(geometry.bvh, (height, _ROW, 4)), (0, row, 0))
        self._rows = rows

    def cast(self, origin: np.ndarray, origins: ArrayLike, directions: ArrayLike) -> np.ndarray:
        """Metres along each ray to an obstacle, or infinity. `origin` is taken from `origins` first."""
        batches = [
            self.finish_cast(count) for count in self.batch.upload(origin, origins=origins, directions=directions)
        ]
        return np.concatenate([np.zeros(0, np.float32), *batches])

    def record_cast(self, commands: Commands, count: int) -> None:
        """One pass over the uploaded batch. A ray that it does not finish has a negative result."""
        self.update()
        commands.run("rays", kernel("scene/rays.wgsl"), self._ray_bindings, count)

    def finish_cast(self, count: int) -> np.ndarray:
        """As many passes over the uploaded batch as it takes."""
        resume = False
        while True:
            self.batch.job.set(resume=resume)
            self.record_cast(commands := Commands(), count)
            found = commands.read(self.batch.results, np.float32, (count,))
            if not (resume := found.min() < 0):
                found[found >= 1e30] = np.inf
                return found
