"""The sections of a student's report: one for each exercise and each written answer."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from autograder.course.outline import Task
from autograder.gradebook.decisions import Comment
from autograder.gradebook.standing import AnswerMark, ExerciseMark, Standing
from autograder.grading.result import Excerpt
from autograder.loading.listing import Unreadable, read_listing
from autograder.reports import feedback
from autograder.reports.blocks import (
    Block,
    Code,
    Quote,
    Remark,
    Row,
    Section,
    State,
    Tally,
    Writing,
    mark_of,
    number,
    state_of,
)

COMMENT = "Comment from the staff"
WAITING = "Waiting"
LONGEST_HEADING = 200


def exercise_link(mark: ExerciseMark, standing: Standing) -> Row:
    return Row(_task(mark, standing).title, "", anchor=f"exercise-{mark.result.name}")


def answer_link(answer: AnswerMark) -> Row:
    name = answer.question.name
    return Row(f"The written answer `{name}`", "", anchor=f"answer-{name}")


def exercise(mark: ExerciseMark, standing: Standing) -> Section:
    result, task, anchor = mark.result, _task(mark, standing), exercise_link(mark, standing).anchor
    comments = {c.line: Quote(COMMENT, c.text) for c in standing.comments if _is_on(c, mark)}
    found = list(feedback.exercise_blocks(result, task, comments))
    if standing.code_override:
        return Section(task.title, [*_said_to_group(mark), *found], task.name, anchor=anchor)
    if result.score < result.max_score <= mark.score:
        found = [Code("Your code", result.code, (), comments)] if result.code and comments else []
    elif result.failure and mark.score == result.score and _passes_some(mark):
        found.append(feedback.check_tally(result))
    blocks = [*_changed(mark), *_said_to_group(mark), *found]
    state = feedback.state_at(result, mark.score)
    return Section(
        task.title, blocks, task.name, mark_of(mark.score, result.max_score), state, anchor
    )


def answer(answer: AnswerMark, files: Mapping[str, bytes] | None) -> Section:
    question, score, link = answer.question, answer.score, answer_link(answer)
    is_heading = len(question.text) <= LONGEST_HEADING and not re.search(r"[\n$\\]", question.text)
    blocks: list[Block] = [] if is_heading else [Writing("The question", question.text)]
    if answer.answer:
        blocks.append(Writing("Your answer", answer.answer, files))
    mark = WAITING if score is None else mark_of(score, question.points)
    state: State = "waiting" if score is None else state_of(score, question.points)
    if answer.mark:
        rows = list(_rubric(answer))
        blocks += [Tally("Marks", rows)] if rows else []
        blocks += [Quote(COMMENT, answer.mark.comment)] if answer.mark.comment else []
    elif not answer.answer and score is not None:
        blocks.append(Remark("No answer was found."))
        state = "blank"
    return Section(question.text if is_heading else link.text, blocks, "", mark, state, link.anchor)


def comments_elsewhere(
    standing: Standing, shown: list[ExerciseMark], files: Mapping[str, bytes]
) -> Iterator[Block]:
    """Those on lines that no exercise's section shows."""
    for comment in standing.comments:
        if comment.file and not any(_is_on(comment, mark) for mark in shown):
            yield _line_comment(comment, files)


def _task(mark: ExerciseMark, standing: Standing) -> Task:
    return next(task for task in standing.outline.tasks if task.name == mark.result.name)


def _passes_some(mark: ExerciseMark) -> bool:
    return any(not check.failure for check in mark.result.checks)


def _changed(mark: ExerciseMark) -> Iterator[Block]:
    before, after = number(mark.result.score), number(mark.score)
    changed = f"The staff changed this mark from {before} to {after}"
    if mark.override:
        yield Quote(changed if before != after else COMMENT, mark.override.reason)
    elif before != after:
        yield Remark(f"{changed}.")


def _said_to_group(mark: ExerciseMark) -> Iterator[Block]:
    if mark.note and mark.note.comment:
        yield Quote(COMMENT, mark.note.comment)


def _rubric(answer: AnswerMark) -> Iterator[Row]:
    """An answer with full marks missed nothing, even if the rubric offers other ways to them."""
    is_short = (answer.score or 0) < answer.question.points
    for item in answer.question.rubric:
        if item in answer.items:
            points = f"{item.points:+g}".replace("-", "−")
            yield Row(item.text, points, "wrong" if item.points < 0 else "right")
        elif is_short and item.points > 0:
            yield Row(item.text, f"{number(item.points)} missed", "blank")


def _is_on(comment: Comment, mark: ExerciseMark) -> bool:
    code = mark.result.code
    return code is not None and code.file == comment.file and comment.line in Code("", code).lines


def _line_comment(comment: Comment, files: Mapping[str, bytes]) -> Block:
    # A notebook that was handed in as `x.py` is listed as `x.py.ipynb`.
    file = comment.file if comment.file in files else comment.file.rpartition(".")[0]
    with suppress(LookupError, Unreadable):
        listing, line = read_listing(file, files[file]), comment.line
        excerpt = Excerpt(comment.file, line, listing.lines[line - 1])
        label = f"`{comment.file}`, {listing.label(line)}"
        return Code(label, excerpt, (), {line: Quote(COMMENT, comment.text)})
    return Quote(f"{COMMENT} on `{comment.file}`, line {comment.line}", comment.text)
