"""The search for repairs takes longer than all the rest, so the demo shows it on two students."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.grading.cases import Cases
from autograder.grading.result import Result
from autograder.intake.submission import Submission
from autograder.runs.repairs import repair_class

REPAIRED = ("s003", "s007")


def repair_some(
    assignment: Assignment,
    cases: Cases,
    pending: Iterable[tuple[Submission, Result]],
    *,
    isolated: bool,
) -> Iterator[Result]:
    chosen = [each for each in pending if PurePosixPath(each[1].graded_file).stem in REPAIRED]
    return repair_class(assignment, cases, chosen, isolated=isolated)
