"""How fast the adapter is: by its kind, and by the times of past frames, which are fetched without waiting."""

import itertools
from typing import Any

import numpy as np
from wgpu.backends.wgpu_native._ffi import ffi, lib

from fogbank.gpu.commands import Commands, Timer, pass_times
from fogbank.gpu.device import gpu
from fogbank.gpu.resources import Buffer

_tickets = itertools.count(1)
_waiting: dict[int, list[int]] = {}  # where each request's status goes
_interrupts: list[BaseException] = []


def _note(status: int, ticket: object, **_: object) -> None:
    _waiting.pop(int(ffi.cast("uintptr_t", ticket)), []).append(status)


def _interrupted(_kind: object, error: BaseException, traceback: Any) -> None:
    """What a signal's handler raises inside a callback would be lost, so the next `take` raises it."""
    _interrupts.append(error)
    if traceback:
        _note(**traceback.tb_frame.f_locals)


@ffi.callback("WGPUBufferMapCallback", onerror=_interrupted)
def _mapped(status: int, _message: object, ticket: object, _unused: object) -> None:
    _note(status, ticket)


def is_integrated() -> bool:
    """Whether the GPU shares the CPU's chip and memory."""
    return bool(gpu().device.adapter.info["adapter_type"] == "IntegratedGPU")


class LateTimes:
    """`Timer.read` for a running game. A frame's times come a frame or more late, and some frames' never do."""

    def __init__(self, timer: Timer) -> None:
        self._timer = timer
        self._ticks = Buffer("timestamps", "QUERY_RESOLVE")
        self._staging = Buffer("timestamps", "MAP_READ")
        self._names: list[str] = []  # of the passes that are on their way
        self._status: list[int] = []

    def ask(self) -> bool:
        """Send for the times of the frame that was last submitted, unless an earlier frame's are on their way."""
        timer = self._timer
        if self._names or timer.queries is None or not timer.names:
            return False
        self._names, self._status, nbytes = list(timer.names), [], 8 * len(timer.names)
        self._ticks.reserve(nbytes)
        self._staging.reserve(nbytes)
        with Commands() as commands:
            commands.encoder.resolve_query_set(timer.queries, 0, len(self._names), self._ticks.raw, 0)
            commands.encoder.copy_buffer_to_buffer(self._ticks.raw, 0, self._staging.raw, 0, nbytes)
        _waiting[ticket := next(_tickets)] = self._status
        reply = {"mode": lib.WGPUCallbackMode_AllowProcessEvents, "callback": _mapped}
        info = ffi.new("WGPUBufferMapCallbackInfo *", reply | {"userdata1": ffi.cast("void *", ticket)})
        lib.wgpuBufferMapAsync(self._staging.raw._internal, lib.WGPUMapMode_Read, 0, nbytes, info[0])
        return True

    def take(self) -> dict[str, float] | None:
        """Device milliseconds by pass name, once, if those that were asked for have come."""
        if self._names and not self._status:
            lib.wgpuDevicePoll(gpu().device._internal, False, ffi.NULL)
        if _interrupts:
            raise _interrupts.pop()
        if not (self._names and self._status):
            return None
        names, self._names = self._names, []
        if self._status[0] != lib.WGPUMapAsyncStatus_Success:
            return None
        ticks, staging = np.empty(len(names), np.int64), self._staging.raw._internal
        ffi.memmove(ticks, lib.wgpuBufferGetConstMappedRange(staging, 0, ticks.nbytes), ticks.nbytes)
        lib.wgpuBufferUnmap(staging)
        return pass_times(names, ticks)
