"""Teams, layers, scripts, and a map and units that change."""

import hashlib
import subprocess
import sys

import numpy as np
import pytest
from vision import sight_oracle as oracle

import fogbank as fb
from fogbank.vision.angles import LENGTH, directions


def disc(size, eye, radius):
    return oracle.sees_cells(size, eye, radius)


def test_allies_share_sight_while_they_are_allied():
    size, eyes = (40, 10), [(5, 5), (20, 5), (35, 5)]
    a, b, c = (disc(size, eye, 4) for eye in eyes)
    fog = fb.FogOfWar(size, teams=32)
    fog.update(eyes, 4, [0, 7, 31])
    fog.set_alliances([(0, 7), {7, 31}])
    assert fog.allies(7) == [0, 7, 31]
    for team, expected in ((0, a | b), (7, a | b | c), (31, b | c), (1, a & b)):
        assert np.array_equal(fog.visible(team), expected)
        assert np.array_equal(fog.counts(team), expected)
    assert fog.can_see(eyes, 31).tolist() == [False, True, True]
    assert fog.who_sees(eyes, 0).tolist() == [[0, 0], [1, 1]]
    fog.set_alliances([])
    assert np.array_equal(fog.state(0), 2 * a + b)


def test_each_layer_has_its_own_occluders():
    size, wall = (30, 12), [(15, 0, 15, 12)]
    fog = fb.FogOfWar(size, teams=2, layers=2)
    fog.set_walls(wall)
    fog.change_tiles([(8, 3)], True, layer=1)
    fog.update([(10, 6), (12, 3)], 8, team=1, layer=[0, 1])
    ground = oracle.sees_cells(size, (10, 6), 8, walls=wall)
    air = oracle.sees_cells(size, (12, 3), 8, fog.tiles(1))
    for layer, expected in ((0, ground), (1, air), (None, ground | air)):
        assert np.array_equal(fog.visible(1, layer), expected)
    assert fog.who_sees([(16, 5), (6, 3.5)]).tolist() == [[0, 1], [1, 0]]
    assert fog.line_of_sight([(10, 6)] * 2, [(20, 6)] * 2, layer=[0, 1]).tolist() == [False, True]
    assert not fog.visible(0).any()


def test_scripts_reveal_and_hide():
    size, triangle = (40, 20), np.array([(20.5, 2.5), (30.5, 2.5), (20.5, 12.5)])
    circle, unit = disc(size, (8, 8), 5), disc(size, (35, 15), 3)
    inside = oracle.in_polygon(oracle.ticks(oracle.centres(size)), oracle.ticks(triangle)).reshape(20, 40)
    fog = fb.FogOfWar(size, teams=2, layers=2)
    fog.reveal((8, 8, 5), team=1)
    fog.reveal(triangle, team=1, visible=False)
    fog.update([(35, 15)], 3, 1)
    assert inside.sum() == 66
    assert np.array_equal(fog.state(1), 2 * (circle | unit) + inside)
    assert fog.can_see([(8, 8), (22, 4), (-3, 8)], 1).tolist() == [True, False, False]
    assert not fog.explored(0).any()
    fog.hide(circle, 1, forget=False)
    assert np.array_equal(fog.state(1), 2 * unit + (circle | inside))
    fog.hide(team=1)
    assert np.array_equal(fog.state(1), 2 * unit)


def test_polygons_become_walls():
    fog = fb.FogOfWar((20, 20))
    room, fence = fog.add_polygons([[(2, 2), (8, 2), (8, 8), (2, 8)], [(12, 0), (12, 20)]])
    assert (room.tolist(), fence.tolist()) == ([0, 1, 2, 3], [4])
    fog.update([(5, 5)])
    assert fog.visible().sum() == 36
    fog.open_walls(room)
    fog.update([(5, 5)])
    assert fog.visible().sum() == 240
    assert [len(ids) for ids in fog.add_polygons([[(0, 0), (1, 0), (1, 1)]], closed=False)] == [2]


@pytest.mark.parametrize("seed", range(2))
def test_a_long_game_always_matches_a_fresh_start(seed):
    """Most units stand still, so this goes through what is kept from one update to the next."""
    rng, size = np.random.default_rng(seed), (200, 150)

    def walls(count):
        starts = rng.uniform(0, size, (count, 2))
        return np.hstack([starts, starts + rng.uniform(-30, 30, (count, 2))])

    fog, fresh = fb.FogOfWar(size, teams=2), fb.FogOfWar(size, teams=2)
    fog.set_walls(walls(60))
    fog.set_tiles(rng.random(size[::-1]) < 0.02)
    eyes, teams, facing = rng.uniform(0, size, (90, 2)), np.arange(90) % 2, np.zeros(90)
    count, kept = 80, 0
    for turn in range(60):
        ids = rng.choice(60, 2, replace=False)
        change = rng.integers(9)
        if change == 0:
            eyes[rng.choice(90, rng.choice([2, 30]))] += rng.uniform(-9, 9, 2)
        elif change == 1:
            facing[ids] += 77
        elif change == 2:
            (fog.open_walls if turn % 3 else fog.close_walls)(ids)
        elif change == 3:
            fog.move_walls(ids, walls(2))
        elif change == 4:
            fog.add_walls(walls(1))
        elif change == 5:
            fog.change_tiles(rng.integers(0, size, (30, 2)), rng.random(30) < 0.7)
        elif change == 6:
            count = rng.integers(70, 91)
        elif change == 7:
            teams[ids] ^= 1
        segments, opened = fog.walls()
        fresh.set_walls(segments[~opened])
        fresh.set_tiles(fog.tiles())
        for each in (fog, fresh):
            each.update(eyes[:count], 11, teams[:count], facing[:count], 250)
        assert all(np.array_equal(fog.state(team), fresh.state(team)) for team in (0, 1)), turn
        kept += count - fog.stats()["drawn"]
    assert kept > 60 * 30


def test_work_follows_the_change(rng):
    fog, eyes = fb.FogOfWar((400, 400)), oracle.centres((10, 10)) * 40
    door = fog.set_walls([(22, 18, 22, 22)])
    drawn = []
    for change in (None, None, None, lambda: fog.open_walls(door), None, None, fog.hide):
        if change:
            change()
        fog.update(eyes, 8)
        drawn.append(fog.stats()["drawn"])
    assert drawn == [100, 100, 0, 1, 1, 0, 0]
    assert np.array_equal(fog.visible(), fog.counts() == 1)


def test_more_walls_move_than_the_loose_list_holds():
    fog = fb.FogOfWar((64, 8))
    ids = fog.set_walls(np.tile([60, 0, 60, 8], (3000, 1)))
    for chosen, x in ((ids[2500], 40), (ids[:700], 30), (ids[2100:2102], 20)):
        fog.update([(1, 4)], 99)
        fog.move_walls(chosen, np.tile([x, 0, x, 8], (*chosen.shape, 1)))
        fog.update([(1, 4)], 99)
        assert fog.visible().sum() == 8 * x


def test_occlusion_off_sees_through_everything():
    fog = fb.FogOfWar((20, 20))
    fog.add_polygons([[(9, 9), (11, 9), (11, 11), (9, 11)]])
    fog.set_tiles(np.eye(20))
    fog.set_heights(np.eye(20)[::-1] * 9)
    for _ in range(3):
        fog.update([(10, 10)], 7)
    fog.settings.occlusion = False
    fog.update([(10, 10)], 7)
    assert np.array_equal(fog.visible(), disc((20, 20), (10, 10), 7))
    assert fog.can_see([(15, 10), (18, 10)]).tolist() == [True, False]


@pytest.mark.parametrize(("cell", "origin"), [(0.1, (0.3, -7.7)), (32, (-64, 96)), (1.5, (100_000.1, -99_999.9))])
def test_cell_size_and_origin_change_nothing(rng, cell, origin):
    solid = rng.random((20, 30)) < 0.08
    fog = fb.FogOfWar((30, 20), cell, origin)
    fog.set_tiles(solid)
    fog.update(fog.centres([(13, 7)]), 13 * cell)
    assert np.array_equal(fog.visible(), oracle.sees_cells((30, 20), (13.5, 7.5), 13, solid))
    assert fog.cells(fog.centres([(13, 7), (-2, 40)])).tolist() == [[13, 7], [-2, 40]]


def test_directions_are_true_and_mirror_exactly(rng):
    angles = np.concatenate([np.arange(-720, 720, 0.25), rng.uniform(-1e4, 1e4, 1000)])
    truth = np.stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))], axis=1) * LENGTH
    assert np.abs(directions(angles) - truth).max() <= 0.501
    quarters = angles[:5760]
    assert np.array_equal(directions(-quarters), directions(quarters) * (1, -1))
    assert np.array_equal(directions(90 - quarters), directions(quarters)[:, ::-1])


def test_the_bits_are_the_same_on_every_driver():
    def scatter(count, prime, span):
        return np.arange(count) ** 2 * prime % 65521 / 65521 * span

    starts = np.stack([scatter(300, 7919, 256), scatter(300, 104729, 256)], axis=1)
    fog = fb.FogOfWar((256, 256))
    fog.set_walls(np.hstack([starts, starts + np.stack([scatter(300, 613, 24), scatter(300, 9973, 24)], axis=1) - 12]))
    fog.set_tiles(scatter(65536, 31, 1).reshape(256, 256) < 0.02)
    shapes = np.arange(100) % 2 * fog.add_shape([(30, 1), (-9, 22.2), (-3, -40)])
    fog.update(
        starts[:100, ::-1], scatter(100, 5501, 70), 0, scatter(100, 883, 720), scatter(100, 4409, 360), shape=shapes
    )
    assert hashlib.sha256(fog.counts().tobytes()).hexdigest()[:16] == "cdadf51f012ecbd4"


def test_it_needs_no_world_renderer_or_heavy_library():
    program = (
        "import sys, fogbank as fb; fog = fb.FogOfWar((9, 9)); fog.update([(4.5, 4.5)], 1);"
        "print(fog.visible().sum(), *{'fogbank.world', 'fogbank.media', 'scipy', 'shapely', 'PIL'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split() == ["5"]


def test_a_large_query_that_guesses_first_agrees_with_asking_every_unit(rng):
    fog, starts = fb.FogOfWar((400, 300)), rng.uniform(0, 400, (1500, 2))
    fog.set_walls(np.hstack([starts, starts + rng.uniform(-9, 9, starts.shape)]))
    fog.update(rng.uniform(40, 300, (1500, 2)), rng.uniform(0, 12, 1500), facing=rng.uniform(0, 360, 1500), fov=200)
    points = rng.uniform(-50, 450, (6000, 2))
    seen = fog.can_see(points)
    assert 0.1 < seen.mean() < 0.5
    assert np.array_equal(np.flatnonzero(seen), np.unique(fog.who_sees(points)[:, 0]))
