"""The plugin behind `pytest reference`, which runs the checks with the solution as the student.

They reach it across the same boundary as in grading, so what passes here passes there.
"""

from collections.abc import Iterator
from functools import cache, wraps
from typing import Any

import pytest
from hypothesis import settings

from autograder.boundary.checks import body_of, names_in
from autograder.boundary.conversation import Conversation
from autograder.boundary.errors import Unsendable
from autograder.boundary.play import host_locally, play
from autograder.course.assignment import Assignment, Check
from autograder.course.interface import interface_of
from autograder.course.reader import read_assignment
from autograder.errors import Refusal

settings.register_profile("reference", deadline=None)
settings.load_profile("reference")

_read = cache(read_assignment)


@pytest.fixture(scope="module")
def solution() -> None:
    """Each case gets it when it runs."""


@pytest.fixture(scope="module")
def student() -> None:
    """Each case gets its own when it runs."""


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makemodule(module_path: Any) -> Iterator[None]:
    """A file of checks may read `data/` and import provided modules as it is loaded."""
    module = yield
    with _assignment(module_path.parent).inside():
        _ = module.obj  # type: ignore[attr-defined]
    return module


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Iterator[None]:
    assignment, test = _assignment(pyfuncitem.path.parent), pyfuncitem.obj
    [check] = (each for each in assignment.checks if each.name == pyfuncitem.name)
    body = across_the_boundary(body_of(test), assignment, check)
    if hasattr(test, "hypothesis"):
        test.hypothesis.inner_test = body
    else:
        pyfuncitem.obj = body
    with assignment.inside():
        return (yield)


def _assignment(folder: Any) -> Assignment:
    try:
        return _read(folder)
    except Refusal as refusal:
        raise pytest.UsageError(str(refusal)) from None


def across_the_boundary(body: Any, assignment: Assignment, check: Check) -> Any:
    interface, module = interface_of(assignment), assignment.exercise(check.exercise).solution

    @wraps(body)
    def run(student: None, **arguments: Any) -> None:
        __tracebackhide__ = True
        talk = Conversation(interface, check.exercise, None, names_in(body))
        host_locally(module, talk)
        arguments |= {"solution": module} if "solution" in arguments else {}
        try:
            error = play(body, arguments, talk).error
        except Unsendable as unsendable:
            raise TypeError(str(unsendable)) from None
        if raised := getattr(error, "raised", None):
            error.add_note(f"The solution raised it at {raised.file}:{raised.line}.")  # type: ignore[union-attr]
        if error:
            raise error

    return run
