"""The bundled assignments and the guide's examples are fit to hand out."""

import doctest
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from autograder.audit.findings import audit_assignment
from autograder.course.locations import assignments_in, bundled_course
from autograder.course.reader import read_assignment

EXAMPLES = Path(__file__).parents[2] / "examples" / "reference"
FOLDERS = [*assignments_in(bundled_course()), *assignments_in(EXAMPLES)]


def missing_libraries(folder):
    outline = tomllib.loads((folder / "assignment.toml").read_text(encoding="utf-8"))
    return [library for library in outline.get("libraries", ()) if not find_spec(library)]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_audit_passes(folder):
    if missing := missing_libraries(folder):
        pytest.skip(f"{', '.join(missing)} isn't installed")
    seeds = 1 if folder.parent == EXAMPLES else 2
    audit = audit_assignment(read_assignment(folder), seeds)
    assert [(finding.message, finding.detail) for finding in audit.findings] == []


@pytest.mark.parametrize("course", [bundled_course(), EXAMPLES], ids=["bundled", "examples"])
def test_the_checks_pass_under_plain_pytest(course, tmp_path):
    folders = [folder for folder in assignments_in(course) if not missing_libraries(folder)]
    options = ["-q", "-p", "no:cacheprovider", "--hypothesis-seed=0"]
    subprocess.run([sys.executable, "-m", "pytest", *options, *folders], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "folder", [*assignments_in(bundled_course()), EXAMPLES / "kmeans"], ids=lambda f: f.name
)
def test_the_worked_examples_are_right(folder):
    assignment = read_assignment(folder)
    failed, attempted = doctest.testmod(assignment.solution)
    assert failed == 0
    assert attempted >= len(assignment.exercises)
