"""What a student is told about a result: all that needs no gradebook."""

from collections.abc import Iterator, Mapping

from autograder.course.outline import Task
from autograder.grading.result import ExerciseResult, Result
from autograder.reports.blocks import Block, Code, Formula, Quote, Remark, Row, Tally, out_of
from autograder.values import VALUES_DIFFER

UNWRITTEN = ("not_started", "missing")
GRADER_FAULT = (
    "The grader met a fault of its own on this submission. That costs you nothing: "
    "the staff will grade it again."
)


def is_unwritten(result: ExerciseResult) -> bool:
    return result.diagnosis is not None and result.diagnosis.kind in UNWRITTEN


def cause(result: ExerciseResult) -> str:
    """The best sentence on what went wrong. Empty if nothing did."""
    told = result.diagnosis or result.failure
    return told.message if told else ""


def exercise_blocks(
    result: ExerciseResult, task: Task, comments: Mapping[int, Quote] | None = None
) -> Iterator[Block]:
    """`comments` are the staff's, by line."""
    failure = result.failure
    if why := cause(result):
        yield Remark(why, is_key=True)
    if failure and failure.message not in why and failure.message != VALUES_DIFFER:
        yield Remark(failure.message)
    if failure and failure.example:
        yield failure.example
    if result.picture:
        yield result.picture
    if failure and task.formula:
        yield Formula("Formula", task.formula)
    if comments or (failure and not is_unwritten(result)):
        yield from _code(result, comments or {})
    if result.stand_ins:
        yield _follow_through(result)
    if failure and result.score:
        yield _checks(result)
    if failure and task.reread:
        yield Remark(task.reread.rstrip(".") + ".", "Reread")


def status_blocks(result: Result) -> Iterator[Block]:
    if result.status == "error":  # its message may hold a traceback through the hidden checks
        yield Remark(GRADER_FAULT, is_key=True)
    elif result.message:
        yield Remark(result.message, is_key=True)


def loading_blocks(result: Result) -> Iterator[Block]:
    if result.graded_file:
        yield Remark(f"The graded file is `{result.graded_file}`.")
    rows: dict[str, list[Row]] = {}
    for skipped in result.skipped:
        place = skipped.place
        where = place.label if place.file == result.graded_file else f"{place.file}, {place.label}"
        rows.setdefault(skipped.reason, []).append(Row(f"`{skipped.code}`", where))
    yield from (Tally(f"Skipped. {reason}", rows[reason]) for reason in rows)


def _code(result: ExerciseResult, comments: Mapping[int, Quote]) -> Iterator[Block]:
    code, place = result.code, result.failure and result.failure.place
    if code and place and code.file == place.file:
        block = Code(f"Your code goes wrong at {place.label}", code, [place.line], comments)
        if place.line in block.lines:
            yield block
            return
    if place:
        yield Remark(f"It goes wrong outside this function: `{place.file}`, {place.label}.")
    if code:
        yield Code("Your code", code, (), comments)


def _follow_through(result: ExerciseResult) -> Remark:
    *others, last = (f"`{name}`" for name in result.stand_ins)
    names = f"{', '.join(others)} and {last}" if others else last
    return Remark(
        f"This was graded with a right {names} in place of yours, "
        "so that one mistake costs marks only once.",
        "Follow-through credit",
    )


def _checks(result: ExerciseResult) -> Tally:
    rows = [
        Row(
            check.title, out_of(check.score, check.max_score), "wrong" if check.failure else "right"
        )
        for check in result.checks
    ]
    return Tally("Checks", rows)
