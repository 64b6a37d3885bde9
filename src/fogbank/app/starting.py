"""What makes a command start sooner."""

import gc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def starting() -> Iterator[None]:
    """Put a command's imports inside. A driver takes as long to start as they do, and needs no Python meanwhile."""
    gc.disable()  # imports make no garbage, and many objects to search for it
    try:
        from fogbank.gpu import gpu

        with ThreadPoolExecutor(1) as pool:
            pool.submit(gpu)  # if this fails, so does the next call, which can say why
            yield
    finally:
        gc.enable()
