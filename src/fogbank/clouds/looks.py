"""The looks of one world's clouds on the GPU."""

import numpy as np

from fogbank.clouds.look import MAX_BANDS, CloudLook
from fogbank.clouds.slots import Slots, holding
from fogbank.edits import Inbox
from fogbank.gpu import Bindings, Buffer, Texture, struct

_ROW = 64  # looks to a row of the texture, as in clouds/paint.wgsl


def band_colors(look: CloudLook) -> np.ndarray:
    """(bands, 3), darkest first."""
    if look.ramp:
        return np.array(look.ramp)
    shadow, lit = np.sqrt(look.shadow), np.sqrt(look.lit)
    shares = np.linspace(0, 1, look.bands)[:, None] if look.bands > 1 else np.ones((1, 1))
    # The shadow's strongest channel lightens first, so the middle bands keep its hue and do not go grey.
    strength = (shadow - shadow.min()) / max(np.ptp(shadow), 1e-9)
    return (shadow + (lit - shadow) * shares ** (1.45 - 0.9 * strength**3)) ** 2


class Looks:
    def __init__(self) -> None:
        self.slots: Slots[CloudLook] = Slots()
        self._inbox = Inbox()
        self._rows = np.zeros(_ROW, struct("clouds/look.wgsl", "Look"))
        self._colors = np.zeros((_ROW, MAX_BANDS, 4), np.float16)
        self._table, self._ramps = Buffer("cloud looks"), Texture("cloud ramps", "rgba16float", (1, 1), "read")
        self.bindings = Bindings(cloud_looks=self._table, cloud_ramps=self._ramps)

    def take(self, look: CloudLook) -> None:
        if self.slots.take(look):
            self._inbox.followed.add(look)
            self._inbox.edits[look] = set()

    def release(self, look: CloudLook) -> None:
        if self.slots.release(look):
            self._inbox.forget(look)

    def upload(self) -> None:
        edits = self._inbox.edits
        for look in edits:
            assert isinstance(look, CloudLook)
            slot, colors = self.slots[look], band_colors(look)
            self._rows, self._colors = (holding(table, slot | (_ROW - 1)) for table in (self._rows, self._colors))
            values = look.__dict__ | {"bands": len(colors)}
            self._rows[slot] = tuple(values[name] for name in self._rows.dtype.names or ())
            self._colors[slot, :, :3] = colors[-1]
            self._colors[slot, : len(colors), :3] = colors
        if edits:
            self._table.write(self._rows)
            self._ramps.resize((_ROW * MAX_BANDS, len(self._colors) // _ROW))
            self._ramps.write(self._colors.reshape(-1, _ROW * MAX_BANDS, 4))
            edits.clear()
