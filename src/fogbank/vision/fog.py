"""Fog of war, as a game uses it."""

import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.formats.maps.map import Map
from fogbank.formats.pictures import png_bytes
from fogbank.gpu import Bindings, Commands, Timer
from fogbank.turns import takes_turns
from fogbank.vision import saving
from fogbank.vision.areas import cells_of
from fogbank.vision.clock import Clock, checked
from fogbank.vision.picture import MAX_PIXELS, Shown, View
from fogbank.vision.questions import EYE_HEIGHT, FogQuestions
from fogbank.vision.settings import FogSettings
from fogbank.vision.units import Roster

_MINIMAP_SIDE = 256
_NOTEBOOK_SIDE = 640


@takes_turns
class FogOfWar(FogQuestions):
    """What each team sees and remembers of a map of `size` (columns, rows). Other names go to `FogSettings`."""

    __slots__ = ("_roster", "_shown", "_timer", "clock")

    def __init__(
        self,
        size: ArrayLike,
        cell: float = 1.0,
        origin: ArrayLike = (0, 0),
        teams: int = 2,
        layers: int = 1,
        **settings: Any,
    ) -> None:
        super().__init__(size, cell, origin, teams, layers, FogSettings(**settings))
        self.clock = Clock()
        self._roster: Roster | None = None
        self._timer: Timer | None = None
        self._shown: dict[tuple[int, int], Shown] = {}

    @classmethod
    def from_map(
        cls,
        path: str | os.PathLike[str] | Map,
        cell: float = 1.0,
        *,
        subdivisions: int = 1,
        height_scale: float = 1.0,
        **options: Any,
    ) -> Self:
        """The fog for a map file, or for what `read_map` returned. The map's doors are walls 0, 1, 2 and so on.

        `cell` is the side of the map's cells, which `subdivisions` splits. Other names go to `read_map` or the fog.
        """
        from fogbank.vision.maps import fog_from_map

        return fog_from_map(cls, path, cell, subdivisions, height_scale, options)

    def update(
        self,
        positions: ArrayLike,
        radius: ArrayLike = 32,
        team: ArrayLike = 0,
        facing: ArrayLike = 0,
        fov: ArrayLike = 360,
        eye_height: ArrayLike = EYE_HEIGHT,
        target_height: ArrayLike = 0.0,
        *,
        shape: ArrayLike = 0,
        layer: ArrayLike = 0,
        time: float | None = None,
    ) -> bool:
        """Replace all units of all teams. Each value is one number, or one for each of the (N, 2) positions.

        Returns False where `settings.rate` says that it is too soon after the last `time`; then only the clock moves.
        """
        time, settings, clock = checked(time), self._settings, self.clock
        roster = Roster(self.grid, "positions", positions)
        if not roster.follows(self._roster, radius, team, facing, fov, eye_height, target_height, shape, layer):
            roster.set_sides(team, self.teams, layer, self.layers)
            roster.set_range(radius, facing, fov, shape, len(self.shapes))
            roster.set_heights(eye_height, target_height)
        self._roster, clock.now = roster, time
        if not clock.due(time, settings.rate):
            return False
        self._timer = (self._timer or Timer()) if settings.timed else None
        with Commands(self._timer) as commands:
            units = roster.units()
            changed = self.muster.draw(commands, units, settings.occlusion, self._veiled(commands, units, "cells"))
            timely = time is not None and clock.updated is not None and time > clock.updated
            clock.updated, clock.fading = time, changed and timely and settings.rate * settings.fade > 0
            if clock.fading:
                self.planes.keep(commands)
            if changed:
                self.planes.publish(commands)
        return True

    def _republish(self) -> None:
        self.clock.fading = False
        with Commands() as commands:
            self.planes.publish(commands)

    def set_alliances(self, groups: Iterable[ArrayLike]) -> None:
        """Replace all alliances. The teams in each group share their sight from now on, but not their past."""
        if not isinstance(groups, Iterable):
            raise ValueError(f"groups must be lists of teams, not {groups!r:.60}")
        allies = np.uint32(1) << np.arange(self.teams, dtype=np.uint32)
        for group in groups:
            listed: Any = sorted(group) if isinstance(group, set | frozenset) else group
            teams = checks.whole_numbers("groups", listed, (None,), "lists of teams", self.teams - 1)
            allies[teams] |= np.uint32(sum({1 << team for team in teams.tolist()}))
        self.planes.set_allies(allies)
        self._republish()

    def allies(self, team: int = 0) -> list[int]:
        """The teams whose sight this one has, itself included."""
        self._span(team, None)
        return np.flatnonzero(self.planes.allied(team)).tolist()

    def reveal(self, area: ArrayLike | None = None, team: int = 0, visible: bool = True) -> None:
        """Keep an area visible until it is hidden or, with `visible=False`, only mark it explored.

        An area is a bool array [row, column], a circle (x, y, radius), an (N, 2) polygon, or None for the whole map.
        """
        span, mask = self._span(team, None), cells_of(self.grid, area)
        if checks.flag("visible", visible):
            self.planes.mark(self.planes.revealed, team, 1, mask, True)
        else:
            self.planes.mark(self.planes.explored, *span, mask, True)
        self._republish()

    def hide(self, area: ArrayLike | None = None, team: int = 0, forget: bool = True) -> None:
        """Undo `reveal` in an area and, with `forget`, make it unknown again. What units see now stays."""
        span, mask = self._span(team, None), cells_of(self.grid, area)
        forget = checks.flag("forget", forget)
        if self.planes.has_revealed:
            self.planes.mark(self.planes.revealed, team, 1, mask, False)
        if forget:
            self.planes.mark(self.planes.explored, *span, mask, False)
        self._republish()

    def prepared(
        self,
        commands: Commands,
        team: int,
        layer: int | None,
        time: float | None,
        corner: np.ndarray,
        view: View | None = None,
    ) -> Shown:
        """For fogbank's later packages: record what makes a team's picture ready, or only the part under `view`."""
        span, progress = self._span(team, layer), self.clock.progress(checked(time), self._settings)
        if span not in self._shown:
            self._shown[span] = Shown(self.grid, self.planes, span, self.occluders[layer or 0])
        self._shown[span].prepare(commands, self._settings, corner, progress, view)
        return self._shown[span]

    def shown(
        self,
        commands: Commands,
        team: int = 0,
        origin: ArrayLike = (0, 0),
        time: float | None = None,
        layer: int | None = None,
    ) -> Bindings:
        """Record what `fog_state` in vision/shown.wgsl needs, and return its resources, which last as long as the fog.

        That function then takes positions from `origin`, which is the world's (x, z) at the caller's zero.
        """
        return self.prepared(commands, team, layer, time, self.grid.origin - np.asarray(origin)).bindings

    def overlay(
        self,
        size: ArrayLike | None = None,
        view: ArrayLike | None = None,
        team: int = 0,
        *,
        rotation: float = 0.0,
        layer: int | None = None,
        time: float | None = None,
    ) -> np.ndarray:
        """(height, width, 4) uint8 sRGB with straight alpha, to draw over a picture of `size` (width, height).

        `view` is the map's (left, top, right, bottom) at the picture's edges, turned about its middle by `rotation`.
        The default is the whole map, a pixel to a cell. `time` defaults to the last that `update` was given.
        """
        placed = View.of(self.grid, size, view, rotation)
        with Commands() as commands:
            return self.prepared(commands, team, layer, time, np.zeros(2), placed).overlay(commands, placed)

    def minimap(
        self, size: ArrayLike | None = None, team: int = 0, *, layer: int | None = None, time: float | None = None
    ) -> np.ndarray:
        """The whole map's overlay, averaged so that a small patch of sight does not flicker as it moves.

        The default size is a pixel to a cell, shrunk to fit 256 pixels.
        """
        from PIL import Image

        if size is None:
            size = [max(round(side * min(_MINIMAP_SIDE / max(self.size), 1)), 1) for side in self.size]
        width, height = View.of(self.grid, size, None, 0).size
        across, down = (min(-(-cells // pixels), 4) for cells, pixels in zip(self.size, (width, height), strict=True))
        if width * across * height * down > MAX_PIXELS or max(width * across, height * down) > 8192:
            across = down = 1
        fine = self.overlay((width * across, height * down), team=team, layer=layer, time=time)
        return np.array(Image.fromarray(fine).reduce((across, down)))

    def debug_view(
        self,
        size: ArrayLike | None = None,
        view: ArrayLike | None = None,
        team: int = 0,
        *,
        show: Iterable[str] = ("states", "walls", "units", "counts"),
        rotation: float = 0.0,
        layer: int | None = None,
    ) -> np.ndarray:
        """An RGBA picture placed like `overlay`, of any of "states", "index", "walls", "units" and "counts"."""
        from fogbank.vision.debug import draw

        self._span(team, layer)
        return draw(self, View.of(self.grid, size, view, rotation), team, layer, show)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it: what team 0 sees and remembers, with the walls and the units."""
        size = [max(round(side * _NOTEBOOK_SIDE / max(self.size)), 1) for side in self.size]
        return png_bytes(self.debug_view(size, show=("states", "walls", "units")))

    def stats(self) -> dict[str, int]:
        """How many units there are, how many the last update drew and left standing, and how many walls."""
        muster = self.muster
        walls = sum(len(layer.walls) for layer in self.occluders)
        return {"units": len(muster.units), "drawn": muster.drawn, "standing": muster.standing, "walls": walls}

    def timings(self) -> dict[str, float]:
        """Device milliseconds of the last update by pass; empty unless `settings.timed` was on."""
        return self._timer.read() if self._timer else {}

    def to_bytes(self) -> bytes:
        """Everything but the link to a world, as versioned bytes that hold no code."""
        return saving.pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return saving.unpack(cls, data)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `to_bytes` to a file, whole or not at all."""
        saving.write(path, self.to_bytes())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return saving.read(cls, path)
