"""What the solution did at each step of a case, for a student's answers to be fitted to."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from autograder.boundary.errors import Raised
from autograder.boundary.peer import Request
from autograder.boundary.transcript import Observation
from autograder.values.packer import key_of
from autograder.values.placeholders import UNKNOWN

Solve = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]


@dataclass(frozen=True)
class Step:
    operation: str
    function: str
    key: bytes
    """A digest of the request."""
    answer: Any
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


class Expectations:
    """Follows one run of a case. A check may go another way with other answers."""

    def __init__(self, steps: Steps, solve: Solve | None = None) -> None:
        """Without `solve`, as in a handout, the steps hold only the forms of the answers."""
        self.steps = steps
        self.knows_answers = solve is not None
        self._solve = solve
        self._counts = Counter[tuple[str, str]]()
        self._is_on_track = True

    def of(self, call: Observation, key: bytes, *, takes_answers: bool) -> tuple[Step | None, bool]:
        """The solution's step that is most like a call, and whether it had the same to go on."""
        kind = call.operation, call.function
        alike, count = self.steps.get(kind, []), self._counts[kind]
        self._counts[kind] += 1
        step = alike[min(count, len(alike) - 1)] if alike else None
        is_same = step is not None and step.key == key
        self._is_on_track &= is_same
        # Asking the solution would call the check's callbacks a second time.
        is_solvable = call.is_standalone and (takes_answers or not is_same)
        if is_solvable and self._solve and not any(map(callable, call.arguments.values())):
            try:
                return Step(*kind, key, self._solve(call.function, call.args, call.kwargs)), True
            except Exception:
                return step, False
        return step, is_same and (self._is_on_track or (call.is_standalone and not takes_answers))


def form_of(step: Step | None) -> Any:
    return UNKNOWN if step is None or type(step.answer) is Raised else step.answer
