"""The pages of an assignment with a method, a variable and practice, done in teams."""

import pytest

from autograder.cli.term import term
from autograder.course.reader import read_assignment
from autograder.gradebook import Gradebook
from autograder.reports.files import write_reports
from autograder.review.desk import Desk
from autograder.review.server import create_app
from autograder.runs.pipeline import run_grading
from autograder.runs.pool import grade_class
from tests.intake.downloads import save
from tests.review.visitor import Visitor

OUTLINE = """
title = "Scaling"
seed = 1
due = 2027-03-01T23:59:00
timezone = "UTC"
late = { percent_per_day = 10 }
exercise = [
    { name = "warm_up", title = "A warm-up", points = 0 },
    { name = "Scaler.apply", title = "Applying a scale", points = 4 },
    { name = "factor", title = "The factor", points = 1 },
]
question = [{ name = "why", text = "Why is $a x$ linear?", points = 1 }]
"""
SOLUTION = '''
def warm_up(x):
    """Add 1."""
    return x + 1


class Scaler:
    def __init__(self, by):
        self.by = by
        self.history = [(step, step * by, str(step).zfill(3)) for step in range(1, 40, 3)]
        self.limits = {name: [min(by, 2) ** 2, max(by, 7) // 3] for name in ("a", "b")}
        self.ranks = sorted(enumerate(self.history), key=lambda pair: (-pair[1][1], pair[0]))

    def apply(self, values):
        """Multiply each value."""
        return [value * self.by for value in values]


factor = 3
'''
CHECKS = '''
from autograder import check

@check("warm_up")
def test_one(student):
    """1 gives 2."""
    assert student.warm_up(1) == 2

@check("Scaler.apply")
def test_twice(student):
    """It doubles."""
    assert student.Scaler(2).apply([1, 5]) == [2, 10]

@check("factor")
def test_factor(student, solution):
    """It is right."""
    assert student.factor == solution.factor
'''
ROSTER = """student,name,team,submitted at
s001,Generated 1,Team A,2027-03-03 10:00
s002,Generated 2,Team A,
s003,Generated 3,,2027-03-01 10:00
s004,Generated 4,,2027-03-01 10:00
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    wrong = (
        SOLUTION.replace("x + 1", "x").replace("value * self", "value + self").replace("= 3", "= 4")
    )
    files = {
        "course.toml": "slip_days = 1",
        "roster.csv": ROSTER,
        "reference/scaling/assignment.toml": OUTLINE,
        "reference/scaling/scaling.py": SOLUTION,
        "reference/scaling/public_checks.py": "",
        "reference/scaling/hidden_checks.py": CHECKS,
        "download/s001.py": f"{wrong}\nanswer_why = 'It scales.'",
        "download/s003.py": SOLUTION,
        "download/s004.py": f"{SOLUTION}\n# Mine.",
    }
    root = save(tmp_path_factory.mktemp("course"), files)
    assignment = read_assignment(root / "reference/scaling")
    run_grading(
        assignment, root / "download", root / "out", grade_class, roster=root / "roster.csv"
    )
    return root / "out"


@pytest.fixture
def ta(folder):
    return Visitor(create_app(Desk(folder)).test_client())


def test_every_page_opens_and_a_method_takes_marks(ta):
    assert any(address.startswith("/groups/Scaler.apply/") for address in dict(ta.crawl()))
    ta.save("students/s001", "override-Scaler.apply", score="2", reason="Close.")
    assert "Close." in ta.open("students/s002/report").find(id="exercise-Scaler.apply").text


def test_practice_is_explained_but_is_no_loss(ta):
    report = ta.open("students/s001/report")
    practice = report.find(id="exercise-warm_up")
    assert "Practice" in practice.h3.text and "wrong" in practice["class"]
    assert not report.select("[href='#exercise-warm_up']")


def test_a_team_is_marked_once_and_told_of_its_slip_day(ta, folder, tmp_path):
    assert "0 of 1 marked" in ta.open("").text
    assert "2 days late Waiting" in ta.open("students/s002/report").text
    term(folder, out=tmp_path)
    report = ta.open("students/s002/report").text
    for words in ("Generated 2", "your team, Team A", "2 days late, 1 slip day −10%", "none left"):
        assert words in report


def test_neither_starter_code_nor_a_team_is_similar(folder):
    with Gradebook(folder) as book:
        written = write_reports(book)
    assert written.pairs == 0 and "Generated 4" in written.dashboard.read_text("utf-8")
