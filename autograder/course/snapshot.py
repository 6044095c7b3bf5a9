"""Read an assignment from its `files`, where its folder is out of reach."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.reader import assignment_from


@contextmanager
def unpacked_assignment(name: str, files: Mapping[str, bytes]) -> Iterator[Assignment]:
    assignment = assignment_from(Path("/reference", name), files)
    try:
        yield assignment
    finally:
        assignment.workspace.close()
