"""Chooses the adapter and opens the one device that the process shares."""

import contextlib
import functools
import os
import sys
from dataclasses import dataclass

import wgpu
from wgpu.backends.wgpu_native import extras

from fogbank.gpu import native

# Asking for WebGPU's defaults, and not for what the adapter has, makes a shader that needs more fail everywhere.
# Storage buffers are counted in gpu/shaders.py instead, since the software driver is given extra ones.
_LIMITS = {
    "max-texture-dimension-2d": 8192,
    "max-texture-dimension-3d": 2048,
    "max-bind-groups": 4,
    "max-sampled-textures-per-shader-stage": 16,
    "max-storage-textures-per-shader-stage": 4,
    "max-uniform-buffers-per-shader-stage": 12,
    "max-uniform-buffer-binding-size": 1 << 16,
    "max-storage-buffer-binding-size": 1 << 27,
    "max-buffer-size": 1 << 28,
    "max-color-attachment-bytes-per-sample": 32,
    "max-compute-workgroup-storage-size": 1 << 14,
    "max-compute-invocations-per-workgroup": 256,
    "max-compute-workgroups-per-dimension": 65535,
}
_STAMPS, _STAMPS_IN_PASSES = _TIMING = "timestamp-query", "timestamp-query-inside-passes"
_PREFERENCE = {"DiscreteGPU": 0, "IntegratedGPU": 1, "CPU": 3}
DRIVER_ADVICE = (
    "Install your GPU's driver or, with no GPU, Mesa's software one "
    "(Debian and Ubuntu: apt-get install mesa-vulkan-drivers)."
)


class GpuError(RuntimeError):
    """There is no usable graphics adapter."""


@dataclass(frozen=True)
class Gpu:
    device: wgpu.GPUDevice
    name: str
    backend: str
    software: bool  # runs on the CPU, where a branch that is not taken costs as much as one that is

    @functools.cached_property
    def can_time(self) -> bool:
        return _STAMPS in self.device.features

    @functools.cached_property
    def can_time_in_passes(self) -> bool:
        return _STAMPS_IN_PASSES in self.device.features

    @property
    def writes_3d(self) -> bool:
        """wgpu's OpenGL back end lets a shader write only the first slice of a 3D texture."""
        return self.backend != "OpenGL"


def _adapters() -> list[wgpu.GPUAdapter]:
    """The adapters whose description holds `FOGBANK_ADAPTER`, best first."""
    wanted = os.environ.get("FOGBANK_ADAPTER", "").lower()

    def matching() -> list[wgpu.GPUAdapter]:
        found = [adapter for adapter in wgpu.gpu.enumerate_adapters_sync() if wanted in adapter.summary.lower()]
        return sorted(
            found, key=lambda a: (a.info["backend_type"] == "OpenGL", _PREFERENCE.get(a.info["adapter_type"], 2))
        )

    if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        os.environ.setdefault("NODEVICE_SELECT", "1")  # or Mesa's device layer prints errors while it seeks Wayland
    # Starting the OpenGL back end takes away the host's current context, so it starts only as a last resort.
    # No flags means no checking pass before an indirect dispatch. A host may have made the instance already.
    with contextlib.suppress(RuntimeError):
        extras.set_instance_extras(backends=["Primary"], flags=["Empty"])
    if found := matching():
        return found
    native.forget_instance()
    extras.set_instance_extras(backends=["GL"], flags=["Empty"])
    return matching()


def _own_device(adapter: wgpu.GPUAdapter) -> wgpu.GPUDevice:
    limits: dict[str, int | None] = {name: min(limit, adapter.limits[name]) for name, limit in _LIMITS.items()}
    return adapter.request_device_sync(required_features=list(adapter.features & {*_TIMING}), required_limits=limits)


def _shared_device(adapter: wgpu.GPUAdapter) -> wgpu.GPUDevice:
    """wgpu's default device, which pygfx draws with. Its adapter is pygfx's choice, unless one is named."""
    with contextlib.suppress(RuntimeError):  # pygfx may have opened it already
        named = adapter if os.environ.get("FOGBANK_ADAPTER") else None
        wgpu.preconfigure_default_device("fogbank", adapter=named, preferred_features={*_TIMING})
    return wgpu.get_default_device()


@functools.cache
def gpu() -> Gpu:
    failures = []
    for adapter in _adapters():
        try:
            device = _shared_device(adapter) if "pygfx" in sys.modules else _own_device(adapter)
        except RuntimeError as error:
            failures.append(f" {adapter.summary} failed to start: {error}.")
            continue
        info = device.adapter.info
        return Gpu(device, str(info["device"]), str(info["backend_type"]), info["adapter_type"] == "CPU")
    wanted = os.environ.get("FOGBANK_ADAPTER")
    problem = f"No usable adapter matches FOGBANK_ADAPTER={wanted!r}." if wanted else "There is no usable adapter."
    raise GpuError(f"{problem}{''.join(failures)} {DRIVER_ADVICE}")
