"""Several worlds, renderers, cameras, threads and processes."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import difference, ground, level, scatter, side_camera, smoky_world, wall

import fogbank as fb

SIZE = (40, 30)
CAMERAS = (side_camera(), fb.Camera((-9, 2, -3), (0, 1, 0), fov=40), fb.Camera.orthographic((0, 20, 0), (0, 0, 0), 14))


def busy_world(arena, seed):
    world = fb.World(arena, seed)
    world.haze, world.wind = fb.Haze(0.02), (seed, 0, 1)
    world.add(fb.Smoke((seed, 0.3, 0), volume=30, bloom=0))
    world.add(fb.Cloud(fb.Sphere(1), position=(-3, 3, seed), drift=0))
    world.add(fb.Mesh.box(position=(2, 0.5, 3)))
    return world


def frames(world, cameras, count=3):
    renderer = fb.Renderer(world, SIZE, "low")
    for _ in range(count):
        world.step(1 / 60)
        world.things[-1].rotation = (0, 900 * world.time, 0)
        yield from (renderer.render(camera) for camera in cameras)


@pytest.fixture
def eager_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(before)


def test_worlds_on_one_level_draw_the_same_alone_interleaved_and_in_threads(eager_threads):
    arena = level(ground(), wall(4, (-3, 3), (0, 3)))

    def alone(seed):
        return [frame.image() for frame in frames(busy_world(arena, seed), CAMERAS[:1])]

    expected = np.array([alone(seed) for seed in range(3)])
    assert difference(expected[0], expected[1]).max() > 50
    # Each frame is read only after the other renderers have drawn theirs.
    turns = zip(*(frames(busy_world(arena, seed), CAMERAS[:1]) for seed in range(3)), strict=True)
    assert np.array_equal(np.swapaxes([[frame.image() for frame in turn] for turn in turns], 0, 1), expected)
    assert np.array_equal(list(eager_threads.map(alone, range(3))), expected)


def test_one_renderer_serves_several_cameras_as_one_for_each_would():
    arena = level(ground(), wall(4, (-3, 3), (0, 3)))
    shared = np.array([frame.image() for frame in frames(busy_world(arena, 0), CAMERAS)])
    for number, camera in enumerate(CAMERAS):
        own = [frame.image() for frame in frames(busy_world(arena, 0), [camera])]
        assert difference(shared[number :: len(CAMERAS)], own).max() <= 3


def test_threads_that_ask_one_world_and_one_fog_get_their_own_answers(eager_threads):
    world, fog = smoky_world(ground(), wall(3)), fb.FogOfWar((20, 20), origin=(-10, -10))
    world.fog_of_war = fog
    fog.update([(-6, 0), (7, 7)], 9)

    def ask(seed):
        starts, ends = (scatter((-7, 0.1, -7), (7, 4, 7), 50 + seed, seed + it) for it in (0, 1000))
        return world.visibility(starts, ends).tolist(), fog.can_see(ends[:, ::2]).tolist()

    assert list(eager_threads.map(ask, range(120))) == [ask(seed) for seed in range(120)]


def test_one_thread_can_play_while_another_draws(eager_threads):
    world = busy_world(level(ground()), 0)
    renderer = fb.Renderer(world, SIZE, fb.Quality("low", history=0))
    drawing = eager_threads.submit(lambda: [renderer.render(CAMERAS[0]).image() for _ in range(15)])
    turn = 0
    while not drawing.done():
        turn += 1
        crate = world.add(fb.Mesh.box(position=(turn % 5, 0.5, 4), solid=True))
        world.step(1e-4)
        world.shoot((0, 1, 9), (0, 0, -1))
        world.things[0].density, crate.scale = 20 + turn % 5, 2
        world.remove(crate)
    drawing.result()
    fresh = fb.Renderer(world, SIZE, renderer.quality)
    assert difference(*(it.render(CAMERAS[0]).image() for it in (renderer, fresh))).max() <= 2


def test_a_fork_works_before_the_device_is_opened_and_is_refused_after(program):
    program("""
        import signal

        def in_child(call):
            if not (child := os.fork()):
                signal.alarm(120)
                sys.exit(0 if call() else 1)  # and not os._exit, so that it lets go of all that it holds
            return os.waitpid(child, 0)[1] == 0

        def sees():
            fog = fb.FogOfWar((8, 8))
            fog.update([(1, 1)], 3)
            return fog.visible().any()

        assert fb.World and in_child(sees)
        world = smoky_world()
        before = world.density([(0, 1, 0)])
        assert in_child(lambda: all("spawn" in failure(it) for it in (sees, lambda: world.density([(0, 1, 0)]))))
        assert in_child(lambda: len(level(wall(0)).slice(1)) == 1)
        assert world.density([(0, 1, 0)]) == before > 0
    """)


def test_a_forked_child_ends_though_the_drivers_exit_handler_would_wait_for_ever(program):
    printed = program("""
        import ctypes, signal
        fb.FogOfWar((8, 8))
        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](libc.pause, None, None)
        if not (child := os.fork()):
            signal.alarm(20)
            print("unflushed", end=" ")
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        os._exit(0)
    """)
    assert printed == "unflushed 7\n"
