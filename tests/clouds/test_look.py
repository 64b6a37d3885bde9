import numpy as np
import pytest
from clouds.skies import FRONT, SIZE, ball, cover, picture
from helpers import box, level, world_of

import fogbank as fb
from fogbank.clouds.view import CLOUD_VIEWS


def lit_from(direction, **look):
    world = world_of(ball(look=fb.CloudLook(**look)))
    world.sun = fb.Sun(direction)
    return world


def brightness(world, camera=FRONT):
    return np.where(cover(world, camera) > 0.999, picture(world, camera).mean(axis=2), np.nan)


@pytest.mark.parametrize("bands", [2, 3, 7])
def test_there_are_as_many_bands_as_asked_and_softness_blends_them(bands):
    def plateaus(softness):
        world = lit_from((1, -0.3, 0), bands=bands, band_softness=softness, smoothing=1, rim=0, shadow=0.05)
        values = brightness(world, FRONT.replace(fov=20))
        counts = np.bincount(values[np.isfinite(values)].astype(int) // 2)
        return np.sort(counts)[-(bands + 3) :].sum() / counts.sum(), (np.convolve(counts > 150, (1, -1)) > 0).sum()

    (sharp_share, found), (soft_share, _) = plateaus(0), plateaus(1)
    assert found == bands
    assert sharp_share > soft_share + 0.1


def test_colours_show_about_as_given():
    image = picture(lit_from((1, -1, 0), ramp=["#4060a0", "#f0c080"], smoothing=1, rim=0))
    assert image[30, 30] == pytest.approx((0xF0, 0xC0, 0x80), abs=9)
    assert image[58, 58] == pytest.approx((0x40, 0x60, 0xA0), abs=9)


@pytest.mark.parametrize("preset", ["painted", "round"])
def test_the_lit_side_faces_the_sun_even_when_the_cloud_is_turned(preset):
    world = world_of(ball(look=preset, rotation=(20, 140, 70)))
    for side in (1, -1):
        world.sun = fb.Sun((side, 0, 0))
        values = brightness(world)
        assert side * (np.nanmean(values[:, :48]) - np.nanmean(values[:, 48:])) > 25


def test_bend_keeps_form_in_light_from_behind_and_the_rim_shines():
    behind = (0.2, -0.2, 1)
    true, bent = (np.nanstd(brightness(lit_from(behind, bend=bend, rim=0))) for bend in (0, 1))
    assert bent > 1.5 * true
    shine = np.nan_to_num(brightness(lit_from(behind)) - brightness(lit_from(behind, rim=0)))
    assert shine[30:66, 30:66].max() < 2 < 20 < shine.max()
    assert np.array_equal(picture(lit_from((0, 0, -1))), picture(lit_from((0, 0, -1), rim=0)))


def test_a_rim_a_pixel_wide_is_as_bright_as_in_the_reference():
    worlds = [lit_from((0.5, -0.5, 1), rim=rim) for rim in (1, 0)]
    usual, truth = (np.subtract(*(picture(it, quality=name) for it in worlds)).sum() for name in ("high", "reference"))
    assert usual == pytest.approx(truth, rel=0.25)


def test_a_sunset_tints_the_lit_side_unless_told_not_to():
    for tint, warm in ((0.8, True), (0, False)):
        world = lit_from((1, -0.5, 0), tint=tint)
        world.sun.color = (1, 0.45, 0.15)
        red, _, blue = picture(world)[32, 30]
        assert (red > blue + 60) == warm


@pytest.mark.parametrize("gain", [0.01, 300])
def test_exposure_makes_good_any_level_of_light(gain):
    world = lit_from((1, -1, 0))
    world.sky = (0.2, 0.3, 0.5)
    usual = picture(world)
    world.sun.intensity, world.sky = 3 * gain, tuple(gain * np.array(world.sky))
    assert np.abs(picture(world, FRONT.replace(exposure=1 / gain)) - usual).max() <= 2


def test_a_puff_in_a_sealed_room_is_dark_until_a_lamp_lights_it():
    world = fb.World(level(box((-8, -4, -8), (8, 4, 8))))
    world.add(ball())
    assert np.nanmax(brightness(world)) < 25
    world.add(fb.PointLight((3, 0, 0), intensity=25))
    values = brightness(world)
    assert np.nanmean(values[:, 56:]) > np.nanmean(values[:, :40]) + 40


def test_a_far_cloud_fades_into_the_sky():
    world = lit_from((1, -1, 0), fade=2)
    world.sky = (0.1, 0.2, 0.5)
    image = picture(world)
    assert cover(world)[48, 48] == 1
    assert np.abs(image - image[0, 0]).max() < 8


def test_the_debug_views_show_distance_normal_noise_and_the_dissolve_term():
    world = world_of(cloud := ball(noise_strength=0.02, noise_scale=0.3))
    renderer = fb.Renderer(world, SIZE)
    distance, normal, noise, _ = (renderer.render(FRONT, debug=view).linear() for view in CLOUD_VIEWS)
    assert distance[48, 50].argmax() == 2
    assert distance[20, 20].argmax() == 0
    assert 2 * normal[48, 48] - 1 == pytest.approx((0, 0, 1), abs=0.06)
    assert normal[48, 75, 0] > 0.8 > 0.2 > normal[75, 48, 1]
    assert noise[30:66, 30:66].std() > 0.08
    cloud.dissolve, cloud.dissolve_style = 0.2, "point"
    assert renderer.render(FRONT, debug="cloud_dissolve").linear()[48, 18].argmax() == 2
    frame = renderer.render(FRONT, debug="transmittance")
    assert frame.linear()[..., 0] == pytest.approx(1 - cover(world), abs=0.01)


def test_a_flat_cloud_has_the_outline_and_the_lit_side_of_the_whole():
    world, flat = lit_from((1, 0, 0)), fb.Quality(flat_clouds=True)
    assert cover(world, quality=flat) == pytest.approx(cover(world), abs=0.12)
    image = picture(world, quality=flat)
    assert image[48, 25].mean() > image[48, 70].mean() + 30


def test_a_long_flat_cloud_keeps_its_outline_from_aslant():
    world = world_of(fb.Cloud(fb.Ellipsoid((1.2, 0.3, 0.5)), rotation=(20, 50, 0), noise_strength=0))
    assert cover(world, quality=fb.Quality(flat_clouds=True)).sum() == pytest.approx(cover(world).sum(), rel=0.02)


@pytest.mark.parametrize("flat", [True, False])
def test_a_sprite_is_fitted_and_has_no_dark_fringe(flat):
    sprites, cloud = fb.CloudSprites(flat), fb.Cloud(fb.Cumulus(2), (500, 80, 0), scale=40)
    sprites.draw(ball(400))
    sprite = sprites.draw(cloud, 96)
    alpha = sprite[..., 3]
    assert sprite.dtype == np.uint8
    assert sprite.shape[0] < sprite.shape[1] == 96
    assert not (alpha[[0, -1]].any() or alpha[:, [0, -1]].any())
    assert (alpha == 255).any(axis=0).mean() > 0.7
    assert sprite[..., :3].min() >= sprite[alpha == 255, :3].min() - 12
    cloud.dissolve = 0.5
    assert sprites.draw(cloud, 96)[..., 3].sum() / alpha.sum() == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("z", [0, -4])
def test_a_cloud_behind_an_orthographic_camera_keeps_its_bands(z):
    world = world_of(fb.Cloud(fb.Puff(1)))
    usual = picture(world, fb.Camera.orthographic((0, 0, 6), (0, 0, 5), 3))
    assert np.abs(picture(world, fb.Camera.orthographic((0, 0, z), (0, 0, z - 1), 3, near=-10)) - usual).mean() < 0.05


@pytest.mark.parametrize("settings", [{"position": (3e5, 1e5, 0), "scale": 0.05}, {"scale": 3000}, {"scale": 1e-3}])
def test_a_sprite_is_the_same_at_any_place_and_size(settings):
    sprites, cloud = fb.CloudSprites(), fb.Cloud(fb.Puff(1))
    other = cloud.replace(**settings)
    usual = sprites.draw(cloud, 64).astype(int)
    for each in (other, cloud, other):
        assert np.abs(sprites.draw(each, 64) - usual).mean() < 0.1


def test_the_sprite_of_an_empty_shape_is_clear():
    nothing = fb.Sphere().intersect(fb.Sphere().at((5, 5, 5)))
    assert not fb.CloudSprites().draw(fb.Cloud(nothing, noise_strength=0), 16)[..., 3].any()
