"""The `view` command, and `demo` with no output: a window if there can be one, and otherwise a picture."""

import importlib.util
import warnings
from pathlib import Path

import typer

from fogbank.app import rendering
from fogbank.app.job import Job, read_overrides, unused_path
from fogbank.app.options import Options
from fogbank.app.studio import sources
from fogbank.world.scene import Scene

STUDIO_ADVICE = "pip install 'fogbank[studio]'"


def why_no_window() -> str | None:
    if not all(map(importlib.util.find_spec, ("glfw", "imgui_bundle", "tomlkit"))):
        return f"a window needs the studio extra: {STUDIO_ADVICE}"
    from fogbank.gpu import window

    return window.why_no_window()


def view(path: Path | None, options: Options, layers: list[str] | None, invert: bool) -> None:
    read_overrides(options)
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        source = sources.from_file(path, layers, invert) if path else sources.sandbox()
    _open(source, options, [str(each.message) for each in caught or ()])


def demo(name: str, options: Options) -> None:
    read_overrides(options)
    _open(sources.from_demo(name), options, [])


def _open(source: sources.Source, options: Options, notes: list[str]) -> None:
    for note in notes:
        typer.echo(f"note: {note}")
    if reason := why_no_window():
        out = unused_path(Path.cwd() / f"{source.name}.png")
        job = Job.checked(out, options)
        typer.echo(f"{rendering.run(Scene(source.read()), job)}, since {reason}")
        return
    from fogbank.app.studio import studio
    from fogbank.app.studio.session import Session

    session = Session(source, options.quality, options.time, options.debug)
    session.say(" ".join(notes))
    studio.run(session, read_overrides(options).get("size"))
