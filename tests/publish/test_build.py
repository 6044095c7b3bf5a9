import os
import shutil
import zipfile

import pytest

from autograder.cli.build import build
from autograder.errors import Refusal
from autograder.publish.archive import files_under
from autograder.publish.generated import refresh


@pytest.fixture
def course(clamping, monkeypatch):
    monkeypatch.chdir(clamping.parents[1])
    return clamping.parents[1]


def test_build_refreshes_the_course_and_writes_the_same_zips_every_time(course, run, tmp_path):
    build()
    with zipfile.ZipFile(course / "dist/clamping-handout.zip") as handout:
        zipped = {name: handout.read(name) for name in handout.namelist()}
    assert zipped == files_under(course / "assignments")

    elsewhere = shutil.copytree(course / "reference/clamping", tmp_path / "loose/clamping")
    os.utime(elsewhere / "clamping.py", (1e9, 1e9))
    done = run("autograder", "build", elsewhere, "--out", "again", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert files_under(tmp_path / "again") == files_under(course / "dist")
    assert not (tmp_path / "assignments").exists()


def test_generated_code_passes_the_linter(course, run, pytestconfig):
    build()
    config = pytestconfig.rootpath / "pyproject.toml"
    for command in (["check"], ["format", "--check"]):
        done = run("ruff", *command, "--config", config, "--no-cache", "assignments")
        assert done.returncode == 0, done.stdout


def test_a_solution_that_fails_its_checks_is_refused(course, clamping):
    solution = clamping / "clamping.py"
    solution.write_text(solution.read_text().replace("CEILING = 1", "CEILING = 2"))
    with pytest.raises(Refusal, match=r"hidden_checks\.py:\d+"):
        build()
    assert list(course.iterdir()) == [course / "reference"]


def test_a_solution_that_changes_its_argument_is_refused(course, clamping):
    solution = clamping / "clamping.py"
    solution.write_text(solution.read_text().replace("0, SECRET_CEILING)", "0, 1, out=x)"))
    with pytest.raises(Refusal, match="changed the caller's `x`"):
        build()


def test_the_solution_is_never_written_among_the_handouts(course):
    with pytest.raises(Refusal, match="holds the solution"):
        build(out=course / "assignments/zips")


def test_refreshing_removes_what_is_stale_and_keeps_what_is_not_generated(tmp_path):
    refresh(tmp_path, {"a.py": b"1\n", "old/b.py": b"1", "edited.py": b"1"})
    (tmp_path / "a.py").write_bytes(b"1\r\n")
    (tmp_path / "edited.py").write_bytes(b"mine")
    (tmp_path / "notes.md").write_bytes(b"mine")
    refresh(tmp_path, {"a.py": b"2\n"})
    assert files_under(tmp_path) == {"a.py": b"2\n", "edited.py": b"mine", "notes.md": b"mine"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("name", ["a.py", "new.py"])
def test_refreshing_overwrites_nobodys_work(tmp_path, name):
    refresh(tmp_path, {"a.py": b"1", "b.py": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    before = files_under(tmp_path)
    with pytest.raises(Refusal, match=name):
        refresh(tmp_path, dict.fromkeys(["a.py", "b.py", "new.py"], b"2"))
    assert files_under(tmp_path) == before
