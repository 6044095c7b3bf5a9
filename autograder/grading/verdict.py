"""What was seen when a check ran on a student's function."""

from dataclasses import dataclass
from typing import Any

from autograder.sandbox.messages import Raised
from autograder.sandbox.watch import Halt


@dataclass(frozen=True, eq=False)
class Observation:
    """One call. These are shared between submissions, so never change their arrays."""

    function: str
    args: tuple[Any, ...]
    expected: Any
    """The solution's answer."""
    actual: Any
    """What came back, in whatever container; or the `Raised` or `Halt` that came instead."""
    changed: tuple[int, ...] = ()
    """The positions of the arguments that the function changed."""

    @property
    def returned(self) -> bool:
        return not isinstance(self.actual, Raised | Halt)


@dataclass(frozen=True)
class Flaw:
    message: str
    observation: Observation | None


@dataclass(frozen=True)
class Verdict:
    flaw: Flaw | None
    """The first failure, and so the simplest."""
    misshapen: Flaw | None = None
    changed: Flaw | None = None
    observations: tuple[Observation, ...] = ()
    """Every call of the check's own exercise."""
    digest: bytes = b""
    """Equal for equal replies."""
    halt: Halt | None = None
    raised: bool = False


class CheckFault(Exception):
    """A check broke on answers that may be right. That is never the student's zero."""
