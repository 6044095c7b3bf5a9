"""The notebook that students get: the lesson, with the exercises and their checks in place."""

import ast
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from nbformat import v4

from autograder.course.assignment import Assignment, Exercise
from autograder.course.outline import Question
from autograder.course.stub import Piece
from autograder.loading.answers import CODE_PLACEHOLDER, END_MARK, PLACEHOLDER, question_mark
from autograder.publish import set_up_cell
from autograder.publish.lesson import Lesson, Part
from autograder.publish.wording import conventions_of, rules_of, worth

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

_HOW_TO_WORK = """\
Run the cells in order. In each exercise, replace {gaps} with your code, run the cell, and then \
run the check below it. The handout's README.md has the points and the rules."""

_LAST_CHECK = """\
## Hand it in

Restart the kernel and run all the cells, so that the checks see just what the notebook holds. An \
unfinished exercise may stop that run: then run the cells below yourself. Your mark also depends \
on hidden checks, which try the same ideas on many more inputs."""

_EXPORT = "**Save the notebook**, and run the next cell. It says what to hand in."


def write_notebook(assignment: Assignment, lesson: Lesson, set_up: str) -> str:
    """`set_up` is the code of its first cell."""
    parts = [
        *_Layout(assignment, lesson).parts(set_up),
        Part("text", _LAST_CHECK if assignment.exercises else ""),
        Part("code", "grader.check_all()" if assignment.exercises else ""),
        Part("text", _EXPORT),
        Part("code", "grader.export()"),
        Part("text", lesson.credits),
    ]
    book: Any = v4
    makers = {"text": book.new_markdown_cell, "code": book.new_code_cell}
    cells = [
        makers[part.kind](
            part.content,
            id=f"cell-{number}",
            metadata=set_up_cell.METADATA if part.content == set_up else {},
        )
        for number, part in enumerate(parts, 1)
        if part.content
    ]
    return f"{book.writes(book.new_notebook(cells=cells, metadata=_METADATA))}\n"


class _Layout:
    """Deals the stub's pieces out over the lesson. Given code comes as early as it can run."""

    def __init__(self, assignment: Assignment, lesson: Lesson) -> None:
        self.assignment, self.lesson = assignment, lesson
        self.stub = assignment.stubs[assignment.main_file]
        blocks = [part.content for part in lesson.parts if part.kind == "code"]
        self.unplaced = [
            piece
            for piece in self.stub.pieces
            if piece.exercises or not any(f"\n{piece.text}\n" in f"\n{b}\n" for b in blocks)
        ]

    def parts(self, set_up: str) -> Iterator[Part]:
        yield Part("text", self.lesson.opening)
        if self.lesson.is_whole:
            yield Part("code", set_up)
            self.unplaced = [piece for piece in self.unplaced if piece.exercises]
        else:
            yield Part("text", self._how_to_work())
            yield Part("code", set_up)
            yield Part("code", _without_docstring(self.stub.header))
            yield from self._place(self._given_next())
        questions = {question.name: question for question in self.assignment.outline.questions}
        for part in self.lesson.parts:
            if part.kind == "exercise" and part.is_bare:
                yield _check(part.content)
            elif part.kind == "exercise":
                yield from self._exercise(self.assignment.exercise(part.content))
            elif part.kind == "question":
                yield from _question(questions[part.content], is_bare=part.is_bare)
            else:
                yield part

    def _how_to_work(self) -> str:
        has_variables = any(each.kind == "variable" for each in self.assignment.exercises)
        how = _HOW_TO_WORK.format(gaps="`...` or " * has_variables + "`raise NotImplementedError`")
        return f"## Set-up\n\n{how}\n\n{conventions_of(self.assignment)}".strip()

    def _exercise(self, exercise: Exercise) -> Iterator[Part]:
        task, number = exercise.task, self.assignment.names.index(exercise.name) + 1
        own = [piece for piece in self.unplaced if exercise.name in piece.exercises]
        yield from self._place(self._given_above(own[0]) if own else [])
        paragraphs = [
            f"### Exercise {number}: {task.title} ({worth(task.points)})",
            f"$${task.formula}$$" if task.formula else "",
            self._where(exercise, is_below=bool(own)),
            rules_of(task),
        ]
        yield Part("text", "\n\n".join(filter(None, paragraphs)))
        for piece in own:
            yield from self._place([*self._given_above(piece), piece])
        # A variable is graded as it is at its check.
        if exercise.kind == "variable" or any(check.public for check in exercise.checks):
            yield _check(exercise.name)
        yield from self._place(self._given_next())

    def _where(self, exercise: Exercise, *, is_below: bool) -> str:
        if exercise.file != self.assignment.main_file:
            return f"Write `{exercise.name}` in the file `{exercise.file}`, and save it."
        if not is_below:
            return f"Write `{exercise.name}` in its cell above, and run that cell again."
        return f"Write `{exercise.name}`." if exercise.kind == "method" else ""

    def _given_above(self, piece: Piece) -> list[Piece]:
        return [each for each in self.unplaced[: self.unplaced.index(piece)] if not each.exercises]

    def _given_next(self) -> list[Piece]:
        return list(takewhile(lambda piece: not piece.exercises, self.unplaced))

    def _place(self, pieces: list[Piece]) -> Iterator[Part]:
        for piece in pieces:
            self.unplaced.remove(piece)
            yield Part("code", piece.text)


def _without_docstring(header: str) -> str:
    tree = ast.parse(header)
    docstring_lines = tree.body[0].end_lineno if ast.get_docstring(tree) else 0
    return "\n".join(header.split("\n")[docstring_lines:]).strip()


def _check(exercise: str) -> Part:
    return Part("code", f'grader.check("{exercise}")')


def _question(question: Question, *, is_bare: bool) -> Iterator[Part]:
    """The answer has a cell to itself, so that replacing all of its text removes no mark."""
    title = "Written question" if question.kind == "text" else "Question, marked by a person"
    heading = "" if is_bare else f"### {title} ({worth(question.points)})\n\n"
    yield Part("text", f"{heading}{question_mark(question)}\n\n{question.text.strip()}")
    blank = f"*{PLACEHOLDER}*" if question.kind == "text" else CODE_PLACEHOLDER
    yield Part(question.kind, question.starter or blank)
    yield Part("text", END_MARK if is_bare else f"{END_MARK}\n\n---")
