"""The shapes of one world's clouds, each baked once to a brick in one atlas."""

import functools
import weakref
from dataclasses import dataclass, field

import numpy as np

from fogbank.clouds.slots import Slots
from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct
from fogbank.gpu.shaders import constant
from fogbank.scene.shapes import Shape, moved_steps
from fogbank.scene.transforms import affine

MAX_SHAPES = 512
_SHADER = "clouds/bricks.wgsl"
_SLOT = np.array([96, 64, 72])  # voxels
_PILE = 16  # slots along z, before another pile is begun
_ROW = 4 * int(constant(_SHADER, "ROW_PAIRS"))  # bytes
_MARGIN = constant("clouds/field.wgsl", "BRICK_MARGIN")
_PLAIN_VOXELS = 52**3  # for one primitive; more get more, up to a whole slot


@dataclass(frozen=True)
class Brick:
    """A shape at the origin with a radius of one. Shapes that differ only in place and size are one brick."""

    key: bytes
    steps: np.ndarray = field(compare=False)
    half: np.ndarray = field(compare=False)  # of its box

    @functools.cached_property
    def voxels(self) -> np.ndarray:
        sides = 2 * (self.half + _MARGIN)
        voxel = (sides.prod() / (_PLAIN_VOXELS * (1 + len(self.steps) / 40))) ** (1 / 3)
        return np.clip(4 * np.ceil(sides / voxel / 4), 16, _SLOT).astype(int)

    @functools.cached_property
    def voxels_per_radius(self) -> np.ndarray:
        return (self.voxels - 1) / (2 * (self.half + _MARGIN))


@dataclass(frozen=True)
class Sculpt:
    """Where a shape's brick lies in the shape's own coordinates."""

    brick: Brick
    middle: np.ndarray
    radius: float


_sculpts: "weakref.WeakKeyDictionary[Shape, Sculpt]" = weakref.WeakKeyDictionary()


def sculpt_of(shape: Shape) -> Sculpt:
    if shape not in _sculpts:
        steps, box = shape.program()
        middle, half = box.mean(axis=0), (box[1] - box[0]) / 2
        radius = max(float(half.max()), 1e-3)
        steps = moved_steps(steps, affine(np.eye(3) / radius, -middle / radius), 1 / radius)
        # With each step's scale worked into its sizes, balls of any radius come to the same numbers.
        steps["own_from_shape"] *= steps["scale"][:, None, None]
        steps["size"] *= steps["scale"][:, None]
        steps["scale"] = 1
        numbers = np.column_stack([steps[name].reshape(len(steps), -1) for name in steps.dtype.names or ()])
        key = np.rint(numbers * 1e5).astype(np.int64).tobytes()
        _sculpts[shape] = Sculpt(Brick(key, steps, half / radius), middle, radius)
    return _sculpts[shape]


@functools.cache
def bump_tile() -> Texture:
    side = int(constant("media/noise.wgsl", "NOISE_SIDE"))
    bumps, pairs = Texture("cloud bumps", "r16float", (side,) * 3, "read"), Buffer("voxels", nbytes=_ROW * side**2)
    with Commands() as commands:
        commands.run("noise", kernel(_SHADER, "bumps"), Bindings(voxel_pairs=pairs), (side // 2, side, side))
        bumps.copy_from(commands.encoder, pairs, _ROW, bumps.size, (0, 0, 0))
    return bumps


class Bricks:
    def __init__(self) -> None:
        self.slots: Slots[Brick] = Slots()
        self.places: dict[Brick, tuple[np.ndarray, ...]] = {}  # each as the shader's `Brick`, but in voxels
        self._unbaked: set[Brick] = set()
        self._atlas = Texture("cloud bricks", "r16float", (1, 1, 1), "read")
        self._slopes = Texture("cloud slopes", "rgba16float", (1, 1, 1), "write")
        self._job = Record("brick job", struct(_SHADER, "BrickJob"))
        self._steps, self._masks, self._blocks, self._pairs = map(Buffer, ("shape", "step masks", "blocks", "voxels"))
        self._baking = Bindings(
            brick_job=self._job,
            shape_steps=self._steps,
            step_masks=self._masks,
            block_distances=self._blocks,
            voxel_pairs=self._pairs,
            baked=self._slopes,
        )
        self.bindings = Bindings(cloud_bricks=self._atlas, cloud_slopes=self._slopes)

    def check_room(self, coming: list[Brick], going: list[Brick]) -> None:
        if self.slots.count_after(coming, going) > MAX_SHAPES:
            raise ValueError(
                f"shape: a world's clouds may have at most {MAX_SHAPES} different shapes; "
                "let clouds share one, and vary their rotation, scale and seed"
            )

    def take(self, brick: Brick) -> None:
        if self.slots.take(brick):
            self._unbaked.add(brick)
            self.places[brick] = brick.half, brick.voxels_per_radius, self._corner(brick) + brick.voxels / 2

    def release(self, brick: Brick) -> None:
        if self.slots.release(brick):
            self._unbaked.discard(brick)
            del self.places[brick]

    def _corner(self, brick: Brick) -> np.ndarray:
        pile, level = divmod(self.slots[brick], _PILE)
        return _SLOT * (pile // _PILE, pile % _PILE, level)

    def fit(self, bricks: np.ndarray) -> None:
        """Turn `places` into the atlas's coordinates, after `bake` has settled its size."""
        for name in ("scale", "middle"):
            bricks[name] /= self._atlas.size

    def bake(self) -> None:
        """Each brick is a submission of its own, since they share one job."""
        if not self._unbaked:
            return
        self.bindings["bumps"] = bump_tile()  # only now, so that a world with no clouds never pays for them
        needed = np.max([self._corner(brick) + _SLOT for brick in self._unbaked] + [self._atlas.size], axis=0)
        self._atlas.resize(tuple(needed.tolist()), keep=True)
        self._slopes.resize(tuple((needed // 4).tolist()), keep=True)
        for brick in list(self._unbaked):
            blocks, words = brick.voxels // 4, -(-len(brick.steps) // 32)
            count = int(blocks.prod())
            self._job.set(
                low=-brick.half - _MARGIN,
                voxel=1 / brick.voxels_per_radius,
                steps=len(brick.steps),
                words=words,
                blocks=blocks,
                corner=self._corner(brick) // 4,
            )
            self._steps.write(brick.steps)
            self._masks.reserve(4 * words * count)
            self._blocks.reserve(4 * count)
            self._pairs.reserve(_ROW * int(brick.voxels[1:].prod()))
            with Commands() as commands:
                commands.run("bake", kernel(_SHADER, "prune"), self._baking, count)
                commands.run("bake", kernel(_SHADER, "blur"), self._baking, count)
                commands.run("bake", kernel(_SHADER, "fill"), self._baking, 16 * count)
                self._atlas.copy_from(
                    commands.encoder, self._pairs, _ROW, brick.voxels.tolist(), self._corner(brick).tolist()
                )
            self._unbaked.remove(brick)
