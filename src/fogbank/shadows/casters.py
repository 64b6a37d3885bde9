"""What casts shadows, and which of it is still or moving."""

import functools

import numpy as np

from fogbank.scene.drawing import instances_of
from fogbank.scene.poses import NO_POSES, Poses
from fogbank.scene.transforms import bounds_of

SETTLING = 60  # updates for which a mesh must keep its pose to count as still
_FEW = 48  # boxes that are followed one by one
_PATCHES = 6  # more are joined, in this many squares along x and along z
NO_BOXES = np.zeros((0, 2, 3))


class Casters:
    """Some poses, sorted so that those that can share a draw are neighbours."""

    def __init__(self, poses: Poses, wanted: np.ndarray) -> None:
        rows = wanted.nonzero()[0]
        batches = poses.batches().take(rows)
        order = batches.argsort(kind="stable")
        self.poses, self.batches = poses.take(rows.take(order)), batches.take(order)
        self.boxes = self.poses.boxes

    def __len__(self) -> int:
        return len(self.boxes)

    @functools.cached_property
    def instances(self) -> np.ndarray:
        return instances_of(self.poses)

    @functools.cached_property
    def bounds(self) -> np.ndarray:
        return bounds_of(self.boxes.reshape(-1, 3)) if len(self) else np.array([[np.inf] * 3, [-np.inf] * 3])


NOTHING = Casters(NO_POSES, np.zeros(0, bool))


def joined(boxes: np.ndarray) -> np.ndarray:
    """A few boxes that between them hold all of these."""
    if len(boxes) <= _FEW:
        return boxes
    by_side = np.ascontiguousarray(boxes.reshape(-1, 6).T)
    flat = by_side[0:3:2]
    flat = flat - flat.min(axis=1, keepdims=True)
    x, z = (flat * ((_PATCHES - 0.01) / (flat.max(axis=1, keepdims=True) + 1e-9))).astype(np.uint8)
    patches = x * _PATCHES + z
    counts = np.bincount(patches)
    starts = (counts.cumsum() - counts)[counts > 0]
    by_side = by_side.take(patches.argsort(kind="stable"), 1)
    sides = np.minimum.reduceat(by_side[:3], starts, axis=1), np.maximum.reduceat(by_side[3:], starts, axis=1)
    return np.concatenate(sides).T.reshape(-1, 2, 3)


class Motion:
    """Follows the stage from one update to the next."""

    def __init__(self) -> None:
        self.still = self.moving = self.glass = NOTHING
        self.bounds = np.zeros((2, 3))
        self.clock = 0
        # Boxes round what the last update changed:
        self.gone = self.come = NO_BOXES  # poses that left or joined the stage
        self.restilled = NO_BOXES  # poses that left or joined `still`
        self._poses = NO_POSES
        self._settles = np.zeros(0, np.int64)  # when each pose counts as still
        self._next_settling = np.inf

    def update(self, poses: Poses) -> None:
        self.clock += 1
        self.gone = self.come = self.restilled = NO_BOXES
        before = self._poses
        if poses.equals(before) and self.clock < self._next_settling:
            return
        rows = poses.find_in(before)
        come, gone = rows < 0, np.ones(len(before) + 1, bool)
        gone[rows] = False
        gone = gone[:-1]
        arrival = self.clock + SETTLING * bool(len(before))  # what is there from the start is still
        settles = np.append(self._settles, arrival).take(rows)
        moving = settles > self.clock
        stirred, settled = gone & (self._settles < self.clock), settles == self.clock
        if stirred.any() or settled.any():
            self.restilled = joined(np.concatenate([before.boxes[stirred], poses.boxes[settled]]))
            self.still = Casters(poses, ~moving)
        self.moving = Casters(poses, moving)
        self.gone, self.come = joined(before.boxes.compress(gone, 0)), poses.boxes.compress(come, 0)
        glassy = poses.glassy
        if (glassy & come).any() or (len(self.glass) and (before.glassy & gone).any()):
            self.glass = Casters(poses, glassy)
        (low, high), (other_low, other_high) = self.still.bounds, self.moving.bounds
        self.bounds = np.array([np.minimum(low, other_low), np.maximum(high, other_high)])
        self._poses, self._settles = poses, settles
        self._next_settling = settles[moving].min() if len(self.moving) else np.inf
