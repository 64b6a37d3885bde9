"""Works the studio's real window, as a person would."""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np


class Artist:
    def __init__(self, screen, folder, *arguments):
        self.screen, self.folder, self.printed = screen, folder, []
        screen.xdotool("mousemove", 5, 5)
        command = [sys.executable, Path(__file__).with_name("observer.py"), *map(str, arguments)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(command, cwd=folder, env=screen.env, text=True, **pipes)
        self._watchdog = threading.Timer(900, self.process.kill)
        self._watchdog.start()

    def __enter__(self):
        try:
            self.ask("0")
            self.window = self.screen.xdotool("search", "--name", "fogbank").split()[0]
            self.screen.xdotool("windowmove", self.window, 0, 0, "windowfocus", self.window, "mousemove", 9, 9)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._watchdog.cancel()
        self.process.kill()
        self.process.communicate()

    def ask(self, expression):
        """See observer.py."""
        print(expression, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("answer "):
                return json.loads(line.removeprefix("answer "))
            self.printed.append(line)
        raise AssertionError("the studio ended:\n" + "".join(self.printed))

    def until(self, expression):
        deadline = time.monotonic() + 120
        while not self.ask(expression):
            assert time.monotonic() < deadline, expression

    def do(self, *words):
        self.screen.xdotool(*words)
        self.ask("0")

    def press(self, *keys):
        for key in keys:
            self.do("key", key)

    def place(self, where, share=0.5):
        """Of a widget's label, of a point in the world, or of a pixel."""
        if isinstance(where, str):
            left, top, right, bottom = self.ask(f"spots.get({where!r})") or self.ask("list(spots)")
            where = left + share * (right - left), (top + bottom) / 2
        elif len(where) == 3:
            where = self.ask(f"session.camera.project({list(where)}, session.view_size)[:2]")
        return [round(each) for each in where]

    def click(self, where, share=0.5, button=1, holding=None):
        self.do("mousemove", *self.place(where, share), *["keydown", holding] * bool(holding))
        self.do("click", button)
        if holding:
            self.do("keyup", holding)

    def drag(self, start, end, button=1):
        start, end = self.place(start), self.place(end)
        self.do("mousemove", *start)
        self.do("mousedown", button)
        self.do("mousemove", *np.add(start, end) // 2)
        self.do("mousemove", *end)
        self.do("mouseup", button)

    def type_into(self, where, text, share=0.5):
        self.click(where, share, holding="ctrl")
        self.do("type", text)
        self.press("Return")

    def look(self):
        """The screen, once the picture has settled."""
        self.until("session.playing or not (session.viewport.busy or session.catching_up or session.trails)")
        return self.screen.shot().astype(int)

    def reads(self, text):
        return any(text in each for each in self.ask("words"))
