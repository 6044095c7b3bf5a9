"""Hold each trial's marks against what it deserves."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.audit.advice import Advice, advice_on
from autograder.audit.excuses import excuses
from autograder.audit.faults import hidden_faults
from autograder.audit.outcomes import Outcome, run_trials
from autograder.audit.showings import Showing
from autograder.audit.trials import Kind, Trial
from autograder.course.assignment import Assignment
from autograder.runs.pool import record_in_parallel
from autograder.sandbox.launcher import can_isolate
from autograder.sandbox.probe import library_problems


@dataclass(frozen=True)
class Finding:
    """One way in which an assignment falls short."""

    message: str
    detail: str = ""
    trial: Trial | None = None
    lets_through: str = ""
    """The exercise whose checks are too weak, if that is the fault. `detail` then names them."""


@dataclass(frozen=True)
class Audit:
    assignment: Assignment
    seeds: int
    trials: tuple[Trial, ...]
    """Without the equivalent mutants."""
    equivalents: int
    broken_libraries: int
    findings: tuple[Finding, ...]
    """Empty if the assignment is fit to hand out."""
    advice: tuple[Advice, ...]

    def tally(self, kind: Kind) -> tuple[int, int]:
        """How many trials of a kind got what they deserve, and how many there are."""
        trials = {trial for trial in self.trials if trial.kind == kind}
        return len(trials - {finding.trial for finding in self.findings}), len(trials)


def audit_assignment(assignment: Assignment, seeds: int) -> Audit:
    cases, isolated = record_in_parallel(assignment), can_isolate()
    libraries = library_problems(assignment.outline.libraries, isolated=isolated)
    faults = [*libraries, *hidden_faults(assignment, cases)]
    outcomes = run_trials(assignment, cases, seeds, isolated)
    excused, stale = excuses(assignment, outcomes)
    judged = [outcome for outcome in outcomes if outcome.trial not in excused]
    first: dict[tuple[Trial | None, str], Finding] = {}
    for outcome in judged:
        for finding in _judge(outcome):  # one seed's word for it is enough
            first.setdefault((finding.trial, finding.message), finding)
    return Audit(
        assignment=assignment,
        seeds=seeds,
        trials=tuple(dict.fromkeys(outcome.trial for outcome in judged)),
        equivalents=len(excused),
        broken_libraries=len(libraries),
        findings=(*map(Finding, faults), *first.values(), *map(Finding, stale)),
        advice=advice_on(assignment, judged),
    )


def _judge(outcome: Outcome) -> Iterator[Finding]:
    trial, showings = outcome.trial, outcome.showings
    if outcome.problem:
        where = f" in `{trial.exercise}`" if trial.exercise else ""
        yield Finding(f"{trial.name}{where} couldn't be graded.", outcome.problem, trial)
    elif trial.kind in ("solution", "alternative"):
        for each in (each for each in showings if each.explanation):
            detail = f"With seed = {outcome.seed}. {each.explanation}"
            yield Finding(f"{trial.name} loses marks in `{each.exercise}`.", detail, trial)
    elif trial.kind == "junk":
        for each in (each for each in showings if each.passed):
            earns = f"earns {each.score:g}" if each.score else "passes a check"
            message = f"{trial.name} {earns} in `{each.exercise}`."
            worth = f", worth {each.score:g}" if each.score else ""
            yield Finding(message, ", ".join(each.passed) + worth, trial, each.exercise)
    else:
        counted = (each for each in showings if trial.mutant or each.exercise == trial.exercise)
        if not any(each.is_caught for each in counted):
            message = f"{trial.name} earns full marks in `{trial.exercise}`."
            yield Finding(message, "every check", trial, trial.exercise)
        if trial.kind == "mistake":
            yield from _side_effects(trial, showings)


def _side_effects(trial: Trial, showings: tuple[Showing, ...]) -> Iterator[Finding]:
    for each in (each for each in showings if each.is_caught):
        if each.exercise != trial.exercise:
            message = f"{trial.name} also costs marks in `{each.exercise}`."
            advice = "The solution stands in only for earlier exercises, and within the time limit."
            yield Finding(message, f"{each.explanation}\n{advice}", trial)
        elif "`NameError`" in each.explanation:
            yield Finding(f"{trial.name} uses a name that isn't defined.", each.explanation, trial)
