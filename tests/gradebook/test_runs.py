import csv
import json
import os
import random
import resource
import subprocess
import sys
import time

import psutil
import pytest

from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.gradebook.lock import claim
from autograder.gradebook.outputs import Move
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from autograder.runs.pipeline import run_grading
from autograder.runs.pool import grade_class
from tests.writing import rewritten

AUTOGRADER = [sys.executable, "-m", "autograder"]


def contents(out):
    """Everything that a run leaves, but for the times."""
    files = {
        p.relative_to(out): p.read_bytes()
        for p in out.rglob("*")
        if p.suffix in (".csv", ".json", ".partial")
    }
    with Gradebook(out) as book:
        assert book.rows("PRAGMA integrity_check") == [("ok",)]
        results = book.rows("SELECT student, work, edition, result FROM results ORDER BY 1")
        return files, results, book.rows("SELECT * FROM bundles ORDER BY 1")


def test_the_fixed_files(course, linear):
    with (course.root / "out/grades.csv").open() as file:
        header, right, wrong, _ = csv.reader(file)
    assert header == ["student", *linear.names, "total", "max", "status"]
    assert (right[0], right[-3:]) == ("s001", ["30.0", "30.0", "graded"])
    assert wrong[:2] == ["s002", "0.0"]
    result = json.loads((course.root / "out/results/s002.json").read_text())
    assert (result["student"], result["score"], result["max_score"]) == ("s002", 28, 30)
    assert result["exercises"][1]["diagnosis"] is None


def test_only_what_changed_is_graded_again(course, linear):
    assert course.regrade().graded == 0
    (course.root / "in/s002.py").write_text(linear.source)
    (course.root / "in/s004.py").write_text(linear.source)
    run = course.regrade()
    assert (run.graded, run.summary.moves) == (2, [Move("s002", 28, 30)])
    assert [each.score for each in course.book.gradings("s002")] == [28, 30]


def test_a_due_date_regrades_nobody_and_new_points_everybody(course):
    course.edit("assignment.toml", "# due = 2027-03-01T23:59:00", "due = 2027-03-01T23:59:00Z")
    assert course.regrade().graded == 0
    (course.root / "in/s001.py").unlink()
    course.edit("assignment.toml", "points = 2", "points = 4")
    run = course.regrade()
    assert (run.graded, run.kept, run.summary.moves) == (3, ["s001"], [Move("s001", 30, 32)])


def test_a_name_stays_text_in_the_sheet(course):
    (course.root / "in/=1+1.py").write_text("")
    course.regrade()
    assert "\n'=1+1," in (course.root / "out/grades.csv").read_text()


def test_a_folder_that_is_not_ours_is_refused(course, linear, tmp_path):
    out = course.root / "out"
    with pytest.raises(Refusal, match="grades of linear_regression"), claim(out, "perceptron"):
        pass
    with claim(out, linear.name), pytest.raises(Refusal, match="Another run"):
        course.regrade()
    (tmp_path / "grades.csv").write_text("mine")
    with pytest.raises(Refusal, match="isn't from here"):
        run_grading(linear, course.root / "in", tmp_path, grade_class)


def test_a_newer_or_damaged_gradebook_is_refused(course, tmp_path):
    course.book.rows("PRAGMA user_version = 99")
    with pytest.raises(Refusal, match="newer"):
        Gradebook(course.root / "out")
    (tmp_path / "gradebook.sqlite").write_text("not a database " * 100)
    with pytest.raises(Refusal, match="not a database"):
        Gradebook(tmp_path)


def test_an_appeal_needs_only_the_gradebook(course, tmp_path):
    (course.root / "out/gradebook.sqlite").rename(tmp_path / "gradebook.sqlite")
    told = subprocess.check_output([*AUTOGRADER, "appeal", tmp_path, "s002"], text=True)
    assert "add_bias: 0 of 2" in told
    assert "the marks are the same" in told


def test_a_dying_worker_costs_one_result_and_no_zero(linear, monkeypatch):
    real = Grader.grade
    monkeypatch.setattr(
        Grader, "grade", lambda g, s: os._exit(1) if s.student == "s3" else real(g, s)
    )
    submissions = [Submission(f"s{n}", {"a.py": linear.source.encode()}) for n in range(9)]
    results = list(grade_class(linear, record_cases(linear), submissions))
    assert sorted((r.student, r.score) for r in results) == [
        (f"s{n}", None if n == 3 else 30) for n in range(9)
    ]


def test_kills_and_a_full_disk_lose_nothing(linear, tmp_path):
    (tmp_path / "in").mkdir()
    for n in range(60):
        module = rewritten(linear, train_loss=f"return np.mean((X @ w - y) ** 2) + {n % 3}")
        (tmp_path / f"in/s{n:03}.py").write_text(f"{module}\n# {n}")
    command = [*AUTOGRADER, "grade", linear.name, tmp_path / "in", "--out"]
    start = time.monotonic()
    subprocess.run([*command, tmp_path / "calm"], check=True, capture_output=True)
    duration, chance = time.monotonic() - start, random.Random(1)

    full = subprocess.run(
        [*command, tmp_path / "rough"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1
    assert "run the same command again" in full.stderr
    assert "Traceback" not in full.stderr

    for _ in range(6):
        with psutil.Popen([*command, tmp_path / "rough"], stdout=subprocess.DEVNULL) as run:
            time.sleep(duration * chance.uniform(0.1, 0.6))
            offspring = run.children(recursive=True)
            run.kill()
        _, left = psutil.wait_procs(offspring, timeout=10)
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)
    subprocess.run([*command, tmp_path / "rough"], check=True, capture_output=True)
    assert contents(tmp_path / "rough") == contents(tmp_path / "calm")
