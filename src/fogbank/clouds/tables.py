"""A world's clouds as the GPU holds them: a row and a place for each, and the bricks and looks that they share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fogbank.clouds.bricks import Brick, Bricks
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.courses import Courses
from fogbank.clouds.fronts import Fronts
from fogbank.clouds.look import CloudLook
from fogbank.clouds.looks import Looks
from fogbank.clouds.rows import SHADER, bricks_of, cloud_row, stances_of
from fogbank.clouds.slots import Slots, holding, ranked
from fogbank.gpu import Buffer, Commands, Record, struct
from fogbank.media.features import Features
from fogbank.media.media import Media


@dataclass(frozen=True)
class _Held:
    """What a cloud has taken, which it must release whatever it is assigned meanwhile."""

    bricks: tuple[Brick, ...]
    look: CloudLook


class Tables:
    def __init__(self, media: Media) -> None:
        self.slots: Slots[Cloud] = Slots()
        self.units: set[Cloud] = set()
        self.features: Features = {}
        self.revision = 0  # changes whenever the tables do
        # After `update`: the slots of the clouds that are left, and every slot's box and full radius.
        self.left = np.zeros(0, np.intp)
        self.spaces = np.zeros((6, 0), np.float32)  # the centre, and half the sides
        self.radii = np.zeros(0)
        self.melting = 0
        self._media, self._courses = media, Courses()
        self._held: dict[Cloud, _Held] = {}
        # What the GPU has yet to be told: the rows, which clouds are left and which melt, and how far those have.
        self._stale: set[Literal["rows", "census", "fronts"]] = set()
        self._placed: object = None  # the time and origin of the places
        self._rows, self._places = (np.zeros(0, struct(SHADER, name)) for name in ("Cloud", "CloudPlace"))
        self._bricks, self._looks = Bricks(), Looks()
        self._table, self._place_table, self._melting = map(Buffer, ("clouds", "cloud places", "melting clouds"))
        self._fronts = Fronts(media.bindings, for_view=False)
        self._census = Record("cloud census", struct("clouds/queries.wgsl", "CloudCensus"))
        media.bindings.inherit(self._bricks.bindings)
        media.bindings.update(self._looks.bindings)
        media.bindings.update(
            clouds=self._table,
            cloud_places=self._place_table,
            melting_clouds=self._melting,
            cloud_fronts=self._fronts.found,
            cloud_census=self._census,
        )

    def position(self, cloud: Cloud, time: float) -> np.ndarray:
        return self._courses.position(self.slots[cloud], time)

    def _check_bricks(self, coming: Sequence[Cloud], going: Sequence[Cloud]) -> None:
        self._bricks.check_room(
            [brick for cloud in coming for brick in bricks_of(cloud)],
            [brick for cloud in going for brick in self._held[cloud].bricks],
        )

    def _enter(self, members: Sequence[Cloud], states: Iterable[np.ndarray] = ()) -> None:
        given = iter(states)
        for cloud in members:
            self.slots.take(cloud)
            self._hold(cloud)
            self._courses.begin(self.slots[cloud], next(given, 0.0))
        self._rows, self._places = (holding(table, len(self.slots) - 1) for table in (self._rows, self._places))
        self._describe(members)

    def _leave(self, members: Sequence[Cloud]) -> None:
        for cloud in members:
            self._rows["radius"][self.slots[cloud]] = 0
            self._release(self._held.pop(cloud))
            self.units.discard(cloud)
            self.slots.release(cloud)
        self._stale |= {"rows", "census"}

    def _release(self, held: _Held) -> None:
        self._looks.release(held.look)
        for brick in held.bricks:
            self._bricks.release(brick)

    def _hold(self, cloud: Cloud) -> None:
        before = self._held.get(cloud)
        self._held[cloud] = held = _Held(bricks_of(cloud), cloud.look)
        self._looks.take(held.look)
        for brick in held.bricks:
            self._bricks.take(brick)
        if before:
            self._release(before)

    def _describe(self, members: Sequence[Cloud]) -> None:
        """Write the rows of clouds that hold their bricks and looks."""
        if members:
            for cloud, stance in zip(members, stances_of(members), strict=True):
                slot = self.slots[cloud]
                self._rows[slot] = cloud_row(cloud, stance, self._bricks, self._looks.slots[cloud.look])
                self._places["dissolve"][slot] = cloud.dissolve
                self._courses.describe(slot, cloud, stance)
                (self.units.add if cloud.unit else self.units.discard)(cloud)
            self._stale |= {"rows", "census"}

    def _dissolve(self, cloud: Cloud) -> None:
        amounts, slot = self._places["dissolve"], self.slots[cloud]
        before, amounts[slot] = amounts[slot], cloud.dissolve
        if before != amounts[slot]:
            self._stale.add("fronts" if 0 < before < 1 and 0 < amounts[slot] < 1 else "census")

    def _put(self, cloud: Cloud, time: float) -> None:
        self._courses.put(self.slots[cloud], cloud, time)
        self._placed = None

    def update(self, commands: Commands, origin: np.ndarray, time: float) -> None:
        """Bring the GPU to `time`."""
        self._looks.upload()
        stale, placed = self._stale, (time, origin.tobytes())
        if stale <= {"rows"} and (not len(self.left) or self._placed == placed):
            return
        if "census" in stale:
            self._count()
        self.revision += 1
        if len(left := self.left):
            if "rows" in stale:
                self._upload_rows()
            places = self._places[: left[-1] + 1]
            self.spaces = self._courses.place(places, origin, time)
            bottoms = (self.spaces[1] - self.spaces[4]).take(left)
            places["by_height"][: len(left)] = ranked(left, bottoms - bottoms.min())[:, 0]
            self._place_table.write(places)
        if "census" in stale and self.melting:
            self._fronts.cast(commands, "cloud fronts", self.melting, self.features)
        if stale and self.melting:
            self._fronts.find(commands, self.melting, len(self._rows))
        # This is last, so that a failure is made good next time. Rows wait while no cloud is left.
        self._stale, self._placed = stale & {"rows"} if not len(left) else set(), placed

    def boxes(self) -> np.ndarray:
        """(N, 2, 3), round the clouds that are left."""
        spaces = self.spaces.take(self.left, 1)
        return np.array([spaces[:3] - spaces[3:], spaces[:3] + spaces[3:]]).transpose(2, 0, 1)

    def _count(self) -> None:
        rows, amounts = self._rows, self._places["dissolve"]
        self.radii = rows["radius"].copy()
        self.left = left = np.flatnonzero((self.radii > 0) & (amounts < 1))
        melting = left[amounts[left] > 0]
        self.melting = len(melting)
        self.features = {
            "DISSOLVING": len(melting) > 0,
            "CUTTING": bool(rows["melt"]["cutter_radius"].take(left).any()),
            "MANY_OCTAVES": bool((rows["octaves"].take(left) > 1).any()),
            "UNUSUAL": bool(rows["unusual"].take(left).any()),
        }
        self._media.clouds = self if len(left) else None
        self._melting.write(melting.astype(np.uint32))
        self._census.set(left=len(left))

    def _upload_rows(self) -> None:
        self._bricks.bake()
        sent = self._rows.view(np.uint8).copy().view(self._rows.dtype)  # a plain copy goes field by field
        self._bricks.fit(sent["brick"])
        self._bricks.fit(sent["melt"]["cutter"])
        self._table.write(sent)

    @property
    def query_features(self) -> Features:
        return {"CLOUDS": "clouds/queries.wgsl", **self.features}
