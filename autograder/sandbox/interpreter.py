"""Make the interpreter that runs submissions quiet and repeatable."""

import builtins
import os
import random
import site
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

import numpy as np

from autograder.boundary.randomness import seed_globally
from autograder.sandbox import limits
from autograder.sandbox.libraries import Libraries, import_libraries
from autograder.sandbox.other_versions import accept_other_versions
from autograder.sandbox.threads import ONE_WORKER, run_in_turn

listed: list[str] = []
"""The libraries that the assignment lists."""
importable: set[str] = set()
"""Those, and what they depend on."""

_entropy = random.Random(0)


def prepare_interpreter(names: Sequence[str]) -> Libraries:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    warnings.simplefilter("ignore")
    os.environ["MPLBACKEND"] = "agg"
    libraries = import_libraries(names)
    listed.extend(names)
    importable.update(libraries.names)
    warnings.simplefilter("ignore")  # libraries put filters of their own in front
    site.setquit()
    sys.setrecursionlimit(limits.RECURSION)
    _skip_printing()
    _replace_entropy()
    accept_other_versions()
    run_in_turn(libraries.names)
    os.environ.clear()
    os.environ.update(ONE_WORKER)
    return libraries


def hide_other_packages() -> None:
    """A library that looks for an optional package must find none, and not an unreadable one."""
    sys.meta_path[sys.meta_path.index(PathFinder)] = _LibraryFinder


class _LibraryFinder(PathFinder):
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_standard = name in sys.stdlib_module_names or name.startswith("_sysconfig")
        is_visible = path is not None or is_standard or name in importable
        return super().find_spec(name, path, target) if is_visible else None


def _skip_printing() -> None:
    """Formatting arrays is slow, and printing is meant to cost nothing."""
    real_print, unread = print, (sys.stdout, sys.stderr)

    def quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
        if (file or sys.stdout) not in unread:  # a check may be listening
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


def seed_generators(seed: int) -> None:
    _entropy.seed(seed + 2**32)  # apart from the global generators
    seed_globally(seed)
