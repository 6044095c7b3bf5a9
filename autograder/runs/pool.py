"""Record and grade on every core."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from itertools import islice
from multiprocessing.util import Finalize

from autograder.course.assignment import Assignment
from autograder.errors import Refusal
from autograder.grading.cases import Cases, record_cases, record_check
from autograder.grading.result import Result
from autograder.intake.submission import Submission
from autograder.runs.case_cache import kept_cases
from autograder.runs.grader import Grader, error_result
from autograder.runs.job import Job, own_job, take_on
from autograder.runs.workers import core_count, workers

MOST_RECORDERS = 8


def record_in_parallel(assignment: Assignment) -> Cases:
    """The same cases as `record_cases` gives."""
    if not any(hasattr(check.test, "hypothesis") for check in assignment.checks):
        return record_cases(assignment)
    return kept_cases(assignment, partial(_record_all, assignment))


def _record_all(assignment: Assignment) -> Cases:
    names, job = [check.name for check in assignment.checks], Job(assignment, {})
    with workers(min(core_count(), MOST_RECORDERS), partial(take_on, job)) as pool:
        return dict(zip(names, pool.map(_record, range(len(names))), strict=True))


def require_full_marks(assignment: Assignment, cases: Cases, *, isolated: bool = True) -> None:
    """Refuse an assignment whose own solution would lose marks as a submission."""
    solution = Submission("solution", assignment.solution_files)
    with Grader(assignment, cases, isolated=isolated) as grader:
        result = grader.grade(solution)
    reasons = [f"{each.name}: {each.failure.message}" for each in result.exercises if each.failure]
    if reasons or result.status in ("error", "unreadable"):
        raise Refusal(
            f"The solution of {assignment.name} fails its own checks when it is graded. "
            "Mend it or the checks.\n" + "\n".join(reasons or [result.message])
        )


def grade_class(
    assignment: Assignment,
    cases: Cases,
    submissions: Iterable[Submission],
    *,
    isolated: bool = True,
    jobs: int | None = None,
) -> Iterator[Result]:
    """One result for each submission, as they finish. Only a few submissions are held at a time."""
    queue, job = iter(submissions), Job(assignment, cases, isolated)
    jobs = jobs or core_count()
    while first := list(islice(queue, 3 * jobs)):
        suspects = yield from _grade_until_broken(job, first, queue, min(jobs, len(first)))
        for suspect in suspects:
            if (yield from _grade_until_broken(job, [suspect], iter(()), 1)):
                yield error_result(assignment, suspect.student, "The grader's own process died.")


def _grade_until_broken(
    job: Job, unsent: list[Submission], queue: Iterator[Submission], jobs: int
) -> Generator[Result, None, list[Submission]]:
    """If a worker dies, returns the submissions that were under way."""
    running: dict[Future[Result], Submission] = {}
    with workers(jobs, partial(take_on, job)) as pool:
        try:
            while unsent or running:
                while unsent:
                    running[pool.submit(_grade, unsent[0])] = unsent[0]
                    del unsent[0]
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    del running[future]
                    yield result
                    unsent.extend(islice(queue, 1))
        except BrokenProcessPool:
            pass
    return [*running.values(), *unsent]


# What follows runs in the workers.


def _record(number: int) -> bytes:
    assignment = own_job().assignment
    return record_check(assignment, assignment.checks[number])


@cache
def _grader() -> Grader:
    job = own_job()
    grader = Grader(job.assignment, job.cases, isolated=job.isolated)
    Finalize(None, grader.close, exitpriority=0)  # workers skip `atexit`
    return grader


def _grade(submission: Submission) -> Result:
    return _grader().grade(submission)
