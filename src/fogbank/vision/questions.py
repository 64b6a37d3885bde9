"""The part of `FogOfWar` that answers a game's questions."""

import weakref
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.gpu import Commands
from fogbank.turns import takes_turns
from fogbank.vision import forms
from fogbank.vision.grid import TICKS
from fogbank.vision.map import FogMap
from fogbank.vision.pairs import WORTH_GUESSING, guesses, nearby
from fogbank.vision.planes import Scratch
from fogbank.vision.settings import FogSettings
from fogbank.vision.smoke import Smoky, Veil
from fogbank.vision.units import Part, Roster, Units, noted

EYE_HEIGHT = 1.7  # metres
MAX_COUNTED = 1 << 25  # cells


@takes_turns
class FogQuestions(FogMap):
    __slots__ = ("_counts", "_settings", "_veil", "_world")

    def __init__(
        self, size: ArrayLike, cell: float, origin: ArrayLike, teams: int, layers: int, settings: FogSettings
    ) -> None:
        super().__init__(size, cell, origin, teams, layers)
        self._settings = settings
        self._world: weakref.ref[Smoky] | None = None
        self._veil: Veil | None = None
        self._counts = Scratch("seers of each cell")

    @property
    def settings(self) -> FogSettings:
        return self._settings

    @property
    def world(self) -> Smoky | None:
        """The world whose smoke blocks sight, as set by `world.fog_of_war = fog`."""
        return self._world() if self._world else None

    def attach(self, world: Smoky | None) -> None:
        """Called by the world. The fog does not keep it alive."""
        self._world, self._veil = None if world is None else weakref.ref(world), None
        self.veiling.inherit()

    def _veiled(self, commands: Commands, units: Units, kind: str = "pairs") -> Veil | None:
        """What these units look through, if anything. A GPU first looks through clear air, to compile for smoke."""
        if (world := self.world) is None or not self._settings.occlusion:
            return None
        world.prepare(commands)
        is_clear = not len(world.media.boxes) and world.haze is None and world.media.clouds is None
        if is_clear and (not forms.compiles_ahead() or (self._veil and kind in self._veil.has_run)):
            return None
        if self._veil is None:
            self._veil = Veil(world.media, self.grid, self.occluders)
            self.veiling.inherit(self._veil.bindings)
        self._veil.follow(world, self._settings, units)
        return self._veil

    def _span(self, team: int, layer: int | None) -> tuple[int, int]:
        team = checks.whole_number("team", team, 0, self.teams - 1)
        return self.planes.span(
            team, None if layer is None else checks.whole_number("layer", layer, 0, self.layers - 1)
        )

    def visible(self, team: int = 0, layer: int | None = None) -> np.ndarray:
        """Bool [row, column]: what a team and its allies saw at the last update, from one layer or from any."""
        return self.grid.unpack(self.planes.read(self.planes.visible, *self._span(team, layer)))

    def explored(self, team: int = 0, layer: int | None = None) -> np.ndarray:
        """Bool [row, column]: all that has been visible, now included."""
        return self.grid.unpack(self.planes.read(self.planes.explored, *self._span(team, layer)))

    def state(self, team: int = 0, layer: int | None = None) -> np.ndarray:
        """uint8 [row, column]: 0 unknown, 1 explored, 2 visible."""
        return self.explored(team, layer).view(np.uint8) + self.visible(team, layer)

    def _side(self, team: int | None, layer: int | None) -> Part:
        """The units whose sight a team has."""
        self._span(0 if team is None else team, layer)
        teams = (1 << self.teams) - 1 if team is None else int(self.planes.allies[int(team)])
        return _side(self.muster.units, teams, self.layers, None if layer is None else int(layer))

    def _sightings(
        self, commands: Commands, units: Units, ticks: np.ndarray, pairs: Iterable[tuple[np.ndarray, np.ndarray]]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Of each batch of (units, points), the pairs in which the unit sees the point."""
        veil = self._veiled(commands, self.muster.units)
        for seers, targets in pairs:
            seen = self.points.clear(commands, units, seers, ticks.take(targets, 0), self._settings.occlusion, veil)
            yield seers.compress(seen), targets.compress(seen)

    def _seen_by_many(self, commands: Commands, units: Units, ticks: np.ndarray) -> np.ndarray:
        seen = np.zeros(len(ticks), bool)

        def undecided() -> Iterator[tuple[np.ndarray, np.ndarray]]:
            if len(units) * len(ticks) > WORTH_GUESSING:
                yield guesses(units, ticks)
            left = np.flatnonzero(~seen)
            for seers, targets in nearby(units, ticks.take(left, 0)):
                wanted = ~seen.take(targets := left.take(targets))
                yield seers.compress(wanted), targets.compress(wanted)

        for _, targets in self._sightings(commands, units, ticks, undecided()):
            seen[targets] = True
        return seen

    def can_see(self, points: ArrayLike, team: int = 0, layer: int | None = None) -> np.ndarray:
        """(N,) bool: whether a team sees each of (N, 2) points, exactly there and not at the centre of its cell."""
        with Commands() as commands:
            return self.sighted(commands, points, team, layer)

    def sighted(self, commands: Commands, points: ArrayLike, team: int, layer: int | None = None) -> np.ndarray:
        """For fogbank's later packages: `can_see`, in one submission with what `commands` holds so far."""
        self._span(team, layer)
        ticks, units = self.grid.ticks("points", points), self.muster.units.only(self._side(team, layer))
        veil = self._veiled(commands, self.muster.units)
        seen = self.points.seen_by_any(commands, units, ticks, self._settings.occlusion, veil)
        if seen is None:
            seen = self._seen_by_many(commands, units, ticks)
        if self.planes.has_revealed:
            on_map = np.flatnonzero(((ticks >= 0) & (ticks // TICKS < self.size)).all(axis=1))
            x, y = ticks[on_map].T // TICKS
            for ally in np.flatnonzero(self.planes.allied(team)).tolist():
                seen[on_map] |= self.grid.unpack(self.planes.read(self.planes.revealed, ally, 1))[y, x]
        return seen

    def who_sees(self, points: ArrayLike, team: int | None = None, layer: int | None = None) -> np.ndarray:
        """(K, 2) sorted rows of (point, unit), as indices into `points` and the last update's positions."""
        ticks, side = self.grid.ticks("points", points), self._side(team, layer)
        units = self.muster.units.only(side)
        with Commands() as commands:
            found = self._sightings(commands, units, ticks, nearby(units, ticks))
            seers, targets = np.concatenate([np.zeros((2, 0), np.int64), *found], axis=1)
        return np.stack([targets, seers if side.rows is None else side.rows[seers]], 1)[np.lexsort((seers, targets))]

    def counts(self, team: int | None = 0, layer: int | None = None) -> np.ndarray:
        """int32 [row, column]: how many units of a team and its allies, or of all teams, see each cell."""
        units, (columns, rows) = self.muster.units.only(self._side(team, layer)), self.size
        if columns * rows > MAX_COUNTED:
            raise ValueError(f"size must be at most {MAX_COUNTED:,} cells for counts")
        with Commands() as commands:
            veil = self._veiled(commands, self.muster.units, "cells")
            self._counts.wipe(commands, 4 * columns * rows)
            self.sight.draw(commands, units, self._counts, self._settings.occlusion, veil, counting=True)
            return commands.read(self._counts, np.int32, (rows, columns))

    def line_of_sight(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        eye_height: ArrayLike = EYE_HEIGHT,
        target_height: ArrayLike = 0.0,
        layer: ArrayLike = 0,
    ) -> np.ndarray:
        """(N,) bool: whether an eye at each start would see its end, however far away."""
        roster, targets = Roster(self.grid, "starts", starts), self.grid.ticks("ends", ends)
        roster.set_sides(0, 1, layer, self.layers)
        roster.set_heights(eye_height, target_height)
        eyes = roster.units()
        if len(eyes) != len(targets):
            raise ValueError(f"starts and ends must have the same length, not {len(eyes)} and {len(targets)}")
        with Commands() as commands:
            veil, seers = self._veiled(commands, eyes), np.arange(len(eyes))
            return self.points.clear(commands, eyes, seers, targets, self._settings.occlusion, veil, ranged=False)


@noted
def _side(units: Units, teams: int, layers: int, layer: int | None) -> Part:
    """`teams` has a bit for each."""
    own_teams, own_layers = np.divmod(units.planes.astype(np.int64), layers)
    chosen = teams >> own_teams & 1 == 1
    return units.part(np.flatnonzero(chosen if layer is None else chosen & (own_layers == layer)))
