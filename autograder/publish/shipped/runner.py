"""Run a public check on your code, and say in plain words what went wrong."""

import linecache
import traceback
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from autograder.boundary.checks import body_of, names_in
from autograder.boundary.conversation import Conversation
from autograder.boundary.errors import Raised
from autograder.boundary.expectations import Expectations
from autograder.boundary.host import Host
from autograder.boundary.peer import connect
from autograder.boundary.play import play
from autograder.boundary.transcript import Observation, Transcript
from autograder.publish.shipped.rehearsed import FILE_NAME, Rehearsed
from autograder.values import Mismatch, show
from autograder.values.packer import Packer


class Failed(Exception):
    """A check didn't pass. The message is the whole explanation."""

    calls: Sequence[Observation] = ()
    """Those of the case that failed."""
    error: BaseException | None = None
    """What your code raised, if it did."""


class NotStarted(Failed):
    """The exercise isn't written yet."""


class _Module:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace


def title_of(check: Any) -> str:
    return " ".join(check.__doc__.split("\n\n")[0].split())


@cache
def _shipped() -> Rehearsed:
    folder = Path(__file__).parents[1]  # this file is in a zip there
    return Rehearsed.loads((folder / FILE_NAME).read_text(encoding="utf-8"))


def run_check(check: Any, namespace: dict[str, Any], rehearsed: Rehearsed | None = None) -> None:
    """Run a check on the names in `namespace`. Raises `Failed` unless all is well."""
    rehearsed, exercise, body = rehearsed or _shipped(), check.marking.exercise, body_of(check)
    small_fault = None
    for arguments, steps in rehearsed.cases[check.__name__]:
        errors: list[BaseException] = []

        def describe(error: BaseException, errors: list[BaseException] = errors) -> Raised:
            errors.append(error)
            return Raised.of(error)

        talk = Conversation(rehearsed.interface, exercise, Expectations(steps), names_in(body))
        connect(talk, host := Host(_Module(namespace), rehearsed.interface.libraries, describe))
        talk.on_close(host.forget)
        with warnings.catch_warnings(action="ignore"):
            given = {name: Packer().unpack(value) for name, value in arguments.items()}
            transcript = play(body, given, talk)
        if transcript.flaw or transcript.error:
            failure = _failure(transcript, errors, namespace, exercise)
            failure.calls = transcript.calls
            raise failure
        small_fault = small_fault or _small_fault(transcript, rehearsed.interface.checks_only)
    if small_fault:
        raise small_fault


def _small_fault(transcript: Transcript, checks_only: bool) -> Failed | None:
    flaws = [each for each in (transcript.misshapen, transcript.changed) if each]
    if checks_only or not flaws:
        return None
    lines = [each.message for each in flaws] + _told(flaws[-1].observation)
    failure = Failed(
        "\n".join(["The values are right, but this costs a small part of the points:", *lines])
    )
    failure.calls = transcript.calls
    return failure


def _failure(
    transcript: Transcript, errors: list[BaseException], namespace: dict[str, Any], exercise: str
) -> Failed:
    flaw, error = transcript.flaw, transcript.error
    call = flaw.observation if flaw else next(reversed(transcript.calls), None)
    if call and not call.returned and errors:
        failure = _raised(call, errors[-1], namespace, exercise)
        failure.error = errors[-1]
        return failure
    message = flaw.message if flaw else f"The check can't use the answer ({error!r})."
    if isinstance(error, Mismatch) and not message.startswith("The answer should have shape"):
        ending = [f"expected: {show(error.expected)}", f"yours:    {show(error.actual)}"]
    else:
        ending = [f"and gave {show(call.actual)}"] if call else []
    return Failed("\n".join([message, *_told(call), *ending]))


def _raised(
    call: Observation, error: BaseException, namespace: dict[str, Any], exercise: str
) -> Failed:
    name = call.function.partition(".")[0].removesuffix("()")
    if name not in namespace:
        return NotStarted(f"`{name}` is not started: nothing has that name yet.")
    frames = traceback.walk_tb(error.__traceback__)
    yours = [(frame.f_code, line) for frame, line in frames if frame.f_globals is namespace]
    lines = [f"It raised {type(error).__name__}: {error}"]
    if yours:
        code, line = yours[-1]
        if isinstance(error, NotImplementedError):
            if exercise in (code.co_qualname, code.co_qualname.partition(".")[0]):
                return NotStarted(f"`{exercise}` is not started.")
            return Failed(f"This needs `{code.co_qualname}`, which is not started.")
        text = linecache.getline(code.co_filename, line).strip()
        lines.append(f"In {code.co_qualname}, at line {line}: {text}")
    return Failed("\n".join([*lines, *_told(call)]))


def _told(call: Observation | None) -> list[str]:
    if call is None:
        return []
    if call.is_standalone:
        arguments = (f"    {name} = {show(value)}" for name, value in call.arguments.items())
        return [f"{call.function} was called with", *arguments]
    return ["The check ran", *(f"    {each.code()[:600]}" for each in (*call.earlier[-5:], call))]
