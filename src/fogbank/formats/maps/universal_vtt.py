"""Universal VTT, which Dungeondraft and other battle map editors export. Its image and lights are ignored."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import Field, FiniteFloat, TypeAdapter

from fogbank.formats.maps.limits import MapBudget, check_size
from fogbank.formats.maps.map import Map
from fogbank.formats.schemas import validated


@dataclass(slots=True, frozen=True)
class Point:
    x: FiniteFloat
    y: FiniteFloat


Line = Annotated[list[Point], Field(fail_fast=True)]


@dataclass(slots=True)
class Resolution:
    map_size: Point
    map_origin: Point = Point(0, 0)


@dataclass(slots=True)
class Portal:
    bounds: Annotated[Line, Field(min_length=2)]
    closed: bool = True


@dataclass(slots=True)
class Document:
    resolution: Resolution
    line_of_sight: Annotated[list[Line], Field(fail_fast=True)] | None = None
    objects_line_of_sight: Annotated[list[Line], Field(fail_fast=True)] | None = None
    portals: Annotated[list[Portal], Field(fail_fast=True)] | None = None


_SCHEMA = TypeAdapter(Document)


def read_universal_vtt(content: Any, budget: MapBudget) -> Map:
    document = validated(_SCHEMA, content, "Universal VTT map")
    extent, origin = document.resolution.map_size, document.resolution.map_origin
    size = check_size(math.ceil(extent.x), math.ceil(extent.y))
    lines = (document.line_of_sight or []) + (document.objects_line_of_sight or [])
    portals = document.portals or []
    return Map(
        size,
        (origin.x, origin.y),
        walls=_segments(lines, budget),
        doors=_segments([[portal.bounds[0], portal.bounds[-1]] for portal in portals], budget),
        open=np.array([not portal.closed for portal in portals], bool),
    )


def _segments(lines: list[Line], budget: MapBudget) -> np.ndarray:
    budget.walls.spend(sum(len(line) - 1 for line in lines if line))
    return np.array([(a.x, a.y, b.x, b.y) for line in lines for a, b in pairwise(line)], np.float64).reshape(-1, 4)
