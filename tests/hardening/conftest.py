import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

_OPENING = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})
import os, numpy as np, fogbank as fb
from helpers import *

def failure(call):
    try:
        call()
    except fb.GpuError as error:
        return str(error)
"""


@pytest.fixture
def program(tmp_path):
    """Runs a program in a process of its own, with the tests' helpers, and returns what it printed."""

    def run(text):
        command = [sys.executable, "-c", _OPENING + textwrap.dedent(text)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def ctrl_c():
    """A shell ignores SIGINT in its background jobs."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
