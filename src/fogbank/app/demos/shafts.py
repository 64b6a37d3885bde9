"""The shafts demo's level and cast."""

from fogbank.app.demos import hall
from fogbank.app.demos.kit import figures
from fogbank.app.demos.kit.builder import Builder
from fogbank.scene.level import Geometry, Level


def build() -> Level:
    return hall.build(stained=True, windows=6)  # a beam round the camera would veil all the others


def cast() -> dict[str, Geometry]:
    sentry = Builder()
    figures.rifleman(sentry, None, figures.SLATE)
    return {"sentry": sentry.geometry()}
