"""What is drawn again, and that what is not stays right."""

import gc

import numpy as np
import pytest
from helpers import box, ground, level, quad, scatter

import fogbank as fb
from benchmarks.shadow_probe import YARD_CAMERA, Probe, yard
from fogbank.gpu import memory_in_use, native
from fogbank.shadows.atlas import LINGER
from fogbank.shadows.casters import SETTLING

HERE, THERE = np.array([(-2, 0, 0), (2, 0, 0)])
BOTH = np.array([HERE, THERE])


def crate_world(update="on_change"):
    world = fb.World(level(ground()))
    world.sun = fb.Sun((0, -1, 0), shadow_update=update)
    lamp = world.add(fb.PointLight((0, 20, 0), shadow_update=update))
    return world, lamp, world.add(fb.Mesh.box(position=(-2, 2, 0)))


@pytest.fixture
def draws(monkeypatch):
    """The triangles and instances of each draw of casters."""
    made, draw = [], native.RasterPass.draw_indexed

    def counted(self, first, count, first_instance, instances):
        made.append((count // 3, instances))
        draw(self, first, count, first_instance, instances)

    monkeypatch.setattr(native.RasterPass, "draw_indexed", counted)
    return made


@pytest.mark.parametrize(("update", "redraws", "follows"), [("always", 1, 1), ("on_change", 0, 1), ("once", 0, 0)])
def test_update_modes(update, redraws, follows, draws):
    world, lamp, crate = crate_world(update)
    probe = Probe(world, YARD_CAMERA, 512)
    revision = probe.shadows.revision
    draws.clear()
    probe.update()
    assert bool(draws) == redraws and probe.shadows.revision == revision
    crate.position = (2, 2, 0)
    probe.update()
    assert probe.lit(BOTH).tolist() == probe.lit(BOTH, lamp=lamp).tolist() == [follows, 1 - follows]
    assert probe.shadows.revision == revision + follows


def test_a_sun_that_is_drawn_once_still_shades_wherever_the_camera_goes(draws):
    world, _, _ = crate_world("once")
    probe = Probe(world, fb.Camera((30, 2, 30), (40, 2, 40)), 1024)
    draws.clear()
    probe.update(YARD_CAMERA)
    assert not draws and probe.lit(BOTH).tolist() == [0, 1]


def test_small_steps_and_changes_of_colour_draw_nothing(draws):
    world, lamp, _ = crate_world()
    probe = Probe(world, YARD_CAMERA, 512)
    revision = probe.shadows.revision
    draws.clear()
    world.sun.intensity, lamp.color, lamp.intensity = 1, (1, 0, 0), 18
    probe.update(YARD_CAMERA.replace(position=(0.05, 3, 9)))
    assert not draws and probe.shadows.revision == revision


def test_a_moving_mesh_does_not_redraw_the_level_and_gives_its_cache_back(draws):
    world, _, crate = crate_world()
    probe = Probe(world, YARD_CAMERA, 512)
    gc.collect()
    at_rest = memory_in_use()
    for x in (0, 1, 2):
        draws.clear()
        crate.position = (x, 2, 0)
        probe.update()
    assert set(draws) == {(12, 1)} and memory_in_use() > at_rest + 1e6
    revision = probe.shadows.revision
    for _ in range(SETTLING + LINGER):
        probe.update()
    assert probe.lit(BOTH).tolist() == [1, 0] and probe.shadows.revision == revision
    assert memory_in_use() < at_rest + 1e5


@pytest.mark.parametrize("name", ["pcf", "vsm"])
def test_a_mesh_that_has_just_stopped_keeps_its_shadow_as_the_camera_leaves(name):
    world = fb.World(level(ground(half=100)))
    world.sun = fb.Sun((0, -1, 0), shadow_filter=name)
    probe, cascades = Probe(world, fb.Camera((0, 2, 2), (0, 0, 0))), set()
    world.add(fb.Mesh.box(2, position=(0, 9, 0)))
    for away in np.geomspace(2, 90, SETTLING - 20):
        probe.update(fb.Camera((0, 2, away), (0, 0, 0)))
        assert probe.lit(np.zeros((1, 3)))[0] < 0.01
        cascades.add(probe.ask("cascade", np.zeros((1, 3)))[0, 0])
    assert len(cascades) == 5


@pytest.mark.parametrize("name", ["pcf", "msm"])
def test_kept_maps_match_fresh_ones_through_any_changes(name, rng, monkeypatch):
    monkeypatch.setattr("fogbank.shadows.casters.SETTLING", 3)
    monkeypatch.setattr("fogbank.shadows.atlas.LINGER", 2)
    world = fb.World(yard())
    world.sun = fb.Sun(shadow_filter=name)
    lamps = [
        world.add(fb.PointLight((0, 2, 0), shadow_filter=name, shadow_update=it)) for it in ("on_change", "always")
    ]
    meshes = [world.add(fb.Mesh.box(position=(0, 1, 2), opacity=it)) for it in (1, 1, 1, 0.5)]
    probe, points = Probe(world, YARD_CAMERA, 512), scatter((-6, 0, -6), (6, 0, 6), 4000)
    for step in range(30):
        if step % 15 < 8:
            mesh = meshes[rng.integers(4)]
            mesh.position = rng.uniform((-4, 0.5, -4), (4, 2, 4))
            world.remove(mesh) if step % 4 == 3 else mesh in world or world.add(mesh)
        if step in (5, 21):
            lamps.append(world.add(fb.SpotLight((step / 7, 4, 0), angle=60)))
        if step == 18:
            world.remove(lamps.pop(1))
        probe.update(YARD_CAMERA.replace(position=(0.2 * step, 3, 9 - 0.3 * step)))
        fresh = Probe(world, probe.camera, 512)
        for lamp in (None, *lamps):
            # Rounding may move a few texels of an edge.
            assert np.sum(np.abs(probe.lit(points, lamp=lamp) - fresh.lit(points, lamp=lamp)) > 0.05) < 8, (step, lamp)


def test_kept_maps_match_fresh_ones_under_a_crowd_that_starts_and_stops(rng, monkeypatch):
    monkeypatch.setattr("fogbank.shadows.casters.SETTLING", 2)
    world = fb.World(yard())
    lamp = world.add(fb.PointLight((0, 6, 0)))
    crowd = [world.add(fb.Mesh.box(0.2 + index % 3 / 10)) for index in range(200)]
    probe, points = Probe(world, YARD_CAMERA, 512), scatter((-6, 0, -6), (6, 0, 6), 4000)
    for step, moving in enumerate((200, 200, 120, 60, 0, 0, 0, 90, 3, 0, 0)):
        for index in rng.permutation(200)[:moving]:
            crowd[index].position = rng.uniform((-6, 0.5, -6), (6, 2, 6))
        probe.update()
        fresh = Probe(world, YARD_CAMERA, 512)
        for light in (None, lamp):
            assert np.sum(np.abs(probe.lit(points, lamp=light) - fresh.lit(points, lamp=light)) > 0.05) < 8, step


def test_a_cascade_that_slides_draws_only_its_new_strips(monkeypatch):
    world = fb.World(level(ground(half=100)))
    world.sun = fb.Sun((0, -1, 0), cascades=1, shadow_size=256)
    probe, areas = Probe(world, YARD_CAMERA), []
    world.add(fb.Mesh.box(0.1))
    probe.update()
    monkeypatch.setattr(native.RasterPass, "aim", lambda _, tile, scissor: areas.append(scissor[2] * scissor[3]))
    probe.update(fb.Camera((10, 3, 9), (10, 0, 0)))
    # The one whole tile is for the moving mesh.
    assert areas[-1] == 256**2 and 0.1 < sum(areas[:-1]) / 256**2 < 0.3


def test_casters_are_culled_and_instanced(draws):
    world = fb.World(level(quad((-100, 0, -100), (200, 0, 0), (0, 0, 200), cuts=200)))
    world.sun = None
    lamp = world.add(fb.SpotLight((0, 8, 0)))
    for x in (-2, -1, 1, 50, 60):
        world.add(fb.Mesh.box(0.5, position=(x, 1, 0)))
    probe = Probe(world, YARD_CAMERA)
    assert (12, 3) in draws and sum(count * instances for count, instances in draws) < 0.15 * 80_000
    assert not probe.ask("medium", scatter((-3, -1, -3), (3, -0.5, 3), 2000), lamp=lamp)[:, 3].any()
    assert probe.lit(BOTH * 1.1, lamp=lamp).tolist() == [0, 1]


def test_a_cascade_that_slides_changes_no_shadow_but_one_that_jumps_may():
    world = fb.World(level(ground(half=400), box((-1, 0, -1), (1, 2, 1))))
    renderer, revisions, slid = fb.Renderer(world, (16, 9)), [], False
    for x in (*np.arange(0, 6, 0.25), 200):
        renderer.render(fb.Camera((x, 2, 9), (x, 1, 0)))
        revisions.append(renderer._shadows.revision)
        slid |= 0 < x < 200 and "shadow maps" in renderer.timer.names
    assert slid and len(set(revisions[:-1])) == 1 and revisions[-1] != revisions[0]
