"""Grade one upload with an unpacked otter package, and put the marks in otter's terms."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from otter.test_files import ExceptionTestFile, TestCase, TestCaseResult, TestFile

from autograder.course.assignment import Assignment
from autograder.errors import Refusal
from autograder.grading.result import ExerciseResult, Result
from autograder.intake import read_submission
from autograder.publish.package import read_package
from autograder.reports.markdown import exercise_markdown
from autograder.runs.grader import Grader


@dataclass(frozen=True)
class Marks:
    assignment: Assignment
    public: Result
    """No hidden case had any part in it."""
    full: Result

    def markdown(self, exercise: ExerciseResult) -> str:
        return exercise_markdown(exercise, self.assignment.exercise(exercise.name).task)

    def markdown_at_once(self, exercise: ExerciseResult) -> str:
        """No more than the handout tells: a variable's expected value is its answer."""
        if exercise.failure and self.assignment.exercise(exercise.name).kind == "variable":
            checks = tuple(replace(check, failure=None) for check in exercise.checks)
            failure = replace(exercise.failure, example=None)
            exercise = replace(
                exercise, checks=checks, failure=failure, diagnosis=None, picture=None
            )
        elif not self.assignment.outline.hints:
            exercise = replace(exercise, diagnosis=None)
        return self.markdown(exercise)


def mark(source: Path, upload: Path) -> Marks:
    """A fault of the grader is refused, since otter and Gradescope would count it as a zero."""
    assignment, cases = read_package(source)
    submission = read_submission(upload, "submission")
    with Grader(assignment, cases) as grader:
        public, full = grader.grade(submission, public_only=True), grader.grade(submission)
    for result in (public, full):
        if result.status == "error":
            raise Refusal(f"The grader failed, so this submission has no mark. {result.message}")
    return Marks(assignment, public, full)


def otter_results(marks: Marks) -> list[TestFile]:
    """Only otter's own types, so that `otter grade` can read them without this package."""
    return [_test_file(exercise, marks) for exercise in marks.full.exercises]


def _test_file(exercise: ExerciseResult, marks: Marks) -> TestFile:
    case = TestCase(exercise.name, None, True, exercise.max_score, None, None)
    file = ExceptionTestFile(exercise.name, exercise.name, [case], all_or_nothing=False)
    message = marks.markdown(exercise) if exercise.failure else marks.full.message
    file.test_case_results = [TestCaseResult(case, message, exercise.score == exercise.max_score)]
    file.update_score(exercise.score)
    return file
