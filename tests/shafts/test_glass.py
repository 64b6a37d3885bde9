"""Blended surfaces among media."""

import itertools

import numpy as np
import pytest
from helpers import BLOOMED, GRENADE, ROUNDING, difference, ground, indexed, quad
from shafts.scattering import SAME, SMALL, Medium, crossing, draw, error, night, over, scattered

import fogbank as fb

FRONT = fb.Camera.orthographic((0, 0, 9), (0, 0, 0), height=1)
BLOCK = Medium(((-3, -3, -1), (3, 3, 1)), 0.6, (0.2, 0.5, 0.9))


def pane(z, color=0.5, opacity=0.4):
    return fb.Mesh(*indexed(quad((-4, -4, z), (8, 0, 0), (0, 8, 0))), color=color, opacity=opacity)


def under_white_sky(*things, **settings):
    world = night(*things, **settings)
    world.sky = 1
    return world


@pytest.mark.parametrize("kind", ["volume", "haze"])
@pytest.mark.parametrize(("z", "veil"), [(3, 0), (0.5, 0.3), (-3, 1.2)], ids=["before", "within", "behind"])
def test_glass_is_veiled_only_by_what_lies_in_front_of_it(kind, z, veil):
    world = under_white_sky(BLOCK.volume()) if kind == "volume" else under_white_sky(haze=BLOCK.haze())
    in_front, whole = over(world, FRONT, depth=9 - z).linear(), draw(world, FRONT)
    world.add(pane(z))
    expected = in_front + np.exp(-veil) * 0.4 * 0.5 + 0.6 * (whole - in_front)
    assert error(draw(world, FRONT), expected).max() < 0.01


def test_glass_shows_before_dense_smoke_and_not_within_or_behind_it(quality):
    world = under_white_sky(fb.Smoke(GRENADE), soups=[ground()])
    world.step(BLOOMED)
    camera = fb.Camera.orthographic((0, 1.5, 9), (0, 1.5, 0), height=1)
    smoke = draw(world, camera, quality, sky_occlusion=False)
    glass = world.add(pane(0, (1, 0, 0), 0.5))
    for z in (0, -7):
        glass.position = (0, 0, z)
        assert difference(draw(world, camera, quality, sky_occlusion=False), smoke).max() < 0.005
    glass.position = (0, 0, 7)
    found = draw(world, camera, quality, sky_occlusion=False)
    assert difference(found, (0.5 + 0.5 * smoke) * (1, 0, 0)).max() < 0.005


def test_layers_of_glass_are_drawn_in_depth_order_however_they_were_added():
    layers = (3, 0.9, 0.3), (0, 0.1, 0.5), (-2, 0.6, 0.7)  # z, grey and opacity, from the nearest
    black = BLOCK._replace(albedo=0)
    expected, kept = 0, 1
    for (_, grey, opacity), veil in zip(layers, (0, 0.6, 1.2), strict=True):
        expected, kept = expected + kept * np.exp(-veil) * grey * opacity, kept * (1 - opacity)
    for order in itertools.permutations(layers):
        world = under_white_sky(*(pane(*layer) for layer in order), haze=black.haze())
        assert draw(world, FRONT) == pytest.approx(expected + kept * np.exp(-1.2), rel=0.01)


def test_only_as_many_layers_as_the_quality_says_are_drawn():
    world = under_white_sky(*(pane(-z, 0, 0.25) for z in range(6)))
    for layers in (1, 2, 5, 8):
        assert draw(world, FRONT, glass_layers=layers) == pytest.approx(0.75 ** min(layers, 6), abs=ROUNDING)


def test_glass_behind_a_wall_is_hidden():
    world = under_white_sky(pane(1, (0, 0.5, 0), 1), haze=BLOCK.haze())
    plain = draw(world, FRONT, sky_occlusion=False)
    world.add(pane(0, (1, 0, 0)))
    assert difference(draw(world, FRONT, sky_occlusion=False), plain).max() < ROUNDING


def test_the_edge_of_a_pane_in_haze_has_no_fringe(quality):
    world = under_white_sky(haze=BLOCK.haze())
    bare = draw(world, FRONT, quality)
    glass = world.add(pane(0))
    covered = draw(world, FRONT, quality)
    glass.position = (4 + 1 / 32, 0, 0)  # its edge lies between columns 24 and 25
    expected = np.concatenate([bare[:, :25], covered[:, 25:]], axis=1)
    assert difference(bare, covered).min() > 0.02
    assert difference(draw(world, FRONT, quality), expected).max() < 0.005


@pytest.mark.parametrize(
    "light",
    [fb.Sun((0.1, -1, 0)), fb.SpotLight((0, 6, 0), intensity=90, angle=40), fb.PointLight((0, 6, 0), intensity=90)],
    ids=["sun", "spot", "point"],
)
@pytest.mark.parametrize(("color", "kept"), [(1, (0.6, 0.6, 0.6)), ((1, 0.5, 0), (0.6, 0.3, 0))], ids=["grey", "amber"])
def test_glass_dims_and_tints_shafts(light, color, kept):
    air, camera = Medium(((-4, -2, -1), (4, 2, 1)), 0.1), fb.Camera.orthographic((0, 0, 9), (0, 0, 0), height=2)
    skylight = fb.Mesh(*indexed(quad((0, 3, -3), (3, 0, 0), (0, 0, 6))), color=color, opacity=0.4)
    world = night(skylight, haze=air.haze())
    if isinstance(light, fb.Sun):
        world.sun = light
    else:
        world.add(light)

    def passes(points, towards, _):
        return np.where(crossing(points, towards, 1, 3)[0][..., :1] > 0, kept, 1)

    errors = error(draw(world, camera), scattered(camera, SMALL, [air], light, passes, samples=20))
    assert errors[:, :16].max() < SAME and errors[:, 38:].max() < SAME


def test_glass_does_not_tint_the_haze_between_it_and_the_sun():
    air, camera = Medium(((-4, -2, -1), (4, 2, 1)), 0.1), fb.Camera.orthographic((0, 0, 9), (0, 0, 0), height=2)
    world = night(haze=air.haze(), sun=fb.Sun((0.1, -1, 0)))
    clear = draw(world, camera, size=(48, 360))
    world.add(fb.Mesh(*indexed(quad((-5, 0, -3), (10, 0, 0), (0, 0, 6))), color=(1, 0, 0), opacity=0.5))
    shares = draw(world, camera, size=(48, 360)) / clear
    assert difference(shares[:170], 1).max() < SAME and difference(shares[190:], (0.5, 0, 0)).max() < SAME


def test_shafts_thinner_than_a_step_keep_the_colour_of_their_glass():
    slats = [quad((-6, 3, z), (12, 0, 0), (0, 0, 0.5)) for z in np.arange(-20, 10, 0.63)]
    red = fb.Mesh(*indexed(quad((-6, 2.7, -20), (12, 0, 0), (0, 0, 30))), color=(1, 0, 0), opacity=0.5)
    world = night(red, haze=Medium(((-3, -3, -18), (3, 2, 8)), 0.02, 0.9).haze())
    world.add(fb.Mesh(*indexed(*slats)))
    world.sun = fb.Sun((0, -1, 0), bounce=0)
    light, green, _ = draw(world, FRONT, "high", sky_occlusion=False).mean(axis=(0, 1))
    assert light > 1e-3
    assert green < 0.1 * light  # tints have coarser texels than shadows, so a little white is left at the edges
