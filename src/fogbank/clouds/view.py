"""Draws one world's clouds for one view."""

import itertools

import numpy as np

from fogbank.clouds.bins import Bins, tiles_over
from fogbank.clouds.clouds import Clouds
from fogbank.clouds.fronts import Fronts, compile_fronts
from fogbank.clouds.shadow import SHADOW_SHADER, ShadowTiles
from fogbank.gpu import Bindings, Buffer, Commands, Texture, gpu, kernel
from fogbank.gpu.shaders import constant
from fogbank.media.features import Features
from fogbank.media.quality import Quality

CLOUD_VIEWS = ("cloud_distance", "cloud_normal", "cloud_noise", "cloud_dissolve")
EDGE_BACKDROP = 0.3  # the grey over which smoothed edges are blended: see `light_over`
_BEAMS, _VIEW = "clouds/beams.wgsl", "clouds/view.wgsl"
_SEEN_TEXELS, _SEEN_ROW = (int(constant("clouds/seen.wgsl", name)) for name in ("SEEN_TEXELS", "SEEN_ROW"))
_MOST_BOUND = 1 << 27  # bytes: WebGPU's default limit. Past 16 million edges, a pixel keeps its one ray
_PLAIN: Features = {"UNUSUAL": False, "DISSOLVING": False, "CUTTING": False, "MANY_OCTAVES": False}


class CloudView:
    """After `trace`, `far` holds all clouds unless some are among media or glass. Those are in `near` and `depth`."""

    def __init__(self, clouds: Clouds, bins: Bins, shadows: ShadowTiles) -> None:
        self._clouds, self._bins, self._shadows = clouds, bins, shadows
        self.far, self.near = (Texture("clouds", "rgba16float", (1, 1), "write") for _ in range(2))
        self.depth = Texture("cloud depth", "r32uint", (1, 1), "write")
        self.is_among = False
        self._stretches = Texture("cloud stretches", "rgba32uint", (1, 1), "write")
        self._tiles = Texture("clouds of tiles", "rgba32uint", (1, 1), "write")
        self._seen = Texture("seen clouds", "rgba32uint", (1, 1), "write")
        self._plain, self._unusual = (Buffer("busy tiles", "STORAGE|INDIRECT") for _ in range(2))
        self._edges = Buffer("cloud edges")
        self._lanes = 1 if gpu().software else 4  # a GPU would wait on the tiles with most clouds
        self._fronts = Fronts(bins.bindings, for_view=True)
        self._compiled: set[tuple[object, ...]] = set()
        written: dict[str, Buffer | Texture] = {
            "stretches": self._stretches,
            "seen_clouds": self._seen,
            "edges": self._edges,
            "tile_clouds": self._tiles,
            "far_clouds": self.far,
            "near_clouds": self.near,
            "cloud_depth": self.depth,
        }
        self.bindings = Bindings(bins.bindings, cloud_fronts=self._fronts.found)
        self.bindings.update(new_plain_tiles=self._plain, plain_tally=self._plain, busy_tiles=self._plain)
        self.bindings.update(new_unusual_tiles=self._unusual, unusual_tally=self._unusual)
        self._for_unusual = Bindings(self.bindings, busy_tiles=self._unusual)
        self.bindings.update(written | {f"new_{name}": texture for name, texture in written.items()})

    def trace(
        self,
        commands: Commands,
        size: tuple[int, int],
        pixel_size: np.ndarray,
        quality: Quality,
        features: Features,
        behind: np.ndarray | None,
        debug: str | None,
    ) -> None:
        """`behind` is a box round the media and glass, if any of them may lie behind a cloud. Rays are put off."""
        clouds, bindings, samples = self._clouds, self.bindings, quality.cloud_samples
        self.is_among = behind is not None
        retrace = quality.retraces_clouds(size[1])
        backdrop = EDGE_BACKDROP if quality.antialias else 0.9999
        low, high = np.zeros((2, 3)) if behind is None else behind
        self._bins.job.set(
            pixel=pixel_size,
            step=quality.cloud_step,
            media_low=low,
            media_high=high,
            backdrop=backdrop,
            most_contrast=quality.cloud_edges,
        )
        tiles = tiles_over(size)
        self._tiles.resize(tiles)
        self._stretches.resize((4 * tiles[0], 4 * tiles[1]))
        for busy in (self._plain, self._unusual):
            busy.reserve(16 + 4 * tiles[0] * tiles[1])
        for texture in (self.far, *(self.near, self.depth) * self.is_among):
            texture.resize(size)
        self._seen.resize((_SEEN_TEXELS * _SEEN_ROW, -(-len(clouds.radii) // _SEEN_ROW)))
        self._edges.reserve(min(8 + 8 * 64 * tiles[0] * tiles[1] * retrace, _MOST_BOUND))
        constants: Features = {
            "FLAT": quality.flat_clouds,
            "SAMPLES": samples,
            "SUPERSAMPLED": samples > 1,
            "BEAM_LANES": self._lanes,
            "RETRACE": retrace,
            "AMONG_MEDIA": self.is_among,
            "CLOUD_DEBUG": CLOUD_VIEWS.index(debug) + 1 if debug in CLOUD_VIEWS else 0,
            "WHOLE_BOXES": debug == "cloud_distance",
            **clouds.features,
        }
        self._compile_ahead(constants)
        constants["UNUSUAL"] = constants["UNUSUAL"] or constants["DISSOLVING"]
        # Small dispatches are mostly waiting, so each follows one that it need not wait for and runs beside it.
        if clouds.melting:
            self._fronts.cast(commands, "cloud bins", clouds.melting, constants)
        commands.run("cloud bins", kernel("clouds/light.wgsl", **features), bindings, len(self._bins.shown))
        commands.run("cloud bins", kernel(_VIEW, "clear", **constants), bindings, size)
        if clouds.melting:
            self._fronts.find(commands, clouds.melting, len(clouds.radii))
        beams = kernel(_BEAMS, "beams", **constants)
        commands.overlap()
        commands.run("cloud beams", beams, bindings, (tiles[0] * self._lanes, tiles[1]), room=True)
        self._shadows.draw(commands, self._bins.bindings, quality.flat_clouds)
        commands.catch_up()
        with commands.putting_off():
            commands.run("clouds", kernel(_VIEW, "trace", **constants | _PLAIN), bindings, self._plain)
            if constants["UNUSUAL"]:
                commands.run("clouds", kernel(_VIEW, "trace", **constants), self._for_unusual, self._unusual)
            if retrace:
                threads = 32 * tiles[0], tiles[1]  # each workgroup takes edges until none is left
                commands.run("cloud edges", kernel(_VIEW, "retrace", **constants), bindings, threads)

    def _compile_ahead(self, constants: Features) -> None:
        """On a GPU, neither a first dissolve nor a first smoke behind a cloud should have to wait for a compiler."""
        key = tuple({**constants, "DISSOLVING": None, "AMONG_MEDIA": None}.values())
        if gpu().software or constants["CLOUD_DEBUG"] or key in self._compiled:
            return
        self._compiled.add(key)
        for dissolving, among in itertools.product((False, True), repeat=2):
            coming = constants | {"DISSOLVING": dissolving, "AMONG_MEDIA": among}
            coming["UNUSUAL"] = constants["UNUSUAL"] or dissolving
            for shader, entry in ((_BEAMS, "beams"), (_VIEW, "clear"), (SHADOW_SHADER, "main")):
                kernel(shader, entry, **coming)
            for features in (coming, coming | _PLAIN):
                kernel(_VIEW, "trace", **features)
            if constants["RETRACE"]:
                kernel(_VIEW, "retrace", **coming)
        compile_fronts(constants)
