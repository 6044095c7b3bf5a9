"""What the solution did at each step of a case, for a student's answers to be fitted to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from autograder.boundary.errors import Raised
from autograder.boundary.peer import Request
from autograder.boundary.transcript import Observation
from autograder.values.packer import key_of
from autograder.values.placeholders import UNKNOWN

STEPS_TO_SPARE = 2000

Solve = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]


@dataclass(slots=True)
class Step:
    operation: str
    function: str
    key: bytes
    """A digest of the request."""
    answer: Any = UNKNOWN
    """A `Raised` if the solution raised."""
    in_place: dict[str, Any] = field(default_factory=dict)


def digest_of(request: Request) -> bytes:
    return blake2b(key_of(request), digest_size=8).digest()


class Steps(dict[tuple[str, str], list[Step]]):
    """A case's, by what they did."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.in_order = list(steps)
        for step in self.in_order:
            self.setdefault((step.operation, step.function), []).append(step)


@dataclass(slots=True)
class Expectation:
    step: Step | None
    """The solution's that is most like a call."""
    is_exact: bool
    """Whether the solution had just the same to go on."""
    is_known: bool
    """Whether the step also holds its values, and not only their form."""

    @property
    def raises(self) -> bool:
        return self.step is not None and type(self.step.answer) is Raised

    @property
    def form(self) -> Any:
        return UNKNOWN if self.step is None or self.raises else self.step.answer

    def beside(self, in_place: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
        """What the solution left in each argument, and what the student did."""
        theirs = self.step.in_place if self.step and self.is_known else {}
        return {name: (theirs[name], in_place[name]) for name in in_place if name in theirs}


class Expectations:
    """Follows one run of a case. A check may go another way with other answers.

    Without `solve`, as in a handout, the steps hold only the forms of the answers.
    """

    def __init__(self, steps: Steps, solve: Solve | None = None) -> None:
        self._steps = steps
        self._solve = solve
        self._counts: dict[tuple[str, str], int] = {}
        self._is_on_track = True

    def is_last(self, number: int) -> bool:
        return number + 1 == len(self._steps.in_order)

    def is_endless(self, number: int) -> bool:
        """A check that runs an iterator to its end would otherwise never return."""
        return number > 10 * len(self._steps.in_order) + STEPS_TO_SPARE

    def of(self, call: Observation, key: bytes, *, takes_answers: bool) -> Expectation:
        kind = call.operation, call.function
        alike, count = self._steps.get(kind), self._counts.get(kind, 0)
        self._counts[kind] = count + 1
        step = alike[min(count, len(alike) - 1)] if alike else None
        is_same = step is not None and step.key == key
        self._is_on_track &= is_same
        # Asking the solution would call the check's callbacks a second time.
        is_new = call.is_standalone and (takes_answers or not is_same)
        if is_new and self._solve and not any(map(callable, call.arguments.values())):
            try:
                answer = self._solve(call.function, call.args, call.kwargs)
            except Exception:
                return Expectation(step, is_exact=False, is_known=False)
            return Expectation(Step(*kind, key, answer), is_exact=True, is_known=True)
        is_exact = is_same and (self._is_on_track or (call.is_standalone and not takes_answers))
        return Expectation(step, is_exact, is_exact and self._solve is not None)
