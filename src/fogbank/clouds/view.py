"""Draws one world's clouds for one view, and puts them among the other media."""

import itertools
from collections.abc import Callable, Collection

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.clouds import Clouds
from fogbank.clouds.fronts import Fronts, compile_fronts
from fogbank.clouds.shadow import MAX_TILES, ShadowTiles, SizeClass, size_classes
from fogbank.clouds.slots import ranked
from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, gpu, kernel, struct
from fogbank.gpu.shaders import constant
from fogbank.media.features import Features
from fogbank.media.quality import Quality
from fogbank.scene.transforms import bounds_of, corners

CLOUD_VIEWS = ("cloud_distance", "cloud_normal", "cloud_noise", "cloud_dissolve")
_BINS, _VIEW, _MERGE = "clouds/bins.wgsl", "clouds/view.wgsl", "clouds/merge.wgsl"
_BEAMS, _SHADOW = "clouds/beams.wgsl", "clouds/shadow.wgsl"
_TILE = int(constant(_BINS, "TILE"))
_BEAM_LANES = int(constant(_BEAMS, "BEAM_LANES"))
_EVERYWHERE = np.array([[-np.inf] * 2, [np.inf] * 2])


class CloudView:
    def __init__(self, clouds: Clouds, bindings: Bindings) -> None:
        self._clouds = clouds
        self.shown = np.zeros(0, np.intp)  # slots
        self.shadow = ShadowTiles()
        self._job = Record("cloud job", struct(_BINS, "CloudJob"))
        self._lenses = Record("lenses", struct(_BINS, "Lens"), 1 + MAX_TILES)
        self._ranks, self._lines, self._lights = map(Buffer, ("ranks", "bins", "cloud light"))
        self._busy = Buffer("busy tiles", "STORAGE|INDIRECT")
        self._fronts = Fronts(bindings, for_view=True)
        self._stretches = Texture("cloud stretches", "rgba32uint", (1, 1), "write")
        self._far, self._near, self._veiled, self._merged = (
            Texture("clouds", "rgba16float", (1, 1), "write") for _ in range(4)
        )
        self._depth = Texture("cloud depth", "r32uint", (1, 1), "write")
        written: dict[str, Buffer | Texture] = {
            "cloud_lines": self._lines,
            "stretches": self._stretches,
            "far_clouds": self._far,
            "near_clouds": self._near,
            "cloud_depth": self._depth,
        }
        self._bindings = Bindings(
            bindings,
            cloud_job=self._job,
            lenses=self._lenses,
            ranks=self._ranks,
            cloud_lights=self._lights,
            busy_tiles=self._busy,
            new_busy=self._busy,
            shadow_windows=self.shadow.windows,
            **written,
            **{f"new_{name}": resource for name, resource in written.items()},
        )
        self._seeing = Bindings(self._bindings, cloud_fronts=self._fronts.found)
        self._veiling = Bindings(self._bindings)
        self._merging: dict[Texture | None, Bindings] = {}
        self._classes: tuple[object, list[SizeClass]] = (None, [])
        self._among = self._is_veiled = False
        self._compiled: set[tuple[object, ...]] = set()

    def choose(self, hidden: Collection[Cloud]) -> bool:
        """Says whether there is any cloud to draw."""
        clouds = self._clouds
        slots = [clouds.slots[cloud] for cloud in hidden if cloud in clouds.slots]
        self.shown = np.setdiff1d(clouds.left, slots) if slots else clouds.left
        self.shadow.tiles = []
        return len(self.shown) > 0

    def fit_shadows(self, sun_axes: np.ndarray, receivers: np.ndarray | None, eye: np.ndarray, side: int) -> None:
        """`receivers` is a box round all that a shadow may fall on, or None where that is unknown."""
        clouds, axes = self._clouds, sun_axes[:2]
        if self._classes[0] is not self.shown:
            self._classes = self.shown, size_classes(self.shown, clouds.radii)
        corners_from_space = np.empty((4, 6), np.float32)
        corners_from_space[:2, :3], corners_from_space[2:, :3] = axes, -axes
        corners_from_space[:2, 3:] = corners_from_space[2:, 3:] = -np.abs(axes)
        least = np.einsum("ij,jn->in", corners_from_space, clouds.spaces)
        seen = _EVERYWHERE if receivers is None else bounds_of(corners(receivers) @ axes.T)
        self.shadow.fit(self._classes[1], least, seen, axes @ eye, side)

    def bin(
        self,
        commands: Commands,
        size: tuple[int, int],
        clip_from_world: np.ndarray,
        depth_from_world: np.ndarray,
        sun_axes: np.ndarray,
    ) -> None:
        """Sort the clouds, and find the tiles that each touches."""
        clouds, shown, tiles = self._clouds, self.shown, self.shadow.tiles
        forward = depth_from_world[:3]
        nearest = np.einsum("j,jn->n", np.concatenate([forward, -np.abs(forward)], dtype=np.float32), clouds.spaces)
        self._ranks.write(ranked(shown, np.maximum(nearest.take(shown) + float(depth_from_world[3]), 0)))

        lenses = self._lenses.values[: 1 + len(tiles)]
        x, y, _, w = clip_from_world
        lenses[0] = (
            ((x + w) * size[0] / 2, (w - y) * size[1] / 2, w),
            [-(-side // _TILE) for side in size],
            (0, 1e30),
            0,
        )
        for index, ((corner, texel, sides), radii) in enumerate(zip(tiles, self.shadow.radii, strict=False), 1):
            rows = [(*axis, 0.5 - at / texel) for axis, at in zip((sun_axes[:2] / texel).tolist(), corner, strict=True)]
            lenses[index] = (*rows, (0, 0, 0, 1)), [-(-side // _TILE) for side in sides], radii, 0
        lines = lenses["tiles"].sum(axis=1)
        lenses["first_line"] = lines.cumsum() - lines
        self._lenses.write(lenses)
        words = -(-len(shown) // 32)
        self._job.set(count=len(shown), words=words)
        self._lines.reserve(4 * words * int(lines.sum()))
        commands.run("cloud bins", kernel(_BINS, "bin"), self._bindings, (64 * words, len(lenses)))

    def draw_shadows(self, commands: Commands, flat: bool) -> None:
        if tiles := self.shadow.tiles:
            threads = (*map(max, zip(*(sides for _, _, sides in tiles), strict=True)), len(tiles))
            commands.run("clouds", kernel(_SHADOW, FLAT=flat, **self._clouds.features), self._bindings, threads)

    def trace(
        self,
        commands: Commands,
        size: tuple[int, int],
        pixel_size: np.ndarray,
        quality: Quality,
        features: Features,
        behind: np.ndarray | None,
        debug: str | None,
    ) -> Texture:
        """`behind` is a box round the media and glass, if any of them may lie behind a cloud.

        Returns the clouds' light and transmittance, which are whole unless there are other media or glass.
        """
        clouds, bindings, samples = self._clouds, self._seeing, quality.cloud_samples
        self._among, self._is_veiled = behind is not None, False
        retrace = quality.retraces_clouds(size[1])
        backdrop = 0.3 if quality.antialias else 0.9999
        low, high = np.zeros((2, 3)) if behind is None else behind
        self._job.set(
            pixel=pixel_size,
            step=quality.cloud_step,
            media_low=low,
            media_high=high,
            backdrop=backdrop,
            most_doubt=quality.cloud_edges,
        )
        tiles = tuple(-(-side // _TILE) for side in size)
        self._stretches.resize((4 * tiles[0], 4 * tiles[1]))
        self._busy.reserve(16 + 12 * tiles[0] * tiles[1])
        for texture in (self._far, *(self._near, self._depth) * self._among):
            texture.resize(size)
        self._lights.reserve(48 * len(clouds.radii))
        constants: Features = {
            "FLAT": quality.flat_clouds,
            "SAMPLES": samples,
            "SUPERSAMPLED": samples > 1 or retrace,
            "RETRACE": retrace,
            "AMONG_MEDIA": self._among,
            "CLOUD_DEBUG": CLOUD_VIEWS.index(debug) + 1 if debug in CLOUD_VIEWS else 0,
            "WHOLE_BOXES": debug == "cloud_distance",
            **clouds.features,
        }
        # Dispatches that share a name share a pass, in which a GPU overlaps them. All but the last are mostly waiting.
        if clouds.melting:
            self._fronts.cast(commands, "cloud bins", clouds.melting, constants)
        commands.run("cloud bins", kernel("clouds/light.wgsl", **features), bindings, len(self.shown))
        commands.run("cloud bins", kernel(_VIEW, "clear", **constants), bindings, size)
        if clouds.melting:
            self._fronts.find(commands, clouds.melting, len(clouds.radii))
        self._compile_ahead(constants)
        beams = kernel(_BEAMS, "beams", **constants)
        commands.run("cloud beams", beams, bindings, (tiles[0] * _BEAM_LANES, tiles[1]))
        self.draw_shadows(commands, quality.flat_clouds)
        commands.run("clouds", kernel(_VIEW, "trace", **constants), bindings, self._busy)
        return self._far

    def _compile_ahead(self, constants: Features) -> None:
        """On a GPU, neither a first dissolve nor a first smoke behind a cloud should have to wait for a compiler."""
        key = tuple({**constants, "DISSOLVING": None, "AMONG_MEDIA": None}.values())
        if gpu().software or constants["CLOUD_DEBUG"] or key in self._compiled:
            return
        self._compiled.add(key)
        for dissolving, among in itertools.product((False, True), repeat=2):
            coming = constants | {"DISSOLVING": dissolving, "AMONG_MEDIA": among}
            for shader, entry in ((_BEAMS, "beams"), (_VIEW, "trace"), (_VIEW, "clear"), (_SHADOW, "main")):
                kernel(shader, entry, **coming)
        compile_fronts(constants)

    def may_precede(self, box: np.ndarray, eye: np.ndarray | None) -> bool:
        """False if no ray meets a cloud before it has left this box. `eye` is None where rays are parallel."""
        if eye is None:
            return True
        centres, extents = self._clouds.spaces[:3], self._clouds.spaces[3:]
        above = centres[1] - extents[1] >= max(box[1, 1], eye[1])
        gaps = np.maximum(np.abs(centres - eye[:, None]) - extents, 0)
        beyond = (gaps * gaps).sum(axis=0) >= (np.abs(box - eye).max(axis=0) ** 2).sum()
        return not (above | beyond)[self.shown].all()

    def veil(self, commands: Commands, draw_media: Callable[[Texture], Texture]) -> None:
        """Put over the clouds that lie among media what is in front of them."""
        if self._among:
            self._veiling["effect"], self._veiling["new_merged"] = draw_media(self._depth), self._veiled
            self._veiled.resize(self._far.size)
            commands.run("cloud merge", kernel(_MERGE, "veil"), self._veiling, self._far.size)
            self._is_veiled = True

    def merge(self, commands: Commands, media: Texture | None, glass: Texture | None, debug: str | None) -> Texture:
        """All that lies in front of the scene, or else of a layer of `glass` with that depth."""
        bindings = self._merging.setdefault(glass, Bindings(self._bindings, new_merged=self._merged))
        bindings["near_clouds"] = self._veiled if self._is_veiled else self._near
        for name, texture in (("effect", media), ("scene_depth", glass)):
            if texture is not None:
                bindings[name] = texture
        self._merged.resize(self._far.size)
        program = kernel(
            _MERGE,
            "merge",
            OTHER_MEDIA=media is not None,
            AMONG_MEDIA=self._among,
            GLASS_LAYER=glass is not None,
            SHOWS_TRANSMITTANCE=debug == "transmittance",
        )
        commands.run("cloud merge", program, bindings, self._far.size)
        return self._merged
