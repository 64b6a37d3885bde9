"""The `fogbank` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import fogbank
from fogbank.app import bake
from fogbank.app.options import Debug, Options, Quality, Size, takes_options
from fogbank.app.reporting import reporting
from fogbank.app.starting import starting

app = typer.Typer(
    help="Real-time smoke, toon clouds, light shafts and fog of war: play with scenes, render them and bake them.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(bake.app, name="bake")

_OUT = typer.Option("-o", "--out", metavar="OUT", help="A .png, .exr, .gif or .mp4 file. #### numbers the frames.")
Layer = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A Tiled layer that blocks sight. Repeat it for more.")
]
Invert = Annotated[bool, typer.Option("--invert", help="A mask's light pixels are the solid ones.")]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"fogbank {fogbank.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
def view(
    path: Annotated[
        Path | None, typer.Argument(metavar="[SCENE|LEVEL|MAP]", help="Leave it out for an empty sandbox.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="Of the window, such as 1600x900.")] = None,
    quality: Quality = None,
    time: Annotated[float | None, typer.Option(metavar="SECONDS", help="Open paused at this moment.")] = None,
    debug: Debug = None,
    layer: Layer = None,
    invert: Invert = False,
) -> None:
    """Open a scene, a level or a 2D map in the studio, to play with it and tune it.

    With no display, this writes NAME.png in the current folder, or NAME-2.png and so on if that is taken.
    """
    with reporting():
        with starting():
            from fogbank.app.studio import launch
        launch.view(path, Options(size, quality, time, debug=debug), layer or None, invert)


@app.command()
@takes_options
def render(
    options: Options,
    scene: Annotated[Path, typer.Argument(metavar="SCENE", help="A .toml scene, or a .glb, .gltf or .obj level.")],
    out: Annotated[Path, _OUT],
) -> None:
    """Render a scene or a level to a picture or a movie.

    An option that is left out takes the scene's own value.
    """
    with reporting():
        _render(lambda: fogbank.Scene.load(scene), out, options)


@app.command()
@takes_options
def demo(
    options: Options,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list the demos.")] = None,
    out: Annotated[Path | None, _OUT] = None,
) -> None:
    """Open a bundled demo in the studio or, with -o, render it. A demo needs no files.

    With no -o and no display, this writes NAME.png in the current folder, or NAME-2.png and so on if that is taken.
    """
    with reporting():
        from fogbank.app import demos

        if name is None and out is None:
            width = max(map(len, demos.DEMOS))
            typer.echo("\n".join(f"{each:{width}}  {about}" for each, about in demos.DEMOS.items()))
        elif name not in demos.DEMOS:
            problem = "name a demo" if name is None else f"there is no demo {name!r}"
            raise ValueError(f"{problem}; the demos are {', '.join(demos.DEMOS)}")
        elif out is not None:
            _render(lambda: demos.load(name), out, options)
        elif options.frames is not None:
            raise ValueError("--frames needs -o, to name the files")
        else:
            with starting():
                from fogbank.app.studio import launch
            launch.demo(name, options)


def _render(load: "Callable[[], fogbank.Scene]", out: Path, options: Options) -> None:
    with starting():
        from fogbank.app.job import Job
        from fogbank.app.rendering import run

        job = Job.checked(out, options)
    typer.echo(run(load(), job))


@app.command()
def profile(
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="A scene, a level, or the name of a demo.")],
    size: Size = None,
    quality: Quality = None,
    time: Annotated[float | None, typer.Option(metavar="SECONDS", help="The start. Default: the still.")] = None,
    count: Annotated[int | None, typer.Option(metavar="FRAMES", help="Default: 100, or 10 with no GPU.")] = None,
) -> None:
    """Print the device and host time of each pass, and the GPU memory in use."""
    with reporting():
        from fogbank import checks
        from fogbank.app.job import load_scene, read_overrides
        from fogbank.app.profile import report

        overrides = read_overrides(Options(size, quality, time))
        if count is not None:
            checks.whole_number("--count", count, 1, 10_000)
        loaded = load_scene(scene)
        for key, value in overrides.items():
            setattr(loaded.output, key, value)
        typer.echo("\n".join(report(loaded, time, count)))


@app.command()
def vision(
    path: Annotated[Path, typer.Argument(metavar="MAP", help="A Tiled, Universal VTT or Moving AI map, or a picture.")],
    eye: Annotated[list[str], typer.Option(metavar="X,Y", help="Where an eye is, in cells. Repeat it for more eyes.")],
    out: Annotated[Path, typer.Option("-o", "--out", metavar="OUT", help="A .png file.")],
    radius: Annotated[list[float] | None, typer.Option(metavar="CELLS", help="How far it sees. Default: 32.")] = None,
    facing: Annotated[list[float] | None, typer.Option(metavar="DEGREES", help="0 is right, and 90 is down.")] = None,
    fov: Annotated[list[float] | None, typer.Option(metavar="DEGREES", help="How wide it sees. Default: 360.")] = None,
    eye_height: Annotated[
        list[float] | None, typer.Option(metavar="HEIGHT", help="Above a height map, in its unit. Default: 2.")
    ] = None,
    layer: Layer = None,
    kind: Annotated[str | None, typer.Option(metavar="mask|heights", help="What a picture holds.")] = None,
    invert: Invert = False,
    void: Annotated[float | None, typer.Option(metavar="VALUE", help="The value of a missing height.")] = None,
    crop: Annotated[bool, typer.Option("--crop", help="Draw only the part of the map round the eyes.")] = False,
) -> None:
    """Draw what eyes see on a 2D map.

    Give --radius, --facing, --fov and --eye-height once for all eyes, or once for each.
    """
    with reporting():
        from fogbank.app.vision import read_eyes, run

        eyes = read_eyes(eye, radius or [32], facing or [0], fov or [360], eye_height or [2])
        for line in run(path, eyes, out, crop, layers=layer or None, kind=kind, invert=invert, void=void):
            typer.echo(line)


@app.command()
def doctor() -> None:
    """Name the graphics adapter, and say what is missing."""
    with reporting():
        from fogbank.app.doctor import examine

        healthy = True
        for finding in examine():
            typer.echo(f"{finding.status:8} {finding.subject:8} {finding.text}")
            healthy &= finding.status != "FAILED"
    raise typer.Exit(0 if healthy else 1)


def main() -> None:
    atexit.register(gc.freeze)  # or Python spends a tenth of a second looking for garbage as it leaves
    app(prog_name="fogbank")
