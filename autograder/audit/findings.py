"""Hold each trial's marks against what it deserves."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.audit.faults import hidden_faults
from autograder.audit.outcomes import Outcome, run_trials
from autograder.audit.trials import Kind, Trial
from autograder.course.assignment import Assignment
from autograder.course.locations import OUTLINE_FILE
from autograder.course.toml_lines import slip
from autograder.diagnosis.mutants import Mutant
from autograder.grading.result import ExerciseResult
from autograder.runs.pool import record_in_parallel


@dataclass(frozen=True)
class Finding:
    """One way in which an assignment falls short."""

    message: str
    detail: str = ""
    trial: Trial | None = None
    survivor: Mutant | None = None


@dataclass(frozen=True)
class Audit:
    seeds: int
    trials: tuple[Trial, ...]
    """Without the equivalent mutants."""
    equivalents: int
    findings: tuple[Finding, ...]
    """Empty if the assignment is fit to hand out."""

    def tally(self, kind: Kind) -> tuple[int, int]:
        """How many trials of a kind got what they deserve, and how many there are."""
        trials = {trial for trial in self.trials if trial.kind == kind}
        return len(trials - {finding.trial for finding in self.findings}), len(trials)


def audit_assignment(assignment: Assignment, seeds: int) -> Audit:
    cases = record_in_parallel(assignment)
    faults = [Finding(fault) for fault in hidden_faults(assignment, cases)]
    outcomes = run_trials(assignment, cases, seeds)
    excused, stale = _equivalents(assignment, outcomes)
    judged = [outcome for outcome in outcomes if outcome.trial not in excused]
    first: dict[tuple[Trial | None, str], Finding] = {}
    for outcome in judged:
        for finding in _judge(outcome):  # one seed's word for it is enough
            first.setdefault((finding.trial, finding.message), finding)
    trials = tuple(dict.fromkeys(outcome.trial for outcome in judged))
    return Audit(seeds, trials, len(excused), (*faults, *first.values(), *stale))


def _equivalents(
    assignment: Assignment, outcomes: list[Outcome]
) -> tuple[set[Trial], list[Finding]]:
    """The mutants that the author excuses, and the excuses that don't hold."""
    mutants = {(m.exercise, m.change): each for each in outcomes if (m := each.trial.mutant)}
    excused, stale = set(), []
    for index, entry in enumerate(assignment.outline.equivalents):
        if (outcome := mutants.get((entry.exercise, entry.change))) is None:
            message = f"`{entry.exercise}` has no mutant `{entry.change}`. Remove this entry."
        elif lost := _losses(outcome):
            message = (
                f"`{entry.change}` is marked as equivalent, but it fails {_failed(lost[0])}. "
                "Remove this entry or, if the mutant is right, mend the check."
            )
        else:
            excused |= {outcome.trial} if outcome.result.status != "error" else set()
            continue
        keys = ["equivalent", str(index), "change"]
        stale.append(Finding(str(slip(assignment.folder / OUTLINE_FILE, keys, message))))
    return excused, stale


def _judge(outcome: Outcome) -> Iterator[Finding]:
    trial, result, lost = outcome.trial, outcome.result, _losses(outcome)
    if result.status in ("error", "unreadable"):
        where = f" in `{trial.exercise}`" if trial.exercise else ""
        yield Finding(f"{trial.name}{where} couldn't be graded.", result.message, trial)
    elif trial.kind in ("solution", "alternative"):
        for exercise in lost:
            detail = f"With seed = {outcome.seed}. {_explained(exercise)}"
            yield Finding(f"{trial.name} loses marks in `{exercise.name}`.", detail, trial)
    elif trial.kind == "junk":
        for exercise in filter(lambda each: each.score, result.exercises):
            passed = [c.name for c in exercise.checks if c.score and c.kind != "form"]
            detail = f"It passes {', '.join(passed)}. Every check needs a case that junk fails."
            message = f"{trial.name} earns {exercise.score:g} in `{exercise.name}`."
            yield Finding(message, detail, trial)
    elif trial.kind == "mistake":
        yield from _judge_mistake(trial, lost)
    elif trial.mutant and not lost:
        message = f"A mutant of `{trial.exercise}` earns full marks."
        yield Finding(message, _diff(trial.mutant), trial, trial.mutant)


def _judge_mistake(trial: Trial, lost: list[ExerciseResult]) -> Iterator[Finding]:
    if trial.exercise not in (exercise.name for exercise in lost):
        message = f"{trial.name} earns full marks in `{trial.exercise}`."
        yield Finding(message, "Add a case on which it goes wrong.", trial)
    for exercise in lost:
        detail = _explained(exercise)
        if exercise.name != trial.exercise:
            message = f"{trial.name} also costs marks in `{exercise.name}`."
            advice = "The solution stands in only for earlier exercises, and within the time limit."
            yield Finding(message, f"{detail}\n{advice}", trial)
        elif "`NameError`" in detail:
            yield Finding(f"{trial.name} uses a name that isn't defined.", detail, trial)


def _losses(outcome: Outcome) -> list[ExerciseResult]:
    return [each for each in outcome.result.exercises if each.score < each.max_score]


def _failed(exercise: ExerciseResult) -> str:
    return ", ".join(check.name for check in exercise.checks if check.failure) or "to load"


def _explained(exercise: ExerciseResult) -> str:
    lines = [f"It fails {_failed(exercise)}."]
    if failure := exercise.failure:
        lines[0] += f" {failure.message}"
        if example := failure.example:
            lines += [f"{name} = {value}" for name, value in example.arguments.items()]
            lines += [f"expected: {example.expected}", f"returned: {example.actual}"]
    return "\n".join(lines)


def _diff(mutant: Mutant) -> str:
    lines = difflib.unified_diff(mutant.original.split("\n"), mutant.source.split("\n"), n=2)
    return "\n".join(list(lines)[3:])
