"""A real X display for tests: Xvfb, with input through xdotool and screenshots from the server."""

import os
import subprocess

import numpy as np
from PIL import ImageGrab


class Screen:
    """`with Screen() as screen:` starts a display of its own. Give `screen.env` to the programs that should use it.

    There is no window manager, so keys go to the window under the pointer.
    """

    def __init__(self, size=(1280, 720)):
        self.size = size
        # With -displayfd, Xvfb picks a free number, and prints it once it is ready.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*size), "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        number = self._server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        self.display = f":{number}"
        self.env = {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"}
        self.env["DISPLAY"] = self.display

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.communicate(timeout=10)

    def xdotool(self, *words, timeout=60):
        """Runs xdotool on this display, as in `xdotool("key", "space")`, and gives what it printed."""
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=True, timeout=timeout).stdout

    def shot(self):
        """The whole screen, as (H, W, 3) uint8."""
        return np.asarray(ImageGrab.grab(xdisplay=self.display).convert("RGB"))
