"""What became of one exercise's public checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.publish.shipped.runner import Outcome, State

HIDDEN_CHECKS = "Your mark also depends on hidden checks, which try many more inputs."


@dataclass(frozen=True, repr=False)
class Report:
    exercise: str
    outcomes: Sequence[tuple[str, Outcome]]
    """With the title of each check."""
    hint: str = ""
    warnings: Sequence[str] = ()

    @property
    def state(self) -> State:
        states = {outcome.state for _, outcome in self.outcomes} or {"passed"}
        return "failed" if len(states) > 1 else states.pop()

    def __repr__(self) -> str:
        """What a notebook shows."""
        if not self.outcomes:
            parts = [f"`{self.exercise}` has only hidden checks."]
        elif self.state == "passed":
            parts = [f"✅ {self.exercise}: All test cases passed!"]
        elif self.state == "not started":
            parts = [self.outcomes[0][1].message]
        else:
            parts = [
                f"❌ {self.exercise}: {title}\n\n{outcome.message}"
                for title, outcome in self.outcomes
                if outcome.state != "passed"
            ]
        return "\n\n".join(filter(None, [*parts, self.hint, *self.warnings]))


def score_lines(reports: Sequence[Report]) -> Iterator[str]:
    width = max((len(report.exercise) for report in reports), default=0)
    for report in reports:
        passed = sum(outcome.state == "passed" for _, outcome in report.outcomes)
        state = report.state if report.outcomes else "only hidden checks"
        yield f"{report.exercise:{width}}  {passed}/{len(report.outcomes)}  {state}"
