"""A world's sun and sky, as the playback shaders take them."""

import numpy as np

from fogbank.world.world import World

SUN_UNIT, SKY_UNIT = "the radiance of a white matte surface that faces the light", "the radiance of an even sky"
_SKY_SHARES = np.array([0.26, 0.28, 0.46])  # between what media/lit.wgsl gives billows and what it gives volumes


def light_uniforms(world: World, axes: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """`to_light` is along the rows of `axes`, or else the world's. The sky becomes one colour."""
    sun, sky = world.sun, world.graded_sky()
    way = -np.array(sun.direction if sun else (0, -1, 0))
    return {
        "to_light": (np.eye(3) if axes is None else axes) @ way / np.linalg.norm(way),
        "sunlight": np.multiply(sun.color, sun.intensity) if sun else np.zeros(3),
        "skylight": _SKY_SHARES @ [sky.zenith, sky.horizon, sky.ground],
    }
