"""Grade an assignment's trials, on every core."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.audit.showings import Showing, showing_of
from autograder.audit.trials import Trial, empty_trials, right_trials, wrong_trials
from autograder.course.assignment import Assignment
from autograder.course.reader import assignment_from
from autograder.errors import Refusal
from autograder.grading.cases import Cases, record_cases
from autograder.grading.examiner import Examiner
from autograder.grading.follow_through import FollowThrough
from autograder.grading.verdict import CheckFault
from autograder.loading.listing import Unreadable
from autograder.loading.work import read_work
from autograder.runs.workers import core_count, workers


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
    # Each share pays for an examiner of its own, so there are no more of them than cores.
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
        examiner = Examiner(assignment, cases or record_cases(assignment, seed), isolated=isolated)
    except Refusal as refusal:
        raise Refusal(f"{refusal} (seed = {seed})") from None
    with examiner:
        return [_outcome(examiner, trial, seed) for trial in trials]


def _outcome(examiner: Examiner, trial: Trial, seed: int) -> Outcome:
    files = {file: text.encode() for file, text in trial.modules.items()}
    showings = []
    try:
        work = read_work(files, examiner.assignment)
        with examiner.holding(work.program):
            for exercise, evaluation in FollowThrough(examiner, work).run(_tried(examiner, trial)):
                showings.append(showing_of(exercise, evaluation, trial))
                if trial.mutant and showings[-1].is_caught:
                    break
    except Unreadable as problem:
        return Outcome(trial, seed, (), str(problem))
    except CheckFault as fault:
        return Outcome(trial, seed, (), f"A check broke: {fault}")
    return Outcome(trial, seed, tuple(showings))


def _tried(examiner: Examiner, trial: Trial) -> list[str]:
    """A mutant's cache may be of any design, and then only the checks that pass it on can tell."""
    if trial.kind == "mistake" or not trial.exercise:
        return examiner.assignment.names
    if not trial.mutant:
        return [trial.exercise]
    users = (each for each in examiner.rehearsals.values() if trial.exercise in each.exercises)
    return [trial.exercise, *(each.check.exercise for each in users)]
