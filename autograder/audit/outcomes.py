"""Grade an assignment's trials, on every core."""

from dataclasses import dataclass
from pathlib import Path

from autograder.audit.trials import Trial, empty_trials, right_trials, wrong_trials
from autograder.course.assignment import Assignment
from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.grading.cases import Cases, record_cases
from autograder.grading.result import Result
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from autograder.runs.workers import core_count, workers
from autograder.sandbox.launcher import can_isolate


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    seed: int
    result: Result


def run_trials(assignment: Assignment, cases: Cases, seeds: int) -> list[Outcome]:
    """All trials meet the cases that students will. Right ones meet those of other seeds too."""
    seed, isolated = assignment.outline.seed, can_isolate()
    right = list(right_trials(assignment))
    groups = [[*right, *empty_trials(assignment)]]
    groups += [list(wrong_trials(assignment, exercise)) for exercise in assignment.exercises]
    # Each share pays for a grader of its own, so there are no more of them than cores.
    count = min(core_count(), len(groups))
    shares = [[trial for group in groups[n::count] for trial in group] for n in range(count)]
    jobs = [(share, seed, cases) for share in shares]
    jobs += [(right, other, {}) for other in range(seed + 1, seed + seeds)]
    with workers(min(core_count(), len(jobs))) as pool:
        futures = [pool.submit(_run, assignment.folder, isolated, *job) for job in jobs]
        return [outcome for future in futures for outcome in future.result()]


def _run(
    folder: Path, isolated: bool, trials: list[Trial], seed: int, cases: Cases
) -> list[Outcome]:
    assignment = read_assignment(folder)
    try:
        grader = Grader(assignment, cases or record_cases(assignment, seed), isolated=isolated)
    except Refusal as refusal:
        raise Refusal(f"{refusal} (seed = {seed})") from None
    with grader:
        return [Outcome(trial, seed, _grade(grader, trial)) for trial in trials]


def _grade(grader: Grader, trial: Trial) -> Result:
    submission = Submission(trial.kind, {f"{grader.assignment.name}.py": trial.source.encode()})
    only = [trial.exercise] if trial.exercise and trial.kind != "mistake" else []
    return grader.grade(submission, only=only)
