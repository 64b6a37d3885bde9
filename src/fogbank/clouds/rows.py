"""A cloud's settings as clouds/field.wgsl reads them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fogbank.clouds.bricks import Brick, Bricks, Sculpt, sculpt_of
from fogbank.clouds.cloud import Cloud
from fogbank.gpu.shaders import constant
from fogbank.scene.transforms import look_along, rotation_matrix

SHADER = "clouds/field.wgsl"
MOST_SWAY = 0.06  # radii, for each radius of height
_CELLS, _TOP = (constant("clouds/bumps.wgsl", name) for name in ("BUMP_CELLS", "BUMP_TOP"))
_SPREAD = np.array([0.8191725, 0.6710436, 0.5497005])  # multiples of this lie evenly in a cube
_AXES = np.eye(3).tolist()
# The weights in the dissolve term of the sweep along its axis, the opening, the depth and the pattern.
_STYLES = {
    "noise": (0, 0, 0.42, 0.9),
    "point": (0, 0.8, 0.12, 0.55),
    "direction": (0.26, 0, 0.15, 0.85),
    "shape": (0, 0, 0, 0.25),
}


class Stance(NamedTuple):
    """How a cloud's own frame lies in the world."""

    sculpt: Sculpt
    turn: np.ndarray  # world from own
    offset: list[float]  # of its middle from its position
    radius: float
    half: np.ndarray  # in radii, of a box that holds its bumps and soft edge too
    extent: list[float]  # in metres, of a box in the world that holds that one as it sways
    noise_frequency: float
    noise_total: float
    seeds: list[float]  # three numbers from 0 to 1

    @staticmethod
    def of(cloud: Cloud) -> "Stance":
        return next(stances_of([cloud]))


def stances_of(clouds: Sequence[Cloud]) -> Iterator[Stance]:
    """NumPy takes about as long over thousands of clouds as over a few."""
    sculpts, turns = [sculpt_of(cloud.shape) for cloud in clouds], rotation_matrix([cloud.rotation for cloud in clouds])
    totals = [cloud.noise_strength * sum(cloud.persistence**i for i in range(cloud.octaves)) for cloud in clouds]
    numbers = [(cloud.scale, cloud.softness, cloud.turbulence, cloud.seed, cloud.noise_scale) for cloud in clouds]
    scale, softness, turbulence, seed, noise_scale = np.array(numbers).T
    radii = scale * [sculpt.radius for sculpt in sculpts]
    halves = np.array([sculpt.brick.half for sculpt in sculpts]).T + (_TOP * np.array(totals) + softness / 2)
    offsets = np.einsum("nij,nj,n->ni", turns, [sculpt.middle for sculpt in sculpts], scale)
    extents = np.einsum("nij,jn,n->ni", np.abs(turns), halves + 1.2 * MOST_SWAY * turbulence * halves[1], radii)
    frequencies, seeds = 1 / (_CELLS * noise_scale), (0.5 + seed[:, None] * _SPREAD) % 1
    columns = (
        offsets.tolist(),
        radii.tolist(),
        halves.T,
        extents.tolist(),
        frequencies.tolist(),
        totals,
        seeds.tolist(),
    )
    return map(Stance, sculpts, turns, *columns)


def bricks_of(cloud: Cloud) -> tuple[Brick, ...]:
    shapes = (cloud.shape, cloud.dissolve_shape if cloud.dissolve_style == "shape" else None)
    return tuple(sculpt_of(shape).brick for shape in shapes if shape is not None)


def cloud_row(cloud: Cloud, stance: Stance, bricks: Bricks, look: int) -> tuple[Any, ...]:
    return (
        [(*axis, 0.0) for axis in stance.turn.T.tolist()],
        bricks.places[stance.sculpt.brick],
        cloud.density,
        cloud.softness,
        cloud.cutoff,
        cloud.shadow,
        stance.noise_frequency,
        cloud.noise_strength * (cloud.octaves > 0),
        stance.noise_total,
        cloud.noise_space == "world",
        cloud.octaves,
        cloud.persistence,
        cloud.lacunarity,
        look,
        cloud.softness > 0 or cloud.cutoff > 0 or cloud.octaves > 1 or cloud.noise_space == "world",
        stance.radius,
        _melt(cloud, stance, bricks),
    )


def _melt(cloud: Cloud, stance: Stance, bricks: Bricks) -> tuple[Any, ...]:
    own = stance.sculpt
    sweep, opening, depth, roughness = _STYLES[cloud.dissolve_style]
    axes = look_along(cloud.dissolve_direction @ stance.turn).tolist() if sweep else _AXES
    stretches = (0.7, 0.7, 2.3) if sweep else (1, 1, 1)  # blown into streaks
    tiles = [_CELLS * cloud.dissolve_scale * stretch for stretch in stretches]
    point, cutter, cutter_radius = cloud.dissolve_point, own.brick, 0.0
    if cloud.dissolve_style == "shape" and cloud.dissolve_shape:
        cut = sculpt_of(cloud.dissolve_shape)
        point, cutter, cutter_radius = cut.middle.tolist(), cut.brick, cut.radius / own.radius
    return (
        [(x / t, y / t, z / t, seed) for (x, y, z), t, seed in zip(axes, tiles, stance.seeds[::-1], strict=True)],
        [sweep * part for part in axes[2]],
        (point - own.middle) / own.radius if point else 0.0,
        opening,
        cloud.glow,
        cloud.glow_width,
        depth,
        roughness * cloud.dissolve_scale * stretches[0],
        cutter_radius,
        bricks.places[cutter],
    )
