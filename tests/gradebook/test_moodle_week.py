"""A class that the gradebook knows by an LMS's numbers."""

from functools import partial
from pathlib import Path

import pytest

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.runs.appeal import find_student
from autograder.runs.pipeline import run_grading
from autograder.runs.pool import grade_class
from tests.exports.lms_sheets import MOODLE
from tests.intake.downloads import moodle, save

POLICY = 'due = 2027-03-01T21:00:00\ntimezone = "Asia/Tokyo"\nlate = { percent_per_day = 10 }\n'


@pytest.fixture
def regrade(draft):
    draft.edit("assignment.toml", "seed =", f"{POLICY}seed =")
    assignment = read_assignment(draft.folder)
    save(Path("in"), moodle({1: assignment.source, 2: assignment.source}))
    return partial(run_grading, assignment, Path("in"), Path("out"), partial(grade_class, jobs=1))


def days_late():
    with Gradebook(Path("out")) as book:
        return [book.standing(student).days_late for student in ("501", "502")]


def test_the_worksheets_times_hold_until_the_work_changes(regrade, draft):
    Path("sheet.csv").write_text(MOODLE.replace("9:05 PM", "8:55 PM", 1))
    assert regrade().summary.untimed == 2
    assert regrade(roster=Path("sheet.csv")).summary.untimed == 0
    assert days_late() == [0, 1]
    regrade()
    assert days_late() == [0, 1]
    save(Path("in"), moodle({1: (draft.folder / "spread.py").read_text() + "# again"}))
    assert regrade().summary.untimed == 1


def test_an_appeal_may_give_a_name_unless_two_have_it(regrade):
    save(Path("in"), {"Student s001_509_assignsubmission_file/a.py": ""})
    regrade()
    with Gradebook(Path("out")) as book:
        assert [find_student(book, who) for who in ("502", "S002, student")] == ["502", "502"]
        with pytest.raises(Refusal, match=r"could be .*\(501\), .*\(509\)"):
            find_student(book, "Student s001")
        with pytest.raises(Refusal, match="no student"):
            find_student(book, "Student s003")
