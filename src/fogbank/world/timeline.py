"""Plays events and keyframes into a world, so that its state at a time does not depend on the way there."""

import bisect
import math
from collections.abc import Iterable, Sequence

from fogbank.clouds.cloud import Cloud
from fogbank.scene.lights import PointLight
from fogbank.scene.mesh import Mesh
from fogbank.world.events import Action, Add, Event
from fogbank.world.mistakes import under
from fogbank.world.tracks import TICKS_A_SECOND, Track, exact, pose
from fogbank.world.world import World

_TRACELESS = ("position", "rotation", "scale", "direction", "color", "intensity", "dissolve")
_TRACING = ("solid", "drift", "turbulence", "roam")
SETTLING = 0.5  # seconds between an effect's full bloom and its still


class Timeline:
    """The world stops at every event, every key and, while a value glides, every tick.

    Those stops follow from the scene alone. Between them no setting changes, and a world steps the same in one stride
    as in many.
    """

    def __init__(self, events: Iterable[Event], tracks: Iterable[Track]) -> None:
        self.events = tuple(sorted(events, key=lambda event: event.time))
        self.tracks = tuple(tracks)
        self.rewind()

    def rewind(self) -> None:
        """The next `play` starts from the beginning, and takes a world that is empty and at time zero."""
        self._happened = 0
        self._due = dict.fromkeys(self.tracks, 0.0)  # the time of each track's next change
        self._traceless = _traceless(self.tracks)

    def record(self, event: Event) -> None:
        """Keep an event that the caller has just made happen."""
        index = bisect.bisect_right(self.events, event.time, key=lambda other: other.time)
        self.events = (*self.events[:index], event, *self.events[index:])
        self._happened += 1

    def set_track(self, track: Track, time: float) -> None:
        """Add a track while playing at `time`, or replace the one of its name."""
        pose([track], time)
        self._due = {other: due for other, due in self._due.items() if other.name != track.name}
        self._due[track] = track.next_change(time)
        self.tracks = tuple(self._due)
        self._traceless = _traceless(self.tracks)

    def play(self, world: World, until: float) -> None:
        """Go forward to `until`, and through all that happens at that very time."""
        until, due = exact(until), self._due
        last_tick = min(exact(math.floor(until * TICKS_A_SECOND) / TICKS_A_SECOND), until)
        for track in self._traceless:
            if due[track] < last_tick and not any(map(track.owner.__dict__.get, _TRACING)):
                due[track] = last_tick
        while (stop := min([self._next_event(), *due.values()])) <= until:
            world.step(stop - world.time)
            pose(changing := [track for track, time in due.items() if time <= stop], stop)
            due.update({track: track.next_change(stop) for track in changing})
            while self._next_event() <= stop:
                event = self.events[self._happened]
                with under(event.name):
                    event.action.happen(world)
                self._happened += 1
        world.step(until - world.time)

    def _next_event(self) -> float:
        return self.events[self._happened].time if self._happened < len(self.events) else math.inf

    def best_moment(self, duration: float) -> float:
        """The last time that an effect has just bloomed or a shot has just opened, while no blast spoils the view."""
        moments, spoilt = [], []
        for event in self.events:
            if isinstance(event.action, Add) and hasattr(event.action.effect, "bloom"):
                moments.append(event.time + event.action.effect.bloom + SETTLING)
            elif isinstance(event.action, Action):
                moments += [] if event.action.shows_best is None else [event.time + event.action.shows_best]
                spoilt += [(event.time, event.time + event.action.spoils)] if event.action.spoils else []
        moments = sorted((moment for moment in moments if moment <= duration), reverse=True)
        clear = (moment for moment in moments if not any(start <= moment < end for start, end in spoilt))
        return next(clear, moments[-1] if moments else duration / 2)


def _traceless(tracks: Sequence[Track]) -> list[Track]:
    """Where a lamp, mesh or cloud was before the last tick makes no difference, unless one of `_TRACING` is set."""
    unsure = {track.owner for track in tracks if track.route[0] in _TRACING}
    things = (track for track in tracks if isinstance(track.owner, Mesh | PointLight | Cloud))
    return [track for track in things if track.route[0] in _TRACELESS and track.owner not in unsure]
