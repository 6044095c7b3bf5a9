from contextlib import ExitStack, chdir

import pytest

from autograder.cli.import_ import import_
from autograder.course.reader import read_assignment
from autograder.grading.cases import record_cases
from autograder.runs.grader import Grader


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """Import a notebook into a new course, and give the assignment's grader."""
    with ExitStack() as stack:

        def run(notebook):
            with chdir(course := tmp_path_factory.mktemp("course")):
                import_(notebook, name="walks")
            assignment = read_assignment(course / "reference/walks")
            return stack.enter_context(Grader(assignment, record_cases(assignment)))

        yield run
