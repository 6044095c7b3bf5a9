"""The whole of `grade`, and the commands beside it."""

import os
import random
import resource
import subprocess
import sys
import time

import psutil
import pytest

from autograder.cli import app, progress
from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from autograder.runs.pool import grade_class
from tests.exports.lms_sheets import BLACKBOARD
from tests.gradebook.spread import RIGHT, SUMS, ZERO, blackboard, start
from tests.intake.downloads import canvas, save

AUTOGRADER = [sys.executable, "-m", "autograder"]


@pytest.fixture
def run(capsys):
    def run(*words):
        app([str(word) for word in words], result_action="return_value")
        return capsys.readouterr().out

    return run


def test_a_solution_that_fails_is_refused_before_anything_is_made(tmp_path, run):
    folder = save(start(tmp_path), {"spread.py": SUMS})
    save(tmp_path / "in", {"s001.py": RIGHT})
    with pytest.raises(Refusal, match="average"):
        run("grade", folder, tmp_path / "in", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_appeal_needs_only_the_gradebook_with_its_data(tmp_path, run):
    reads = '\n\nOFFSET = float(open("data/offset.txt").read())\n'
    folder = save(start(tmp_path), {"data/offset.txt": "0", "spread.py": RIGHT + reads})
    save(tmp_path / "in", {"s001.py": RIGHT.replace("return", "return OFFSET +") + reads})
    said = run("grade", folder, tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1)
    assert f"Run 1 used {folder}, due 2027-03-01 23:59 CET." in said
    (folder / "data/offset.txt").unlink()
    (tmp_path / "out/gradebook.sqlite").rename(tmp_path / "gradebook.sqlite")
    said = run("appeal", tmp_path, "s001")
    assert "Final: 5 of 7" in said and "the marks are the same" in said


def test_runs_attempts_and_extensions_list_what_they_move(week, run):
    week.grade(blackboard({"s001 03-01 10:00": SUMS}))
    week.grade(blackboard({"s001 03-03 10:00": RIGHT}))
    assert "4 → 3 (another attempt counts" in run("attempts", week.out, "s001", "--count", 1)
    assert "code 5  (counts)" in run("attempts", week.out, "s001", "--count", 0)
    assert "4 → 5 (late penalty" in run("extend", week.out, "s001", "2027-03-04 10:00")
    assert "5 → 3" in (said := run("runs", week.out, "--take-back", 2)) and "taken back" in said
    assert "s001,0.0" in (week.out / "grades.csv").read_text()
    assert "3 → 5" in run("runs", week.out, "--restore", 2)
    with pytest.raises(Refusal, match="no run 7"):
        run("runs", week.out, "--take-back", 7)


def test_an_export_stays_with_its_system_and_leaves_no_stale_sheet(week, run):
    week.grade(canvas({1: RIGHT, 2: RIGHT}), roster="id,name\n4001,Student s001\n")
    week.grade({"s099.py": RIGHT})
    assert "s099" in run("export", week.out)
    assert "Student s001,4001" in (week.out / "export/canvas-grades.csv").read_text()
    sheet = save(week.course, {"sheet.csv": BLACKBOARD.replace("Linear regression", "Spread")})
    run("export", week.out, "--sheet", sheet / "sheet.csv")
    assert [path.name for path in week.out.glob("export/*.csv")] == ["blackboard-grades.csv"]


def test_a_piped_run_says_how_far_it_is_while_it_waits(monkeypatch, capfd):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.01)
    with progress.heartbeat():
        for number in progress.track(iter(range(2)), 2):
            said, patience = "", time.monotonic() + 30
            while f"Grading: {number} of 2" not in said and time.monotonic() < patience:
                said += capfd.readouterr().err
            assert f"Grading: {number} of 2" in said


def test_a_dying_worker_costs_one_result_and_no_zero(tmp_path, monkeypatch):
    real, assignment = Grader.grade, read_assignment(start(tmp_path))
    monkeypatch.setattr(
        Grader, "grade", lambda g, s: os._exit(1) if s.student == "s1" else real(g, s)
    )
    submissions = [Submission(f"s{n}", {"a.py": RIGHT.encode()}) for n in range(3)]
    results = grade_class(assignment, record_cases(assignment), submissions, jobs=1)
    assert sorted((r.student, r.score) for r in results) == [("s0", 5), ("s1", None), ("s2", 5)]


def left_in(out):
    """Everything that a run leaves, but for the times."""
    paths = (path for path in out.rglob("*") if path.suffix in (".csv", ".json", ".partial"))
    queries = (
        "PRAGMA integrity_check",
        "SELECT student, work, edition, result FROM results ORDER BY 1",
        "SELECT * FROM bundles ORDER BY 1",
        "SELECT delivery FROM runs",
    )
    with Gradebook(out) as book:
        tables = [book.database.execute(query).fetchall() for query in queries]
    return tables, {path.relative_to(out): path.read_bytes() for path in paths}


def test_kills_and_a_full_disk_lose_nothing(tmp_path):
    modules = {f"s{n:03}.py": f"{(RIGHT, SUMS, ZERO)[n % 3]}# {n}" for n in range(60)}
    download = save(tmp_path / "in", modules)
    command = [*AUTOGRADER, "grade", start(tmp_path), download, "--no-repairs", "--out"]
    begun = time.monotonic()
    subprocess.run([*command, tmp_path / "calm"], check=True, capture_output=True)
    duration, chance = time.monotonic() - begun, random.Random(1)

    room = (tmp_path / "calm/gradebook.sqlite").stat().st_size - 30_000
    full = subprocess.run(
        [*command, tmp_path / "rough"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 1
    assert "run the same command again" in full.stderr
    assert "Traceback" not in full.stderr

    for _ in range(4):
        with psutil.Popen([*command, tmp_path / "rough"], stdout=subprocess.DEVNULL) as run:
            time.sleep(duration * chance.uniform(0.2, 0.7))
            offspring = run.children(recursive=True)
            run.kill()
        _, left = psutil.wait_procs(offspring, timeout=10)
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)
    subprocess.run([*command, tmp_path / "rough"], check=True, capture_output=True)
    assert left_in(tmp_path / "rough") == left_in(tmp_path / "calm")
