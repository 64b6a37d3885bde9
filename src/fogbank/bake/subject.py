"""What is baked: a scene, a world or one effect, played to any moment."""

from fogbank import checks
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.skyful import Skyful
from fogbank.media.volume import Volume
from fogbank.smoke.smoke import Smoke
from fogbank.world.scene import Scene
from fogbank.world.script import MAX_TIME
from fogbank.world.timeline import SETTLING
from fogbank.world.world import World

Source = Scene | World | Smoke | Volume | Cloud | Skyful
_USUAL_LENGTH = 4.0  # seconds, for what has no end of its own


def puff() -> Smoke:
    """A small smoke that blooms and fades in 3.2 seconds."""
    return Smoke(volume=30, height_ratio=1, bloom=1.4, duration=1.4, fade=1.8, noise_speed=2.5, lumpiness=0.9)


def copy_of(world: World) -> World:
    copy = World(world.level)
    copy.restore(world.snapshot())
    return copy


class Subject:
    """A world or an effect is copied. A scene is itself played, and leaving a `with` block seeks it back."""

    def __init__(self, source: Source) -> None:
        if not isinstance(source, Source):
            raise ValueError(f"source must be a Scene, World, Smoke, Volume, Cloud or Skyful, not {source!r:.60}")
        self._scene = source if isinstance(source, Scene) else None
        self._end: float | None
        if isinstance(source, Scene):
            self.world, self._began = source.world, source.time
            self._still, self._end = source.output.still, source.output.duration
            return
        self.world = copy_of(source) if isinstance(source, World) else World()
        if not isinstance(source, World):
            self.world.add(source.replace())
        self._start, self._began = self.world.snapshot(), self.world.time
        ends = [it.born + it.smoke.duration + it.smoke.fade - self._began for it in self.world.smokes.grenades.values()]
        self._end = min(max(ends, default=0), MAX_TIME) or None
        self._still = min(source.bloom + SETTLING, source.duration) if isinstance(source, Smoke) else 0.0

    def __enter__(self) -> "Subject":
        return self

    def __exit__(self, *_: object) -> None:
        if self._scene:
            self._scene.seek(self._began)

    def seek(self, time: float) -> None:
        """Go to `time` seconds of a scene, or that long after the moment at which anything else was given."""
        if self._scene:
            self._scene.seek(time)
            return
        if self._began + time < self.world.time - 1e-9:
            self.world.restore(self._start)
        self.world.step(max(self._began + time - self.world.time, 0))

    def alone(self, effect: str) -> World:
        """A copy of the world as it is now, with none of the scene's effects but this one."""
        effects = self._scene.effects if self._scene else {}
        names = [name for name, it in effects.items() if isinstance(it, Source)]
        if not names:
            raise ValueError("effect is for a scene that has smoke, volumes or clouds")
        kept, copy = effects[checks.choice("effect", effect, names)], copy_of(self.world)
        for thing, twin in zip(self.world.things, copy.things, strict=True):
            if thing is not kept and isinstance(twin, Source):
                copy.remove(twin)
        return copy

    def moment(self, name: str, time: float | None) -> float:
        """`time`, which by default is when the subject looks its best."""
        return self._still if time is None else checks.number(name, time, 0, MAX_TIME)

    def span(self, start: float | None, duration: float | None, loop: bool) -> tuple[float, float]:
        """The start and the duration. By default that is all of its life or, for a loop, a while from its best."""
        start = self.moment("start", start if loop or start is not None else 0)
        if duration is not None:
            return start, checks.number("duration", duration, 1e-3, MAX_TIME)
        if loop or self._end is None:
            return start, _USUAL_LENGTH
        if self._end - start < 1e-3:
            raise ValueError(f"start is past the end at {self._end:g} s; give a duration too")
        return start, self._end - start
