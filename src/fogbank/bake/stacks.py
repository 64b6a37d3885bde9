"""A flipbook's maps on the GPU. Each is a stack of frames, so that one dispatch works on all of them."""

from fogbank.gpu import Bindings, Commands, Record, Texture, kernel, sampler, struct

_SHADER, _MOTION = "bake/stacks.wgsl", "bake/motion.wgsl"
_COARSEST_MOTION = 8  # texels across a frame
_REFINEMENTS = 3  # at each resolution


class Stacks:
    def __init__(self, cell: int, frames: int, overlap: int) -> None:
        self._cell, self._frames, self._overlap = cell, frames, overlap
        self._job = Record("stack job", struct(_SHADER, "StackJob"))
        self._job.set(frames=frames, overlap=overlap)
        self._bindings = Bindings(stack_job=self._job, clamping=sampler())
        self._kept: dict[str, tuple[Texture, Bindings]] = {}
        self._black = Texture("black", "rgba16float", (cell, cell), "read")

    def keep(
        self, commands: Commands, frame: int, name: str, entry: str, *pictures: Texture, unlit: Texture | None = None
    ) -> None:
        """Copy pictures to a stack through an entry of the shader. Submit before another frame is kept."""
        if name not in self._kept:
            stack = Texture(name, "rgba16float", (self._cell, self._cell, self._frames + self._overlap), "write")
            self._kept[name] = stack, Bindings(self._bindings, new_stack=stack)
        _, bindings = self._kept[name]
        for key, picture in zip(("unlit", "first", "second", "third"), (unlit or self._black, *pictures), strict=False):
            bindings[key] = picture
        self._job.set(slice=frame)
        commands.run("keep", kernel(_SHADER, entry), bindings, (self._cell, self._cell))

    def __contains__(self, name: str) -> bool:
        return name in self._kept

    def take(self, name: str) -> Texture:
        """A stack that has all its frames, looped if any overlap. Those that were not kept are clear."""
        stack, _ = self._kept.pop(name)
        return self._made("close_loop", self._cell, stack=stack) if self._overlap else stack

    def normals(self, positive: Texture, negative: Texture, of_clouds: Texture | None) -> Texture:
        normals = self._made("find_normals", self._cell, stack=positive, other=negative)
        return self._made("add_cloud_normals", self._cell, stack=normals, other=of_clouds) if of_clouds else normals

    def straight(self, stack: Texture) -> Texture:
        """Not multiplied by alpha, and spread over the clear pixels."""
        coarser = None
        for level in self._pyramid(stack, 1):
            coarser = self._made("straighten", level.size[0], stack=level, other=coarser or level)
        assert coarser
        return coarser

    def tone_mapped(self, stack: Texture, exposure: float, premultiplied: bool) -> Texture:
        self._job.set(exposure=exposure, premultiply=premultiplied)
        return self._made("tone_map", self._cell, stack=self.straight(stack))

    def motion(self, stack: Texture) -> Texture:
        """Cells a frame, right and up. It is found at half the resolution, which smooths it."""
        motion = Texture("motion", "rgba16float", (1, 1, self._frames), "read")
        levels = self._pyramid(self._made("halve", -(-self._cell // 2), stack=stack), _COARSEST_MOTION)
        for level in levels:
            for _ in range(_REFINEMENTS):
                motion = self._made("refine", level.size[0], _MOTION, stack=level, other=motion)
        motion = self._made("prune", motion.size[0], _MOTION, stack=levels[-1], other=motion)
        return self._made("halve", self._cell, stack=motion)  # the same filter enlarges

    def _pyramid(self, stack: Texture, least: int) -> list[Texture]:
        """Coarsest first."""
        levels = [stack]
        while (side := levels[0].size[0]) > least:
            levels.insert(0, self._made("halve", -(-side // 2), stack=levels[0]))
        return levels

    def _made(self, entry: str, side: int, shader: str = _SHADER, **sources: Texture) -> Texture:
        made = Texture(entry, "rgba16float", (side, side, self._frames), "write")
        with Commands() as commands:
            commands.run(entry, kernel(shader, entry), Bindings(self._bindings, sources, new_stack=made), made.size)
        return made
