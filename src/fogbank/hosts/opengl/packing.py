"""Brings the layers back from the device, packed.

The words are a count, a slot for each block of 4 x 4 pixels, and an atlas. Each row of the atlas holds texels of
`added`, then as many of `kept`. The blocks' corners come first, then 16 texels for each block that needs them.
"""

from dataclasses import dataclass

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Record, Texture, kernel, struct

MAX_PIXELS = 15_000_000  # if no block is smooth, they still fit one storage buffer
_SHADER = "hosts/opengl/packing.wgsl"
_MOST_ROWS = 8192


@dataclass(frozen=True)
class Packed:
    words: np.ndarray  # which the next two are views of
    slots: np.ndarray  # (rows, columns)
    atlas: np.ndarray  # (rows, 2, texels)
    most_rows: int  # that an atlas can have at this size


class Packer:
    def __init__(self, added: Texture, kept: Texture) -> None:
        self._added = added
        self._job = Record("packing job", struct(_SHADER, "PackingJob"))
        self._buffer = Buffer("packed layers")
        self._bindings = Bindings(packing_job=self._job, added=added, kept=kept, packed=self._buffer)
        self._words = np.empty(0, np.uint32)
        self._count = 0
        self.nbytes = 0  # that the last frame read back

    def read(self, commands: Commands) -> Packed:
        """The arrays last until the next call."""
        columns, rows = (-(-side // 4) + 1 for side in self._added.size)
        blocks = (columns - 1) * (rows - 1)
        width = -(-max(columns, -(-16 * blocks // (_MOST_ROWS - rows))) // 16) * 16
        start = 1 + columns * rows

        def atlas_rows(count: int) -> int:
            return rows + -(-16 * min(count, blocks) // width)

        def end(count: int) -> int:
            return start + 2 * width * atlas_rows(count)

        if len(self._words) != end(blocks):
            self._words = np.empty(end(blocks), np.uint32)
            self._buffer.reserve(self._words.nbytes)
        self._buffer.write(np.zeros(1, np.uint32))
        self._job.set(corners=(columns, rows), width=width, atlas=start - 1)
        commands.run("packing", kernel(_SHADER), self._bindings, (columns, rows))

        # Asking for the count first would cost a second wait, so this frame is taken to be much like the last.
        words = self._words[: end(self._count * 9 // 8 + 256)]
        self._count = int(commands.read(self._buffer, np.uint32, words.shape, out=words)[0])
        self.nbytes = words.nbytes
        if end(self._count) > len(words):
            words = self._words[: end(self._count)]
            self.nbytes += commands.read(self._buffer, np.uint32, words.shape, out=words).nbytes
        atlas = words[start : end(self._count)].reshape(-1, 2, width)
        return Packed(words[: end(self._count)], words[1:start].reshape(rows, columns), atlas, atlas_rows(blocks))
