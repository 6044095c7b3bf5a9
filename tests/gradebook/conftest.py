import shutil
from functools import partial
from types import SimpleNamespace

import pytest

from autograder.course.reader import read_assignment
from autograder.gradebook import Gradebook
from autograder.runs.pipeline import run_grading
from autograder.runs.pool import grade_class
from tests.writing import rewritten

ANSWER = '\nanswer_why_descent = "It scales."\n'


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory, linear):
    root = tmp_path_factory.mktemp("course")
    shutil.copytree(linear.folder, root / linear.name)
    (root / "in").mkdir()
    (root / "in/s001.py").write_text(linear.source + ANSWER)
    (root / "in/s002.py").write_text(rewritten(linear, add_bias="return np.c_[X[:, 0] * 0 + 7, X]"))
    (root / "in/s003.py").write_text(rewritten(linear, add_bias="return [[7, *x] for x in X]"))
    run_grading(linear, root / "in", root / "out", grade_class)
    return root


@pytest.fixture
def course(graded_once, tmp_path, linear):
    """A graded class of three: one right, and two who are wrong in the same way."""
    root = shutil.copytree(graded_once, tmp_path / "course")

    def regrade(**options):
        assignment = read_assignment(root / linear.name)
        return run_grading(
            assignment, root / "in", root / "out", partial(grade_class, jobs=1), **options
        )

    def edit(file, old, new):
        path = root / linear.name / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    with Gradebook(root / "out") as book:
        yield SimpleNamespace(root=root, book=book, regrade=regrade, edit=edit)
