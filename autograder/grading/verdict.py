"""What became of one check, over all its cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.boundary.transcript import Flaw, Observation, Transcript
from autograder.sandbox.watch import Halt


@dataclass(frozen=True, eq=False)
class Verdict:
    exercise: str
    transcripts: Sequence[Transcript]
    """The simplest case first. After a halt, the last is the one that was stopped."""
    halt: Halt | None = None
    digest: bytes = b""
    """Equal for equal conversations. Empty if they weren't kept, as after a halt."""

    @cached_property
    def failed(self) -> tuple[Flaw, ...]:
        """One for each case that failed."""
        return tuple(each.flaw for each in self.transcripts if each.flaw)

    @property
    def flaw(self) -> Flaw | None:
        return self.failed[-1 if self.halt else 0] if self.failed else None

    @cached_property
    def misshapen(self) -> Flaw | None:
        return next((each.misshapen for each in self.transcripts if each.misshapen), None)

    @cached_property
    def changed(self) -> Flaw | None:
        return next((each.changed for each in self.transcripts if each.changed), None)

    @cached_property
    def observations(self) -> tuple[Observation, ...]:
        """Every call of the check's own exercise."""
        calls = (call for each in self.transcripts for call in each.calls)
        return tuple(call for call in calls if call.exercise == self.exercise)

    @cached_property
    def raised(self) -> bool:
        """Whether a case failed for want of an answer."""
        return any(flaw.observation and not flaw.observation.returned for flaw in self.failed)


def stopped(exercise: str, message: str, halt: Halt | None = None) -> Verdict:
    """For a check that didn't get to run."""
    return Verdict(exercise, [Transcript((), Flaw(message, None))], halt)


class CheckFault(Exception):
    """A check broke on answers that may be right. That is never the student's zero."""
