import shutil
import threading
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from autograder.course.outline import LatePolicy
from autograder.gradebook import Gradebook
from autograder.intake.submission import Submission
from autograder.review.answers import alias_of
from autograder.review.desk import Desk
from autograder.review.server import create_app, open_server
from tests.gradebook.books import fill
from tests.review.visitor import Visitor
from tests.writing import rewritten

SUM_FOR_MEAN = "return np.sum((X @ w - y) ** 2)"
MARKUP = "<script>document.title = 'ran'</script><img src=x id=planted>"


@pytest.fixture(scope="session")
def modules(linear):
    """s001 and s002 share a mistake. s003 is right, with a blank answer. s004 can't be read."""

    def answering(text):
        return f'\nanswer_why_descent = r"""{text}"""\n'

    wrong = rewritten(linear, train_loss=SUM_FOR_MEAN)
    return {
        "s001": wrong + answering(r"Solving costs $O(d^3)$, and $\nabla L$ is_cheap_."),
        "s002": rewritten(linear, train_loss=SUM_FOR_MEAN, fit_sgd="return ww")
        + answering(MARKUP)
        + f"print({MARKUP!r})\n",
        "s003": linear.source,
        "s004": "\x00 not text",
    }


@pytest.fixture(scope="session")
def graded(tmp_path_factory, linear, graders, modules):
    """Due on 1 March."""
    folder = tmp_path_factory.mktemp("class")
    submissions = [
        Submission(student, {f"{student}.py": module.encode()}, name=f"Generated {student[-1]}")
        for student, module in modules.items()
    ]
    due = {"due": datetime(2027, 3, 1, 23, 59), "timezone": "Europe/Brussels"}
    fill(folder, linear, submissions, graders(linear.name).grade, **due, late=LatePolicy(10))
    return folder


@dataclass
class Class:
    """The gradebook, as seen from beside the desk."""

    folder: Path
    assignment: object
    grade: object

    def standing(self, student):
        with Gradebook(self.folder) as book:
            return book.standing(student)

    def answer_address(self, student):
        alias = alias_of(student, "why_descent", self.standing(student).outline)
        return f"questions/why_descent/{alias}"

    def hand_in(self, student, module, result=None, **details):
        """`result` holds fields that replace the real result's."""
        submission = Submission(student, {f"{student}.py": module.encode()}, **details)
        changes = result or {}
        fill(
            self.folder, self.assignment, [submission], lambda s: replace(self.grade(s), **changes)
        )

    def edit(self, **outline):
        fill(self.folder, self.assignment, [], self.grade, **outline)

    def add_question(self, name):
        [question] = self.assignment.outline.questions
        self.edit(questions=(question, replace(question, name=name, text="Why not?")))

    def mark(self, student, exercise):
        return next(m for m in self.standing(student).exercises if m.result.name == exercise)


@pytest.fixture
def group(graded_class):
    return f"groups/train_loss/{graded_class.mark('s001', 'train_loss').result.group}"


@pytest.fixture
def graded_class(tmp_path, graded, graders, linear):
    return Class(shutil.copytree(graded, tmp_path / "out"), linear, graders(linear.name).grade)


@pytest.fixture
def ta(graded_class):
    return Visitor(create_app(Desk(graded_class.folder)).test_client())


@pytest.fixture
def address(graded_class):
    """Of a real server."""
    server, address = open_server(graded_class.folder, 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield address
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
    thread.join()
