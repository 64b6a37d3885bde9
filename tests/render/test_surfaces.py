import numpy as np
import pytest
from helpers import (
    ROUNDING,
    SIZE,
    box,
    depth_map,
    difference,
    ground,
    indexed,
    level,
    pixel_at,
    quad,
    render,
    rewound,
    side_camera,
    smoky_world,
    unit,
    wall,
    world_of,
)

import fogbank as fb
from fogbank.formats.model import Material, Part

FROM_ABOVE = fb.Camera.orthographic((0, 30, 0), (0, 0, 0), height=24)
FACING = fb.Camera.orthographic((0, 0, 5), (0, 0, 0), height=2)


@pytest.mark.parametrize("elevation", [90, 60, 30, 10])
def test_a_white_matte_surface_has_radiance_irradiance_over_pi(elevation, rng):
    cosine, color = np.sin(np.radians(elevation)), np.array([1, 0.5, 0.25])
    sun = fb.Sun((np.sqrt(1 - cosine**2), -cosine, 0), color, intensity=3)
    floor = fb.Mesh(*indexed(rewound(quad((-20, 0, -20), (40, 0, 0), (0, 0, 40), cuts=6), rng)), color=1)
    picture = render(world_of(floor, sun=sun, sky=0), FROM_ABOVE).linear()
    assert np.abs(picture / (3 * color * cosine / np.pi) - 1).max() < 0.01


def test_the_sky_is_background_and_ambient_light():
    sky, color = np.array([0.4, 0.5, 0.7]), np.array([1, 0.5, 0.2])
    picture = render(world_of(fb.Mesh.capsule(0.5, 1, color=color), sun=None, sky=sky), FACING).linear()
    assert picture[0, 0] == pytest.approx(sky, rel=0.002)
    assert picture[32, 48] == pytest.approx(sky * color, rel=0.015)


def test_the_default_sky_is_daylight():
    red, _, blue = render(fb.World(), fb.Camera((0, 0, 0), (0, 1, -1))).image()[32, 48].tolist()
    assert blue > max(red, 128)


def card(**part):
    """A level of one square that fills the view of `FACING`, under a white sky."""
    vertices, triangles = indexed(quad((-1, 1, 0), (2, 0, 0), (0, -2, 0)))
    uvs = (vertices[:, :2] * (0.5, -0.5) + 0.5).astype(np.float32)
    world = fb.World(fb.Level.from_parts([Part(vertices, triangles.astype(np.uint32), uvs=uvs, **part)]))
    world.sun, world.sky = None, 1
    return render(world, FACING, size=(32, 32)).linear()


def test_a_texture_is_srgb_upright_and_tinted():
    texels = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (128, 128, 128, 255)]], np.uint8)
    picture = card(material=Material((0.5, 1, 1, 1), texels.repeat(8, 0).repeat(8, 1)))
    expected = [[(0.5, 0, 0), (0, 1, 0)], [(0, 0, 1), (0.108, 0.216, 0.216)]]
    assert difference(picture[8::16, 8::16], expected).max() < 0.01


def test_a_fine_texture_averages_in_linear_light():
    texels = np.full((256, 256, 4), 255, np.uint8)
    texels[np.indices((256, 256)).sum(axis=0) % 3 > 0, :3] = 0
    assert card(material=Material((1, 1, 1, 1), texels)) == pytest.approx(1 / 3, abs=0.03)


def test_vertex_colours_multiply_the_base_colour():
    picture = card(colors=np.tile(np.float32([1, 0.5, 0, 1]), (6, 1)), material=Material((0.5, 0.5, 0.5, 1)))
    assert difference(picture, (0.5, 0.25, 0)).max() < 0.01


def test_a_masked_texture_has_holes():
    texels = np.zeros((16, 16, 4), np.uint8)
    texels[:, :8, 3] = 255
    assert card(material=Material(texture=texels, alpha_mode="mask"))[16, [8, 24], 0] == pytest.approx([0, 1], abs=0.01)


@pytest.mark.parametrize("tilt", [8, 25, 80])
def test_edges_are_anti_aliased(tilt):
    world = world_of(fb.Mesh.box((1.2, 1.2, 0.1), rotation=(0, 0, tilt), color=0), sun=None, sky=0.3)
    jagged = fb.Quality(antialias=False)
    truth = render(world, FACING, jagged, (512, 512)).linear().reshape(64, 8, 64, 8, 3).mean(axis=(1, 3))
    smooth, rough = (((render(world, FACING, it, (64, 64)).linear() - truth) ** 2).mean() for it in ("high", jagged))
    assert smooth < 0.5 * rough


def test_a_sky_is_shown_in_quarters_of_a_level():
    def shown(radiance, antialias):
        sky = world_of(sun=None, sky=radiance)
        return render(sky, side_camera(), fb.Quality(antialias=antialias), (2, 2)).image()[..., 1]

    radiances = np.linspace(0.2, 0.21, 25)
    smooth, plain = (np.array([shown(it, antialias) for it in radiances], float) for antialias in (True, False))
    assert np.ptp(plain) >= 2
    assert not np.ptp(plain, axis=(1, 2)).any()
    assert set(np.diff(smooth.mean(axis=(1, 2)))) == {0, 0.25}
    assert np.abs(smooth.mean(axis=(1, 2)) - plain[:, 0, 0]).max() <= 0.5
    assert not shown(0, True).any()


def test_tone_mapping_rises_smoothly_and_follows_exposure():
    def shown(radiance, exposure=1):
        return int(
            render(world_of(sun=None, sky=radiance), side_camera(exposure=exposure), size=(1, 1)).image()[0, 0, 1]
        )

    ramp = [shown(radiance) for radiance in (0, 0.02, 0.18, 1, 2, 4, 1000)]
    assert (ramp[0], ramp[-1]) == (0, 255) and np.all(np.diff(ramp) > 0)
    assert abs(shown(0.25, exposure=4) - ramp[3]) <= 1


def test_a_mesh_and_its_shadow_move_together():
    world = fb.World(level(ground()))
    world.sun, world.sky = fb.Sun((1, -1, 0)), 0
    renderer = fb.Renderer(world, SIZE)
    lit = renderer.render(FROM_ABOVE).linear()
    crate = world.add(fb.Mesh.box(2, color=(1, 0, 0)))
    for z in (-6, 6):
        crate.position = (0, 5, z)
        picture = renderer.render(FROM_ABOVE).linear()
        assert pixel_at(picture, FROM_ABOVE, (0, 0, z)) == pytest.approx((3 / np.pi * 0.5**0.5, 0, 0), abs=0.01)
        assert not pixel_at(picture, FROM_ABOVE, (5, 0, z)).any()
        assert pixel_at(picture, FROM_ABOVE, (5, 0, -z)) == pytest.approx(lit[0, 0], rel=0.005)
    world.remove(crate)
    assert np.array_equal(renderer.render(FROM_ABOVE).linear(), lit)


def test_the_levels_shadow_lies_where_rays_to_the_sun_are_blocked(quality):
    world = fb.World(level(ground(half=20), box((-2, 3, -3), (1, 3.5, 2))))
    world.sun, world.sky = fb.Sun((1, -1, 0.5)), 0
    picture = render(world, FROM_ABOVE, quality).linear()
    spots = np.array([(x, 0, z) for x in np.arange(1.7, 10) for z in np.arange(-6, 7) + 0.1])
    blocked = np.isfinite(world.raycast(spots, np.tile((-1, 1, -0.5), (len(spots), 1))))
    assert 10 < blocked.sum() < 40
    assert [pixel_at(picture, FROM_ABOVE, spot)[0] < 0.5 * picture[0, 0, 0] for spot in spots] == blocked.tolist()


def test_smoke_casts_a_shadow_on_the_ground(world, quality):
    world.sun, world.sky = fb.Sun((1, -0.35, 0)), 0
    picture = render(world, FROM_ABOVE, quality).linear()
    shadowed, sunward, aside = (pixel_at(picture, FROM_ABOVE, (x, 0, z))[1] for x, z in ((7, 0), (-8, 0), (7, 10)))
    assert shadowed < 0.3 * aside
    assert sunward == pytest.approx(aside, rel=0.005)


def test_a_volumes_shadow_has_its_transmittance(quality):
    world = fb.World(level(ground()))
    world.sun, world.sky = fb.Sun((1, -1, 0)), 0
    world.add(fb.Volume(np.full((4, 4, 4), 0.7), bounds=((-11, 8, -3), (-5, 9, 3)), multiple_scattering=0))
    picture = render(world, FROM_ABOVE, quality).linear()
    assert picture[32, 48] / picture[0, -1] == pytest.approx(np.exp(-0.7 * 2**0.5), rel=0.04)


@pytest.mark.parametrize("make", [fb.Smoke, lambda: fb.Volume(fb.Sphere(4))], ids=["smoke", "volume"])
def test_the_level_casts_a_shadow_on_media(make, quality):
    lights = []
    for edge in (-20, 0):  # the level keeps its bounds, and so the smoke its detail
        world = fb.World(level(ground(), quad((edge, 12, -20), (-20, 0, 0), (0, 0, 40))))
        world.sun, world.sky = fb.Sun((0, -1, 0), bounce=0), 0
        world.add(make())
        world.step(4)
        lights.append(
            fb.Renderer(world, SIZE, quality).overlay(side_camera(), depth_map(world, side_camera())).linear()
        )
    bare, roofed = lights
    assert roofed[:, :44].sum() < 0.1 * bare[:, :44].sum()
    assert roofed[:, 52:].sum() == pytest.approx(bare[:, 52:].sum(), rel=0.05)


@pytest.mark.parametrize("sun", [(-1, -2, -1), (-1, -0.15, -0.3), (0, -1, 0), (1, -0.5, 1)], ids=str)
def test_smoke_in_a_sealed_room_neither_shows_nor_casts_a_shadow(sun, quality):
    soups = ground(), box((-2.5, 0, -2.5), (2.5, 3, 2.5))
    pictures = []
    for world in (smoky_world(*soups), fb.World(level(*soups))):
        world.sun = fb.Sun(sun)
        pictures.append(render(world, fb.Camera((6, 6, 7), (0, 1, 0), fov=45), quality, (144, 96)).image())
    assert difference(*pictures).max() <= 1


def test_smoke_in_a_sealed_room_gets_no_sunlight(quality):
    world = smoky_world(ground(), box((-2.5, 0, -2.5), (2.5, 3, 2.5)), density=2)
    world.sun, world.sky = fb.Sun((-1, -1, -0.3)), 0
    outside = 3 / np.pi
    assert render(world, fb.Camera((1.5, 2.2, 0), (2.5, 3, 0)), quality).linear().max() < 0.005 * outside


def test_smoke_does_not_show_through_a_wall_seen_at_a_grazing_angle(quality):
    world = smoky_world(ground(), wall(1))
    camera = fb.Camera((1.3, 1.5, 8), np.array([1.3, 1.5, 8]) + unit((-0.05, 0, -1)), fov=40)
    assert render(world, camera, quality).transmittance().min() > 1 - ROUNDING
