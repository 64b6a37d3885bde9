import numpy as np
import pytest
from clouds.skies import FRONT, ROD, SIZE, STYLES, ball, cover, picture
from helpers import pixel_rays, unit, world_of

import fogbank as fb

SHAPES = (fb.Sphere(1), fb.Cumulus(1).at((0, -0.3, 0)), fb.Puff(3), fb.Box((2, 1, 1)))
AMOUNTS = (0, 0.02, 0.08, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.995, 1)


def covers(cloud, camera, amounts=AMOUNTS, quality="high", world=None):
    renderer, found = fb.Renderer(world or world_of(cloud), SIZE, quality), []
    for cloud.dissolve in amounts:
        found.append(1 - renderer.render(camera).transmittance())
    return np.array(found)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("style", STYLES)
def test_dissolving_is_monotone_and_keeps_to_its_cover(style, seed):
    rng = np.random.default_rng(seed)
    cloud = fb.Cloud(
        SHAPES[seed % 4],
        seed=seed,
        drift=0,
        wind=(3, 0, 1),
        dissolve_style=style,
        dissolve_shape=ROD,
        dissolve_point=rng.uniform(-0.5, 0.5, 3),
        dissolve_direction=rng.normal(size=3),
        dissolve_scale=rng.uniform(0.15, 0.6),
    )
    world = world_of(cloud)
    world.step(rng.uniform(0, 50))
    found = covers(cloud, fb.Camera(6 * unit(rng.normal(size=3)), (0, 0, 0), fov=27), world=world)
    shares = found.sum(axis=(1, 2)) / found[0].sum()
    assert shares == pytest.approx(1 - np.array(AMOUNTS), abs=0.15)
    assert (np.diff(shares) < 1e-3).all()
    assert (found - np.minimum.accumulate(found)).max() < 0.15  # an edge's cover is estimated between samples
    assert shares[1] > 0.97
    assert shares[-2] < 0.02
    assert shares[-1] == 0


@pytest.mark.parametrize("style", STYLES)
def test_a_point_that_has_gone_never_comes_back(style, rng):
    world = world_of(cloud := fb.Cloud(fb.Puff(3), dissolve_style=style, dissolve_shape=ROD))
    points, inside = rng.uniform(-1, 1, (20_000, 3)), []
    for cloud.dissolve in np.linspace(0, 1, 30):
        inside.append(world.density(points) > 0)
    assert not (np.diff(np.array(inside, int), axis=0) > 0).any()
    assert inside[0].sum() > 1.5 * inside[15].sum() > 0


@pytest.mark.parametrize(
    "settings",
    [
        {"dissolve_style": "direction", "dissolve_direction": (0, 0, -1)},
        {"dissolve_style": "shape", "dissolve_shape": fb.Sphere(0.2)},
        {"dissolve_style": "noise", "softness": 0.5},
        {"dissolve_style": "noise", "density": 2},
    ],
    ids=["blown along the view", "cut from inside", "soft", "thin"],
)
def test_cover_is_kept_in_awkward_cases(settings):
    found = covers(fb.Cloud(fb.Puff(3), **settings), FRONT).sum(axis=(1, 2))
    assert found / found[0] == pytest.approx(1 - np.array(AMOUNTS), abs=0.15)


@pytest.mark.parametrize("style", STYLES)
def test_flat_clouds_dissolve_alike(style):
    cloud = fb.Cloud(fb.Puff(3), dissolve_style=style, dissolve_shape=ROD)
    found = covers(cloud, FRONT, quality=fb.Quality(flat_clouds=True))
    assert found.sum(axis=(1, 2)) / found[0].sum() == pytest.approx(1 - np.array(AMOUNTS), abs=0.15)
    assert np.diff(found, axis=0).max() < 1e-3


def test_each_style_goes_where_it_is_told():
    def left(**settings):
        return cover(world_of(ball(dissolve=0.3, **settings)))

    opened = left(dissolve_style="point", dissolve_point=(0.5, 0, 0))
    assert (opened[48, 66], opened[48, 24]) == (0, 1)
    blown = left(dissolve_style="direction", dissolve_direction=(0, 1, 0))
    assert blown[:48].sum() > 1.6 * blown[48:].sum()
    cut = left(dissolve_style="shape", dissolve_shape=fb.Box((0.1, 4, 4)))
    assert not cut[:, 46:50].any()
    assert cut[48, 22] == cut[48, 74] == 1


def test_the_front_glows_in_a_band_of_its_width():
    def glowing(width):
        cloud = ball(dissolve=0.3, dissolve_style="point", glow=(0, 3, 0), glow_width=width)
        image = picture(world_of(cloud))
        return (image[..., 1] > image[..., 2] + 40).sum()

    assert glowing(0) == 0
    assert glowing(0.12) > 1.5 * glowing(0.05) > 100


@pytest.mark.parametrize("style", STYLES)
def test_the_front_does_not_flicker(style):
    world = world_of(cloud := fb.Cloud(fb.Puff(3), dissolve_style=style, dissolve_shape=ROD, drift=0, wind=(2, 0, 0)))
    renderer, areas = fb.Renderer(world, SIZE), []
    for frame in range(16):
        world.step(1 / 60)
        cloud.dissolve = 0.4 + frame / 240
        areas.append((1 - renderer.render(FRONT.replace(position=(0.02 * frame, 0, 6))).transmittance()).sum())
    assert np.abs(np.diff(areas, 2)).max() < 0.006 * areas[0]


def test_a_query_sees_the_holes_that_the_picture_shows():
    world = world_of(fb.Cloud(fb.Puff(3), dissolve=0.4, dissolve_style="point"))
    origins, directions = pixel_rays(FRONT, SIZE)
    asked = 1 - world.transmittance(origins, origins + 12 * directions).reshape(SIZE)
    assert (np.abs(asked - cover(world)) > 0.8).sum() < 0.03 * asked.sum()


def test_a_cloud_that_is_gone_and_a_feature_that_is_off_run_no_pass():
    world = world_of(cloud := ball())
    renderer = fb.Renderer(world, SIZE)

    def passes(amount):
        cloud.dissolve = amount
        renderer.render(FRONT)
        return {name for name in renderer.timer.names if "cloud" in name}

    assert passes(0.5) - passes(0) == {"cloud fronts"}
    assert passes(1) == set()
    assert passes(0)


def test_keyframes_ease_a_dissolve_and_change_a_shared_look():
    scene = fb.Scene.parse("""
        version = 1
        effects.puff = { kind = "cloud", shape = { kind = "sphere" }, look = { preset = "round", bands = 3 } }
        effects.sky = { kind = "skyful", count = 3, variety = 1 }
        [keyframes]
        effects.puff.dissolve = [{ time = 1, value = 0 }, { time = 3, value = 1, ease = "ease-in" }]
        effects.puff.shape.radius = [{ time = 0, value = 1 }, { time = 2, value = 1.2 }]
        effects.sky.look.balance = [{ time = 0, value = 0 }, { time = 4, value = -0.4 }]
    """)
    whole = cover(scene.world, camera := scene.camera).sum()
    scene.seek(2)
    assert scene.effects["puff"].dissolve == pytest.approx(0.25)
    assert scene.effects["sky"].clouds[0].look.balance == pytest.approx(-0.2)
    assert 0.85 < cover(scene.world, camera).sum() / whole < 1.3
    scene.seek(0)
    assert cover(scene.world, camera).sum() == whole


@pytest.mark.parametrize("style", STYLES)
def test_an_outline_goes_with_the_cloud(style):
    found = covers(fb.Cloud(fb.Puff(1), look={"outline": 4}, dissolve_style=style, dissolve_shape=ROD), FRONT)
    shares = found.sum(axis=(1, 2)) / found[0].sum()
    assert shares == pytest.approx(1 - np.array(AMOUNTS), abs=0.15)
    assert (np.diff(shares) < 1e-3).all()
    assert shares[-2] < 0.02
