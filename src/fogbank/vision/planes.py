"""What each team sees and remembers, as the planes of bits in vision/planes.wgsl."""

import weakref

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Record, gpu, kernel, struct
from fogbank.vision.grid import Grid

MAX_BITS = 1 << 30  # cells x teams x layers, which fill the largest buffer that WebGPU promises
SHADER = "vision/planes.wgsl"


class Scratch(Buffer):
    """A buffer that is often cleared."""

    def __init__(self, name: str, nbytes: int = 256, usage: str = "STORAGE") -> None:
        super().__init__(name, usage, nbytes)
        self._alone = Bindings(wiped=weakref.proxy(self))  # a cycle would keep its memory until a collection

    def wipe(self, commands: Commands, nbytes: int) -> None:
        """Make room for `nbytes`, and zero at least those."""
        self.reserve(nbytes)
        if gpu().software:  # there it is a memset, whereas on a GPU it would split the pass
            commands.encoder.clear_buffer(self.raw, 0, nbytes)
        else:
            commands.run("sight", kernel(SHADER, "wipe"), self._alone, -(-nbytes // 16))


class Planes:
    def __init__(self, grid: Grid, teams: int, layers: int) -> None:
        self._grid, self.teams, self.layers = grid, teams, layers
        self._words = grid.words * grid.rows
        self.nbytes = 4 * self._words * teams * layers
        if 8 * self.nbytes > MAX_BITS:
            raise ValueError(f"size, teams and layers must multiply to at most {MAX_BITS:,} cells")
        self.revision = 0
        self.used = 1  # planes past these have always been empty, so teams with no units cost nothing
        self.allies = np.uint32(1) << np.arange(teams, dtype=np.uint32)
        self.has_standing = self.has_revealed = self._has_allies = False
        self.moving, self.standing = Scratch("moving sight", self.nbytes), Scratch("standing sight")
        self.visible, self.explored = Buffer("visible", nbytes=self.nbytes), Buffer("explored", nbytes=self.nbytes)
        self.revealed, self._allies, self._plane = Buffer("revealed"), Buffer("allies"), Buffer("one plane")
        self._earlier = Buffer("visible before"), Buffer("explored before")
        self._choice = Record("chosen planes", struct(SHADER, "Choice"))
        job = Record("plane job", struct(SHADER, "PlaneJob"))
        job.set(words=self._words, row_words=grid.words, columns=grid.columns, teams=teams, layers=layers)
        self.bindings = Bindings(plane_job=job, choice=self._choice, allies=self._allies, revealed=self.revealed)
        self.bindings.update(moving=self.moving, standing=self.standing, visible=self.visible, explored=self.explored)
        self.bindings.update(picked=self._plane, stamp=self._plane)
        self.bindings.update(was_visible=self._earlier[0], was_explored=self._earlier[1])
        buffers = self.visible, self.explored, self.revealed
        self._upon = {buffer: Bindings(self.bindings, chosen=buffer, stamped=buffer) for buffer in buffers}

    @property
    def used_bytes(self) -> int:
        return 4 * self._words * self.used

    def set_allies(self, allies: np.ndarray) -> None:
        self.allies, self._has_allies = allies, bool((allies & (allies - 1)).any())
        self._allies.write(allies)

    def allied(self, team: int) -> np.ndarray:
        """For each team, whether `team` has its sight."""
        return (int(self.allies[team]) >> np.arange(self.teams)) & 1 == 1

    def span(self, team: int, layer: int | None) -> tuple[int, int]:
        """The first and the number of a team's planes."""
        return team * self.layers + (layer or 0), self.layers if layer is None else 1

    def keep(self, commands: Commands) -> None:
        """Copy what is shown now, for the picture to fade from."""
        for now, before in zip((self.visible, self.explored), self._earlier, strict=True):
            before.reserve(self.nbytes)
            commands.encoder.copy_buffer_to_buffer(now.raw, 0, before.raw, 0, self.nbytes)

    def publish(self, commands: Commands) -> None:
        """Work out what is visible from what is drawn and revealed, and remember it."""
        shared = self._has_allies or self.has_revealed
        if shared:
            self.used = self.teams * self.layers
        if shared and not self._has_allies:
            self._allies.write(self.allies)
        program = kernel(SHADER, "publish", STANDING=self.has_standing, REVEALED=self.has_revealed, SHARED=shared)
        commands.run("sight", program, self.bindings, self.used_bytes // 4)
        self.revision += 1

    def mark(self, buffer: Buffer, first: int, count: int, mask: np.ndarray, value: bool) -> None:
        """Set or clear cells in some planes of `explored` or `revealed`."""
        if buffer is self.revealed:
            buffer.reserve(self.nbytes // self.layers)
            self.has_revealed = True
        self._plane.write(self._grid.pack(mask))
        self._choice.set(first=first, count=count)
        with Commands() as commands:
            commands.run("mark", kernel(SHADER, "mark", SETTING=value), self._upon[buffer], self._words)

    def read(self, buffer: Buffer, first: int, count: int) -> np.ndarray:
        """The words of some planes, ORed together."""
        commands = Commands()
        if (first, count) != (0, 1):
            self._plane.reserve(4 * self._words)
            self._choice.set(first=first, count=count)
            commands.run("pick", kernel(SHADER, "pick"), self._upon[buffer], self._words)
            buffer = self._plane
        return commands.read(buffer, np.uint32, (self._grid.rows, self._grid.words))

    def read_all(self, buffer: Buffer, planes: int) -> np.ndarray:
        return Commands().read(buffer, np.uint32, (planes, self._grid.rows, self._grid.words))
