"""Which of an evaluation's calls failed, and which passed."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw, Observation
from autograder.diagnosis.crashes import symptom_of
from autograder.diagnosis.likeness import gap, numbers
from autograder.diagnosis.reruns import Reruns
from autograder.grading.evaluation import Evaluation
from autograder.values import UNKNOWN, show

T = TypeVar("T")

CLEAR = 3e-3
"""The relative gap from which no harmless guard or other method can be the cause."""


class Evidence:
    """A call that may or may not be why its case failed is neither failing nor passing."""

    def __init__(self, evaluation: Evaluation, reruns: Reruns) -> None:
        self.evaluation, self.exercise, self.reruns = evaluation, evaluation.exercise, reruns
        self.failing: dict[Observation, Flaw] = {}
        """The simplest first, check by check, each with the flaw of its case."""
        self.passing: list[Observation] = []
        self.doubtful: list[Observation] = []
        for verdict in evaluation.verdicts.values():
            for case in verdict.transcripts:
                flaw = case.flaw if evaluation.flaws else case.misshapen or case.changed
                calls = [call for call in case.calls if call.exercise == self.exercise.name]
                if not flaw:
                    self.passing += calls
                elif evaluation.flaws and not evaluation.halt and len(calls) > 1:
                    self._sort_out(calls, flaw)
                elif flaw.observation:
                    self.failing[flaw.observation] = flaw
        symptoms = {call: symptom_of(call) for call in self.failing}
        self.symptoms = {
            does: [call for call in symptoms if symptoms[call] == does]
            for does, _ in Counter(symptoms.values()).most_common()
        }

    @property
    def fingerprint(self) -> str:
        """Equal for the same wrong answers, whatever their containers and their last digits."""
        evaluation = self.evaluation
        traits: list[Any] = [self.exercise.name, evaluation.halt and evaluation.halt.cause]
        traits += [bool(evaluation.misshapen), evaluation.changed and evaluation.changed.message]
        for verdict in evaluation.verdicts.values():
            traits.append([bool(case.flaw) for case in verdict.transcripts])
        for call, flaw in spread([*self.failing.items()], 12) if evaluation.flaws else ():
            # A check may object to more than the answer, such as how often a callback was called.
            traits += flaw.message, (call.is_free and call.returned) or _rounded(call.actual)
        return digest(traits)

    def _sort_out(self, calls: list[Observation], flaw: Flaw) -> None:
        for call in calls:
            if call is flaw.observation and (is_known(call) or not call.returned):
                self.failing[call] = flaw
            elif not (is_known(call) and call.returned and call.is_standalone):
                self.doubtful.append(call)
            elif (error := gap(call.actual, call.expected)) > 10 * CLEAR and call.differs():
                self.failing[call] = flaw  # `differs` overlooks objects, which equal nothing
            else:
                (self.passing if error < 1e-9 else self.doubtful).append(call)


def is_known(call: Observation) -> bool:
    """Whether just one answer is right, and the solution has given it."""
    return call.expected is not UNKNOWN and not call.is_free


def spread(items: Sequence[T], count: int) -> Sequence[T]:
    """At most that many, from all over."""
    return items[:: len(items) // count + 1] if len(items) > count else items


def digest(traits: object) -> str:
    return hashlib.blake2b(repr(traits).encode(errors="replace"), digest_size=6).hexdigest()


def _rounded(answer: Any) -> Any:
    if isinstance(answer, Raised):
        return answer.error, answer.message
    if (values := numbers(answer)) is None:
        return list(map(_rounded, answer)) if isinstance(answer, list | tuple) else show(answer)
    if not np.isfinite(values).all():
        return "not finite"
    # With π in the unit, no round number lies where rounding could go either way.
    return np.rint(np.arcsinh(values * 100) * 1000 / np.pi).astype(int).tobytes()
