"""One world: what blocks `world.transmittance` blocks sight."""

import numpy as np
import pytest
from vision import sight_oracle as oracle

import fogbank as fb

EYE, BEYOND = (-10, 0), (10, 0)


def fog_in(world, **options):
    world.fog_of_war = fb.FogOfWar((48, 32), 0.5, (-12.25, -8.25), **options)
    return world.fog_of_war


def look(fog, **unit):
    for _ in range(3):  # by now the unit counts as standing still
        fog.update([EYE], 40, **unit)
    seen = bool(fog.can_see([BEYOND])[0])
    assert fog.visible()[16, 44] == seen == fog.line_of_sight([EYE], [BEYOND], **unit)[0]
    return seen


@pytest.mark.parametrize("threshold", [0.1, 0.6])
def test_cells_agree_with_transmittance_at_eye_height(world, threshold):
    fog = fog_in(world, smoke_threshold=threshold)
    fog.update([EYE], 40, eye_height=1.2)
    ends = np.insert(fog.centres(oracle.centres(fog.size) - 0.5), 1, 1.2, axis=1)
    through = world.transmittance(np.tile((-10, 1.2, 0), (len(ends), 1)), ends)
    sure = np.abs(through - threshold) > 0.01
    assert np.array_equal(fog.visible().ravel()[sure], through[sure] >= threshold)
    assert 0.2 < fog.visible().mean() < 0.8


def test_a_team_sees_through_smoke_what_any_of_its_units_does(world, rng):
    fog, units = fog_in(world), rng.uniform((-11, -8), (-4, 7), (40, 2))
    alone = np.zeros((2, 32, 48), bool)
    for index, unit in enumerate(units):
        fog.update([unit], 18)
        alone[index % 2] |= fog.visible()
    fog.update(units, 18, team=np.arange(40) % 2)
    assert np.array_equal([fog.visible(0), fog.visible(1)], alone) and not alone.all()


def test_a_hole_opens_sight_until_it_closes(world):
    fog = fog_in(world)
    assert not look(fog)
    world.shoot((-10, 1.7, 0), (1, 0, 0))
    world.step(0.15)
    assert look(fog)
    world.step(6)
    assert not look(fog)


def test_a_blast_opens_sight_and_so_does_the_end_of_the_smoke(world):
    fog = fog_in(world)
    world.explode((0, 1, 0))
    world.step(0.6)
    assert look(fog)
    world.step(8)
    assert not look(fog)
    world.step(100)
    assert look(fog)
    assert fog.visible().all()


def test_a_high_eye_sees_over_smoke(world):
    fog = fog_in(world)
    assert look(fog, eye_height=12)
    fog.set_heights(np.full((32, 48), 12))
    assert look(fog)
    fog.settings.ground = -12
    assert not look(fog)


def test_smoke_far_from_the_origin():
    world = fb.World()
    world.add(fb.Smoke((90_000, 500, -70_000)))
    world.step(4)
    world.fog_of_war = fog = fb.FogOfWar((40, 40), origin=(89_980, -70_020), ground=499)
    fog.update([(89_985, -70_000)], 99)
    assert fog.can_see([(90_015, -70_000), (89_990, -69_985)]).tolist() == [False, True]


def test_a_fog_follows_one_world(world):
    fog, other = fog_in(world), fb.World()
    assert not look(fog)
    other.fog_of_war = fog
    assert world.fog_of_war is None
    assert look(fog)
    with pytest.raises(ValueError, match="fog_of_war"):
        other.fog_of_war = "fog"
    assert other.fog_of_war is fog


def test_haze_shortens_sight_only_when_it_is_thick():
    world = fb.World()
    fog = fog_in(world)
    world.haze = fb.Haze(extinction=np.log(10) / 15.1)
    assert not look(fog)
    assert np.array_equal(fog.visible(), oracle.sees_cells(fog.size, (4.5, 16.5), 30.2))
    world.haze.extinction = 0.01
    assert look(fog)
    assert fog.stats()["drawn"] == 0
