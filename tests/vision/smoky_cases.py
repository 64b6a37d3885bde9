"""Seeded worlds with smoke of every kind, and where sight in them differs from `world.transmittance`."""

import numpy as np
from vision import sight_oracle as oracle

import fogbank as fb


def smoky_world(seed):
    """Its level has walls that its fog has not, so rays cross smoke that ends at a wall."""
    rng = np.random.default_rng(seed)
    starts = rng.uniform(-8, 8, (4, 2))
    world = fb.World(fb.Level.from_walls(np.hstack([starts, starts + rng.uniform(-6, 6, (4, 2))]), height=3), seed)
    for x, z in rng.uniform(-7, 7, (rng.integers(1, 4), 2)).tolist():
        looks = {
            "density": rng.choice([1.5, 26, 200]),
            "softness": rng.choice([0.04, 0.2, 1.5]),
            "noise_scale": rng.choice([0.3, 1, 3]),
            "noise_strength": rng.uniform(0.2, 1),
            "threshold": rng.choice([0, 0, 0.5]),
            "octaves": int(rng.integers(1, 6)),
        }
        world.add(fb.Smoke((x, 0.2, z), volume=rng.uniform(20, 90), **looks if seed % 3 else {}))
    world.step(rng.choice([0.7, 4, 4, 21]))
    eyes, height = rng.uniform(-11, 11, (6, 2)), rng.uniform(0.5, 1.8)
    for x, z in eyes[: seed % 4].tolist():
        world.shoot((x, height, z), (-x, 0, -z), rng.uniform(0.1, 0.6))
    if seed % 5 == 0:
        world.explode((2, 0.5, 1), 5)
    world.step(0.4)
    world.fog_of_war = fb.FogOfWar(
        (80, 80), 0.3, (-12, -12), teams=6, smoke_threshold=rng.choice([0.02, 0.1, 0.1, 0.6])
    )
    return world, eyes, height


def transmittances(world, eye, height):
    """From an eye to each cell."""
    fog = world.fog_of_war
    ends = np.insert(fog.centres(oracle.centres(fog.size) - 0.5), 1, height, axis=1)
    return world.transmittance(np.tile((eye[0], height, eye[1]), (len(ends), 1)), ends).reshape(fog.size[::-1])


def disagreements(seed):
    """For each cell that is decided otherwise, its optical depth over the threshold's. And the share that is seen."""
    world, eyes, height = smoky_world(seed)
    fog = world.fog_of_war
    fog.update(eyes, 40, np.arange(len(eyes)), eye_height=height)
    through = np.array([transmittances(world, eye, height) for eye in eyes])
    seen, threshold = np.array([fog.visible(team) for team in range(len(eyes))]), fog.settings.smoke_threshold
    return np.log(through[seen != (through >= threshold)].clip(1e-9)) / np.log(threshold), seen.mean()
