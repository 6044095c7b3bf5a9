"""Put what was seen into words, and point at the student's own lines."""

import ast
import builtins
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from autograder.boundary.errors import Raised
from autograder.boundary.transcript import Flaw
from autograder.course.assignment import Assignment, Check, Exercise
from autograder.grading.evaluation import Evaluation
from autograder.grading.result import (
    Cause,
    CheckResult,
    Diagnosis,
    Excerpt,
    ExerciseResult,
    Failure,
    Place,
    Skipped,
)
from autograder.loading.listing import Listing
from autograder.loading.statements import first_line
from autograder.loading.work import Work

MOST_HELPERS = 5
MOST_SKIPPED = 50
LONGEST_EXCERPT = 20_000

_FORBIDDEN = (
    "Graded functions may not use files outside their own folder, the network, or other processes."
)
_FORM = "This counts once a check of the values passes."
_WITHHELD = "It fails on a hidden case."
_ABSENCES = {
    "syntax_error": "Python can't read their code.",
    "not_started": "They haven't started.",
    "missing": "It isn't in their files.",
}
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


def marks_of(evaluation: Evaluation, work: Work, assignment: Assignment) -> ExerciseResult:
    """With the bare words of each failure. A diagnosis adds to them."""
    exercise, checks = evaluation.exercise, tuple(_check_results(evaluation, work, assignment))
    failure = next((each.failure for each in checks if each.failure), None)
    is_explained = bool(failure or evaluation.stand_ins)
    used = _used_by(exercise.name, work, ()) if is_explained else {}
    others = {*assignment.names, *assignment.given}
    helpers = _used_by(exercise.name, work, others).values() if failure else ()
    return ExerciseResult(
        name=exercise.name,
        score=evaluation.score,
        max_score=exercise.points,
        checks=checks,
        failure=None if evaluation.is_flawless else failure or Failure(_FORM),
        stand_ins=evaluation.stand_ins,
        code=excerpt_of(work, exercise.name),
        uses=tuple(name for name in assignment.names if name in used),
        helpers=tuple(islice(helpers, MOST_HELPERS)),
    )


def unwritten(exercise: Exercise, work: Work) -> ExerciseResult:
    absence = work.absence(exercise.name)
    assert absence
    place = place_of(work, absence.file, absence.line)
    return ExerciseResult(
        name=exercise.name,
        score=0.0,
        max_score=exercise.points,
        diagnosis=Diagnosis(absence.kind, absence.message, place),
        failure=Failure(absence.message, place=place),
        behaviour=absence.kind,
        code=excerpt_of(work, exercise.name),
        cause=Cause(absence.kind, _ABSENCES[absence.kind]),
    )


def is_withheld(check: Check, assignment: Assignment) -> bool:
    return not (check.public or assignment.outline.show_hidden_cases)


def failure_of(flaw: Flaw, work: Work, is_withheld: bool) -> Failure:
    """Messages and values may quote a case, so a withheld failure has neither."""
    raised = flaw.observation and flaw.observation.actual
    if type(raised) is not Raised:
        is_quiet = is_withheld and flaw.observation and flaw.observation.returned
        return Failure(_WITHHELD if is_quiet else flaw.message, is_withheld=is_withheld)
    place = place_of(work, raised.file, raised.line)
    if is_withheld:
        name = raised.error if raised.error in vars(builtins) else "Exception"
        return Failure(explain_error(Raised(name, "")), None, place, is_withheld=True)
    return Failure(explain_error(raised), None, place, raised.values)


def _check_results(
    evaluation: Evaluation, work: Work, assignment: Assignment
) -> Iterator[CheckResult]:
    verdicts, exercise = evaluation.verdicts, evaluation.exercise
    for check, verdict in verdicts.items():
        flaw = verdict.flaw
        failure = failure_of(flaw, work, is_withheld(check, assignment)) if flaw else None
        score = 0.0 if failure or evaluation.is_void else check.points
        kind: Any = "public" if check.public else "hidden"
        yield CheckResult(check.name, check.title, kind, score, check.points, failure)
    for name, title, points, fault in (
        ("shape", "The answer has the right shape.", exercise.shape_points, "misshapen"),
        ("arguments", "The arguments are left unchanged.", exercise.argument_points, "changed"),
    ):
        flaws = ((check, getattr(verdict, fault)) for check, verdict in verdicts.items())
        failures = (failure_of(f, work, is_withheld(c, assignment)) for c, f in flaws if f)
        failure = next(failures, None if evaluation.earns_form_points else Failure(_FORM))
        if points:
            yield CheckResult(name, title, "form", 0.0 if failure else points, points, failure)


def _used_by(exercise: str, work: Work, left_out: Collection[str]) -> dict[str, Excerpt]:
    """The student's definitions that an exercise's own code mentions, at any remove."""
    defined: dict[str, tuple[Listing, ast.stmt]] = {}
    for source in work.loaded:
        for node in (each.node for each in source.statements if each in work.selection.needed):
            if isinstance(node, ast.ClassDef) and exercise.startswith(f"{node.name}."):
                members = (each for each in node.body if isinstance(each, ast.FunctionDef))
                defined |= {f"{node.name}.{each.name}": (source.listing, each) for each in members}
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                defined[node.name] = source.listing, node
    reached = [work.written[exercise].node] if exercise in work.written else []
    found: dict[str, Excerpt] = {}
    for user in reached:
        words = {getattr(node, "id", "") or _attribute(node) for node in ast.walk(user)}
        for name, (listing, node) in defined.items():
            if name.rpartition(".")[2] in words and name not in (exercise, *left_out, *found):
                reached.append(node)
                text = "\n".join(listing.lines[first_line(node) - 1 : node.end_lineno])
                found[name] = Excerpt(listing.file, first_line(node), text[:LONGEST_EXCERPT])
    return found


def _attribute(node: ast.AST) -> str:
    """`np.mean` isn't the student's `mean`, but `helpers.mean` and `self.mean` may be."""
    is_own = isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "np"
    return getattr(node, "attr", "") if is_own else ""


def line_at(work: Work, place: Place | None) -> str:
    listings = (each.listing for each in work.sources if place and each.listing.file == place.file)
    return "".join(e for each in listings if place for e in each.lines[place.line - 1 : place.line])


def place_of(work: Work, file: str, line: int) -> Place | None:
    listings = (source.listing for source in work.sources if source.listing.file == file)
    return next((Place(file, line, listing.label(line)) for listing in listings if line > 0), None)


def excerpt_of(work: Work, exercise: str) -> Excerpt | None:
    if not (excerpt := work.excerpt(exercise)):
        return None
    file, first, text = excerpt
    return Excerpt(file, first, text[:LONGEST_EXCERPT])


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
