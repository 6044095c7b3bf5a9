"""The notebook that students get: the lesson, with the exercises and their checks in place."""

import ast
from collections.abc import Iterator
from typing import Any

from nbformat import v4

from autograder.course.assignment import Assignment, Exercise
from autograder.course.outline import Question
from autograder.course.variants import stub_function, stub_header
from autograder.loading.answers import END_MARK, PLACEHOLDER, question_mark
from autograder.publish.lesson import Lesson, Part

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

_HOW_TO_WORK = """\
Run the cells in order. In each exercise, replace `raise NotImplementedError` with your code, run \
the cell, and then run the check below it. [README.md](README.md) has the points and the rules."""

_LAST_CHECK = """\
## Hand it in

Restart the kernel and run all the cells, so that the checks see just what the notebook holds. An \
unfinished exercise may stop that run: then run the cells below yourself. Your mark also depends \
on hidden checks, which try the same ideas on many more inputs."""

_EXPORT = """\
**Save the notebook**, run the next cell, and hand in the zip that it makes. If it can't make one \
(on Colab, or with a second notebook in this folder), hand in the notebook itself."""


def write_notebook(assignment: Assignment, lesson: Lesson) -> str:
    parts = [
        Part("text", lesson.opening),
        *_set_up(assignment),
        *(cell for part in lesson.parts for cell in _expand(part, assignment)),
        Part("text", _LAST_CHECK),
        Part("code", "grader.check_all()"),
        Part("text", _EXPORT),
        Part("code", "grader.export(pdf=False, force_save=True)"),
        Part("text", lesson.credits),
    ]
    book: Any = v4
    makers = {"text": book.new_markdown_cell, "code": book.new_code_cell}
    cells = [
        makers[part.kind](part.content, id=f"cell-{number}")
        for number, part in enumerate(parts, 1)
        if part.content
    ]
    return f"{book.writes(book.new_notebook(cells=cells, metadata=_METADATA))}\n"


def points_in_words(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def conventions_of(assignment: Assignment) -> str:
    """What the solution's docstring says below its first paragraph holds for all exercises."""
    return (ast.get_docstring(ast.parse(assignment.source)) or "").partition("\n\n")[2]


def _set_up(assignment: Assignment) -> Iterator[Part]:
    header = stub_header(assignment)
    tree = ast.parse(header)
    docstring_lines = tree.body[0].end_lineno if ast.get_docstring(tree) else 0
    yield Part("text", f"## Set-up\n\n{_HOW_TO_WORK}\n\n{conventions_of(assignment)}".strip())
    yield Part("code", "\n".join(header.split("\n")[docstring_lines:]).strip())
    # Given a file's name, otter would export that file even from a renamed copy.
    yield Part("code", "import otter\n\ngrader = otter.Notebook()")


def _expand(part: Part, assignment: Assignment) -> Iterator[Part]:
    if part.kind == "exercise":
        yield from _exercise(assignment.exercise(part.content), assignment)
    elif part.kind == "question":
        yield from _question(
            next(q for q in assignment.outline.questions if q.name == part.content)
        )
    else:
        yield part


def _exercise(exercise: Exercise, assignment: Assignment) -> Iterator[Part]:
    task, number = exercise.task, assignment.names.index(exercise.name) + 1
    heading = f"### Exercise {number}: {task.title} ({points_in_words(exercise.points)})"
    yield Part("text", f"{heading}\n\n$${task.formula}$$" if task.formula else heading)
    yield Part("code", stub_function(assignment, exercise.name))
    if any(check.public for check in exercise.checks):
        yield Part("code", f'grader.check("{exercise.name}")')


def _question(question: Question) -> Iterator[Part]:
    """The answer has a cell to itself, so that replacing all of its text removes no mark."""
    heading = f"### Written question ({points_in_words(question.points)})"
    yield Part("text", f"{heading}\n\n{question_mark(question)}\n\n{question.text.strip()}")
    yield Part("text", f"*{PLACEHOLDER}*")
    yield Part("text", f"{END_MARK}\n\n---")
