"""What holds of the look whatever its colours, and that each of an artist's settings does something."""

import numpy as np
import pytest
from helpers import (
    BLOOMED,
    QUALITIES,
    SIZE,
    around_grenade,
    difference,
    ground,
    level,
    render,
    scatter,
    side_camera,
    smoky_world,
    wall,
    world_of,
)

import fogbank as fb
from fogbank.settings import declaration

# Half way along the range of these would be far outside the picture, or its moment.
CHOSEN = {"position": (1.5, 0.3, 0), "volume": 60, "bloom": 20, "duration": 1, "fade": 0.1, "flow": (1, 0, 0)}
CHOSEN |= {"density": 3, "extinction": 1, "shape": fb.Box(3)}


def another_value(thing, name):
    if name in CHOSEN:
        return CHOSEN[name]
    declared, value = declaration(type(thing).model_fields[name]), getattr(thing, name)
    middle = np.mean(value)
    farther = declared.low if middle - declared.low > declared.high - middle else declared.high
    return int(farther) if isinstance(value, int) else middle + 0.7 * (farther - middle)


def check_effect(make, name):
    """Assigning must show in a renderer that has already drawn, and light settings must leave the game alone."""
    outcomes = []
    for assign in (False, True):
        world = fb.World(level(ground()))
        world.sun = fb.Sun((-1, -0.6, 1))
        thing = world.add(make())
        world.step(3)
        renderer = fb.Renderer(world, SIZE)
        renderer.render(side_camera())
        if assign:
            setattr(thing, name, another_value(thing, name))
        world.step(0.1 if name not in ("noise_speed", "flow") else 1)
        outcomes.append((renderer.render(side_camera()).image(), world.density(around_grenade())))
    (picture, density), (new_picture, new_density) = outcomes
    assert np.count_nonzero(difference(picture, new_picture).max(axis=-1) > 3) > 20
    only_light = declaration(type(thing).model_fields[name]).group == "light"
    assert np.allclose(density, new_density, atol=1e-3) == only_light


@pytest.mark.parametrize("name", fb.Smoke.model_fields)
def test_every_setting_of_a_smoke_has_an_effect(name):
    check_effect(lambda: fb.Smoke((0, 0.3, 0), **({"duration": 2.5} if name == "fade" else {})), name)


@pytest.mark.parametrize("name", [name for name in fb.Volume.model_fields if name not in ("grid", "bounds")])
def test_every_setting_of_a_volume_has_an_effect(name):
    check_effect(lambda: fb.Volume(fb.Sphere(2.5), position=(0, 2.5, 0)), name)


@pytest.mark.parametrize("name", [name for name in fb.Smoke.model_fields if name not in ("position", "volume")])
def test_both_ends_of_each_range_give_finite_results(world, name):
    declared, renderer = declaration(fb.Smoke.model_fields[name]), fb.Renderer(world, (48, 32))
    for value in (declared.low, declared.high):
        setattr(world.things[0], name, value)
        for values in (world.density(around_grenade(2000)), renderer.render(side_camera()).linear()):
            assert np.isfinite(values).all() and values.min() >= 0


def test_no_density_and_a_full_threshold_leave_nothing_to_see():
    for settings in ({"density": 0}, {"threshold": 1}):
        assert render(smoky_world(**settings), side_camera()).transmittance().mean() > 0.99


def test_softness_runs_from_crisp_to_wispy():
    seen = (render(smoky_world(softness=it), side_camera(), "reference").transmittance() for it in (0.04, 1.5))
    crisp, wispy = (np.count_nonzero((it > 0.1) & (it < 0.9)) for it in seen)
    assert wispy > 2 * crisp > 0


def floating(sun, sky=0):
    """The light and transmittance of a smoke alone in space."""
    world = world_of(fb.Smoke(), sun=sun, sky=sky)
    world.step(4)
    frame = fb.Renderer(world, (96, 96)).overlay(fb.Camera((0, 0, 11), (0, 0, 0)), np.full((96, 96), np.inf))
    return frame.linear().mean(axis=-1), frame.transmittance()


@pytest.mark.parametrize("way", [1, -1])
def test_it_has_a_lit_side_and_a_shadowed_side(way):
    light, left = floating(fb.Sun((way, 0, 0)))
    sides = [light[:, half][left[:, half] < 0.05].mean() for half in (slice(40), slice(56, None))]
    lit, shadowed = sides[::way]
    assert lit > 1.5 * shadowed > 0


def test_it_has_a_bright_rim_against_the_sun():
    light, left = floating(fb.Sun((0, 0, 1)))
    assert light[(left > 0.1) & (left < 0.6)].mean() > 2 * light[42:54, 42:54].mean()


def test_its_light_follows_the_sun_and_the_sky():
    assert not floating(None)[0].any()
    sun, sky = floating(fb.Sun(intensity=1))[0], floating(None, 1)[0]
    assert floating(fb.Sun(intensity=4), 0.5)[0] == pytest.approx(4 * sun + 0.5 * sky, rel=0.02, abs=1e-3)


def test_its_outline_is_no_sphere():
    rows, columns = np.nonzero(floating(None)[1] < 0.5)
    offsets = rows - rows.mean() + 1j * (columns - columns.mean())
    reaches = [np.abs(offsets[np.angle(offsets) // (np.pi / 12) == sector]).max() for sector in range(-12, 12)]
    assert np.std(reaches) > 0.03 * np.mean(reaches)


def test_density_has_no_voxel_steps(world):
    points = scatter((-6, 0.1, -6), (6, 5, 6), 200_000)
    assert difference(world.density(points), world.density(points + 2e-4)).max() < 0.05 * world.things[0].density


def test_from_inside_it_is_lit_and_rolls_and_is_no_flat_grey(world):
    camera = fb.Camera((0, 1.6, 0), (3, 1.6, 1), fov=80)
    first = render(world, camera).image().mean(axis=-1)
    world.step(2)
    assert first.min() > 20 and first.std() > 2
    assert difference(first, render(world, camera).image().mean(axis=-1)).mean() > 1


def test_quality_does_not_change_its_brightness(world):
    camera = fb.Camera((0, 1.5, 11), (0, 1.5, 0), fov=14)
    means = [render(world, camera, preset).linear().mean() for preset in QUALITIES]
    assert means == pytest.approx([means[-1]] * 4, rel=0.05)


def test_it_does_not_flicker(world, quality):
    renderer, pictures = fb.Renderer(world, SIZE, quality), []
    for _ in range(10):
        world.step(1 / 60)
        pictures.append(renderer.render(side_camera(fov=35)).image().astype(float))
    # Steady rolling has no second difference.
    assert np.abs(np.diff(pictures, 2, axis=0)).mean(axis=(1, 2, 3)).max() < 1


def test_the_inside_of_a_smoke_is_near_to_the_reference(world):
    camera = fb.Camera((0, 1.7, -1.5), (0.3, 1.7, -2.5))
    high, truth = (render(world, camera, quality).image() for quality in ("high", "reference"))
    assert np.sqrt((difference(high, truth) ** 2).mean()) < 2.55  # 40 dB


@pytest.mark.parametrize("x", [0.1, 0.3, 0.5])
def test_coarse_light_stays_on_its_side_of_a_wall(x):
    world = smoky_world(ground(), wall(x), position=(-1, 0.3, 0))
    world.add(fb.Smoke((2, 0.3, 0)))
    world.add(fb.PointLight((2, 6, 0), intensity=300, bounce=0))
    world.sun, world.sky = None, 0
    world.step(BLOOMED)
    quality = fb.Quality(coarse_light=True, bloom=0, antialias=False)
    dark, lit = (render(world, fb.Camera((x + side, 9, 0.01), (x, 2, 0), fov=40), quality).linear() for side in (-2, 2))
    assert lit.mean() > 0.02
    assert dark.max() < 0.01 * lit.mean()


@pytest.mark.parametrize("dt", [0, 0.02])
def test_smoke_that_changed_out_of_view_is_lit_when_the_camera_turns_to_it(world, dt):
    renderer, ahead = fb.Renderer(world, SIZE), side_camera()
    aside = ahead.replace(target=(14, 1.5, 0))
    for camera in (aside, aside, aside, ahead):
        if camera is aside:
            world.shoot((0, 1.5, 9), (0, 0, -1))
        world.step(dt)
        assert difference(renderer.render(camera).image(), render(world, camera).image()).max() <= 1
