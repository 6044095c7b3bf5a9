"""Rehearse a check on the solution, to learn what it will ask and what the answers are."""

import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from autograder.course.assignment import Assignment, Check
from autograder.course.reader import locate_error
from autograder.errors import Refusal
from autograder.grading.cases import Case, decode_cases
from autograder.sandbox.messages import Call, Calls, encode
from autograder.sandbox.values import Codec

Caller = Callable[..., Any]
"""Takes a function's name and then its arguments."""


class Functions:
    """What a check gets as `student` or `solution`."""

    def __init__(self, caller: Caller) -> None:
        self.__caller = caller

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self.__caller, name)


@dataclass(frozen=True)
class Step:
    function: str
    key: bytes
    answer: Any


@dataclass(frozen=True)
class Scene:
    """One case, as it went with the solution in the student's place."""

    case: Case
    student_steps: list[Step]
    solution_steps: list[Step]
    slots: range
    """Where its first student steps are in the batch."""


@dataclass(frozen=True, eq=False)
class Rehearsal:
    check: Check
    scenes: list[Scene]
    batch: bytes
    """The calls that need no reply to be known, encoded."""
    batch_size: int
    seed: int
    functions: frozenset[str]
    """The student's functions that the check calls."""


def call_key(function: str, args: tuple[Any, ...]) -> bytes:
    return encode(Call(function, list(map(Codec().pack, args))))


def fresh(value: Any) -> Any:
    """A copy that shares no array or container, so that no one can change another's."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(fresh, value))
    return {key: fresh(item) for key, item in value.items()} if isinstance(value, dict) else value


def perform(check: Check, case: Case, student: Caller, solution: Caller) -> None:
    """Run the body of a check on one case."""
    body = getattr(getattr(check.test, "hypothesis", None), "inner_test", check.test)
    given = {"student": Functions(student), "solution": Functions(solution)}
    arguments = {name: Codec().unpack(value) for name, value in case.items()}
    body(**{name: given[name] for name in check.fixtures}, **arguments)


def recall(steps: list[Step], assignment: Assignment) -> Caller:
    """The solution, answering from a rehearsal wherever it is asked the same again."""
    answers = {step.key: step.answer for step in steps}

    def call(function: str, *args: Any) -> Any:
        if not any(map(callable, args)) and (key := call_key(function, args)) in answers:
            return fresh(answers[key])
        return getattr(assignment.solution, function)(*fresh(args))

    return call


def rehearse(assignment: Assignment, check: Check, cases: bytes) -> Rehearsal:
    scenes, batch = [], list[Call]()
    with warnings.catch_warnings(action="ignore"):
        for case in decode_cases(cases):
            if steps := _rehearse(assignment, check, case):
                foreseen = _foresee(check, case, recall(steps[1], assignment))
                slots = range(len(batch), len(batch) + len(foreseen))
                scenes.append(Scene(case, *steps, slots))
                batch += foreseen
    functions = frozenset(step.function for scene in scenes for step in scene.student_steps)
    names = assignment.names
    if check.exercise not in functions:
        raise Refusal(f"{check.place}: this check never calls `student.{check.exercise}`.")
    if others := functions - set(names[: names.index(check.exercise) + 1]):
        raise Refusal(
            f"{check.place}: a check of `{check.exercise}` may call only that and earlier "
            f"exercises, but it calls `student.{min(others)}`. Give it to the later exercise."
        )
    seed = zlib.crc32(check.name.encode()) // 2
    return Rehearsal(check, scenes, encode(Calls(batch, seed)), len(batch), seed, functions)


def _rehearse(
    assignment: Assignment, check: Check, case: Case
) -> tuple[list[Step], list[Step]] | None:
    """The steps of `student` and of `solution`, or None if the check assumes the case away."""
    steps: tuple[list[Step], list[Step]] = [], []
    known: dict[bytes, Any] = {}

    def call(noted: list[Step], function: str, *args: Any) -> Any:
        key = call_key(function, args)
        if noted is steps[0] or key not in known or any(map(callable, args)):
            known[key] = getattr(assignment.solution, function)(*fresh(args))
        noted.append(Step(function, key, known[key]))
        return fresh(known[key])

    try:
        perform(check, case, partial(call, steps[0]), partial(call, steps[1]))
    except UnsatisfiedAssumption:
        if steps[0]:
            raise Refusal(
                f"{check.place}: `assume` after a call to `student` can't be replayed, since all "
                "students must meet the same cases. Assume before the call, or in the strategy."
            ) from None
        return None
    except Exception as error:
        where = locate_error(error, assignment.folder, check.place)
        raise Refusal(f"{where}\nThe solution fails {check.name}. Run pytest on it.") from None
    return steps


class _Looked(BaseException):
    pass


class _Unseen:
    """A reply that hasn't come yet. Any use of it ends the foreseeing."""

    def look(self, *args: Any) -> NoReturn:
        raise _Looked

    __getattr__ = __bool__ = __iter__ = __eq__ = __repr__ = __hash__ = look


def _foresee(check: Check, case: Case, solution: Caller) -> list[Call]:
    """The calls that a check makes before it looks at any reply.

    No answer of the solution's can be in them, because none was given.
    """
    calls = []

    def note(function: str, *args: Any) -> _Unseen:
        codec = Codec()
        call = Call(function, list(map(codec.pack, args)))
        if codec.exported:
            raise _Looked  # what a callback does depends on the student
        calls.append(call)
        return _Unseen()

    with suppress(_Looked, Exception):
        perform(check, case, note, solution)
    return calls
