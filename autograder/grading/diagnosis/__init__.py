"""Name the cause of a failure, by behaviour."""

from autograder.course.assignment import Assignment
from autograder.grading.attempt import Attempt
from autograder.grading.result import Diagnosis
from autograder.grading.verdict import Miss


class Diagnoser:
    def __init__(self, assignment: Assignment, *, isolated: bool) -> None:
        self._assignment = assignment

    def diagnose(self, attempt: Attempt) -> tuple[Diagnosis | None, Miss, str]:
        """The cause if it is certain, the failure to show, and the behaviour's fingerprint."""
        miss = next(filter(None, [*attempt.misses, attempt.misshapen, attempt.changed]))
        return None, miss, b"".join(verdict.digest for verdict in attempt.verdicts.values()).hex()

    def close(self) -> None:
        pass
