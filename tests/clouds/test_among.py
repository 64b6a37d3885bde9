"""Clouds among each other, the level, glass, smoke, haze and fog of war."""

import numpy as np
import pytest
from clouds.skies import FRONT, SIZE, ball, cover, flat_color, picture
from helpers import ground, level, pixel_at, pixel_rays, smoky_world, uniform_volume, world_of

import fogbank as fb
from fogbank.gpu import Commands

RED, GREEN, BLUE = (0.8, 0.02, 0.02), (0.02, 0.8, 0.02), (0.02, 0.02, 0.8)
DOWN = fb.Camera.orthographic((0, 3, 0), (0, 0, 0), 24)


def light(world, camera=FRONT, quality="high", size=SIZE):
    return fb.Renderer(world, size, quality).render(camera).linear()


@pytest.mark.parametrize("order", [1, -1])
def test_clouds_that_cut_each_other_show_the_nearer_surface(order):
    balls = [((-0.4, 0, 0.2), 0.8, RED), ((0.4, 0, 0), 0.9, GREEN), ((0, 0.3, -3), 3, BLUE)]
    world = world_of(*(ball(radius, place, look=flat_color(color)) for place, radius, color in balls[::order]))
    origins, directions = pixel_rays(FRONT, SIZE)
    depths = []
    for place, radius, _ in balls:
        along, miss = (
            np.sum((place - origins) * directions, 1),
            np.linalg.norm(np.cross(place - origins, directions), axis=1),
        )
        depths.append(np.where(miss < radius, along - np.sqrt(np.abs(radius**2 - miss**2)), 99))
    assert (picture(world).argmax(axis=2).ravel() == np.argmin(depths, axis=0)).mean() > 0.985


@pytest.mark.parametrize("count", [3, 40])
def test_any_number_of_thin_clouds_in_a_row_multiply(count):
    world = world_of(*(ball(0.5, (0, 0, -1.1 * i), density=1 / count) for i in range(count)))
    camera = fb.Camera.orthographic((0, 0, 5), (0, 0, 0), 1.2)
    assert 1 - cover(world, camera)[48, 48] == pytest.approx(np.exp(-2), abs=0.01)
    assert world.transmittance([(0, 0, 5)], [(0, 0, -60)]) == pytest.approx([np.exp(-2)], abs=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_clouds_all_round_the_eye_show_as_queries_find_them(seed):
    rng = np.random.default_rng(seed)
    shape = fb.Box((6, 0.6, 1))
    world = world_of(
        *(fb.Cloud(shape, rng.uniform(-6, 6, 3), rotation=rng.uniform(0, 360, 3), noise_strength=0) for _ in range(14))
    )
    camera = fb.Camera((0, 0, 0), rng.normal(size=3), fov=110)
    origins, directions = pixel_rays(camera, SIZE)
    asked = 1 - world.transmittance(origins, origins + 30 * directions).reshape(SIZE)
    assert asked.mean() > 0.03
    assert (np.abs(cover(world, camera) - asked) > 0.9).mean() < 0.002


def test_clouds_behind_the_eye_are_in_no_tile():
    renderer = fb.Renderer(world_of(ball(1, (0, 0, 9)), ball(1, (9, 0, 6))), SIZE)
    renderer.render(FRONT)
    lines = Commands().read(renderer._effects._bins.lines, np.uint32, (2, 12))
    assert not (lines[0, :, None] & lines[1]).any()


def test_a_crowded_tile_loses_no_cloud(rng):
    places = rng.uniform(-1, 1, (300, 3)) * (0.3, 0.3, 3)
    world = world_of(*(ball(0.04, place) for place in places))
    camera = fb.Camera.orthographic((0, 0, 5), (0, 0, 0), 1)
    origins, _ = pixel_rays(camera, (32, 32))
    nearest = np.linalg.norm(origins[:, None, :2] - places[:, :2], axis=2).min(axis=1)
    found = cover(world, camera, (32, 32)).ravel()
    assert found[nearest < 0.02].min() > 0.99
    assert found[nearest > 0.06].max() == 0


@pytest.mark.parametrize(("z", "shown"), [(2, 0), (0.8, 0.36), (-2, 1)])
def test_a_wall_hides_what_lies_behind_it(z, shown):
    world = world_of(ball(), fb.Mesh.box((9, 9, 0.01), position=(0, 0, z)))
    camera = fb.Camera.orthographic((0, 0, 5), (0, 0, 0), 2.4)
    assert cover(world, camera).sum() / (np.pi * 40**2) == pytest.approx(shown, abs=0.02)
    # The wall shades the cloud, and its colours decide which of its edges get more rays.
    overlay = fb.Renderer(world, SIZE).overlay(camera, np.full(SIZE, 4.995 - z))
    assert 1 - overlay.transmittance() == pytest.approx(cover(world, camera), abs=0.01)


def test_a_thin_cloud_a_volume_and_a_far_cloud_are_layered_in_order():
    def layers(*names):
        things = {
            "near": ball(1, (0, 0, 2), density=0.4, shadow=0, look=flat_color(RED)),
            "slab": uniform_volume(0.7, (-3, -3, -1), (3, 3, 0), albedo=GREEN),
            "far": ball(4, (0, 0, -30), shadow=0, look=flat_color(BLUE)),
        }
        frame = fb.Renderer(world_of(*(things[name] for name in names)), SIZE).overlay(FRONT, np.full(SIZE, np.inf))
        return frame.linear()[48, 48], frame.transmittance()[48, 48]

    (near, past_near), (slab, past_slab), (far, _) = layers("near"), layers("slab"), layers("far")
    together, through = layers("far", "slab", "near")
    assert together == pytest.approx(near + past_near * (slab + past_slab * far), rel=0.02, abs=0.002)
    assert through == 0


def test_dense_smoke_hides_a_cloud_behind_it_and_not_one_in_front():
    world, camera = smoky_world(), fb.Camera((0, 1.5, 14), (0, 1.5, 0), fov=20)
    before = picture(world, camera)
    cloud = world.add(ball(0.5, (0, 1.5, -9), shadow=0, look=flat_color(RED)))
    assert np.abs(picture(world, camera) - before)[40:56, 40:56].max() <= 1
    cloud.position = (0, 1.5, 9)
    assert np.array_equal(picture(world, camera)[48, 48], picture(world_of(cloud.replace()), camera)[48, 48])


@pytest.mark.parametrize("z", [3, -3])
def test_glass_tints_only_a_cloud_behind_it(z):
    world = world_of(ball(shadow=0, look=flat_color(0.5)))
    world.sun = fb.Sun(shadows=False)
    before = light(world)[48, 48]
    world.add(fb.Mesh.box((9, 9, 0.01), position=(0, 0, z), color=RED, opacity=0.5))
    after = light(world)[48, 48]
    assert after[1] < 0.5 * before[1] if z > 0 else after == pytest.approx(before, rel=0.01)


def test_the_camera_passes_through_a_cloud_with_no_jump():
    renderer = fb.Renderer(world_of(ball(20, density=10)), (32, 32))
    frames = []
    for z in np.arange(24, -21, -0.25):
        frame = renderer.render(fb.Camera((0, 0, z), (0, 0, z - 1), fov=30))
        frames.append(frame.image().astype(int))
        assert frame.transmittance()[16, 16] == pytest.approx(np.exp(-0.5 * np.clip(z + 20, 0, 40)), abs=0.03)
    assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3)).max() < 9


@pytest.mark.parametrize("height", [8, 400])
def test_a_shadow_falls_where_the_sun_throws_it_and_as_dark_as_asked(height):
    world = fb.World(level(ground()))
    world.add(ball(4, (height / 2 + 3, height, 0), shadow=0.6))
    world.sun, world.sky = fb.Sun((-1, -2, 0)), (0, 0, 0)
    shaded = light(world, DOWN)[..., 0]
    shaded /= shaded[2, 2]
    assert pixel_at(shaded, DOWN, (3, 0, 0)) == pytest.approx(0.4, abs=0.01)
    assert (1 - shaded).sum() / 0.6 / 16 == pytest.approx(np.pi * 16 * 5**0.5 / 2, rel=0.05)
    assert fb.Renderer(world, SIZE).overlay(DOWN, np.full(SIZE, 3.0)).shade()[..., 0] == pytest.approx(shaded, abs=0.01)


def test_a_shadow_spares_what_is_over_the_cloud_and_a_puff_has_one_beside_a_giant():
    world = fb.World(level(ground()))
    world.add(ball(0.5, (0, 1, 0), shadow=1))
    world.add(ball(300, (0, -400, 0)))
    world.sun, world.sky = fb.Sun((-1, -1, 0)), (0, 0, 0)
    shaded = light(world, camera := DOWN.replace(height=4))[..., 0]
    assert pixel_at(shaded, camera, (-1, 0, 0)) < 0.01 < 0.1 < shaded[2, 2]
    assert pixel_at(shaded, camera, (-1, 0, 0.7)) == pytest.approx(shaded[2, 2], rel=0.01)


def test_a_shadow_keeps_still_while_the_camera_moves():
    world = fb.World(level(ground()))
    world.add(ball(4, (0, 10, 0)))
    first, second = (light(world, DOWN.replace(position=(x, 3, 0), target=(x, 0, 0))) for x in (0, 2))
    assert first[:, 8:] == pytest.approx(second[:, :-8], abs=0.01)


def test_a_cloud_cuts_a_shaft_through_haze_and_shades_smoke():
    world = world_of(cloud := ball(6, (0, 60, 0), shadow=1))
    world.sun, world.sky = fb.Sun((0, -1, 0)), (0, 0, 0)
    world.haze = fb.Haze(0.002, bounds=((-30, 0, -12), (30, 30, 12)))
    camera = fb.Camera.orthographic((0, 15, 40), (0, 15, 0), 24)
    row = light(world, camera)[48, :, 0]
    assert row[48] / row[2] == pytest.approx(0.5, abs=0.06)
    world.haze = None
    world.add(fb.Smoke((0, 15, 0), volume=30))
    world.step(3)
    renderer = fb.Renderer(world, SIZE)
    dark = renderer.render(camera).linear().sum()
    cloud.dissolve = 0.99  # with no step, so the light that smoke has cached must hear of it
    assert renderer.render(camera).linear().sum() > 1.5 * dark


def test_a_cloud_on_the_ground_cuts_sight_and_one_in_the_sky_does_not():
    world = world_of(cloud := ball(2, (10, 1, 8)), fb.Cloud(fb.Sphere(30), (10, 60, 8)))
    world.fog_of_war = fog = fb.FogOfWar((32, 16))
    for cloud.dissolve in (0, 1):
        fog.update([(2, 8)], radius=30)
        assert list(fog.can_see([(20, 8), (20, 15)])) == [bool(cloud.dissolve), True]
        assert fog.visible()[8, 20] == bool(cloud.dissolve)


def test_a_units_puff_and_its_shadow_do_not_give_it_away():
    world = fb.World(level(ground()))
    world.fog_of_war = fog = fb.FogOfWar((32, 32), origin=(-16, -16))
    fog.update([(-6, 0)], radius=6)
    camera = DOWN.replace(position=(0, 20, 0))
    empty = picture(world, camera)
    puff = world.add(ball(1, (2, 4, 2), unit=True))
    assert np.array_equal(picture(world, camera), empty)
    puff.position = (-6, 4, 0)
    assert cover(world, camera).sum() > 40
