import shutil
import subprocess
import sys

import pytest

from autograder.cli.init import init
from autograder.cli.new import new
from autograder.course import scaffold
from autograder.course.locations import assignments_in, bundled_course, find_assignment
from autograder.course.outline import read_outline
from autograder.course.reader import read_assignment
from autograder.errors import Refusal
from autograder.publish.build import build_assignment


def seeds(course):
    return {f.name: read_outline(f / "assignment.toml").seed for f in assignments_in(course)}


def test_a_course_has_every_assignment_with_a_seed_of_its_own(tmp_path):
    init(tmp_path / "one")
    init(tmp_path / "two")
    courses = [bundled_course(), tmp_path / "one" / "reference", tmp_path / "two" / "reference"]
    bundled, one, two = map(seeds, courses)
    assert bundled.keys() == one.keys()
    assert len({*bundled.values(), *one.values(), *two.values()}) == 3 * len(bundled)
    for file in ("pytest.ini", "linear_regression/data/engel.csv", "linear_regression/lesson.md"):
        assert (courses[1] / file).read_bytes() == (courses[0] / file).read_bytes()


def test_what_an_installer_leaves_in_the_bundled_course_stays_behind(draft, tmp_path, monkeypatch):
    installed = shutil.copytree(draft.folder.parent, tmp_path / ".venv" / "bundled")
    (installed / "spread" / "__pycache__").mkdir()
    (installed / "spread" / "__pycache__" / "spread.pyc").touch()
    (installed / "spread" / "spread.py").chmod(0o444)
    monkeypatch.setattr(scaffold, "bundled_course", lambda: installed)
    init(tmp_path / "course")
    copy = tmp_path / "course" / "reference" / "spread"
    assert not (copy / "__pycache__").exists()
    assert (copy / "spread.py").stat().st_mode & 0o200


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "README.md").write_bytes(b"mine")
    init(tmp_path)
    before = seeds(tmp_path / "reference")
    with pytest.raises(Refusal, match="already there"):
        init(tmp_path)
    assert (tmp_path / "README.md").read_bytes() == b"mine"
    assert seeds(tmp_path / "reference") == before


def test_a_file_is_no_place_for_a_course(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(Refusal, match="can't be written"):
        init(tmp_path / "notes")


def test_a_new_assignment_joins_the_course_from_any_of_its_folders(draft, monkeypatch):
    monkeypatch.chdir(draft.folder)
    new("decision_trees")
    assert find_assignment("decision_trees").parent == draft.folder.parent
    assert read_assignment(find_assignment("decision_trees")).outline.title == "Decision trees"


@pytest.mark.parametrize(
    "name", ["spread", "week-1", "1st", "../up", "", "class", "random", "NumPy", "mistakes"]
)
def test_a_name_that_would_not_work_is_refused(draft, name):
    with pytest.raises(Refusal):
        new(name)
    assert assignments_in(draft.folder.parent) == [draft.folder]


def test_a_new_assignment_passes_pytest_and_builds(draft, tmp_path):
    subprocess.run([sys.executable, "-m", "pytest", "-q", "reference"], check=True)
    build_assignment(read_assignment(draft.folder), tmp_path / "dist")
    assert (tmp_path / "dist" / "spread-handout.zip").is_file()
