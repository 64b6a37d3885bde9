"""All the smoke of one world: its grenades, holes and blasts, and the pass that makes billows of them."""

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Kernel, Record, gpu, kernel, struct
from fogbank.media.media import Media
from fogbank.media.noise import Drift
from fogbank.media.pages import MAX_BODIES, NODES
from fogbank.scene.obstacles import Obstacles
from fogbank.scene.transforms import overlapping
from fogbank.smoke import fill, walls
from fogbank.smoke.fill import Fill, Filler
from fogbank.smoke.grenade import Grenade, GrenadeTable, fill_key
from fogbank.smoke.holes import BLAST_LIFE, BLAST_PUSH, HOLE_REACH, MAX_BLASTS, MAX_HOLES, Blast, Holes, describe_blasts
from fogbank.smoke.landing import land
from fogbank.smoke.layout import Layout
from fogbank.smoke.smoke import Smoke

MAX_SMOKES = MAX_BODIES
MAX_TOTAL_VOLUME = 30_000  # cubic metres; the pages of any smokes within this fit their pool
_TORN_CAUTION = 0.6  # a blast tears smoke into wisps, round which its depth falls steeply
_SHADER = "smoke/field.wgsl"


class Smokes:
    def __init__(self, media: Media, obstacles: Obstacles) -> None:
        self.grenades: dict[Smoke, Grenade] = {}
        self.holes = Holes()
        self.blasts: list[Blast] = []
        self._media = media
        self._filler = Filler(obstacles)
        self._layout = Layout(media.pages, obstacles)
        self._job = Record("field job", struct(_SHADER, "FieldJob"))
        self._grenade_rows = Record("grenades", struct(_SHADER, "Grenade"), MAX_SMOKES)
        self._blast_rows = Record("blasts", struct(_SHADER, "Blast"), MAX_BLASTS)
        self._hole_rows = Record("holes", struct(_SHADER, "Hole"), MAX_HOLES)
        self._page_holes = Buffer("page holes")
        self._bindings = Bindings(
            field_job=self._job,
            grenades=self._grenade_rows,
            blasts=self._blast_rows,
            holes=self._hole_rows,
            page_holes=self._page_holes,
            tenants=self._layout.tenants,
            new_field=media.pages.field,
            new_tints=media.pages.tints,
            **(media.bindings | obstacles.bindings | self._layout.walls.bindings),
        )
        self._table = GrenadeTable([], self._grenade_rows.values, media.pages.styles.values)
        self._tabled: list[tuple[int, Fill]] = []
        self._shown: tuple[object, ...] = ()
        self._shown_holes = self.holes.rows
        self._was_calm = False

    def compile(self) -> None:
        """Compile now what a first grenade would otherwise wait for."""
        for name in (("scene/rays.wgsl",), (_SHADER, "bin_holes"), *fill.KERNELS, *walls.KERNELS):
            kernel(*name)
        self._field_kernel()

    def _field_kernel(self) -> Kernel:
        """Only the software driver gains from leaving code out, so a GPU has one form, and never waits for another."""
        needs = {"WITH_HOLES": len(self.holes.rows), "WITH_BLASTS": self.blasts, "WITH_TINTS": self._media.mixed}
        return kernel(_SHADER, "main", **{name: bool(need) or not gpu().software for name, need in needs.items()})

    def add(self, smoke: Smoke, origin: np.ndarray, time: float) -> None:
        if len(self.grenades) == MAX_SMOKES:
            raise ValueError(f"a world holds at most {MAX_SMOKES} smokes at once")
        self._check_volume(smoke.volume + sum(other.volume for other in self.grenades))
        roll = Drift(np.array(smoke.noise_speed), np.array(0.0))
        self.grenades[smoke] = Grenade(smoke, time, roll, fill_key(smoke), self._fill(smoke, origin))

    @staticmethod
    def _check_volume(total: float) -> None:
        if total > MAX_TOTAL_VOLUME:
            raise ValueError(f"volume: a world's smokes hold at most {MAX_TOTAL_VOLUME:,} m³ in all, not {total:,.0f}")

    def _fill(self, smoke: Smoke, origin: np.ndarray) -> Fill:
        margin = fill_key(smoke)[-1] + BLAST_PUSH
        return land(self._filler, smoke.position - origin, smoke.height_ratio, smoke.volume, margin)

    @property
    def are_edited(self) -> bool:
        return any(grenade.checked != smoke.revision for smoke, grenade in self.grenades.items())

    def refill(self, origin: np.ndarray) -> None:
        """Search again for each smoke whose place or size has been assigned."""
        for smoke, grenade in self.grenades.items():
            if grenade.checked != smoke.revision:
                if grenade.key != fill_key(smoke):
                    self._check_volume(sum(other.volume for other in self.grenades))
                    grenade.key, grenade.fill = fill_key(smoke), self._fill(smoke, origin)
                grenade.checked = smoke.revision

    def shoot(self, start: np.ndarray, direction: np.ndarray, length: float, radius: float, time: float) -> None:
        """Remember the part of a bullet's path that passes smoke, if any does."""
        boxes = np.reshape([grenade.fill.box for grenade in self.grenades.values()], (-1, 2, 3))
        boxes = boxes + np.array([[-1], [1]]) * (radius + HOLE_REACH)
        crossings = np.sort((boxes - start) / np.where(np.abs(direction) < 1e-12, 1e-12, direction), axis=1)
        enter, leave = crossings[:, 0].max(axis=1).clip(0), crossings[:, 1].min(axis=1).clip(None, length)
        if (met := enter <= leave).any():
            self.holes.add(start + direction * enter[met].min(), start + direction * leave[met].max(), radius, time)

    def explode(self, position: np.ndarray, radius: float, time: float) -> None:
        blast = Blast.spreading(land(self._filler, position, 1.0, 0.0, radius), position, radius, time)
        self.blasts = [*self.blasts[1 - MAX_BLASTS :], blast]

    def follow_settings(self, time: float) -> None:
        for smoke, grenade in self.grenades.items():
            if smoke.noise_speed != grenade.roll.rate:
                grenade.roll.set_rate(np.array(smoke.noise_speed), time)

    def expire(self, time: float) -> None:
        self.grenades = {smoke: it for smoke, it in self.grenades.items() if not it.is_spent(time)}
        self.blasts = [blast for blast in self.blasts if time - blast.time < BLAST_LIFE]
        self.holes.expire(time)

    def update(self, commands: Commands, time: float, wind: float, blown: np.ndarray) -> tuple[bool, bool]:
        """Bring the field to `time`. Returns whether it changed, and whether by more than slow rolling."""
        try:
            return self._update(commands, time, wind, blown)
        except BaseException:  # such as exhausted memory, after which smoke must not be left half built
            self._layout.start_over()
            raise

    def _update(self, commands: Commands, time: float, wind: float, blown: np.ndarray) -> tuple[bool, bool]:
        grenades = [grenade for grenade in self.grenades.values() if grenade.shows(time)]
        blasts = [blast for blast in self.blasts if blast.shows(time)]
        reaches = [grenade.reach for grenade in grenades]
        if grenades and blasts:  # only smoke that a blast can throw needs the pages to be thrown into
            boxes = (np.array([it.fill.box for it in group]) for group in (grenades, blasts))
            reaches = np.add(reaches, BLAST_PUSH * overlapping(*boxes).any(axis=1)).tolist()
        claims = [(grenade.fill, reach) for grenade, reach in zip(grenades, reaches, strict=True)]
        upheaval = self._layout.update(commands, claims, [(blast.fill, blast.radius) for blast in blasts])
        if self._tabled != (tabled := [(it.smoke.revision, it.fill) for it in grenades]):
            self._table = GrenadeTable(grenades, self._grenade_rows.values, self._media.pages.styles.values)
            self._media.mixed, self._media.styled = self._table.mixed, self._table.styled
            self._tabled, upheaval = tabled, True
        self._media.caution = self._table.caution * (_TORN_CAUTION if blasts else 1)
        pages, holes = len(self._media.pages.live), len(self.holes.rows)
        if not pages or (not upheaval and self._shown == (time, wind) and self._shown_holes is self.holes.rows):
            return upheaval, upheaval
        calm = self._table.is_calm(time) and not holes and not blasts and self._shown[1:] == (wind,)
        upheaval |= not (calm and self._was_calm)
        self._shown, self._shown_holes, self._was_calm = (time, wind), self.holes.rows, calm

        if self._media.mixed:
            self._media.pages.tints.resize(self._media.pages.field.size)
        self._table.update(time, wind, blown)
        self._media.speed = wind + self._table.speed
        self._table.rows["reach"] = reaches
        self._grenade_rows.write(self._table.rows)
        self._media.pages.styles.write(self._table.styles)
        if blasts:
            describe_blasts(rows := self._blast_rows.values[: len(blasts)], blasts, time)
            self._blast_rows.write(rows)
        self._job.set(holes=holes, mixed=self._media.mixed)
        if holes:
            self.holes.describe(rows := self._hole_rows.values[:holes], time)
            self._hole_rows.write(rows)
            words = pages * -(-holes // 32)
            self._page_holes.reserve(4 * words)
            commands.run("smoke", kernel(_SHADER, "bin_holes"), self._bindings, words)
        commands.run("smoke", self._field_kernel(), self._bindings, pages * NODES)
        return True, upheaval
