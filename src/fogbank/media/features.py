"""Shader constants that leave out the code for whatever a frame does not have."""

from collections.abc import Iterator

Features = dict[str, bool | int | str]


def smoke_features(mixed: bool) -> Features:
    """With `mixed`, the form that serves any smoke."""
    return {"HAS_BILLOWS": True, "HAS_BOXES": True, "MIXED": mixed, "STYLED": mixed}


def with_smoke(features: Features) -> Iterator[Features]:
    """The features of the frames that a grenade may bring next, whose shaders a GPU compiles ahead."""
    for mixed in (False, True):
        yield features | smoke_features(mixed)
