"""Compiled shaders, and the named resources that they run with."""

import functools
import re
from collections.abc import Mapping
from typing import Any

import wgpu

from fogbank.gpu import native
from fogbank.gpu.device import gpu
from fogbank.gpu.failures import explaining
from fogbank.gpu.linking import Constants, Slot, prepare
from fogbank.gpu.resources import Epoch, Group, Memory, Resource, Texture


class Program:
    def __init__(self, path: str, entries: tuple[str, ...], constants: Constants, stages: int) -> None:
        device = gpu().device
        self.name = f"{path}:{entries[0]}"
        self._code, self.slots = prepare(path, entries, constants, gpu())
        self._module = native.create_shader(device, self.name, self._code)
        self.layout = device.create_bind_group_layout(
            entries=[{"binding": slot.number, "visibility": stages, **slot.layout} for slot in self.slots]
        )
        self._pipeline_layout = device.create_pipeline_layout(bind_group_layouts=[self.layout])

    @explaining
    def bind(self, resources: list[Any]) -> wgpu.GPUBindGroup:
        entries = [{"binding": number, "resource": item} for number, item in enumerate(resources)]
        return gpu().device.create_bind_group(label=self.name, layout=self.layout, entries=entries)


class Kernel(Program):
    @explaining
    def __init__(self, path: str, entry: str, constants: Constants) -> None:
        super().__init__(path, (entry,), constants, wgpu.ShaderStage.COMPUTE)
        (sizes,) = re.findall(r"@workgroup_size\((.+?)\)", self._code)
        self.layered = [slot for slot in self.slots if slot.layered]
        self.group_size = tuple(int(size) for size in sizes.split(","))
        self.pipeline = gpu().device.create_compute_pipeline(
            label=self.name, layout=self._pipeline_layout, compute={"module": self._module, "entry_point": entry}
        )


_BLENDS = {
    None: None,
    "tint": {  # colours multiply, and the greatest alpha stays
        "color": {"operation": "add", "src_factor": "dst", "dst_factor": "zero"},
        "alpha": {"operation": "max", "src_factor": "one", "dst_factor": "one"},
    },
}


class Raster(Program):
    """Draws triangles of either winding. Vertex buffer `n` feeds location `n`.

    `depth` is the test that a fragment must pass, or None for a pass with no depth texture.
    """

    @explaining
    def __init__(
        self,
        path: str,
        entries: tuple[str, ...],
        constants: Constants,
        attributes: tuple[tuple[str, int], ...],
        targets: tuple[str, ...],
        depth: str | None = "greater",
        blend: str | None = None,
    ) -> None:
        super().__init__(path, entries, constants, wgpu.ShaderStage.VERTEX | wgpu.ShaderStage.FRAGMENT)
        buffers: list[Any] = [
            {"array_stride": stride, "attributes": [{"format": format, "offset": 0, "shader_location": location}]}
            for location, (format, stride) in enumerate(attributes)
        ]
        fragment: Any = {
            "module": self._module,
            "entry_point": entries[-1],
            "targets": [{"format": f, "blend": _BLENDS[blend]} for f in targets],
        }
        test: Any = {"format": "depth32float", "depth_write_enabled": True, "depth_compare": depth}
        self.pipeline = gpu().device.create_render_pipeline(
            label=self.name,
            layout=self._pipeline_layout,
            vertex={"module": self._module, "entry_point": entries[0], "buffers": buffers},
            fragment=fragment if len(entries) > 1 else None,
            depth_stencil=test if depth else None,
        )


_kernels: dict[str, Kernel] = {}


@functools.cache
def kernel(path: str, entry: str = "main", **constants: bool | int | float | str) -> Kernel:
    """A compute shader, compiled on first use. Each of `constants` becomes a WGSL `const`.

    One that is a string names a file to include as well, for functions that a later package supplies.
    """
    code, _ = prepare(path, (entry,), tuple(sorted(constants.items())), gpu())
    if code not in _kernels:  # constants that it does not use make no difference
        _kernels[code] = Kernel(path, entry, tuple(sorted(constants.items())))
    return _kernels[code]


raster = functools.cache(Raster)


class Bindings(dict[str, Resource]):
    """Resources by the names that shaders give them. A name that is not here is looked up in `parents`."""

    def __init__(self, *parents: Mapping[str, Resource], **resources: Resource) -> None:
        super().__init__(resources)
        self._parents = parents
        self._groups: dict[Program, Group] = {}

    def inherit(self, *parents: Mapping[str, Resource]) -> None:
        """Replace the parents."""
        if list(map(id, parents)) != list(map(id, self._parents)):
            self._parents = parents
            Epoch.now += 1

    def find(self, name: str) -> Resource | None:
        found = self.get(name)
        for parent in self._parents:
            if found is not None:
                break
            found = parent.find(name) if isinstance(parent, Bindings) else parent.get(name)
        return found

    def __setitem__(self, name: str, resource: Resource) -> None:
        if self.get(name) is not resource:
            super().__setitem__(name, resource)
            Epoch.now += 1

    def group(self, program: Program) -> wgpu.GPUBindGroup:
        group = self._groups.get(program)
        if group is None or group.epoch != Epoch.now:
            resources = [self._needed(program, slot) for slot in program.slots]
            bound = [resource.binding for resource in resources]
            if group is None or group.raw is None or bound != group.bound:
                group = self._groups[program] = Group(bound, program.bind(bound))
                for resource in resources:
                    if isinstance(resource, Memory):
                        resource.groups.add(group)
            group.epoch = Epoch.now
        return group.raw

    def _needed(self, program: Program, slot: Slot) -> Resource:
        if (resource := self.find(slot.name)) is None:
            raise KeyError(f"{program.name} needs {slot.name!r}")
        return resource.layers if slot.layered and isinstance(resource, Texture) else resource
