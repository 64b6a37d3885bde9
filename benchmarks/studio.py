"""What the studio adds to a frame, drawn offscreen so that it needs no display, and what its edits take."""

import itertools
import time

import numpy as np

import fogbank as fb
from benchmarks.measure import milliseconds, picture_size, report, warm_up
from fogbank.app import demos
from fogbank.gpu import Buffer, Commands, gpu

STEP = 1 / 60


def open_demo(name):
    from fogbank.app.studio import sources
    from fogbank.app.studio.session import Session

    return Session(sources.from_demo(name), "high")


def seek(session, moment):
    session.seek(moment)
    while session.catching_up:
        session.advance(0)


def frame_cost(name, start, frames):
    """The rows take turns frame by frame, each with a scene of its own at the same moment, so that noise is shared."""
    from fogbank.app.studio.studio import Studio
    from fogbank.gpu.window import Offscreen

    (width, height), session, fence = picture_size(), open_demo(name), Buffer("fence")
    seek(session, start)

    def plain():
        scene = demos.load(name)
        scene.seek(start)
        renderer = fb.Renderer(scene.world, (width, height), "high", **scene.viewer)
        warm_up(renderer, scene.camera)
        return lambda: (scene.seek(scene.time + STEP), renderer.render(scene.camera))[1]

    with Offscreen((width + 375, height + 50)) as canvas:  # the panels take that much
        studio, to_read = Studio(session, canvas), plain()
        rows = {
            "seek and render": plain(),
            "seek, render and image()": lambda: to_read().image(),
            "studio frame": lambda: studio.frame(STEP),
        }
        samples = np.zeros((frames + 3, len(rows), 2))
        for sample in samples:
            for times, draw in zip(sample, rows.values(), strict=True):
                wall, cpu = time.perf_counter(), time.thread_time()
                draw()
                cpu = time.thread_time() - cpu
                Commands().read(fence, np.uint32, (1,))
                times[:] = 1e3 * (time.perf_counter() - wall), 1e3 * cpu
    assert session.view_size == (width, height)
    rows["added by the studio"] = None
    samples = np.concatenate([samples, samples[:, 2:] - samples[:, :1]], axis=1)[3:]
    for row, (wall, cpu) in zip(rows, np.median(samples, axis=0), strict=True):
        report(f"{name} demo, {row}", wall, note=f"with the wait for the device; Python's thread {cpu:.3f}")


def frames(options):
    frame_cost("smoke", 3.0, options.frames)
    frame_cost("fog", 2.0, options.frames)


def edit_cost(name, repeats):
    session, rng = open_demo(name), np.random.default_rng(0)
    editor, end = session.editor, session.scene.output.duration
    report(f"{name} demo, first seek to the end", milliseconds(lambda: seek(session, end)))
    smoke = next(key for key, effect in session.scene.effects.items() if isinstance(effect, fb.Smoke))
    work = {
        "scrub to a random time": lambda: seek(session, rng.uniform(0, end)),
        "shoot": lambda: editor.act({"shoot": {"origin": [0, 1, 9], "target": [5, 1, 0]}}),
        "undo a shot": lambda: (editor.undo(), seek(session, session.playhead)),
        "move a slider": lambda: editor.assign(("effects", smoke, "density"), rng.uniform(10, 30)),
    }
    for row, call in work.items():
        report(f"{name} demo, {row}", np.median([milliseconds(call) for _ in range(repeats)]))


def edits(options):
    for name in ("smoke", "fog"):
        edit_cost(name, min(options.frames, 15))


def budget(options):
    """A budget of a little over half of what the preset takes, while the demo plays."""
    scene, size, count = demos.load("shafts"), picture_size(), max(3 * options.frames, 120)

    def play(renderer):
        for moment in 5 + np.arange(count) * 2 / count:
            scene.seek(moment)
            renderer.size = renderer.governor.fit(size)
            renderer.render(scene.camera)
            yield sum(renderer.timings().values()), (renderer.governor.quality.downscale, renderer.size)

    auto = fb.Quality("auto")
    renderer = fb.Renderer(scene.world, size, auto.replace(budget=0))
    warm_up(renderer, scene.camera)
    free = np.median([spent for spent, _ in itertools.islice(play(renderer), 20)])
    report("device, with no budget", free, note=f"{gpu().name}'s own budget is {auto.budget:g}")
    renderer.quality, renderer.governor.least_scale = auto.replace(budget=0.6 * free), 0.4
    times, rungs = zip(*play(renderer), strict=True)
    steps = [frame for frame, (one, other) in enumerate(itertools.pairwise(rungs)) if one != other]
    note = f"downscale and size {rungs[-1]}, after steps at frames {steps} of {count}"
    report(f"device, last third, with a budget of {0.6 * free:.2f}", np.median(times[-count // 3 :]), note=note)


BENCHMARKS = {"studio-frame": frames, "studio-edits": edits, "studio-budget": budget}

if __name__ == "__main__":
    import argparse

    parser = argparse.ArgumentParser(prog="python -m benchmarks.studio")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}")
    for name in parser.parse_args().names or BENCHMARKS:
        BENCHMARKS[name](parser.parse_args())
