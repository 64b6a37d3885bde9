"""The scene's file: saves the editor's outline into it, and follows what other programs do to it."""

import codecs
from pathlib import Path

from fogbank.app.job import unused_path
from fogbank.app.studio.editor import Editor
from fogbank.formats.atomic import replacing
from fogbank.formats.gltf.writer import write_glb
from fogbank.scene.level import Geometry, Level
from fogbank.scene.mesh import Mesh
from fogbank.world.mistakes import in_file
from fogbank.world.outline import Outline, find, merged, put, written
from fogbank.world.saving import edited_text
from fogbank.world.scene_file import VERSION, parse_toml, read_text
from fogbank.world.tables import Builder

Stamp = tuple[int, ...] | None


def _stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)


class Project:
    def __init__(self, editor: Editor) -> None:
        self._editor, self._source = editor, editor.source
        self._saved = editor.outline  # what the last good file holds
        self._file_stamp: Stamp = None  # so the first look reads it, since it may have changed while it was opened
        self._level_stamp = self._level_path(), _stamp(self._level_path())
        self._file_error = self._level_error = ""
        self._glimpse: tuple[Stamp, Stamp] = None, None
        self._models = ""  # the folder that generated models were written to
        self._model_names: dict[Geometry, str] = {}  # meshes that share a model share its file

    @property
    def name(self) -> str:
        return self._source.path.name if self._source.path else self._source.name

    @property
    def error(self) -> str:
        """What is wrong with the file or its level now. The scene is then the last good one."""
        return self._file_error or self._level_error

    @property
    def unsaved(self) -> bool:
        return self._editor.outline != self._saved

    def _level_path(self) -> Path | None:
        name = self._editor.outline.get("level")
        return Builder(self._source.folder).path(name, "a path") if name else None

    def follow(self, patiently: bool = False) -> str | None:
        """Reload the file or its level if it has changed, and say so. `patiently` waits until it stops changing."""
        news, path = None, self._source.path
        before, self._glimpse = self._glimpse, (_stamp(path), _stamp(self._level_path()))
        if patiently and before != self._glimpse:  # half a file may be a good scene, which lacks what was edited
            return None
        if path and (stamp := _stamp(path)) != self._file_stamp:
            self._file_stamp, self._file_error = stamp, ""
            try:
                news = self._reload(read_text(path))
            except ValueError as error:
                self._file_error = str(error)
        level, (known, stamp) = self._level_path(), self._level_stamp
        self._level_stamp = level, _stamp(level)
        if level != known:
            self._level_error = ""
        elif level and self._level_stamp[1] != stamp:
            try:
                self._editor.rebuild(self._editor.outline, level=Level.load(level))
                news, self._level_error = f"Reloaded {level.name}", ""
            except ValueError as error:
                self._level_error = str(error)
        return news

    def _reload(self, text: str) -> str | None:
        """Changes that are not yet saved are kept, wherever the file has not changed the same thing."""
        editor = self._editor
        if text == self._source.text:
            return None
        with in_file(str(self._source.path)):
            theirs = parse_toml(text)
        same_level = theirs.get("level") == editor.outline.get("level")
        level = self._source.read(text, editor.scene.script.level if same_level else None).level
        news = f"Reloaded {self.name}"
        both = merged(self._saved, editor.outline, theirs)
        try:
            editor.rebuild(both, level=level)
        except ValueError:
            if both == theirs:
                raise
            editor.rebuild(theirs, level=level)
            news += ". Your unsaved changes did not fit it; Ctrl+Z brings them back"
        self._saved, self._source.text = theirs, text
        return news

    def save(self) -> str:
        """Returns what was done. A file that cannot take the changes is left alone, and a new one is made beside it."""
        self.follow()
        editor, source = self._editor, self._source
        path, why = source.path or unused_path(Path(f"{source.name}.toml")), ""
        if self._file_error and path.exists():
            why = "it has an error"
        outline = self._with_models(editor.outline, path)
        try:
            text = edited_text(source.text, outline)
        except ValueError as error:
            text, why = edited_text(f"version = {VERSION}\n", outline), why or str(error)
        source.read(text, editor.scene.script.level)  # a file that would not open is never written
        if why and source.path:
            path, why = unused_path(path), f", and left {path.name} as it was: {why}"
        mark = codecs.BOM_UTF8 if path.is_file() and path.read_bytes().startswith(codecs.BOM_UTF8) else b""
        with replacing(path) as temporary:
            temporary.write_bytes(mark + text.encode())
        self._take_as_saved(path, text, outline)
        return f"Saved {path.absolute()}{why}"

    def _with_models(self, outline: Outline, path: Path) -> Outline:
        """Write a demo's or a map's generated models beside the scene, so that it opens anywhere."""
        source = self._source
        if not (source.level or source.cast):
            return outline
        self._models = unused_path(path.with_name(f"{path.stem}-models")).name
        if source.level:
            write_glb(path.with_name(self._models) / "level.glb", source.level.parts)
        self._model_names = {geometry: name for name, geometry in reversed(source.cast.items())}
        for geometry, name in self._model_names.items():
            write_glb(path.with_name(self._models) / "meshes" / f"{name}.glb", geometry.parts)
        return self._naming_models(outline)

    def _naming_models(self, outline: Outline) -> Outline:
        if self._source.level:
            outline = put(outline, ("level",), f"{self._models}/level.glb")
        for name in self._source.cast.keys() & outline.get("effects", {}).keys():
            model = self._model_names[self._source.cast[name]]
            color = find(outline, ("effects", name, "color"), written(Mesh.box().color))  # as its stand-in had
            table = {"geometry": f"{self._models}/meshes/{model}.glb", "color": color}
            outline = put(outline, ("effects", name), outline["effects"][name] | table)
        return outline

    def _take_as_saved(self, path: Path, text: str, outline: Outline) -> None:
        editor, source = self._editor, self._source
        editor.past, editor.future = (list(map(self._naming_models, it)) for it in (editor.past, editor.future))
        editor.outline = self._saved = outline
        source.path, source.text, source.level, source.cast = path, text, None, {}
        self._file_stamp, self._file_error = None, ""
        self._level_stamp = self._level_path(), _stamp(self._level_path())
