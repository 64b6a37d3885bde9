"""What goes wrong outside fogbank ends in a clear message, and damages nothing."""

import os
import resource
import signal
import threading
import time

import numpy as np
import pytest
import typer
from hardening.battle import Battle, is_alike

import fogbank as fb
from fogbank.app.reporting import reporting
from fogbank.formats.movies import write_movie
from fogbank.formats.pictures import write_exr, write_png
from fogbank.gpu import Commands
from fogbank.gpu.resources import Buffer


def test_with_no_adapter_everything_says_how_to_get_one(program):
    program("""
        os.environ["FOGBANK_ADAPTER"] = "no such thing"
        for make in (fb.World, lambda: fb.FogOfWar((4, 4)), lambda: fb.Scene.parse("version = 1"), fb.CloudSprites):
            assert "Install your GPU's driver" in failure(make)
        assert len(level(ground(), wall(0)).slice(1)) == 1
    """)


def test_a_lost_device_is_named_and_leaves_saved_files_alone(program, tmp_path):
    program("""
        from fogbank.gpu import gpu
        world, fog = smoky_world(), fb.FogOfWar((8, 8))
        fog.save("game.fog")
        saved, state, renderer = open("game.fog", "rb").read(), world.snapshot(), fb.Renderer(world, (8, 8), "low")
        frame = renderer.render(side_camera())
        frame.image()
        gpu().device.destroy()
        for call in (
            frame.image,
            renderer.timings,
            lambda: renderer.render(side_camera()),
            lambda: world.add(fb.Smoke((9, 1, 0))),
            lambda: world.visibility([(0, 1, 9)], [(0, 1, 0)]),
            lambda: fog.update([(1, 1)]),
            lambda: fog.save("game.fog"),
            fb.World,
        ):
            assert "device was lost" in failure(call)
        assert open("game.fog", "rb").read() == saved and os.listdir() == ["game.fog"]
        assert world.snapshot() == state
    """)


def test_the_software_driver_really_running_out_of_memory(program):
    program("""
        os.environ["FOGBANK_ADAPTER"] = "vulkan"
        from fogbank.gpu import gpu
        import resource
        renderer = fb.Renderer(smoky_world(), (8, 8), "low")
        before = renderer.render(side_camera()).image()
        if gpu().software:  # a GPU's memory is not the process's, and is shared with others
            used = 4096 * int(open("/proc/self/statm").read().split()[0])
            resource.setrlimit(resource.RLIMIT_AS, (used + (400 << 20), -1))
            renderer.size = (8192, 8192)
            assert "out of memory" in failure(lambda: renderer.render(side_camera()))
        renderer.size = (8, 8)
        assert np.array_equal(renderer.render(side_camera()).image(), before)
    """)


def test_a_command_that_runs_out_of_memory_says_so(capsys):
    with pytest.raises(typer.Exit), reporting():
        np.empty(1 << 60, np.uint8)
    assert "ran out of memory" in capsys.readouterr().err


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


def save_fog(path):
    fog = fb.FogOfWar((128, 128))
    fog.set_heights(noise(128, 128))
    fog.save(path)


WRITERS = {
    "out.png": lambda path: write_png(path, noise(48, 48, 3)),
    "out.exr": lambda path: write_exr(path, noise(48, 48, 3) / 255),
    "out.gif": lambda path: write_movie(path, noise(3, 48, 48, 3), 10),
    "out.mp4": lambda path: write_movie(path, noise(3, 48, 48, 3), 10),
    "out.fog": save_fog,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_disk_that_fills_at_any_point_leaves_the_old_file(tmp_path, name):
    """A limit on the size of files makes writes fail just as a full disk does."""
    path, write = tmp_path / name, WRITERS[name]
    write(path)
    whole, before = path.stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)
    path.write_text("old")
    for room in (0, whole // 2, whole - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
        try:
            with pytest.raises(fb.FileError, match=rf"{name}: cannot be written"):
                write(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def interrupter(seconds):
    return threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT))


def test_ctrl_c_at_any_moment_leaves_a_world_that_can_go_on(ctrl_c):
    battle = Battle()
    battle.play()
    world, started = battle.world, time.perf_counter()
    start = world.snapshot()

    def churn():
        world.restore(start)
        world.add(fb.Smoke((2, 0.3, -4), volume=10, bloom=0))
        battle.look()

    churn()
    for delay in np.linspace(0.01, time.perf_counter() - started, 8):
        timer = interrupter(delay)
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            while True:
                churn()
        timer.join()
        found, twin = battle.look(), Battle()
        twin.world.restore(world.snapshot())
        assert is_alike(found, twin.look())
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_what_a_programs_own_handler_raises_is_not_lost_in_a_read_back():
    def leave(*_):
        raise SystemExit

    before, buffer = signal.signal(signal.SIGINT, leave), Buffer("to read", nbytes=1 << 24)
    try:
        for delay in np.linspace(0.001, 0.02, 20):
            timer = interrupter(delay)
            with pytest.raises(SystemExit):
                timer.start()
                for _ in range(5000):
                    Commands().read(buffer, np.uint8, (buffer.nbytes,))
            timer.join()
    finally:
        signal.signal(signal.SIGINT, before)
    assert not Commands().read(buffer, np.uint8, (16,)).any()
