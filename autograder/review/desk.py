"""What all requests share, and how one reaches it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import TypeVar, cast

from flask import abort, current_app, g
from werkzeug.local import LocalProxy

from autograder.course.outline import Outline
from autograder.gradebook import Gradebook, Standing
from autograder.reports.feedback import is_unwritten
from autograder.reports.groups import Group, failure_groups
from autograder.review.answers import Dealer, Paper, pile_of
from autograder.review.classroom import Classroom
from autograder.review.pairs import Pairing

T = TypeVar("T")


@dataclass(frozen=True)
class Desk:
    folder: Path
    classroom: Classroom = field(default_factory=Classroom)
    dealer: Dealer = field(default_factory=Dealer)
    pairing: Pairing = field(default_factory=Pairing)

    @property
    def book(self) -> Gradebook:
        """Each request opens its own."""
        if "book" not in g:
            g.book = Gradebook(self.folder)
        return cast(Gradebook, g.book)

    @property
    def outline(self) -> Outline:
        return self.book.outline

    @property
    def zone(self) -> tzinfo:
        """The one in which times are shown and typed."""
        return self.book.about.zone or UTC

    def clock(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"

    def who(self, student: str) -> str:
        if "names" not in g:
            g.names = {standing.student: standing.who for standing in self.standings()}
        return cast(str, g.names.get(student, student))

    def standings(self) -> list[Standing]:
        return self.classroom.standings(self.book)

    def standing(self, student: str) -> Standing:
        return found(self.book.standings([student]))

    def pile(self, question: str, *, including: str = "") -> list[Paper]:
        return pile_of(question, self.standings(), including)

    def groups(self) -> list[Group]:
        """The commonest first, but last those who didn't start: there is little to tell them."""
        return sorted(failure_groups(self.standings()), key=lambda g: is_unwritten(g.sample))


desk = cast(Desk, LocalProxy(lambda: current_app.extensions["desk"]))


def found(candidates: Iterable[T]) -> T:
    """The first one, or else the request ends with "not found"."""
    if (first := next(iter(candidates), None)) is None:
        abort(404)
    return first
