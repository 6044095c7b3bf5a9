"""A pool of processes that ends with the process that started it, however that ends."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")

# Read when PyTorch or scikit-learn is imported. A fork would wait for ever on its parent's threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def workers(count: int, set_up: Callable[[], None] | None = None) -> Iterator[ProcessPoolExecutor]:
    # A fork has its imports done, but is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    started = context.Value("i", 0)
    pool = ProcessPoolExecutor(count, context, _start, (count, started, set_up))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def as_they_finish(
    function: Callable[..., T],
    arguments: Iterable[tuple[Any, ...]],
    set_up: Callable[[], None] | None = None,
    jobs: int | None = None,
) -> Iterator[T]:
    """Call it on every core. Unlike a pool's `map`, this holds only a few arguments at a time."""
    queue, jobs = iter(arguments), jobs or core_count()
    if first := list(islice(queue, 4 * jobs)):
        with workers(min(jobs, len(first)), set_up) as pool:
            running = {pool.submit(function, *each) for each in first}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                running |= {pool.submit(function, *each) for each in islice(queue, len(done))}
                yield from (future.result() for future in done)


def _start(count: int, started: Any, set_up: Callable[[], None] | None) -> None:
    if sys.platform == "linux" and count == core_count():
        # A worker and its sandbox take turns, which is several times quicker on one core.
        with started.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[started.value]])
            started.value += 1
    # Workers keep many small objects, and collecting among them took a sixth of their time.
    gc.freeze()
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if set_up:
        set_up()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
