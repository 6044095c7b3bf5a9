"""An evaluation's calls, in a form that is quick to compare with other answers."""

import hashlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Observation
from autograder.course.assignment import Check, Exercise
from autograder.grading.evaluation import Evaluation
from autograder.values import show

Numbers = NDArray[np.float64]

NOISE = 3e-7
"""The relative gap up to which two answers are the same."""

CLEAR = 3e-3
"""The relative gap from which no harmless guard or other method can be the cause."""

NEAR_ZERO = 0.01
"""Gaps are relative to no less than this, so that rounding noise around 0 is no gap."""


def numbers(value: Any) -> Numbers | None:
    """A value's numbers without axes of length 1; in one row if it has uneven parts."""
    try:
        array = np.asarray(value)
    except ValueError:
        parts = [numbers(part) for part in value]
        rows = [part.ravel() for part in parts if part is not None]
        return np.concatenate(rows) if len(rows) == len(parts) else None
    return array.astype(float, copy=False).squeeze() if array.dtype.kind in "biuf" else None


def _largest(values: Numbers) -> float:
    """The largest magnitude, or nan. On small arrays `argmax` is far quicker than `max`."""
    sizes = np.abs(values.ravel())
    return sizes.item(sizes.argmax()) if sizes.size else 0.0


@dataclass(frozen=True, eq=False)
class Call:
    seen: Observation
    place: tuple[str, int]
    """Its check, and its position in it."""
    expected: Any
    actual: Any
    floor: float = NEAR_ZERO

    @property
    def args(self) -> tuple[Any, ...]:
        return self.seen.args

    @cached_property
    def got(self) -> Any:
        """The `numbers` of what came back."""
        return numbers(self.actual)

    @cached_property
    def want(self) -> Any:
        """The `numbers` of the right answer."""
        return numbers(self.expected)

    @cached_property
    def size(self) -> float:
        """The largest magnitude in what came back, which is finite only if all of it is."""
        return np.inf if self.got is None else _largest(self.got)

    @cached_property
    def error(self) -> float:
        return self.gap(self.expected)

    @property
    def is_wrong(self) -> bool:
        return self.error > NOISE

    @property
    def is_broken(self) -> bool:
        """Whether it gave an exception, None or nan, so that there are no values to reason on."""
        if self.got is None:
            return self.actual is None or not self.seen.returned
        return not self.size < np.inf

    @property
    def is_round(self) -> bool:
        """Whether it gave at most round numbers, which a false guess may hit by chance."""
        return self.is_broken or self.got is None or not (self.got * 64 % 1).any()

    def gap(self, answer: Any) -> float:
        """How far another answer is from the one that came back, relative to its size."""
        got, other = self.got, numbers(answer)
        if got is None or other is None:
            return 0.0 if got is other and _spelled(self.actual) == _spelled(answer) else np.inf
        if got.shape != other.shape:
            return np.inf
        size = self.size
        if not size < np.inf:
            finite = np.isfinite(got)
            if (finite != np.isfinite(other)).any():
                return np.inf
            got, other = got[finite], other[finite]
            size = _largest(got)
        gap = _largest(got - other)
        return gap / (size + self.floor) if gap < np.inf else np.inf


def _spelled(value: Any) -> str:
    """Without the line of an exception, and the names of the variables that it mentions."""
    if not isinstance(value, Raised):
        return show(value)
    is_about_a_variable = value.error == "UnboundLocalError"
    return value.error + ("" if is_about_a_variable else re.sub(r"\S+\(\)", "", value.message))


@dataclass(frozen=True)
class Evidence:
    exercise: Exercise
    calls: list[Call]
    """The simplest first, check by check."""

    @cached_property
    def wrong(self) -> list[Call]:
        return [call for call in self.calls if call.is_wrong]

    @cached_property
    def right(self) -> list[Call]:
        return [call for call in self.calls if not call.is_wrong]

    @cached_property
    def probe(self) -> Call:
        """A call that few false guesses get right: clearly wrong, and not in round numbers."""

        def vagueness(call: Call) -> tuple[bool, ...]:
            return call.error < 10 * CLEAR, call.is_broken, call.is_round, not call.size

        return min(self.wrong[:60] or self.calls, key=vagueness)

    @cached_property
    def parameters(self) -> list[tuple[int, str, Any]]:
        """The position, the quoted name and a typical value of each argument."""
        sample = [self.probe, *self.calls[::10]]
        return [
            (index, f"`{name}`", max(values, key=_generality))
            for index, name in enumerate(self.exercise.parameters)
            if (values := [call.args[index] for call in sample if index < len(call.args)])
        ]

    @cached_property
    def counts(self) -> list[tuple[int, str]]:
        """The position and the quoted name of each argument that is a whole number."""
        return [each[:2] for each in self.parameters if isinstance(each[2], int | np.integer)]

    def only(self, calls: list[Call]) -> "Evidence":
        return self if len(calls) == len(self.calls) else replace(self, calls=calls)


def _generality(value: Any) -> tuple[int, bool]:
    """A number may stand for an array, and a whole number for a float."""
    return getattr(value, "ndim", 0), isinstance(value, float)


def evidence_of(evaluation: Evaluation, free_calls: Callable[[Check], Collection[int]]) -> Evidence:
    """Calls that differ from the solution's with their check's consent prove nothing."""
    calls, many_answers = [], evaluation.exercise.task.many_answers
    for check, verdict in evaluation.verdicts.items():
        for position, seen in enumerate(verdict.observations):
            call = Call(seen, (check.name, position), seen.expected, seen.actual)
            if verdict.flaw and seen is verdict.flaw.observation and not call.is_wrong:
                call = replace(call, floor=1e-300)  # this check is stricter near 0
            is_judged = not call.is_wrong or call.is_broken or many_answers
            if is_judged or (verdict.flaw and position not in free_calls(check)):
                calls.append(call)
    return Evidence(evaluation.exercise, calls)


def fingerprint(evaluation: Evaluation, evidence: Evidence) -> str:
    """Equal for the same wrong answers, whatever their containers and their last digits."""
    traits: list[Any] = [
        evaluation.exercise.name,
        [bool(verdict.flaw) for verdict in evaluation.verdicts.values()],
        bool(evaluation.misshapen),
        sorted({position for call in evidence.calls for position in call.seen.changed}),
        evaluation.halt and evaluation.halt.cause,
    ]
    if evaluation.exercise.task.many_answers:
        traits += [flaw.message for flaw in evaluation.flaws]
    else:
        traits += [(call.place, _rounded(call)) for call in evidence.wrong]
    return hashlib.blake2b(repr(traits).encode(), digest_size=6).hexdigest()


def _rounded(call: Call) -> Any:
    if call.got is None:
        return call.actual.error if isinstance(call.actual, Raised) else type(call.actual).__name__
    if call.is_broken:
        return "not finite"
    # With π in the unit, no round number lies where rounding could go either way.
    levels = np.arcsinh(call.got / NEAR_ZERO) * 1000 / np.pi
    return np.rint(levels).astype(int).tobytes()
