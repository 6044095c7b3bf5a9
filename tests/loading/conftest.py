"""Small assignments of the kinds that the bundled course lacks."""

from contextlib import ExitStack
from functools import partial
from textwrap import dedent

import pytest

from autograder.course.reader import assignment_from
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Make an assignment `task` of its exercises' settings, its checks' bodies and its files.

    Returns a function that grades a module's text, or a dict of files.
    """

    def make(exercises, files, top=""):
        outline = f'title = "Task"\nseed = 1\n{top}\n'
        checks = "from autograder import check\n"
        for number, (name, (body, *settings)) in enumerate(exercises.items()):
            outline += f'[[exercise]]\nname = "{name}"\ntitle = "T"\npoints = 1\n'
            outline += "".join(f"{line}\n" for line in settings)
            checks += f'@check("{name}")\ndef test_{{0}}{number}(student):\n    "T."\n    {body}\n'
        texts = {file: dedent(text) for file, text in files.items()}
        texts["assignment.toml"] = outline
        texts |= {f"{k}_checks.py": checks.replace("{0}", k) for k in ("public", "hidden")}
        folder = tmp_path_factory.mktemp("course") / "task"
        assignment = assignment_from(folder, {file: text.encode() for file, text in texts.items()})
        grader = stack.enter_context(Grader(assignment, record_cases(assignment)))
        grade = partial(_grade, grader)
        grade.assignment = assignment
        return grade

    with ExitStack() as stack:
        yield make


def _grade(grader, files, **options):
    files = {"task.py": files} if isinstance(files, str) else files
    encoded = {file: dedent(text).encode() for file, text in files.items()}
    return grader.grade(Submission("s001", encoded), **options)
