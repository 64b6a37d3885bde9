"""The level and the meshes of one world, and where each stands."""

import itertools
from typing import Any

import numpy as np

from fogbank.edits import Inbox
from fogbank.scene.level import Level
from fogbank.scene.mesh import Mesh
from fogbank.scene.poses import NO_POSES, Columns, Pose, Poses, fresh_stamps, gather, orient, place, rows_of

MAX_MESHES = 10_000
_ORIENTING = ("rotation", "scale", "pivot", "middle", "half")


class Stage:
    def __init__(self, level: Level | None) -> None:
        self.level = level if level is not None and level.parts else None
        self.origin = self.level.origin if self.level else np.zeros(3)
        self._fixed = [Mesh(geometry=self.level, solid=True)] if self.level else []
        self._meshes: dict[Mesh, None] = {}
        self._inbox = Inbox()
        self._rows: dict[Any, int] = {}  # of the level and of each mesh that the columns hold
        self._columns = rows_of([])
        self._regrouped, self._placed_from = True, self.origin
        self._poses = self._solids = NO_POSES

    @property
    def meshes(self) -> list[Mesh]:
        """A new list, oldest first."""
        return list(self._meshes)

    @meshes.setter
    def meshes(self, meshes: list[Mesh]) -> None:
        for mesh in self.meshes:
            self.remove(mesh)
        for mesh in meshes:
            self.add(mesh)

    def __contains__(self, mesh: object) -> bool:
        return mesh in self._meshes

    @property
    def is_empty(self) -> bool:
        return not (self._fixed or self._meshes)

    def add(self, mesh: Mesh) -> None:
        if len(self._meshes) == MAX_MESHES:
            raise ValueError(f"a world holds at most {MAX_MESHES:,} meshes")
        self._meshes[mesh], self._regrouped = None, True

    def remove(self, mesh: Mesh) -> None:
        if mesh in self._meshes:
            del self._meshes[mesh]
            self._rows.pop(mesh, None)
            self._inbox.forget(mesh)
            self._regrouped = True

    def poses(self) -> Poses:
        """The level, then the meshes."""
        if self._regrouped or self._inbox.edits or self._placed_from is not self.origin:
            self._follow()
        return self._poses

    def solids(self) -> Poses:
        """Those of `poses` that stop bullets, sight and smoke."""
        self.poses()
        return self._solids

    def setting(self, name: str) -> np.ndarray:
        """A setting of `Mesh` for each of `poses`, until the next change."""
        self.poses()
        return self._columns[name]

    def _follow(self) -> None:
        edits, self._inbox.edits = self._inbox.edits, {}
        if edits:
            self._edit(list(edits), set().union(*edits.values()))
        if self._regrouped:
            self._regroup()
        if not np.array_equal(self._placed_from, self.origin):  # a restored world has an equal one
            self._columns["stamp"] = fresh_stamps(len(self._rows))
        self._regrouped, self._placed_from = False, self.origin
        self._poses = place(self._columns, self.origin)
        solid = self._columns["solid"]
        if self._poses.stamps[solid].tobytes() != self._solids.stamps.tobytes():
            self._solids = self._poses.where(solid)

    def _edit(self, meshes: list[Any], names: set[str]) -> None:
        rows, columns = np.fromiter(map(self._rows.__getitem__, meshes), np.intp, len(meshes)), self._columns
        changes: Columns = {"stamp": fresh_stamps(len(rows))}
        for name in names:
            changes |= gather(meshes, name)
        if changes.keys() & _ORIENTING:
            changes |= orient(
                {key: changes[key] if key in changes else columns[key].take(rows, 0) for key in _ORIENTING}
            )
        for key, values in changes.items():
            columns[key][rows] = values

    def _regroup(self) -> None:
        """Those that have stayed keep their order, and come before those that are new."""
        everyone, kept = [*self._fixed, *self._meshes], np.fromiter(self._rows.values(), np.intp, len(self._rows))
        columns = {key: column.take(kept, 0) for key, column in self._columns.items()}
        if new := everyone[len(kept) :]:
            added = rows_of(new) | dict.fromkeys(("id", "stamp"), fresh_stamps(len(new)))
            columns = {key: np.concatenate([column, added[key]]) for key, column in columns.items()}
            self._inbox.followed.update(new)
        self._columns, self._rows = columns, dict(zip(everyone, itertools.count()))


def poses_of(meshes: list[Mesh], origin: np.ndarray) -> list[Pose]:
    """For meshes that need not be on a stage."""
    return list(place(rows_of(meshes), origin))
