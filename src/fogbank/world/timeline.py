"""Plays events and keyframes into a world, so that its state at a time does not depend on the way there."""

import math
from collections.abc import Iterable

from fogbank.scene.lights import PointLight
from fogbank.scene.mesh import Mesh
from fogbank.world.events import Action, Add, Event
from fogbank.world.mistakes import under
from fogbank.world.tracks import TICKS_A_SECOND, Track, exact, pose
from fogbank.world.world import World

_TRACELESS = ("position", "rotation", "scale", "direction", "color", "intensity")
_SETTLING = 0.5  # seconds between an effect's full bloom and its still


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
        self._next_stop = 0.0

    def play(self, world: World, until: float) -> None:
        """Go forward to `until`, and through all that happens at that very time."""
        until = exact(until)
        self._skip_traceless_ticks(until)
        while (stop := self._next_stop) <= until:
            world.step(stop - world.time)
            pose([track for track, due in self._due.items() if due <= stop], stop)
            self._due = {track: due if due > stop else track.next_change(stop) for track, due in self._due.items()}
            while self._next_event() <= stop:
                event = self.events[self._happened]
                with under(event.name):
                    event.action.happen(world)
                self._happened += 1
            self._next_stop = min([self._next_event(), *self._due.values()])
        world.step(until - world.time)

    def _skip_traceless_ticks(self, until: float) -> None:
        """Where a lamp, or a mesh that is never solid, was before the last tick makes no difference to anything."""
        tick = min(exact(math.floor(until * TICKS_A_SECOND) / TICKS_A_SECOND), until)
        solid = {track.owner for track in self.tracks if track.route == ("solid",) or vars(track.owner).get("solid")}
        for track, due in self._due.items():
            traceless = due < tick and track.route[0] in _TRACELESS and isinstance(track.owner, (Mesh, PointLight))
            if traceless and track.owner not in solid:
                self._due[track] = tick
        self._next_stop = min([self._next_event(), *self._due.values()])

    def _next_event(self) -> float:
        return self.events[self._happened].time if self._happened < len(self.events) else math.inf

    def best_moment(self, duration: float) -> float:
        """The last time that an effect has just bloomed or a shot has just opened, while no blast spoils the view."""
        moments, spoilt = [], []
        for event in self.events:
            if isinstance(event.action, Add) and hasattr(event.action.effect, "bloom"):
                moments.append(event.time + event.action.effect.bloom + _SETTLING)
            elif isinstance(event.action, Action):
                moments += [] if event.action.shows_best is None else [event.time + event.action.shows_best]
                spoilt += [(event.time, event.time + event.action.spoils)] if event.action.spoils else []
        moments = sorted((moment for moment in moments if moment <= duration), reverse=True)
        clear = (moment for moment in moments if not any(start <= moment < end for start, end in spoilt))
        return next(clear, moments[-1] if moments else duration / 2)
