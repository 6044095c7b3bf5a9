from contextlib import ExitStack

import pytest
from msgspec import json
from msgspec.structs import replace

from autograder.course.variants import with_body, with_functions
from autograder.gradebook import Gradebook, updates
from autograder.intake.submission import Submission
from autograder.loading.answers import answer_variable


@pytest.fixture
def book_of(tmp_path, linear, graders):
    """Grade a class into a gradebook. Each student has a module's text, files or a Submission."""

    def submission(student, work):
        if isinstance(work, Submission):
            return work
        files = {"work.py": work} if isinstance(work, str) else work
        return Submission(student, {file: text.encode() for file, text in files.items()})

    with ExitStack() as stack:

        def book_of(works, **outline):
            book = stack.enter_context(Gradebook(tmp_path, create=True))
            updates.start_edition(book, linear, {}, "folder")
            if outline:
                about = replace(book.about, outline=replace(linear.outline, **outline))
                book.rows("UPDATE facts SET value = ? WHERE name = 'about'", json.encode(about))
            submissions = [submission(*each) for each in works.items()]
            updates.store_submissions(book, submissions)
            updates.store_results(book, map(graders(linear.name).grade, submissions))
            return book

        yield book_of


@pytest.fixture(scope="session")
def module(linear):
    """The solution, with other bodies for some functions, and perhaps a written answer."""

    def module(answer="", **bodies):
        changed = {name: with_body(linear.source, name, body) for name, body in bodies.items()}
        variable = answer_variable(linear.outline.questions[0])
        return f"{with_functions(linear.source, changed)}\n\n{variable} = {answer!r}\n"

    return module
