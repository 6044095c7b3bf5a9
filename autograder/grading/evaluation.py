"""One run of an exercise's checks, and the marks that it earns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.course.assignment import Check, Exercise
from autograder.grading.rehearsal import Rehearsal
from autograder.grading.replay import Judge
from autograder.grading.verdict import Flaw, Observation, Verdict
from autograder.sandbox.messages import Raised
from autograder.sandbox.process import StandIn
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.watch import Halt

NOT_RUN = Verdict(Flaw("This wasn't run, because an earlier check had to be stopped.", None))


@dataclass(frozen=True)
class Evaluation:
    exercise: Exercise
    verdicts: Mapping[Check, Verdict]
    stand_ins: tuple[str, ...] = ()
    """Those that were really called."""

    @property
    def observations(self) -> list[Observation]:
        return [call for verdict in self.verdicts.values() for call in verdict.observations]

    @property
    def halt(self) -> Halt | None:
        return next((verdict.halt for verdict in self.verdicts.values() if verdict.halt), None)

    @property
    def flaws(self) -> list[Flaw]:
        """Of the checks of values."""
        return [verdict.flaw for verdict in self.verdicts.values() if verdict.flaw]

    @property
    def misshapen(self) -> Flaw | None:
        return next((each.misshapen for each in self.verdicts.values() if each.misshapen), None)

    @property
    def changed(self) -> Flaw | None:
        return next((each.changed for each in self.verdicts.values() if each.changed), None)

    @property
    def earns_form_points(self) -> bool:
        """Junk has the right shape and changes nothing, so form counts only beside right values."""
        return len(self.flaws) < len(self.verdicts)

    @property
    def is_flawless(self) -> bool:
        return not (self.flaws or self.misshapen or self.changed)

    @property
    def score(self) -> float:
        values = sum(check.points for check, verdict in self.verdicts.items() if not verdict.flaw)
        forms = self.earns_form_points * [self.misshapen, self.changed].count(None)
        return round(values + forms * self.exercise.form_points, 2)

    @property
    def spoils_the_process(self) -> bool:
        return bool(self.halt) or any(
            isinstance(call.actual, Raised) and call.actual.error == "MemoryError"
            for verdict in self.verdicts.values()
            if verdict.raised
            for call in verdict.observations
        )

    @property
    def may_be_inherited(self) -> bool:
        """Whether what another exercise left behind could have caused the failure."""
        if self.halt:
            return self.halt.cause not in ("time", "sleep", "stand_in")
        return any(verdict.raised for verdict in self.verdicts.values())


def evaluate(
    exercise: Exercise,
    rehearsals: Sequence[Rehearsal],
    judge: Judge,
    sandbox: Sandbox,
    stand_ins: Mapping[str, StandIn],
) -> Evaluation:
    verdicts = {rehearsal.check: NOT_RUN for rehearsal in rehearsals}
    try:
        process = sandbox.process()
        process.begin(exercise.task.time_limit, stand_ins)
    except Halt as halt:
        verdicts[rehearsals[0].check] = Verdict(Flaw(halt.message, None), halt=halt)
        return Evaluation(exercise, verdicts)
    for rehearsal in rehearsals:
        verdicts[rehearsal.check] = judge.verdict(rehearsal, process)
        if verdicts[rehearsal.check].halt:
            break
    return Evaluation(exercise, verdicts, tuple(sorted(process.stand_ins_called)))
