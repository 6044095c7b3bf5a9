import os
from contextlib import ExitStack
from functools import cache

import pytest
from hypothesis import settings

from autograder.course.finding import bundled_course
from autograder.course.reading import read_assignment
from autograder.grading.cases import record_cases
from autograder.grading.grader import Grader
from autograder.intake.submission import Submission

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.setdefault("COLUMNS", "120")


@pytest.fixture(scope="session")
def assignments():
    """A bundled assignment, by name."""
    return cache(lambda name: read_assignment(bundled_course() / name))


@pytest.fixture(scope="session")
def graders(assignments):
    """The sandboxed grader of a bundled assignment, by name."""
    with ExitStack() as stack:

        @cache
        def grader(name):
            assignment = assignments(name)
            return stack.enter_context(Grader(assignment, record_cases(assignment)))

        yield grader


@pytest.fixture(scope="session")
def linear(assignments):
    return assignments("linear_regression")


@pytest.fixture(scope="session")
def grade(graders):
    """Grade a module's text, or a dict of files, as a submission to an assignment."""

    def grade(files, name="linear_regression", **options):
        files = {f"{name}.py": files} if isinstance(files, str | bytes) else files
        encoded = {path: f.encode() if isinstance(f, str) else f for path, f in files.items()}
        return graders(name).grade(Submission("s001", encoded), **options)

    return grade
