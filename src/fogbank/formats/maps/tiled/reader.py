"""From a Tiled document to a map."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from fogbank.formats.maps.limits import MAX_GROUP_DEPTH, MapBudget, check_size
from fogbank.formats.maps.map import Map
from fogbank.formats.maps.outlines import count_sides, outline
from fogbank.formats.maps.tiled import marks, shapes
from fogbank.formats.maps.tiled.files import Library
from fogbank.formats.maps.tiled.grids import bounds_of, chunks_of, read_grid
from fogbank.formats.maps.tiled.schema import DOCUMENT, Document, Layer, Object
from fogbank.formats.maps.tiled.tiles import Stamps
from fogbank.formats.schemas import validated


@dataclass(frozen=True)
class Standing:
    """What a layer has from itself and from the groups round it."""

    offset: tuple[float, float] = (0, 0)  # pixels
    blocks: bool | None = None  # None leaves it to each tile and object
    doors: bool = False
    depth: int = 0


def read_tiled(content: Any, path: Path, names: list[str] | None, budget: MapBudget) -> Map:
    document = validated(DOCUMENT, content, "Tiled map")
    if document.orientation != "orthogonal":
        raise ValueError(f"its orientation is {document.orientation:.40}; only orthogonal maps have square cells")
    layers = list(_walk(document.layers, Standing(blocks=None if names is None else False), names, budget))
    listing = ", ".join(repr(layer.name) for layer, _ in layers)[:500] or "none"
    if missing := set(names or ()) - {layer.name for layer, _ in layers}:
        raise ValueError(f"layers names {min(missing)!r}, but its layers are {listing}")
    collector = Collector(document, [layer for layer, _ in layers], path.parent, budget)
    for layer, standing in layers:
        if standing.blocks is not False:
            try:
                collector.add(layer, standing)
            except ValueError as error:
                raise ValueError(f"layer {layer.name!r:.60}: {error}") from error
    found = collector.finish()
    if names is None and not (collector.solid.any() or len(found.walls) or len(found.doors)):
        warnings.warn(f"{path}: nothing is marked as blocking sight; name the layers that do: {listing}", stacklevel=3)
    return found


def _walk(
    layers: tuple[Layer, ...], group: Standing, names: list[str] | None, budget: MapBudget
) -> Iterator[tuple[Layer, Standing]]:
    """Every layer and group. Hidden ones count, because a collision layer is usually hidden."""
    if layers and group.depth > MAX_GROUP_DEPTH:
        raise ValueError(f"its groups are nested more than {MAX_GROUP_DEPTH} deep")
    budget.layers.spend(len(layers))
    for layer in layers:
        own = marks.blocks(layer.properties, layer.kind, layer.name) if names is None else layer.name in names or None
        standing = Standing(
            (group.offset[0] + layer.offsetx, group.offset[1] + layer.offsety),
            group.blocks if own is None else own,
            group.doors or marks.is_door(layer.kind, layer.name),
            group.depth + 1,
        )
        yield layer, standing
        yield from _walk(layer.layers, standing, names, budget)


class Collector:
    """Gathers what blocks sight, layer by layer."""

    def __init__(self, document: Document, layers: list[Layer], folder: Path, budget: MapBudget) -> None:
        chunks = tuple(chunk for layer in layers for chunk in chunks_of(layer)) if document.infinite else ()
        # An infinite map's stated size means nothing, unless it has no tiles to measure.
        self._low, high = bounds_of(chunks) if chunks else np.array([(0, 0), (document.width, document.height)])
        self._size = check_size(*(high - self._low).tolist())
        self._cell = document.tilewidth, document.tileheight
        self._budget = budget
        self._library = Library(document.tilesets, folder, budget)
        self._stamps = Stamps(self._library.tilesets, self._cell, budget)
        self._walls, self._doors = [shapes.NO_SEGMENTS], [shapes.NO_SEGMENTS]
        self._open: list[bool] = []
        self.solid = np.zeros(self._size[::-1], bool)

    def add(self, layer: Layer, standing: Standing) -> None:
        if chunks_of(layer) and (standing.blocks or len(self._stamps.marked)):
            self._add_tiles(layer, standing)
        for members in layer.objects:
            self._add_object(self._library.object(members), standing)

    def finish(self) -> Map:
        walls, doors = np.concatenate(self._walls), np.concatenate(self._doors)
        origin = float(self._low[0]), float(self._low[1])
        return Map(self._size, origin, self.solid, walls=walls, doors=doors, open=np.array(self._open, bool))

    def _add_tiles(self, layer: Layer, standing: Standing) -> None:
        grid, low = read_grid(layer, self._budget)
        solid, walls = self._stamps.cover(grid, every_tile=bool(standing.blocks))
        corner = low + np.divide(standing.offset, self._cell)
        self._walls.append(walls + np.tile(corner, 2))
        if np.all(corner == corner.round()) and np.all(np.isfinite(corner)):
            x, y = (int(each) for each in corner - self._low)
            inside = solid[max(-y, 0) :, max(-x, 0) :]
            target = self.solid[max(y, 0) :, max(x, 0) :][: inside.shape[0], : inside.shape[1]]
            target |= inside[: target.shape[0], : target.shape[1]]
        else:  # tiles that lie between cells can only be walls
            self._budget.walls.spend(count_sides(solid))
            self._walls.append(outline(solid) + np.tile(corner, 2))

    def _add_object(self, thing: Object, standing: Standing) -> None:
        stamp = self._stamps[thing.gid] if thing.gid else None
        kind = thing.kind or (stamp.tile.kind if stamp else "")
        # An object's name is often a remark, such as "key behind wall", so it only counts for doors.
        verdicts = marks.blocks(thing.properties, kind), stamp.blocks if stamp else None, standing.blocks
        blocks = next((verdict for verdict in verdicts if verdict is not None), None)
        door = standing.doors or marks.is_door(kind or thing.name)
        if blocks is False or not (blocks or door):
            return
        if stamp and door:
            stamp = replace(stamp, outline=None)
        segments = stamp.as_object(thing) if stamp else shapes.own_outline(thing)
        self._budget.walls.spend(len(segments))
        if door and len(segments):
            segments = shapes.door_across(segments, thing)
            self._open.append(bool(marks.flag(thing.properties, ("open", "isopen"))))
        pixels = shapes.scaled(shapes.placed(segments, thing), (1, 1), standing.offset)
        (self._doors if door else self._walls).append(pixels / (*self._cell, *self._cell))
