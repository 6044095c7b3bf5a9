from contextlib import ExitStack

import pytest

from autograder.course.variants import with_body, with_functions
from autograder.gradebook import Gradebook
from autograder.intake.submission import Submission
from autograder.loading.answers import answer_variable
from tests.gradebook.books import fill


@pytest.fixture
def book_of(tmp_path, linear, graders):
    """Grade a class into a gradebook. Each student has a module's text, files or a Submission."""

    def submission(student, work):
        if isinstance(work, Submission):
            return work
        files = {"work.py": work} if isinstance(work, str) else work
        return Submission(student, {file: text.encode() for file, text in files.items()})

    with ExitStack() as stack:

        def book_of(works, altered=lambda result: result, **outline):
            submissions, grade = (
                [submission(*each) for each in works.items()],
                graders(linear.name).grade,
            )
            fill(
                tmp_path,
                linear,
                submissions,
                lambda s: altered(grade(s)) if s.files else grade(s),
                **outline,
            )
            return stack.enter_context(Gradebook(tmp_path))

        yield book_of


@pytest.fixture(scope="session")
def module(linear):
    """The solution, with other bodies for some functions, and perhaps a written answer."""

    def module(answer="", **bodies):
        changed = {name: with_body(linear.source, name, body) for name, body in bodies.items()}
        variable = answer_variable(linear.outline.questions[0])
        return f"{with_functions(linear.source, changed)}\n\n{variable} = {answer!r}\n"

    return module
