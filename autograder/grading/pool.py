"""Record and grade on every core."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.reading import read_assignment
from autograder.grading.cases import Cases, record_check
from autograder.grading.grader import Grader, error_result
from autograder.grading.result import Result
from autograder.intake.submission import Submission

_job: tuple[Path, Cases, bool]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def record_in_parallel(assignment: Assignment, jobs: int | None = None) -> Cases:
    """The same cases as `record_cases` gives."""
    names = [check.name for check in assignment.checks]
    with _workers(min(jobs or core_count(), 8), (assignment.folder, {}, False)) as pool:
        return dict(zip(names, pool.map(_record, names), strict=True))


def grade_class(
    assignment: Assignment,
    cases: Cases,
    submissions: Iterable[Submission],
    *,
    isolated: bool = True,
    jobs: int | None = None,
) -> Iterator[Result]:
    """One result for each submission, as they finish. Only a few submissions are held at a time."""
    queue, job = iter(submissions), (assignment.folder, cases, isolated)
    jobs = jobs or core_count()
    while first := list(islice(queue, 3 * jobs)):
        suspects = yield from _grade_until_broken(job, first, queue, min(jobs, len(first)))
        for suspect in suspects:
            if (yield from _grade_until_broken(job, [suspect], iter(()), 1)):
                yield error_result(assignment, suspect.student, "The grader's own process died.")


def _grade_until_broken(
    job: tuple[Path, Cases, bool], first: list[Submission], queue: Iterator[Submission], jobs: int
) -> Generator[Result, None, list[Submission]]:
    """If a worker dies, returns the submissions that were under way."""
    running: dict[Future[Result], Submission] = {}
    unsent = first
    with _workers(jobs, job) as pool:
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


@contextmanager
def _workers(count: int, job: tuple[Path, Cases, bool]) -> Iterator[ProcessPoolExecutor]:
    # A fork has its imports done. It is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (job,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: tuple[Path, Cases, bool]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _assignment() -> Assignment:
    return read_assignment(_job[0])


@cache
def _grader() -> Grader:
    grader = Grader(_assignment(), _job[1], isolated=_job[2])
    multiprocessing.util.Finalize(None, grader.close, exitpriority=0)  # workers skip `atexit`
    return grader


def _record(name: str) -> bytes:
    [check] = [check for check in _assignment().checks if check.name == name]
    return record_check(_assignment(), check)


def _grade(submission: Submission) -> Result:
    return _grader().grade(submission)
