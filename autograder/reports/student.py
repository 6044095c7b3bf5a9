"""A student's whole report: their result, with what the staff decided.

What the staff have overruled isn't held against the student. The report never quotes
`Standing.waiting`, which is for the staff and may hold a traceback.
"""

from collections.abc import Iterator, Mapping

from autograder.gradebook.decisions import Acceptance, Extension
from autograder.gradebook.standing import AWAITS_SLIP_DAYS, AnswerMark, ExerciseMark, Standing
from autograder.reports import feedback, sections
from autograder.reports.blocks import (
    Block,
    Quote,
    Remark,
    Report,
    Row,
    Section,
    Tally,
    counted,
    number,
    out_of,
)
from autograder.reports.sections import COMMENT, WAITING

NO_PENALTY = "No penalty"
CLOCK = "%Y-%m-%d %H:%M %Z"


def report_of(standing: Standing, files: Mapping[str, bytes] | None = None) -> Report:
    """With the submission's files, answers show their images, and every comment its line."""
    marks = _marks_to_explain(standing)
    counting = [] if standing.code_override else marks
    elsewhere = list(sections.comments_elsewhere(standing, marks, files or {}))
    is_overruled = standing.excused or (standing.code_override and not marks)
    loading = [] if is_overruled else list(feedback.loading_blocks(standing.result))
    heading = "Exercises" if counting else "What the checks found, which doesn't count"
    parts = {
        heading: [sections.exercise(mark, standing) for mark in marks],
        "Elsewhere in your code" if marks else "In your code": _untitled(elsewhere),
        "Written answers": [sections.answer(each, files) for each in _written_part(standing)],
        "What was graded": _untitled(loading),
    }
    name = standing.details.name
    return Report(
        title=standing.outline.title,
        student=f"{name} ({standing.student})" if name else standing.student,
        marks=[*([] if standing.excused else _sums(standing)), _final(standing)],
        summary=[*_summary(standing), *_losses(standing, counting)],
        first=_first_to_fix(counting, standing),
        parts={heading: part for heading, part in parts.items() if part},
    )


def _marks_to_explain(standing: Standing) -> list[ExerciseMark]:
    result, names = standing.result, {task.name for task in standing.outline.tasks}
    marks = [mark for mark in standing.exercises if mark.result.name in names]
    if standing.excused:
        return []
    if override := standing.code_override:
        return [mark for mark in marks if mark.result.failure and override.score < result.max_score]
    return [mark for mark in marks if result.graded_file or mark.override]


def _written_part(standing: Standing) -> list[AnswerMark]:
    """The staff can mark answers that they have read in a file that the grader couldn't."""
    was_read = standing.result.graded_file or any(answer.mark for answer in standing.answers)
    return standing.answers if was_read and not standing.excused else []


def _untitled(blocks: list[Block]) -> list[Section]:
    return [Section("", blocks)] if blocks else []


def _final(standing: Standing) -> Row:
    if standing.final is not None:
        return Row("Final mark", out_of(standing.final, standing.max_final))
    return Row("Final mark", "Excused" if standing.excused else WAITING, "waiting")


def _sums(standing: Standing) -> Iterator[Row]:
    result, code = standing.result, standing.code_score
    if code is None or (standing.troubles and not result.graded_file):
        yield Row("Code", WAITING, "waiting")
    elif result.max_score:
        yield Row("Code", out_of(code, result.max_score))
    if _written_part(standing):
        scores = [answer.score for answer in standing.answers]
        written = out_of(sum(filter(None, scores)), standing.max_final - result.max_score)
        yield Row("Written", WAITING, "waiting") if None in scores else Row("Written", written)
    if standing.days_late != 0:
        yield _lateness(standing)


def _lateness(standing: Standing) -> Row:
    days, slips, owed = standing.days_late, standing.slip_days, standing.days_owed
    text = "Late" if days is None else f"{counted(days, 'day')} late"
    if owed is None or (owed and standing.slip_days_before is None):
        return Row(text, WAITING, "waiting")
    penalty = f"−{number(standing.late_percent)}%" if standing.late_percent else NO_PENALTY
    return Row(f"{text}, {counted(slips, 'slip day')}" if slips else text, penalty)


def _summary(standing: Standing) -> Iterator[Block]:
    if standing.excused:
        yield Remark("You are excused from this assignment.", is_key=True)
    else:
        yield from _status(standing)
        if standing.waiting:
            task = _still_to_do(standing)
            yield Remark(f"There is no final mark yet, because the staff have still to {task}.")
        yield from _circumstances(standing)
    yield from (Quote(COMMENT, each.text) for each in standing.comments if not each.file)


def _still_to_do(standing: Standing) -> str:
    if standing.troubles == [AWAITS_SLIP_DAYS]:
        return "count your slip days"
    return "look at your submission" if standing.troubles else "mark your written answers"


def _status(standing: Standing) -> Iterator[Block]:
    result = standing.result
    if override := standing.code_override:
        yield Quote(f"The staff set the mark for code to {number(override.score)}", override.reason)
        return
    is_marked = any(mark.override for mark in standing.exercises) or _written_part(standing)
    if is_marked and not result.graded_file and result.status != "error":
        yield Remark(f"{result.message} The marks below were given by the staff.", is_key=True)
    else:
        yield from feedback.status_blocks(result)
    if not (result.graded_file or standing.troubles):
        yield from (Quote(COMMENT, a.reason) for a in standing.decisions(Acceptance) if a.reason)


def _circumstances(standing: Standing) -> Iterator[Block]:
    if standing.team:
        yield Remark(f"This is the work of your team, {standing.team}.")
    if standing.attempts[1:]:
        works = [attempt.work for attempt in standing.attempts]
        which = f"attempt {works.index(standing.work) + 1} of {len(works)}"
        when = standing.details.submitted_at
        yield Remark(f"This report is on {which}{f', of {when:{CLOCK}}' if when else ''}.")
    if standing.decisions(Extension) and standing.deadline != standing.outline.deadline:
        yield Remark(f"Your deadline was extended to {standing.deadline:{CLOCK}}.")
    if standing.slip_days:
        spent, left = counted(standing.slip_days, "slip day"), standing.slip_days_left
        yield Remark(f"This used {spent}, and you have {left or 'none'} left.")


def _losses(standing: Standing, marks: list[ExerciseMark]) -> Iterator[Block]:
    """The dearest first."""
    losses = [(_lost(mark), sections.exercise_link(mark, standing)) for mark in marks]
    losses += [
        (each.question.points - each.score, sections.answer_link(each))
        for each in _written_part(standing)
        if each.score is not None
    ]
    if standing.code_override and not standing.excused:
        lost = standing.result.max_score - standing.code_override.score
        losses.append((lost, Row("The code, as marked by the staff", "")))
    if standing.final is not None and standing.late_percent:
        earned = (standing.code_score or 0) + sum(each.score or 0 for each in standing.answers)
        losses.append((earned - standing.final, Row("Handing in late", "")))
    rows = [
        Row(link.text, f"−{number(lost)}", anchor=link.anchor)
        for lost, link in sorted(losses, key=lambda each: -round(each[0], 2))
        if round(lost, 2) > 0
    ]
    if rows:
        yield Tally("Where marks were lost", rows)


def _lost(mark: ExerciseMark) -> float:
    return round(mark.result.max_score - mark.score, 2)


def _first_to_fix(marks: list[ExerciseMark], standing: Standing) -> Section | None:
    """The dearest and, among equals, what the student's other code relies on.

    Where nothing is wrong but what isn't started, the first of those.
    """

    def users(mark: ExerciseMark) -> int:
        return sum(mark.result.name in feedback.leaned_on(other.result) for other in marks)

    def is_attempt(mark: ExerciseMark) -> bool:
        return not feedback.is_unwritten(mark.result)

    wrong = [
        mark for mark in marks if mark.result.failure and _lost(mark) > 0 and not mark.override
    ]
    if not wrong:
        return None
    dearest = max(wrong, key=lambda mark: (_lost(mark), users(mark), is_attempt(mark)))
    first = dearest if any(map(is_attempt, wrong)) else wrong[0]
    link, stake = sections.exercise_link(first, standing), counted(_lost(first), "mark")
    reach = (
        f", and you call it in {counted(users(first), 'later exercise')}" if users(first) else ""
    )
    blocks = [
        Remark(feedback.explanation(first.result)),
        Remark(f"`{first.result.name}` has {stake} to gain{reach}."),
    ]
    return Section(f"Fix this first: {link.text}", blocks, anchor=link.anchor)
