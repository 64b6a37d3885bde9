"""What each tile blocks, on a tile layer or placed as an object."""

import bisect
from dataclasses import dataclass

import numpy as np

from fogbank.formats.maps.limits import MapBudget
from fogbank.formats.maps.tiled import marks, shapes
from fogbank.formats.maps.tiled.files import ID_BITS
from fogbank.formats.maps.tiled.schema import Object, Tile, Tileset

SLOPPINESS = 1 / 16  # of a tile: a box drawn by hand round a whole tile seldom meets its edges


@dataclass(slots=True)
class Stamp:
    """One tile of a tileset."""

    tileset: Tileset
    tile: Tile
    blocks: bool | None = None
    outline: np.ndarray | None = None  # its collision shapes, with the tile as the unit square; None is all of it

    @property
    def size(self) -> tuple[float, float]:
        tile, tileset = self.tile, self.tileset
        return tile.width or tile.imagewidth or tileset.tilewidth, tile.height or tile.imageheight or tileset.tileheight

    def as_object(self, thing: Object) -> np.ndarray:
        """The outline of an object that shows this tile, before it is turned and moved."""
        width, height = thing.width or self.size[0], thing.height or self.size[1]
        alignment, nudge = self.tileset.objectalignment.replace("unspecified", "bottomleft"), self.tileset.tileoffset
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        corner = (nudge.x / self.size[0] - across) * width, (nudge.y / self.size[1] - down) * height
        outline = shapes.UNIT_SQUARE if self.outline is None else self.outline
        return shapes.scaled(shapes.flipped(outline, thing.gid), (width, height), corner)


class Stamps:
    """All the tiles of a map, by global id."""

    def __init__(self, tilesets: dict[int, Tileset], cell: tuple[float, float], budget: MapBudget) -> None:
        self._tilesets, self._first_ids, self._cell, self._budget = tilesets, list(tilesets), cell, budget
        self._known = {
            first + tile.id: self._stamp(tileset, tile) for first, tileset in tilesets.items() for tile in tileset.tiles
        }
        self.marked = np.array([gid for gid, it in self._known.items() if it.blocks], np.int64)
        self._clear = np.array([gid for gid, it in self._known.items() if it.blocks is False], np.int64)
        self._shaped = np.array([gid for gid, it in self._known.items() if it.outline is not None], np.int64)

    def __getitem__(self, gid: int) -> Stamp:
        gid &= ID_BITS
        if gid in self._known:
            return self._known[gid]
        index = bisect.bisect_right(self._first_ids, gid) - 1
        return Stamp(self._tilesets[self._first_ids[index]] if index >= 0 else Tileset(*self._cell), Tile(0))

    def cover(self, grid: np.ndarray, every_tile: bool) -> tuple[np.ndarray, np.ndarray]:
        """A layer's solid cells, and the outlines, in cells, of its tiles that block only part of theirs."""
        ids = grid & ID_BITS
        solid = (ids != 0) & (~np.isin(ids, self._clear) if every_tile else np.isin(ids, self.marked))
        rows, columns = np.nonzero(solid & np.isin(ids, self._shaped))
        self._budget.walls.spend(len(rows))  # each has a first segment, and the rest are counted kind by kind
        solid[rows, columns] = False
        order = np.argsort(grid[rows, columns], kind="stable")
        gids, starts = np.unique(grid[rows, columns][order], return_index=True)
        corners = np.column_stack([columns, rows, columns, rows])[order]
        walls = [shapes.NO_SEGMENTS]
        for gid, places in zip(gids.tolist(), np.split(corners, starts)[1:], strict=True):
            outline = self._in_cell(gid)
            self._budget.walls.spend((len(outline) - 1) * len(places))
            walls.append((places[:, None] + outline).reshape(-1, 4))
        return solid, np.concatenate(walls)

    def _drawn_size(self, stamp: Stamp) -> tuple[float, float]:
        """In cells."""
        fitted = stamp.tileset.tilerendersize == "grid"
        return (1, 1) if fitted else (stamp.size[0] / self._cell[0], stamp.size[1] / self._cell[1])

    def _in_cell(self, gid: int) -> np.ndarray:
        stamp = self[gid]
        assert stamp.outline is not None
        width, height = self._drawn_size(stamp)[:: -1 if gid & shapes.FLIP_DIAGONAL else 1]
        nudge = stamp.tileset.tileoffset
        corner = nudge.x / self._cell[0], nudge.y / self._cell[1] + 1 - height  # it stands on its bottom left corner
        return shapes.scaled(shapes.flipped(stamp.outline, gid), (width, height), corner)

    def _stamp(self, tileset: Tileset, tile: Tile) -> Stamp:
        stamp = Stamp(tileset, tile, marks.blocks(tile.properties, tile.kind))
        drawn = tile.objectgroup.objects if tile.objectgroup else ()
        opaque = [thing for thing in drawn if marks.blocks(thing.properties, thing.kind) is not False]
        if drawn and not opaque:
            stamp.blocks = False
        outlines = [shapes.placed(shapes.own_outline(thing), thing) for thing in opaque]
        self._budget.members.spend(sum(map(len, outlines)))
        outlines = [outline / (*stamp.size, *stamp.size) for outline in outlines if len(outline)]
        if outlines:
            stamp.blocks = stamp.blocks is not False
            on_grid = self._drawn_size(stamp) == (1, 1) and not (tileset.tileoffset.x or tileset.tileoffset.y)
            stamp.outline = None if on_grid and any(map(_fills_tile, outlines)) else np.concatenate(outlines)
        return stamp


def _fills_tile(outline: np.ndarray) -> bool:
    """Whether it is a closed shape of four sides that runs round the unit square."""
    if len(outline) != 4 or not np.all(np.abs(outline - outline.round()) <= SLOPPINESS):
        return False
    ends = outline.round().reshape(-1, 2).tolist()
    return all(ends.count(corner) == 2 for corner in ([0, 0], [0, 1], [1, 0], [1, 1]))
