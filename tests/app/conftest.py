import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from fogbank.app.cli import app


@pytest.fixture
def python(tmp_path):
    """Runs Python in a process of its own, in `tmp_path`, and checks its status. Keywords add to its environment."""

    def run(*arguments, status=0, **environment):
        command = [sys.executable, *map(str, arguments)]
        env = {key: value for key, value in os.environ.items() if key != "DISPLAY"} | environment  # so, no window
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def fogbank(python):
    return lambda *arguments, **options: python("-m", "fogbank", *arguments, **options)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The same in this process, which has its imports and shaders already."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run
