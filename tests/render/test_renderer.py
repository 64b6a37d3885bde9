import numpy as np
import pytest
from helpers import (
    SIZE,
    around_grenade,
    box,
    depth_map,
    difference,
    ground,
    level,
    render,
    side_camera,
    smoky_world,
    uniform_volume,
    world_of,
)

import fogbank as fb
from fogbank.gpu import gpu

READERS = ("image", "linear", "transmittance", "shade")
SKY = np.full(SIZE[::-1], np.inf)


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (37, 23), (301, 1)], ids=str)
def test_frames_of_any_size_have_their_shapes_and_types(world, size):
    frame, shape = render(world, fb.Camera((0, 1.5, 11), (0, 1.5, 0), fov=2, aspect=1), size=size), size[::-1]
    arrays = [getattr(frame, name)() for name in READERS]
    assert [it.shape for it in arrays] == [(*shape, 3), (*shape, 3), shape, (*shape, 3)]
    assert [it.dtype for it in arrays] == [np.uint8, np.float32, np.float32, np.float32]
    assert arrays[0].min() > 0 and arrays[2].max() < 0.01


@pytest.mark.parametrize(
    "camera", [side_camera(), fb.Camera.orthographic((5, 9, 12), (0, 1, 0), 14)], ids=["lens", "flat"]
)
def test_an_overlay_composes_to_the_rendered_picture(camera, quality):
    soups, plain = (ground(), box((1, 0, 4), (3, 2, 6))), fb.Quality(quality, antialias=False)
    world = smoky_world(*soups)
    host = render(fb.World(level(*soups)), camera, plain).linear()
    frame = fb.Renderer(world, SIZE, plain).overlay(camera, depth_map(world, camera))
    composed = frame.linear() + frame.transmittance()[..., None] * frame.shade() * host
    errors = difference(composed, render(world, camera, plain).linear())
    assert (frame.shade() * frame.transmittance()[..., None] < 0.8 * frame.transmittance()[..., None]).sum() > 30
    # A normal taken from depth alone is wrong in a few pixels at creases.
    assert np.quantile(errors, 0.995) < 0.005


def test_an_overlay_of_nothing_changes_nothing():
    world = fb.World(level(ground()))
    frame = fb.Renderer(world, SIZE).overlay(side_camera(), depth_map(world, side_camera()))
    assert not frame.linear().any()
    assert np.all(frame.transmittance() == 1) and np.all(frame.shade() == 1)


def test_overlay_depth_is_along_the_view_axis():
    renderer = fb.Renderer(world_of(uniform_volume(0.3, (-9, -9, -9), (9, 9, 9))), (3, 3), "reference")
    seen = renderer.overlay(fb.Camera((0, 0, 0), (0, 0, -1), fov=90), [[2, 2, 2], [0, 2, np.inf], [2, 2, 2]])
    slant = np.sqrt(1 + 4 / 9)
    assert seen.transmittance()[1] == pytest.approx(np.exp(-0.3 * np.array([0, 2, 9 * slant])), rel=0.005)
    assert seen.transmittance()[0, 1] == pytest.approx(np.exp(-0.6 * slant), rel=0.005)


@pytest.mark.parametrize("reader", READERS)
def test_a_frame_can_be_read_until_the_next_and_then_says_so(world, reader):
    renderer = fb.Renderer(world, SIZE)
    read = getattr(renderer.render(side_camera()), reader)
    kept = read()
    original = kept.copy()
    read()[...] = 0
    assert np.array_equal(read(), original)
    getattr(renderer.render(fb.Camera((5, 9, 0), (0, 0, 0))), reader)()
    assert np.array_equal(kept, original)
    with pytest.raises(ValueError, match="stale"):
        read()


@pytest.mark.parametrize("reader", READERS)
def test_a_frame_keeps_its_moment_while_the_world_goes_on(world, reader):
    read = getattr(render(world, side_camera()), reader)
    before = read()
    world.sun = None
    world.add(fb.Smoke((9, 0.3, 0), volume=900))
    world.step(3)
    world.density([(0, 1, 0)])
    render(world, fb.Camera((5, 9, 0), (0, 0, 0)), "low").image()
    assert np.array_equal(read(), before)


def test_size_and_quality_can_change_between_frames(world):
    world.add(uniform_volume(1, (5, 0, 0), (7, 2, 2)))
    renderer = fb.Renderer(world, SIZE)
    for size, preset in (((50, 40), "low"), ((120, 70), "reference"), (SIZE, "medium"), (SIZE, "high")):
        renderer.size, renderer.quality = size, preset
        renderer.overlay(side_camera(), np.full(size[::-1], 9))
        assert np.array_equal(
            renderer.render(side_camera()).image(), render(world, side_camera(), preset, size).image()
        )


def test_a_renderer_follows_volumes_that_come_go_and_change(rng):
    world = world_of()
    renderer, camera = fb.Renderer(world, SIZE), fb.Camera((0, 0, 7), (0, 0, 0))
    a, b = (fb.Volume(rng.uniform(0, 4, (6, 6, 6)), ((x, -1, -1), (x + 2, 1, 1))) for x in (-2.5, 0.5))
    changes = (
        lambda: world.add(a),
        lambda: world.add(b),
        lambda: setattr(a, "density", 5),
        lambda: world.remove(a),
        lambda: world.add(fb.Volume(fb.Sphere(1))),
        lambda: world.step(1),
        lambda: world.add(fb.Smoke((0, 3, 0), volume=10, bloom=0)),
        lambda: world.remove(b),
    )
    for index, change in enumerate(changes):
        change()
        assert np.array_equal(renderer.render(camera).image(), render(world, camera).image()), index


def test_a_paused_world_settles_to_the_picture_with_no_history(world):
    renderer = fb.Renderer(world, SIZE)
    for dt in [1 / 60] * 5 + [0] * 10:
        world.step(dt)
        frame = renderer.render(side_camera())
    assert difference(frame.image(), render(world, side_camera()).image()).max() <= 1


def test_rendering_does_not_change_the_world(world, quality):
    before = world.density(around_grenade()), world.snapshot()
    render(world, side_camera(), quality).image()
    assert np.array_equal(world.density(around_grenade()), before[0]) and world.snapshot() == before[1]


def test_debug_views_differ_and_show_only_media(world):
    views = {name: render(world, side_camera(), debug=name) for name in ("density", "transmittance", "light", "steps")}
    pictures = [frame.image() for frame in (*views.values(), render(world, side_camera()))]
    assert len({picture.tobytes() for picture in pictures}) == 5
    for name, frame in views.items():
        assert difference(frame.image()[32, 48], frame.image()[0, 0]).max() > 30, name
    assert difference(views["transmittance"].linear()[..., 0], views["transmittance"].transmittance()).max() < 2e-3


def test_the_transmittance_view_of_clear_air_is_white():
    assert render(fb.World(), side_camera(), debug="transmittance").image().min() == 255


def test_the_density_and_step_views_rise_with_what_they_show():
    def shown(view, extinction, step):
        world, camera = world_of(uniform_volume(extinction)), fb.Camera((0, 0, 3), (0, 0, 0))
        return render(world, camera, fb.Quality(volume_step=step), debug=view).linear()[32, 48].sum()

    assert shown("density", 20, 1) > shown("density", 1, 1) > 0
    assert shown("steps", 0.1, 0.3) > shown("steps", 0.1, 3) > 0


@pytest.mark.parametrize("in_passes", [False, True], ids=["a pass for each name", "as the adapter can"])
def test_timings_name_the_passes(world, monkeypatch, in_passes):
    monkeypatch.setitem(vars(gpu()), "can_time_in_passes", in_passes and gpu().can_time_in_passes)
    renderer = fb.Renderer(world, SIZE)
    assert renderer.timings() == {}
    renderer.render(side_camera())
    timings = renderer.timings()
    assert ({"smoke", "march", "geometry"} <= timings.keys()) == gpu().can_time
    assert all(0 <= ms < np.inf for ms in timings.values())


REFUSALS = [
    ("world", lambda it: fb.Renderer(None)),
    ("size", lambda it: fb.Renderer(it.world, (0, 10))),
    ("size", lambda it: fb.Renderer(it.world, (10.5, 10))),
    ("size", lambda it: fb.Renderer(it.world, 100)),
    ("size", lambda it: setattr(it, "size", (100_000, 10))),
    ("quality", lambda it: fb.Renderer(it.world, quality="ultra")),
    ("quality", lambda it: setattr(it, "quality", 3)),
    ("camera", lambda it: it.render((0, 0, 0))),
    ("debug", lambda it: it.render(side_camera(), debug="normals")),
    ("depth", lambda it: it.overlay(side_camera(), SKY.T)),
    ("depth", lambda it: it.overlay(side_camera(), -SKY)),
    ("depth", lambda it: it.overlay(side_camera(), np.full_like(SKY, np.nan))),
]


@pytest.mark.parametrize(("name", "call"), REFUSALS, ids=[name for name, _ in REFUSALS])
def test_a_bad_argument_is_named_and_the_last_frame_survives(name, call):
    renderer = fb.Renderer(fb.World(), SIZE)
    frame = renderer.render(side_camera())
    with pytest.raises(ValueError, match=rf"\b{name}\b"):
        call(renderer)
    assert frame.image().shape == (*SIZE[::-1], 3)
