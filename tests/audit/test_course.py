"""The bundled assignments and the guide's example are fit to hand out."""

import doctest
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.audit.findings import audit_assignment
from autograder.course.locations import assignments_in, bundled_course
from autograder.course.reader import read_assignment

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "reference" / "kmeans"

pytestmark = pytest.mark.parametrize(
    "folder", [*assignments_in(bundled_course()), EXAMPLE], ids=lambda folder: folder.name
)


def test_the_audit_passes(folder):
    audit = audit_assignment(read_assignment(folder), seeds=2)
    assert [(finding.message, finding.detail) for finding in audit.findings] == []


def test_the_checks_pass_under_plain_pytest(folder, tmp_path):
    options = ["-q", "-p", "no:cacheprovider", "--hypothesis-seed=0"]
    subprocess.run([sys.executable, "-m", "pytest", *options, folder], cwd=tmp_path, check=True)


def test_the_worked_examples_are_right(folder):
    assignment = read_assignment(folder)
    failed, attempted = doctest.testmod(assignment.solution)
    assert failed == 0
    assert attempted >= len(assignment.exercises)
