import csv
import shutil

import pytest

from autograder.cli import app
from autograder.errors import Refusal
from autograder.gradebook.decisions import Acceptance, DaysLate, Excusal
from tests.gradebook.spread import BAD, DUE, LATE, OUTLINE, RIGHT, SUMS, blackboard
from tests.gradebook.week import Week
from tests.intake.downloads import canvas, moodle, save

SETTINGS = f'roster = "class.csv"\ntimezone = "Europe/Brussels"\n{LATE}slip_days = 2\n'
ROSTER = "username,name\n" + "".join(f"s00{n},Student s00{n}\n" for n in (1, 2, 3))
DAYS = {"third": 21, "first": 1, "second": 11}


def run(*words):
    app([str(word) for word in words], result_action="return_value")


def rows(path):
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        return list(csv.reader(file))


def term(*options):
    run("term", "grades", "--out", "term", *options)
    header, *others = rows("term/term.csv")
    assert header == ["student", "first", "second", "third", "total"]
    return {student: " ".join(mark or "?" for mark in marks) for student, *marks in others}


@pytest.fixture
def weeks(week, grade_once):
    """s001 is late by 1, 2 and 1 days. s002 is on time, and gets worse. s003 misses one."""
    save(week.course, {"course.toml": SETTINGS, "class.csv": ROSTER})
    found = {}
    for name, day in DAYS.items():
        outline = OUTLINE.replace(DUE + LATE, f"due = 2027-03-{day:02}T23:59:00\n")
        found[name] = Week(week.course, grade_once, name, outline.replace("Spread", name.title()))
        late = day + 1 + (name == "second")
        modules = {f"s001 03-{late:02} 10:00": RIGHT}
        modules[f"s002 03-{day:02} 10:00"] = {"first": RIGHT, "second": SUMS, "third": BAD}[name]
        modules |= {f"s003 03-{day:02} 10:00": RIGHT} if name != "second" else {}
        found[name].grade(blackboard(modules))
    return found


def exported(week):
    run("export", week.out)
    return dict(rows(week.out / "export/blackboard-grades.csv")[1:])


def test_slip_days_are_spent_in_order_and_every_assignment_agrees(weeks, capsys):
    assert "autograder term" in weeks["first"]["s001"].waiting[0]
    assert term() == {"s001": "5 4.5 4.5 14", "s002": "5 3 0 8", "s003": "5 ? 5 ?"}
    assert "Slip days spent: 2, by 1 student." in capsys.readouterr().out
    assert [exported(weeks[name])["s001"] for name in sorted(DAYS)] == ["5", "4.5", "4.5"]
    run("extend", weeks["first"].out, "Student s001", "2027-03-04 12:00")
    assert exported(weeks["second"])["s001"] == "5"
    save(weeks["first"].course, {"course.toml": SETTINGS.replace("days = 2", "days = 3")})
    assert term()["s001"] == "5 5 5 15"
    assert "third, Student s001 (s001): 4.5 → 5" in capsys.readouterr().out
    save(weeks["first"].course, {"course.toml": SETTINGS})
    run("term", weeks["third"].out, "--out", "part")
    assert rows("part/term.csv")[1] == ["s001", "4.5", "4.5"]
    assert term()["s001"] == "5 5 4.5 14.5"


def test_a_gradebook_alone_keeps_the_slip_days_that_it_was_left(weeks):
    term()
    shutil.rmtree(weeks["first"].out)
    assert exported(weeks["second"])["s001"] == "4.5"


def test_later_marks_wait_while_an_earlier_lateness_is_unknown(weeks):
    first = weeks["first"]
    shutil.rmtree(first.out)
    first.grade(canvas({2: RIGHT, 3: RIGHT}) | {"s001student_LATE_4001_9001_a.py": RIGHT})
    assert term()["s001"] == "? ? ? ?"
    first.decide(DaysLate("4001", 3))
    assert term()["s001"] == "4.5 4 4.5 13"


def test_weights_dropping_and_excusals(weeks):
    weeks["second"].decide(Acceptance("s003"))
    weeks["third"].decide(Excusal("s001"))
    weights = "drop_lowest = 1\n[weights]\nfirst = 14\nsecond = 14\nthird = 42\n"
    save(weeks["first"].course, {"course.toml": SETTINGS + weights})
    assert term() == {"s001": "5 4.5 EX 50", "s002": "5 3 0 40", "s003": "5 0 5 50"}
    save(weeks["first"].course, {"course.toml": SETTINGS + weights.replace("third", "thrid")})
    with pytest.raises(Refusal, match="none for third"):
        term()


def test_the_page_shows_who_is_falling_behind(weeks):
    save(weeks["first"].course, {"class.csv": ROSTER + "s004,<b>Student\n"})
    assert term()["s004"] == "? ? ? ?"
    page = (weeks["first"].course / "term/term.html").read_text(encoding="utf-8")
    behind = page[page.index("<h2>Falling") : page.index(">Everyone</h2>")]
    for sign in ("Was late 3 times", "Has 38% on average", "nothing for second.", "&lt;b&gt;"):
        assert sign in behind


def test_one_sheet_is_filled_in_for_all_assignments(weeks, capsys):
    sheet = "Student,ID,SIS Login ID,Section,HW 1: First (1),Second (2),Project (3)\n"
    sheet += "Points Possible,,,,14,7,7\n" + "".join(f"x,400{n},s00{n},A,,,\n" for n in (1, 2, 3))
    save(weeks["first"].course, {"sheet.csv": sheet})
    term("--sheet", "sheet.csv")
    assert 'add third = "its heading"' in capsys.readouterr().out
    save(weeks["first"].course, {"course.toml": SETTINGS + '[columns]\nthird = "Project"'})
    term("--sheet", "sheet.csv")
    assert [row[4:] for row in rows("term/canvas-grades.csv")[2:]] == [
        ["10", "4.5", "4.5"],
        ["10", "3", "0"],
        ["10", "", "5"],
    ]


def test_moodles_numbers_do_not_say_who_is_who(week, grade_once):
    second = Week(week.course, grade_once, "second")
    week.grade(moodle({1: RIGHT, 2: SUMS}))
    swapped = {"Student s001_502_assignsubmission_file/a.py": RIGHT}
    second.grade(swapped | {"Student s002_501_assignsubmission_file/a.py": SUMS})
    run("term", week.out, second.out, "--out", "term")
    assert sorted(row[1:] for row in rows("term/term.csv")[1:]) == [
        ["3", "3", "6"],
        ["5", "5", "10"],
    ]
    with pytest.raises(Refusal, match="same assignment"):
        run("term", week.out, shutil.copytree(week.out, "copy"), "--out", "term")
