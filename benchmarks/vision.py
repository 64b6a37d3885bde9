"""Fog of war, each figure beside its target and yardstick. Every unit moves on every update unless a row says not."""

import itertools
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import ndimage

import fogbank as fb
from benchmarks.measure import median_ms, milliseconds, report
from fogbank.gpu import Bindings, Buffer, Commands, gpu, kernel

_TEXTBOOK = str(Path(__file__).with_name("vision_textbook.wgsl"))
# The rest are the world's, which moves its smoke once a step.
_OWN_PASSES = ("sight", "heights", "smoke slabs", "sight through smoke", "doubtful sight")
_STEPS = 8  # of a march that repeats


def _field(side, units, walls, **options):
    """A fog with scattered walls, the walls, and where the units stand at each step."""
    rng = np.random.default_rng(0)
    positions, starts = rng.uniform(0, side, (units, 2)), rng.uniform(0, side, (walls, 2))
    segments = np.hstack([starts, starts + rng.uniform(-12, 12, (walls, 2))])
    fog = fb.FogOfWar((side, side), **options)
    fog.set_walls(segments)
    headings = rng.uniform(-0.3, 0.3, (units, 2))
    return fog, segments, [positions + step * headings for step in range(_STEPS)]


def _warm_up():
    """Sight alone is too little work to raise a GPU from its idle clock, at which it is over four times as slow."""
    until = time.perf_counter() + (0 if gpu().software else 0.4)
    while time.perf_counter() < until:
        _textbook(512, np.full((500, 2), 256), np.full((100, 4), -1) * (1, 2, 3, 4), 64)


def _measure(fog, steps, frames, before=lambda: None, **units):
    """Medians of the device's time, by pass and in all, and of the Python call with the array."""
    march = itertools.cycle(steps)

    def frame():
        before()
        fog.update(next(march), **units)
        return fog.visible()

    frame()
    _warm_up()
    call, passes = median_ms(frame, frames), defaultdict(lambda: np.zeros(frames))
    fog.settings.timed = True
    _warm_up()
    for number in range(frames):
        frame()
        for name, spent in fog.timings().items():
            passes[name][number] = spent
    fog.settings.timed = False
    parts = ", ".join(f"{name} {np.median(spent):.3f}" for name, spent in passes.items())
    return float(np.median(sum(spent for name, spent in passes.items() if name in _OWN_PASSES))), call, parts


def _textbook(side, positions, segments, radius):
    units = np.column_stack([positions, np.full((len(positions), 2), radius)])
    result = Buffer("result", nbytes=4 * side * side)
    held = {name: Buffer.holding(name, it.astype("f4")) for name, it in (("units", units), ("walls", segments))}
    program = kernel(_TEXTBOOK, SIDE=side, UNITS=len(units), WALLS=len(segments))
    bindings, repeats = Bindings(result=result, **held), 1 if gpu().software or side > 512 else 10

    def run():
        commands = Commands()
        for _ in range(repeats):
            commands.run("textbook", program, bindings, (side, side))
        commands.read(result, np.float32, (1,))

    run()
    return milliseconds(run) / repeats


def _frames(options):
    return max(options.frames // 10, 3) if gpu().software else options.frames


def sight_walls(options):
    for side, units, walls, radius, target, call_target in (
        (512, 500, 1000, 32, 0.05, ""),
        (2048, 10_000, 20_000, 48, 0.4, "target 1.5 on a GPU"),
    ):
        fog, segments, steps = _field(side, units, walls)
        device, call, _ = _measure(fog, steps, _frames(options), radius=radius)
        note = f"target {target} on a GPU"
        if side == 512 or not gpu().software:  # the software driver cuts the large textbook's loops short
            textbook = _textbook(side, steps[0], segments, radius)
            note += f"; textbook {textbook:,.2f}, {textbook / max(device, 1e-9):,.0f} times as long"
        report(f"{side}x{side}, {units:,} units, {walls:,} walls, device", device, note=note)
        report("  Python call with the array", call, note=call_target)

    toggles = itertools.cycle([fog.open_walls, fog.close_walls])
    report("one door among 20,000 walls, Python call", median_ms(lambda: next(toggles)(7), 100), note="target 0.2")
    few = [np.vstack([step[:100], steps[0][100:]]) for step in steps]
    for name, places, before in (
        ("no unit moves", steps[:1], lambda: None),
        ("no unit moves, and a door swings", steps[:1], lambda: next(toggles)(7)),
        ("100 of the units move", few, lambda: None),
    ):
        device, call, _ = _measure(fog, places, _frames(options), before, radius=48)
        report(f"{name}, device", device, note=f"Python call with the array {call:.3f}")
    points = steps[0][::-1] + 7
    report("can_see at 10,000 points, Python call", median_ms(lambda: fog.can_see(points), _frames(options)))
    report("1920x1080 overlay, Python call", median_ms(lambda: fog.overlay((1920, 1080), (0, 0, 192, 108)), 10))


def sight_overlay(options):
    """A 1280x720 overlay after each update. With no GPU, this is processor time summed over all cores."""
    clock = time.process_time if gpu().software else time.perf_counter
    for side, units, walls, view in (
        (128, 6, 30, (0, 0, 128, 72)),
        (2048, 1600, 16_000, (0, 0, 128, 72)),
        (512, 100, 1000, (0, 0, 128, 72)),
        (512, 100, 1000, None),
    ):
        fog, _, steps = _field(side, units, walls)
        spent = []
        for positions in itertools.islice(itertools.cycle(steps), _frames(options) + 1):
            fog.update(positions)
            fog.visible()
            start = clock()
            fog.overlay((1280, 720), view)
            spent.append(1e3 * (clock() - start))
        shown = "128x72" if view else "all"
        report(f"{side}x{side}, {units:,} units, {walls:,} walls, {shown} in view", np.median(spent[1:]))


def sight_everything(options):
    """Sectors, 8 teams, a height field and 8 smokes."""
    fog, _, steps = _field(512, 500, 1000, teams=8)
    rng = np.random.default_rng(1)
    hills = ndimage.gaussian_filter(rng.normal(size=(512, 512)), 12)
    hills *= 2 / hills.std()
    fog.set_heights(hills)
    world = fb.World()
    world.fog_of_war = fog
    for x, y in (steps[0][:8] + 6).clip(0, 511).astype(int).tolist():
        world.add(fb.Smoke((x, hills[y, x] + 1, y), duration=300))
    world.step(4)
    units = {"radius": 32, "team": np.arange(500) % 8, "facing": rng.uniform(0, 360, 500), "fov": 120}
    device, call, parts = _measure(fog, steps, _frames(options), lambda: world.step(1 / 60), **units)
    report("512x512, 500 units, 1,000 walls and all that, device", device, note=f"target 0.3 on a GPU; {parts}")
    report("  Python call with the array, and the world's step", call)


def _tile_maps(folder):
    if folder is None:
        for side in (512, 1024):
            yield (
                f"caves {side}",
                ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(side, side)), 6) > 0.025,
            )
        return
    for path in sorted(Path(folder).glob("*.map")):
        yield path.stem, ~np.isin([list(line) for line in path.read_text().splitlines()[4:]], list(".GS"))


def _tcod(solid, cells, radius):
    """Milliseconds for python-tcod, with a window cropped for each unit. None without that package."""
    try:
        import tcod.constants
        import tcod.map
    except ImportError:
        return None
    clear, places = ~solid, cells.tolist()

    def run():
        seen = np.zeros_like(solid)
        for x, y in places:
            top, left = max(y - radius, 0), max(x - radius, 0)
            window = np.s_[top : y + radius + 1, left : x + radius + 1]
            algorithm = tcod.constants.FOV_SYMMETRIC_SHADOWCAST
            seen[window] |= tcod.map.compute_fov(clear[window], (y - top, x - left), radius, algorithm=algorithm)

    return median_ms(run, 9)


def _on_tiles(solid, units, radius, frames):
    """Our Python call with the array, and python-tcod's. Units stand on open cells, and change places each time."""
    cells = np.random.default_rng(0).permutation(np.argwhere(~solid))[: units + 1, ::-1]
    fog = fb.FogOfWar(solid.shape[::-1])
    fog.set_tiles(solid)
    march = itertools.cycle([fog.centres(cells[1:]), fog.centres(cells[:-1])])
    fog.update(next(march), radius)
    _warm_up()
    return median_ms(lambda: (fog.update(next(march), radius), fog.visible()), frames), _tcod(solid, cells[1:], radius)


def sight_tiles(options):
    for name, solid in _tile_maps(options.maps):
        for units in (500, 2000, 10_000):
            ours, peer = _on_tiles(solid, units, 32, options.frames)
            note = f"python-tcod {peer:.1f}, {peer / ours:.1f} times as long; target 4 on 2 cores" if peer else ""
            report(f"{name}, {units:,} units, Python call with the array", ours, note=note)
    ours, peer = _on_tiles(np.random.default_rng(0).random((50, 80)) < 0.1, 1, 10, options.frames)
    note = f"; python-tcod {peer:.3f}, which is {ours / peer:.0f} times faster" if peer else ""
    report("80x50, one unit, Python call with the array", ours, note=f"target 0.5{note}")


def sight_scaling(options):
    """From 512x512 cells, 500 units and 1,000 walls at radius 32."""
    for name, side, units, walls in (
        ("as it is", 512, 500, 1000),
        ("ten times the units", 512, 5000, 1000),
        ("ten times the walls", 512, 500, 10_000),
        ("ten times the area", 1619, 500, 1000),
        ("ten times all three", 1619, 5000, 10_000),
        ("a hundred times all three", 5120, 50_000, 100_000),
    ):
        fog, _, steps = _field(side, units, walls)
        device, call, _ = _measure(fog, steps, _frames(options), radius=32)
        report(f"{name}, device", device, note=f"Python call with the array {call:.3f}")


BENCHMARKS = {
    run.__name__.replace("_", "-"): run
    for run in (sight_walls, sight_overlay, sight_everything, sight_tiles, sight_scaling)
}
