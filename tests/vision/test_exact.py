"""Seeded maps against the brute-force oracle. Coarse positions make touching, collinear and grazing cases common."""

import numpy as np
import pytest
from vision import sight_oracle as oracle

import fogbank as fb
from fogbank.vision import plan

SIZE = (37, 26)
STAR = [(9, 0), (2, 2), (0, 7), (-1.5, 1.5), (-4, 0), (0, -1), (3, -6), (3, -1)]


def places(rng, count, size=SIZE, beyond=3):
    """On corners, on half and quarter cells, a tick off those, and anywhere; some are off the map."""
    anywhere = rng.uniform(-beyond, np.add(size, beyond), (count, 2))
    steps = rng.choice([1, 0.5, 0.5, 0.25, 2.0**-20], (count, 1))
    return np.round(anywhere / steps) * steps + rng.choice([0, 0, 0, 0, 0, 1, -1], (count, 2)) / 1024


def some_walls(rng, count, size=SIZE):
    starts = places(rng, count, size)
    runs = rng.integers(-4, 5, (count, 2)) * rng.choice([0, 0.5, 1, 1, 1, 9], (count, 1))
    starts[1::4] = (starts + runs)[::4][: len(starts[1::4])]
    runs[1::8] = runs[::8][: len(runs[1::8])]
    return np.hstack([starts, starts + runs])


def check(size, eyes, radii, points, walls=(), solid=None, facing=0, fov=360, polygon=None):
    """One unit to a team, so that no unit covers another's mistake."""
    count = len(eyes)
    fog = fb.FogOfWar(size, teams=count)
    fog.set_walls(walls)
    fog.set_tiles(solid)
    shape = 0 if polygon is None else fog.add_shape(polygon)
    fog.update(eyes, radii, np.arange(count), facing, fov, shape=shape)
    radii, facing, fov = (np.broadcast_to(it, count) for it in (radii, facing, fov))
    sightings, total = fog.who_sees(points), 0
    for i, eye in enumerate(eyes):
        rule = {"walls": walls, "solid": solid, "facing": facing[i], "fov": fov[i], "polygon": polygon}
        expected = oracle.sees_cells(size, eye, radii[i], **rule)
        assert np.argwhere(fog.visible(i) != expected).tolist() == [], (i, eye)
        at_points = oracle.sees_points(eye, points, radii[i], **rule)
        assert sightings[sightings[:, 1] == i, 0].tolist() == np.flatnonzero(at_points).tolist(), (i, eye)
        total += expected
    assert np.array_equal(fog.counts(None), total)
    assert 0 < total.sum() < count * total.size
    return fog


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("walls", "tiles"), [(0, 0), (40, 0), (0, 0.04), (0, 0.25), (16, 0.06)])
def test_cells_and_points_agree_with_the_oracle(seed, walls, tiles):
    rng = np.random.default_rng(seed)
    segments, eyes = some_walls(rng, walls), places(rng, 32)
    if walls:
        eyes[:4], eyes[4:8] = segments[:4, :2], (segments[4:8, :2] + segments[4:8, 2:]) / 2
    solid = rng.random(SIZE[::-1]) < tiles if tiles else None
    radii = rng.choice([0, 0.4, 5, 5, 13, 13, 17.3, 25, 45], 32)
    check(SIZE, eyes, radii, np.vstack([places(rng, 200), eyes]), segments, solid)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("tiles", [False, True])
def test_sectors(seed, tiles):
    rng = np.random.default_rng(seed)
    facing = np.concatenate([rng.integers(-8, 9, 20) * 45, rng.uniform(-720, 720, 12)])
    fov = np.concatenate([np.arange(20) % 5 * 90, rng.uniform(0, 360, 12)])
    solid = rng.random(SIZE[::-1]) < 0.05 if tiles else None
    eyes = places(rng, 32)
    eyes[:15] = np.floor(eyes[:15]) + 0.5
    check(SIZE, eyes, 15, places(rng, 200), some_walls(rng, 8), solid, facing, fov)


def test_shapes_turn_with_their_units(rng):
    facing = np.concatenate([np.arange(16) * 90, rng.uniform(0, 360, 16)])
    eyes = places(rng, 32)
    eyes[:8] = np.floor(eyes[:8]) + 0.5
    check(SIZE, eyes, rng.choice([6, 20], 32), places(rng, 300), some_walls(rng, 8), None, facing, 360, STAR)


@pytest.mark.parametrize("walls", [0, 12])
def test_windows_wider_than_a_strip(rng, walls):
    size = (330, 21)
    solid = rng.random(size[::-1]) < 0.006
    solid[8:14, [95, 96, 127, 128, 191, 224]] = True
    radii = [48, 49, 61, 70, 100, 150, 400, 5]
    check(size, places(rng, 8, size), radii, places(rng, 200, size), some_walls(rng, walls, size), solid)


def test_work_shared_out_as_on_a_gpu(rng, monkeypatch):
    """Wide windows are cut into squares, to go in one batch with narrow ones, and threads share crowded walls."""
    monkeypatch.setattr(plan, "busy_threads", lambda: 1 << 17)
    size, radii = (130, 90), np.array([60, 75.5, 49, 9, 9, 4, 9, 0])
    walls = np.vstack([some_walls(rng, 30, size), some_walls(rng, 60, (6, 6)) + 40])
    fog = check(size, places(rng, 8, size), radii, places(rng, 200, size), walls, None, 40, [360, 200] * 4)
    ((_, part, radius),) = plan.joined_groups(units := fog.muster.units, 1)
    assert len(part.rows) > 100
    assert plan.Plan.of(fog.grid, fog.occluders[0], units.only(part), radius, True).slices > 1


def test_the_farthest_coordinates(rng):
    eyes = np.array([(-11500, -11500), (16380.5, 3), (20, -16350.25), (11570, 11571)]) + rng.random((4, 2))
    near = places(rng, 12)
    walls = np.hstack([near, near + np.round((eyes.repeat(3, axis=0) - near) * 0.9) + rng.integers(-2, 3, (12, 2))])
    check(SIZE, eyes, 16384, places(rng, 200), walls, rng.random(SIZE[::-1]) < 0.01)


def test_70_000_walls_near_one_eye(rng):
    """More than the software driver lets one thread loop over. Only the last few hide anything new."""
    crowd = np.tile([5.0, 5, 5, 6], (70_000, 1)) + rng.integers(0, 2, (70_000, 1)) / 8
    few = np.array([[12, 9, 12, 14], [3, 14, 9, 14], [14, 2, 15, 6.0]])
    fog, size, eye = fb.FogOfWar((20, 20)), (20, 20), (8.5, 8.5)
    fog.set_walls(np.vstack([crowd, few]))
    fog.update([eye], 16)
    expected = oracle.sees_cells(size, eye, 16, walls=np.vstack([np.unique(crowd, axis=0), few]))
    assert np.array_equal(fog.visible(), expected)
    assert np.array_equal(fog.can_see(oracle.centres(size)[::7]), expected.ravel()[::7])


def test_radius_700_among_pillars(rng):
    size, eye = (1401, 1401), (700.3, 700.6)
    solid = rng.random(size) < 0.002
    fog = fb.FogOfWar(size)
    fog.set_tiles(solid)
    fog.update([eye], 700)
    cells = rng.integers(0, 1401, (40_000, 2))
    cells = cells[~solid[cells[:, 1], cells[:, 0]]]
    seen = fog.visible()[cells[:, 1], cells[:, 0]]
    assert np.array_equal(seen, fog.can_see(cells + 0.5))
    assert np.array_equal(seen[:300], oracle.sees_points(eye, cells[:300] + 0.5, 700, solid))
    assert 0.1 < seen.mean() < 0.6


def test_line_of_sight_has_no_range(rng):
    walls, solid = some_walls(rng, 10), rng.random(SIZE[::-1]) < 0.03
    starts, ends = places(rng, 400, beyond=9), places(rng, 400, beyond=9)
    ends[:40, 0], ends[30:80, 1] = starts[:40, 0], starts[30:80, 1]
    fog = fb.FogOfWar(SIZE)
    fog.set_walls(walls)
    fog.set_tiles(solid)
    expected = [oracle.sees_points(a, b[None], 999, solid, walls=walls)[0] for a, b in zip(starts, ends, strict=True)]
    assert fog.line_of_sight(starts, ends).tolist() == expected
    assert 50 < sum(expected) < 350


@pytest.mark.parametrize("base", [0, 4000])
def test_heights_agree_with_a_ray_for_each_cell(rng, base):
    size = (24, 18)
    heights = (base + rng.random(size[::-1]) ** 6 * 3 + np.sin(np.arange(24) / 3)).astype(np.float32)
    eyes = oracle.ticks(places(rng, 6, size)) / 1024
    eye_heights, target_heights = rng.uniform(0.5, 4, 6), rng.uniform(0.1, 1.5, 6)
    fog = fb.FogOfWar(size, teams=6)
    fog.set_heights(heights)
    fog.update(eyes, 99, np.arange(6), eye_height=eye_heights, target_height=target_heights)
    for i, eye in enumerate(eyes):
        gap = oracle.clearance(heights.astype(float), eye, oracle.centres(size), eye_heights[i], target_heights[i])
        seen = fog.visible(i).ravel()
        assert not seen[gap < -1e-3].any()
        assert seen[gap > 0.04].all()  # samples can miss a peak by this much
        assert 0.02 < seen.mean() < 0.99
        assert np.array_equal(fog.can_see(oracle.centres(size), i), seen)


def test_a_grazing_ray_sees_and_low_cover_hides_only_what_is_low():
    fog = fb.FogOfWar((40, 30))
    fog.set_heights(np.add.outer(np.arange(30) * 0.37, np.arange(40) * -1.9))
    fog.update([(7.3, 21.9)], 99, eye_height=0)
    assert fog.visible().all()
    cover = np.zeros((30, 40))
    cover[:, 10] = 1
    fog.set_heights(cover)
    assert fog.line_of_sight([(2, 5)] * 2, [(12, 5)] * 2, 1.7, [0.3, 1.7]).tolist() == [False, True]


def test_all_three_occluders_together(rng):
    walls, solid = some_walls(rng, 8), rng.random(SIZE[::-1]) < 0.03
    ridge = np.zeros(SIZE[::-1])
    ridge[:, 25] = 50
    fog = fb.FogOfWar(SIZE)
    fog.set_walls(walls)
    fog.set_tiles(solid)
    fog.set_heights(ridge)
    fog.update([(17.2, 12.4)], 30)
    expected = oracle.sees_cells(SIZE, (17.2, 12.4), 30, solid, walls=walls)
    assert np.array_equal(fog.visible()[:, :25], expected[:, :25])
    assert expected[:, 27:].any()
    assert not fog.visible()[:, 27:].any()
