"""Turns the public checks into test cases for `grader.check` and `otter check`."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from otter.test_files import test_case

from autograder.publish.shipped.runner import Failed, run_check, title_of


def cases_of(exercise: str, run: Callable[..., None]) -> dict[str, Any]:
    """Otter quotes a line of the function that fails, so each test file brings its own `run`."""
    checks = vars(import_module(".public_checks", __package__))
    return {
        name: test_case(name=_as_text(title_of(check).rstrip(".")), points=1)(partial(run, check))
        for name, check in checks.items()
        if hasattr(check, "marking") and check.marking.exercise == exercise
    }


def try_your_function(check: Any, namespace: dict[str, Any]) -> None:
    try:
        run_check(check, namespace)
    except Failed as failure:
        raise type(failure)(_as_text(str(failure))) from None


def _as_text(message: str) -> str:
    """Otter puts messages into HTML as they are. No tag starts with a zero-width space."""
    return message.replace("<", "<\u200b")
