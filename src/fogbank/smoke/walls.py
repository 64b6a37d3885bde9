"""Teaches pages where their walls are, and carries fills onto them."""

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct
from fogbank.media.pages import NODES, Pages, Pool, packed_texels
from fogbank.scene.obstacles import Obstacles

_BRICKS_A_ROW = 128  # as in media/pages.wgsl
_BATCH = 4096  # pages at a time, which keeps scratch buffers within their limit
KERNELS = (
    ("smoke/survey.wgsl",),
    ("smoke/bricks.wgsl", "occupy"),
    ("smoke/bricks.wgsl", "label"),
    ("smoke/carry.wgsl",),
)


class Walls:
    def __init__(self, pages: Pages, obstacles: Obstacles) -> None:
        self._pages = pages
        self.blocks = Pool()  # of `distances`: one for each fill on each page
        self._bricks = Pool()
        self._bricks.take(1)  # zero means no wall
        self._page_of_brick = np.full(1, -1)
        self._unbuilt = np.zeros(0, np.int64)
        self._sights = Texture("sights", "r32uint", pages.field.size, "write")
        self._distances = Texture("path distances", "r32float", pages.field.size, "write")
        self.bindings = Bindings(sights=self._sights, distances=self._distances)
        self._rows, self._crossed, self._cells = Buffer("new pages"), Buffer("crossed cells"), Buffer("walled cells")
        self._occupancy, self._patches, self._blocks = Buffer("occupancy"), Buffer("patches"), Buffer("new blocks")
        self._job, self._carry_job = (Record("page job", struct("media/pages.wgsl", "PageJob")) for _ in range(2))
        self._brick_job = Record("brick job", struct("smoke/bricks.wgsl", "BrickJob"))
        self._building = Bindings(
            obstacles.bindings,
            pages=self._rows,
            page_job=self._job,
            brick_job=self._brick_job,
            crossed=self._crossed,
            walled_cells=self._cells,
            occupancy=self._occupancy,
            new_surroundings=pages.surroundings,
            new_sights=self._sights,
            new_cell_bricks=pages.cell_bricks,
            new_bricks=pages.bricks,
        )
        self._carrying = Bindings(
            self.bindings,
            pages=self._blocks,
            page_job=self._carry_job,
            patches=self._patches,
            new_distances=self._distances,
        )

    def start_over(self) -> None:
        self.blocks.users[:] = self._bricks.users[1:] = 0
        self._page_of_brick[:] = -1

    def forget(self, numbers: np.ndarray) -> None:
        """Free the bricks of these pages."""
        if len(numbers):
            freed = np.flatnonzero(np.isin(self._page_of_brick, numbers, kind="table"))
            self._bricks.release(freed)
            self._page_of_brick[freed] = -1

    def begin(self, numbers: np.ndarray) -> None:
        """Start to survey these pages. The GPU does that while Python goes on, until `finish`."""
        self._unbuilt = numbers
        self._sights.resize(self._pages.field.size, keep=True)
        if count := len(numbers[:_BATCH]):
            self._rows.write(self._pages.rows(numbers[:_BATCH]))
            self._job.set(count=count)
            self._crossed.write(np.zeros(-(-count * NODES // 32), np.uint32))
            with Commands() as commands:
                commands.run("survey", kernel(*KERNELS[0]), self._building, count * NODES)

    def finish(self, commands: Commands) -> None:
        while len(self._unbuilt):
            self._build_bricks(commands, self._unbuilt[:_BATCH])
            if len(self._unbuilt) > _BATCH:
                commands.submit()
            self.begin(self._unbuilt[_BATCH:])

    def _build_bricks(self, commands: Commands, numbers: np.ndarray) -> None:
        crossed = commands.read(self._crossed, np.uint8, (-(-len(numbers) * NODES // 8),))
        cells = np.flatnonzero(np.unpackbits(crossed, bitorder="little").view(bool))

        bricks = self._bricks.take(len(cells))
        if (more := len(self._bricks.users) - len(self._page_of_brick)) > 0:
            self._pages.bricks.resize((32 * _BRICKS_A_ROW, -(-len(self._bricks.users) // _BRICKS_A_ROW)), keep=True)
            self._page_of_brick = np.r_[self._page_of_brick, np.full(more, -1)]
        self._page_of_brick[bricks] = numbers[cells // NODES]
        self._cells.write(np.stack([cells, bricks], axis=1).astype(np.uint32))
        self._occupancy.reserve(64 * len(cells))
        self._brick_job.set(count=len(cells))
        commands.run("smoke walls", kernel(*KERNELS[1]), self._building, 8 * len(cells))
        commands.run("smoke walls", kernel(*KERNELS[2]), self._building, len(cells))

    def carry(self, commands: Commands, numbers: np.ndarray, blocks: np.ndarray, patches: np.ndarray) -> None:
        """Fill each of `blocks` from a patch of distances, as the page of that number sees it."""
        self._distances.resize(self.blocks.texture_size(), keep=True)
        rows = self._pages.rows(numbers)
        rows["first_tenant"] = packed_texels(blocks)
        self._blocks.write(rows)
        self._patches.write(patches)
        self._carry_job.set(count=len(numbers))
        commands.run("smoke walls", kernel(*KERNELS[3]), self._carrying, len(numbers) * NODES)
