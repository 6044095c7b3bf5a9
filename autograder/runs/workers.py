"""A pool of processes that ends with the process that started it, however that ends."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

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


def _start(count: int, started: Any, set_up: Callable[[], None] | None) -> None:
    if sys.platform == "linux" and count == core_count():
        # A worker and its sandbox take turns, which is several times quicker on one core.
        with started.get_lock():
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[started.value]])
            started.value += 1
    # Grading keeps many small objects, and collecting among them took a sixth of its time.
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
