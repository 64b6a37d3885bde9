"""The few calls that go straight to wgpu-native, which the pinned release of wgpu wraps.

Its Python wrappers take 10 to 60 microseconds each, which would be most of what a frame or a query costs. Mistakes in
a pass still raise, when its encoder is finished.
"""

import ctypes
import functools
import os
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
import wgpu
from wgpu.backends.wgpu_native import _api, _helpers
from wgpu.backends.wgpu_native._ffi import ffi, lib

from fogbank.gpu.c_types import look_up_plain_types

look_up_plain_types(ffi)
_checked = _api.libf
_map_status: list[int | BaseException] = []


class _Forked:
    """Stands in for the library in a forked child, where the driver's threads are gone and a call would hang."""

    def __getattr__(self, name: str) -> NoReturn:
        from fogbank.gpu.device import GpuError

        raise GpuError(
            "This process was forked after the graphics device was opened, and cannot use it. Fork before making any "
            'World or FogOfWar, or start workers with multiprocessing.get_context("spawn").'
        )


def _disown() -> None:
    global _checked, lib
    if _helpers._the_instance is not None:
        _checked = lib = _api.libf = _Forked()
        _api.GPUObjectBase._release = _api.GPUDevice._release = lambda _: None  # they are still the parent's
        # A driver's exit handlers may wait for those threads too. The last to be registered runs first, after Python
        # has finished, and is given the exit status.
        if hasattr(libc := ctypes.CDLL(None), "on_exit"):
            libc.on_exit(libc._exit, None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def forget_instance() -> None:
    """wgpu has no public way to start again with other back ends."""
    _helpers._the_instance = None


def create_shader(device: wgpu.GPUDevice, name: str, code: str) -> wgpu.GPUShaderModule:
    """With bounds checks, but without the 64-bit counter that wgpu adds to each loop in case it never ends."""
    text = ffi.from_buffer(code.encode())
    wgsl = ffi.new("WGPUShaderSourceWGSL *", [[ffi.NULL, lib.WGPUSType_ShaderSourceWGSL], [text, len(text)]])
    label = ffi.from_buffer(name.encode())  # held by a name, since the descriptor does not keep it alive
    descriptor = ffi.new("WGPUShaderModuleDescriptor *", [ffi.addressof(wgsl.chain), [label, len(label)]])
    module = _checked.wgpuDeviceCreateShaderModuleTrusted(
        device._internal, descriptor, lib.WGPUShaderRuntimeChecks_BoundsChecks
    )
    return _api.GPUShaderModule(name, module, device)


def nanoseconds_a_tick(device: wgpu.GPUDevice) -> float:
    return lib.wgpuQueueGetTimestampPeriod(device.queue._internal)


def can_present(context: Any, device: wgpu.GPUDevice) -> bool:
    """wgpu makes up formats for a window that has none, and then aborts the process at the first frame."""
    found = ffi.new("WGPUSurfaceCapabilities *")
    _checked.wgpuSurfaceGetCapabilities(context._surface_id, device.adapter._internal, found)
    formats = found.formatCount
    lib.wgpuSurfaceCapabilitiesFreeMembers(found[0])
    return bool(formats)


class Encoder(_api.GPUCommandEncoder):
    """No Python runs as it is freed, where what a signal's handler raised would be lost."""

    __del__ = int

    def __init__(self, device: wgpu.GPUDevice) -> None:
        raw = lib.wgpuDeviceCreateCommandEncoder(device._internal, ffi.NULL)
        self._label, self._device, self._internal = "", device, ffi.gc(raw, lib.wgpuCommandEncoderRelease)


def submit(device: wgpu.GPUDevice, encoder: wgpu.GPUCommandEncoder) -> None:
    finished = _checked.wgpuCommandEncoderFinish(encoder._internal, ffi.NULL)
    try:
        _checked.wgpuQueueSubmit(device.queue._internal, 1, [finished])
    finally:
        lib.wgpuCommandBufferRelease(finished)


def write_buffer(device: wgpu.GPUDevice, buffer: wgpu.GPUBuffer, data: Any) -> None:
    source = ffi.from_buffer(data)
    _checked.wgpuQueueWriteBuffer(device.queue._internal, buffer._internal, 0, source, len(source))


@functools.cache
def _map_callback() -> tuple[Any, Any]:
    # Python runs a signal's handler as soon as it can, which is here, where what that raises would be lost.
    callback = ffi.callback(
        "WGPUBufferMapCallback",
        lambda status, *_: _map_status.append(status),
        onerror=lambda _kind, error, _traceback: _map_status.insert(0, error),
    )
    return ffi.new(
        "WGPUBufferMapCallbackInfo *", {"mode": lib.WGPUCallbackMode_AllowProcessEvents, "callback": callback}
    ), callback


def read_buffer(device: wgpu.GPUDevice, buffer: wgpu.GPUBuffer, out: np.ndarray) -> None:
    """Wait in this thread, and not by way of wgpu's polling one, and fill `out`."""
    nbytes = -(-out.nbytes // 4) * 4
    _map_status.clear()
    try:
        _checked.wgpuBufferMapAsync(buffer._internal, lib.WGPUMapMode_Read, 0, nbytes, _map_callback()[0][0])
        while not _map_status:
            _checked.wgpuDevicePoll(device._internal, True, ffi.NULL)
        if isinstance(status := _map_status.pop(0), BaseException):
            raise status
        if status != lib.WGPUMapAsyncStatus_Success:
            raise wgpu.GPUError("the result did not come back, so the device is lost")
        ffi.memmove(out, _checked.wgpuBufferGetConstMappedRange(buffer._internal, 0, nbytes), out.nbytes)
    finally:
        lib.wgpuBufferUnmap(buffer._internal)


Stamps = tuple[wgpu.GPUQuerySet, int] | None  # where timestamps go, such as the two of a pass


def _stamp_writes(stamps: Stamps) -> Any:
    if stamps is None:
        return ffi.NULL
    return ffi.new("WGPUPassTimestampWrites *", [ffi.NULL, stamps[0]._internal, stamps[1], stamps[1] + 1])


def _begin(
    encoder: wgpu.GPUCommandEncoder,
    targets: list[wgpu.GPUTextureView],
    depth: wgpu.GPUTextureView | None,
    clear: bool,
    stamps: Stamps,
) -> Any:
    load, store = lib.WGPULoadOp_Clear if clear else lib.WGPULoadOp_Load, lib.WGPUStoreOp_Store
    whole = lib.WGPU_DEPTH_SLICE_UNDEFINED
    colors = ffi.new(
        "WGPURenderPassColorAttachment[]", [[ffi.NULL, t._internal, whole, ffi.NULL, load, store] for t in targets]
    )
    z = ffi.NULL
    if depth is not None:
        z = ffi.new("WGPURenderPassDepthStencilAttachment *", [ffi.NULL, depth._internal, load, store])
    writes = _stamp_writes(stamps)
    descriptor = ffi.new(
        "WGPURenderPassDescriptor *", [ffi.NULL, [ffi.NULL, 0], len(targets), colors, z, ffi.NULL, writes]
    )
    return lib.wgpuCommandEncoderBeginRenderPass(encoder._internal, descriptor)


def draw(
    encoder: wgpu.GPUCommandEncoder,
    targets: list[wgpu.GPUTextureView],
    depth: wgpu.GPUTextureView,
    bundles: list[wgpu.GPURenderBundle],
    stamps: Stamps,
) -> None:
    """A render pass that clears its attachments to zero and replays the bundles."""
    work = _begin(encoder, targets, depth, True, stamps)
    lib.wgpuRenderPassEncoderExecuteBundles(work, len(bundles), [bundle._internal for bundle in bundles])
    lib.wgpuRenderPassEncoderEnd(work)
    lib.wgpuRenderPassEncoderRelease(work)


class RasterPass:
    """A render pass with one attachment, whose draws are given one by one."""

    def __init__(
        self, encoder: wgpu.GPUCommandEncoder, target: wgpu.GPUTextureView, is_depth: bool, clear: bool, stamps: Stamps
    ) -> None:
        self._raw = _begin(encoder, [] if is_depth else [target], target if is_depth else None, clear, stamps)

    def bind(self, pipeline: wgpu.GPURenderPipeline, group: wgpu.GPUBindGroup) -> None:
        lib.wgpuRenderPassEncoderSetPipeline(self._raw, pipeline._internal)
        lib.wgpuRenderPassEncoderSetBindGroup(self._raw, 0, group._internal, 0, ffi.NULL)

    def aim(self, viewport: Sequence[int], scissor: Sequence[int]) -> None:
        """Each is left, top, width and height."""
        lib.wgpuRenderPassEncoderSetViewport(self._raw, *viewport, 0, 1)
        lib.wgpuRenderPassEncoderSetScissorRect(self._raw, *scissor)

    def feed(self, attributes: Sequence[wgpu.GPUBuffer], indices: wgpu.GPUBuffer) -> None:
        for location, buffer in enumerate(attributes):
            lib.wgpuRenderPassEncoderSetVertexBuffer(self._raw, location, buffer._internal, 0, buffer.size)
        lib.wgpuRenderPassEncoderSetIndexBuffer(
            self._raw, indices._internal, lib.WGPUIndexFormat_Uint32, 0, indices.size
        )

    def draw(self, vertices: int, first_instance: int, instances: int) -> None:
        lib.wgpuRenderPassEncoderDraw(self._raw, vertices, instances, 0, first_instance)

    def draw_indexed(self, first: int, count: int, first_instance: int, instances: int) -> None:
        lib.wgpuRenderPassEncoderDrawIndexed(self._raw, count, instances, first, 0, first_instance)

    def end(self) -> None:
        lib.wgpuRenderPassEncoderEnd(self._raw)
        lib.wgpuRenderPassEncoderRelease(self._raw)


class ComputePass:
    def __init__(self, encoder: wgpu.GPUCommandEncoder, stamps: Stamps = None) -> None:
        writes = _stamp_writes(stamps)
        descriptor = ffi.new("WGPUComputePassDescriptor *", {"timestampWrites": writes})
        self._raw = lib.wgpuCommandEncoderBeginComputePass(encoder._internal, descriptor)
        self.owed: Stamps = None  # one that is written inside the pass, by `stamp` or at its end. Not all adapters can

    def stamp(self) -> None:
        if self.owed is not None:
            lib.wgpuComputePassEncoderWriteTimestamp(self._raw, self.owed[0]._internal, self.owed[1])

    def bind(self, pipeline: wgpu.GPUComputePipeline, group: wgpu.GPUBindGroup) -> None:
        lib.wgpuComputePassEncoderSetPipeline(self._raw, pipeline._internal)
        lib.wgpuComputePassEncoderSetBindGroup(self._raw, 0, group._internal, 0, ffi.NULL)

    def dispatch(self, x: int, y: int = 1, z: int = 1) -> None:
        lib.wgpuComputePassEncoderDispatchWorkgroups(self._raw, x, y, z)

    def dispatch_indirect(self, groups: wgpu.GPUBuffer) -> None:
        lib.wgpuComputePassEncoderDispatchWorkgroupsIndirect(self._raw, groups._internal, 0)

    def end(self) -> None:
        self.stamp()
        lib.wgpuComputePassEncoderEnd(self._raw)
        lib.wgpuComputePassEncoderRelease(self._raw)
