"""Put what was seen into words, and point at the student's own lines."""

from collections.abc import Iterator

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw, Observation
from autograder.course.assignment import Assignment
from autograder.grading.evaluation import Evaluation
from autograder.grading.result import CheckResult, Example, Excerpt, Failure, Place, Skipped
from autograder.loading.work import Work
from autograder.sandbox.watch import Halt
from autograder.values import show

MOST_SKIPPED = 50
LONGEST_EXCERPT = 20_000

_FORBIDDEN = (
    "Graded functions may not use files outside their own folder, the network, or other processes."
)
_PLAIN_WORDS = {
    "MemoryError": "It ran out of memory.",
    "SystemExit": "It tried to exit Python instead of returning an answer.",
    "EOFError": "It waits for `input()`, but no one is typing.",
    "NotImplementedError": "It reaches a `raise NotImplementedError`.",
}


def explain_error(raised: Raised) -> str:
    if raised.error in ("NotLoaded", "CallFailed", "Halt"):
        return raised.message.rstrip(".") + "."
    error = f"It raised `{raised.error}`: {raised.message}".rstrip(": .") + "."
    if raised.error == "PermissionError" or "can't start new thread" in raised.message:
        return f"It tried something that isn't allowed. {_FORBIDDEN} {error}"
    if raised.error == "FileNotFoundError":
        return f"It needs a file that the grader doesn't have. {error}"
    return _PLAIN_WORDS.get(raised.error, error)


def failure_of(flaw: Flaw, assignment: Assignment, work: Work) -> Failure:
    call = flaw.observation
    if call is None:
        return Failure(flaw.message)
    example = example_of(call, assignment)
    if isinstance(call.actual, Raised):
        place = place_of(work, call.actual.file, call.actual.line)
        return Failure(explain_error(call.actual), example, place)
    return Failure(flaw.message, example)


def example_of(call: Observation, assignment: Assignment) -> Example:
    exercise = assignment.exercise(call.exercise)
    if isinstance(call.actual, Raised | Halt):
        actual = f"no answer ({getattr(call.actual, 'error', 'stopped')})"
    else:
        actual = show(call.actual)
    expected = ("for example " if exercise.task.many_answers else "") + show(call.expected)
    arguments = {name: show(value) for name, value in call.arguments.items()}
    return Example(call.function, arguments, expected, actual)


def check_results(
    evaluation: Evaluation, assignment: Assignment, work: Work
) -> Iterator[CheckResult]:
    for check, verdict in evaluation.verdicts.items():
        failure = failure_of(verdict.flaw, assignment, work) if verdict.flaw else None
        score = 0.0 if failure or evaluation.is_void else check.points
        yield CheckResult(
            check.name,
            check.title,
            "public" if check.public else "hidden",
            score,
            check.points,
            failure,
        )
    exercise = evaluation.exercise
    for name, title, points, flaw in (
        ("shape", "The answer has the right shape.", exercise.shape_points, evaluation.misshapen),
        (
            "arguments",
            "The arguments are left unchanged.",
            exercise.argument_points,
            evaluation.changed,
        ),
    ):
        if not points:
            continue
        if not (flaw or evaluation.earns_form_points):
            flaw = Flaw("This counts once a check of the values passes.", None)
        failure = failure_of(flaw, assignment, work) if flaw else None
        yield CheckResult(name, title, "form", 0.0 if failure else points, points, failure)


def place_of(work: Work, file: str, line: int) -> Place | None:
    listings = (source.listing for source in work.sources if source.listing.file == file)
    return next((Place(file, line, listing.label(line)) for listing in listings if line > 0), None)


def excerpt_of(work: Work, exercise: str) -> Excerpt | None:
    if not (excerpt := work.excerpt(exercise)):
        return None
    file, first_line, text = excerpt
    return Excerpt(file, first_line, text[:LONGEST_EXCERPT])


def skipped_in(work: Work, errors: list[Raised]) -> tuple[Skipped, ...]:
    """What wasn't loaded and why, the troubles first."""
    notes = [
        (source.listing.file, broken.error_line, f"Syntax error: {broken.error}.")
        for source in work.loaded
        for broken in source.broken
    ]
    notes += [(error.file, error.line, explain_error(error)) for error in errors]
    notes += [
        (source.listing.file, each.first_line, "No graded function needs it.")
        for source, each in work.unused
    ]
    lines = {source.listing.file: source.listing.lines for source in work.sources}
    return tuple(
        Skipped(place, "".join(lines[file][line - 1 : line]).strip()[:200], reason)
        for file, line, reason in notes[:MOST_SKIPPED]
        if (place := place_of(work, file, line))
    )
