"""Choose a few calls to try edits on, and write them down for `Trials`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation
from autograder.course.assignment import Assignment
from autograder.diagnosis.scripts import Script, Unwritable, named
from autograder.grading.verdict import Verdict
from autograder.values import UNKNOWN, copy_of, literal

LONGEST_PROBE = 3000
"""In characters."""


def chosen_calls(verdicts: Iterable[Verdict], count: int) -> list[tuple[Observation, bool]]:
    """Mostly failing calls, of every kind and from simple to hard, with whether each passed."""
    kinds: dict[object, list[Observation]] = {}
    for verdict in verdicts:
        for case in verdict.transcripts:
            flaw = case.flaw or case.misshapen or case.changed
            for call in (each for each in case.calls if each.exercise == verdict.exercise):
                is_blamed = flaw is not None and (call is flaw.observation or call.differs())
                kind = getattr(call.actual, "error", type(call.actual)) if is_blamed else None
                kinds.setdefault(kind, []).append(call)
    passing = _spread(kinds.pop(None, []), count // 3)
    share = -((len(passing) - count) // max(len(kinds), 1))
    ranked = [pair for calls in kinds.values() for pair in enumerate(_spread(calls, share))]
    failing = [call for _, call in sorted(ranked, key=lambda pair: pair[0])]
    return [(call, False) for call in failing] + [(call, True) for call in passing]


def _spread(calls: Sequence[Observation], count: int) -> list[Observation]:
    """Of the smaller ones. A middling one goes first, since tiny calls tell few edits apart."""
    texts = {literal(call.args)[:LONGEST_PROBE] + call.function: call for call in calls[:60]}
    ordered = [texts[text] for text in sorted(texts, key=len)]
    ordered = ordered[: max(count, len(ordered) * 2 // 3)]
    picked = ordered[:: max(1, len(ordered) // max(count, 1))][:count]
    return picked[len(picked) // 2 :] + picked[: len(picked) // 2]


def probe_of(assignment: Assignment, call: Observation, has_passed: bool) -> list[Any]:
    """The arguments of a `Probe`, or none if the call can't be written down."""
    objects: list[Any] = []
    expected, wants = copy_of(call.expected, objects.append), "value"
    if call.in_place and expected is None:
        left = (call.in_place.get(name, [value])[0] for name, value in call.arguments.items())
        expected, wants = tuple(left), "arguments"
    elif objects or call.expected is UNKNOWN:
        expected, wants = None, "anything"
    with suppress(Unwritable):
        script = Script(call, assignment)
        may_change = assignment.exercise(call.exercise).task.changes_arguments
        if script.text(LONGEST_PROBE) and type(call.expected) is not Raised:
            made, given = replace(script.call, variable=""), ()
            if call.operation == "call":
                given = (*made.args, *made.kwargs.values())
                slots = (named(f"__given__[{position}]") for position in range(len(given)))
                made.args = tuple(next(slots) for _ in made.args)
                made.kwargs = dict(zip(made.kwargs, slots, strict=True))
            if call.operation not in ("setattr", "delattr"):
                texts = [script.preamble(), literal(given), made.code()]
                return [texts, expected, wants, [has_passed, may_change]]
    return []
