from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from autograder.course.reader import assignment_from
from autograder.gradebook.records import Attempt
from autograder.gradebook.updates import Edition
from autograder.grading.cases import record_cases
from autograder.runs.grader import Grader
from tests.gradebook.week import Week


@pytest.fixture(scope="session")
def grade_once():
    """Grades in the real sandbox, but the same work under the same checks only once."""
    graders, results = {}, {}

    def grade_class(assignment, cases, submissions):
        edition = Edition(assignment, "").digest
        for submission in submissions:
            if (key := (edition, Attempt.of(submission).work)) not in results:
                if edition not in graders:
                    own = assignment_from(assignment.folder, assignment.files)
                    graders[edition] = stack.enter_context(Grader(own, cases))
                results[key] = graders[edition].grade(submission)
            yield replace(results[key], student=submission.student)

    with ExitStack() as stack:
        yield grade_class


@pytest.fixture
def quickly(monkeypatch):
    """Leaves out what would start more processes. test_commands.py has the whole of `grade`."""
    monkeypatch.setattr("autograder.runs.pipeline.record_in_parallel", record_cases)
    monkeypatch.setattr("autograder.runs.pipeline.require_full_marks", lambda *_, **__: None)


@pytest.fixture
def week(tmp_path, monkeypatch, grade_once, quickly):
    monkeypatch.chdir(tmp_path)
    return Week(tmp_path, grade_once)
