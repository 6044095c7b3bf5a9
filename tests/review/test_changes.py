from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from autograder.course.outline import LatePolicy
from tests.writing import rewritten


def loss_mark(graded_class, student):
    return graded_class.mark(student, "train_loss")


def written_score(graded_class, student):
    return graded_class.standing(student).answers[0].score


def test_a_note_reaches_the_group_and_latecomers_but_not_exceptions(
    ta, graded_class, group, modules
):
    ta.save(group, "note", comment="Divide by N.", score="2")
    ta.save(group, "exception-s002")
    graded_class.hand_in("s005", modules["s001"])
    assert "3 students" in ta.open(group).h1.text
    notes = [loss_mark(graded_class, student).note for student in ("s001", "s002", "s005")]
    assert [note and note.score for note in notes] == [2, None, 2]
    ta.save(group, "exception-s002", "Include again")
    assert loss_mark(graded_class, "s002").score == 2


@pytest.mark.parametrize(("typed", "score"), [("1,5", 1.5), (" .25 ", 0.25), ("3", 3), ("-0", 0)])
def test_marks_are_read_as_people_type_them(ta, graded_class, typed, score):
    ta.save("students/s001", "override-train_loss", score=typed, reason="Nearly.")
    assert str(loss_mark(graded_class, "s001").override.score) == str(float(score))


def test_what_is_no_mark_is_refused(ta, graded_class, group):
    for form in (ta.form("students/s001", "override-train_loss"), ta.form(group, "note")):
        for typed in ("3.01", "-1", "nan", "inf", "1e0", "1,000", "1_0", "two", "1/3", "."):
            assert "from 0 to 3" in ta.send(form, score=typed, reason="Why.").json["message"]
    assert loss_mark(graded_class, "s001").score == 0


def test_an_override_needs_a_reason_and_a_name(ta, graded_class):
    form = ta.form("students/s001", "override-train_loss")
    assert "reason" in ta.send(form, score="1", reason=" ").json["message"]
    assert "your name" in ta.send(form, score="1", reason="Why.", author="").json["message"]
    assert "too long" in ta.send(form, score="1", reason="x" * 20_001).json["message"]
    assert not graded_class.standing("s001").changes


def test_a_stale_form_says_who_was_first_and_can_overrule_them(ta, graded_class, group):
    stale = ta.form(group, "note")
    ta.save(group, "note", comment="First.", author="TA 2")
    reply = ta.send(stale, comment="Second.")
    assert reply.status_code == 409
    assert "TA 2" in reply.json["message"] and "First." in reply.json["message"]
    assert loss_mark(graded_class, "s001").note.comment == "First."
    ta.send(stale, comment="Second.", **reply.json["overrule"])
    assert loss_mark(graded_class, "s001").note.comment == "Second."


def test_nothing_is_applied_to_a_submission_that_came_in_meanwhile(ta, graded_class, modules):
    forms = [
        ta.form("students/s001", "override-train_loss"),
        ta.form("students/s001", "comment-0"),
        ta.form(graded_class.answer_address("s001"), "mark"),
    ]
    graded_class.hand_in("s001", modules["s002"])
    for form in forms:
        reply = ta.send(form, score="3", reason="Fine.", comment="Fine.", item="cost")
        assert reply.status_code == 409 and "was replaced" in reply.json["message"]
    assert not graded_class.standing("s001").changes


def test_an_override_of_a_changed_submission_waits_until_it_is_confirmed(ta, graded_class, modules):
    change = ta.save("students/s003", "override-predict", score="1", reason="Copied.")
    graded_class.hand_in("s003", modules["s003"] + "# again\n")
    assert "has changed since TA 1" in ta.open("").text
    assert graded_class.standing("s003").final is None
    ta.save("students/s003", f"confirm-{change}")
    assert graded_class.standing("s003").final == 29


@pytest.mark.parametrize("status", ["flagged", "unreadable", "missing"])
def test_accepting_settles_a_submission(ta, graded_class, modules, status):
    graded_class.hand_in("s005", modules["s003"], {"status": status, "message": "Look at this."})
    assert "Look at this." in ta.open("").text
    ta.save("students/s005", "acceptance")
    assert "Look at this." not in ta.open("").text
    assert graded_class.standing("s005").final == 30


def test_a_grader_error_is_settled_by_a_mark_for_all_the_code(ta, graded_class, modules):
    error = {"status": "error", "score": None, "exercises": ()}
    graded_class.hand_in("s005", modules["s003"], error)
    assert ta.form("students/s005", "acceptance") is None
    assert ta.send(ta.form("students/s005", "override-"), score="31", reason="x").status_code == 400
    ta.save("students/s005", "override-", score="28", reason="Marked by reading.")
    assert graded_class.standing("s005").final == 28


def test_an_excused_student_needs_no_marking(ta, graded_class):
    ta.save("students/s001", "excusal", reason="Ill.")
    assert ta.open("students/s001").find(id="final").text == "Excused"
    assert "0 of 1 marked" in ta.open("").text


def test_extensions_are_in_the_assignments_time_zone(ta, graded_class, modules):
    graded_class.hand_in("s005", modules["s003"], submitted_at=datetime(2027, 3, 3, 12, tzinfo=UTC))
    form = ta.form("students/s005", "extension")
    assert "after the due date" in ta.send(form, until="2026-03-03T13:00").json["message"]
    assert "a date and a time" in ta.send(form, until="").json["message"]
    for until, final in (("2027-03-03T12:59", 27), ("2027-03-03T13:00", 30)):
        ta.save("students/s005", "extension", until=until)
        assert graded_class.standing("s005").final == final
        assert ta.form("students/s005", "extension").select_one("[name=until]")["value"] == until


def test_days_late_settle_an_unknown_time(ta, graded_class, modules):
    graded_class.hand_in("s005", modules["s003"], late=True)
    assert ta.send(ta.form("students/s005", "days-late"), days="-1").status_code == 400
    ta.save("students/s005", "days-late", days="2")
    assert graded_class.standing("s005").final == 24


def test_an_answer_is_zero_only_when_a_person_says_so(ta, graded_class):
    answer = graded_class.answer_address("s001")
    assert ta.send(ta.form(answer, "mark"), comment="Hmm.").status_code == 400
    assert written_score(graded_class, "s001") is None
    ta.save(answer, "mark", nothing="on")
    assert written_score(graded_class, "s001") == 0
    ta.save(answer, "mark")
    assert written_score(graded_class, "s001") is None


def test_a_blank_answer_can_be_marked_from_the_students_page(ta, graded_class):
    link = ta.open("students/s003").find("a", string="Mark this answer")["href"]
    ta.save(link, "mark", item="cost")
    assert graded_class.standing("s003").final == 31


def test_changing_the_rubric_changes_everyone_who_has_the_item(ta, graded_class):
    question = "questions/why_descent"
    ta.save(graded_class.answer_address("s001"), "mark", item=["cost", "data"])
    ta.save(graded_class.answer_address("s002"), "mark", item="general")
    ta.save(question, "item-cost", text="It is cheap.", points="0,5")
    assert [written_score(graded_class, student) for student in ("s001", "s002")] == [1.5, 1]
    assert "1.5 / 3" in ta.open(question).text
    ta.save(question, "item-cost", "Reset")
    assert written_score(graded_class, "s001") == 2


def test_an_added_item_can_take_marks_off_and_be_removed(ta, graded_class):
    answer = graded_class.answer_address("s001")
    ta.save(answer, "new-item", text="Vague.", points="−0.5")
    form = ta.form(answer, "mark")
    added = form.select("[name=item]")[-1]["value"]
    change = ta.send(form, item=["cost", added]).json["current"]
    assert written_score(graded_class, "s001") == 0.5
    ta.save(answer, f"item-{added}", "Remove")
    assert written_score(graded_class, "s001") is None
    assert "item that it earned is gone" in ta.open(answer).text
    assert "out of the rubric" in ta.send(form, item=added, replacing=change).json["message"]


def test_changes_are_listed_and_undone_from_the_latest_back(ta, graded_class):
    first, second = (
        ta.save("students/s001", "override-train_loss", score=score, reason="Why.", author=author)
        for score, author in (("1", "TA 1"), ("2", "TA 2"))
    )
    assert "for train_loss: 2 “Why.”, and it was 1 “Why.”" in ta.open("changes").text
    assert ta.send(ta.form("changes", f"undo-{first}")).status_code == 409
    for change, score in ((second, 1), (first, 0)):
        ta.save("changes", f"undo-{change}")
        assert loss_mark(graded_class, "s001").score == score


def test_a_repeated_undo_does_nothing_and_changes_say_what_they_were(ta, graded_class):
    answer = graded_class.answer_address("s001")
    ta.save(answer, "new-item", text="Vague.", points="-1")
    added = ta.form(answer, "mark").select("[name=item]")[-1]["value"]
    ta.save(answer, "mark", item="cost")
    undo = ta.form("changes", f"undo-{ta.save(answer, 'mark', item=['cost', added])}")
    assert [ta.send(undo).json["message"][:9] for _ in range(2)] == ["You undid", "Nothing w"]
    assert written_score(graded_class, "s001") == 1
    rows = [row.text for row in ta.open("changes").select("#changes .long")]
    whose = f"the mark for the answer of {graded_class.standing('s001').who} to why_descent"
    assert rows[0].startswith(f"TA 1 undid a change to {whose}: unticked “Vague.”")
    assert rows[1].startswith(f"TA 1 changed {whose}: ticked “Vague.”")
    assert len(rows) == 4 and added not in "".join(rows)


def test_a_note_is_refused_for_students_that_its_page_did_not_show(
    ta, graded_class, group, modules
):
    form = ta.form(group, "note")
    graded_class.hand_in("s005", modules["s001"])
    assert "group has changed" in ta.send(form, score="3").json["message"]
    assert loss_mark(graded_class, "s005").score == 0


def test_an_earlier_attempt_can_count_and_a_download_can_be_taken_back(ta, graded_class, modules):
    first = graded_class.standing("s003").work
    graded_class.hand_in("s003", rewritten(graded_class.assignment, predict="return w"))
    assert graded_class.standing("s003").final == 28
    assert "30 / 30" in ta.form("students/s003", "attempt").text
    ta.save("students/s003", "attempt", attempt=first)
    assert "attempt 1 of 2" in ta.open("students/s003/report").text
    assert graded_class.standing("s003").final == 30
    ta.save("students/s003", "attempt", "Use the usual rule")
    assert graded_class.standing("s003").final == 28
    ta.save("changes", "run-2")
    assert graded_class.standing("s003").final == 30


def test_a_decision_waits_after_its_points_change(ta, graded_class):
    change = ta.save("students/s003", "override-predict", score="1", reason="Half.")
    tasks = graded_class.assignment.outline.tasks
    graded_class.edit(
        tasks=tuple(replace(t, points=8) if t.name == "predict" else t for t in tasks)
    )
    assert "since TA 1" in ta.form("students/s003", f"confirm-{change}").text
    ta.save("students/s003", f"confirm-{change}", "Remove")
    assert not graded_class.standing("s003").outdated


def test_without_a_due_date_there_is_no_extension(ta, graded_class):
    form = ta.form("students/s001", "extension")
    graded_class.edit(due=None, late=LatePolicy())
    assert ta.form("students/s001", "extension") is None
    assert "due date" in ta.send(form, until="2027-03-05T12:00").json["message"]
