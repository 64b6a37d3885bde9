"""The textures that hold all maps, and the least drawing that keeps them up to date."""

import numpy as np

from fogbank.gpu import Bindings, Commands, Texture, sampler
from fogbank.shadows.casters import Motion, joined
from fogbank.shadows.maps import Pair, ShadowMap
from fogbank.shadows.moments import Moments
from fogbank.shadows.passes import TINT_FORMAT, TINT_SHRINK, AtlasPass, Patches
from fogbank.shadows.regions import NO_RECTANGLE, Views, filled, widen
from fogbank.shadows.scrolling import uncovered, wrapped

LINGER = 300  # updates for which unused memory is kept, since flashes and doors come and go
_UNUSED = (4, 4)


class Atlas:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._depths = Texture("shadow maps", "depth32float", _UNUSED, "draw")
        self._cache = Texture("shadows of still casters", "depth32float", _UNUSED, "draw")
        self._tints = Texture("shadow tints", TINT_FORMAT, _UNUSED, "draw")
        self.bindings = Bindings(
            shadow_map=self._depths,
            shadow_depths=self._depths,
            shadow_cache=self._cache,
            shadow_tints=self._tints,
            shadow_sampler=sampler(compare="greater-equal"),
            shadow_tint_sampler=sampler(),
        )
        self.moments = Moments(self.bindings)
        self._whole_pass = AtlasPass("shadow maps", "", self.bindings)
        self._cache_pass = AtlasPass("shadow cache", "", self.bindings)
        self._moving_pass = AtlasPass("shadow of moving meshes", "restore", self.bindings)
        self._glass_pass = AtlasPass("shadow tints", "wipe_tint", self.bindings)
        self.views = Views([])
        self._always = self._following = np.zeros(0, bool)
        self._drawn: set[ShadowMap] = set()
        self._spared = b""
        self._needed_all, self._needed_cache = 0, -LINGER

    def reserve(self, size: Pair) -> Pair:
        """Make room for maps within `size`. Returns the size that the atlas has."""
        held, clock = self._depths.size, self._motion.clock
        size = max(size[0], _UNUSED[0]), max(size[1], _UNUSED[1])
        if size[0] > held[0] or size[1] > held[1] or clock - self._needed_all > LINGER:
            if size != held:
                self._drawn = set()
            self._depths.resize(size)
        if size == self._depths.size:
            self._needed_all = clock
        return self._depths.size[0], self._depths.size[1]

    def update(self, commands: Commands, maps: list[ShadowMap], spared: np.ndarray | None) -> bool:
        """`spared` says which moving casters the first maps can do without. Returns whether any shadow has changed."""
        motion, was = self._motion, self.views.maps
        if maps != was:
            self.views = Views(maps)
            self._always, self._following = (self.views.updates == it for it in ("always", "on_change"))
        views, always, following = self.views, self._always, self._following
        drawn, self._drawn = self._drawn, self._drawn if maps == was and self._drawn else set(maps)
        new_cache, new_tints = self._provide()
        if not maps:
            return bool(was)
        shown, self._spared = self._spared, b"" if spared is None else spared.tobytes()
        stirred = len(motion.gone) or len(motion.come) or len(motion.restilled) or shown != self._spared
        if not (stirred or drawn is not self._drawn or new_cache or new_tints or always.any()):
            return maps != was

        fresh = np.array([it not in drawn for it in maps])
        whole = fresh | always | (following & new_cache)
        everywhere = views.tiles
        restilled = np.tile(NO_RECTANGLE, (len(maps), 1))
        widen(restilled, *views.footprints(motion.restilled, following))
        stale = np.where(whole[:, None], everywhere, restilled)  # where the atlas has the wrong still casters
        gone = views.footprints(motion.gone, following)
        changed = stale.copy()  # where tints and moments, which follow from depth, must be made again
        if motion.glass or self.moments.in_use:
            widen(changed, *gone)
            widen(changed, *views.footprints(joined(motion.moving.boxes), following))

        cached = following & (self._cache.size != _UNUSED)
        if len((direct := _patches(stale, ~cached))[0]):
            rectangles = np.where(cached[:, None], NO_RECTANGLE, stale)
            jobs = [(motion.still, rectangles), (motion.moving, rectangles)]
            self._whole_pass.record(commands, self._depths, views, None if (whole & ~cached).all() else direct, jobs)
        if len((renewed := _patches(stale, cached))[0]):
            self._fill_cache(commands, renewed[0], whole, restilled, set() if new_cache else drawn)
        if cached.any() and (stirred or len(renewed[0])):
            left = ~whole[gone[0]]
            wipes = np.concatenate([renewed[0], gone[0][left]]), np.concatenate([renewed[1], gone[1][left]])
            rectangles = np.where(cached[:, None], everywhere, NO_RECTANGLE)
            self._moving_pass.record(commands, self._depths, views, wipes, [(motion.moving, rectangles)], spared)
        tinted = everywhere if new_tints else changed
        if motion.glass and len((wipes := _patches(tinted, True))[0]):
            self._glass_pass.record(commands, self._tints, views, wipes, [(motion.glass, tinted)])
        self.moments.update(commands, views, changed)
        if len(maps) != len(was) or not all(map(ShadowMap.is_like, maps, was)) or len(gone[0]):
            return True
        return any(len(views.footprints(joined(it), always | following)[0]) for it in (motion.gone, motion.come))

    def _provide(self) -> tuple[bool, bool]:
        """Give the cache, tints and moments memory, or take it away. Returns whether the first two are new."""
        motion, size = self._motion, self._depths.size
        if motion.moving and self._following.any():
            self._needed_cache = motion.clock
        cache = size if motion.clock - self._needed_cache < LINGER else _UNUSED
        tints = (size[0] // TINT_SHRINK, size[1] // TINT_SHRINK) if motion.glass else _UNUSED
        new = _UNUSED != cache != self._cache.size, _UNUSED != tints != self._tints.size
        self._cache.resize(cache)
        self._tints.resize(tints)
        self.moments.provide(self.views, size)
        return new

    def _fill_cache(
        self, commands: Commands, which: np.ndarray, whole: np.ndarray, restilled: np.ndarray, held: set[ShadowMap]
    ) -> None:
        """Bring still casters up to date in some maps, given those that the cache `held` until now."""
        sheets, patches = {it.sheet: it for it in held if it.sheet}, []
        for number in which.tolist():
            new = self.views.maps[number]
            if not whole[number] or new.sheet in sheets:
                patches.append((new, restilled[number].tolist()))
                patches += uncovered(sheets[new.sheet], new) if whole[number] else []
            else:
                patches.append((new, self.views.tiles[number].tolist()))
        views, rectangles = wrapped(patches)
        if views.maps:
            wipes = _patches(rectangles, True) if held else None
            self._cache_pass.record(commands, self._cache, views, wipes, [(self._motion.still, rectangles)])


def _patches(rectangles: np.ndarray, among: np.ndarray | bool) -> Patches:
    which = np.flatnonzero(filled(rectangles) & among)
    return which, rectangles[which]
