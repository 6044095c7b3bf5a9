"""Which of an imported assignment's checks its own solution fails, graded as a student's work."""

import re

from autograder.course.assignment import Assignment
from autograder.errors import Refusal
from autograder.grading.cases import record_cases
from autograder.grading.rehearsal import rehearse
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from autograder.sandbox.launcher import can_isolate


def failing_checks(assignment: Assignment) -> dict[str, str]:
    """By name, each with the reason."""
    cases, failures = record_cases(assignment), {}
    for check in assignment.checks * 2:  # one that changes the notebook's values may pass only once
        try:
            rehearse(assignment, check, cases[check.name])
        except Refusal as refusal:  # without the place, in a file that isn't written yet
            failures[check.name] = re.sub(r"\A.*?\.py:\d+: ", "", str(refusal)).split("\n")[0][:300]
    if failures or not assignment.checks:
        return failures
    with Grader(assignment, cases, isolated=can_isolate()) as grader:
        result = grader.grade(Submission("solution", assignment.solution_files))
    if result.status == "error":
        raise Refusal(f"The imported solution can't be graded. {result.message}")
    for exercise, graded in zip(assignment.exercises, result.exercises, strict=True):
        own = {check.name: check.failure for check in graded.checks}
        for check in exercise.checks:
            if failure := own.get(check.name, graded.failure):
                failures[check.name] = f"in the sandbox: {failure.message}"
    return failures
