import pytest
from bake.playing import Screen


@pytest.fixture(scope="module")
def screen():
    made = Screen()
    yield made
    made.context.release()
