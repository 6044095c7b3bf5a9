"""Run a public check on your functions, and say in plain words what went wrong."""

import copy
import inspect
import linecache
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from autograder.values.comparison import Mismatch, Misshapen, show

MOST_CALLS_SHOWN = 3


class Failed(Exception):
    """A check didn't pass. The message is the whole explanation."""


class NotStarted(Failed):
    """The exercise's function isn't written yet."""


def title_of(check: Any) -> str:
    return " ".join(check.__doc__.split("\n\n")[0].split())


def run_check(check: Any, namespace: dict[str, Any]) -> None:
    """Run a check on the functions in `namespace`. Raises `Failed` unless all is well."""
    student = _Student(namespace, check.marking.exercise)
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", Misshapen)
        try:
            check(student=student)
        except Failed:
            raise
        except Exception as error:
            raise Failed(_explain(error, student.calls)) from None
    small_faults = [str(remark.message) for remark in remarks][:1]
    own = [call for call in student.calls if call.function == student.exercise]
    if call := next((call for call in own if call.changed), None):
        names = " and ".join(f"`{name}`" for name in call.changed)
        small_faults.append(f"The function changed the caller's {names}. Work on a copy.\n{call}")
    if small_faults:
        opening = "The values are right, but this costs a small part of the points:"
        raise Failed("\n".join([opening, *small_faults]))


@dataclass
class _Call:
    function: str
    arguments: dict[str, Any]
    answer: Any = None
    changed: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = [f"    {name} = {show(value)}" for name, value in self.arguments.items()]
        return "\n".join([f"{self.function} was called with", *lines])


class _Student:
    """What a check calls. Like the grader, it hands every function copies of its arguments."""

    def __init__(self, namespace: dict[str, Any], exercise: str) -> None:
        self.namespace = namespace
        self.exercise = exercise
        self.calls: list[_Call] = []

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._call, name)

    def _call(self, name: str, *args: Any) -> Any:
        function = self.namespace.get(name)
        if not callable(function):
            raise NotStarted(f"`{name}` is not started: no function has that name yet.")
        names = _parameters(function, len(args))
        call, given = _Call(name, dict(zip(names, args, strict=True))), copy.deepcopy(args)
        try:
            call.answer = _as_arrays(function(*given))
        except (Exception, SystemExit) as error:
            raise self._failure(call, error) from None
        pairs = zip(names, args, given, strict=True)
        call.changed = tuple(name for name, before, after in pairs if not _same(before, after))
        self.calls.append(call)
        return call.answer

    def _failure(self, call: _Call, error: BaseException) -> Failed:
        frames = traceback.walk_tb(error.__traceback__)
        yours = [
            (frame.f_code, line) for frame, line in frames if frame.f_globals is self.namespace
        ]
        if not yours:
            return Failed(f"It raised {type(error).__name__}: {error}\n{call}")
        code, line = yours[-1]
        if not isinstance(error, NotImplementedError):
            text = linecache.getline(code.co_filename, line).strip()
            place = f"In {code.co_name}, at line {line}: {text}"
            return Failed(f"It raised {type(error).__name__}: {error}\n{place}\n{call}")
        if code.co_name == self.exercise:
            return NotStarted(f"`{self.exercise}` is not started.")
        return Failed(f"This needs `{code.co_name}`, which is not started.")


def _explain(error: Exception, calls: list[_Call]) -> str:
    if isinstance(error, AssertionError):
        message = str(error).partition("\n")[0] or "This doesn't hold."
    else:
        message = f"The check can't use the answer ({type(error).__name__}: {error})."
    history = [f"{call}\nand returned {show(call.answer)}" for call in calls[-MOST_CALLS_SHOWN:]]
    if not isinstance(error, Mismatch):
        return "\n".join([message, *history])
    culprits = [str(call) for call in calls if _holds(call.answer, error.actual)]
    comparison = [f"expected: {show(error.expected)}", f"yours:    {show(error.actual)}"]
    return "\n".join([message, *(culprits[:1] or history), *comparison])


def _holds(answer: Any, value: Any) -> bool:
    return answer is value or (isinstance(answer, tuple) and any(part is value for part in answer))


def _parameters(function: Callable[..., Any], count: int) -> list[str]:
    try:
        names = list(inspect.signature(function).bind(*range(count)).arguments)
    except (TypeError, ValueError):
        names = []
    return names if len(names) == count else [f"argument {n + 1}" for n in range(count)]


def _as_arrays(answer: Any) -> Any:
    """The container is free, so a check must be able to compute with a list of numbers."""
    if isinstance(answer, np.ndarray):
        return np.array(answer)
    if not isinstance(answer, list | tuple):
        return answer
    parts = [_as_arrays(part) for part in answer]
    is_regular = all(isinstance(part, int | float | np.generic | np.ndarray) for part in parts)
    if isinstance(answer, list) and is_regular and len(set(map(np.shape, parts))) == 1:
        return np.array(parts)
    return tuple(parts) if isinstance(answer, tuple) else parts


def _same(before: Any, after: Any) -> bool:
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_same, before, after))
    if isinstance(before, dict):
        return _same(list(before.items()), list(after.items()))
    if isinstance(before, np.ndarray):
        return bool(before.shape == after.shape and before.tobytes() == after.tobytes())
    return True  # numbers, strings and functions can't be changed
