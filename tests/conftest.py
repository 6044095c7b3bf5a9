import os
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

from autograder.course.locations import bundled_course
from autograder.course.reader import read_assignment
from autograder.course.scaffold import start_assignment
from autograder.grading.cases import independent_draws, record_cases
from autograder.intake.submission import Submission
from autograder.runs.grader import Grader
from autograder.runs.pool import record_in_parallel
from tests.writing import write_assignment

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.setdefault("COLUMNS", "120")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Parallel workers share it, so that each assignment's cases are recorded once."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def same_examples():
    """Otherwise they would change with every number in the source."""
    with independent_draws():
        yield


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
            return stack.enter_context(Grader(assignment, record_in_parallel(assignment)))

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


@pytest.fixture
def toy(tmp_path):
    """Takes what `write_assignment` does, and returns a function that grades a module's text."""
    with ExitStack() as stack:

        def toy(*parts, **options):
            assignment = read_assignment(write_assignment(tmp_path, *parts, **options))
            grader = stack.enter_context(Grader(assignment, record_cases(assignment)))

            def grade(source):
                return grader.grade(Submission("s001", {"toy.py": dedent(source).encode()}))

            grade.assignment = assignment
            return grade

        yield toy


@dataclass(frozen=True)
class Draft:
    """A new assignment, for tests to edit as an author would."""

    folder: Path

    def edit(self, file, old, new):
        path = self.folder / file
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), encoding="utf-8")
        return path

    def append(self, file, text):
        with (self.folder / file).open("a", encoding="utf-8") as stream:
            stream.write(text)


@pytest.fixture
def draft(tmp_path, monkeypatch):
    """`spread`, with a fixed seed, in a course that is the current directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    return Draft(start_assignment("spread"))
