"""How every command ends when something goes wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

import fogbank


@contextmanager
def reporting() -> Iterator[None]:
    """What a user can put right ends in one line. Anything else is a bug, and keeps its traceback."""
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("fogbank: interrupted", err=True)
        raise typer.Exit(130) from None
    except (ValueError, OSError, fogbank.GpuError) as error:
        typer.echo(f"fogbank: {' '.join(str(error).splitlines())}", err=True)
        raise typer.Exit(1) from None
