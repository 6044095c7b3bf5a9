"""Account for a mark, and reproduce it from what the gradebook keeps."""

from collections.abc import Iterator

from msgspec import to_builtins

from autograder.course.snapshot import unpacked_assignment
from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from autograder.gradebook.standing import Standing
from autograder.grading.result import Result
from autograder.intake.matches import match
from autograder.intake.roster import Person
from autograder.runs.grader import Grader


def find_student(book: Gradebook, who: str) -> str:
    """An appeal comes with a name or an address, and not with an LMS's number."""
    if book.details(who):
        return who
    everyone = book.everyone()
    matching = match([Person(who, who, {"student": who})], everyone)
    if matching.pairs:
        return matching.pairs[0].student
    if matching.ambiguous:
        fitting = ", ".join(map(str, matching.ambiguous))
        raise Refusal(f"{who} could be {fitting}. Give what is in brackets.")
    raise Refusal(f"There is no student {who} in {book.folder}. `autograder review` lists them.")


def reproduce(book: Gradebook, student: str, *, isolated: bool) -> Result:
    about = book.about
    [(files, cases)] = book.rows(
        "SELECT files, cases FROM editions WHERE digest = ?", about.edition
    )
    with (
        unpacked_assignment(about.name, book.bundle(files)) as assignment,
        Grader(assignment, book.bundle(cases), isolated=isolated) as grader,
    ):
        return grader.grade(book.submission(student))


def account_of(book: Gradebook, standing: Standing) -> Iterator[str]:
    """Lines for staff: the marks, every grading, and every decision."""
    result = standing.result
    file = f", from {result.graded_file}" if result.graded_file else ""
    yield f"{standing.who}: {result.status}{file}. {result.message}".rstrip()
    for mark in standing.exercises:
        exercise = mark.result
        changed = f", changed to {mark.score:g}" if mark.score != exercise.score else ""
        yield f"  {exercise.name}: {exercise.score:g} of {exercise.max_score:g}{changed}"
        if why := exercise.diagnosis or exercise.failure:
            yield f"    {why.message}"
        if example := exercise.failure and exercise.failure.example:
            arguments = ", ".join(f"{name}={text}" for name, text in example.arguments.items())
            yield f"    {example.function}({arguments})"
            yield f"    expected {example.expected}, got {example.actual}"
    for answer in standing.answers:
        score = "waiting, out" if answer.score is None else f"{answer.score:g}"
        yield f"  {answer.question.name}: {score} of {answer.question.points:g}"
    if standing.code_override:
        yield f"  all of the code: changed to {standing.code_override.score:g}"
    if standing.late_percent:
        yield f"  days late: {standing.days_late}, −{standing.late_percent:g}%"
    if standing.final is None:
        yield f"Final: none. {' '.join(standing.waiting) or 'Excused.'}"
    else:
        yield f"Final: {standing.final:g} of {standing.max_final:g}"
    yield ""
    for each in book.gradings(standing.student):
        versions = f"submission {each.work[:8]}, checks {each.edition[:8]}"
        yield f"{each.graded_at}  {each.status} {each.score} ({versions})"
    groups = ((mark.result.name, mark.result.group) for mark in standing.exercises if mark.note)
    for entry in (
        *book.log.history(standing.student),
        *map(standing.group_notes.__getitem__, groups),
    ):
        fields = to_builtins(entry.decision)
        action = f"{'withdrew' if entry.withdrawn else 'made'} {fields.pop('type')}"
        told = ", ".join(f"{key}: {value}" for key, value in fields.items() if value != "")
        yield f"{entry.made_at.isoformat()}  {entry.author} {action} ({told})"
