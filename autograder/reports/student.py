"""A student's whole report: their result, with what the staff decided.

It never quotes `Standing.waiting`, which is for the staff and may hold a traceback.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from autograder.course.outline import Task
from autograder.gradebook.decisions import Comment, Extension
from autograder.gradebook.standing import AnswerMark, ExerciseMark, Standing
from autograder.grading.result import Excerpt
from autograder.loading.listing import Unreadable, read_listing
from autograder.reports import feedback
from autograder.reports.blocks import (
    Block,
    Code,
    Quote,
    Remark,
    Report,
    Row,
    Section,
    Tally,
    counted,
    number,
    out_of,
    state_of,
)

COMMENT = "Comment from the staff"
WAITING = "Waiting"
NO_PENALTY = "No penalty"


def report_of(standing: Standing, files: Mapping[str, bytes] | None = None) -> Report:
    """With the submission's files, a comment outside the exercises quotes its line too."""
    tasks = {task.name: task for task in standing.outline.tasks}
    marks = [mark for mark in standing.exercises if mark.result.name in tasks]
    was_read = bool(standing.result.graded_file)
    elsewhere = [
        _line_comment(comment, files or {})
        for comment in standing.comments
        if comment.file and not any(_is_on(comment, mark) for mark in marks)
    ]
    loading = list(feedback.loading_blocks(standing.result))
    parts = {
        "Exercises": [
            _exercise(mark, tasks[mark.result.name], standing)
            for mark in marks
            if was_read or mark.override
        ],
        "Elsewhere in your code": [Section("", elsewhere)] if elsewhere else [],
        "Written answers": [_answer(answer) for answer in standing.answers if was_read],
        "What was graded": [Section("", loading)] if loading else [],
    }
    name = standing.details.name
    return Report(
        title=standing.outline.title,
        student=f"{name} ({standing.student})" if name else standing.student,
        marks=[*_sums(standing), _final(standing)],
        summary=list(_summary(standing)),
        first=_first_to_fix(marks, tasks),
        parts={heading: sections for heading, sections in parts.items() if sections},
    )


def _final(standing: Standing) -> Row:
    if standing.final is not None:
        return Row("Final mark", out_of(standing.final, standing.max_final))
    return Row("Final mark", "Excused" if standing.excused else WAITING, "waiting")


def _summary(standing: Standing) -> Iterator[Block]:
    yield from feedback.status_blocks(standing.result)
    if standing.waiting:
        task = "look at your submission" if standing.troubles else "mark your written answers"
        yield Remark(f"There is no final mark yet, because the staff have still to {task}.")
    if override := standing.code_override:
        yield Quote(f"The staff set the mark for code to {number(override.score)}", override.reason)
    for extension in standing.decisions(Extension):
        yield Remark(f"Your deadline was extended to {extension.until:%Y-%m-%d %H:%M %Z}.")
    yield from (Quote(COMMENT, each.text) for each in standing.comments if not each.file)


def _sums(standing: Standing) -> Iterator[Row]:
    result, code = standing.result, standing.code_score
    if code is None or (standing.troubles and not result.graded_file):
        yield Row("Code", WAITING, "waiting")
    else:
        yield Row("Code", out_of(code, result.max_score))
    if standing.answers and result.graded_file and not standing.excused:
        scores = [answer.score for answer in standing.answers]
        written = out_of(sum(filter(None, scores)), standing.max_final - result.max_score)
        yield Row("Written", WAITING, "waiting") if None in scores else Row("Written", written)
    if standing.days_late is None:
        yield Row("Late", WAITING if standing.outline.late.percent_per_day else NO_PENALTY)
    elif standing.days_late:
        penalty = f"−{number(standing.late_percent)}%" if standing.late_percent else NO_PENALTY
        yield Row(f"{counted(standing.days_late, 'day')} late", penalty)


def _first_to_fix(marks: list[ExerciseMark], tasks: Mapping[str, Task]) -> Section | None:
    """What others build on; or else the dearest attempt; or else the first that isn't started."""

    def users(mark: ExerciseMark) -> int:
        return sum(mark.result.name in other.result.stand_ins for other in marks)

    def urgency(mark: ExerciseMark) -> tuple[int, float]:
        lost = mark.result.max_score - mark.score
        return users(mark), 0 if feedback.is_unwritten(mark.result) else lost

    wrong = [mark for mark in marks if mark.result.failure and mark.score < mark.result.max_score]
    if not wrong:
        return None
    first = max(wrong, key=urgency)
    name, stake = first.result.name, counted(first.result.max_score - first.score, "mark")
    reach = f", and matters to {counted(users(first), 'later exercise')}" if users(first) else ""
    blocks = [Remark(feedback.cause(first.result)), Remark(f"`{name}` has {stake} to gain{reach}.")]
    return Section(f"Fix this first: {tasks[name].title}", blocks, name)


def _exercise(mark: ExerciseMark, task: Task, standing: Standing) -> Section:
    result = mark.result
    comments = {c.line: Quote(COMMENT, c.text) for c in standing.comments if _is_on(c, mark)}
    blocks = [*_decided(mark), *feedback.exercise_blocks(result, task, comments)]
    is_blank = feedback.is_unwritten(result) and not mark.score
    state = "blank" if is_blank else state_of(mark.score, result.max_score)
    return Section(task.title, blocks, task.name, out_of(mark.score, result.max_score), state)


def _decided(mark: ExerciseMark) -> Iterator[Block]:
    before, after = number(mark.result.score), number(mark.score)
    changed = f"The staff changed this mark from {before} to {after}"
    if mark.override:
        yield Quote(changed if before != after else COMMENT, mark.override.reason)
    elif before != after:
        yield Remark(f"{changed}.")
    if mark.note and mark.note.comment:
        yield Quote(COMMENT, mark.note.comment)


def _answer(answer: AnswerMark) -> Section:
    question, score = answer.question, answer.score
    if not answer.answer and not answer.mark:
        blank = [Remark("No answer was found.")]
        return Section(question.text, blank, mark=out_of(0, question.points), state="blank")
    blocks: list[Block] = [Quote("Your answer", answer.answer, by_staff=False)]
    if score is None:
        return Section(question.text, blocks, mark=WAITING, state="waiting")
    if answer.items:
        blocks.append(Tally("Marks", [Row(i.text, f"{i.points:+g}") for i in answer.items]))
    if answer.mark and answer.mark.comment:
        blocks.append(Quote(COMMENT, answer.mark.comment))
    mark = out_of(score, question.points)
    return Section(question.text, blocks, mark=mark, state=state_of(score, question.points))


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
