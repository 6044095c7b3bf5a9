"""Students' files hold each question as it was when they got the handout, not as it is today."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from autograder.course.assignment import Assignment
from autograder.course.outline import Outline, Question
from autograder.gradebook.edits import question_names
from autograder.grading.doubts import about_answers
from autograder.grading.result import Answer, Result
from autograder.loading.answers import read_answer
from autograder.loading.work import read_work

Wordings = Mapping[str, list[Question]]
"""By today's name: the other names and texts that a question has had."""


def former_wordings(outlines: Iterable[Outline], now: Outline) -> Wordings:
    """`outlines` are in order, so that a question is followed through one edit after another."""
    found: dict[str, list[Question]] = {}
    then = None
    for outline in (*outlines, now):
        names = question_names(then or outline, outline)
        found = {names[name]: versions for name, versions in found.items() if name in names}
        for question in outline.questions:
            versions = found.setdefault(question.name, [])
            versions[:] = [*(each for each in versions if _key(each) != _key(question)), question]
        then = outline
    return {q.name: found[q.name][:-1] for q in now.questions if found[q.name][:-1]}


def with_answers_found(
    result: Result, files: Mapping[str, bytes], assignment: Assignment, wordings: Wordings
) -> Result:
    work = read_work(files, assignment)
    answers, message = [], result.message
    for question, answer in zip(assignment.outline.questions, result.questions, strict=True):
        readings = {question: answer}
        for former in wordings.get(question.name, ()):
            readings[former] = Answer(question.name, read_answer(former, work.sources, assignment))
        doubts = [
            list(about_answers(work, assignment, [each], [readings[each]])) for each in readings
        ]
        for settled in [] if all(doubts) else doubts[0]:
            message = message.replace(settled, "").strip()
        answers.append(_best(readings))
    status = result.status if message else "graded"
    return replace(result, questions=tuple(answers), message=message, status=status)


def _best(readings: Mapping[Question, Answer]) -> Answer:
    """Under another name than the file's an answer is blank. With another text, it is too long."""
    by_name = defaultdict(list)
    for question, answer in readings.items():
        by_name[question.name].append(answer)
    shortest = (min(each, key=lambda answer: len(answer.text)) for each in by_name.values())
    return max(shortest, key=lambda answer: bool(answer.text))


def _key(question: Question) -> Question:
    return replace(question, points=0, rubric=())
