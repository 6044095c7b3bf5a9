"""The same checks as ordinary Hypothesis tests, with the student's code in the same process.

They draw the cases that the grader records, and don't shrink a failure, since it doesn't either.
"""

import copy
import runpy
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from inspect import isfunction, signature
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.grading.cases import draw_cases


class OutOfTime(Exception):
    pass


class Student:
    """A submission's names. As in grading, a list does for an array, and arguments are copies."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names = names
        self.seconds_inside = 0.0

    def __getattr__(self, name: str) -> Any:
        if not isfunction(function := self._names[name]):
            return function

        def call(*args: Any, **kwargs: Any) -> Any:
            args = copy.deepcopy(args)
            start = time.perf_counter()
            try:
                answer = function(*args, **kwargs)
                answer = list(answer) if hasattr(answer, "__next__") else answer
            finally:
                self.seconds_inside += time.perf_counter() - start
            return _as_arrays(answer)

        return call


class OrdinaryCheck:
    """Data and provided modules must be in the current folder, as in a handout."""

    def __init__(self, file: str, name: str, seed: int, time_limit: float) -> None:
        folder = Path(file).parent
        self._test, self._seed, self._time_limit = _module(file)[name], seed, time_limit
        self._solution = SimpleNamespace(**_module(str(folder / f"{folder.name}.py")))
        self._is_drawn = hasattr(self._test, "hypothesis")
        self._body = self._test.hypothesis.inner_test if self._is_drawn else self._test
        self._fixtures = tuple({"student", "solution"} & signature(self._body).parameters.keys())

    def run(self, names: Mapping[str, Any]) -> None:
        self.for_each_case(lambda case: self.play(Student(names), case))

    def for_each_case(self, act: Callable[[dict[str, Any]], None]) -> None:
        if self._is_drawn:
            draw_cases(self._test, self._fixtures, lambda **case: act(case), self._seed)
        else:
            act({})

    def play(self, student: Student, case: dict[str, Any]) -> None:
        given = {"student": student, "solution": self._solution}
        with _limited_to(self._time_limit):
            self._body(**case | {name: given[name] for name in self._fixtures})


@cache
def _module(file: str) -> dict[str, Any]:
    sys.path.append(str(Path.cwd()))
    return runpy.run_path(file)


@contextmanager
def _limited_to(seconds: float) -> Iterator[None]:
    def stop(*_: Any) -> None:
        raise OutOfTime

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _as_arrays(value: Any) -> Any:
    if not isinstance(value, list | tuple | range):
        return value
    if all(map(np.isscalar, value)):
        with suppress(ValueError):
            return np.array(value) if all(type(v) is not str for v in value) else value
    parts = [_as_arrays(part) for part in value]
    alike = all(isinstance(p, np.ndarray) and p.shape == parts[0].shape for p in parts)
    return np.array(parts) if alike and isinstance(value, list) else parts
