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
    if who in book.students():
        return who
    everyone = [each.counted.details for each in book.enrolments()]
    matching = match([Person(who, who, {"student": who})], everyone)
    if matching.pairs:
        return matching.pairs[0].student
    if matching.ambiguous:
        fitting = ", ".join(map(str, matching.ambiguous))
        raise Refusal(f"{who} could be {fitting}. Give what is in brackets.")
    raise Refusal(f"There is no student {who} in {book.folder}. `autograder review` lists them.")


def reproduce(book: Gradebook, student: str, *, isolated: bool) -> Result:
    with (
        unpacked_assignment(book.about.name, book.assignment_files()) as assignment,
        Grader(assignment, book.cases(), isolated=isolated) as grader,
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
    if standing.days_late:
        slipped = f", slip days spent: {standing.slip_days}" if standing.slip_days else ""
        yield f"  days late: {standing.days_late}{slipped}, −{standing.late_percent:g}%"
    if standing.final is None:
        yield f"Final: none. {' '.join(standing.waiting) or 'Excused.'}"
    else:
        yield f"Final: {standing.final:g} of {standing.max_final:g}"
    yield ""
    yield from attempts_of(book, standing)
    for each in book.gradings(standing):
        versions = f"submission {each.work[:8]}, checks {each.edition[:8]}"
        yield f"{each.graded_at}  {each.status} {each.score} ({versions})"
    notes = (mark.note_change for mark in standing.exercises if mark.note and mark.note_change)
    for change in (*book.log.history(standing.student), *notes):
        fields = to_builtins(change.decision)
        fields.pop("students", None)  # an appeal's account may be shown to the student
        verb = "withdrew" if change.withdrawn else "made"
        verb = f"undid change {change.undoes} on" if change.undoes else verb
        action = f"{verb} {fields.pop('type')}"
        told = ", ".join(f"{key}: {value}" for key, value in fields.items() if value != "")
        yield f"{change.made_at.isoformat()}  change {change.id}: {change.author} {action} ({told})"


def attempts_of(book: Gradebook, standing: Standing) -> Iterator[str]:
    scores = book.attempt_scores(standing)
    for number, attempt in enumerate(standing.attempts, 1):
        time, score = attempt.submitted_at, scores[attempt.work]
        when = f"{time.astimezone(standing.about.zone):%Y-%m-%d %H:%M}" if time else "no time given"
        facts = [when, *["late"] * bool(attempt.late), f"run {attempt.run}"]
        facts += [
            f"submission {attempt.work[:8]}",
            "not graded" if score is None else f"code {score:g}",
        ]
        facts += [f"from {attempt.details.student}"] * bool(standing.team)
        counts = "  (counts)" if attempt.work == standing.work else ""
        yield f"Attempt {number}: {', '.join(facts)}{counts}"
