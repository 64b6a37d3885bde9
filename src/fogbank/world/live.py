"""A scene that takes edits while it plays, and that is quick to scrub."""

import dataclasses
import math
from time import monotonic

from fogbank.world.checkpoints import Checkpoints
from fogbank.world.events import Event
from fogbank.world.mistakes import in_file
from fogbank.world.scene import Scene
from fogbank.world.script import Script
from fogbank.world.timeline import Timeline
from fogbank.world.tracks import Track, exact, posed_copy

_STRIDE = 0.25  # seconds that are played between looks at the clock


class LiveScene(Scene):
    def __init__(self, script: Script) -> None:
        self.checkpoints = Checkpoints()
        super().__init__(script)

    @property
    def timeline(self) -> Timeline:
        return self.script.timeline

    def can_adopt(self, script: Script) -> bool:
        own = self.script
        return script.level is own.level and (script.seed, script.level_lights) == (own.seed, own.level_lights)

    def adopt(self, script: Script) -> None:
        """The checkpoints stay as they are, until the caller says which no longer hold."""
        super().adopt(script)
        if script.watch:
            script.watch.checkpoints = self.checkpoints

    def rehearse(self, time: float) -> None:
        """Raise whatever playing from here to `time` would, without the cost of sight. Seek afterwards."""
        if not self.script.watch:
            self.seek(time)
        camera = self.camera
        with in_file(self.script.name):
            self.timeline.play(self.world, time)
            posed_copy(camera, self.script.camera_tracks, exact(time))

    def happen(self, event: Event) -> None:
        """Add an event at the present time or before it. If the world refuses it, it is not added."""
        event.action.happen(self.world)
        self.timeline.record(event)

    def set_track(self, track: Track) -> None:
        """Add a track, or replace the one of its name."""
        if track.owner is self.script.camera:
            others = (other for other in self.script.camera_tracks if other.name != track.name)
            self.script = dataclasses.replace(self.script, camera_tracks=(*others, track))
        else:
            self.timeline.set_track(track, exact(self.time))

    def seek(self, time: float, patience: float = math.inf) -> None:
        """Under fog of war, this stops short of `time` once it has taken `patience` seconds."""
        if self.script.watch and patience < math.inf:
            deadline, kept = monotonic() + patience, self.checkpoints.latest(exact(time))
            reached = max(kept.time if kept else 0.0, self.time if self.can_play_on(time) else 0.0)
            while (reached := (reached // _STRIDE + 1) * _STRIDE) < time:
                super().seek(reached)
                if monotonic() > deadline:
                    return
        super().seek(time)
