"""Playing a scene: events, keyframes and seeks."""

import numpy as np
import pytest

import fogbank as fb

STORM = """
version = 1
seed = 5
[effects.grenade]
kind = "smoke"
volume = 30
bloom = 0.5
[effects.steam]
kind = "volume"
shape = { kind = "sphere" }
position = [3, 0, 0]
[[events]]
time = 0.11
add = "grenade"
[[events]]
time = 1.777
shoot = { origin = [0, 0, 9], target = [0, 0, 0] }
[keyframes]
wind = [{ time = 0.205, value = [0, 0, 0] }, { time = 1.5, value = [6, 0, -2], ease = "ease-in-out" }]
effects.grenade.noise_speed = [{ time = 0, value = 1 }, { time = 1.9, value = 5 }]
effects.steam.flow = [{ time = 0, value = [0, 0, 0] }, { time = 3, value = [0, 3, 0] }]
"""
POINTS = np.random.default_rng(0).uniform((-3, -3, -3), (5, 3, 3), (3000, 3))


def scene(text):
    return fb.Scene.parse("version = 1\n" + text)


def state_after(times):
    storm = fb.Scene.parse(STORM)
    for time in times:
        storm.seek(time)
        density = storm.world.density(POINTS)
    return storm.world.snapshot(), density


@pytest.mark.parametrize(
    "times",
    [np.arange(61) / 30, np.arange(241) / 120, [0.013, 0.11, 1.9, 2], [3, 0.5, 40, 2]],
    ids=["30 a second", "120 a second", "uneven", "back and forth"],
)
def test_the_state_does_not_depend_on_the_way_there(times):
    (snapshot, density), (direct_snapshot, direct) = state_after(times), state_after([2])
    assert (direct > 1).sum() > 100
    assert snapshot == direct_snapshot
    np.testing.assert_allclose(density, direct, atol=0.05)


@pytest.mark.parametrize("held", ["drift = 0\nturbulence = 0", "drift = 0", "turbulence = 0"])
def test_a_keyed_cloud_ends_the_same_whether_or_not_ticks_may_be_skipped(held):
    text = f"""
        wind = [3, 0, 1]
        [effects.puff]
        kind = "cloud"
        shape.kind = "sphere"
        {held}
        [keyframes.effects.puff]
        scale = [{{ time = 0, value = 0.5 }}, {{ time = 2, value = 3 }}]
        position = [{{ time = 0, value = [0, 0, 0] }}, {{ time = 0.5, value = [1, 1, 0] }}]
    """
    played, jumped = scene(text), scene(text)
    for tick in range(121):
        played.seek(tick / 120)
    jumped.seek(1)
    assert played.world.snapshot() == jumped.world.snapshot()


def test_events_happen_at_their_exact_times():
    storm = fb.Scene.parse(STORM)
    storm.seek(0.1099)
    assert storm.effects["grenade"] not in storm.world
    storm.seek(0.11)
    assert storm.effects["grenade"] in storm.world
    line = [(0, 0, 9)], [(0, 0, -9)]
    storm.seek(1.776)
    assert storm.world.transmittance(*line)[0] < 0.05
    storm.seek(2.0)
    assert storm.world.transmittance(*line)[0] > 0.5


def test_a_scene_matches_the_same_calls_in_python():
    played = scene("""seed = 3
        effects.a = { kind = "smoke", volume = 30 }
        events = [{ time = 2.5, explode = { position = [2, 0, 0], radius = 3 } }, { time = 0.5, add = "a" }]""")
    played.seek(3)
    world = fb.World(seed=3)
    world.step(0.5)
    world.add(fb.Smoke(volume=30))
    world.step(2)
    world.explode((2, 0, 0), 3)
    world.step(0.5)
    assert played.world.snapshot() == world.snapshot()


def test_adding_and_removing():
    played = scene("""effects.a = { kind = "mesh", geometry.kind = "box" }
        events = [{ time = 1, remove = "a" }, { time = 2, add = "a" }, { time = 3, add = "a" }]""")
    counts = []
    for time in (0, 1, 2, 3, 1.5, 0.5):
        played.seek(time)
        counts.append(len(played.world.things))
    assert counts == [1, 0, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("ease", "quarter"),
    [("linear", 0.25), ("ease-in", 0.0625), ("ease-out", 0.4375), ("ease-in-out", 0.15625), ("step", 0)],
)
def test_easings(ease, quarter):
    played = scene(f'keyframes.sun.intensity = [{{ time = 1, value = 2 }}, {{ time = 3, value = 6, ease = "{ease}" }}]')
    values = []
    for time in (0, 1.5, 3, 9, 0):
        played.seek(time)
        values.append(played.world.sun.intensity)
    assert values == pytest.approx([2, 2 + 4 * quarter, 6, 6, 2])


def test_colours_and_numbers_glide_and_other_values_step():
    played = scene("""
        effects.door = { kind = "mesh", geometry.kind = "box" }
        effects.puff = { kind = "volume", shape.kind = "compound", shape.parts = [{kind = "box"}, {kind = "sphere"}] }
        [keyframes]
        sun = [{ time = 0, value = { intensity = 7 } }, { time = 2, value = false }]
        effects.door.color = [{ time = 0, value = "#ff0000" }, { time = 2, value = [0, 0, 1] }]
        "effects.door.solid" = [{ time = 0, value = false }, { time = 2, value = true }]
        effects.puff.octaves = [{ time = 0, value = 0 }, { time = 2, value = 4 }]
        effects.puff.shape.parts.1.radius = [{ time = 0, value = 1 }, { time = 2, value = 2 }]""")
    door, puff = played.effects.values()
    played.seek(1)
    assert (door.color, door.solid, played.world.sun.intensity) == ((0.5, 0, 0.5), False, 7)
    assert (puff.octaves, puff.shape.parts[1].radius) == (2, 1.5)
    played.seek(2)
    assert (door.solid, played.world.sun) == (True, None)


def test_the_camera_moves_between_ticks_and_may_go_where_it_looked():
    played = scene("""camera = { position = [0, 0, 0], target = [1, 0, 0] }
        keyframes.camera.position = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [1, 0, 0] }]
        keyframes.camera.target = [{ time = 0, value = [1, 0, 0] }, { time = 1, value = [2, 0, 0] }]""")
    for time in (0.001, 1):
        played.seek(time)
        assert played.camera.position == pytest.approx((time, 0, 0), abs=1e-8)


def test_a_track_at_rest_assigns_nothing():
    played = scene("""effects.a = { kind = "mesh", geometry.kind = "box" }
        keyframes.effects.a.scale = [{ time = 0, value = 1 }, { time = 3000, value = 1 }, { time = 3001, value = 2 }]
        """)
    revision = played.effects["a"].revision
    played.seek(2999)
    assert played.effects["a"].revision == revision


def test_one_renderer_serves_after_a_seek_backward():
    storm = fb.Scene.parse(STORM)
    renderer = fb.Renderer(storm.world, (48, 32), fb.Quality("low", history=0))
    images = []
    for time in (1, 2, 1):
        storm.seek(time)
        images.append(renderer.render(storm.camera).image().astype(int))
    assert np.abs(images[0] - images[2]).max() <= 1
    assert np.abs(images[0] - images[1]).max() > 20


def test_a_limit_of_the_world_names_its_event():
    played = scene('effects.a.kind = "smoke"\nevents = [{ time = 1, explode.position = [9e6, 0, 0] }]')
    with pytest.raises(fb.FileError, match=r"scene: events\[0\]: position must be within"):
        played.seek(2)
    played.seek(0.5)
    assert played.world.time == 0.5


@pytest.mark.parametrize("time", [-1, float("nan"), float("inf"), "1"])
def test_a_bad_time_is_refused(time):
    with pytest.raises(ValueError, match="time must be a number from 0"):
        scene("").seek(time)
