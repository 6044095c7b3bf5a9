"""The same checks as ordinary Hypothesis tests, for otter and pytest to run."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from hypothesis import HealthCheck, settings

from autograder.course.reader import run_module

settings.register_profile(
    "ordinary", deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("ordinary")

_module = cache(run_module)


def run_check(
    folder: str, file: str, name: str, fixtures: tuple[str, ...], names: Mapping[str, Any]
) -> None:
    functions = {key: _giving_arrays(value) for key, value in names.items() if callable(value)}
    solution = _module(Path(folder, f"{Path(folder).name}.py"))
    given = {"student": SimpleNamespace(**functions), "solution": solution}
    getattr(_module(Path(folder, file)), name)(**{key: given[key] for key in fixtures})


def _giving_arrays(function: Any) -> Any:
    """The checks count on arrays. Without this, right lists would fail and be shrunk."""
    return lambda *args: _as_arrays(function(*args))


def _as_arrays(value: Any) -> Any:
    if hasattr(value, "__next__"):
        value = list(value)
    if not isinstance(value, list | tuple | range):
        return value
    if all(map(np.isscalar, value)):
        with suppress(ValueError):
            return np.array(value) if all(type(v) is not str for v in value) else value
    parts = [_as_arrays(part) for part in value]
    alike = all(isinstance(p, np.ndarray) and p.shape == parts[0].shape for p in parts)
    return np.array(parts) if alike and isinstance(value, list) else parts
