"""Signs of life: a bar in a terminal, and a line now and then in a log."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 8.0

_WORKING = "Still working"
_state = _WORKING


@contextmanager
def heartbeat() -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        # Workers are forked meanwhile, so this thread must hold none of `sys.stderr`'s locks.
        with suppress(OSError):
            while not done.wait(SECONDS_BETWEEN_LINES):
                os.write(2, f"{_state}\n".encode())

    if not sys.stderr.isatty():
        threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def track(items: Iterator[T], count: int, doing: str = "Grading") -> Iterator[T]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    global _state
    errors = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # No refreshing thread, since the workers are forked meanwhile.
    with Progress(
        *columns,
        console=errors,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    ) as progress:
        task, _state = progress.add_task(doing, total=count), f"{doing}: 0 of {count}"
        for done, item in enumerate(items, 1):
            yield item
            progress.update(task, completed=done, refresh=done % (count // 100 + 1) == 0)
            _state = f"{doing}: {done} of {count}"
    _state = _WORKING
