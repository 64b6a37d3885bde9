"""A cloud's settings as clouds/field.wgsl reads them."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from fogbank.clouds.bricks import Brick, Bricks, sculpt_of
from fogbank.clouds.cloud import Cloud
from fogbank.gpu.shaders import constant
from fogbank.scene.transforms import look_along, rotation_matrix

SHADER = "clouds/field.wgsl"
_CELLS, _TOP = constant(SHADER, "BUMP_CELLS"), constant(SHADER, "BUMP_TOP")
_SPREAD = np.array([0.8191725, 0.6710436, 0.5497005])  # multiples of this lie evenly in a cube
# The weights in the dissolve term of the sweep along its axis, the opening, the depth and the pattern.
_STYLES = {
    "noise": (0, 0, 0.42, 0.9),
    "point": (0, 0.8, 0.12, 0.55),
    "direction": (0.26, 0, 0.15, 0.85),
    "shape": (0, 0, 0, 0.25),
}


@dataclass(frozen=True)
class Stance:
    """How a cloud's own frame lies in the world."""

    turn: np.ndarray  # world from own
    offset: np.ndarray  # of its middle from its position
    radius: float
    half: np.ndarray  # in radii, of a box that holds its bumps and soft edge too
    noise_frequency: float
    noise_total: float
    seeds: np.ndarray  # three numbers from 0 to 1

    @classmethod
    def of(cls, cloud: Cloud) -> "Stance":
        sculpt, turn = sculpt_of(cloud.shape), _turn(cloud.rotation)
        total = cloud.noise_strength * sum(cloud.persistence**octave for octave in range(cloud.octaves))
        half = sculpt.brick.half + _TOP * total + cloud.softness / 2
        offset, radius = turn @ sculpt.middle * cloud.scale, sculpt.radius * cloud.scale
        return cls(
            turn, offset, radius, half, 1 / (_CELLS * cloud.noise_scale), total, (0.5 + cloud.seed * _SPREAD) % 1
        )


_turn = functools.lru_cache(64)(rotation_matrix)


def bricks_of(cloud: Cloud) -> tuple[Brick, ...]:
    shapes = (cloud.shape, cloud.dissolve_shape if cloud.dissolve_style == "shape" else None)
    return tuple(sculpt_of(shape).brick for shape in shapes if shape is not None)


def cloud_row(cloud: Cloud, stance: Stance, bricks: Bricks, look: int) -> tuple[Any, ...]:
    own_from_world = np.zeros((3, 4))
    own_from_world[:, :3] = stance.turn.T
    return (
        own_from_world,
        bricks.describe(sculpt_of(cloud.shape).brick),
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
    own = sculpt_of(cloud.shape)
    sweep, opening, depth, roughness = _STYLES[cloud.dissolve_style]
    axes = look_along(cloud.dissolve_direction @ stance.turn) if sweep else np.eye(3)
    cells = cloud.dissolve_scale * np.array([[0.7], [0.7], [2.3]] if sweep else [[1.0]] * 3)  # blown into streaks
    point, cutter, cutter_radius = cloud.dissolve_point or own.middle, own.brick, 0.0
    if cloud.dissolve_style == "shape" and cloud.dissolve_shape:
        cut = sculpt_of(cloud.dissolve_shape)
        point, cutter, cutter_radius = cut.middle, cut.brick, cut.radius / own.radius
    return (
        np.column_stack([axes / (_CELLS * cells), stance.seeds[::-1]]),
        sweep * axes[2],
        cloud.dissolve,
        (point - own.middle) / own.radius,
        opening,
        cloud.glow,
        cloud.glow_width,
        depth,
        roughness * cells[0, 0],
        cutter_radius,
        bricks.describe(cutter),
    )
