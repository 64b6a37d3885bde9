"""Puts a view's clouds among its other media."""

from fogbank.clouds.view import CloudView
from fogbank.gpu import Bindings, Commands, Texture, kernel

_SHADER = "clouds/merge.wgsl"


class Merge:
    def __init__(self, view: CloudView) -> None:
        self._view = view
        self._veiled, self._merged = (Texture("clouds", "rgba16float", (1, 1), "write") for _ in range(2))
        self._veiling = Bindings(view.bindings, new_merged=self._veiled)
        self._merging: dict[Texture | None, Bindings] = {}

    def veil(self, commands: Commands, media: Texture) -> None:
        """Put over the clouds that lie among media the `media` that are in front of them."""
        self._veiling["effect"] = media
        self._veiled.resize(self._view.far.size)
        commands.run("cloud merge", kernel(_SHADER, "veil"), self._veiling, self._veiled.size)

    def merge(self, commands: Commands, media: Texture | None, glass: Texture | None, debug: str | None) -> Texture:
        """All that lies in front of the scene, or else of a layer of `glass` with that depth."""
        view = self._view
        if glass not in self._merging:
            self._merging[glass] = Bindings(view.bindings, new_merged=self._merged)
        bindings = self._merging[glass]
        bindings["near_clouds"] = view.near if media is None else self._veiled
        for name, texture in (("effect", media), ("scene_depth", glass)):
            if texture is not None:
                bindings[name] = texture
        self._merged.resize(view.far.size)
        program = kernel(
            _SHADER,
            "merge",
            OTHER_MEDIA=media is not None,
            AMONG_MEDIA=view.is_among,
            GLASS_LAYER=glass is not None,
            SHOWS_TRANSMITTANCE=debug == "transmittance",
        )
        commands.run("cloud merge", program, bindings, view.far.size)
        return self._merged
