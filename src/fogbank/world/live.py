"""A scene that takes edits while it plays, and that is quick to scrub."""

import bisect
import copy
import dataclasses
import math
from time import monotonic

from fogbank.settings import Settings
from fogbank.vision.fog import FogOfWar
from fogbank.vision.settings import FogSettings
from fogbank.world.events import Event
from fogbank.world.mistakes import in_file
from fogbank.world.scene import Scene
from fogbank.world.script import Script
from fogbank.world.timeline import Timeline
from fogbank.world.tracks import Track, exact, pose, posed_copy

_STRIDE = 0.25  # seconds that are played between looks at the clock
_SPACING = 1.0  # seconds between checkpoints, at first
_MOST_CHECKPOINTS = 64


class OpenTimeline(Timeline):
    """Takes events and tracks while it plays."""

    def record(self, event: Event) -> None:
        """Keep an event that the caller has just made happen."""
        index = bisect.bisect_right(self.events, event.time, key=lambda other: other.time)
        self.events = (*self.events[:index], event, *self.events[index:])
        self._happened += 1

    def set_track(self, track: Track, time: float) -> None:
        pose([track], time)
        self._due = {other: due for other, due in self._due.items() if other.name != track.name}
        self._due[track] = track.next_change(time)
        self.tracks = tuple(self._due)


class LiveScene(Scene):
    """Sight is the slow part of playing from the start, so the fog of war is kept at checkpoints."""

    def __init__(self, script: Script) -> None:
        self._checkpoints: dict[float, tuple[bytes, int]] = {}
        self._spacing = _SPACING
        self._fog_edited = False
        super().__init__(self._opened(script))

    def _opened(self, script: Script) -> Script:
        self.timeline = OpenTimeline(script.timeline.events, script.timeline.tracks)
        return dataclasses.replace(script, timeline=self.timeline)

    @property
    def script(self) -> Script:
        return self._script

    def can_adopt(self, script: Script) -> bool:
        own = self._script
        return script.level is own.level and (script.seed, script.level_lights) == (own.seed, own.level_lights)

    def adopt(self, script: Script) -> None:
        """Become another script's scene, at time zero and in the same world, so that renderers keep their caches."""
        self._script, self.effects, self.output = self._opened(script), script.effects, script.output
        self.world.weather = script.weather
        self._cameras, self._fog_edited = {}, False
        self.restart()
        self._subjects = [copy.copy(effect) for effect in script.effects.values()]

    def rehearse(self, time: float) -> None:
        """Raise whatever playing from here to `time` would, without the cost of sight. Seek afterwards."""
        with in_file(self._script.name):
            self.timeline.play(self.world, time)
            posed_copy(self.camera, self._script.camera_tracks, exact(time))
        self._time = math.inf if self._script.watch else time

    def happen(self, event: Event) -> None:
        """Add an event at the present time or before it. If the world refuses it, it is not added."""
        event.action.happen(self.world)
        self.timeline.record(event)

    def set_track(self, track: Track) -> None:
        """Add a track, or replace the one of its name."""
        script = self._script
        if track.owner is script.camera:
            others = (other for other in script.camera_tracks if other.name != track.name)
            self._script = dataclasses.replace(script, camera_tracks=(*others, track))
        else:
            self.timeline.set_track(track, exact(self._time))

    def assigned(self, owner: Settings) -> None:
        """Say that a setting of this object was assigned, since the camera and the fog are made anew from copies."""
        self._cameras = {}
        self._fog_edited |= isinstance(owner, FogSettings)

    def forget_sight(self, since: float) -> None:
        """Say that what units see may have changed, from this time on."""
        self._checkpoints = {time: kept for time, kept in self._checkpoints.items() if time < since}

    def seek(self, time: float, patience: float = math.inf) -> None:
        """Under fog of war, this stops short of `time` once it has taken `patience` seconds."""
        deadline, watch = monotonic() + patience, self._script.watch
        if time < self._time or self.world.time != exact(self._time):
            self.restart()
        mark = max((mark for mark in self._checkpoints if mark <= time), default=0.0)
        if watch and self.world.fog_of_war and mark > self._time + _STRIDE:
            with in_file(self._script.name):
                self.timeline.play(self.world, mark)
            fog, watch._updates = self._checkpoints[mark]
            self.world.fog_of_war, self._time = _with_settings(fog, self.world.fog_of_war.settings), mark
        while watch and self.world.fog_of_war and (mark := (self._time // _STRIDE + 1) * _STRIDE) <= time:
            super().seek(mark)
            if mark % self._spacing == 0 and mark not in self._checkpoints:
                self._keep(mark, (self.world.fog_of_war.to_bytes(), watch._updates))
            if monotonic() > deadline:
                return
        super().seek(time)

    def _keep(self, time: float, checkpoint: tuple[bytes, int]) -> None:
        self._checkpoints[time] = checkpoint
        if len(self._checkpoints) > _MOST_CHECKPOINTS:
            self._spacing *= 2
            self._checkpoints = {at: kept for at, kept in self._checkpoints.items() if at % self._spacing == 0}

    def restart(self) -> None:
        watch, fog = self._script.watch, self.world.fog_of_war
        if self._fog_edited and watch and fog:
            watch.blank, self._fog_edited = _with_settings(watch.blank, fog.settings).to_bytes(), False
        self._time = math.inf  # so that any time lies backward
        try:
            super().seek(0)
        finally:
            self._time = 0.0


def _with_settings(saved: bytes, settings: FogSettings) -> FogOfWar:
    fog = FogOfWar.from_bytes(saved)
    for key, value in vars(settings).items():
        setattr(fog.settings, key, value)
    return fog
