"""Puts geometry on the GPU and records its draws, one for each material of each distinct geometry."""

import itertools
import weakref
from dataclasses import dataclass

import numpy as np
from PIL import Image

from fogbank.color import linear_from_srgb
from fogbank.formats.model import Part
from fogbank.gpu import Bindings, Buffer, Record, Texture, sampler, struct
from fogbank.gpu.commands import Bundle, Draw
from fogbank.gpu.pipelines import raster
from fogbank.scene.chunks import in_chunks
from fogbank.scene.level import Geometry
from fogbank.scene.poses import DISSOLVING, FADED, NO_POSES, Poses

_SHADER = "scene/drawing.wgsl"
_LARGEST_TEXTURE = 8192
_LINEAR = linear_from_srgb(np.arange(256) / 255)
_ENCODED = np.searchsorted(linear_from_srgb(np.arange(0.5, 255) / 255), np.arange(65536) / 65535).astype(np.uint8)


@dataclass(frozen=True)
class Piece:
    """A part on the GPU."""

    attributes: tuple[Buffer, ...]
    formats: tuple[tuple[str, int], ...]
    indices: Buffer
    index_count: int
    bindings: Bindings
    alpha_mode: str
    chunks: np.ndarray  # the box of each run of triangles, as scene/chunks.py makes them


_pieces: "weakref.WeakKeyDictionary[Geometry, list[Piece]]" = weakref.WeakKeyDictionary()


def _texture(texels: np.ndarray | None) -> Texture:
    image = Image.new("RGBA", (1, 1), "white") if texels is None else Image.fromarray(texels)
    image.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
    levels = max(image.size).bit_length()
    texture = Texture("base colour", "rgba8unorm-srgb", image.size, "read", levels)
    texture.write(np.asarray(image))
    # Band by band, since Pillow would lose the colour under zero alpha, which opaque materials show.
    *colors, alpha = image.split()
    linear = [band.point(_LINEAR.tolist(), "F") for band in colors]
    for level in range(1, levels):
        half = max(alpha.width // 2, 1), max(alpha.height // 2, 1)
        *linear, alpha = (band.resize(half, Image.Resampling.BOX) for band in (*linear, alpha))
        encoded = [_ENCODED[(np.asarray(band) * 65535).astype(np.uint16)] for band in linear]
        texture.write(np.stack([*encoded, np.asarray(alpha)], axis=-1), level=level)
    return texture


def _upload(part: Part, origin: np.ndarray, texture: Texture) -> Piece:
    vertices = (part.vertices - origin).astype(np.float32)
    given = (vertices, part.normals, part.uvs, part.colors)
    absent = ((0, 0, 0), (0, 0, 0), (0, 0), (1, 1, 1, 1))
    buffers, formats = [], []
    for values, fallback in zip(given, absent, strict=True):
        filled = np.tile(fallback, (len(part.vertices), 1)) if values is None else values
        buffers.append(Buffer.holding("vertices", filled.astype(np.float32, copy=False), "VERTEX"))
        formats.append((f"float32x{len(fallback)}", 4 * len(fallback)))
    source = part.material
    material = Record("material", struct(_SHADER, "Material"))
    material.set(
        color=source.color,
        cutoff=source.alpha_cutoff * (source.alpha_mode == "mask"),
        opaque=source.alpha_mode == "opaque",
    )
    bindings = Bindings(material=material, base_color=texture, base_sampler=sampler(*source.wrap, mips=True))
    triangles, chunks = in_chunks(vertices, part.triangles, keep_order=source.alpha_mode == "blend")
    indices = Buffer.holding("indices", triangles, "INDEX")
    return Piece(tuple(buffers), tuple(formats), indices, part.triangles.size, bindings, source.alpha_mode, chunks)


def pieces_of(geometry: Geometry) -> list[Piece]:
    if geometry not in _pieces:
        images = {id(part.material.texture): part.material.texture for part in geometry.parts}
        textures = {key: _texture(image) for key, image in images.items()}
        _pieces[geometry] = [_upload(p, geometry.origin, textures[id(p.material.texture)]) for p in geometry.parts]
    return _pieces[geometry]


def instances_of(poses: Poses) -> np.ndarray:
    """The shader's `Instance` for each, as rows of floats."""
    rows = np.zeros((len(poses), 20), np.float32)
    rows[:, :12], rows[:, 12:16], rows[:, 16] = poses.matrices.reshape(-1, 12), poses.colors, poses.presence
    return rows


def pieces_drawn(geometry: Geometry, batch: int, glass: bool) -> list[tuple[Piece, bool]]:
    """A batch's pieces that are `glass`, or those that are not, and whether pixels may be cut out of each."""
    pieces = [it for it in pieces_of(geometry) if bool(batch & FADED or it.alpha_mode == "blend") == glass]
    return [(it, bool(it.alpha_mode == "mask" or batch & DISSOLVING)) for it in pieces]


@dataclass
class _Batch:
    instances: Buffer
    stamps: bytes = b""
    room: int = 0  # instances that the bundle draws. Spare ones have no size, so it lasts as units come and go
    bundle: Bundle | None = None


class Painter:
    """Draws poses with one shader, which has `vertex` and `fragment` entry points and `MASKED` and `GLASS` constants.

    It draws either what is opaque or masked, or else what is `glass`: blended materials, and meshes of low opacity.
    """

    def __init__(self, shader: str, targets: tuple[str, ...], bindings: Bindings, glass: bool = False) -> None:
        self._shader, self._targets, self._bindings, self._glass = shader, targets, bindings, glass
        self.forget()

    def forget(self) -> None:
        """Call this when a resource in `bindings` has been replaced or has grown."""
        # A batch lasts as long as its geometry, so that meshes can be animated by swapping theirs.
        self._batches: weakref.WeakKeyDictionary[Geometry, dict[int, _Batch]] = weakref.WeakKeyDictionary()
        self._poses = NO_POSES
        self._bundles: list[Bundle] = []

    def bundles(self, poses: Poses) -> list[Bundle]:
        if poses.equals(self._poses):
            return self._bundles
        rows = (poses.glassy if self._glass else ~poses.faded).nonzero()[0]
        keys = poses.batches().take(rows)
        order = keys.argsort(kind="stable")
        rows, keys = rows.take(order), keys.take(order)
        edges = [0, *((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist(), len(rows)][: 1 + len(rows)]
        stamps, instances = poses.stamps.take(rows), instances_of(poses).take(rows, 0)
        bundles = []
        # In the order of the stage, which decides between surfaces that lie in one plane.
        for first, end in sorted(itertools.pairwise(edges), key=lambda run: rows[run[0]]):
            key, count, own = int(keys[first]), end - first, stamps[first:end].tobytes()
            batches = self._batches.setdefault(geometry := poses.geometries[rows[first]], {})
            batch = batches[key] = batches.get(key) or _Batch(Buffer("instances"))
            if own != batch.stamps or batch.bundle is None:
                spare = 8 if key & DISSOLVING else (count + 6) // 8
                room = batch.room if count <= batch.room <= count + 2 * spare else count + spare
                padded = np.zeros((room, instances.shape[1]), np.float32)
                padded[:count] = instances[first:end]
                batch.instances.write(padded)
                if room != batch.room or batch.bundle is None:
                    batch.bundle = self._bundle(geometry, key, batch.instances, room)
                batch.stamps, batch.room = own, room
            bundles.append(batch.bundle)
        self._poses, self._bundles = poses, bundles
        return bundles

    def _bundle(self, geometry: Geometry, batch: int, instances: Buffer, count: int) -> Bundle:
        pieces = pieces_drawn(geometry, batch, self._glass)
        return Bundle(self._targets, [self._draw(piece, masked, instances, count) for piece, masked in pieces])

    def _draw(self, piece: Piece, masked: bool, instances: Buffer, count: int) -> Draw:
        entries = ("vertex", "fragment") if self._targets or masked else ("vertex",)
        pipeline = raster(
            self._shader, entries, (("MASKED", masked), ("GLASS", self._glass)), piece.formats, self._targets
        )
        bindings = Bindings(piece.bindings, self._bindings, instances=instances)
        return Draw(pipeline, bindings, piece.attributes, piece.indices, piece.index_count, count)
