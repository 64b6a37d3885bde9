"""The survey of a smoke's slab, and the march of what it leaves in doubt, decide as `world.transmittance` does."""

import numpy as np
import pytest
from vision import sight_oracle as oracle
from vision.smoky_cases import disagreements, smoky_world, transmittances

import fogbank as fb
from fogbank.gpu import pipelines
from fogbank.vision import forms, plan, points, sight, smoke


@pytest.fixture(params=[(1, 32), (32, 1)], ids=["as on a CPU", "as on a GPU"])
def either_device(request, monkeypatch):
    lanes, run = request.param
    monkeypatch.setattr(smoke, "_lanes", lambda: lanes)
    monkeypatch.setattr(plan, "_run", lambda across: run)
    monkeypatch.setattr(forms, "compiles_ahead", lambda: lanes > 1)


def agrees(world, eye, height, team=0):
    fog, through = world.fog_of_war, transmittances(world, eye, height)
    depths = np.log(through.clip(1e-9)) / np.log(fog.settings.smoke_threshold)
    return np.array_equal(fog.visible(team)[sure := np.abs(depths - 1) > 0.1], depths[sure] < 1)


def test_seeded_smokes_of_every_kind(either_device):
    ratios, shares = zip(*map(disagreements, range(20)), strict=True)
    errors, rays = np.abs(np.concatenate(ratios) - 1), 20 * 6 * 80 * 80
    assert 0.5 < np.mean(shares) < 0.9
    assert len(errors) < 1e-3 * rays
    assert np.count_nonzero(errors > 0.1) < 3e-5 * rays


def test_cells_points_and_counts_agree_in_any_order(either_device, rng):
    world, _, height = smoky_world(3)
    fog, units = world.fog_of_war, rng.uniform(-11, 11, (30, 2))
    fog.update(units, 7, eye_height=height)
    seen = fog.visible()
    assert np.array_equal(fog.can_see(fog.centres(oracle.centres(fog.size) - 0.5)), seen.ravel())
    assert np.array_equal(fog.counts() > 0, seen) and not seen.all()
    fog.update(rng.permutation(units), 7, eye_height=height)
    assert np.array_equal(fog.visible(), seen)


def test_more_eye_heights_than_slabs():
    world, eyes, _ = smoky_world(3)
    heights = np.linspace(0.5, 2.5, len(eyes))
    world.fog_of_war.update(eyes, 40, np.arange(len(eyes)), eye_height=heights)
    assert all(agrees(world, eye, height, team) for team, (eye, height) in enumerate(zip(eyes, heights, strict=True)))


@pytest.mark.parametrize("kind", ["volume", "cloud", "haze"])
def test_other_media_add_to_smoke(either_device, kind):
    world, eyes, height = smoky_world(3)
    fog = world.fog_of_war
    fog.update(eyes[:1], 40, eye_height=height)
    before = fog.visible().sum()
    x, z = eyes[0] * 0.8
    if kind == "volume":
        world.add(fb.Volume(np.full((4, 4, 4), 1.5), bounds=((x - 2, 0, z - 2), (x + 2, 3, z + 2))))
    elif kind == "cloud":
        world.add(fb.Cloud(fb.Sphere(0.8), position=(x, height, z)))
    else:
        world.haze = fb.Haze(extinction=0.4, noise=0.5)
    fog.update(eyes[:1], 40, eye_height=height)
    assert agrees(world, eyes[0], height) and 0 < fog.visible().sum() < 0.9 * before


def test_work_that_is_done_in_parts(monkeypatch, rng):
    world, _, height = smoky_world(3)
    fog, units, asked = world.fog_of_war, rng.uniform(-11, 11, (8, 2)), rng.uniform(-11, 11, (3000, 2))
    fog.update(units, 9, eye_height=height)
    whole = fog.visible(), fog.can_see(asked)
    for module, name in ((sight, "RAYS_AT_ONCE"), (points, "RAYS_AT_ONCE"), (points, "_LISTED")):
        monkeypatch.setattr(module, name, 2048)
    fog.update(units[::-1], 9, eye_height=height)
    assert np.array_equal(fog.visible(), whole[0]) and np.array_equal(fog.can_see(asked), whole[1])


def test_smoke_beside_a_wall_leaves_its_other_side_in_sight():
    world = fb.World(fb.Level.from_walls([(0, -30, 0, 30)], height=12))
    world.add(fb.Smoke((1, 0.2, 0)))
    world.step(4)
    world.fog_of_war = fog = fb.FogOfWar((4, 4))
    sides = np.array([-0.1, -0.07, 0.07, 0.1])
    assert fog.line_of_sight(np.c_[sides, [-9] * 4], np.c_[sides, [9] * 4]).tolist() == [True, True, False, False]


def test_a_gpu_compiles_for_smoke_before_the_first(monkeypatch):
    monkeypatch.setattr(forms, "compiles_ahead", lambda: True)
    monkeypatch.setattr(pipelines, "_kernels", made := {})
    pipelines.kernel.cache_clear()
    world = fb.World()
    world.fog_of_war = fog = fb.FogOfWar((30, 30), origin=(-15, -15))

    def sees(step):
        fog.update([(-9, step)], 20)
        return fog.can_see([(9, 0)])[0], sum(it.name.startswith("vision/") for it in made.values())

    _, count = sees(0)
    for step, color in enumerate((0.4, 0.9), 1):
        world.add(fb.Smoke(color=color, noise_scale=step))
        world.step(3)
        assert sees(step / 10) == (False, count)
