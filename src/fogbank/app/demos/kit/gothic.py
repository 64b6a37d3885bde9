"""Pointed arches, and the windows, piers and vaults that go with them. Frames are as in architecture.py."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from fogbank.app.demos.kit.architecture import Opening
from fogbank.app.demos.kit.builder import Builder, Paint, Span

_RADIUS = 1.6  # of each side of a pointed arch, in half spans
_RISE = (2 * _RADIUS - 1) ** 0.5
_SWEEP = np.linspace(0, np.arccos(1 - 1 / _RADIUS), 9)
# One side of an arch whose half span is 1, from its spring to its point.
_ACROSS, _UP = 1 - _RADIUS * (1 - np.cos(_SWEEP)), _RADIUS * np.sin(_SWEEP)


@dataclass(frozen=True)
class Lancet(Opening):
    """An opening with a pointed arch."""

    @property
    def spring(self) -> float:
        return self.y[1] - _RISE * self.width / 2

    def outline(self) -> list[Span]:
        (left, right), half = self.sides, self.width / 2
        across, up = np.r_[-_ACROSS, _ACROSS[-2::-1]], np.r_[_UP, _UP[-2::-1]]
        arch = zip(self.x + half * across, self.spring + half * up, strict=True)
        return [(left, self.y[0]), *arch, (right, self.y[0])]

    def grown(self, by: float) -> "Lancet":
        """Wider and taller, from the same foot."""
        return Lancet(self.x, self.width + 2 * by, (self.y[0], self.y[1] + _RISE * by))


def _extrude(b: Builder, paint: Paint, shape: shapely.Geometry, z: Span) -> None:
    for piece in shapely.get_parts(shape):
        if piece.area > 1e-4:
            b.prism(paint, piece.exterior.coords[:-1], z, [hole.coords[:-1] for hole in piece.interiors])


def moulding(b: Builder, paint: Paint, opening: Lancet, breadth: float, z: Span) -> None:
    """A band up the sides of an opening and over its arch."""
    b.prism(paint, opening.grown(breadth).outline() + opening.grown(-0.03).outline()[::-1], z)


def _glaze(b: Builder, glass: Sequence[Paint], panes: Sequence[shapely.Geometry], z: float) -> None:
    for paint, pane in zip(itertools.cycle(glass), panes):
        b.pane(paint, pane.exterior.coords[:-1], z)


def tracery(b: Builder, stone: Paint, opening: Lancet, lights: int, z: float, glass: Sequence[Paint] = ()) -> None:
    """Mullions and transoms, under a foiled ring. With `glass`, the ring and some of the panes are stained."""
    (left, _), pitch, bar = opening.sides, opening.width / lights, 0.1
    head, ring = opening.spring + 0.1, 0.29 * opening.width
    rows = np.linspace(opening.y[0], head, max(round((head - opening.y[0]) / 1.25), 1) + 1)
    panes = {}
    for column in range(lights):
        light = shapely.Polygon(Lancet(left + (column + 0.5) * pitch, pitch - 2 * bar, (rows[0], head)).outline())
        for row, (low, high) in enumerate(itertools.pairwise(rows)):
            panes[column, row] = light & shapely.box(-1e3, low + 0.18, 1e3, high)
    centre = np.array([opening.x, head + ring + 0.05])
    turns = np.radians(np.arange(6) * 60 + 30)
    spots = [centre, *(centre + 0.68 * ring * np.column_stack([np.cos(turns), np.sin(turns)]))]
    foils = [shapely.Point(spot).buffer(0.3 * ring, 3) for spot in spots]
    plate = shapely.Polygon(opening.grown(0.02).outline())
    _extrude(b, stone, plate - shapely.union_all([*panes.values(), *foils]), (z - 0.05, z + 0.05))
    if glass:
        _glaze(b, glass, foils, z)
        _glaze(b, glass, list(panes.values()), z)


def rose(b: Builder, stone: Paint, centre: Span, radius: float, z: float, glass: Sequence[Paint] = ()) -> None:
    """A wheel of petals, to fill a round hole."""
    hub = shapely.Point(centre)
    rings = [[hub.buffer(0.17 * radius, 4)], [], []]
    for turn in np.radians(np.arange(12) * 30):
        way, between = (radius * np.array([np.cos(angle), np.sin(angle)]) for angle in (turn, turn + np.pi / 12))
        ends = [
            shapely.Point(centre + way * out).buffer(radius * size, 3) for out, size in ((0.27, 0.04), (0.6, 0.125))
        ]
        rings[1].append(shapely.union_all(ends).convex_hull)
        rings[2].append(shapely.Point(centre + 0.82 * between).buffer(0.135 * radius, 3))
    holes = shapely.union_all([*itertools.chain(*rings)])
    _extrude(b, stone, hub.buffer(radius + 0.05, 8) - holes, (z - 0.06, z + 0.06))
    for first, panes in enumerate(rings if glass else ()):
        _glaze(b, glass[first : first + 2], panes, z)


def shaft(b: Builder, paint: Paint, radius: float, y: Span) -> None:
    """A round column, with a base and a capital."""
    step = min(radius, 0.3)
    base = [(0.7, 0), (0.7, 1.2), (0.45, 1.3), (0.55, 1.6), (0.2, 1.9), (0, 2.2)]
    capital = [(0, 2.6), (0.2, 2.5), (0.05, 2.2), (0.25, 1.3), (0.75, 0.6), (0.85, 0.5), (0.85, 0)]
    profile = [(radius + step * out, y[0] + step * up) for out, up in base]
    profile += [(radius + step * out, y[1] - step * down) for out, down in capital]
    b.lathe(paint, [*profile, (0, y[1])], 14)


def pier(b: Builder, core: Paint, shafts: Paint, radius: float, height: float) -> None:
    """A column with four slim ones round it, on an eight-sided plinth."""
    b.lathe(shafts, [(1.75 * radius, 0), (1.75 * radius, 0.3), (1.6 * radius, 0.42), (0, 0.42)], 8)
    shaft(b, core, radius, (0.4, height - 0.1))
    b.cylinder(shafts, 1.75 * radius, (height - 0.12, height + 0.06), 8)
    for side in range(4):
        with b.at(turn=90 * side), b.at((radius, 0, 0)):
            shaft(b, shafts, 0.3 * radius, (0.4, height - 0.11))


def vault(b: Builder, web: Paint, rib: Paint, half: Span, y: Span) -> None:
    """A ribbed cross vault over a bay that reaches `half` along x and z from the frame's origin."""
    heights = y[0] + (y[1] - y[0]) * _UP / _RISE
    for x, z in itertools.product((-half[0], half[0]), (-half[1], half[1])):
        groin = np.column_stack([x * _ACROSS, heights, z * _ACROSS])
        arches = [np.where(held, (x, 0, z), groin) for held in ((True, False, False), (False, False, True))]
        for arch in arches:
            for (near, far), (low, high) in zip(itertools.pairwise(groin), itertools.pairwise(arch), strict=True):
                b.sheets(web, [[near, low, high], [near, high, far]])
        for line, radius, sides in ((groin, 0.13, 6), (arches[0], 0.1, 8), *([(arches[1], 0.22, 6)] if z < 0 else [])):
            for start, end in itertools.pairwise(line):
                b.rod(rib, start - 0.02 * (end - start), end + 0.02 * (end - start), radius, sides)
    b.lathe(rib, [(0, y[1] - 0.32), (0.22, y[1] - 0.27), (0.34, y[1])], 10)
