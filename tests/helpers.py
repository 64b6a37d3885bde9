"""Levels, worlds and measurements that the tests share. A soup is a (T, 3, 3) array of triangles."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation

import fogbank as fb

QUALITIES = ("low", "medium", "high", "reference")
SIZE = (96, 64)
GRENADE = (0, 0.3, 0)
BLOOMED = 4.0  # seconds; a default smoke is full grown, and far from fading
ROUNDING = 2e-3  # of a picture's 16-bit floats near one
SMOKY = 0.5  # extinction per metre from which a point counts as holding smoke
# The environment for Mesa's software OpenGL, beside any GPU's driver. wgpu can make no device on NVIDIA's OpenGL.
SOFTWARE_OPENGL = {
    "FOGBANK_ADAPTER": "opengl",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json",
}


def quad(corner, u, v, cuts=1, crack=0.0):
    """A parallelogram in `cuts` x `cuts` tiles, with `crack` metres between them."""
    corner, u, v = (np.array(it, float) for it in (corner, u, v))
    du, dv = (side / cuts - crack * side / (np.linalg.norm(side) or 1) for side in (u, v))
    starts = corner + np.indices((cuts, cuts)).reshape(2, -1).T @ np.array([u, v]) / cuts
    starts += (u / cuts - du + v / cuts - dv) / 2
    return (starts[:, None] + np.array([0 * du, du, du + dv, 0 * du, du + dv, dv])).reshape(-1, 3, 3)


def ground(height=0.0, half=40.0):
    return quad((-half, height, -half), (2 * half, 0, 0), (0, 0, 2 * half))


def wall(x, z=(-40, 40), y=(0, 20)):
    """Of zero thickness, across the x axis."""
    return quad((x, y[0], z[0]), (0, y[1] - y[0], 0), (0, 0, z[1] - z[0]))


def box(low, high, **tiling):
    sides = np.diag(np.subtract(high, low))
    faces = itertools.product(range(3), (0, 1))
    return np.concatenate([quad(low + far * sides[a], sides[a - 1], sides[a - 2], **tiling) for a, far in faces])


def partition(x, door, low, high):
    """A wall across a room from `low` to `high`, with a doorway 2.1 m tall between the two z of `door`."""
    y = low[1], high[1]
    pieces = wall(x, (low[2], door[0]), y), wall(x, (door[1], high[2]), y), wall(x, door, (low[1] + 2.1, high[1]))
    return np.concatenate(pieces)


def indexed(*soups):
    vertices = np.concatenate(soups).reshape(-1, 3)
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def level(*soups):
    return fb.Level(*indexed(*soups))


def rewound(soup, rng):
    """The same triangles, in any order and winding."""
    return rng.permutation(np.where(rng.random((len(soup), 1, 1)) < 0.5, soup, soup[:, ::-1]))


def random_turn(rng):
    return Rotation.from_quat(rng.normal(size=4)).as_matrix()


def unit(vectors):
    return np.asarray(vectors) / np.linalg.norm(vectors, axis=-1, keepdims=True)


def smoky_world(*soups, position=GRENADE, seed=0, age=BLOOMED, **settings):
    """One smoke in a level of these soups, or on open ground."""
    world = fb.World(level(*(soups or [ground()])), seed=seed)
    world.add(fb.Smoke(position, **settings))
    world.step(age)
    return world


def step_to(world, time):
    world.step(time - world.time)


def scatter(low, high, count=20_000, seed=0):
    return np.random.default_rng(seed).uniform(low, high, (count, 3))


def around_grenade(count=20_000):
    return scatter((-7, 0, -7), (7, 6, 7), count)


def smoky_points(world, low, high, count=60_000):
    points = scatter(low, high, count)
    return points[world.density(points) > SMOKY]


def volume_held(world, low=(-9, -1, -9), high=(9, 8, 9), count=60_000):
    """Cubic metres of smoke within a box."""
    return len(smoky_points(world, low, high, count)) / count * np.prod(np.subtract(high, low))


def through(world, start, end):
    return float(world.transmittance([start], [end])[0])


def optical_depths(world, starts, ends, samples=2000):
    """The midpoint rule on `world.density`."""
    starts, runs = np.asarray(starts, float), np.subtract(ends, starts)
    points = starts[:, None] + runs[:, None] * ((np.arange(samples) + 0.5) / samples)[:, None]
    return world.density(points.reshape(-1, 3)).reshape(-1, samples).mean(axis=1) * np.linalg.norm(runs, axis=1)


def uniform_volume(extinction, low=(-1, -1, -1), high=(1, 1, 1), **settings):
    return fb.Volume(np.full((4, 4, 4), extinction), bounds=(low, high), **settings)


def world_of(*things, **weather):
    """Empty space with these things in it. `weather` is any of sun, sky and wind."""
    world = fb.World()
    for name, value in weather.items():
        setattr(world, name, value)
    for thing in things:
        world.add(thing)
    return world


def side_camera(**settings):
    """Sees the whole of a default smoke at `GRENADE`."""
    return fb.Camera((0, 3, 11), (0, 1.5, 0), **settings)


def render(world, camera, quality="high", size=SIZE, debug=None):
    return fb.Renderer(world, size, quality).render(camera, debug)


def pixel_rays(camera, size=SIZE):
    """Origins and directions through the centres of all pixels, row by row."""
    return camera.ray(np.indices(size[::-1]).reshape(2, -1).T[:, ::-1] + 0.5, size)


def depth_map(world, camera, size=SIZE):
    """What a host that drew the level itself would pass to `overlay`."""
    origins, directions = pixel_rays(camera, size)
    forward = unit(np.subtract(camera.target, camera.position))
    return (world.raycast(origins, directions) * (directions @ forward)).reshape(size[::-1])


def pixel_at(picture, camera, point):
    x, y, _ = camera.project(point, picture.shape[1::-1])
    return picture[int(y), int(x)]


def difference(a, b):
    return np.abs(np.asarray(a, float) - b)
