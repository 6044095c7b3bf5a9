"""Turns the public checks into test cases for `otter check` and `otter.Notebook`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from otter.test_files import test_case

from autograder.publish.shipped.checker import Checker
from autograder.publish.shipped.handout import this_handout
from autograder.publish.shipped.runner import title_of


class Failed(Exception):
    """The message is the whole explanation."""


def cases_of(exercise: str, run: Callable[..., None]) -> dict[str, Any]:
    """Otter quotes a line of the function that fails, so each test file brings its own `run`."""
    return {
        check.__name__: test_case(name=_as_text(title_of(check).rstrip(".")), points=1)(
            partial(run, check)
        )
        for check in this_handout().checks_of(exercise)
    }


def try_your_code(check: Any, namespace: dict[str, Any]) -> None:
    checker = Checker(namespace, this_handout())
    if (outcome := checker.outcome(check)).state != "passed":
        report = checker.report(check.marking.exercise)
        parts = filter(None, [outcome.message, report.hint, *report.warnings])
        raise Failed(_as_text("\n\n".join(parts)))


def _as_text(message: str) -> str:
    """Otter puts messages into HTML as they are. No tag starts with a zero-width space."""
    return message.replace("<", "<\u200b")
