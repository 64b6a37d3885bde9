"""What fogbank is timed against: textbook shaders, and peers."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.measure import median_ms, picture_size
from fogbank.gpu import Bindings, Buffer, Commands, Texture, gpu, kernel, sampler

_SHADER = str(Path(__file__).with_name("textbook.wgsl"))


def textbook(entry, bindings, size, **constants):
    """The wall time of a pass that is repeated in one submission, which makes it device time."""
    result = Buffer("result", nbytes=4 * size[0] * size[1])
    bindings = Bindings(bindings, result=result)
    program = kernel(_SHADER, entry, WIDTH=size[0], HEIGHT=size[1], **constants)
    repeats = 1 if gpu().software else 20

    def run():
        commands = Commands()
        for _ in range(repeats):
            commands.run(entry, program, bindings, size)
        commands.read(result, np.float32, (1,))

    return median_ms(run, 3) / repeats


def textbook_smoke():
    """The faster of noise computed at each step and noise from a texture."""
    noise = Texture("noise", "r16float", (64, 64, 64), "read")
    noise.write(np.random.default_rng(0).normal(0.48, 0.13, (64, 64, 64)).astype("f2"))
    bindings = Bindings(noise=noise, repeating=sampler("repeat"))
    return min(textbook("smoke", bindings, picture_size(), BAKED=baked) for baked in (False, True))


def textbook_shafts():
    depths = Texture("depths", "r32float", (2048, 2048), "read")
    depths.write(np.random.default_rng(0).random((2048, 2048), "f4"))
    return textbook("shafts", Bindings(depths=depths), picture_size())


def textbook_clouds(balls, camera, size):
    """`balls` are the clouds' positions and radii. Its clouds are fatter, so they shrink to cover as much."""
    balls = balls * (1, 1, 1, 0.76)
    rays = np.pad(camera.ray_matrices(size)[1], ((0, 0), (0, 1)))
    table = Buffer.holding("balls", np.concatenate([rays, balls - (*camera.position, 0)]).astype("f4"))
    more = str(Path(__file__).with_name("clouds_textbook.wgsl"))
    return textbook("clouds", Bindings(balls=table), size, COUNT=len(balls), MORE=more)


def peer(module):
    """The milliseconds that a peer's script prints, or None without its package. Its OpenGL stays in its process."""
    done = subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], capture_output=True, text=True)
    return float(done.stdout.split()[-1]) if done.returncode == 0 else None
