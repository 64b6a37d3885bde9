"""Keeps the slabs of vision/slabs.wgsl up to date with a world's smoke."""

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Kernel, Record, kernel, struct
from fogbank.media.media import Media
from fogbank.media.pages import MAX_BODIES, PAGE
from fogbank.vision import forms
from fogbank.vision.planes import Scratch

_LEVELS = 4  # eye heights. Rays at any other are marched
_SHADER = "vision/slabs.wgsl"
_MOST_PAGES = 1 << 14  # 17 MB. A body that would pass this has no slab
_NONE = 0xFFFFFFFF
_PAGE_LAYOUT = struct(_SHADER, "SlabPage")


class Slabs:
    def __init__(self, media: Media) -> None:
        self._media = media
        self._job = Record("slab job", struct(_SHADER, "SlabJob"))
        self._starts = Record("slab starts", np.dtype(("<u4", 4)), MAX_BODIES)
        self._pages, self._slabs, self._smoky = Buffer("slab pages"), Buffer("slabs"), Scratch("smoky blocks")
        self.bindings = Bindings(media.bindings, slab_job=self._job, slab_starts=self._starts, slab_pages=self._pages)
        self.bindings.update(slabs=self._slabs, new_slabs=self._slabs)
        self.bindings.update(marking_blocks=self._smoky, smoky_blocks=self._smoky)
        self._laid_out: tuple[np.ndarray | None, object] = None, None
        self._cut: object = None
        self._live = self._count = 0
        if forms.compiles_ahead():
            self._kernels()

    def _kernels(self) -> tuple[Kernel, Kernel]:
        return forms.media_kernel(self._media, _SHADER, "cut"), kernel(_SHADER, "measure_gaps")

    @staticmethod
    def hold(eye_heights: tuple[float, ...]) -> bool:
        """Whether there is a slab for each."""
        return len(eye_heights) <= _LEVELS

    def update(self, commands: Commands, ground: float, eye_heights: tuple[float, ...]) -> bool:
        """Returns whether there are any. `ground` is the media's y at height zero."""
        media, eye_heights = self._media, eye_heights[:_LEVELS]
        if self._laid_out[0] is not media.boxes or self._laid_out[1] != (ground, eye_heights):
            self._cut = None
            self._lay_out(ground, eye_heights)
            self._laid_out = media.boxes, (ground, eye_heights)
        if self._count and self._cut != (moment := (media.time, media.upheavals)):
            self._smoky.wipe(commands, 4 * (self._count // 2 + 3))
            for program, threads in zip(self._kernels(), (256 * self._live, 16 * self._count), strict=True):
                commands.run("smoke slabs", program, self.bindings, threads)
            self._cut = moment
        return self._count > 0

    def _lay_out(self, ground: float, eye_heights: tuple[float, ...]) -> None:
        pages = self._media.pages
        held, starts = pages.coordinates[pages.live], np.full((MAX_BODIES, _LEVELS), _NONE, np.uint32)
        slabs, lives, count = [np.zeros(0, _PAGE_LAYOUT)], [np.zeros(0, bool)], 0
        for level, height in enumerate(eye_heights):
            layer = (ground + height) // PAGE
            for number, (first, size) in enumerate(zip(pages.bodies["first_page"], pages.bodies["pages"], strict=True)):
                across, layers, down = size.tolist()
                if first[1] <= layer < first[1] + layers and count + across * down <= _MOST_PAGES:
                    places = held[(held[:, 1] == layer)][:, ::2] - first[::2]
                    x, z = places[((places >= 0) & (places < (across, down))).all(axis=1)].T
                    live = np.zeros((down, across), bool)
                    live[z, x] = True
                    starts[number, level] = 16 * count
                    slabs.append(_slab(number, level, first[::2], (across, down), 16 * count))
                    lives.append(live.ravel())
                    count += across * down
        live = np.concatenate(lives)
        self._live, self._count = int(np.count_nonzero(live)), count
        self._pages.write(np.concatenate(slabs)[np.argsort(~live, kind="stable")])
        self._starts.write(starts)
        self._slabs.reserve(4 * 17 * 16 * count)
        heights = np.array([*eye_heights, *[np.inf] * (_LEVELS - len(eye_heights))])
        self._job.set(eye_heights=heights, ys=ground + heights, live=self._live, pages=count, blocks=16 * count)


def _slab(body: int, level: int, first_page: np.ndarray, size: tuple[int, int], start: int) -> np.ndarray:
    z, x = np.divmod(np.arange(size[0] * size[1]), size[0])
    rows = np.zeros(len(x), _PAGE_LAYOUT)
    rows["first_cell"], rows["block"] = 8 * (np.column_stack([x, z]) + first_page), start + 16 * size[0] * z + 4 * x
    rows["body"], rows["level"], rows["across"] = body, level, 4 * size[0]
    return rows
