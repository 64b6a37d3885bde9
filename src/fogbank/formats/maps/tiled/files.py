"""A map's tilesets and object templates, which may lie in files of their own."""

import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from fogbank.formats.maps.documents import parse_json, parse_xml
from fogbank.formats.maps.limits import MapBudget
from fogbank.formats.maps.tiled import schema
from fogbank.formats.maps.tiled.tmx import as_json
from fogbank.formats.schemas import validated
from fogbank.formats.sources import read_file, relative_path

T = TypeVar("T")
ID_BITS = 0x0FFFFFFF  # of a global tile id; the other four are flips


def parse_tiled(data: bytes, suffix: str, budget: MapBudget) -> Any:
    if suffix in (".tmx", ".tsx", ".tx", ".xml"):
        return as_json(parse_xml(data, budget), budget)
    return parse_json(data, budget)


class Library:
    """Reads each side file once."""

    def __init__(self, entries: tuple[dict[str, Any], ...], folder: Path, budget: MapBudget) -> None:
        self._folder, self._budget = folder, budget
        self._loaded: dict[tuple[Path, str], Any] = {}
        self._first_ids: dict[Path, int] = {}
        tilesets = {}
        for entry in entries:
            reference = validated(schema.REFERENCE, entry, "map's tileset")
            if reference.source is None:
                tilesets[reference.firstgid] = validated(schema.TILESET, entry, "map's tileset")
            elif not reference.source.startswith(":/"):  # the editor's built-in tiles, which have no file
                path = _beside(folder, reference.source)
                tilesets[reference.firstgid] = self._load(path, schema.TILESET, "tileset")
                self._first_ids[path] = reference.firstgid
                budget.members.spend(len(tilesets[reference.firstgid].tiles))
        self.tilesets: dict[int, schema.Tileset] = dict(sorted(tilesets.items()))  # by the id of their first tile

    def object(self, members: dict[str, Any]) -> schema.Object:
        """An object, with whatever it leaves out taken from its template."""
        if "template" not in members:
            return validated(schema.OBJECT, members, "object")
        path = _beside(self._folder, str(members["template"]))
        template = self._load(path, schema.TEMPLATE, "template")
        base = validated(schema.OBJECT, template.object, "template")
        self._budget.members.spend(len(base.polygon or base.polyline or ()) + len(base.properties))
        merged = validated(schema.OBJECT, template.object | members, "object")
        merged.properties = base.properties + merged.properties
        if base.gid and "gid" not in members and template.tileset and template.tileset.source:
            # A template numbers its tile by its own reference to the tileset.
            first = self._first_ids.get(_beside(path.parent, template.tileset.source))
            if first is None:
                raise ValueError(f"the template {path.name} uses a tileset that the map does not list")
            merged.gid += first - template.tileset.firstgid
        return merged

    def _load(self, path: Path, form: TypeAdapter[T], kind: str) -> T:
        if (path, kind) not in self._loaded:
            self._budget.side_files.spend(1)
            try:
                content = parse_tiled(read_file(path, self._budget), path.suffix.lower(), self._budget)
                self._loaded[path, kind] = validated(form, content, kind)
            except ValueError as error:
                raise ValueError(f"in {path.name}: {error}") from error
        return self._loaded[path, kind]


def _beside(folder: Path, name: str) -> Path:
    path = relative_path(name)
    if path is None:
        raise ValueError(f"it refers to {name[:200]!r}, but only relative paths are read")
    return Path(os.path.normpath(folder / path))
