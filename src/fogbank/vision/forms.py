"""Which form of a kernel looks through a world's media."""

from typing import TYPE_CHECKING

from fogbank.gpu import Kernel, gpu

if TYPE_CHECKING:
    from fogbank.media.media import Media


def compiles_ahead() -> bool:
    """Only the software driver gains much from leaving code out. A GPU has one form, and never waits for another."""
    return not gpu().software


def media_kernel(media: "Media", path: str, entry: str, **constants: int) -> Kernel:
    form = media.general_kernel if compiles_ahead() else media.kernel
    return form(path, entry, **constants)
