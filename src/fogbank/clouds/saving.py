"""Clouds as a snapshot holds them. Shapes and looks are listed once, so that clouds still share them afterwards."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fogbank import checks
from fogbank.clouds.bricks import MAX_SHAPES
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.courses import STATE
from fogbank.clouds.look import CloudLook
from fogbank.clouds.rows import bricks_of
from fogbank.clouds.skyful import MAX_CLOUDS, Skyful
from fogbank.scene.shapes import Shape, read_shape

_SHARED = ("shape", "dissolve_shape", "look")


@dataclass(frozen=True)
class SavedClouds:
    things: dict[Cloud | Skyful, tuple[Cloud, ...]]
    courses: np.ndarray  # a row for each of their clouds in turn

    def document(self) -> dict[str, Any]:
        shared: dict[Shape | CloudLook, int] = {}

        def table(thing: Cloud | Skyful) -> dict[str, Any]:
            values = vars(thing)
            return values | {key: shared.setdefault(values[key], len(shared)) for key in _SHARED if values.get(key)}

        things = [
            {"skyful": table(thing) if isinstance(thing, Skyful) else None, "clouds": list(map(table, members))}
            for thing, members in self.things.items()
        ]
        return {"things": things, "shared": list(shared), "courses": self.courses}

    @classmethod
    def read(cls, document: dict[str, Any] | None) -> Self:
        if document is None:
            return cls({}, np.zeros((0, STATE)))
        count = sum(len(it["clouds"]) for it in document["things"])
        if max(count, len(document["things"]), len(document["shared"]) // 4) > MAX_CLOUDS:
            raise ValueError(f"it holds over {MAX_CLOUDS:,} clouds")
        shared = [read_shape(it) if "kind" in it else CloudLook(**it) for it in document["shared"]]

        def settings(table: dict[str, Any]) -> dict[str, Any]:
            return table | {key: shared[table[key]] for key in _SHARED if table.get(key) is not None}

        things: dict[Cloud | Skyful, tuple[Cloud, ...]] = {}
        for it in document["things"]:
            members = tuple(Cloud(**settings(table)) for table in it["clouds"])
            if it["skyful"] is None:
                (cloud,) = members
                things[cloud] = members
            else:
                things[sky := Skyful(**settings(it["skyful"]))] = members
                sky.adopt(members)
        if len({brick for members in things.values() for cloud in members for brick in bricks_of(cloud)}) > MAX_SHAPES:
            raise ValueError(f"its clouds have over {MAX_SHAPES} shapes")
        return cls(things, checks.real_array("courses", document["courses"], (count, STATE), "a row for each cloud"))
