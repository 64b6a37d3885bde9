"""Wind, skyfuls, snapshots and limits."""

from pathlib import Path

import numpy as np
import pytest
from clouds.skies import FRONT, ROD, SIZE, ball, cover, picture
from helpers import world_of

import fogbank as fb
from fogbank.clouds import bricks, clouds

SKYWARD = fb.Camera((0, 0, 0), (0, 1, -1), fov=70)


STORED = Path(__file__).with_name("data") / "snapshot-v2.bin"


def small_sky(count=12, **settings):
    return fb.Skyful(count, position=(0, 30, 0), width=200, size=40, variety=2, **settings)


def test_a_cloud_follows_the_worlds_wind_or_its_own():
    world = world_of(carried := ball(), own := ball(wind=(0, 1, 0), drift=2), moored := ball(drift=0))
    world.wind = (3, 0, 0)
    world.step(2)
    world.wind = (0, 0, 1)
    world.step(1)
    places = [world.cloud_position(cloud) for cloud in (carried, own, moored)]
    assert places == pytest.approx(np.array([(6, 0, 1), (0, 6, 0), (0, 0, 0)]))
    assert (world.density([*places, (3, 0, 0)]) > 0).tolist() == [True, True, True, False]
    carried.position = carried.position
    assert world.cloud_position(carried) == pytest.approx((0, 0, 0))


def test_the_state_does_not_depend_on_the_steps():
    pictures = []
    for steps in (1, 37):
        world = world_of(fb.Cloud(fb.Puff(1), drift=0.01, dissolve=0.3, dissolve_style="direction"))
        world.wind = (4, 0, 1)
        for _ in range(steps):
            world.step(5 / steps)
            world.density([(0, 0, 0)])
        pictures.append(picture(world))
    assert np.abs(pictures[0] - pictures[1]).max() <= 1


@pytest.mark.parametrize("start", [0, 36_000, 1e6])
def test_the_wind_deforms_smoothly_however_late_and_however_it_changes(start):
    world = world_of(fb.Cloud(fb.Puff(1), drift=0, noise_scale=0.25, noise_strength=0.1))
    world.wind = (6, 0, 0)
    world.step(start)
    renderer, frames = fb.Renderer(world, SIZE), []
    for frame in range(14):
        world.wind = (6, 0, 0) if frame < 7 else (0, 0, -9)
        world.step(1 / 30)
        frames.append(renderer.render(FRONT).transmittance())
    changes = np.abs(np.diff(frames, axis=0)).sum(axis=(1, 2))
    assert 1 < changes.min() <= changes.max() < 2.5 * changes.min()


def test_with_no_turbulence_a_cloud_keeps_its_form():
    world = world_of(fb.Cloud(fb.Puff(1), drift=0, turbulence=0, wind=(9, 0, 0)))
    before = picture(world)
    world.step(7)
    assert np.array_equal(picture(world), before)


def test_a_roaming_cloud_dwindles_and_comes_back_with_no_pop():
    world = world_of(cloud := ball(1, (6, 0, 0), wind=(1, 5, 0), roam=(-10, -10, 10, 10)))
    renderer, areas = fb.Renderer(world, (192, 24)), []
    for _ in range(80):
        world.step(0.1)
        areas.append((1 - renderer.render(fb.Camera.orthographic((0, 0, 5), (0, 0, 0), 3)).transmittance()).sum())
    assert world.cloud_position(cloud) == pytest.approx((-6, 0, 0))
    assert min(areas) < 0.01 * areas[0]
    assert np.abs(np.diff(areas)).max() < 0.15 * areas[0]


def test_a_skyful_is_seeded_never_empties_and_follows_its_settings():
    world = world_of(sky := small_sky())
    assert world.things == (sky,)
    first = cover(world, SKYWARD)
    assert first.mean() > 0.03
    assert np.array_equal(cover(world_of(small_sky()), SKYWARD), first)
    sky.seed = 1
    assert np.abs(cover(world, SKYWARD) - first).mean() > 0.03
    world.wind = (9, 1, 4)
    world.step(36_000)
    assert np.abs([world.cloud_position(cloud)[::2] for cloud in sky.clouds]).max() <= 100
    sky.look = fb.CloudLook(ramp=[(0.8, 0, 0)], rim=0)
    assert (picture(world, SKYWARD)[cover(world, SKYWARD) == 1].argmax(axis=1) == 0).all()
    world.remove(gone := sky.clouds[0])
    assert gone not in world
    assert sky.clouds[1] in world
    world.remove(sky)
    assert not cover(world, SKYWARD).any()


def test_one_cloud_can_live_in_two_worlds_and_be_hidden_from_one_view():
    worlds = [world_of(cloud := ball()), world_of(cloud)]
    renderers = [fb.Renderer(world, SIZE) for world in (*worlds, worlds[0])]
    renderers[2].hidden_clouds = [cloud]
    before = [renderer.render(FRONT).image() for renderer in renderers]
    cloud.look.lit = (1, 0, 0)
    changed = [(renderer.render(FRONT).image() != old).any() for renderer, old in zip(renderers, before, strict=True)]
    assert changed == [True, True, False]


def test_a_snapshot_keeps_clouds_their_courses_and_what_they_share():
    look = fb.CloudLook("round", outline=1)
    cut = fb.Cloud(
        fb.Puff(2, width=9), (0, 12, -12), look=look, dissolve=0.3, dissolve_shape=ROD, dissolve_style="shape"
    )
    world = world_of(sky := small_sky(look=look), cut)
    world.wind = (2, 0, 0)
    sky.clouds[3].dissolve = 0.5
    world.step(2)
    world.wind = (-1, 0, 1)
    other = world_of(ball())
    other.restore(world.snapshot())
    for each in (world, other):
        each.step(1)
    assert np.array_equal(picture(other, SKYWARD), picture(world, SKYWARD))
    restored_sky, restored_cut = other.things
    assert restored_cut.look is restored_sky.look is restored_sky.clouds[0].look
    restored_sky.count = 0
    other.remove(restored_cut)
    assert not cover(other, SKYWARD).any()


def test_the_stored_version_2_snapshot_opens():
    world = fb.World()
    world.restore(STORED.read_bytes())
    sky, cut = world.things
    assert (world.time, len(sky.clouds), sky.clouds[3].dissolve, cut.dissolve_style) == (2, 12, 0.5, "shape")
    assert (cut.shape.describe()["kind"], cut.look.outline, cut.look is sky.look) == ("puff", 1, True)
    world.step(1)
    assert world.cloud_position(cut) == pytest.approx((3, 12, -11))
    assert world.transmittance([(3, 12, -20)], [(3, 12, 0)]) == 1  # the rod has cut its middle out
    assert cover(world, fb.Camera((3, 12, 9), (3, 12, -11), fov=30)).mean() > 0.1


def test_limits_refuse_and_leave_the_world_as_it_was(monkeypatch):
    monkeypatch.setattr(bricks, "MAX_SHAPES", 2)
    monkeypatch.setattr(clouds, "MAX_CLOUDS", 4)
    world = world_of(first := ball(), ball(2), box := fb.Cloud(fb.Box()))
    before = world.snapshot()
    with pytest.raises(ValueError, match="at most 2 different shapes"):
        world.add(fb.Cloud(fb.Capsule()))
    with pytest.raises(ValueError, match="at most 4 clouds"):
        world.add(small_sky(2))
    assert world.snapshot() == before
    box.shape = fb.Capsule()  # it gives up the brick that only it had
    world.step(0)
    first.shape = fb.Box()
    with pytest.raises(ValueError, match="at most 2 different shapes"):
        world.step(0)
    first.shape = fb.Sphere(5)
    assert world.density([(4, 0, 0)]) > 0


def test_many_bricks_keep_apart_as_the_atlas_grows():
    world, heights = fb.World(), np.linspace(0.3, 0.9, 20)
    for index, height in enumerate(heights):
        world.add(fb.Cloud(fb.Box((2, 2 * height, 0.4)), (3 * index, 0, 0), noise_strength=0))
        world.density([(0, 0, 0)])
    points = np.column_stack([3 * np.arange(20), heights, np.zeros(20)])
    assert world.density(points - (0, 0.01, 0)).all()
    assert not world.density(points + np.array((0, 0.01, 0))).any()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ball(dissolve_style="shape"), "dissolve_shape: is needed"),
        (lambda: ball(dissolve_direction=(0, 0, 0)), "dissolve_direction: must not be zero"),
        (lambda: ball(look="oily"), "look: must be 'painted', 'round' or a CloudLook"),
        (lambda: ball(look={"bands": 0}), "look.bands: must be a whole number from 1"),
        (lambda: ball(roam=(1, 0, 0, 1)), "roam: must be"),
        (lambda: fb.CloudLook(ramp=[]), "ramp: must be"),
        (lambda: fb.Skyful(streaks=0.7, puffs=0.7), "puffs: must be at most"),
        (lambda: fb.World().cloud_position(ball()), "cloud must be a Cloud that is in this world"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("edit", [{"dissolve_style": "point"}, {"dissolve_scale": 1.5}, {"shape": fb.Cumulus(1)}])
def test_the_front_follows_an_edit_in_the_middle_of_a_dissolve(edit):
    world = world_of(cloud := fb.Cloud(fb.Puff(1), dissolve=0.5))
    points = np.random.default_rng(0).uniform(-1, 1, (2000, 3))
    world.density(points)
    for name, value in edit.items():
        setattr(cloud, name, value)
    assert np.array_equal(world.density(points), world_of(cloud.replace()).density(points))


def test_the_clouds_that_a_skyful_has_just_scattered_are_in_the_world_at_once():
    world = world_of(sky := small_sky())
    world.wind = (0.01, 0, 0)
    world.step(5)
    sky.count = 3
    world.remove(sky.clouds[0])
    assert [cloud in world for cloud in sky.clouds] == [False, True, True]
    sky.seed = 1
    with pytest.raises(ValueError, match="already in this world"):
        world.add(sky.clouds[1])
    sky.seed = 2
    start = world.cloud_position(sky.clouds[1])
    assert start == pytest.approx(sky.clouds[1].position)
    world.step(2)
    assert world.cloud_position(sky.clouds[1]) - start == pytest.approx((0.02, 0, 0))


@pytest.mark.parametrize("roam", [None, (-17, -17, 17, 17)])
def test_a_cloud_stays_where_it_is_when_its_field_changes(roam):
    world = world_of(cloud := ball(wind=(1, 0, 0), roam=(-10, -10, 10, 10)))
    world.step(101)
    cloud.roam = roam
    world.step(1)
    assert world.cloud_position(cloud) == pytest.approx((2, 0, 0))


def test_moving_or_dissolving_a_cloud_sends_no_rows_and_is_as_good_as_making_it_so(monkeypatch):
    world = world_of(cloud := fb.Cloud(fb.Puff(1)), other := ball(0.5, (1, 0, 0), dissolve=0.2))
    points = np.random.default_rng(0).uniform(-1.5, 1.5, (3000, 3))
    world.density(points)
    monkeypatch.setattr(world.clouds, "_upload_rows", pytest.fail)
    for name, value in [*(("dissolve", it) for it in (0.3, 0.6, 1, 0.5, 0)), ("position", (0, 0.3, 0))]:
        setattr(cloud, name, value)
        assert np.array_equal(world.density(points), world_of(cloud.replace(), other).density(points))


def test_an_edit_to_a_cloud_that_has_gone_shows_when_it_comes_back():
    world = world_of(cloud := ball(dissolve=1))
    cloud.shape = fb.Box(2)
    assert world.density([(0.9, 0.9, 0.9)]) == 0
    cloud.dissolve = 0
    assert world.density([(0.9, 0.9, 0.9)]) > 0
