"""Keeps what one view needs to light media: their shadows, and the light cached at their nodes."""

import numpy as np

from fogbank.gpu import Bindings, Commands, Kernel, Record, Texture, kernel, struct
from fogbank.gpu.shaders import constant
from fogbank.media.features import Features
from fogbank.media.media import MAX_BOXES, Media
from fogbank.media.pages import NODES
from fogbank.media.quality import Quality
from fogbank.media.renewal import Renewal
from fogbank.scene.lighting import MAX_LAMPS, Lighting
from fogbank.scene.transforms import bounds_of, corners

_ROW = 1024  # as in media/shadow.wgsl
_LARGEST_TILE = 384
_LAMP_TILE = 64
_CLOUD_TILES = int(constant("media/shadow.wgsl", "MAX_CLOUD_TILES"))
CloudTile = tuple[tuple[float, float], float, tuple[int, int]]  # its corner, texel and size
_SWEEP = "media/shadow_sweep.wgsl"
_CACHE = "media/light_cache.wgsl"


def _discs_covered(lamps: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each lamp, the corners of the part of its disc (see media/shadow.wgsl) that holds the boxes in its reach."""
    places = lamps["position"][:, None]
    reached = np.linalg.norm(places - np.clip(places, boxes[:, 0], boxes[:, 1]), axis=-1) < lamps["range"][:, None]
    offsets = boxes.mean(axis=1) - places
    distances = np.linalg.norm(offsets, axis=-1, keepdims=True) + 1e-9
    ways = offsets / distances @ np.stack([lamps["right"], lamps["up"], lamps["axis"]], axis=-1)
    sines = 0.5 * np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=-1, keepdims=True) / distances
    angles = np.where(sines < 1, np.arcsin(sines.clip(max=1)), np.pi)
    # The disc stretches whatever lies far from its middle.
    radii = 0.5 * angles / np.cos(0.5 * (np.arccos(ways[..., 2:].clip(-1, 1)) + angles).clip(max=3.14))
    middles = ways[..., :2] / np.sqrt((2 + 2 * ways[..., 2:]).clip(1e-6))
    edge = 1.02 * np.sqrt(0.5 - 0.5 * lamps["cos_edge"].clip(-1))[:, None]
    low = (middles - radii).min(axis=1, where=reached[..., None], initial=2)
    high = (middles + radii).max(axis=1, where=reached[..., None], initial=-2)
    return np.maximum(low, -edge), np.minimum(high, edge)


def _sides(clip_from_world: np.ndarray) -> np.ndarray:
    """The four planes that face into a view, in metres."""
    planes = clip_from_world[3] + clip_from_world[[0, 0, 1, 1]] * [[1], [-1], [1], [-1]]
    return planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True)


def _lighting_passes(features: Features, quality: Quality) -> list[tuple[Kernel, int]]:
    """Each with its threads for one page."""
    passes = {"light_coarsely": 5**3, "spread_light": NODES} if quality.coarse_light else {"light_billows": NODES}
    return [(kernel(_CACHE, entry, **features), threads) for entry, threads in passes.items()]


class MediaLight:
    def __init__(self, media: Media, lighting: Lighting, sun_map: Bindings) -> None:
        self._media, self._lighting = media, lighting
        self._tiles = Record("shadow tiles", struct("media/shadow.wgsl", "Tile"), MAX_BOXES + MAX_LAMPS + _CLOUD_TILES)
        self._tile_count = Record("tile count", struct("media/shadow.wgsl", "TileCount"))
        self._columns = Texture("media shadow", "rgba32uint", (_ROW, 1), "write")
        self._billows = Texture("billow light", "rgba16float", (1, 1, 1), "write")
        self._coarse = Texture("billow light", "rgba16float", (1, 1, 1), "write")
        self._volumes = Texture("volume light", "rgba16float", (1, 1, 1), "write")
        self._job = Record("light job", struct(_CACHE, "LightJob"))
        self.bindings = Bindings(
            media.bindings,
            sun_map,
            lighting.bindings,
            tiles=self._tiles,
            tile_count=self._tile_count,
            columns=self._columns,
            new_columns=self._columns,
            billow_light=self._billows,
            new_billow_light=self._billows,
            coarse_light=self._coarse,
            new_coarse_light=self._coarse,
            volume_light=self._volumes,
            new_volume_light=self._volumes,
            light_job=self._job,
        )
        self._fitted: tuple[object, ...] = ()
        self._boxes: np.ndarray | None = None
        self._renewal = Renewal(media)
        self._volume_keys: list[tuple[object, ...]] = []
        self._cloud_columns = 0

    def compile(self, features: Features, quality: Quality) -> None:
        kernel(_SWEEP, **features)
        _lighting_passes(features, quality)

    def _lay_out(self, quality: Quality) -> None:
        setup = (self._lighting.revision, quality.revision, self._cloud_columns)
        if setup != self._fitted or self._media.boxes is not self._boxes:
            self._fitted, self._boxes = setup, self._media.boxes
            self._fit_tiles(quality)

    def place_cloud_tiles(self, quality: Quality, tiles: list[CloudTile], side: int) -> None:
        """Make room for these tiles, of `side` texels at most, for clouds to fill."""
        self._cloud_columns = max(self._cloud_columns, len(tiles) * side**2)
        self._lay_out(quality)
        first = int(self._tile_count.values["columns"])
        for index, (corner, texel, size) in enumerate(tiles):
            self._tiles.values[index - _CLOUD_TILES] = corner, texel, size, first + index * side**2, 8 * texel
        self._tiles.write(self._tiles.values)
        self._tile_count.set(of_clouds=len(tiles))

    def update(
        self,
        commands: Commands,
        quality: Quality,
        features: Features,
        revisions: tuple[object, int],
        clip_from_world: np.ndarray | None,
    ) -> None:
        """`revisions` are those of what lights media, and of clouds. Given a view, what it misses may stay unlit."""
        shadow_revision, cloud_revision = revisions
        media = self._media
        self._lay_out(quality)
        scene = (self._fitted, media.upheavals, shadow_revision, features["CLOUD_SHADOWS"])
        if not (len(media.boxes) and (share := self._renewal.next_share(scene, cloud_revision, quality.history))):
            return
        turn, turns, fleeting = share
        groups = -(-int(self._tile_count.values["columns"]) // (64 * turns))
        # The sweep has few threads and long waits. When history allows, it runs beside a later pass.
        late = turns > 1 and not media.volumes.flows
        sweep = "media shadow", kernel(_SWEEP, **features), self.bindings, 64 * groups
        if not late:
            commands.run(*sweep, room=True)

        stale = self._stale_volumes(quality)
        self._job.values["sides"] = _sides(clip_from_world) if fleeting and clip_from_world is not None else 0
        self._job.set(turn=turn, turns=turns, stale_volumes=stale, sky_rays=quality.sky_rays, grid=quality.light_grid)
        if pages := len(media.pages.live):
            self._billows.resize(media.pages.field.size)
            if quality.coarse_light:
                self._coarse.resize(tuple(side // 9 * 5 for side in self._billows.size))
            for program, each in _lighting_passes(features, quality):
                commands.run("media light", program, self.bindings, -(-pages // turns) * each, room=True)
        if stale:
            side = quality.light_grid
            self._volumes.resize((side, side, side * len(media.volumes.flows)))
            threads = (side, side, -(-side * stale.bit_length() // turns))
            commands.run("media light", kernel(_CACHE, "light_volumes"), self.bindings, threads)
        if late:
            with commands.putting_off():
                commands.run(*sweep)

    def _stale_volumes(self, quality: Quality) -> int:
        """A bit for each. A grid's light lasts until it or the sun changes; a shape's noise never rests."""
        volumes, sun = list(self._media.volumes.flows), (self._lighting.sun_axes.tobytes(), quality.revision)
        before, self._volume_keys = self._volume_keys, [(sun, volume.revision, len(volumes)) for volume in volumes]
        kept = (it.shape is None and self._volume_keys[i : i + 1] == before[i : i + 1] for i, it in enumerate(volumes))
        return sum(1 << i for i, keep in enumerate(kept) if not keep)

    def _fit_tiles(self, quality: Quality) -> None:
        boxes = self._media.boxes
        low, high = bounds_of(corners(boxes) @ self._lighting.sun_axes[:2].T).transpose(1, 0, 2)
        # Smoke's texels lie on a fixed grid, so its shadow keeps still when bodies join.
        finest = quality.media_shadow_texel
        texel = finest * 2 ** np.ceil(np.log2(np.maximum((high - low) / (finest * _LARGEST_TILE), 1)))
        bodies = len(self._media.pages.bodies)
        texel[bodies:] = (high - low)[bodies:] / (1.5 * quality.light_grid)
        first = np.floor(low / texel)
        lamps = self._lighting.lamp_rows
        tiles = self._tiles.values[: len(boxes) + len(lamps)]
        of_sun, of_lamps = tiles[: len(boxes)], tiles[len(boxes) :]
        of_sun["corner"], of_sun["texel"], of_sun["unit"] = first * texel, texel, texel.sum(axis=1)
        of_sun["size"] = np.ceil(high / texel) - first + 1
        if len(lamps):
            low, high = _discs_covered(lamps, boxes)
            of_lamps["size"] = _LAMP_TILE * (low < high).all(axis=1, keepdims=True)
            of_lamps["corner"], of_lamps["texel"] = low, np.maximum(high - low, 1e-9) / (_LAMP_TILE - 1)
            of_lamps["unit"] = lamps["range"] / 512
        counts = tiles["size"].prod(axis=1, dtype=np.int64)
        tiles["first"] = counts.cumsum() - counts
        self._tiles.write(self._tiles.values)
        self._tile_count.set(count=len(boxes), columns=counts.sum(), lift=1.6 * finest if bodies else 0)
        if (rows := -(-(int(counts.sum()) + self._cloud_columns) // _ROW)) > self._columns.size[1]:
            self._columns.resize((_ROW, rows + rows // 2))
