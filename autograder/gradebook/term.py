"""A term: each student's final marks in several gradebooks, and their total."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from msgspec import Struct

from autograder.course.settings import Settings
from autograder.errors import Refusal
from autograder.gradebook import slip_days
from autograder.gradebook.book import Gradebook
from autograder.gradebook.classmates import Classmate, Classmates
from autograder.gradebook.final_marks import FinalMark, points_of
from autograder.gradebook.moves import Move, Snapshot
from autograder.gradebook.records import About, Allowance, days_left
from autograder.gradebook.standing import Standing
from autograder.intake.roster import Person

_UNKNOWN = "They aren't in this gradebook. Grade it with a roster that lists them."


class Part(Struct, frozen=True):
    """One assignment's part in the term."""

    about: About
    points: float
    weight: float

    @property
    def name(self) -> str:
        return self.about.name


class Record(Struct, frozen=True):
    """One student's term."""

    person: Person
    marks: dict[str, FinalMark]
    """By assignment."""
    total: float | None
    """None while a mark waits, and for someone who is excused from everything."""
    dropped: tuple[str, ...]

    @property
    def is_waiting(self) -> bool:
        return self.total is None and any(mark.waiting for mark in self.marks.values())


@dataclass(frozen=True)
class Term:
    parts: list[Part]
    """In order of due date."""
    records: list[Record]
    settings: Settings
    moves: list[str]
    """The marks that changed because slip days were spent anew."""

    @property
    def most(self) -> float:
        return round(sum(part.weight for part in self.parts), 2)


def term_of(books: Sequence[Gradebook], settings: Settings, roster: Sequence[Person]) -> Term:
    parts, moves = _parts(books, settings), []
    classmates, marks = Classmates(), defaultdict[Classmate, dict[str, FinalMark]](dict)
    with ExitStack() as stack:
        sharing = slip_days.with_the_others(books, stack)
        before = {book: (book.slip_days, book.allowance) for book in sharing}
        for book, mate, standing in slip_days.spend(sharing, settings.slip_days, classmates):
            moves += _moved(standing, *before[book])
            if book in books:
                marks[mate][standing.about.name] = FinalMark.of(standing)
    listed = {row.student: row for row in roster}
    rows = {mate: listed[student] for student, mate in classmates.meet("", roster).items()}
    records = []
    for mate in dict.fromkeys([*marks, *rows]):
        person, own = _person(mate, marks[mate], rows.get(mate)), marks[mate]
        unknown = FinalMark(person.student, person.name, person.ids, waiting=_UNKNOWN)
        own = {part.name: own.get(part.name, unknown) for part in parts}
        records.append(Record(person, own, *_total(own, parts, settings.drop_lowest)))
    return Term(parts, sorted(records, key=lambda record: record.person.student), settings, moves)


def _moved(standing: Standing, days: int, allowance: Allowance | None) -> list[str]:
    """Marks that only waited for this are no news."""
    left = days_left(days, allowance, standing.student)
    if left in (None, standing.slip_days_before):
        return []
    before = replace(standing, slip_days_before=left)
    if before.final in (None, standing.final):
        return []
    move = Move(standing.student, Snapshot.of(before), Snapshot.of(standing))
    return [f"{standing.about.name}, {move}"]


def _parts(books: Sequence[Gradebook], settings: Settings) -> list[Part]:
    abouts = [book.about for book in slip_days.in_order(books)]
    for name, count in Counter(about.name for about in abouts).items():
        if count > 1:
            folders = " and ".join(str(book.folder) for book in books if book.about.name == name)
            raise Refusal(f"{folders} hold the same assignment, {name}. Give one of them.")
        if name in ("student", "total"):
            raise Refusal(
                f"term.csv has its own column `{name}`, so no assignment can be named so."
            )
        if settings.weights and name not in settings.weights:
            raise Refusal(
                f"course.toml has [weights], but none for {name}. Add `{name} = 0` or more."
            )
    points = {about.name: points_of(about.outline) for about in abouts}
    weights = settings.weights or points
    return [Part(a, points[a.name], weights[a.name] if points[a.name] else 0) for a in abouts]


def _person(mate: Classmate, marks: Mapping[str, FinalMark], row: Person | None) -> Person:
    """Under the id that their gradebooks agree on, or else the roster's."""
    ids = {mark.student for mark in marks.values() if mark.handed_in}
    student = ids.pop() if len(ids) == 1 else (row or mate.person).student
    return Person(student, (row and row.name) or mate.person.name, mate.person.ids)


def _total(
    marks: Mapping[str, FinalMark], parts: Sequence[Part], drop: int
) -> tuple[float | None, tuple[str, ...]]:
    """The weighted mean of what is neither excused nor dropped, out of all the weights together."""
    weighty = [part for part in parts if part.weight]
    if any(marks[part.name].waiting for part in weighty):
        return None, ()
    shares = {
        p.name: final / p.points for p in weighty if (final := marks[p.name].final) is not None
    }
    counted = sorted(
        (p for p in weighty if p.name in shares), key=lambda p: (shares[p.name], -p.weight)
    )
    if not counted:
        return None, ()
    drop = min(drop, len(counted) - 1)
    kept = counted[drop:]
    mean = sum(shares[p.name] * p.weight for p in kept) / sum(p.weight for p in kept)
    return round(mean * sum(p.weight for p in weighty), 2), tuple(p.name for p in counted[:drop])
