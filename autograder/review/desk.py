"""What all requests share, and how one reaches it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from pathlib import Path
from typing import TypeVar, cast
from zoneinfo import ZoneInfo

from flask import abort, current_app, g
from werkzeug.local import LocalProxy

from autograder.gradebook import Gradebook, Standing
from autograder.review.answers import Dealer, Paper, pile_of
from autograder.review.classroom import Classroom
from autograder.review.pairing import Pairing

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
    def zone(self) -> tzinfo:
        """The one in which times are shown and typed."""
        outline = self.book.about.outline
        if outline.timezone:
            return ZoneInfo(outline.timezone)
        return (outline.due and outline.due.tzinfo) or UTC

    def standings(self) -> list[Standing]:
        return self.classroom.standings(self.book)

    def standing(self, student: str) -> Standing:
        return found(self.book.standings([student]))

    def pile(self, question: str) -> list[Paper]:
        return pile_of(question, self.standings())


desk = cast(Desk, LocalProxy(lambda: current_app.extensions["desk"]))


def found(candidates: Iterable[T]) -> T:
    for candidate in candidates:
        return candidate
    abort(404)
