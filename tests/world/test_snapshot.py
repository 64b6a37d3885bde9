"""Snapshots.

`STORED` stands for saved games, which every later release must open. While version 1 is unreleased,
`PYTHONPATH=tests python tests/world/test_snapshot.py` writes it again. A new version gets a file of its own.
"""

import json
import pickle
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    GRENADE,
    SIZE,
    around_grenade,
    box,
    ground,
    indexed,
    level,
    render,
    side_camera,
    smoky_world,
    through,
    wall,
    world_of,
)

import fogbank as fb
from fogbank.formats.model import Material, Part
from fogbank.scene.level import Geometry

STORED = Path(__file__).parents[1] / "smoke" / "data" / "snapshot-v1.bin"
LEVEL = level(ground(), wall(6))


def poster():
    vertices, triangles = indexed(box((-0.5, 0, 0), (0.5, 1, 0.1)))
    texture = np.arange(64, dtype=np.uint8).reshape(4, 4, 4) * 4
    part = Part(
        vertices, triangles.astype(np.uint32), uvs=np.float32(vertices[:, :2]), material=Material(texture=texture)
    )
    return fb.Mesh(geometry=Geometry.from_parts([part]), position=(2, 0, 7))


def busy_world():
    """One of everything, with a hole and a blast both under way."""
    world = fb.World(LEVEL, seed=7)
    world.sun, world.sky, world.wind = fb.Sun((1, -2, 0), intensity=2), (0.2, 0.3, 0.4), (1, 0, 0)
    world.add(fb.Mesh.box((0.1, 2, 1), position=(-6, 1, 3), solid=True))
    world.add(poster())
    world.add(fb.Smoke(GRENADE, volume=30, color=(0.9, 0.2, 0.1), duration=20))
    world.add(fb.Smoke((0, 0.3, -12), volume=10))
    world.add(fb.Volume(np.arange(8).reshape(2, 2, 2), bounds=((-6, 3, 0), (-4, 5, 2))))
    world.add(fb.Volume(fb.Sphere(1).blend(fb.Box(1).at((1, 0, 0)), 0.3), position=(3, 4, 3)))
    world.step(3)
    world.wind, world.things[0].noise_speed = (0, 0, 1), 2
    world.shoot((-9, 0.8, 0), (1, 0, 0))
    world.explode((0, 0.3, -12), radius=6)
    world.step(0.375)
    return world


def observed(world):
    points = np.r_[around_grenade(4000), around_grenade(4000) - (0, 0, 12)]
    sight = world.visibility(points[:500], points[500:1000])
    return world.density(points), sight, render(world, side_camera()).image(), world.time, world.seed


def assert_same(a, b):
    for first, second in zip(a, b, strict=True):
        np.testing.assert_array_equal(first, second)


def restored(data):
    world = fb.World(LEVEL)
    world.restore(data)
    return world


def test_a_late_joiner_sees_the_same_and_stays_in_step():
    world = busy_world()
    joiner = restored(world.snapshot())
    for dt in (0, 0.5, 3, 30):
        for it in (world, joiner):
            it.step(dt)
        assert_same(observed(world), observed(joiner))
        for it in (world, joiner):
            it.add(fb.Smoke((2, 0.3, 2), volume=20))
            it.shoot((0, 1, 9), (0, 0, -1))


def test_a_snapshot_can_be_handed_on_as_any_kind_of_bytes():
    world = busy_world()
    data = world.snapshot()
    assert isinstance(data, bytes)
    assert_same(observed(restored(memoryview(restored(bytearray(data)).snapshot()))), observed(world))


def test_restoring_rewinds_a_world_and_its_renderer():
    world = busy_world()
    renderer, data, before = fb.Renderer(world, SIZE), world.snapshot(), observed(world)
    world.add(fb.Smoke((-3, 0.3, 3)))
    world.add(fb.Mesh.box(3, solid=True))
    world.sun = None
    world.step(5)
    renderer.render(side_camera())
    world.restore(data)
    assert np.array_equal(renderer.render(side_camera()).image(), before[2])
    assert_same(observed(world), before)


def test_restoring_does_not_take_the_level_for_a_moving_mesh(world):
    before = world.stage.poses()
    world.restore(world.snapshot())
    assert world.stage.poses().equals(before)


def test_restoring_an_empty_snapshot_empties_the_world():
    world, empty = busy_world(), fb.World(LEVEL)
    observed(world)
    world.restore(empty.snapshot())
    assert world.things == ()
    assert_same(observed(world), observed(empty))


def test_smoke_keeps_the_shape_it_took_before_a_door_moved():
    world = fb.World(LEVEL)
    door = world.add(fb.Mesh.box((0.1, 8, 20), position=(1, 4, 0), solid=True))
    world.add(fb.Smoke(GRENADE))
    world.step(3)
    observed(world)
    door.position = (-2, 4, 9)
    assert_same(observed(restored(world.snapshot())), observed(world))


def test_a_world_with_no_level_far_from_the_origin_is_restored():
    centre = np.array([50_000.0, 0, 0])
    world, joiner = world_of(fb.Smoke(centre, bloom=0)), world_of(fb.Smoke(), fb.Mesh.box(solid=True))
    joiner.density([(0, 0, 0)])
    joiner.restore(world.snapshot())
    points = around_grenade() + centre
    assert world.density(points).any() and np.array_equal(joiner.density(points), world.density(points))


def edited(data, change):
    """A well-formed snapshot whose document has been changed."""
    raw = zlib.decompress(data[12:])
    end = 8 + struct.unpack_from("<Q", raw)[0]
    change(document := json.loads(raw[8:end]))
    text = json.dumps(document).encode()
    return data[:12] + zlib.compress(struct.pack("<Q", len(text)) + text + raw[end:])


DAMAGE = {
    "empty": lambda data: b"",
    "text": lambda data: "snapshot",
    "none": lambda data: None,
    "pickle": lambda data: pickle.dumps({"time": 1}),
    "header only": lambda data: data[:12],
    "cut short": lambda data: data[:-1],
    "too long": lambda data: data + b"\0",
    "flipped bit": lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:],
    "later version": lambda data: data[:8] + struct.pack("<I", 999) + data[12:],
    "another level": lambda data: smoky_world(ground(), wall(6.01), volume=5).snapshot(),
    "no level": lambda data: fb.World().snapshot(),
    "missing key": lambda data: edited(data, lambda it: it.pop("holes")),
    "negative time": lambda data: edited(data, lambda it: it.update(time=-1)),
    "bad wind": lambda data: edited(data, lambda it: it["weather"].update(wind=[1e9, 0, 0])),
    "bad sun": lambda data: edited(data, lambda it: it["weather"].update(sun=0)),
    "bad smoke": lambda data: edited(data, lambda it: it["grenades"][0]["smoke"].update(density=-1)),
    "bad mesh": lambda data: edited(data, lambda it: it["meshes"][0].update(geometry=9)),
    "array past the end": lambda data: edited(data, lambda it: it.update(holes={"array": ["<f8", [1, 8], 10**9]})),
    "array of objects": lambda data: edited(data, lambda it: it.update(holes={"array": ["|O", [1, 8], 0]})),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing(damage):
    world = fb.World(LEVEL, seed=1)
    smoke, before = world.add(fb.Smoke(GRENADE, volume=5)), world.snapshot()
    with pytest.raises(ValueError, match=r"^data\b"):
        world.restore(damage(STORED.read_bytes()))
    assert world.things == (smoke,) and world.snapshot() == before


def test_the_stored_version_1_snapshot_opens():
    data = STORED.read_bytes()
    assert data[:12] == b"FOGBANK\0\1\0\0\0"
    world = restored(data)
    assert [type(thing) for thing in world.things] == [fb.Smoke] * 2 + [fb.Volume] * 2 + [fb.Mesh] * 2
    assert (world.seed, world.time, world.wind, world.sky) == (7, 3.375, (0, 0, 1), (0.2, 0.3, 0.4))
    assert (world.sun.direction, world.sun.intensity) == ((1, -2, 0), 2)
    smoke = world.things[0]
    assert (smoke.position, smoke.volume, smoke.color, smoke.noise_speed) == (GRENADE, 30, (0.9, 0.2, 0.1), 2)
    assert world.density([(-4.5, 3.5, 1.5)]) == pytest.approx([5], rel=0.01)
    assert world.density([(3, 4, 3)])[0] > 0
    assert world.raycast([(-9, 1, 3)], [(1, 0, 0)]) == pytest.approx([2.95], abs=1e-4)
    opened = [(-9, 0.8, 0), (-5, 0.6, -12)], [(5, 0.8, 0), (5, 0.6, -12)]
    assert world.transmittance(*opened).min() > 0.5
    world.step(6)
    assert world.transmittance(*opened).max() < 0.05
    assert through(world, (-9, 8, 0), (5, 8, 0)) == 1


if __name__ == "__main__":
    STORED.write_bytes(busy_world().snapshot())
