"""What a pool's workers are given to work on."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.reader import assignment_from
from autograder.grading.cases import Cases


@dataclass(frozen=True)
class Job:
    """Forks inherit it, so no worker reads the folder, which may be edited meanwhile."""

    assignment: Assignment
    cases: Cases
    isolated: bool = True

    def __reduce__(self) -> tuple[Any, ...]:
        assignment = self.assignment
        return _unpickled, (assignment.folder, assignment.files, self.cases, self.isolated)


def _unpickled(folder: Path, files: Mapping[str, bytes], cases: Cases, isolated: bool) -> Job:
    return Job(assignment_from(folder, files), cases, isolated)


_taken_on: Job


def take_on(job: Job) -> None:
    """A worker's first step."""
    global _taken_on
    _taken_on = job


def own_job() -> Job:
    return _taken_on
