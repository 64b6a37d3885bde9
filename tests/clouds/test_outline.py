"""Distances and outlines against closed forms."""

import numpy as np
import pytest
from clouds.skies import FRONT, SIZE, ball, cover, fine_rays, flat_color, picture
from helpers import pixel_rays, unit, world_of

import fogbank as fb
from fogbank.clouds.bricks import sculpt_of
from fogbank.gpu import memory_in_use, pipelines
from fogbank.media.volumes import sample_distances


def true_cover(camera, centre, radius, size=SIZE):
    origins, directions = fine_rays(camera, size, 8)
    misses = np.linalg.norm(np.cross(centre - origins, directions), axis=1)
    return (misses < radius).reshape(size[1], 8, size[0], 8).mean(axis=(1, 3))


def surface_along(world, origins, directions, far=4.0):
    """How far each ray goes before a query first finds cloud, by bisection."""
    low, high = np.zeros(len(origins)), np.full(len(origins), far)
    for _ in range(14):
        middle = (low + high) / 2
        inside = world.density(origins + directions * middle[:, None]) > 0
        low, high = np.where(inside, low, middle), np.where(inside, middle, high)
    return low


@pytest.mark.parametrize(
    "camera",
    [FRONT, fb.Camera((3, 2, 2), (0.4, 0, 0), fov=50), fb.Camera.orthographic((0, 5, 0), (0, 0, 0), 2.6)],
    ids=["ahead", "close and aside", "orthographic"],
)
def test_a_spheres_silhouette_is_its_analytic_outline(camera, quality):
    found, truth = cover(world_of(ball()), camera, quality=quality), true_cover(camera, np.zeros(3), 1)
    assert np.abs(found - truth).max() < 0.16
    assert found.sum() == pytest.approx(truth.sum(), rel=0.004)


@pytest.mark.parametrize(("radius", "place"), [(0.02, (0, 1, 0)), (900, (0, 4000, 0)), (1, (1e5, 20, -1e5))])
def test_the_outline_holds_at_any_size_and_far_from_the_origin(radius, place):
    camera = fb.Camera(np.add(place, (0, 0, 6 * radius)), place, fov=26, near=0.001)
    assert (
        np.abs(cover(world_of(ball(radius, place)), camera) - true_cover(camera, np.array(place), radius)).max() < 0.16
    )


@pytest.mark.parametrize(
    ("shape", "distance"),
    [
        (fb.Sphere(1), lambda p: np.linalg.norm(p, axis=1) - 1),
        (fb.Ellipsoid((1, 0.5, 0.7)), lambda p: 0.5 * (np.linalg.norm(p / (1, 0.5, 0.7), axis=1) - 1)),
        (fb.Capsule(0.4, 2), lambda p: np.linalg.norm(p - (0, 1, 0) * p.clip(-0.6, 0.6), axis=1) - 0.4),
        (fb.Box((2, 1, 1.4)), lambda p: (np.abs(p) - (1, 0.5, 0.7)).max(axis=1)),
        (
            fb.Box(2).intersect(fb.Sphere(1.2)),
            lambda p: np.maximum(np.abs(p).max(1) - 1, np.linalg.norm(p, axis=1) - 1.2),
        ),
    ],
    ids=["sphere", "ellipsoid", "capsule", "box", "intersection"],
)
def test_a_moved_turned_and_scaled_cloud_has_its_shapes_surface(shape, distance, rng):
    world = world_of(fb.Cloud(shape, (5, 6, 7), rotation=(0, 90, 0), scale=2, noise_strength=0))
    ways = unit(rng.normal(size=(300, 3)))
    reach = surface_along(world, (5, 6, 7) + 4 * ways, -ways)
    own = (ways * (4 - reach[:, None]) / 2)[:, ::-1] * (-1, 1, 1)
    assert np.median(np.abs(distance(own))) < 0.002
    assert np.abs(distance(own)).max() < 0.025  # a brick rounds a corner by under a voxel


@pytest.mark.parametrize(
    "shape",
    [
        fb.Cumulus(3),
        fb.Streak(1).blend(fb.Puff(2, width=0.8), 0.1),
        fb.Puff(5).subtract(fb.Sphere(0.5).blend(fb.Box(0.4).at((0.5, 0, 0))), 0.1),
    ],
    ids=["cumulus", "joined heaps", "nested cut"],
)
def test_pruning_a_brick_leaves_the_shape_as_the_whole_program_gives_it(shape):
    box, voxels = shape.program()[1], np.array([40, 24, 24])
    distances = sample_distances(shape, box + np.array([[-0.1], [0.1]]), voxels).ravel()
    points = box[0] - 0.1 + (np.indices(voxels).reshape(3, -1).T + 0.5) / voxels * (box[1] - box[0] + 0.2)
    inside = world_of(fb.Cloud(shape, noise_strength=0)).density(points) > 0
    clear = np.abs(distances) > 0.012
    assert 0.02 < inside.mean() < 0.6
    assert np.array_equal(inside[clear], distances[clear] < 0)


def test_the_generators_are_seeded_and_a_cumulus_has_a_flat_base():
    assert sculpt_of(fb.Cumulus(4)).brick == sculpt_of(fb.Cumulus(4, width=90)).brick != sculpt_of(fb.Cumulus(5)).brick
    world = world_of(fb.Cloud(fb.Cumulus(4), noise_strength=0))
    under = np.column_stack([np.linspace(-0.5, 0.5, 20), np.full(20, -0.1), np.zeros(20)])
    assert surface_along(world, under, np.tile((0, 1, 0), (20, 1)), 0.2) == pytest.approx(0.1, abs=0.005)
    heights = [np.ptp(fb.Cumulus(4, tower=tower).program()[1], axis=0)[1] for tower in (0, 1)]
    assert heights[1] > 1.5 * heights[0] > 1.5 * np.ptp(fb.Streak(4).program()[1], axis=0)[1]


def test_noise_has_its_strength_and_its_octaves(rng):
    ways = unit(rng.normal(size=(1500, 3)))

    def roughness(**noise):
        return surface_along(world_of(ball(**noise)), 2 * ways, -ways, 2).std()

    one = roughness(noise_strength=0.03, noise_scale=0.3)
    assert roughness(noise_strength=0.06, noise_scale=0.3) == pytest.approx(2 * one, rel=0.1)
    assert roughness(noise_strength=0.03, noise_scale=0.3, octaves=3, persistence=1) == pytest.approx(
        3**0.5 * one, rel=0.2
    )
    assert roughness(noise_strength=0.03, octaves=0) < 0.1 * one


@pytest.mark.parametrize(("space", "kept"), [("cloud", True), ("world", False)])
def test_a_moved_puff_keeps_its_bumps_unless_they_are_the_worlds(space, kept):
    world = world_of(cloud := ball(noise_strength=0.15, noise_scale=0.3, noise_space=space))
    before = cover(world)
    cloud.position = (3.3, 0, 0)
    assert (np.abs(cover(world, FRONT.replace(position=(3.3, 0, 6), target=(3.3, 0, 0))) - before).max() < 0.02) == kept


def test_a_soft_edge_has_its_width_and_a_cutoff_trims_it():
    camera = fb.Camera.orthographic((0, 0, 5), (0, 0, 0), 3.2)
    x = np.abs(np.arange(96) - 47.5) / 30
    row = cover(world_of(ball(softness=0.4)), camera)[48]
    ramp = (0.5 - (x - 1) / 0.4).clip(0, 1)
    assert row == pytest.approx(ramp**2 * (3 - 2 * ramp), abs=0.02)
    trimmed = cover(world_of(ball(softness=0.4, cutoff=0.5)), camera)[48]
    assert not trimmed[row < 0.4].any()
    assert trimmed[row > 0.5] == pytest.approx(row[row > 0.5], abs=0.01)


def test_a_thin_cloud_follows_beers_law_in_the_picture_and_in_queries():
    world = world_of(ball(2, density=1.5))
    origins, directions = pixel_rays(camera := FRONT.replace(position=(0, 0, 12)), SIZE)
    chords = 2 * np.sqrt((4 - np.linalg.norm(np.cross(origins, directions), axis=1) ** 2).clip(0))
    truth, clear_of_edge = np.exp(-0.75 * chords), (chords > 1.5) | (chords == 0)
    assert world.transmittance(origins, origins + 20 * directions) == pytest.approx(truth, abs=0.07)
    assert np.abs(1 - cover(world, camera).ravel() - truth)[clear_of_edge & (chords > 0)].max() < 0.03
    assert world.density([(0, 1.9, 0), (0, 2.1, 0)]) == pytest.approx([0.75, 0])


def test_an_outline_is_as_wide_as_asked_and_changes_no_query():
    plain, inked = (world_of(ball(look=flat_color(1, outline=width, outline_color=0))) for width in (0, 3))
    radii = [np.sqrt(cover(world).sum() / np.pi) for world in (plain, inked)]
    assert radii[1] - radii[0] == pytest.approx(3, abs=0.25)
    assert picture(inked)[48, 48 + round(radii[0]) :][:3].max(axis=1).min() < 50
    assert inked.transmittance([(1.03, 0, 5)], [(1.03, 0, -5)]) == [1]


def test_edges_are_traced_again_nearer_to_the_reference():
    world, size = world_of(fb.Cloud(fb.Puff(1))), (16, 720)
    camera = fb.Camera.orthographic((0.75, 0, 5), (0.75, 0, 0), 30)
    truth = picture(world, camera, size, "reference")
    errors = [(picture(world, camera, size, fb.Quality(cloud_edges=edges)) - truth).std() for edges in (0.06, 1)]
    assert errors[0] < 0.7 * errors[1]


def test_editing_a_shape_compiles_nothing_and_like_shapes_share_a_brick():
    world = world_of(cloud := ball())
    renderer = fb.Renderer(world, SIZE)
    renderer.render(FRONT)
    compiled, memory = len(pipelines._kernels), memory_in_use()
    for index in range(20):
        world.add(ball(0.5 + index, (0, 0, 90)))
    renderer.render(FRONT)
    assert memory_in_use() - memory < 100_000
    cloud.shape = fb.Box((1, 0.5, 1)).blend(fb.Ellipsoid((0.1, 0.2, 0.1)), 0.05)
    assert (1 - renderer.render(FRONT).transmittance()).sum() == pytest.approx(
        0.5 * (48 / 5.5 / np.tan(np.radians(13))) ** 2, rel=0.04
    )
    assert len(pipelines._kernels) == compiled


def test_nothing_pops_as_a_cloud_recedes():
    renderer, areas = fb.Renderer(world_of(fb.Cloud(fb.Puff(2))), SIZE), []
    for height in np.geomspace(2.2, 30, 40):
        frame = renderer.render(fb.Camera.orthographic((0, 0, 5), (0, 0, 0), height))
        areas.append((1 - frame.transmittance()).sum() * height**2)
    assert np.abs(np.diff(np.log(areas))).max() < 0.04
    assert max(areas) < 1.1 * min(areas)


def test_a_cutoff_trims_a_see_through_cloud_with_a_sharp_edge():
    camera = fb.Camera.orthographic((0, 0, 5), (0, 0, 0), 3.2)
    whole, trimmed = (cover(world_of(ball(density=1, cutoff=cutoff)), camera) for cutoff in (0, 0.7))
    inside = np.hypot(*np.mgrid[-47.5:48, -47.5:48]) < 29
    assert (thin := inside & (whole < 0.59)).sum() > 100
    assert not trimmed[thin].any()
    assert trimmed[whole > 0.71] == pytest.approx(whole[whole > 0.71], abs=0.01)


@pytest.mark.parametrize("count", [1, 40], ids=["alone", "crowded"])
def test_plain_clouds_look_the_same_in_tiles_that_have_an_unusual_one(count, rng):
    places, size = rng.uniform(-1, 1, (count, 3)) * (0.2, 0.6, 9), (48, 720)
    world = world_of(*(fb.Cloud(fb.Puff(1), place) for place in places), sun=fb.Sun(shadows=False))
    camera = fb.Camera.orthographic((0, 0, 15), (0, 0, 0), 30)
    plain = picture(world, camera, size)
    world.things[0].cutoff = 1e-9
    assert np.abs(picture(world, camera, size) - plain).max() <= 1
    errors = [plain - picture(world, camera, size, name) for name in ("reference", "medium")]
    assert 0 < errors[0].std() < errors[1].std()
