"""The clouds and skyfuls of one world: adding, removing and saving them, and following what is assigned to them."""

from collections.abc import Sequence
from contextlib import suppress

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.saving import SavedClouds
from fogbank.clouds.skyful import MAX_CLOUDS, Skyful
from fogbank.clouds.tables import Tables
from fogbank.edits import Inbox
from fogbank.media.media import Media
from fogbank.settings import Vector

_QUICK = {"position", "dissolve"}  # what games assign on every frame, and no row holds


class Clouds(Tables):
    def __init__(self, media: Media) -> None:
        super().__init__(media)
        self.things: dict[Cloud | Skyful, tuple[Cloud, ...]] = {}  # as added, and the clouds that each has here
        self._scattered: dict[Skyful, tuple[Cloud, ...]] = {}  # all that each skyful had when it was last seen
        self._inbox = Inbox()

    def __contains__(self, thing: object) -> bool:
        """Those that a skyful has just scattered count at once."""
        for sky in self._rescattered():
            if thing in sky.clouds or thing in self.things[sky]:
                return thing in sky.clouds
        return thing in self.things or thing in self.slots

    def add(self, thing: Cloud | Skyful) -> None:
        self._follow_skies_with_room()
        members = thing.clouds if isinstance(thing, Skyful) else (thing,)
        if any(cloud in self.slots for cloud in members):
            raise ValueError("thing has a cloud that is already in this world; thing.replace() makes a copy")
        self._check_room(members, ())
        self._note(thing, members)
        self._enter(members)

    def remove(self, thing: Cloud | Skyful) -> None:
        """One of a skyful's clouds can be removed alone."""
        self._follow_skies_with_room()
        if thing in self.things:
            self._forget(thing)
        elif isinstance(thing, Cloud) and thing in self.slots:
            owner = next(owner for owner in self._scattered if thing in self.things[owner])
            self.things[owner] = tuple(cloud for cloud in self.things[owner] if cloud is not thing)
            self._drop([thing])

    def save(self) -> SavedClouds:
        slots = [self.slots[cloud] for members in self.things.values() for cloud in members]
        return SavedClouds(dict(self.things), self._courses.states(slots))

    def restore(self, saved: SavedClouds, wind: Vector, time: float) -> None:
        for thing in list(self.things):
            self._forget(thing)
        for thing, members in saved.things.items():
            self._note(thing, members)
        self._enter([cloud for members in self.things.values() for cloud in members], saved.courses)
        self._courses.steer(wind, time)

    def follow_settings(self, wind: Vector, time: float) -> None:
        """Take in what was assigned since the last call, before any time passes. What there is no room for waits."""
        edits, changed = self._inbox.edits, []
        try:
            self._follow_skies()
            for cloud, names in list(edits.items()):
                assert isinstance(cloud, Cloud)
                if not names <= _QUICK:
                    self._check_bricks([cloud], [cloud])
                    self._hold(cloud)
                    changed.append(cloud)
                if "roam" in names:
                    self._courses.forget_laps(self.slots[cloud], time)
                if "position" in names:
                    self._put(cloud, time)
                if "dissolve" in names:
                    self._dissolve(cloud)
                del edits[cloud]
        finally:
            self._describe(changed)
            self._courses.steer(wind, time)

    def _check_room(self, coming: Sequence[Cloud], going: Sequence[Cloud]) -> None:
        if len(self.slots) + len(coming) - len(going) > MAX_CLOUDS:
            raise ValueError(f"a world holds at most {MAX_CLOUDS:,} clouds")
        self._check_bricks(coming, going)

    def _note(self, thing: Cloud | Skyful, members: tuple[Cloud, ...]) -> None:
        self.things[thing] = members
        self._inbox.followed.update(members)
        if isinstance(thing, Skyful):
            self._scattered[thing] = thing.clouds

    def _forget(self, thing: Cloud | Skyful) -> None:
        self._drop(self.things.pop(thing))
        if isinstance(thing, Skyful):
            del self._scattered[thing]

    def _drop(self, members: Sequence[Cloud]) -> None:
        self._leave(members)
        for cloud in members:
            self._inbox.forget(cloud)

    def _rescattered(self) -> list[Skyful]:
        return [sky for sky, seen in self._scattered.items() if sky.clouds is not seen]

    def _follow_skies(self) -> None:
        for sky in self._rescattered():
            self._check_room(sky.clouds, self.things[sky])
            self._drop(self.things[sky])
            self._note(sky, sky.clouds)
            self._enter(sky.clouds)

    def _follow_skies_with_room(self) -> None:
        with suppress(ValueError):  # `follow_settings` says that there is none, and removing things must make some
            self._follow_skies()
