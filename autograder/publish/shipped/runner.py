"""Run a public check on your code, and say in plain words what went wrong."""

import linecache
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from autograder.boundary.checks import body_of, names_in
from autograder.boundary.conversation import Conversation
from autograder.boundary.crash_site import values_at
from autograder.boundary.errors import Raised
from autograder.boundary.expectations import Expectations
from autograder.boundary.play import host_locally, play
from autograder.boundary.transcript import Observation, Transcript
from autograder.publish.shipped.rehearsed import Rehearsed
from autograder.values import UNKNOWN, Mismatch, show
from autograder.values.packer import Packed, Packer

State = Literal["passed", "failed", "not started"]


@dataclass(frozen=True)
class Outcome:
    state: State
    message: str = ""
    calls: Sequence[Observation] = ()
    """Those of the case that failed."""
    deprecations: Sequence[warnings.WarningMessage] = ()


class _Module:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace


def title_of(check: Any) -> str:
    return " ".join(check.__doc__.split("\n\n")[0].split())


def run_check(check: Any, namespace: dict[str, Any], rehearsed: Rehearsed) -> Outcome:
    """A wrong value in any case counts before a wrong form."""
    outcome, interface, body = Outcome("passed"), rehearsed.interface, body_of(check)
    with warnings.catch_warnings(record=True, action="ignore") as deprecations:
        for category in (DeprecationWarning, FutureWarning):
            warnings.simplefilter("default", category)
        for arguments, steps in rehearsed.cases[check.__name__]:
            talk = Conversation(
                interface, check.marking.exercise, Expectations(steps), names_in(body)
            )
            transcript, error = play_case(body, arguments, talk, namespace)
            if transcript.flaw or transcript.error:
                outcome = _failure(check, transcript, error, namespace, talk)
                outcome = replace(outcome, calls=transcript.calls)
                break
            if outcome.state == "passed" and not interface.checks_only:
                outcome = _form_of(transcript)
    return replace(outcome, deprecations=deprecations or ())


def play_case(
    body: Any, arguments: dict[str, Packed], talk: Conversation, namespace: dict[str, Any]
) -> tuple[Transcript, BaseException | None]:
    """With the last exception that your code raised."""
    errors: list[BaseException | None] = [None]

    def describe(error: BaseException) -> Raised:
        errors.append(error)
        return Raised.of(error)

    host_locally(_Module(namespace), talk, describe)
    given = {name: Packer().unpack(value) for name, value in arguments.items()}
    transcript = play(body, given, talk)
    calls = (call for call in talk.calls if call.operation == "call")
    steps = (step for step in talk.steps if step.operation == "call")
    for call, step in zip(calls, steps, strict=True):
        call.in_place = {name: (UNKNOWN, value) for name, value in step.in_place.items()}
    return transcript, errors[-1]


def _form_of(transcript: Transcript) -> Outcome:
    flaws = [each for each in (transcript.misshapen, transcript.changed) if each]
    if not flaws:
        return Outcome("passed")
    lines = ["The values are right, but this costs a small part of the points:"]
    lines += [each.message for each in flaws] + _told(flaws[-1].observation)
    return Outcome("failed", "\n".join(lines), transcript.calls)


def _failure(
    check: Any,
    transcript: Transcript,
    raised: BaseException | None,
    namespace: dict[str, Any],
    talk: Conversation,
) -> Outcome:
    flaw, error = transcript.flaw, transcript.error
    call = flaw.observation if flaw else next(reversed(transcript.calls), None)
    if call and not call.returned and raised:
        return _raised(call, raised, namespace, check.marking.exercise)
    message = flaw.message if flaw else f"The check can't use the answer ({error!r})."
    is_secret = "unsealed" in names_in(body_of(check))
    # An answer that doesn't fit may be of another call than the one that the check compared.
    if isinstance(error, Mismatch) and not is_secret and flaw not in talk.answers.misfits:
        ending = [f"expected: {show(error.expected)}", f"yours:    {show(error.actual)}"]
    else:
        ending = [f"and gave {show(call.actual)}"] if call else []
    return Outcome("failed", "\n".join([message, *_told(call), *ending]))


def _raised(
    call: Observation, error: BaseException, namespace: dict[str, Any], exercise: str
) -> Outcome:
    name = call.function.partition(".")[0].removesuffix("()")
    if name not in namespace:
        return Outcome("not started", f"Nothing has the name `{name}` yet. Did you run its code?")
    yours = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace or _is_beside_you(frame.f_code.co_filename)
    ]
    lines = [f"It raised {type(error).__name__}: {error}"]
    if yours:
        frame, line = yours[-1]
        code = frame.f_code
        if isinstance(error, NotImplementedError):
            if exercise in (code.co_qualname, code.co_qualname.partition(".")[0]):
                return Outcome("not started", f"`{exercise}` is not started.")
            return Outcome("not started", f"This needs `{code.co_qualname}`, which is not started.")
        text = linecache.getline(code.co_filename, line).strip()
        lines.append(f"In {code.co_qualname}, at line {line}: {text}")
        if held := [f"{name} is {value}" for name, value in values_at(frame, line).items()]:
            lines.append(f"There, {'; '.join(held)}.")
    return Outcome("failed", "\n".join([*lines, *_told(call)]))


def _is_beside_you(file: str) -> bool:
    return file.endswith(".py") and Path(file).resolve().parent == Path.cwd()


def _told(call: Observation | None) -> list[str]:
    if call is None:
        return []
    if call.is_standalone:
        arguments = (f"    {name} = {show(value)}" for name, value in call.arguments.items())
        return [f"{call.function} was called with", *arguments]
    return ["The check ran", *(f"    {each.code()[:600]}" for each in (*call.earlier[-5:], call))]
