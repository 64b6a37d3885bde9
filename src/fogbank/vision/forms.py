"""Which form of a kernel looks through a world's media."""

from typing import TYPE_CHECKING

from fogbank.gpu import Kernel, gpu, kernel

if TYPE_CHECKING:
    from fogbank.media.media import Media

_ANY_SMOKE = {"HAS_BILLOWS": True, "HAS_BOXES": True, "MIXED": True, "STYLED": True}


def compiles_ahead() -> bool:
    """Only the software driver gains much from leaving code out. A GPU has one form, and never waits for another."""
    return not gpu().software


def media_kernel(media: "Media", path: str, entry: str, **constants: int) -> Kernel:
    if not compiles_ahead():
        return media.kernel(path, entry, **constants)
    clouds = media.clouds.query_features if media.clouds else {}
    any_clouds = {name: value or True for name, value in clouds.items()}
    return kernel(path, entry, **media.features() | _ANY_SMOKE, HAS_CLOUDS=bool(clouds), **any_clouds, **constants)
