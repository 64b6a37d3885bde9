"""Public calls take turns, and each runs to its end.

The process has one device and one queue, and a call leaves its caches half made until it returns. So a second thread
waits for it, and so does Ctrl-C.
"""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds enums, which cost 6 microseconds a call
import functools
import os
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)


class _Turn:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.lock = threading.RLock()
        self.interrupted = False

    def note_interrupt(self, *_: object) -> None:
        """A second Ctrl-C does not wait."""
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True


turn = _Turn()
if hasattr(os, "register_at_fork"):  # a thread that held the lock does not exist in the child
    os.register_at_fork(after_in_child=turn.reset)


def in_turn(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """No other thread's call runs beside this one."""

    @functools.wraps(function)
    def call(*values: Arguments.args, **named: Arguments.kwargs) -> Result:
        with turn.lock:
            return function(*values, **named)

    return call


def _whole(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """As `in_turn`, and Ctrl-C is raised only once it is done. A program's own handler is left alone."""

    @functools.wraps(function)
    def call(*values: Arguments.args, **named: Arguments.kwargs) -> Result:
        with turn.lock:
            if (
                signal.getsignal(signal.SIGINT) is not signal.default_int_handler
                or threading.current_thread() is not threading.main_thread()
            ):
                return function(*values, **named)
            turn.interrupted = False
            try:
                signal.signal(signal.SIGINT, turn.note_interrupt)
                return function(*values, **named)
            finally:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                if turn.interrupted:
                    raise KeyboardInterrupt

    return call


def takes_turns(kind: Class) -> Class:
    """For a class with state on the GPU: its constructor, public methods and setters each run alone and whole."""
    members: dict[str, Any] = {name: it for name, it in vars(kind).items() if name[0] != "_" or name == "__init__"}
    for name, member in members.items():
        if isinstance(member, FunctionType):
            setattr(kind, name, _whole(member))
        elif isinstance(member, classmethod):
            setattr(kind, name, classmethod(_whole(member.__func__)))
        elif isinstance(member, property) and member.fset:
            setattr(kind, name, member.setter(in_turn(member.fset)))
    return kind
