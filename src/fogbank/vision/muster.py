"""Decides which units an update has to draw.

A unit that is as it was, with nothing changed around it, is drawn once more into planes that are kept, and then no
more. When it stirs, its window there is erased, and the standing units that overlap it are drawn again.
"""

import numpy as np

from fogbank.gpu import Commands
from fogbank.vision.grid import TICKS, Grid
from fogbank.vision.planes import Planes
from fogbank.vision.sight import Sight
from fogbank.vision.smoke import Veil
from fogbank.vision.units import Units

_MOST_CHANGES = 1024
_NOBODY = np.zeros(0, np.intp)
_WORD = 32 * TICKS
_WORTH_KEEPING = 1 / 8  # with fewer of the units still, drawing them apart costs more than it saves


class Muster:
    def __init__(self, grid: Grid, sight: Sight, planes: Planes) -> None:
        self._grid, self._sight, self._planes = grid, sight, planes
        self.units = Units.none()
        self.drawn = 0  # by the last update
        self._standing = np.zeros(0, bool)
        self._changes: list[np.ndarray] | None = None  # boxes, or None for everywhere
        self._veiled: np.ndarray | None = _NOBODY  # units that media may have hindered; None for any
        self._any_moving = True
        self._occlusion = True

    @property
    def standing(self) -> int:
        return int(np.count_nonzero(self._standing))

    def disturb(self, boxes: np.ndarray | None = None) -> None:
        """Occluders have changed within these boxes, or anywhere."""
        if boxes is None or self._changes is None or len(self._changes) == _MOST_CHANGES:
            self._changes = None
        else:
            self._changes.append(boxes)

    def draw(self, commands: Commands, units: Units, occlusion: bool, veil: Veil | None) -> bool:
        """Bring the moving and standing planes up to date, and say whether they may have changed."""
        try:
            return self._draw(commands, units, occlusion, veil)
        except BaseException:  # such as exhausted memory, after which neither plane can be trusted
            self._changes, self._any_moving = None, True
            raise

    def _draw(self, commands: Commands, units: Units, occlusion: bool, veil: Veil | None) -> bool:
        if occlusion != self._occlusion:
            self.disturb()
        still, veiled = self._still(units, veil)
        planes, any_still, had_standing = self._planes, bool(np.count_nonzero(still)), self._planes.has_standing
        settling = self._settle(commands, units, still) if any_still else None
        moving = units[~still] if any_still else units
        changed = bool(len(moving) or self._any_moving or settling is not None or any_still != had_standing)
        planes.used = max(planes.used, units.last_plane() + 1)
        if self._any_moving:
            planes.moving.wipe(commands, planes.used_bytes)
        if settling is not None:
            self._sight.draw(commands, settling, planes.standing, occlusion, veil)
        if len(moving):
            self._sight.draw(commands, moving, planes.moving, occlusion, veil)
        planes.has_standing, self._any_moving = any_still, len(moving) > 0
        self.units, self._standing, self._occlusion = units, still, occlusion
        self.drawn = len(moving) + len(settling or ())
        self._changes, self._veiled = [], veiled
        return changed

    def _still(self, units: Units, veil: Veil | None) -> tuple[np.ndarray, np.ndarray | None]:
        """Which units see just what they saw at the last update, and the `_veiled` for the next."""
        veiled = None if veil else _NOBODY
        if self._changes is not None:
            still = units.same_as(self.units)
            if np.count_nonzero(still) > _WORTH_KEEPING * len(units):
                if self._changes:
                    still &= ~self._grid.touching(units.boxes(), np.concatenate(self._changes))
                # Media move all the time, and a unit must also be drawn once after they have gone.
                veiled = np.flatnonzero(veil.near(units)) if veil else _NOBODY
                if self._veiled is not None:
                    still[veiled] = still[self._veiled[self._veiled < len(still)]] = False
                    return still, veiled
        return np.zeros(len(units), bool), veiled

    def _settle(self, commands: Commands, units: Units, still: np.ndarray) -> Units | None:
        """Erase the units that stand no more, and return those to draw. None where the standing planes are right."""
        count = min(len(still), len(self._standing))
        staying, leaving = np.zeros_like(still), self._standing.copy()
        staying[:count] = still[:count] & leaving[:count]
        leaving[:count] &= ~still[:count]
        left = np.count_nonzero(leaving)
        if left >= np.count_nonzero(staying):
            self._planes.standing.wipe(commands, self._planes.nbytes)
            return units[still]
        if left:
            gone = self.units[leaving]
            self._sight.erase(commands, gone, self._planes.standing)
            erased = gone.boxes()
            erased[:, 0] &= -_WORD
            erased[:, 2] |= _WORD - 1
            staying &= ~self._grid.touching(units.boxes(), erased)
        wanted = still & ~staying
        return units[wanted] if left or wanted.any() else None
