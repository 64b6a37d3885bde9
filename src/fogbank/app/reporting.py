"""How every command shows its progress, and how it ends when something goes wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

import fogbank

Progress = Callable[[int, int], object]  # takes the steps done, and the steps in all


@contextmanager
def reporting() -> Iterator[None]:
    """What a user can put right ends in one line. Anything else is a bug, and keeps its traceback."""
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("fogbank: interrupted", err=True)
        raise typer.Exit(130) from None
    except MemoryError:
        typer.echo("fogbank: this machine ran out of memory; try a smaller size or fewer frames", err=True)
        raise typer.Exit(1) from None
    except (ValueError, OSError, fogbank.GpuError) as error:
        typer.echo(f"fogbank: {' '.join(str(error).splitlines())}", err=True)
        raise typer.Exit(1) from None


@contextmanager
def progress_bar(name: str) -> Iterator[Progress]:
    """It shows only in a terminal, and leaves nothing behind."""
    from rich import console, progress

    errors, label = console.Console(stderr=True), progress.TextColumn("{task.description}", markup=False)
    columns = (label, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(name, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
