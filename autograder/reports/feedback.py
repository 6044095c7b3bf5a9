"""What a student is told about a result: all that needs no gradebook."""

from collections.abc import Iterator, Mapping

from autograder.course.outline import Task
from autograder.grading.result import Edit, ExerciseResult, Place, Result
from autograder.reports.blocks import (
    Block,
    Code,
    Formula,
    Hint,
    Quote,
    Remark,
    Row,
    State,
    Tally,
    listed,
    out_of,
    state_of,
)
from autograder.values import VALUES_DIFFER

UNWRITTEN = ("not_started", "missing")
GRADER_FAULT = (
    "The grader met a fault of its own on this submission. That costs you nothing: "
    "the staff will grade it again."
)
HAND_IN_AGAIN = (
    "Hand in the `.py` file or the notebook (`.ipynb`) that you worked in, just as it is saved. "
    "If the deadline has passed, write to the staff."
)


def is_unwritten(result: ExerciseResult) -> bool:
    return result.diagnosis is not None and result.diagnosis.kind in UNWRITTEN


def state_at(result: ExerciseResult, score: float) -> State:
    """`score` is the mark that counts. Practice has none to go by."""
    if is_unwritten(result) and not score:
        return "blank"
    if not result.max_score:
        return "wrong" if result.failure else "right"
    return state_of(score, result.max_score)


def explanation(result: ExerciseResult) -> str:
    """The best sentence on what went wrong. Empty if nothing did."""
    told = result.diagnosis or result.failure
    return told.message if told else ""


def leaned_on(result: ExerciseResult) -> list[str]:
    """The stand-ins that the student's own code calls. A check may have called others."""
    return [name for name in result.stand_ins if name in result.uses]


def exercise_blocks(
    result: ExerciseResult, task: Task, comments: Mapping[int, Quote] | None = None
) -> Iterator[Block]:
    """`comments` are the staff's, by line."""
    failure = result.failure
    if why := explanation(result):
        yield Remark(why, is_key=True)
    if failure and failure.message not in why and failure.message != VALUES_DIFFER:
        yield Remark(failure.message)
    if failure and failure.example:
        yield failure.example
    elif failure and failure.is_withheld:
        yield Remark("It fails on a hidden case, which this assignment doesn't show.")
    if result.picture:
        yield result.picture
    if failure and task.formula:
        yield Formula("Formula", task.formula)
    if comments or (failure and not is_unwritten(result)):
        yield from code_blocks(result, "Your code", comments or {})
        yield from hints(result)
    if names := leaned_on(result):
        yield _follow_through(names)
    if failure and task.reread:
        yield Remark(task.reread.rstrip(".") + ".", "Reread")


def code_blocks(
    result: ExerciseResult, label: str, comments: Mapping[int, Quote] | None = None
) -> Iterator[Block]:
    """The exercise's code, and the helpers that have a part in its failure."""
    places = places_in(result)
    for excerpt in filter(None, (result.code, *result.helpers)):
        lines = Code("", excerpt).lines
        inside = [each for each in places if each.file == excerpt.file and each.line in lines]
        places = [each for each in places if each not in inside]
        is_own = excerpt is result.code
        title = label if is_own else "A helper that it calls"
        if inside:
            title += f" (see {listed([each.label for each in inside])})"
        yield Code(title, excerpt, [e.line for e in inside], (is_own and comments) or {})
    for place in places:
        yield Remark(f"It goes wrong outside this code: `{place.file}`, {place.label}.")


def places_in(result: ExerciseResult) -> list[Place]:
    """The lines to mark."""
    told = (result.failure, result.diagnosis, *(result.repair.edits if result.repair else ()))
    places = {each.place for each in told if each and each.place}
    return sorted(places, key=lambda place: (place.file, place.line))


def hints(result: ExerciseResult, for_staff: bool = False) -> Iterator[Block]:
    """What the line that raised held, and the slips that a repair has found."""
    if (failure := result.failure) and failure.place and failure.values:
        held = listed([f"`{name}` was {value}" for name, value in failure.values.items()])
        yield Remark(f"At {failure.place.label}, {held}.")
    if repair := result.repair:
        is_shown = for_staff or not repair.is_withheld
        yield from (Hint(_slip(edit), edit if is_shown else None) for edit in repair.edits)


def check_tally(result: ExerciseResult) -> Tally:
    rows = [
        Row(
            check.title,
            out_of(check.score, check.max_score) if check.max_score else "",
            "wrong" if check.failure else "right",
        )
        for check in result.checks
    ]
    return Tally("Checks", rows)


def status_blocks(result: Result) -> Iterator[Block]:
    if result.status == "error":  # its message may hold a traceback through the hidden checks
        yield Remark(GRADER_FAULT, is_key=True)
    elif result.status == "unreadable":
        yield Remark(f"{result.message.rstrip('.')}, so nothing could be marked.", is_key=True)
        yield Remark(HAND_IN_AGAIN, "What to do")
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


def _slip(edit: Edit) -> str:
    return f"{'At' if edit.before else 'Above'} {edit.place.label}: {edit.slip.rstrip('.')}."


def _follow_through(names: list[str]) -> Remark:
    return Remark(
        f"This was graded with a right {listed([f'`{name}`' for name in names])} in place of "
        "yours, so that one mistake costs marks only once.",
        "Follow-through credit",
    )
