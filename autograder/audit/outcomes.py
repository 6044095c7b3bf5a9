"""Grade an assignment's trials, on every core."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.audit.trials import Trial, empty_trials, right_trials, wrong_trials
from autograder.course.assignment import Assignment
from autograder.course.reader import assignment_from
from autograder.errors import Refusal
from autograder.grading.cases import Cases, record_cases
from autograder.grading.result import ExerciseResult
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from autograder.runs.workers import core_count, workers


@dataclass(frozen=True)
class Showing:
    """How a trial did in one exercise."""

    exercise: str
    score: float
    passed: tuple[str, ...]
    """The checks that count."""
    failed: tuple[str, ...]
    is_caught: bool
    """It loses marks or, in practice, fails a check that counts."""
    explanation: str = ""
    right_share: float = 0.0
    """Of all the cases."""


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    seed: int
    showings: tuple[Showing, ...]
    problem: str = ""
    """Why it couldn't be graded."""


def run_trials(assignment: Assignment, cases: Cases, seeds: int, isolated: bool) -> list[Outcome]:
    """All trials meet the cases that students will. Right ones meet those of other seeds too."""
    seed, right = assignment.outline.seed, list(right_trials(assignment))
    groups = [[*right, *empty_trials(assignment)]]
    groups += [list(wrong_trials(assignment, exercise)) for exercise in assignment.exercises]
    # Each share pays for a grader of its own, so there are no more of them than cores.
    count = min(core_count(), len(groups))
    shares = [[trial for group in groups[n::count] for trial in group] for n in range(count)]
    jobs = [(share, seed, cases) for share in shares]
    jobs += [(right, other, {}) for other in range(seed + 1, seed + seeds)]
    with workers(min(core_count(), len(jobs))) as pool:
        common = assignment.folder, assignment.files, isolated
        futures = [pool.submit(_run, *common, *job) for job in jobs]
        return [outcome for future in futures for outcome in future.result()]


def _run(
    folder: Path,
    files: Mapping[str, bytes],
    isolated: bool,
    trials: list[Trial],
    seed: int,
    cases: Cases,
) -> list[Outcome]:
    assignment = assignment_from(folder, files)
    try:
        grader = Grader(assignment, cases or record_cases(assignment, seed), isolated=isolated)
    except Refusal as refusal:
        raise Refusal(f"{refusal} (seed = {seed})") from None
    with grader:
        return [_outcome(grader, trial, seed) for trial in trials]


def _outcome(grader: Grader, trial: Trial, seed: int) -> Outcome:
    files = {file: text.encode() for file, text in trial.modules.items()}
    only = [trial.exercise] if trial.exercise and trial.kind != "mistake" else []
    result = grader.grade(Submission(trial.kind, files), only=only)
    if result.status in ("error", "unreadable"):
        return Outcome(trial, seed, (), result.message)
    return Outcome(trial, seed, tuple(_showing(grader.assignment, e) for e in result.exercises))


def _showing(assignment: Assignment, result: ExerciseResult) -> Showing:
    counting = {check.name for check in assignment.exercise(result.name).checks if check.weight}
    passed = tuple(c.name for c in result.checks if c.name in counting and not c.failure)
    failed = tuple(check.name for check in result.checks if check.failure)
    is_caught = result.score < result.max_score if result.max_score else bool(result.failure)
    lines = []
    if failure := result.failure:
        lines.append(f"It fails {', '.join(failed) or 'to load'}. {failure.message}")
        if example := failure.example:
            lines += [f"{name} = {value}" for name, value in example.arguments.items()]
            lines += [f"expected: {example.expected}", f"returned: {example.actual}"]
    return Showing(result.name, result.score, passed, failed, is_caught, "\n".join(lines))
