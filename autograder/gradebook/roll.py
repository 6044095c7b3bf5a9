"""What a roster adds: a place for those who handed in nothing, and Moodle's times."""

from collections.abc import Sequence
from datetime import tzinfo

from msgspec.structs import replace

from autograder.gradebook.book import Gradebook
from autograder.gradebook.database import transaction
from autograder.gradebook.updates import store_submissions, store_time
from autograder.intake.matches import match
from autograder.intake.roster import Person
from autograder.intake.submission import NOTHING_HANDED_IN, Submission


def split_class(book: Gradebook) -> tuple[list[Submission], list[Submission]]:
    """Those who handed something in, and those who didn't, without their files."""
    everyone = book.everyone()
    absent = [each for each in everyone if each.problem == NOTHING_HANDED_IN]
    return [each for each in everyone if each.problem != NOTHING_HANDED_IN], absent


def call_the_roll(
    book: Gradebook, roster: Sequence[Person] | None, zone: tzinfo | None
) -> list[str]:
    """Returns the submissions that match nobody, or more than one."""
    present, absent = split_class(book)
    with transaction(book.database):
        if absent:
            people = [Person(each.student, each.name, each.ids) for each in absent]
            for index, arrived in match(people, present).pairs.items():
                _hand_over(book, absent[index].student, arrived.student)
        if roster is None:
            return []
        for each in absent:
            if not book.log.in_force(each.student):
                _remove(book, each.student)
        matching = match(roster, present)
        for index, person in matching.pairs.items():
            if zone and (time := roster[index].submitted_at) and "moodle" in person.ids:
                store_time(book, person.student, time.replace(tzinfo=zone))
        taken = {each.student.casefold() for each in present}
        store_submissions(book, (_placeholder(person, taken) for person in matching.absent))
    return [*map(str, matching.strangers), *(f"{p}: can't tell who" for p in matching.ambiguous)]


def _placeholder(person: Person, taken: set[str]) -> Submission:
    student = person.student + "~absent" * (person.student.casefold() in taken)
    return Submission(student, {}, person.name, problem=NOTHING_HANDED_IN, ids=person.ids)


def _hand_over(book: Gradebook, absent: str, arrived: str) -> None:
    """An extension granted to a name on the roster holds for the submission that comes later."""
    for entry in book.log.in_force(absent):
        book.log.carry_over(entry, replace(entry.decision, student=arrived))
    _remove(book, absent)


def _remove(book: Gradebook, student: str) -> None:
    book.rows("DELETE FROM students WHERE student = ?", student)
    (book.folder / "results" / f"{student}.json").unlink(missing_ok=True)
