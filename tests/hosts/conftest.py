import contextlib
import os
import queue
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from hosts import stage
from screen import Screen

TESTS = Path(__file__).parents[1]


class Program:
    """A Python program with a window that fills a display of its own."""

    def __init__(self, screen, arguments):
        self.screen, self.printed, self._lines = screen, [], queue.Queue()
        paths = filter(None, [str(TESTS), os.environ.get("PYTHONPATH")])
        env = screen.env | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUNBUFFERED": "1", "SDL_AUDIODRIVER": "dummy"}
        command = [sys.executable, *map(str, arguments)]
        self.process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self._reader = threading.Thread(target=lambda: list(map(self._lines.put, self._read())), daemon=True)
        self._reader.start()

    def _read(self):
        yield from (line.rstrip() for line in self.process.stdout)
        yield None

    def wait_for(self, start):
        """The next line that it prints which starts so."""
        while (line := self._lines.get(timeout=120)) is not None:
            self.printed.append(line)
            if line.startswith(start):
                return line
        raise AssertionError(f"it ended without printing {start!r}:\n" + "\n".join(self.printed))

    def focus(self):
        """There is no window manager to do this."""
        self.screen.xdotool("mousemove", *np.floor_divide(self.screen.size, 2))
        window = self.screen.xdotool(
            "search", "--sync", "--onlyvisible", "--maxdepth", 1, "--any", "--name", "--class", "."
        ).split()[-1]
        self.screen.xdotool("windowmove", window, 0, 0, "windowfocus", "--sync", window)

    def ends_well(self):
        self.printed += iter(lambda: self._lines.get(timeout=120), None)
        assert self.process.wait(30) == 0, "\n".join(self.printed)
        assert not any("Traceback" in line for line in self.printed), "\n".join(self.printed)


@pytest.fixture
def start():
    with contextlib.ExitStack() as stack:

        def start(size, *arguments):
            program = Program(stack.enter_context(Screen(size)), arguments)
            stack.enter_context(program.process)
            stack.callback(program.process.kill)
            return program

        yield start


@pytest.fixture(scope="session")
def colors():
    return stage.measure_colors()
