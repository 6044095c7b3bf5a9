"""Search for repairs on every core, once the marks are settled."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from multiprocessing.util import Finalize

from autograder.course.assignment import Assignment
from autograder.diagnosis.repair.repairer import Repairer
from autograder.grading.cases import Cases
from autograder.grading.examiner import Examiner
from autograder.grading.result import Result
from autograder.intake.submission import Submission
from autograder.runs.job import Job, own_job, take_on
from autograder.runs.workers import as_they_finish

log = logging.getLogger(__name__)


def repair_class(
    assignment: Assignment,
    cases: Cases,
    pending: Iterable[tuple[Submission, Result]],
    *,
    isolated: bool = True,
    jobs: int | None = None,
) -> Iterator[Result]:
    """Each result with its repairs, as they finish. The marks stay as they are."""
    set_up = partial(take_on, Job(assignment, cases, isolated))
    try:
        yield from as_they_finish(_repair, pending, set_up, jobs)
    except BrokenProcessPool:
        log.error("A search for repairs died. The marks stand, and the next run goes on.")


# What follows runs in the workers.


@cache
def _repairer() -> Repairer:
    job = own_job()
    examiner = Examiner(job.assignment, job.cases, isolated=job.isolated)
    Finalize(None, examiner.close, exitpriority=0)  # workers skip `atexit`
    return Repairer(examiner)


def _repair(submission: Submission, result: Result) -> Result:
    return _repairer().repaired(submission.files, result)
