"""Runs and attempts."""

import csv
import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from msgspec import structs

from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.gradebook.decisions import AttemptChoice, Extension, Override, TakeBack
from autograder.gradebook.lock import claim
from autograder.grading.result import Cause, Repair
from autograder.runs.pipeline import add_repairs
from tests.gradebook.spread import BAD, DUE, LATE, RIGHT, SUMS, ZERO, blackboard, start
from tests.intake import downloads

OTHER = "def classify(x):\n    return 1\n\n\ndef margins(x):\n    return x\n"
THREE = {"s001.py": RIGHT, "s002.py": SUMS, "s003.py": SUMS}


def moved(run):
    return [str(move) for move in run.moves]


def test_the_fixed_files(week):
    week.grade(THREE | {"=1+1.py": ""})
    with (week.out / "grades.csv").open() as file:
        header, formula, right, wrong, _ = csv.reader(file)
    assert header == ["student", "average", "variance", "total", "max", "status"]
    assert right == ["s001", "2.0", "3.0", "5.0", "5.0", "graded"]
    assert (wrong[:2], formula[0]) == (["s002", "0.0"], "'=1+1")
    result = json.loads((week.out / "results/s002.json").read_text())
    assert (result["student"], result["score"], result["max_score"]) == ("s002", 3, 5)


def test_only_what_changed_is_graded_again(week):
    week.grade(THREE)
    assert (week.grade().graded, week.grade().about.run) == (0, 1)
    run = week.grade(THREE | {"s002.py": RIGHT, "s004.py": RIGHT})
    assert run.graded == 2
    assert moved(run) == ["s002: 3 → 5 (another attempt counts; automatic mark 3 → 5)"]
    week.edit("03-01T", "03-02T")
    week.edit("They cancel.", "They add up to 0.")
    assert week.grade().graded == 0
    week.edit("points = 3", "points = 6")
    run = week.grade({"s001.py": RIGHT})
    assert (run.graded, run.kept, len(run.moves)) == (4, ["s002", "s003", "s004"], 4)


def test_data_and_the_engine_are_part_of_an_edition_and_data_is_kept_once(week, monkeypatch):
    downloads.save(week.folder, {"data/big.bin": bytes(range(256)) * 8000, "data/small.txt": "1"})
    week.grade(THREE)
    size = (week.out / "gradebook.sqlite").stat().st_size
    week.edit("1", "2", "data/small.txt")
    assert week.grade().graded == 3
    monkeypatch.setattr("autograder.runs.pipeline.fingerprint", lambda libraries: "another")
    assert week.grade().graded == 3
    assert (week.out / "gradebook.sqlite").stat().st_size < 1.2 * size
    with Gradebook(week.out) as book:
        assert book.assignment_files()["data/small.txt"] == b"2"


def on_blackboard(module, time, title="Spread", students="123"):
    return blackboard({f"s00{n} {time}": module for n in students}, title)


@pytest.mark.parametrize(
    ("second", "sign"),
    [
        (on_blackboard(BAD, "03-08 10:00", "Week 2"), '"Week 2" in Blackboard'),
        (on_blackboard(OTHER, "03-08 10:00"), "most define `classify`, `margins`"),
        (on_blackboard(OTHER, "03-08 10:00", students="1"), "most define"),
        (on_blackboard(RIGHT, "03-01 10:00", students="789"), "another class"),
        ({f"s00{n}/other.py": RIGHT for n in "123"}, "named after other"),
    ],
)
def test_a_mix_up_is_refused_and_changes_nothing(week, second, sign):
    start(week.course, "other")
    week.grade(on_blackboard(RIGHT, "03-01 10:00"))
    before = (week.out / "gradebook.sqlite").read_bytes()
    with pytest.raises(Refusal, match=sign):
        week.grade(second)
    assert (week.out / "gradebook.sqlite").read_bytes() == before


def test_a_first_download_of_another_assignment_or_class_creates_nothing(week):
    with pytest.raises(Refusal, match="another assignment's"):
        week.grade(dict.fromkeys(THREE, OTHER))
    with pytest.raises(Refusal, match="is on the roster"):
        week.grade(THREE, roster="student\nt001\nt002\nt003\n")
    assert not week.out.exists()


def test_another_class_is_refused_though_it_brings_its_own_roster(week):
    week.grade(THREE)
    others, roster = {f"t00{n}.py": RIGHT for n in "123"}, "student\nt001\nt002\nt003\n"
    with pytest.raises(Refusal, match="another class"):
        week.grade(others, roster=roster)
    week.grade(others, roster=roster + "s001\ns002\n")  # a second section


def test_one_wrong_file_and_a_few_latecomers_are_no_mix_up(week):
    week.grade({f"s{n:03}.py": RIGHT for n in range(1, 9)} | {"s009.py": OTHER})
    week.grade({f"s{n:03}.py": RIGHT for n in range(10, 13)})
    assert len(week.finals) == 12


def test_any_run_can_be_taken_back_and_restored(week):
    week.grade(on_blackboard(RIGHT, "03-01 10:00"))
    week.grade(on_blackboard(BAD, "03-08 10:00", "Week 2", "1234"), force=True)
    week.grade(on_blackboard(RIGHT, "03-01 10:00"))
    assert week.finals == dict.fromkeys(["s001", "s002", "s003", "s004"], 0)
    change = week.decide(TakeBack(2))
    assert week.finals == dict.fromkeys(["s001", "s002", "s003"], 5)
    week.grade()
    assert not (week.out / "results/s004.json").exists()
    week.log("withdraw", change.id, "ta")
    assert set(week.finals.values()) == {0}


def test_taking_a_run_back_takes_its_checks_and_dates_back(week):
    week.grade(on_blackboard(RIGHT, "03-01 10:00"))
    week.edit("03-01T", "02-27T")
    week.edit("points = 3", "points = 6")
    assert week.finals["s001"] == 5 and week.grade().moves[0].after.final == 6.4
    week.decide(TakeBack(2))
    assert week.finals["s001"] == 5
    week.decide(TakeBack(1))
    assert week.finals == {}
    assert week.grade().about.run == 3


def test_a_ta_chooses_the_attempt_until_another_comes(week):
    attempts = {"s001 03-01 10:00": RIGHT, "s001 03-03 10:00": SUMS}
    week.grade(blackboard(attempts))
    first, _ = week["s001"].attempts
    assert week.finals == {"s001": 2.4}
    choice = week.decide(AttemptChoice("s001", first.work))
    assert week.finals == {"s001": 5}
    assert "attempts have changed" in moved(week.grade(blackboard({"s001 03-04 10:00": ZERO})))[0]
    week.log("confirm", choice.id, "ta")
    assert week.finals == {"s001": 5}
    with pytest.raises(Refusal, match="no such attempt"):
        week.decide(AttemptChoice("s001", "nonsense"))


def test_an_older_download_replaces_no_later_attempt(week):
    week.grade(blackboard({"s001 03-01 12:00": RIGHT}))
    assert week.grade(blackboard({"s001 03-01 10:00": SUMS})).moves == []


def test_gradescopes_active_submission_counts_even_if_it_is_earlier(week):
    first, later = downloads.gradescope({1: RIGHT}), downloads.gradescope({1: SUMS})
    week.grade({name: text.replace("20:05", "21:05") for name, text in later.items()})
    week.grade(first)
    assert week.finals == {"s001@example.edu": 5}


def test_a_corrected_time_zone_corrects_who_is_late(week):
    week.edit(DUE, 'due = 2027-03-01T23:59:00+01:00\ntimezone = "America/New_York"\n')
    week.grade(blackboard({"s001 03-01 22:00": RIGHT}))
    assert week.finals == {"s001": 4.5}
    week.edit("America/New_York", "Europe/Brussels")
    assert moved(week.grade()) == ["Student s001 (s001): 4.5 → 5 (late penalty in % 10 → 0)"]


def test_the_identical_file_again_is_no_later_and_keeps_its_decisions(week):
    week.grade(blackboard({"s001 03-01 10:00": SUMS}))
    week.decide(Override("s001", "average", 1, "Close."))
    again = blackboard({"s001 03-05 10:00": SUMS})
    week.grade({name.replace("a.py", "a (1).py"): text for name, text in again.items()})
    assert week.finals == {"s001": 4}


def test_the_identical_file_again_on_canvas(week):
    week.grade({"s001student_4001_9001_a.py": RIGHT})
    week.grade({"s001student_LATE_4001_9500_a-1.py": RIGHT})
    assert week.finals == {"4001": 5}


def test_work_by_mail_outlasts_the_same_download_and_leaves_the_system(week):
    week.grade(downloads.canvas({1: SUMS, 2: SUMS}))
    mail = downloads.save(week.course / "mail", {"4001.py": RIGHT}) / "4001.py"
    assert week.grade(mail).about.system == "canvas"
    week.grade()
    assert week.finals == {"4001": 5, "4002": 3}
    assert week["4001"].details.ids["canvas"] == "4001"


def test_another_folder_of_the_assignment_is_refused_unless_the_course_only_moved(
    week, monkeypatch
):
    week.grade(THREE)
    moved_to = shutil.copytree(week.folder, week.course / "moved/reference/spread")
    assert week.grade(folder=moved_to).former_folder == str(week.folder)
    week.edit(DUE + LATE, "")
    with pytest.raises(Refusal, match=r"last run used .*moved"):
        week.grade()
    bundled = shutil.copytree(moved_to, week.course / "bundled/spread")
    monkeypatch.setattr("autograder.gradebook.mixups.bundled_course", lambda: bundled.parent)
    with pytest.raises(Refusal, match="this is the bundled assignment"):
        week.grade(folder=bundled)


def test_what_a_killed_run_moved_is_listed_by_the_next(week):
    def stopped(results, count):
        raise KeyboardInterrupt

    week.grade(THREE)
    with pytest.raises(KeyboardInterrupt):
        week.grade(THREE | {"s002.py": RIGHT}, track=stopped)
    assert week.finals["s002"] is None
    assert moved(week.grade())[0].startswith("s002: 3 → 5")


def test_a_roster_gives_names_and_finds_the_absent_whose_decisions_follow_them(week):
    roster = "username,name\ns001,Student A\ns002,Student B\ns009,Student D\n"
    run = week.grade(THREE, roster=roster)
    assert (run.summary.missing, run.strangers) == (["Student D (s009)"], ["s003"])
    until = datetime(2027, 5, 1, tzinfo=UTC)
    extension = week.decide(Extension("s009", until))
    week.grade({"Student D.py": RIGHT})
    assert [each.who for each in week.standings().values()] == [
        "Student D",
        "Student A (s001)",
        "Student B (s002)",
        "s003",
    ]
    assert week["Student D"].deadline == until
    week.log("withdraw", extension.id, "ta")
    assert week["Student D"].deadline < until


def test_repairs_may_regroup_but_move_no_mark_and_are_searched_for_once(week):
    def awaiting(assignment, cases, submissions):
        for result in grade_class(assignment, cases, submissions):
            exercises = [structs.replace(e, awaits_repair=bool(e.group)) for e in result.exercises]
            yield structs.replace(result, exercises=tuple(exercises))

    def repair(assignment, cases, pending):
        for submission, result in pending:
            found = {"repair": Repair("", ()), "cause": Cause("fix", ""), "awaits_repair": False}
            found |= {"score": 2} if "s003.py" in submission.files else {}
            first = structs.replace(result.exercises[0], **found)
            yield structs.replace(result, exercises=(first, result.exercises[1]))

    grade_class, week._grade_class = week._grade_class, awaiting
    week.grade(THREE | {"s004.py": ZERO})
    week.note("s002", "s003", score=1)
    before, assignment = week.finals, read_assignment(week.folder)
    add_repairs(assignment, week.out, repair)
    assert week.finals == before == {"s001": 5, "s002": 4, "s003": 4, "s004": 3}
    assert json.loads((week.out / "results/s004.json").read_text())["exercises"][0]["repair"]
    assert add_repairs(assignment, week.out, repair) == 1  # only the one that cheated
    assert add_repairs(replace(assignment, files={}), week.out, repair) == 0


def test_a_folder_that_is_not_ours_is_refused(week):
    week.grade(THREE)
    with pytest.raises(Refusal, match="grades of spread"), claim(week.out, "perceptron"):
        pass
    with claim(week.out, "spread"), pytest.raises(Refusal, match="Another run"):
        week.grade()
    (week.out / "gradebook.sqlite").unlink()
    with pytest.raises(Refusal, match="isn't from here"):
        week.grade()


def test_a_newer_or_damaged_gradebook_is_refused(week):
    week.grade(THREE)
    with Gradebook(week.out) as book:
        book.database.execute("PRAGMA user_version = 99")
    with pytest.raises(Refusal, match="newer"):
        Gradebook(week.out)
    (week.out / "gradebook.sqlite").write_text("not a database " * 100)
    with pytest.raises(Refusal, match="not a database"):
        Gradebook(week.out)


def test_reading_a_class_takes_no_query_for_each_student(week):
    def queries():
        with Gradebook(week.out) as book:
            book.database.set_trace_callback((found := []).append)
            list(book.standings())
        return len(found)

    week.grade(THREE)
    week.note("s002", "s003", score=1)
    week.decide(Override("s001", "", 1, "Copied."))
    few = queries()
    week.grade({f"s{n:03}/a.py": SUMS for n in range(100)})
    assert queries() == few
