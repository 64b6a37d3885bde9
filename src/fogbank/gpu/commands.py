"""Records named passes, submits them once, times them and reads results back."""

import contextlib
import functools
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import wgpu
from numpy.typing import DTypeLike

from fogbank.gpu import native
from fogbank.gpu.device import gpu
from fogbank.gpu.failures import explained, explaining
from fogbank.gpu.pipelines import Bindings, Kernel, Raster
from fogbank.gpu.resources import Buffer, Texture
from fogbank.turns import in_turn

_MAX_STAMPS = 256
_GROUPS_PER_ROW = 32768  # as in gpu/threads.wgsl
Threads = int | tuple[int, ...] | Buffer


@dataclass(frozen=True)
class Draw:
    pipeline: Raster
    bindings: Bindings
    attributes: Sequence[Buffer]
    indices: Buffer
    index_count: int
    instances: int = 1


class _Dispatch(NamedTuple):
    name: str
    kernel: Kernel
    bindings: Bindings
    threads: Threads
    times: int

    def size(self) -> float:
        if isinstance(self.threads, Buffer):
            return math.inf
        return math.prod(self.threads) if isinstance(self.threads, tuple) else self.threads


class Timer:
    """Device times of the passes of the last `Commands` that it was given to, and host times if `host` is not None."""

    @explaining
    def __init__(self) -> None:
        self.names: list[str] = []  # for each timestamp, the pass that it ends, or "" where it only begins one
        self.host: dict[str, float] | None = None  # milliseconds by pass name
        self._lapped, self._recording = 0.0, ""
        self.queries = gpu().device.create_query_set(type="timestamp", count=_MAX_STAMPS) if gpu().can_time else None
        self._ticks = Buffer("timestamps", "QUERY_RESOLVE", 8 * _MAX_STAMPS)

    def start(self) -> None:
        self.names = []
        if self.host is not None:
            self.host, self._lapped, self._recording = {}, time.perf_counter(), ""

    def lap(self, name: str, recording: bool = False) -> None:
        """Charge the host's time since the last lap to this pass, which it went to prepare and record.

        A pass that the caller is still `recording` also gets the time up to the next lap.
        """
        if self.host is not None:
            now, charged = time.perf_counter(), self._recording or name
            self.host[charged] = self.host.get(charged, 0.0) + 1e3 * (now - self._lapped)
            self._lapped, self._recording = now, name if recording else ""

    def read(self) -> dict[str, float]:
        """Milliseconds by pass name; empty where the adapter has no timestamps."""
        if self.queries is None or not self.names:
            return {}
        commands = Commands()
        commands.encoder.resolve_query_set(self.queries, 0, len(self.names), self._ticks.raw, 0)
        return pass_times(self.names, commands.read(self._ticks, np.int64, (len(self.names),)))


def pass_times(names: list[str], ticks: np.ndarray) -> dict[str, float]:
    """Milliseconds by name, from a timestamp for each of `Timer.names`."""
    times = dict.fromkeys(filter(None, names), 0.0)
    scale, start = native.nanoseconds_a_tick(gpu().device) / 1e6, int(ticks[0])
    for name, tick in zip(names, ticks.tolist(), strict=True):
        if name:
            times[name] += max(tick - start, 0) * scale
        if name or not gpu().software:  # Mesa's stamps at the start of a pass may be late
            start = tick
    return times


@functools.cache
def _staging() -> Buffer:
    return Buffer("read-back", "MAP_READ")


class Commands:
    """A list of passes. Leaving a `with` block submits it, on an error too: caches count on what they recorded."""

    def __init__(self, timer: Timer | None = None) -> None:
        self._timer = timer
        self._encoder: wgpu.GPUCommandEncoder | None = None
        self._pass: native.ComputePass | None = None
        self._name = ""
        self._waiting: list[_Dispatch] = []
        self._putting_off = False
        self._lap = timer.lap if timer is not None and timer.host is not None else None
        if timer is not None:
            timer.start()
            if gpu().software:
                native.ComputePass(self.encoder, self._timestamps("", "")).end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.submit()

    @property
    def encoder(self) -> wgpu.GPUCommandEncoder:
        """The encoder, outside any pass."""
        if self._putting_off:
            self.catch_up()
        return self._outside_passes()

    def _outside_passes(self) -> wgpu.GPUCommandEncoder:
        self._end_pass()
        if self._encoder is None:
            self._encoder = native.Encoder(gpu().device)
        return self._encoder

    def _timestamps(self, *names: str) -> native.Stamps:
        """Where to write one for each of these `Timer.names`."""
        timer = self._timer
        if timer is None or timer.queries is None or len(timer.names) + len(names) > _MAX_STAMPS:
            return None
        timer.names += names
        return timer.queries, len(timer.names) - len(names)

    @contextlib.contextmanager
    def putting_off(self) -> Iterator[None]:
        """Dispatches in this block wait, in order, for others that leave a GPU `room`, or for `catch_up` or `submit`.

        Until then, nothing may use what they write.
        """
        self._putting_off = True
        try:
            yield
        finally:
            self._putting_off = False

    def catch_up(self) -> None:
        """Record what has been put off."""
        while self._waiting:
            self._record(work := self._waiting.pop(0), work.name)

    def overlap(self) -> None:
        """Let a GPU run the next dispatches side by side, as far as none writes what another uses."""
        # wgpu moves the waits for earlier work to the start of a pass, and otherwise puts them between dispatches.
        self._end_pass()

    def _end_pass(self) -> None:
        if self._pass is not None:
            self._pass.end()
            self._pass = None

    def run(
        self, name: str, kernel: Kernel, bindings: Bindings, threads: Threads, times: int = 1, room: bool = False
    ) -> None:
        """Dispatch at least `threads` threads, or as many workgroups as a buffer says.

        Dispatches in a row with one `name` are timed together. With a single count, the shader calls `thread_index`.
        One that mostly waits for memory has `room` beside it for the first of those that were put off.
        """
        if threads == 0:
            return
        work = _Dispatch(name, kernel, bindings, threads, times)
        if self._putting_off:
            self._waiting.append(work)
        elif room and self._waiting:
            self._record_together(work, self._waiting.pop(0))
        else:
            self._record(work, name)

    def _record_together(self, work: _Dispatch, other: _Dispatch) -> None:
        """A timestamp between the two would part them, so a GPU times them as one."""
        both = "" if gpu().software else f"{work.name} + {other.name}"
        self.overlap()
        for it in sorted((work, other), key=_Dispatch.size):  # the smaller would otherwise wait for a place
            self._record(it, both or it.name)
        if both:  # more of the first's name may join them
            self._name = work.name

    def _record(self, work: _Dispatch, timed_as: str) -> None:
        if self._lap:
            self._lap(work.name, True)
        self._dispatch(timed_as, *work[1:])
        if self._lap:
            self._lap(work.name)

    def _dispatch(self, name: str, kernel: Kernel, bindings: Bindings, threads: Threads, times: int) -> None:
        if self._pass is None or (name != self._name and self._timer is not None):
            self._pass, self._name = self._pass_for(name), name
        self._pass.bind(kernel.pipeline, bindings.group(kernel))
        if isinstance(threads, Buffer):
            self._pass.dispatch_indirect(threads.raw)
            return
        if isinstance(threads, tuple):
            groups = [-(-count // size) for count, size in zip(threads, kernel.group_size, strict=True)]
        else:
            count = -(-threads // kernel.group_size[0])
            groups = [min(count, _GROUPS_PER_ROW), -(-count // _GROUPS_PER_ROW)]
        for _ in range(times):
            self._pass.dispatch(*groups)
        for slot in kernel.layered:
            if isinstance(written := bindings.find(slot.name), Texture):
                written.copy_layers(self._outside_passes())

    def _pass_for(self, name: str) -> native.ComputePass:
        """A pass of WebGPU's costs the host and the device time, so one serves many names where the adapter allows."""
        if not gpu().can_time_in_passes:
            return native.ComputePass(self._outside_passes(), self._timestamps("", name))
        if (shared := self._pass) is None:
            shared = native.ComputePass(self._outside_passes())
            shared.owed = self._timestamps("")
        shared.stamp()
        shared.owed = self._timestamps(name)
        return shared

    def draw(self, name: str, targets: Sequence[Texture], depth: Texture, bundles: Sequence["Bundle"]) -> None:
        """Clear the targets to zero, and draw."""
        views = [target.binding for target in targets]
        native.draw(self.encoder, views, depth.binding, [bundle.raw for bundle in bundles], self._timestamps("", name))
        if self._lap:
            self._lap(name)

    def raster(self, name: str, target: Texture, clear: bool) -> native.RasterPass:
        """Begin a pass that draws to one depth or colour texture. End it before recording anything else."""
        if self._lap:
            self._lap(name, True)
        is_depth = target.format.startswith("depth")
        return native.RasterPass(self.encoder, target.binding, is_depth, clear, self._timestamps("", name))

    def submit(self) -> None:
        self.catch_up()
        if self._encoder is not None:
            encoder, self._encoder = self.encoder, None
            try:
                native.submit(gpu().device, encoder)
            except wgpu.GPUError as error:
                raise explained(error) from None
            if self._lap:
                self._lap("submit")

    @in_turn
    def read(
        self, buffer: Buffer, dtype: DTypeLike, shape: tuple[int, ...], out: np.ndarray | None = None
    ) -> np.ndarray:
        """Submit, wait, and return a copy of the start of `buffer`."""
        result = np.empty(shape, dtype) if out is None else out
        nbytes = -(-result.nbytes // 4) * 4
        self.catch_up()
        staging = _staging()
        staging.reserve(nbytes)
        self.encoder.copy_buffer_to_buffer(buffer.raw, 0, staging.raw, 0, nbytes)
        self.submit()
        try:
            native.read_buffer(gpu().device, staging.raw, result)
        except wgpu.GPUError as error:
            raise explained(error) from None
        return result


class Bundle:
    """Draws that are recorded once and replayed at no cost to Python."""

    @explaining
    def __init__(self, targets: Sequence[str], draws: Iterable[Draw]) -> None:
        work = gpu().device.create_render_bundle_encoder(color_formats=targets, depth_stencil_format="depth32float")
        for draw in draws:
            work.set_pipeline(draw.pipeline.pipeline)
            work.set_bind_group(0, draw.bindings.group(draw.pipeline))
            for location, buffer in enumerate(draw.attributes):
                work.set_vertex_buffer(location, buffer.raw)
            work.set_index_buffer(draw.indices.raw, "uint32")
            work.draw_indexed(draw.index_count, draw.instances)
        self.raw = work.finish()
