"""Grade on the workers of a dask cluster, with the same `Grader` as a local run."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Any
from uuid import uuid4

from autograder.course.assignment import Assignment
from autograder.course.snapshot import unpacked_assignment
from autograder.errors import Refusal
from autograder.grading.cases import Cases
from autograder.grading.result import Result
from autograder.intake.submission import Submission
from autograder.runs.fingerprint import fingerprint
from autograder.runs.grader import Grader, error_result
from autograder.sandbox.launcher import require_isolation

CHUNK = 8
"""Submissions in one task, so that the scheduler's cost for each is small."""


def grade_on_cluster(
    assignment: Assignment, cases: Cases, submissions: Iterable[Submission], *, address: str
) -> Iterator[Result]:
    """One result for each submission. Dask runs the tasks of a lost worker again elsewhere."""
    try:
        import distributed
    except ImportError:
        raise Refusal('--cluster needs dask. Run: pip install "dask[distributed]"') from None
    dask: Any = distributed
    try:
        client = dask.Client(address)
    except (OSError, ValueError, TypeError) as error:
        raise Refusal(f"There is no dask scheduler to use at {address}: {error}") from None
    with client:
        libraries = assignment.outline.libraries
        slots = _inspect_workers(client, libraries)
        # As a task, the job is sent once, and made again if every worker that held it is lost.
        engine = libraries, fingerprint(libraries)
        job = (uuid4().hex, engine, assignment.name, assignment.files, cases)
        shared = client.submit(_hold, _Sealed(job), pure=False)
        queue, running = iter(submissions), {}
        finished = dask.as_completed()

        def send(chunk: list[Submission]) -> None:
            if chunk:
                future = client.submit(_grade_chunk, shared, _Sealed(chunk), pure=False)
                running[future.key] = chunk
                finished.add(future)

        for _ in range(3 * slots):
            send(list(islice(queue, CHUNK)))
        for future in finished:
            chunk = running.pop(future.key)
            try:
                yield from future.result()
            except dask.KilledWorker:
                if len(chunk) == 1:
                    yield error_result(assignment, chunk[0].student, "Its workers kept dying.")
                else:
                    for submission in chunk:
                        send([submission])
            except dask.client.FutureCancelledError:
                raise Refusal("The scheduler was lost. Run the same command again.") from None
            send(list(islice(queue, CHUNK)))
        client.run(_release, job[0], on_error="ignore")


def _inspect_workers(client: Any, libraries: Sequence[str]) -> int:
    """Refuse a cluster with an unfit worker. Returns how many workers there are."""
    outcomes = client.run(_require_fitness, libraries, fingerprint(libraries), on_error="return")
    if not outcomes:
        raise Refusal("The scheduler has no workers. Start some with `dask worker`.")
    unfit = [f"\n{worker}: {error}" for worker, error in outcomes.items() if error is not None]
    if unfit:
        raise Refusal(f"These workers are refused. Mend or stop them.{''.join(unfit)}")
    return len(outcomes)


class _Sealed:
    """Keeps dask from looking inside an argument for tasks and keys."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _hold(sealed: _Sealed) -> _Sealed:
    return sealed


# What follows runs on the workers. Threads would only share a core, so each has one grader.
_lock = threading.Lock()
_open = ExitStack()
_graders: dict[str, Grader] = {}


def _require_fitness(libraries: Sequence[str], expected: str) -> None:
    if (own := fingerprint(libraries)) != expected:
        raise Refusal(f"It has another version: {own}, not {expected}.")
    require_isolation()


def _grade_chunk(job: _Sealed, chunk: _Sealed) -> list[Result]:
    key, engine, name, files, cases = job.content
    with _lock:
        if key not in _graders:
            _require_fitness(*engine)  # a worker may join at any time
            _graders.clear()
            _open.close()
            assignment = _open.enter_context(unpacked_assignment(name, files))
            _graders[key] = _open.enter_context(Grader(assignment, cases))
        return list(map(_graders[key].grade, chunk.content))


def _release(key: str) -> None:
    with _lock:
        if _graders.pop(key, None):
            _open.close()
