import pytest
from screen import Screen


@pytest.fixture(scope="module")
def screen():
    with Screen((1400, 900)) as screen:
        yield screen


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, where new scenes and screenshots go."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
