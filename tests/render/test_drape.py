"""Fog of war in the 3D picture. A wall at x = 0 parts the side in sight (x < 0) from explored and unknown ground."""

import numpy as np
import pytest
from helpers import depth_map, difference, ground, level, pixel_at, wall

import fogbank as fb

SIZE = (160, 120)
CAMERA = fb.Camera((0, 34, 14), (0, 0, 0), fov=50)
SEEN, EXPLORED, UNKNOWN = (-6, 0, 0), (7, 0, 0), (19, 0, -10)
HIDDEN = (7, 0.3, 0)


def fogged_world(hazy=False):
    world = fb.World(level(ground(), wall(0, z=(-30, 30), y=(0, 2))))
    world.haze = fb.Haze(0.01) if hazy else None
    fog = world.fog_of_war = fb.FogOfWar((120, 120), cell=0.5, origin=(-30, -30), teams=2)
    fog.set_walls([(0, -30, 0, 30)])
    fog.update([(7, 0)], radius=10)
    look(world)
    return world


def look(world):
    world.fog_of_war.update([(-3, 6), (7, 0)], radius=25, team=[0, 1])


def picture(world, **options):
    look(world)
    return fb.Renderer(world, SIZE, **options).render(CAMERA).image()


def test_ground_is_clear_veiled_or_black():
    world = fogged_world()
    fogged = fb.Renderer(world, SIZE).render(CAMERA).linear()
    world.fog_of_war = None
    clear = fb.Renderer(world, SIZE).render(CAMERA).linear()
    assert pixel_at(fogged, CAMERA, SEEN) == pytest.approx(pixel_at(clear, CAMERA, SEEN), rel=2e-3)
    assert np.all(pixel_at(fogged, CAMERA, EXPLORED) > 0.05 * pixel_at(clear, CAMERA, EXPLORED))
    assert np.all(pixel_at(fogged, CAMERA, EXPLORED) < 0.4 * pixel_at(clear, CAMERA, EXPLORED))
    assert not pixel_at(fogged, CAMERA, UNKNOWN).any()


def test_each_team_is_shown_its_own_sight():
    other = picture(fogged_world(), team=1)
    assert not pixel_at(other, CAMERA, SEEN).any()
    assert pixel_at(other, CAMERA, UNKNOWN).min() > 100


def test_haze_does_not_show_unknown_ground():
    assert not pixel_at(picture(fogged_world(hazy=True)), CAMERA, UNKNOWN).any()


@pytest.mark.parametrize("hazy", [False, True])
def test_what_moves_outside_sight_changes_no_pixel(hazy):
    world = fogged_world(hazy)
    world.sun = fb.Sun((-1, -0.4, 0))  # so that shadows from the hidden side would fall in sight
    before = picture(world)
    world.add(fb.Smoke(HIDDEN, volume=60))
    world.add(fb.Mesh.box((1, 6, 1), position=(2, 3, 5), unit=True))
    world.add(fb.SpotLight((3, 5, 0), (-1, -1, 0), intensity=500, unit=True))
    world.step(3)
    world.shoot((7, 1, 9), (0, 0, -1))
    world.step(0.2)
    world.add(fb.PointLight.flash((2, 4, 0)))
    assert difference(picture(world), before).max() <= 1
    assert difference(picture(world, team=1), picture(fogged_world(hazy), team=1)).max() > 50


def test_a_flash_in_sight_lights_only_ground_in_sight():
    world = fogged_world()
    before = picture(world)
    world.add(fb.PointLight.flash((-1, 6, 0), intensity=200, range=30))
    change = difference(picture(world), before)
    assert pixel_at(change, CAMERA, SEEN).max() > 10
    assert pixel_at(change, CAMERA, EXPLORED).max() == 0


def test_units_show_in_sight_and_can_fade_outside_it():
    world = fogged_world()
    for place in (SEEN, EXPLORED):
        world.add(fb.Mesh.box(2, position=place, color=(1, 0, 0), unit=True))

    def redness(place):
        red, green, _ = pixel_at(picture(world), CAMERA, np.add(place, (0, 1, 0))).astype(int)
        return red - green

    assert redness(SEEN) > 100
    assert redness(EXPLORED) < 5
    world.things[1].unseen_opacity = 0.3
    assert 15 < redness(EXPLORED) < redness(SEEN)


def test_a_unit_and_its_shadow_dissolve_over_its_fade():
    world, empty = fogged_world(), fogged_world()
    world.sun = empty.sun = fb.Sun((0, -1, -1.5))
    world.add(fb.Mesh.box(4, position=(-6, 1, 1), color=(1, 0, 0), unit=True, fade=0.4))
    quality, above = fb.Quality(antialias=False), fb.Camera.orthographic((-6, 20, -2), (-6, 0, -2), height=12)
    renderers = [fb.Renderer(it, SIZE, quality) for it in (world, empty)]

    def body_and_shadow(dt, radius):
        for it in (world, empty):
            it.step(dt)
            it.fog_of_war.update([(-6, -4)], radius=radius)
        drawn, bare = (it.render(above).linear() for it in renderers)
        red, green, _ = drawn[80:100, 70:90].T
        return np.array([(red > 2 * green).mean(), (drawn - bare)[35:50, 75:85].mean()])

    whole = body_and_shadow(0, 20)
    assert whole[0] == 1
    assert whole[1] < -0.05
    for dt, radius, share in ((0.1, 4, 0.75), (0, 4, 0.75), (0.2, 4, 0.25), (0.1, 20, 0.5), (0.3, 4, 0), (5, 20, 1)):
        assert body_and_shadow(dt, radius) / whole == pytest.approx([share, share], abs=0.1)


def test_skipped_frames_leave_a_unit_as_far_faded_as_drawn_ones():
    world = fogged_world()
    world.add(fb.Mesh.box(6, position=SEEN, unit=True, fade=0.5))
    drawing, skipping = fb.Renderer(world, SIZE), fb.Renderer(world, SIZE)
    for radius in (25, 3, 3, 25, 3):
        world.step(0.1)
        world.fog_of_war.update([(-3, 6)], radius=radius)
        drawn = drawing.render(CAMERA).image()
        skipping.skip()
    assert np.array_equal(skipping.render(CAMERA).image(), drawn)
    assert not np.array_equal(fb.Renderer(world, SIZE).render(CAMERA).image(), drawn)


def test_no_unit_lingers_for_another_team():
    world = fogged_world()
    renderer, before = fb.Renderer(world, SIZE), picture(world, team=1)
    world.add(fb.Mesh.box(2, position=SEEN, unit=True, fade=5))
    renderer.render(CAMERA)
    renderer.team = 1
    assert difference(renderer.render(CAMERA).image(), before).max() <= 1


def test_whole_smoke_draws_all_of_a_seen_smoke_and_none_of_a_hidden_one():
    world = fogged_world()
    world.add(fb.Smoke((-8, 0.3, -4)))
    world.add(fb.Smoke(HIDDEN, volume=60))
    world.step(3)
    look(world)
    whole, partial = (fb.Renderer(world, SIZE, whole_smoke=it).render(CAMERA).transmittance() for it in (True, False))
    assert pixel_at(whole, CAMERA, (-8, 3, -5)) == 0
    assert pixel_at(partial, CAMERA, (-8, 3, -5)) == 1
    assert 0 < (partial < 0.5).sum() < (whole < 0.5).sum()
    assert pixel_at(whole, CAMERA, HIDDEN) == 1


def test_a_walls_top_shows_without_the_ground_behind_it():
    world = fb.World(fb.Level.from_tiles(np.tile(np.arange(20) == 10, (20, 1)), cell=0.5, origin=(-5, -5), height=2))
    fog = world.fog_of_war = fb.FogOfWar((40, 40), cell=0.25, origin=(-5, -5))
    fog.set_walls(world.level.slice(1.5))
    fog.update([(-2, 0)])
    above = fb.Camera.orthographic((0, 20, 0), (0, 0, 0), height=6)
    renderer = fb.Renderer(world, SIZE)
    assert not pixel_at(renderer.render(above).linear(), above, (0.25, 2, 0)).any()
    fog.settings.top_reach = 0.75
    light = renderer.render(above).linear()
    assert pixel_at(light, above, (0.25, 2, 0)).min() > 0.1
    assert not pixel_at(light, above, (0.62, 0, 0)).any()


def test_a_merlons_side_shows_and_its_walls_far_face_does_not():
    world = fb.World(fb.Level.from_tiles(np.tile(np.arange(20) == 10, (20, 1)), cell=0.5, origin=(-5, -5), height=2))
    world.add(fb.Mesh.box((0.5, 1, 1), position=(0.25, 2.5, 0)))
    fog = world.fog_of_war = fb.FogOfWar((40, 40), cell=0.25, origin=(-5, -5), top_reach=0.75)
    fog.set_walls(world.level.slice(1.5))
    fog.update([(-2, 0)])
    behind = fb.Camera((2.5, 3, 3), (0.25, 2.2, 0), fov=40)
    light = fb.Renderer(world, SIZE).render(behind).linear()
    assert pixel_at(light, behind, (0.25, 2.5, 0.5)).min() > 0.02
    assert not pixel_at(light, behind, (0.5, 2.5, 0)).any()
    assert not pixel_at(light, behind, (0.5, 1.7, 0)).any()


def test_an_overlay_veils_a_host_as_render_does():
    world = fogged_world()
    renderer = fb.Renderer(world, SIZE, fb.Quality(antialias=False))
    fogged = renderer.render(CAMERA).linear()
    frame = renderer.overlay(CAMERA, depth_map(world, CAMERA, SIZE))
    added, kept = frame.linear(), frame.transmittance()[..., None] * frame.shade()
    world.fog_of_war = None
    composed = added + kept * renderer.render(CAMERA).linear()
    assert np.quantile(difference(composed, fogged), 0.98) < 0.005


def test_a_snapshot_carries_the_fog():
    world, joiner = fogged_world(), fogged_world()
    joiner.fog_of_war = None
    joiner.restore(world.snapshot())
    assert np.array_equal(joiner.fog_of_war.explored(), world.fog_of_war.explored())
    assert np.array_equal(picture(joiner), picture(world))
