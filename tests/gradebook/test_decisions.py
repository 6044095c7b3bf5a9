"""A decision is about what its author saw."""

import pytest

from autograder.errors import Refusal
from autograder.gradebook.decisions import (
    Acceptance,
    Excusal,
    GroupException,
    GroupNote,
    Override,
    RubricChange,
    WrittenMark,
)
from autograder.gradebook.log import Conflict
from tests.gradebook.spread import ANSWERED, RIGHT, SUMS, ZERO, work
from tests.writing import notebook

CLASS = {"s001.py": ANSWERED, "s002.py": SUMS, "s003.py": SUMS, "s004.py": ZERO}
MARK = WrittenMark("s001", "why", "They cancel.", ("cancel",))


@pytest.fixture
def week(week):
    week.grade(CLASS)
    return week


def finals(week):
    return list(week.finals.values())


def codes(week):
    return [each.code_score for each in week.standings().values()]


def change_the_checks(week):
    week.edit("[1.0, 2.0, 6.0]), 3", "[1.0, 3.0]), 2", "public_checks.py")
    week.grade()


def test_an_unmarked_answer_waits_and_a_blank_one_does_not(week):
    assert finals(week) == [None, 3, 3, 3]
    week.decide(MARK)
    assert week.finals["s001"] == 6
    week.decide(RubricChange("why", "cancel", "They cancel.", 2))
    assert week.finals["s001"] == 7


def test_added_rubric_items_keep_their_order(week):
    for item in ("first", "second", "first"):
        week.decide(RubricChange("why", item, f"Change {week.log('count')}", 1))
    assert [item.name for item in week["s001"].outline.questions[0].rubric][2:] == [
        "first",
        "second",
    ]


def test_a_note_stays_with_its_members_when_groups_merge(week):
    close = {
        "s002.py": work(average="max(x)"),
        "s003.py": work(average="x[-1] + 1.0 * (len(x) > 2)"),
    }
    week.grade(CLASS | close)
    week.note("s002", score=2, comment="Our fault.")
    week.note("s003", comment="Your own.")
    change_the_checks(week)
    second, third = (week[student].exercises[0] for student in ("s002", "s003"))
    assert second.result.behaviour == third.result.behaviour
    assert (second.score, third.score, third.note.comment) == (2, 0, "Your own.")


def test_later_work_joins_a_group_only_under_the_same_checks(week):
    week.note("s002", "s003", score=1)
    week.grade(CLASS | {"s005.py": SUMS})
    change_the_checks(week)
    week.grade(CLASS | {"s003.py": SUMS + "# tidied", "s006.py": SUMS})
    assert finals(week) == [None, 4, 4, 3, 4, 3]


def test_a_note_for_part_of_a_group_reaches_no_one_else(week):
    week.note("s002", score=1)
    week.grade(CLASS | {"s005.py": SUMS})
    assert finals(week) == [None, 4, 3, 3, 3]


def test_a_note_lowers_no_one_and_ends_with_the_failure(week):
    week.note("s002", "s003", score=1, comment="Divide.")
    week.grade(CLASS | {"s002.py": RIGHT, "s003.py": ZERO})
    assert finals(week) == [None, 5, 3, 3]
    assert [week[student].exercises[0].note for student in ("s002", "s003")] == [None, None]
    with pytest.raises(Refusal, match="group has changed"):
        week.note("s002", "s003")


def test_leaving_out_lasts_in_its_group_and_does_not_follow_to_another(week):
    week.note("s002", "s003", score=1)
    week.note("s004", score=2)
    week.decide(GroupException("s003", "average"))
    week.grade(CLASS | {"s003.py": ZERO})
    assert finals(week) == [None, 4, 5, 5]
    week.grade(CLASS)
    change_the_checks(week)
    week.note("s002", "s003", score=1.5)
    assert finals(week) == [None, 4.5, 3, 5]


def test_removing_a_note_brings_no_earlier_version_back(week):
    first = week.note("s002", "s003", score=1)
    week.grade(CLASS | {"s005.py": SUMS})
    second = week.note("s002", "s003", "s005", score=2)
    with pytest.raises(Conflict):
        week.log("decide", GroupNote("average", "", "", 0, ("s002",)), "ta2", replacing=first.id)
    week.log("withdraw", second.id, "ta")
    assert finals(week) == [None, 3, 3, 3, 3]


def test_an_override_of_changed_work_waits_until_it_is_confirmed(week):
    change = week.decide(Override("s002", "average", 1, "Near enough."))
    assert "has changed" in week.grade(CLASS | {"s002.py": RIGHT}).summary.troubles["s002"]
    assert week.finals["s002"] is None
    week.log("confirm", change.id, "ta")
    assert week.finals["s002"] == 4


@pytest.mark.parametrize(
    ("old", "new", "final"),
    [
        ('"cancel"', '"sum_to_zero"', 6),
        ("They cancel.", "They sum to 0.", 6),
        ('"why"', '"reason"', 6),
        ("Why square", "Why do we square", 6),
        ('"cancel", points = 1', '"cancel", points = 1.5', 6.5),
        ('    { name = "cancel", points = 1, text = "They cancel." },\n', "", None),
        ('"cancel", points = 1, text = "They', '"other", points = 1, text = "Signs', None),
        ('"why"\ntext = "Why', '"reason"\ntext = "But why', None),
        ("points = 2\nrubric", "points = 4\nrubric", None),
    ],
)
def test_a_written_mark_is_carried_over_an_edit_or_waits(week, old, new, final):
    cell = "<!-- question: why -->\nWhy square the deviations?\n\n{}\n<!-- end of answer -->"
    books = {
        f"s00{n}.ipynb": notebook(RIGHT, ("markdown", cell.format(a)))
        for n, a in enumerate(["They cancel.", "", "No idea."], 5)
    }
    week.grade(CLASS | books)
    week.decide(MARK)
    week.decide(WrittenMark("s005", "why", "They cancel.", ("cancel",)))
    week.edit(old, new)
    run = week.grade()
    assert (week.finals["s001"], week.finals["s005"], week.finals["s007"]) == (final, final, None)
    assert week.finals["s006"] == 5 or "But" in new
    assert ("s001" in [move.student for move in run.moves]) == (final != 6)


def test_an_answer_that_changed_waits_again(week):
    week.decide(MARK)
    week.grade(CLASS | {"s001.py": "# tidied\n" + ANSWERED})
    assert week.finals["s001"] == 6
    week.grade(CLASS | {"s001.py": ANSWERED.replace("They cancel.", "They")})
    assert "The answer has changed." in week["s001"].waiting[0]


def rename_average(week):
    for file in ("assignment.toml", "spread.py", "public_checks.py"):
        week.edit(
            '"average"' if "toml" in file else "average",
            '"mean"' if "toml" in file else "mean",
            file,
        )


def test_marks_follow_a_renamed_exercise(week):
    override = week.decide(Override("s002", "average", 1, "Close."))
    week.note("s004", score=2)
    rename_average(week)
    week.grade()
    assert (codes(week), week["s002"].outdated, week["s004"].outdated) == ([3, 4, 3, 5], {}, {})
    assert week.log("current", Override("s002", "mean", 0, "")).id == override.id


def test_marks_wait_if_an_exercise_may_have_been_renamed(week):
    override = week.decide(Override("s002", "average", 1, "Close."))
    week.note("s004", score=2)
    rename_average(week)
    week.edit("The average", "The mean")
    week.grade()
    assert [bool(each.outdated) for each in week.standings().values()] == [False, True, False, True]
    week.log("withdraw", override.id, "ta")
    assert not week["s002"].outdated


@pytest.mark.parametrize(
    ("exercise", "score", "final"),
    [("variance", 3, 6), ("variance", 0, 0), ("variance", 1, None), ("", 5, 8), ("", 4, None)],
)
def test_new_points_keep_full_marks_full_and_leave_the_rest_to_a_person(
    week, exercise, score, final
):
    week.decide(Override("s002", exercise, score, "Seen."))
    week.edit("points = 3", "points = 6")
    week.grade()
    assert week.finals["s002"] == final


def test_an_override_that_would_not_count_is_refused_and_never_shown(week):
    week.decide(Override("s002", "average", 1, "Close."))
    week.decide(Override("s002", "", 2, "Copied."))
    with pytest.raises(Refusal, match="wouldn't count"):
        week.decide(Override("s002", "variance", 1, "Half."))
    assert (week.finals["s002"], week["s002"].exercises[0].override) == (2, None)


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        (Override("s002", "average", 1, ""), "reason"),
        (Override("s002", "average", 2.5, "Bonus."), "at most 2"),
        (Override("s002", "median", 1, "Fine."), "no exercise"),
        (Excusal("s099"), "no student"),
        (WrittenMark("s001", "why", "They cancel.", ("other",)), "out of the rubric"),
    ],
)
def test_what_makes_no_sense_is_refused(week, decision, cause):
    with pytest.raises(Refusal, match=cause):
        week.decide(decision)


def test_an_unreadable_submission_is_no_zero_until_a_person_says_so(week):
    week.grade({"s005.ipynb": "junk"})
    assert week.finals["s005"] is None
    week.decide(Acceptance("s005"))
    assert week.finals["s005"] == 0


def test_no_one_overwrites_another_silently_and_all_can_be_undone(week):
    first = week.log("decide", Override("s002", "average", 1, "Close."), "ta1")
    with pytest.raises(Conflict, match="ta1"):
        week.log("decide", Override("s002", "average", 2, "Fine."), "ta2")
    second = week.decide(Override("s002", "average", 2, "Fine."))
    assert week.log("earlier", second) == first
    with pytest.raises(Conflict):
        week.log("undo", first.id, "ta1")
    week.log("undo", second.id, "ta2")
    assert week.finals["s002"] == 4
    undo = week.log("undo", first.id, "ta1")
    assert (week.finals["s002"], undo.undoes) == (3, first.id)
    week.log("undo", undo.id, "ta1")
    assert week.finals["s002"] == 4


def test_a_repeat_does_nothing(week):
    def twice(*action):
        first, count = week.log(*action), week.log("count")
        assert (week.log(*action), week.log("count")) == (first, count)
        return first

    made = twice("decide", Excusal("s002"), "ta")
    undo = twice("undo", twice("withdraw", made.id, "ta").id, "ta")
    assert week["s002"].excused
    twice("undo", undo.id, "ta")
    assert not week["s002"].excused
