"""One run of an exercise's checks, and the marks that it earns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw, Observation
from autograder.course.assignment import Check, Exercise
from autograder.grading.verdict import Verdict
from autograder.sandbox.watch import Halt

EXACT, ROUGH = 1e-11, 1e-3
"""An answer whose error lies between these may pass, and yet fail what builds on it."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    exercise: Exercise
    verdicts: Mapping[Check, Verdict]
    stand_ins: tuple[str, ...] = ()
    """Those that were really called."""

    @property
    def observations(self) -> list[Observation]:
        return [call for verdict in self.verdicts.values() for call in verdict.observations]

    @cached_property
    def halt(self) -> Halt | None:
        return next((verdict.halt for verdict in self.verdicts.values() if verdict.halt), None)

    @cached_property
    def flaws(self) -> list[Flaw]:
        """Of the checks of values."""
        return [verdict.flaw for verdict in self.verdicts.values() if verdict.flaw]

    @cached_property
    def misshapen(self) -> Flaw | None:
        return next((each.misshapen for each in self.verdicts.values() if each.misshapen), None)

    @cached_property
    def changed(self) -> Flaw | None:
        return next((each.changed for each in self.verdicts.values() if each.changed), None)

    @property
    def is_flawless(self) -> bool:
        return not (self.flaws or self.misshapen or self.changed)

    @property
    def is_void(self) -> bool:
        """Whether one failure has cost all of the exercise's points."""
        failed = (check for check, verdict in self.verdicts.items() if verdict.flaw)
        return self.exercise.task.all_or_nothing and any(check.weight for check in failed)

    @property
    def earns_form_points(self) -> bool:
        """Junk has the right shape and changes nothing, so form counts only beside right values."""
        passed = (check for check, verdict in self.verdicts.items() if not verdict.flaw)
        return not self.is_void and (not self.flaws or any(check.weight for check in passed))

    @property
    def score(self) -> float:
        score = sum(check.points for check, verdict in self.verdicts.items() if not verdict.flaw)
        if self.earns_form_points:
            score += self.exercise.shape_points * (not self.misshapen)
            score += self.exercise.argument_points * (not self.changed)
        return 0.0 if self.is_void else round(score, 2)

    @property
    def merit(self) -> tuple[float, int]:
        """For choosing between evaluations, also of an exercise that is worth nothing."""
        return self.score, -len(self.flaws)

    @property
    def is_rough(self) -> bool:
        """Whether it passes with answers that are only nearly the solution's, as in float32."""
        latest = (call for each in self.verdicts.values() for call in each.observations[-2:])
        return any(
            call.differs(rtol=EXACT, atol=EXACT**2) and not call.differs(rtol=ROUGH, atol=ROUGH)
            for call in latest
        )

    @cached_property
    def spoils_the_process(self) -> bool:
        failed = (flaw.observation for each in self.verdicts.values() for flaw in each.failed)
        return bool(self.halt) or any(
            call and type(call.actual) is Raised and call.actual.error == "MemoryError"
            for call in failed
        )

    @property
    def may_be_inherited(self) -> bool:
        """Whether what another exercise left behind could have caused the failure."""
        if self.halt:
            return self.halt.cause not in ("time", "sleep", "stand_in", "budget")
        return any(verdict.raised for verdict in self.verdicts.values())
