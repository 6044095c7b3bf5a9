"""Spend each student's slip days in order of due date, and leave a record in each gradebook."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress

from autograder.errors import Refusal
from autograder.gradebook.book import Gradebook
from autograder.gradebook.classmates import Classmate, Classmates
from autograder.gradebook.records import Allowance
from autograder.gradebook.standing import Standing
from autograder.gradebook.storage.database import FILE_NAME, set_fact


def in_order(books: Sequence[Gradebook]) -> list[Gradebook]:
    """By due date. Those without one come last."""

    def place(book: Gradebook) -> tuple[float, str]:
        due = book.about.outline.deadline
        return (due.timestamp(), book.about.name) if due else (float("inf"), "")

    return sorted(books, key=place)


def spend(
    books: Sequence[Gradebook], days: int, classmates: Classmates
) -> Iterator[tuple[Gradebook, Classmate, Standing]]:
    """Every standing of the term, with the slip days that earlier assignments have left."""
    left: dict[Classmate, int | None] = {}
    books = in_order(books)
    for book in books:
        about = book.about
        mates = classmates.meet(about.name, [each.counted.details for each in book.enrolments()])
        others = {each.about.name: _path(each, book) for each in books if each is not book}
        theirs = {student: left.get(mate, days) for student, mate in mates.items()}
        allowance = Allowance(days, about.run, others, theirs)
        if (days or book.slip_days) and allowance != book.allowance:
            set_fact(book.database, "allowance", allowance)
        for standing in book.standings(list(mates), brief=True):
            left[mates[standing.student]] = standing.slip_days_left
            yield book, mates[standing.student], standing


def with_the_others(books: Sequence[Gradebook], stack: ExitStack) -> list[Gradebook]:
    """With the gradebooks that have shared slip days with these, which go on spending them."""
    found = {book.about.name: book for book in books}
    for book in books:
        for name, path in (
            book.allowance.others if book.allowance and book.slip_days else {}
        ).items():
            if name not in found and (book.folder.resolve() / path / FILE_NAME).is_file():
                other = stack.enter_context(Gradebook((book.folder.resolve() / path).resolve()))
                found.setdefault(other.about.name, other)
    return list(found.values())


def refresh(book: Gradebook) -> None:
    """Bring the record up to date. Without the others, or read-only, it stays as it is."""
    if not ((allowance := book.allowance) and book.slip_days):
        return
    with suppress(Refusal), ExitStack() as stack:
        books = with_the_others([book], stack)
        is_whole = allowance.others.keys() <= {each.about.name for each in books}
        if is_whole and all(os.access(each.folder / FILE_NAME, os.W_OK) for each in books):
            for reached, _, _ in spend(books, book.slip_days, Classmates()):
                if reached is book:
                    break


def _path(book: Gradebook, start: Gradebook) -> str:
    """Relative, so that the course's folder may move."""
    try:
        return os.path.relpath(book.folder.resolve(), start.folder.resolve()).replace(os.sep, "/")
    except ValueError:  # on another of Windows' drives
        return str(book.folder.resolve())
