"""Before a decision is saved: does it make sense, and what did its author see?"""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from msgspec import ValidationError, json

from autograder.errors import Refusal
from autograder.gradebook import decisions
from autograder.gradebook.decisions import Change, Decision, GroupNote, Seen
from autograder.gradebook.marks import ExerciseMark
from autograder.gradebook.standing import Standing

if TYPE_CHECKING:
    from autograder.gradebook.book import Gradebook

LONGEST_EXTENSION = timedelta(days=366)


def circumstances_of(decision: Decision, book: "Gradebook") -> Seen:
    try:  # what can't be read back must never be written
        json.decode(json.encode(decision), type=Decision)
    except ValidationError as error:
        raise Refusal(f"That can't be saved: {error}.") from None
    standing = book.standing(decision.student) if hasattr(decision, "student") else None
    for objection in _objections(decision, book, standing):
        raise Refusal(objection)
    about = book.about
    if isinstance(decision, GroupNote):
        return _group(decision, book)
    if not standing:
        return Seen(about.run)
    match decision:
        case decisions.DaysLate():
            return Seen(about.run, standing.work, standing.lateness.clock_deadline)
        case decisions.Extension(until=until):
            return Seen(about.run, standing.work, until.astimezone(about.zone).replace(tzinfo=None))
        case decisions.AttemptChoice():
            return Seen(about.run, works=frozenset(each.work for each in standing.attempts))
        case decisions.GroupException(exercise=exercise):
            ways = book.notes([standing.enrolment]).ways(standing.work, exercise)
            notes = notes_shown([standing], exercise).values()
            return Seen(
                about.run, standing.work, groups=ways.union(*(n.seen.groups for n in notes))
            )
    return Seen(about.run, standing.work)


def notes_shown(standings: Iterable[Standing], exercise: str) -> dict[str, Change]:
    """By student."""
    marks = _marks(standings, exercise)
    return {standing.student: mark.note_change for standing, mark in marks if mark.note_change}


def _marks(standings: Iterable[Standing], exercise: str) -> list[tuple[Standing, ExerciseMark]]:
    return [(s, mark) for s in standings for mark in s.exercises if mark.result.name == exercise]


def _group(note: GroupNote, book: "Gradebook") -> Seen:
    members = _marks(book.standings(note.students, brief=True), note.exercise)
    if not note.students or sum(bool(mark.result.group) for _, mark in members) < len(
        note.students
    ):
        raise Refusal("The group has changed while this page was open. Look again first.")
    works = frozenset(standing.work for standing, _ in members)
    everyone = book.enrolments()
    notes = book.notes(everyone)
    ways = {each.counted.work: notes.ways(each.counted.work, note.exercise) for each in everyone}
    inside = frozenset().union(*(ways[work] for work in works))
    outside = frozenset().union(*(ways[work] for work in ways.keys() - works))
    # Whoever was left out of the note that this one replaces stays out.
    earlier = (m.note_change.seen.groups for _, m in members if m.note and m.note_change)
    return Seen(
        book.about.run, works=works, groups=inside.union(*earlier), open_to=inside - outside
    )


def _objections(decision: Decision, book: "Gradebook", standing: Standing | None) -> Iterator[str]:
    outline = book.outline
    points = {task.name: task.points for task in outline.tasks}
    rubrics = {q.name: {item.name for item in q.rubric} for q in outline.questions}
    if isinstance(decision, decisions.Override):
        points[""] = round(sum(points.values()), 2)
    match decision:
        case decisions.Override() | GroupNote() | decisions.GroupException() if (
            decision.exercise not in points
        ):
            yield f"There is no exercise `{decision.exercise}`."
        case decisions.Override() | GroupNote() if (decision.score or 0) > points[
            decision.exercise
        ]:
            yield f"Give a mark of at most {points[decision.exercise]:g}."
        case decisions.Override(exercise=name) if name and standing and standing.code_override:
            yield "One mark for all the code stands, so this wouldn't count. Change or remove that."
        case decisions.WrittenMark() | decisions.RubricChange() if decision.question not in rubrics:
            yield f"There is no question `{decision.question}`."
        case decisions.WrittenMark() if not set(decision.items) <= rubrics[decision.question]:
            yield "An item has been taken out of the rubric. Mark the answer again."
        case decisions.Extension(until=until):
            if not (due := outline.deadline):
                yield "The assignment has no due date, so there is nothing to extend."
            elif not due < until <= due + LONGEST_EXTENSION:
                yield f"Give a time after the due date, {due:%Y-%m-%d %H:%M}, and within a year."
        case decisions.AttemptChoice(work=work) if standing:
            if all(work != each.work for each in standing.attempts):
                yield f"{standing.who} has no such attempt."
        case decisions.TakeBack(run=number) if all(number != run.id for run in book.runs()):
            yield f"There is no run {number}."
