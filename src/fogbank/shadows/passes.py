"""Records one render pass over the atlas: wipes rectangles, then draws culled and instanced casters into them."""

import itertools
import weakref
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Texture, struct
from fogbank.gpu.native import RasterPass
from fogbank.gpu.pipelines import Raster, raster
from fogbank.scene.chunks import CHUNK
from fogbank.scene.drawing import Piece, pieces_drawn
from fogbank.scene.level import Geometry
from fogbank.scene.poses import square
from fogbank.shadows.casters import Casters
from fogbank.shadows.regions import Views, filled, within

_SHADER = "shadows/draw.wgsl"
TINT_FORMAT = "rgba16float"
TINT_SHRINK = 2  # as in shadows/maps.wgsl

Patches = tuple[np.ndarray, np.ndarray]  # the numbers of maps, and a rectangle of each
Job = tuple[Casters, np.ndarray]  # what to draw, and the rectangle of each map to draw it in


class AtlasPass:
    """It has buffers of its own, since all writes land before a frame's first pass."""

    def __init__(self, name: str, wipe: str, bindings: Bindings) -> None:
        """`wipe` names the fragment shader that fills rectangles; with "wipe_tint", the pass draws glass."""
        self._name, self._wipe, self._glass = name, wipe, wipe == "wipe_tint"
        self._casts, self._wipes = Buffer("shadow casters"), Buffer("shadow rectangles")
        self._eyes, self._instances = Buffer("shadow casters"), Buffer("shadow casters")
        self._bindings = Bindings(bindings, casts=self._casts, wipes=self._wipes)
        self._bindings.update(map_eyes=self._eyes, instances=self._instances)
        self._views: Views | None = None  # those in `_eyes`
        self._plans: weakref.WeakKeyDictionary[Geometry, dict[int, list[tuple[Piece, Raster, Bindings]]]]
        self._plans = weakref.WeakKeyDictionary()

    def record(
        self,
        commands: Commands,
        target: Texture,
        views: Views,
        wipes: Patches | None,
        jobs: Sequence[Job],
        spared: np.ndarray | None = None,
    ) -> None:
        """`wipes` of None clears the whole target. `spared` says, for the first maps, which casters to leave out."""
        shrink = TINT_SHRINK if self._glass else 1
        culled = [(casters, it, *_cull(views, casters, it, spared)) for casters, it in jobs if casters]
        if culled:
            self._upload(views, [(casters, which, poses) for casters, _, which, poses in culled])
        wiped = np.empty(0 if wipes is None else len(wipes[0]), struct(_SHADER, "Wipe"))
        if wipes is not None:
            wiped["edges"] = wipes[1] * (2 / shrink) / (target.size * 2) - 1
            wiped["tile"], wiped["slide"] = views.tiles[wipes[0]], views.slides[wipes[0]]
            self._wipes.write(wiped)
        work = commands.raster(self._name, target, clear=wipes is None)
        try:
            if len(wiped):
                targets, test = ((TINT_FORMAT,), None) if self._glass else ((), "always")
                entries = ("rectangle", self._wipe) if self._wipe else ("rectangle",)
                pipeline = raster(_SHADER, entries, (), (), targets, test)
                work.bind(pipeline.pipeline, self._bindings.group(pipeline))
                work.draw(6, 0, len(wiped))
            first = 0
            for casters, rectangles, which, poses in culled:
                self._draw(work, views, casters, rectangles, which, poses, first, shrink)
                first += len(which)
        finally:
            work.end()

    def _upload(self, views: Views, culled: list[tuple[Casters, np.ndarray, np.ndarray]]) -> None:
        if views is not self._views:
            self._eyes.write(np.concatenate([views.clips.reshape(-1, 16), views.nearness], axis=1, dtype=np.float32))
            self._views = views
        pairs, first, start = np.empty((sum(len(which) for _, which, _ in culled), 2), np.uint32), 0, 0
        for casters, which, poses in culled:
            pairs[start : start + len(which), 0], pairs[start : start + len(which), 1] = which, poses + first
            first, start = first + len(casters), start + len(which)
        self._casts.write(pairs)
        self._instances.write(np.concatenate([casters.instances for casters, _, _ in culled]))

    def _draw(
        self,
        work: RasterPass,
        views: Views,
        casters: Casters,
        rectangles: np.ndarray,
        which: np.ndarray,
        poses: np.ndarray,
        first: int,
        shrink: int,
    ) -> None:
        if not len(which):
            return
        batches = casters.batches.take(poses)
        edges = np.concatenate([[0], ((which[1:] != which[:-1]) | (batches[1:] != batches[:-1])).nonzero()[0] + 1])
        ends, tiles = [*edges[1:].tolist(), len(which)], _sized(views.tiles // shrink)
        scissors, aimed, bound, program = _sized(rectangles // shrink), -1, None, None
        # Batch by batch, since changing the buffers takes more calls than changing the map.
        runs = zip(*(it.take(edges).tolist() for it in (batches, which, poses)), edges.tolist(), ends, strict=True)
        for batch, alike in itertools.groupby(sorted(runs), key=lambda run: run[0]):
            seen = list(alike)
            geometry = casters.poses.geometries[seen[0][2]]
            planes = {
                number: views.planes(which[start:end], rectangles[number, None]) @ square(casters.poses.matrices[pose])
                for _, number, pose, start, end in seen
                if end - start == 1 and geometry.triangle_count > CHUNK
            }
            for piece, pipeline, bindings in self._plan(geometry, batch):
                for _, number, _, start, end in seen:
                    spans: Iterable[tuple[int, int]] = ((0, piece.index_count),)
                    if number in planes:
                        spans = _runs(within(planes[number], piece.chunks)[0], piece.index_count)
                    for index, count in spans:
                        if number != aimed:
                            work.aim(tiles[aimed := number], scissors[number])
                        if piece is not bound:
                            if (pipeline, id(bindings)) != program:
                                work.bind(pipeline.pipeline, bindings.group(pipeline))
                            fed = piece.attributes[: 1 if bindings is self._bindings else None]
                            work.feed([it.raw for it in fed], piece.indices.raw)
                            bound, program = piece, (pipeline, id(bindings))
                        work.draw_indexed(index, count, first + start, end - start)

    def _plan(self, geometry: Geometry, batch: int) -> list[tuple[Piece, Raster, Bindings]]:
        plans = self._plans.setdefault(geometry, {})
        if batch not in plans:
            pieces = pieces_drawn(geometry, batch, self._glass)
            plans[batch] = [(piece, *self._program(piece, masked)) for piece, masked in pieces]
        return plans[batch]

    def _program(self, piece: Piece, masked: bool) -> tuple[Raster, Bindings]:
        if self._glass:
            pipeline = raster(_SHADER, ("textured", "glass"), (), piece.formats, (TINT_FORMAT,), None, "tint")
        elif masked:
            pipeline = raster(_SHADER, ("textured", "masked"), (), piece.formats, ())
        else:
            return raster(_SHADER, ("solid",), (), piece.formats[:1], ()), self._bindings
        return pipeline, Bindings(piece.bindings, self._bindings)


def _sized(rectangles: np.ndarray) -> list[tuple[int, int, int, int]]:
    return [(left, top, right - left, bottom - top) for left, top, right, bottom in rectangles.tolist()]


def _cull(
    views: Views, casters: Casters, rectangles: np.ndarray, spared: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The map and the pose of each pair that must be drawn."""
    active = np.flatnonzero(filled(rectangles))
    seen = within(views.planes(active, rectangles[active]), casters.boxes)
    if spared is not None:
        first = active[active < len(spared)]
        seen[: len(first)] &= ~spared[first]
    which, poses = np.divmod(seen.ravel().nonzero()[0], seen.shape[1])
    return active[which], poses


def _runs(seen: np.ndarray, index_count: int) -> Iterator[tuple[int, int]]:
    """The first index and the count of each run of chunks that are seen."""
    edges = (3 * CHUNK * np.flatnonzero(np.diff(seen, prepend=False, append=False))).tolist()
    return ((start, min(end, index_count) - start) for start, end in zip(edges[::2], edges[1::2], strict=True))
