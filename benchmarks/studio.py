"""What the studio adds to a frame, drawn offscreen so that it needs no display, and what its edits take."""

import itertools
import time

import numpy as np

import fogbank as fb
from benchmarks.measure import milliseconds, picture_size, report, warm_up
from fogbank.gpu import Buffer, Commands, gpu

STEP = 1 / 60


def open_demo(name, quality="high"):
    from fogbank.app.studio import sources
    from fogbank.app.studio.session import Session

    return Session(sources.from_demo(name), quality)


def timed(frames, draw):
    """Medians of the Python call, and of the call and the wait for the device."""
    fence, samples = Buffer("fence"), []
    for _ in range(frames + 3):
        start = time.perf_counter()
        draw()
        called = time.perf_counter()
        Commands().read(fence, np.uint32, (1,))
        samples.append((called - start, time.perf_counter() - start))
    return 1e3 * np.median(samples[3:], axis=0)


def frame_cost(options):
    """Each row plays the same moments of a demo, into a picture of the same size."""
    from fogbank.app.studio.studio import Studio
    from fogbank.gpu.window import Offscreen

    width, height = picture_size()
    for name, start in (("smoke", 3.0), ("fog", 7.0)):
        session = open_demo(name)
        scene = session.scene
        with Offscreen((width + 375, height + 50)) as canvas:
            studio = Studio(session, canvas)
            studio.frame(0)
            renderer = fb.Renderer(scene.world, session.view_size, "high", **scene.viewer)
            warm_up(renderer, scene.camera)

            def plain(scene=scene, renderer=renderer):
                scene.seek(round(scene.time + STEP, 3))
                return renderer.render(scene.camera)

            rows = {
                "seek and render": plain,
                "seek, render and image()": lambda plain=plain: plain().image(),
                "studio frame": lambda studio=studio: studio.frame(STEP),
            }
            walls = {}
            for row, draw in rows.items():
                session.seek(start)
                call, walls[row] = timed(options.frames, draw)
                report(f"{name} demo, {row}", walls[row], note=f"of which the call is {call:.3f}")
            size = "{}x{}".format(*session.view_size)
            report(f"{name} demo, added by the studio", walls["studio frame"] - walls["seek and render"], note=size)


def edits(options):
    rng = np.random.default_rng(0)
    for name in ("smoke", "fog"):
        session = open_demo(name)
        editor, end = session.editor, session.scene.output.duration
        report(f"{name} demo, first seek to the end", milliseconds(lambda: session.seek(end)))  # noqa: B023
        smoke = next(key for key, effect in session.scene.effects.items() if isinstance(effect, fb.Smoke))
        work = {
            "scrub to a random time": lambda: session.seek(rng.uniform(0, end)),  # noqa: B023
            "move a slider": lambda: editor.assign(("effects", smoke, "density"), rng.uniform(10, 30)),  # noqa: B023
            "shoot": lambda: editor.act({"shoot": {"origin": [0, 1, 9], "target": [5, 1, 0]}}),  # noqa: B023
            "undo": editor.undo,
        }
        for row, call in work.items():
            report(f"{name} demo, {row}", np.median([milliseconds(call) for _ in range(min(options.frames, 15))]))


def budget(options):
    """A budget of a little over half of what the preset takes, while the demo plays."""
    session, size = open_demo("shafts"), picture_size()
    scene, count = session.scene, max(3 * options.frames, 120)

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
    renderer.quality, renderer.governor.least_scale = auto.replace(budget=0.6 * free), 0.3
    times, rungs = zip(*play(renderer), strict=True)
    steps = [frame for frame, (one, other) in enumerate(itertools.pairwise(rungs)) if one != other]
    note = f"downscale and size {rungs[-1]}, after steps at frames {steps} of {count}"
    report(f"device, last third, with a budget of {0.6 * free:.2f}", np.median(times[-count // 3 :]), note=note)


BENCHMARKS = {"studio-frame": frame_cost, "studio-edits": edits, "studio-budget": budget}

if __name__ == "__main__":
    import argparse

    parser = argparse.ArgumentParser(prog="python -m benchmarks.studio")
    parser.add_argument("--frames", type=int, default=100)
    for benchmark in BENCHMARKS.values():
        benchmark(parser.parse_args())
