from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from msgspec import structs

from autograder.course.outline import LatePolicy
from autograder.errors import Refusal
from autograder.gradebook.decisions import (
    Acceptance,
    DaysLate,
    Excusal,
    Extension,
    GroupException,
    GroupNote,
    Override,
    RubricChange,
    WrittenMark,
)
from autograder.gradebook.log import Conflict

BRUSSELS = ZoneInfo("Europe/Brussels")


def finals(book):
    return [standing.final for standing in book.standings()]


def test_an_unmarked_answer_waits_and_a_blank_one_does_not(course):
    book = course.book
    assert finals(book) == [None, 28, 28]
    book.log.decide(WrittenMark("s001", "why_descent", "It scales.", ("cost",)), "ta")
    assert finals(book)[0] == 31
    book.log.decide(RubricChange("why_descent", "cost", "Cheap steps.", 2), "ta")
    assert finals(book)[0] == 32


def test_decisions_survive_changed_checks(course):
    book = course.book
    group = book.standing("s002").result.exercises[0].group
    book.log.decide(GroupNote("add_bias", group, "Why seven?", 1), "ta")
    book.log.decide(Override("s002", "predict", 0.5, "Copied."), "ta")
    course.edit("assignment.toml", "seed = ", "seed = 1")
    course.regrade()
    assert book.standing("s002").result.exercises[0].group != group
    assert finals(book) == [None, 27.5, 29]
    assert book.standing("s002").result.score == 28


def test_a_later_submission_joins_its_group(course):
    book = course.book
    book.log.decide(
        GroupNote("add_bias", book.standing("s002").result.exercises[0].group, "", 1), "ta"
    )
    book.log.decide(GroupException("s003", "add_bias"), "ta")
    (course.root / "in/s004.py").write_text((course.root / "in/s003.py").read_text() + "# late")
    course.regrade()
    assert finals(book) == [None, 29, 28, 29]


def test_an_override_of_changed_work_waits_until_it_is_confirmed(course, linear):
    book, override = course.book, Override("s002", "add_bias", 1, "Near enough.")
    entry = book.log.decide(override, "ta")
    (course.root / "in/s002.py").write_text(linear.source)
    assert "has changed" in course.regrade().summary.troubles["s002"]
    assert finals(book)[1] is None
    book.log.decide(override, "ta", replacing=entry.id)
    assert finals(book)[1] == 29


def test_no_one_overwrites_another_silently_and_all_can_be_undone(course):
    log = course.book.log
    first = log.decide(Override("s002", "add_bias", 1, "Close."), "ta1")
    with pytest.raises(Conflict, match="ta1"):
        log.decide(Override("s002", "add_bias", 2, "Fine."), "ta2")
    second = log.decide(Override("s002", "add_bias", 2, "Fine."), "ta2", replacing=first.id)
    with pytest.raises(Conflict):
        log.undo(first.id, "ta1")
    log.undo(second.id, "ta2")
    assert finals(course.book)[1] == 29
    log.undo(first.id, "ta1")
    assert finals(course.book)[1] == 28


def test_an_override_needs_a_reason(course):
    with pytest.raises(Refusal, match="reason"):
        course.book.log.decide(Override("s002", "add_bias", 1, ""), "ta")


def test_an_unreadable_submission_is_no_zero_until_a_person_says_so(course):
    (course.root / "in/s004.ipynb").write_text("junk")
    course.regrade()
    assert finals(course.book)[3] is None
    course.book.log.decide(Acceptance("s004"), "ta")
    assert finals(course.book)[3] == 0


def test_a_roster_finds_the_absent_whose_decisions_then_follow_them(course, linear):
    roster = course.root / "roster.csv"
    roster.write_text(
        "username,name\ns001,Student A\ns002,Student B\ns008,Student C\ns009,Student D\n"
    )
    run = course.regrade(roster=roster)
    assert (run.summary.missing, run.strangers) == (
        ["Student C (s008)", "Student D (s009)"],
        ["s003"],
    )
    until = datetime(2027, 5, 1, tzinfo=UTC)
    course.book.log.decide(Excusal("s008"), "ta")
    course.book.log.decide(Extension("s009", until), "ta")
    (course.root / "in/Student D.py").write_text(linear.source)
    course.regrade(roster=roster)
    assert course.book.standing("s008").excused
    assert course.book.standing("Student D").decisions(Extension)[0].until == until
    assert "s009" not in course.book.students()


@pytest.mark.parametrize(
    ("submitted_at", "late", "final"),
    [
        (datetime(2027, 3, 27, 11, 10, tzinfo=UTC), None, 28),  # within the grace
        (datetime(2027, 3, 27, 11, 16, tzinfo=UTC), None, 25.2),
        (datetime(2027, 3, 28, 12, 30, tzinfo=BRUSSELS), None, 25.2),  # that day had 23 hours
        (datetime(2027, 3, 28, 13, 30, tzinfo=BRUSSELS), None, 22.4),
        (datetime(2028, 1, 1, tzinfo=UTC), None, 0),
        (None, None, 28),
        (None, True, None),
    ],
)
def test_the_late_policy(course, submitted_at, late, final):
    standing = course.book.standing("s002")
    outline = structs.replace(
        standing.outline,
        due=datetime(2027, 3, 27, 12),
        timezone=BRUSSELS.key,
        late=LatePolicy(10, 15),
    )
    details = structs.replace(standing.details, submitted_at=submitted_at, late=late)
    assert replace(standing, outline=outline, details=details).final == final


def test_a_groups_mark_lowers_no_one(course):
    mark = course.book.standing("s001").exercises[0]
    assert replace(mark, note=GroupNote("add_bias", "any", "", 0.5)).score == 2


@pytest.mark.parametrize("due", [None, datetime(2027, 6, 1, tzinfo=UTC)])
def test_an_extension_makes_no_one_late(course, due):
    course.book.log.decide(Extension("s002", datetime(2027, 4, 1, tzinfo=UTC)), "ta")
    standing = course.book.standing("s002")
    outline = structs.replace(standing.outline, due=due, late=LatePolicy(10))
    details = structs.replace(standing.details, submitted_at=datetime(2027, 5, 1, tzinfo=UTC))
    assert replace(standing, outline=outline, details=details).final == 28


def test_days_late_of_an_earlier_attempt_wait_for_a_person(course):
    course.book.log.decide(DaysLate("s002", 0, "Ten minutes."), "ta")
    path = course.root / "in/s002.py"
    path.write_text(path.read_text() + "# a week later")
    assert "days late" in course.regrade().summary.troubles["s002"]


def test_a_mark_above_changed_points_waits_for_a_person(course):
    course.book.log.decide(Override("s002", "add_bias", 2, "Fine."), "ta")
    course.edit("assignment.toml", "points = 2", "points = 1")
    assert "above its present points" in course.regrade().summary.troubles["s002"]
