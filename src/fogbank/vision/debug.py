"""Pictures of what the fog of war holds, for finding out why a unit sees what it does."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from fogbank import checks
from fogbank.vision.angles import LENGTH
from fogbank.vision.grid import TICKS
from fogbank.vision.picture import View

if TYPE_CHECKING:
    from fogbank.vision.fog import FogOfWar

PARTS = ("states", "index", "walls", "units", "counts")
# Unknown, explored and visible ground, and then the same for solid tiles.
_STATES = np.array([(12, 12, 16), (70, 78, 98), (214, 208, 186), (34, 26, 24), (84, 58, 46), (158, 96, 56)], np.uint8)
_TEAMS = ((40, 110, 255), (235, 50, 50), (20, 170, 70), (240, 160, 0), (170, 70, 230), (0, 180, 190))
_CLOSED, _OPEN = (255, 90, 30), (60, 220, 120)


def draw(fog: "FogOfWar", view: View, team: int, layer: int | None, show: Iterable[str]) -> np.ndarray:
    parts = list(show) if isinstance(show, Iterable) and not isinstance(show, str) else [show]
    for part in parts:
        checks.choice("each part of show", part, PARTS)
    image, walls = Image.new("RGBA", view.size), fog.occluders[layer or 0].walls
    if "states" in parts:
        solid = fog.tiles(layer or 0)
        colors = _STATES[fog.state(team, layer) + (0 if solid is None else 3 * solid.view(np.uint8))]
        image = _placed(Image.fromarray(colors).convert("RGBA"), view, fog.cell)
    if "index" in parts and len(walls):
        walls.upload()
        counts = walls.index.counts.reshape(walls.index.bins[::-1])
        heat = np.empty((*counts.shape, 4), np.uint8)
        heat[:] = 0, 170, 255, 0
        heat[..., 3] = 12 * (np.indices(counts.shape).sum(axis=0) % 2) + 90 * counts / counts.max()
        image.alpha_composite(_placed(Image.fromarray(heat), view, fog.cell * walls.index.side / TICKS))
    pen = ImageDraw.Draw(image)
    if "walls" in parts:
        lines = _pixels(fog, view, walls.ends.reshape(-1, 2)).reshape(-1, 4)
        for line, opened in zip(lines.tolist(), walls.open.tolist(), strict=True):
            pen.line(line, _OPEN if opened else _CLOSED, 2)
    if "units" in parts:
        _draw_units(pen, fog, view, layer)
    if "counts" in parts:
        rows = [f"{name} {count:,}" for name, count in fog.stats().items()]
        text = "\n".join(rows + [f"{name} {spent:.3f} ms" for name, spent in fog.timings().items()])
        pen.rectangle((0, 0, *(edge + 4 for edge in pen.multiline_textbbox((4, 2), text)[2:])), (0, 0, 0))
        pen.multiline_text((4, 2), text, (255, 255, 255))
    return np.array(image)


def _placed(image: Image.Image, view: View, metres: float) -> Image.Image:
    """An image of the map whose pixels are `metres` wide, as the view sees it."""
    corner = view.centre - np.array(view.size) / 2 @ view.axes
    matrix = np.column_stack([view.axes.T, corner]) / metres
    return image.transform(view.size, Image.Transform.AFFINE, matrix.ravel().tolist())


def _pixels(fog: "FogOfWar", view: View, ticks: np.ndarray) -> np.ndarray:
    # Pillow walks the whole of a line, on the picture or off it.
    return (view.pixels(ticks * (fog.cell / TICKS)) - 0.5).round().clip(-1e6, 1e6)


def _draw_units(pen: ImageDraw.ImageDraw, fog: "FogOfWar", view: View, layer: int | None) -> None:
    units = fog.muster.units
    for (x, y, radius, flags), traits in zip(
        units.core.tolist(), np.broadcast_to(units.traits, (len(units), 8)), strict=True
    ):
        team, own_layer = divmod(flags & 255, fog.layers)
        if layer not in (None, own_layer):
            continue
        sector, shape = flags >> 8 & 3, flags >> 16
        start, end, facing = (complex(*pair) / LENGTH for pair in traits[:6].reshape(3, 2).tolist())
        outlines = [radius * np.exp(2j * np.pi * np.linspace(0, 1, 49))]
        if sector:
            width = np.angle(end / start) % (2 * np.pi)
            arc = start * np.exp(1j * np.linspace(0, width, 49))
            outlines, facing = [radius * np.concatenate([[0], arc, [0]])], arc[24]
        if shape:
            corners = fog.shapes.corners(shape) @ (1, 1j) * facing
            outlines.append(np.append(corners, corners[0]))
        outlines.append(np.array([0, 0.4 * radius * facing]))
        color = _TEAMS[team % len(_TEAMS)]
        for outline in outlines:
            points = _pixels(fog, view, np.stack([x + outline.real, y + outline.imag], axis=1))
            pen.line(points.ravel().tolist(), color)
        pen.ellipse([*(points[0] - 2), *(points[0] + 2)], color)
