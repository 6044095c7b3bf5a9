from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from autograder.errors import Refusal
from autograder.exports.export import export_grades
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import Acceptance, DaysLate, Extension
from autograder.runs.appeal import find_student
from tests.exports.lms_sheets import MOODLE
from tests.gradebook.spread import DUE, LATE, RIGHT, SUMS, blackboard
from tests.intake.downloads import moodle, save

LATE_ON_CANVAS = {"s001student_LATE_4001_9001_a.py": RIGHT, "s002student_4002_9002_a.py": RIGHT}


def extension(student, until):
    time = datetime.fromisoformat(f"2027-{until}")
    return Extension(student, time.replace(tzinfo=ZoneInfo("Europe/Brussels")))


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("03-01T23:59", "03-02 00:14", 0),
        ("03-01T23:59", "03-02 00:15", 1),
        ("03-01T23:59", "03-02 23:59", 1),
        ("03-01T23:59", "03-03 00:00", 2),
        ("10-30T23:59", "10-31 23:30", 1),  # that day has 25 hours
        ("03-27T12:00", "03-28 12:30", 2),  # and this one 23
        ("03-01T23:59", "04-01 00:00", 31),
    ],
)
def test_days_are_days_on_the_assignments_clock(week, due, handed_in, days):
    week.edit("03-01T23:59", due)
    week.grade(blackboard({f"s001 {handed_in}": RIGHT}))
    assert (week["s001"].days_late, week["s001"].final) == (days, max(5 - days / 2, 0))


@pytest.mark.parametrize(
    ("until", "days"), [("03-03 23:59", 1), ("03-09 10:00", 0), ("03-03 12:00", None)]
)
def test_an_extension_after_days_late_counts_or_waits(week, until, days):
    week.grade(LATE_ON_CANVAS)
    assert week.finals == {"4001": None, "4002": 5}
    week.decide(DaysLate("4001", 3))
    week.decide(extension("4001", until))
    assert week.finals["4001"] == (None if days is None else 5 - days / 2)
    week.decide(DaysLate("4001", 2))
    assert week.finals["4001"] == 4


def test_an_extension_after_days_late_goes_by_the_time_if_there_is_one(week):
    week.grade(blackboard({"s001 03-05 10:00": RIGHT}))
    week.decide(DaysLate("s001", 3))
    week.decide(extension("s001", "03-04 12:00"))
    assert week["s001"].days_late == 1


def test_days_late_of_an_earlier_attempt_wait_for_a_person(week):
    week.grade({"s001.py": RIGHT})
    week.decide(DaysLate("s001", 0, "Ten minutes."))
    assert "days late" in week.grade({"s001.py": SUMS}).summary.troubles["s001"]


@pytest.mark.parametrize("until", ["02-01 10:00", "03-01 23:59"])
def test_an_extension_must_extend(week, until):
    week.grade({"s001.py": RIGHT})
    for decision in (
        extension("s001", until),
        Extension("s001", datetime.fromisoformat("2072-03-04T10:00Z")),
    ):
        with pytest.raises(Refusal, match="after the due date"):
            week.decide(decision)
    week.edit(DUE + LATE, "")
    week.grade()
    with pytest.raises(Refusal, match="no due date"):
        week.decide(extension("s001", "03-04 10:00"))


def test_an_extension_makes_no_one_late(week):
    week.grade(blackboard({"s001 03-05 10:00": RIGHT}))
    week.decide(extension("s001", "03-02 12:00"))
    week.edit("03-01T", "03-06T")
    week.grade()
    assert week.finals == {"s001": 5}


def test_an_extension_waits_only_if_a_corrected_zone_matters_to_it(week):
    week.grade(blackboard({"s001 03-03 20:00": RIGHT, "s002 03-03 10:00": RIGHT}))
    week.decide(extension("s001", "03-03 23:59"))
    week.decide(extension("s002", "03-03 23:59"))
    week.edit("Europe/Brussels", "America/New_York")
    assert "time zone" in week.grade().summary.troubles["Student s001 (s001)"]
    assert week.finals == {"s001": None, "s002": 5}


def test_any_roster_may_give_times_and_need_list_only_the_late(week):
    week.grade(LATE_ON_CANVAS, roster="id,name\n4001,Student s001\n4002,Student s002\n")
    run = week.grade(roster="name,submitted at\nStudent s001,2027-03-03 10:00\n")
    assert (week.finals, run.strangers) == ({"4001": 4, "4002": 5}, [])
    corrected = "name,submitted at\nStudent s001,2027-03-04 10:00\n"
    week.grade(roster=corrected)
    week.grade()
    assert week.finals["4001"] == 3.5
    week.grade({"s001student_LATE_4001_9100_a.py": SUMS}, roster=corrected)
    assert week.finals["4001"] is None


def test_the_worksheets_times_hold_until_the_work_changes(week):
    later = MOODLE.replace("Monday, 1", "Tuesday, 2", 1)
    assert week.grade(moodle({1: RIGHT, 2: RIGHT})).summary.untimed == 2
    assert week.grade(roster=later).summary.untimed == 0
    week.grade(roster=MOODLE.replace("Monday, 1", "Friday, 5"))  # the same files, uploaded again
    assert [week.finals[student] for student in ("501", "502")] == [4.5, 5]
    assert week.grade(moodle({1: SUMS})).summary.untimed == 1


def export(week, sheet):
    with Gradebook(week.out) as book:
        return export_grades(book, save(week.course, {"sheet.csv": sheet}) / "sheet.csv")


def test_export_takes_the_worksheets_times_and_holds_back_its_drafts(week):
    week.grade(moodle({1: RIGHT, 2: RIGHT}))
    sheet = MOODLE.replace("Monday, 1", "Tuesday, 2", 1).replace("66.00", "7")
    sheet = sheet.replace("s002@example.edu,Submitted", "s002@example.edu,Draft (not submitted)")
    with pytest.raises(Refusal, match="No row"):
        export(week, sheet.replace("Participant 5", "Participant 6"))
    done = export(week, sheet)
    assert [row[4] for row in done.grades.table.rows[:2]] == ["4.5", ""]
    assert "draft" in done.waiting[0] and len(done.moves) == 2
    week.decide(Acceptance("502"))
    assert (export(week, sheet).moves, week.finals) == ([], {"501": 4.5, "502": 5})
    with Gradebook(week.out) as book:
        assert len(book.runs()) == 2


def test_an_appeal_may_give_a_name_unless_two_have_it(week):
    week.grade(moodle({1: RIGHT, 2: RIGHT}) | {"Student s001_509_assignsubmission_file/a.py": ""})
    with Gradebook(week.out) as book:
        assert [find_student(book, who) for who in ("502", "S002, student")] == ["502", "502"]
        with pytest.raises(Refusal, match=r"could be .*\(501\), .*\(509\)"):
            find_student(book, "Student s001")
        with pytest.raises(Refusal, match="no student"):
            find_student(book, "Student s003")
