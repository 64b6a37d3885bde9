import numpy as np
import pytest
from helpers import ground, level, quad, scatter

import fogbank as fb
from benchmarks.shadow_probe import Comparison, Probe
from fogbank.formats.model import Material, Part

CLOSE = fb.Camera((0, 2, 3), (0, 0, 0))


@pytest.fixture(scope="module")
def comparison():
    return Comparison(8000)


def test_each_filter_agrees_with_ray_traced_shadows(comparison, shadow_filter):
    assert comparison.deep.sum() > 200 and comparison.open.sum() > 2000
    errors = comparison.errors(shadow_filter)
    assert errors["soft" if shadow_filter == "pcss" else "sharp"] < 0.025
    assert errors["leak"] < 0.01 and errors["acne"] < 0.001


def test_hard_is_nearest_a_point_sun_and_pcss_a_wide_one(comparison):
    hard, pcf, pcss = map(comparison.errors, ("hard", "pcf", "pcss"))
    assert hard["sharp"] < pcf["sharp"] < pcss["sharp"]
    assert pcss["soft"] < pcf["soft"] < hard["soft"]


def edge_width(height, light):
    """Metres over which the shadow of a roof's straight edge goes from 10% to 90%."""
    world = fb.World(level(ground(), quad((0, height, -9), (-9, 0, 0), (0, 0, 18))))
    lamp = None if isinstance(light, fb.Sun) else world.add(light)
    world.sun = None if lamp else light
    lit = Probe(world, CLOSE).lit(scatter((-0.5, 0, -0.2), (0.5, 0, 0.2)), lamp=lamp)
    assert lit.mean() == pytest.approx(0.5, abs=0.03)
    return np.mean((lit > 0.1) & (lit < 0.9))


@pytest.mark.parametrize("height", [1, 4])
def test_a_pcss_penumbra_has_its_geometric_width(height):
    middle = 0.687  # of a disc's width, between the chords that cut off a tenth each
    sun = fb.Sun((0, -1, 0), shadow_filter="pcss", angular_size=2)
    assert edge_width(height, sun) == pytest.approx(middle * 2 * height * np.tan(np.radians(1)), rel=0.25)
    lamp = fb.SpotLight((0, 8, 0), angle=25, radius=0.1, shadow_filter="pcss", shadow_size=1024)
    assert edge_width(height, lamp) == pytest.approx(middle * 0.2 * height / (8 - height), rel=0.25)


@pytest.mark.parametrize("name", ["pcf", "vsm", "esm", "msm"])
def test_a_wider_kernel_or_a_smaller_map_gives_a_softer_edge(name):
    sun = fb.Sun((0, -1, 0), shadow_filter=name, shadow_size=512)
    usual = edge_width(6, sun)
    assert edge_width(6, sun.replace(shadow_kernel=9)) > 1.5 * usual
    assert edge_width(6, sun.replace(shadow_size=256)) > 1.6 * usual


def test_bias_decides_how_low_a_caster_may_lie():
    world = fb.World(level(ground(), quad((-1, 0.03, -1), (2, 0, 0), (0, 0, 2))))
    under = scatter((-0.5, 0, -0.5), (0.5, 0, 0.5), 100)
    for bias, expected in ((1, 0), (10, 1)):
        world.sun = fb.Sun((0, -1, 0), shadow_bias=bias)
        assert Probe(world, CLOSE).lit(under) == pytest.approx(expected, abs=1e-5)


def test_lights_with_different_filters_share_a_world(shadow_filter):
    world = fb.World(level(ground(), quad((0, 2, -9), (-9, 0, 0), (0, 0, 18))))
    world.sun = fb.Sun((0, -1, 0), shadow_filter="msm")
    lamp, points = world.add(fb.SpotLight((0, 5, 0), shadow_filter=shadow_filter)), np.array([(-1, 0, 0), (1, 0, 0)])
    probe = Probe(world, CLOSE, 512)
    assert [*probe.lit(points), *probe.lit(points, lamp=lamp)] == pytest.approx([0, 1, 0, 1], abs=0.01)


def canopy(material):
    """Ground, under a square from -1 to 1 that is 2 m up."""
    floor, roof = (soup.reshape(-1, 3) for soup in (ground(), quad((-1, 2, -1), (2, 0, 0), (0, 0, 2))))
    triangles, uvs = np.arange(6, dtype=np.uint32).reshape(2, 3), (roof[:, ::2] / 2 + 0.5).astype(np.float32)
    world = fb.World(fb.Level.from_parts([Part(floor, triangles), Part(roof, triangles, uvs=uvs, material=material)]))
    world.sun = fb.Sun((0, -1, 0))
    return world, world.add(fb.PointLight((0, 6, 0)))


def test_a_masked_leaf_casts_its_shape():
    texels = np.zeros((16, 16, 4), np.uint8)
    texels[:8, :8, 3] = 255
    world, lamp = canopy(Material(texture=texels, alpha_mode="mask"))
    probe, points = Probe(world, CLOSE), np.array([(-0.5, 0, -0.5), (0.5, 0, -0.5), (-0.5, 0, 0.5)])
    assert probe.lit(points).tolist() == probe.lit(points, lamp=lamp).tolist() == [0, 1, 1]
    assert not probe.shadows.has_glass


def test_glass_tints_what_is_behind_it_and_neither_itself_nor_what_is_before_it():
    world, lamp = canopy(Material((1, 0.5, 0, 0.4), alpha_mode="blend"))
    world.add(fb.Mesh.box((9, 0.1, 9), position=(0, -2, 0), opacity=0.5))  # under the ground, so it does not count
    probe, points = Probe(world, CLOSE), np.array([(0, 0, 0), (0.2, 1.8, 0), (0, 2.2, 0), (3, 0.5, 0), (0.3, 2, 0)])
    expected = np.array([(0.6, 0.3, 0)] * 2 + [(1, 1, 1)] * 3)
    for light in (None, lamp):
        assert probe.ask("surface", points, lamp=light)[:, :3] == pytest.approx(expected, abs=0.003)
        assert probe.ask("medium", points[:4], lamp=light)[:, :3] == pytest.approx(expected[:4], abs=0.003)


def test_panes_multiply():
    world, _ = canopy(Material((1, 1, 1, 0.5), alpha_mode="blend"))
    world.add(fb.Mesh.box((1, 0.1, 1), position=(0, 1, 0), color=1, opacity=0.2))
    assert Probe(world, CLOSE).lit(np.array([(0, 0, 0), (0.8, 0, 0)])) == pytest.approx([0.32, 0.5], abs=0.003)


def test_a_wide_penumbra_leaves_a_low_casters_shadow_whole():
    canopy = [quad((x, 14, -9), (0.2, 0, 0), (0, 0, 18)) for x in np.arange(-3, 3, 0.4)]
    world = fb.World(level(ground(), quad((-2, 0.25, -2), (4, 0, 0), (0, 0, 4)), *canopy))
    world.sun = fb.Sun((0, -1, 0), shadow_filter="pcss", angular_size=4)
    assert Probe(world, CLOSE).lit(scatter((-1, 0, -1), (1, 0, 1))).max() < 0.02
