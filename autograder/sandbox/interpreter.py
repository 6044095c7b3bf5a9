"""Make the interpreter that runs submissions quiet and repeatable."""

import builtins
import os
import random
import site
import sys
import threading
import warnings
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from autograder.sandbox import limits

_entropy = random.Random(0)


def prepare_interpreter(libraries: Sequence[str]) -> None:
    for library in libraries:
        import_module(library)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    warnings.simplefilter("ignore")
    site.setquit()
    sys.setrecursionlimit(limits.RECURSION)
    _skip_printing()
    _replace_entropy()
    _run_threads_in_turn()
    os.environ.clear()


def _skip_printing() -> None:
    """Formatting arrays is slow, and printing is meant to cost nothing."""
    real_print = print

    def quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
        if file not in (None, sys.stdout, sys.stderr):
            real_print(*values, file=file, **options)

    builtins.print = quiet_print


def _replace_entropy() -> None:
    """Unseeded generators still differ from call to call, but the same way on every run."""
    real_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, _entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = partial(seed, vars(random)["_inst"])
    vars(np.random.bit_generator)["randbits"] = _entropy.getrandbits


def _run_threads_in_turn() -> None:
    """There are no threads here, so their work is done at once, and in the same order each time."""

    def submit(pool: Any, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future

    thread: Any = threading.Thread
    thread.start, thread.join = lambda self: self.run(), lambda self, timeout=None: None
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]


def seed_generators(seed: int) -> None:
    _entropy.seed(seed)
    random.seed()
    np.random.seed(seed)
