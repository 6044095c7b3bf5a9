"""A guess says what the function computes in place of the right answer. Most guesses are wrong."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from autograder.boundary.errors import Raised
from autograder.diagnosis.evidence import CLEAR, NOISE, Call, Evidence
from autograder.diagnosis.metering import Endless
from autograder.grading.result import Diagnosis

T = TypeVar("T")

FEWEST_WITNESSES = 3
"""A guess that explains fewer wrong calls than this may do so by chance."""


@dataclass(frozen=True)
class Guess:
    kind: str
    message: str
    compute: Callable[[Call], Any]
    _answers: dict[Call, Any] = field(default_factory=dict)

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.kind, self.message)

    def answer(self, call: Call) -> Any:
        """What the function would have given, or the `Raised` in its place."""
        if call not in self._answers:
            try:
                self._answers[call] = self.compute(call)
            except (Exception, Endless) as error:
                self._answers[call] = Raised(type(error).__name__, str(error)[:500])
        return self._answers[call]


def first_true(guesses: Iterable[Guess], evidence: Evidence) -> Guess | None:
    """The first guess that gives what came back on every call.

    Failing that, the first that nearly does, since a harmless guard or another method may add a
    small difference of its own. That must be slight beside the fault that is explained.
    """
    probe, nearly = evidence.probe, None
    tolerance = max(NOISE, min(CLEAR, probe.error / 30))
    order = [probe, *evidence.wrong, *evidence.right]
    for guess in guesses:
        worst = 0.0
        for call in order:
            worst = max(worst, call.gap(guess.answer(call)))
            if worst > (NOISE if nearly else tolerance):
                break
        else:
            if worst <= NOISE:
                return guess
            nearly = guess
    return nearly


def holds(claim: Callable[[T], Any], subject: T) -> bool:
    """A claim that makes no sense of its subject doesn't hold."""
    with suppress(Exception, Endless):
        return bool(claim(subject))
    return False
