"""Reasons for a person to look at a result, where a mark may say less than the student did."""

from collections.abc import Iterator, Sequence

from autograder.boundary.errors import Raised
from autograder.course.outline import Question
from autograder.grading.result import Answer, ExerciseResult
from autograder.loading.answers import is_misplaced
from autograder.loading.work import Work


def about_code(
    work: Work, exercises: Sequence[ExerciseResult], errors: list[Raised]
) -> Iterator[str]:
    failed = [each.name for each in exercises if each.failure and each.name in work.written]
    if failed and any(error.error == "Halt" for error in errors):
        yield "Code that the graded functions use had to be stopped while it was loaded."
    for name in failed:
        for helper in work.selection.redefined_below(work.written[name].statement, name):
            yield f"`{name}` uses `{helper}`, which is defined again further down. The last counts."


def about_answers(
    work: Work, questions: Sequence[Question], answers: Sequence[Answer]
) -> Iterator[str]:
    for question, answer in zip(questions, answers, strict=True):
        if not answer.text and is_misplaced(question, work.sources):
            yield f"The place for the answer to `{question.name}` is gone. It may be elsewhere."
