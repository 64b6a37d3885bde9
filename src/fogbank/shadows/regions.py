"""Rectangles of maps, and which boxes cast into them. A rectangle is left, top, right and bottom, in atlas texels."""

import numpy as np

from fogbank.scene.transforms import corners
from fogbank.shadows.maps import GRID, ShadowMap

NO_RECTANGLE = np.array([1 << 20, 1 << 20, 0, 0])


class Views:
    """A list of maps as arrays."""

    def __init__(self, maps: list[ShadowMap]) -> None:
        self.maps = maps
        self.clips = np.array([it.clip_from_world for it in maps]).reshape(-1, 4, 4)
        self.nearness = np.array([it.nearness for it in maps]).reshape(-1, 4)
        self.tiles = np.array([(*it.corner, it.corner[0] + it.side, it.corner[1] + it.side) for it in maps], int)
        self.tiles = self.tiles.reshape(-1, 4)
        self.slides = np.array([(it.slide[0] % it.side, it.slide[1] % it.side) for it in maps], int).reshape(-1, 2)
        self.updates = np.array([it.style.update for it in maps], str)
        # From the world to homogeneous atlas texels.
        half = (self.tiles[:, 2:] - self.tiles[:, :2])[..., None] / 2
        depth = self.clips[:, 3:]
        self._texels = np.concatenate(
            [self.clips[:, :2] * half * [[1], [-1]] + (self.tiles[:, :2, None] + half) * depth, depth], axis=1
        )
        self._far = self.nearness + np.array([(0, 0, 0, it.reach) for it in maps]).reshape(-1, 4)
        self._planes = self.planes(np.arange(len(maps)), self.tiles)

    def planes(self, which: np.ndarray, rectangles: np.ndarray) -> np.ndarray:
        """(N, 5, 4): planes that face into what these maps see through these rectangles."""
        texels = self._texels[which]
        sides = (texels[:, [0, 1, 0, 1]] - rectangles[..., None] * texels[:, 2:]) * [[1], [1], [-1], [-1]]
        return np.concatenate([sides, self._far[which, None]], axis=1)

    def footprints(self, boxes: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each box and each map in the mask `among` that sees it, that map's number and the box's rectangle."""
        if not len(boxes):
            return np.zeros(0, int), np.zeros((0, 4), int)
        which, box = np.nonzero(within(self._planes, boxes) & among[:, None])
        texels, tiles = self._texels[which], self.tiles[which]
        # Corners come first, since NumPy reduces a short last axis slowly.
        seen = (corners(boxes)[box] @ texels[..., :3].transpose(0, 2, 1) + texels[:, None, :, 3]).transpose(1, 0, 2)
        seen = np.ascontiguousarray(seen)
        spots = seen[..., :2] / (GRID * np.maximum(seen[..., 2:], 1e-12))
        found = GRID * np.concatenate([np.floor(spots.min(axis=0) - 0.1), np.ceil(spots.max(axis=0) + 0.1)], axis=1)
        found = np.clip(found, tiles[:, [0, 1, 0, 1]], tiles[:, [2, 3, 2, 3]]).astype(int)
        # A box that reaches behind a lamp may cover any of its map.
        return which, np.where(seen[..., 2:].min(axis=0) > 0, found, tiles)


def within(planes: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(N, M): whether each of (M, 2, 3) boxes reaches the inner side of all of each (N, K, 4) planes."""
    normals = planes[..., :3]
    signed, sides = np.concatenate([np.minimum(normals, 0), np.maximum(normals, 0)], axis=-1), boxes.reshape(-1, 6).T
    if planes.size * len(boxes) < 16_000:
        return (signed @ sides >= -planes[..., 3:]).all(axis=1)
    inside = np.ones((len(planes), len(boxes)), bool)  # plane by plane, since large temporaries are slow
    for plane in range(planes.shape[1]):
        inside &= signed[:, plane] @ sides >= -planes[:, plane, 3:]
    return inside


def widen(rectangles: np.ndarray, which: np.ndarray, others: np.ndarray) -> None:
    """Grow each map's rectangle to hold the others that belong to it."""
    if len(which):
        np.minimum.at(rectangles[:, :2], which, others[:, :2])
        np.maximum.at(rectangles[:, 2:], which, others[:, 2:])


def filled(rectangles: np.ndarray) -> np.ndarray:
    return (rectangles[:, 2] > rectangles[:, 0]) & (rectangles[:, 3] > rectangles[:, 1])
