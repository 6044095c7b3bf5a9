"""The similar submissions of a class, with those that belong together as one circle."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from autograder.gradebook import Gradebook
from autograder.reports.similarity.index import HOLDING, Index
from autograder.reports.similarity.pieces import passages_of, textbook, wrong_answers
from autograder.runs.workers import as_they_finish


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    similarity: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Circle:
    """Students who are linked by similar pairs."""

    pairs: list[Pair]
    """The most similar first."""

    @property
    def students(self) -> list[str]:
        return sorted({student for pair in self.pairs for student in (pair.first, pair.second)})


@dataclass(frozen=True)
class Ranking:
    """It holds nothing of the open gradebook, so it can be kept between requests."""

    striking: list[Circle]
    """Hard to explain by chance."""
    ordinary: list[Circle]
    """Similar too, but as those are who used the same book."""
    holders: dict[int, int]
    """How many submissions have each piece that counts."""
    size: int
    """How many were compared."""

    @property
    def pairs(self) -> list[Pair]:
        """The striking ones, the most similar first."""
        return _ranked(pair for circle in self.striking for pair in circle.pairs)


def rank_class(book: Gradebook) -> Ranking:
    """Takes some seconds for a class of thousands."""
    holdings = _holdings(book)
    students = [student for student, held in holdings.items() if len(held)]
    if len(students) < 2:
        return Ranking([], [], {}, len(students))
    index = Index([holdings[student] for student in students])
    pairs: dict[bool, list[Pair]] = {True: [], False: []}
    for a, b, similarity in index.similar():
        pairs[index.is_striking(a, b)].append(Pair(students[a], students[b], similarity))
    striking = list(_circles(pairs[True]))
    places = {student: n for n, circle in enumerate(striking) for student in circle.students}
    others = (p for p in pairs[False] if places.get(p.first, -1) != places.get(p.second))
    return Ranking(striking, list(_circles(others)), index.rare, len(students))


def _holdings(book: Gradebook) -> dict[str, np.ndarray]:
    """In the order of the class. Parsing is most of the work, so the code is read on every core."""
    exercises, answers = [task.name for task in book.outline.tasks], {}
    parts = {name: number for number, name in enumerate(exercises)}

    def submissions() -> Iterator[tuple[str, Mapping[str, bytes]]]:
        for each in book.standings():
            if all(each.student <= mate for mate in each.teammates):  # a team is one submission
                wrong = wrong_answers(each.result.exercises).items()
                answers[each.student] = [
                    (piece, weight, parts.get(result.name, -1)) for piece, (result, weight) in wrong
                ]
                yield each.student, book.files(each.work)

    read = partial(_code_held, book.about.name, parts, textbook(book))
    code = dict(as_they_finish(read, submissions()))
    return {
        student: np.concatenate([code.pop(student), np.array(held, dtype=HOLDING)])
        for student, held in answers.items()
    }


def _code_held(
    assignment: str,
    parts: Mapping[str, int],
    known: Collection[int],
    student: str,
    files: Mapping[str, bytes],
) -> tuple[str, np.ndarray]:
    held: dict[int, tuple[int, float, int]] = {}
    for passage in passages_of(files, assignment, list(parts)):
        part = parts.get(passage.name, parts.get(passage.name.partition(".")[0], -1))
        held |= {
            piece: (piece, passage.weight * (piece not in known), part) for piece in passage.pieces
        }
    return student, np.array(list(held.values()), dtype=HOLDING)


def _circles(pairs: Iterable[Pair]) -> Iterator[Circle]:
    """In the order of their most similar pairs."""
    ranked, circle_of = _ranked(pairs), dict[str, set[str]]()
    for pair in ranked:
        smaller, larger = sorted(
            (circle_of.setdefault(s, {s}) for s in (pair.first, pair.second)), key=len
        )
        if smaller is not larger:
            larger |= smaller
            circle_of |= dict.fromkeys(smaller, larger)
    members: dict[int, list[Pair]] = {}
    for pair in ranked:
        members.setdefault(id(circle_of[pair.first]), []).append(pair)
    return map(Circle, members.values())


def _ranked(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted(pairs, key=lambda pair: -pair.similarity)
