"""A scene that takes edits while it plays, and that is quick to scrub."""

import bisect
import copy
import dataclasses
import math

from fogbank.scene.lights import PointLight
from fogbank.scene.mesh import Mesh
from fogbank.vision.fog import FogOfWar
from fogbank.world.events import Event
from fogbank.world.mistakes import in_file
from fogbank.world.scene import Scene
from fogbank.world.script import Script
from fogbank.world.timeline import Timeline
from fogbank.world.tracks import TICKS_A_SECOND, Track, exact, pose
from fogbank.world.world import World

_TRACELESS = ("position", "rotation", "scale", "direction", "color", "intensity")
_SPACING = 1.0  # seconds between checkpoints, at first
_MOST_CHECKPOINTS = 64


class OpenTimeline(Timeline):
    """Gives the same states as `Timeline`, but does not stop at ticks that leave no trace."""

    def play(self, world: World, until: float) -> None:
        tick = min(exact(math.floor(until * TICKS_A_SECOND) / TICKS_A_SECOND), exact(until))
        solid = {track.owner for track in self.tracks if track.route == ("solid",) or vars(track.owner).get("solid")}
        for track, due in self._due.items():
            if isinstance(track.owner, Mesh | PointLight) and track.route[0] in _TRACELESS and track.owner not in solid:
                self._due[track] = max(due, tick)
        self._next_stop = min([self._next_event(), *self._due.values()])
        super().play(world, until)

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
        self._checkpoints, self._cameras, self._fog_edited = {}, {}, False
        self._restart()
        self._subjects = [copy.copy(effect) for effect in script.effects.values()]

    def happen(self, event: Event) -> None:
        """Add an event at the present time or before it. If the world refuses it, it is not added."""
        event.action.happen(self.world)
        self.timeline.record(event)
        self.changed(event.time)

    def set_track(self, track: Track, since: float = 0.0) -> None:
        """Add a track, or replace the one of its name, from which it differs only after `since` seconds."""
        script = self._script
        if track.owner is script.camera:
            others = (other for other in script.camera_tracks if other.name != track.name)
            self._script = dataclasses.replace(script, camera_tracks=(*others, track))
        else:
            self.timeline.set_track(track, exact(self._time))
            self.changed(since)

    def changed(self, since: float = 0.0, fog: bool = False) -> None:
        """Say that a setting was assigned, and with `fog` that it was one of the fog of war's."""
        self._checkpoints = {time: kept for time, kept in self._checkpoints.items() if time < since}
        self._cameras = {}
        self._fog_edited |= fog

    def seek(self, time: float) -> None:
        watch = self._script.watch
        mark = max((mark for mark in self._checkpoints if mark <= time), default=0.0)
        if time < self._time or self.world.time != exact(self._time):
            self._restart()
        if watch and mark > self._time:
            with in_file(self._script.name):
                self.timeline.play(self.world, mark)
            fog, watch._updates = self._checkpoints[mark]
            self.world.fog_of_war, self._time = FogOfWar.from_bytes(fog), mark
        while watch and self.world.fog_of_war and (mark := (self._time // self._spacing + 1) * self._spacing) <= time:
            super().seek(mark)
            self._checkpoints[mark] = self.world.fog_of_war.to_bytes(), watch._updates
            if len(self._checkpoints) > _MOST_CHECKPOINTS:
                self._spacing *= 2
                self._checkpoints = {at: kept for at, kept in self._checkpoints.items() if at % self._spacing == 0}
        super().seek(time)

    def _restart(self) -> None:
        watch, fog = self._script.watch, self.world.fog_of_war
        if self._fog_edited and watch and fog:
            blank = FogOfWar.from_bytes(watch.blank)
            for key, value in fog.settings.__dict__.items():
                setattr(blank.settings, key, value)
            watch.blank, self._fog_edited = blank.to_bytes(), False
        self._time = math.inf  # so that any time lies backward
        try:
            super().seek(0)
        finally:
            self._time = 0.0
